//! What each SPIR-V capability and extension needs, from the appendix on SPIR-V of Vulkan's
//! specification.

use super::Feature;
use super::extensions::COMPUTE_DERIVATIVES;
use super::need::Need::{self, Before, Extension, Features, Since, Subgroup};
use super::need::{basic, features, field};
use ash::vk::SubgroupFeatureFlags as Operations;
use ash::{amd, arm, ext, intel, khr, nv, nvx, qcom};

pub(super) fn needs_of(name: &str) -> impl Iterator<Item = &'static [Need]> {
    let rows = ROWS.iter().filter(move |(names, _)| names.split(' ').any(|known| known == name));
    rows.map(|(_, needs)| *needs)
}

pub(super) const ACCELERATION_STRUCTURES: &[Need] = &[
    Extension(khr::acceleration_structure::NAME),
    features!(PhysicalDeviceAccelerationStructureFeaturesKHR: acceleration_structure),
];

/// Names of capabilities and SPIR-V extensions, with spaces between them, and what each needs. A
/// module for a SPIR-V that has not absorbed a capability declares its SPIR-V extension too, and
/// the row of that has the Vulkan extension.
#[rustfmt::skip]
static ROWS: &[(&str, &[Need])] = &[
    // Features of Vulkan 1.0.
    ("Geometry", &[basic!(geometry_shader)]),
    ("Tessellation", &[basic!(tessellation_shader)]),
    ("GeometryPointSize TessellationPointSize", &[
        basic!(shader_tessellation_and_geometry_point_size),
    ]),
    ("Float64", &[basic!(shader_float64)]),
    ("Int64", &[basic!(shader_int64)]),
    ("Int16", &[basic!(shader_int16)]),
    ("ImageGatherExtended", &[basic!(shader_image_gather_extended)]),
    ("StorageImageMultisample ImageMSArray", &[basic!(shader_storage_image_multisample)]),
    ("ImageCubeArray SampledCubeArray", &[basic!(image_cube_array)]),
    ("ClipDistance", &[basic!(shader_clip_distance)]),
    ("CullDistance", &[basic!(shader_cull_distance)]),
    ("SampleRateShading InterpolationFunction", &[basic!(sample_rate_shading)]),
    ("SparseResidency", &[basic!(shader_resource_residency)]),
    ("MinLod", &[basic!(shader_resource_min_lod)]),
    ("MultiViewport", &[basic!(multi_viewport)]),
    ("UniformBufferArrayDynamicIndexing", &[basic!(shader_uniform_buffer_array_dynamic_indexing)]),
    ("SampledImageArrayDynamicIndexing", &[basic!(shader_sampled_image_array_dynamic_indexing)]),
    ("StorageBufferArrayDynamicIndexing", &[basic!(shader_storage_buffer_array_dynamic_indexing)]),
    ("StorageImageArrayDynamicIndexing", &[basic!(shader_storage_image_array_dynamic_indexing)]),
    ("StorageImageReadWithoutFormat", &[
        Before(3, &basic!(shader_storage_image_read_without_format)),
    ]),
    ("StorageImageWriteWithoutFormat", &[
        Before(3, &basic!(shader_storage_image_write_without_format)),
    ]),
    // Absorbed by Vulkan 1.1.
    ("SPV_KHR_storage_buffer_storage_class", &[Extension(khr::storage_buffer_storage_class::NAME)]),
    ("SPV_KHR_shader_draw_parameters", &[Extension(khr::shader_draw_parameters::NAME)]),
    ("DrawParameters", &[
        Extension(khr::shader_draw_parameters::NAME),
        Since(1, &features!(PhysicalDeviceShaderDrawParametersFeatures: shader_draw_parameters)),
    ]),
    ("SPV_KHR_multiview", &[Extension(khr::multiview::NAME)]),
    ("MultiView", &[features!(PhysicalDeviceMultiviewFeatures: multiview)]),
    ("SPV_KHR_device_group", &[Extension(khr::device_group::NAME)]),
    ("SPV_KHR_16bit_storage", &[Extension(khr::_16bit_storage::NAME)]),
    ("StorageBuffer16BitAccess", &[
        Extension(khr::_16bit_storage::NAME),
        features!(PhysicalDevice16BitStorageFeatures: storage_buffer16_bit_access),
    ]),
    ("UniformAndStorageBuffer16BitAccess", &[
        features!(PhysicalDevice16BitStorageFeatures: uniform_and_storage_buffer16_bit_access),
    ]),
    ("StoragePushConstant16", &[
        features!(PhysicalDevice16BitStorageFeatures: storage_push_constant16),
    ]),
    ("StorageInputOutput16", &[
        features!(PhysicalDevice16BitStorageFeatures: storage_input_output16),
    ]),
    ("GroupNonUniform", &[Subgroup(Operations::BASIC)]),
    ("GroupNonUniformVote", &[Subgroup(Operations::VOTE)]),
    ("GroupNonUniformArithmetic", &[Subgroup(Operations::ARITHMETIC)]),
    ("GroupNonUniformBallot", &[Subgroup(Operations::BALLOT)]),
    ("GroupNonUniformShuffle", &[Subgroup(Operations::SHUFFLE)]),
    ("GroupNonUniformShuffleRelative", &[Subgroup(Operations::SHUFFLE_RELATIVE)]),
    ("GroupNonUniformClustered", &[Subgroup(Operations::CLUSTERED)]),
    ("GroupNonUniformQuad", &[Subgroup(Operations::QUAD)]),
    // Absorbed by Vulkan 1.2.
    ("Float16 Int8", &[Extension(khr::shader_float16_int8::NAME)]),
    ("Float16", &[features!(PhysicalDeviceShaderFloat16Int8Features: shader_float16)]),
    ("Int8", &[features!(PhysicalDeviceShaderFloat16Int8Features: shader_int8)]),
    ("SPV_KHR_8bit_storage", &[Extension(khr::_8bit_storage::NAME)]),
    ("StorageBuffer8BitAccess", &[
        Extension(khr::_8bit_storage::NAME),
        features!(PhysicalDevice8BitStorageFeatures: storage_buffer8_bit_access),
    ]),
    ("UniformAndStorageBuffer8BitAccess", &[
        features!(PhysicalDevice8BitStorageFeatures: uniform_and_storage_buffer8_bit_access),
    ]),
    ("StoragePushConstant8", &[
        features!(PhysicalDevice8BitStorageFeatures: storage_push_constant8),
    ]),
    ("Int64Atomics", &[Features(&[
        field!(PhysicalDeviceShaderAtomicInt64Features: shader_buffer_int64_atomics),
        field!(PhysicalDeviceShaderAtomicInt64Features: shader_shared_int64_atomics),
        field!(PhysicalDeviceShaderImageAtomicInt64FeaturesEXT: shader_image_int64_atomics),
    ])]),
    ("SPV_EXT_descriptor_indexing", &[Extension(ext::descriptor_indexing::NAME)]),
    ("RuntimeDescriptorArray", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: runtime_descriptor_array),
    ]),
    ("InputAttachmentArrayDynamicIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_input_attachment_array_dynamic_indexing),
    ]),
    ("UniformTexelBufferArrayDynamicIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_uniform_texel_buffer_array_dynamic_indexing),
    ]),
    ("StorageTexelBufferArrayDynamicIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_storage_texel_buffer_array_dynamic_indexing),
    ]),
    ("UniformBufferArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_uniform_buffer_array_non_uniform_indexing),
    ]),
    ("SampledImageArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_sampled_image_array_non_uniform_indexing),
    ]),
    ("StorageBufferArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_storage_buffer_array_non_uniform_indexing),
    ]),
    ("StorageImageArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_storage_image_array_non_uniform_indexing),
    ]),
    ("InputAttachmentArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_input_attachment_array_non_uniform_indexing),
    ]),
    ("UniformTexelBufferArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_uniform_texel_buffer_array_non_uniform_indexing),
    ]),
    ("StorageTexelBufferArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures:
            shader_storage_texel_buffer_array_non_uniform_indexing),
    ]),
    ("SPV_KHR_physical_storage_buffer", &[Extension(khr::buffer_device_address::NAME)]),
    ("PhysicalStorageBufferAddresses", &[
        features!(PhysicalDeviceBufferDeviceAddressFeatures: buffer_device_address),
    ]),
    ("SPV_KHR_vulkan_memory_model", &[Extension(khr::vulkan_memory_model::NAME)]),
    ("VulkanMemoryModel", &[
        features!(PhysicalDeviceVulkanMemoryModelFeatures: vulkan_memory_model),
    ]),
    ("VulkanMemoryModelDeviceScope", &[
        features!(PhysicalDeviceVulkanMemoryModelFeatures: vulkan_memory_model_device_scope),
    ]),
    ("ShaderLayer", &[features!(PhysicalDeviceVulkan12Features: shader_output_layer)]),
    ("ShaderViewportIndex", &[
        features!(PhysicalDeviceVulkan12Features: shader_output_viewport_index),
    ]),
    // Absorbed by Vulkan 1.3.
    ("SPV_KHR_non_semantic_info", &[Extension(khr::shader_non_semantic_info::NAME)]),
    ("SPV_KHR_terminate_invocation", &[
        Extension(khr::shader_terminate_invocation::NAME),
        features!(PhysicalDeviceShaderTerminateInvocationFeatures: shader_terminate_invocation),
    ]),
    ("SPV_EXT_demote_to_helper_invocation", &[
        Extension(ext::shader_demote_to_helper_invocation::NAME),
    ]),
    ("DemoteToHelperInvocation", &[
        features!(PhysicalDeviceShaderDemoteToHelperInvocationFeatures:
            shader_demote_to_helper_invocation),
    ]),
    ("SPV_KHR_integer_dot_product", &[Extension(khr::shader_integer_dot_product::NAME)]),
    ("DotProduct DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked", &[
        features!(PhysicalDeviceShaderIntegerDotProductFeatures: shader_integer_dot_product),
    ]),
    // Extensions.
    ("ShaderViewportIndexLayerEXT SPV_EXT_shader_viewport_index_layer", &[
        Extension(ext::shader_viewport_index_layer::NAME),
    ]),
    ("SubgroupBallotKHR SPV_KHR_shader_ballot", &[Extension(ext::shader_subgroup_ballot::NAME)]),
    ("SubgroupVoteKHR SPV_KHR_subgroup_vote", &[Extension(ext::shader_subgroup_vote::NAME)]),
    ("SampleMaskPostDepthCoverage SPV_KHR_post_depth_coverage", &[
        Extension(ext::post_depth_coverage::NAME),
    ]),
    ("StencilExportEXT SPV_EXT_shader_stencil_export", &[
        Extension(ext::shader_stencil_export::NAME),
    ]),
    ("FragmentFullyCoveredEXT SPV_EXT_fragment_fully_covered", &[
        Extension(ext::conservative_rasterization::NAME),
    ]),
    ("SPV_KHR_subgroup_uniform_control_flow", &[
        Extension(khr::shader_subgroup_uniform_control_flow::NAME),
        features!(PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR:
            shader_subgroup_uniform_control_flow),
    ]),
    ("MaximallyReconvergesKHR SPV_KHR_maximal_reconvergence", &[
        Extension(khr::shader_maximal_reconvergence::NAME),
        features!(PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR:
            shader_maximal_reconvergence),
    ]),
    ("GroupNonUniformRotateKHR SPV_KHR_subgroup_rotate", &[
        Extension(khr::shader_subgroup_rotate::NAME),
        features!(PhysicalDeviceShaderSubgroupRotateFeaturesKHR: shader_subgroup_rotate),
    ]),
    ("QuadControlKHR SPV_KHR_quad_control", &[
        Extension(khr::shader_quad_control::NAME),
        features!(PhysicalDeviceShaderQuadControlFeaturesKHR: shader_quad_control),
    ]),
    ("ExpectAssumeKHR SPV_KHR_expect_assume", &[
        Extension(khr::shader_expect_assume::NAME),
        features!(PhysicalDeviceShaderExpectAssumeFeaturesKHR: shader_expect_assume),
    ]),
    ("ShaderClockKHR SPV_KHR_shader_clock", &[
        Extension(khr::shader_clock::NAME),
        features!(PhysicalDeviceShaderClockFeaturesKHR:
            shader_subgroup_clock | shader_device_clock),
    ]),
    ("CooperativeMatrixKHR SPV_KHR_cooperative_matrix", &[
        Extension(khr::cooperative_matrix::NAME),
        features!(PhysicalDeviceCooperativeMatrixFeaturesKHR: cooperative_matrix),
    ]),
    ("Int64ImageEXT SPV_EXT_shader_image_int64", &[
        Extension(ext::shader_image_atomic_int64::NAME),
        features!(PhysicalDeviceShaderImageAtomicInt64FeaturesEXT: shader_image_int64_atomics),
    ]),
    ("AtomicFloat32AddEXT", &[
        Extension(ext::shader_atomic_float::NAME),
        features!(PhysicalDeviceShaderAtomicFloatFeaturesEXT:
            shader_buffer_float32_atomic_add | shader_shared_float32_atomic_add
            | shader_image_float32_atomic_add),
    ]),
    ("AtomicFloat64AddEXT", &[
        Extension(ext::shader_atomic_float::NAME),
        features!(PhysicalDeviceShaderAtomicFloatFeaturesEXT:
            shader_buffer_float64_atomic_add | shader_shared_float64_atomic_add),
    ]),
    ("AtomicFloat16AddEXT SPV_EXT_shader_atomic_float16_add", &[
        Extension(ext::shader_atomic_float2::NAME),
        features!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT:
            shader_buffer_float16_atomic_add | shader_shared_float16_atomic_add),
    ]),
    ("AtomicFloat16MinMaxEXT", &[
        Extension(ext::shader_atomic_float2::NAME),
        features!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT:
            shader_buffer_float16_atomic_min_max | shader_shared_float16_atomic_min_max),
    ]),
    ("AtomicFloat32MinMaxEXT", &[
        Extension(ext::shader_atomic_float2::NAME),
        features!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT:
            shader_buffer_float32_atomic_min_max | shader_shared_float32_atomic_min_max
            | shader_image_float32_atomic_min_max),
    ]),
    ("AtomicFloat64MinMaxEXT", &[
        Extension(ext::shader_atomic_float2::NAME),
        features!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT:
            shader_buffer_float64_atomic_min_max | shader_shared_float64_atomic_min_max),
    ]),
    ("SPV_EXT_shader_atomic_float_add", &[Extension(ext::shader_atomic_float::NAME)]),
    ("SPV_EXT_shader_atomic_float_min_max", &[Extension(ext::shader_atomic_float2::NAME)]),
    ("WorkgroupMemoryExplicitLayoutKHR SPV_KHR_workgroup_memory_explicit_layout", &[
        Extension(khr::workgroup_memory_explicit_layout::NAME),
        features!(PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR:
            workgroup_memory_explicit_layout),
    ]),
    ("WorkgroupMemoryExplicitLayout8BitAccessKHR", &[
        Extension(khr::workgroup_memory_explicit_layout::NAME),
        features!(PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR:
            workgroup_memory_explicit_layout8_bit_access),
    ]),
    ("WorkgroupMemoryExplicitLayout16BitAccessKHR", &[
        Extension(khr::workgroup_memory_explicit_layout::NAME),
        features!(PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR:
            workgroup_memory_explicit_layout16_bit_access),
    ]),
    ("TransformFeedback", &[
        Extension(ext::transform_feedback::NAME),
        features!(PhysicalDeviceTransformFeedbackFeaturesEXT: transform_feedback),
    ]),
    ("GeometryStreams", &[
        Extension(ext::transform_feedback::NAME),
        features!(PhysicalDeviceTransformFeedbackFeaturesEXT: geometry_streams),
    ]),
    ("SPV_EXT_fragment_shader_interlock", &[Extension(ext::fragment_shader_interlock::NAME)]),
    ("FragmentShaderPixelInterlockEXT", &[
        Extension(ext::fragment_shader_interlock::NAME),
        features!(PhysicalDeviceFragmentShaderInterlockFeaturesEXT:
            fragment_shader_pixel_interlock),
    ]),
    ("FragmentShaderSampleInterlockEXT", &[
        Extension(ext::fragment_shader_interlock::NAME),
        features!(PhysicalDeviceFragmentShaderInterlockFeaturesEXT:
            fragment_shader_sample_interlock),
    ]),
    ("FragmentBarycentricKHR SPV_KHR_fragment_shader_barycentric", &[
        Extension(khr::fragment_shader_barycentric::NAME),
        features!(PhysicalDeviceFragmentShaderBarycentricFeaturesKHR: fragment_shader_barycentric),
    ]),
    ("FragmentDensityEXT SPV_EXT_fragment_invocation_density", &[
        Extension(ext::fragment_density_map::NAME),
        features!(PhysicalDeviceFragmentDensityMapFeaturesEXT: fragment_density_map),
    ]),
    ("FragmentShadingRateKHR SPV_KHR_fragment_shading_rate", &[
        Extension(khr::fragment_shading_rate::NAME),
        features!(PhysicalDeviceFragmentShadingRateFeaturesKHR:
            pipeline_fragment_shading_rate | primitive_fragment_shading_rate
            | attachment_fragment_shading_rate),
    ]),
    // ash 0.38 has the struct of this extension under the name of NVIDIA's older one.
    ("SPV_KHR_compute_shader_derivatives", &[Extension(COMPUTE_DERIVATIVES)]),
    ("ComputeDerivativeGroupQuadsKHR", &[
        features!(PhysicalDeviceComputeShaderDerivativesFeaturesNV: compute_derivative_group_quads),
    ]),
    ("ComputeDerivativeGroupLinearKHR", &[
        features!(PhysicalDeviceComputeShaderDerivativesFeaturesNV:
            compute_derivative_group_linear),
    ]),
    // Mesh shaders and ray tracing.
    ("MeshShadingEXT SPV_EXT_mesh_shader", &[Extension(ext::mesh_shader::NAME)]),
    ("RayTracingKHR RayQueryKHR", ACCELERATION_STRUCTURES),
    ("RayTracingKHR SPV_KHR_ray_tracing", &[
        Extension(khr::ray_tracing_pipeline::NAME),
        features!(PhysicalDeviceRayTracingPipelineFeaturesKHR: ray_tracing_pipeline),
    ]),
    ("RayQueryKHR SPV_KHR_ray_query", &[
        Extension(khr::ray_query::NAME),
        features!(PhysicalDeviceRayQueryFeaturesKHR: ray_query),
    ]),
    ("RayTraversalPrimitiveCullingKHR", &[Features(&[
        field!(PhysicalDeviceRayTracingPipelineFeaturesKHR: ray_traversal_primitive_culling),
        field!(PhysicalDeviceRayQueryFeaturesKHR: ray_query),
    ])]),
    ("RayCullMaskKHR SPV_KHR_ray_cull_mask", &[
        Extension(khr::ray_tracing_maintenance1::NAME),
        features!(PhysicalDeviceRayTracingMaintenance1FeaturesKHR: ray_tracing_maintenance1),
    ]),
    ("RayTracingPositionFetchKHR RayQueryPositionFetchKHR SPV_KHR_ray_tracing_position_fetch", &[
        Extension(khr::ray_tracing_position_fetch::NAME),
        features!(PhysicalDeviceRayTracingPositionFetchFeaturesKHR: ray_tracing_position_fetch),
    ]),
    ("RayTracingOpacityMicromapEXT SPV_EXT_opacity_micromap", &[
        Extension(ext::opacity_micromap::NAME),
    ]),
    // Extensions of one vendor.
    ("SPV_AMD_gcn_shader", &[Extension(amd::gcn_shader::NAME)]),
    ("SPV_AMD_gpu_shader_half_float", &[Extension(amd::gpu_shader_half_float::NAME)]),
    ("SPV_AMD_shader_ballot", &[Extension(amd::shader_ballot::NAME)]),
    ("SPV_AMD_shader_trinary_minmax", &[Extension(amd::shader_trinary_minmax::NAME)]),
    ("SPV_AMD_shader_explicit_vertex_parameter", &[
        Extension(amd::shader_explicit_vertex_parameter::NAME),
    ]),
    ("SPV_AMD_shader_early_and_late_fragment_tests", &[
        Extension(amd::shader_early_and_late_fragment_tests::NAME),
        features!(PhysicalDeviceShaderEarlyAndLateFragmentTestsFeaturesAMD:
            shader_early_and_late_fragment_tests),
    ]),
    ("FragmentMaskAMD SPV_AMD_shader_fragment_mask", &[Extension(amd::shader_fragment_mask::NAME)]),
    ("ImageReadWriteLodAMD SPV_AMD_shader_image_load_store_lod", &[
        Extension(amd::shader_image_load_store_lod::NAME),
    ]),
    ("ImageGatherBiasLodAMD SPV_AMD_texture_gather_bias_lod", &[
        Extension(amd::texture_gather_bias_lod::NAME),
    ]),
    ("CoreBuiltinsARM SPV_ARM_core_builtins", &[
        Extension(arm::shader_core_builtins::NAME),
        features!(PhysicalDeviceShaderCoreBuiltinsFeaturesARM: shader_core_builtins),
    ]),
    ("SPV_NV_compute_shader_derivatives", &[Extension(nv::compute_shader_derivatives::NAME)]),
    ("SPV_NV_fragment_shader_barycentric", &[Extension(nv::fragment_shader_barycentric::NAME)]),
    ("MeshShadingNV SPV_NV_mesh_shader", &[Extension(nv::mesh_shader::NAME)]),
    ("ShaderViewportMaskNV SPV_NV_viewport_array2", &[Extension(nv::viewport_array2::NAME)]),
    ("PerViewAttributesNV SPV_NVX_multiview_per_view_attributes", &[
        Extension(nvx::multiview_per_view_attributes::NAME),
    ]),
    ("RayTracingNV SPV_NV_ray_tracing", &[Extension(nv::ray_tracing::NAME)]),
    ("RayTracingMotionBlurNV SPV_NV_ray_tracing_motion_blur", &[
        Extension(nv::ray_tracing_motion_blur::NAME),
        features!(PhysicalDeviceRayTracingMotionBlurFeaturesNV: ray_tracing_motion_blur),
    ]),
    ("ShaderInvocationReorderNV SPV_NV_shader_invocation_reorder", &[
        Extension(nv::ray_tracing_invocation_reorder::NAME),
        features!(PhysicalDeviceRayTracingInvocationReorderFeaturesNV:
            ray_tracing_invocation_reorder),
    ]),
    ("ShaderSMBuiltinsNV SPV_NV_shader_sm_builtins", &[
        Extension(nv::shader_sm_builtins::NAME),
        features!(PhysicalDeviceShaderSMBuiltinsFeaturesNV: shader_sm_builtins),
    ]),
    ("SPV_NV_shader_subgroup_partitioned", &[
        Extension(nv::shader_subgroup_partitioned::NAME),
        Subgroup(Operations::PARTITIONED_NV),
    ]),
    ("SPV_QCOM_image_processing", &[Extension(qcom::image_processing::NAME)]),
    ("TextureSampleWeightedQCOM", &[
        Extension(qcom::image_processing::NAME),
        features!(PhysicalDeviceImageProcessingFeaturesQCOM: texture_sample_weighted),
    ]),
    ("TextureBoxFilterQCOM", &[
        Extension(qcom::image_processing::NAME),
        features!(PhysicalDeviceImageProcessingFeaturesQCOM: texture_box_filter),
    ]),
    ("TextureBlockMatchQCOM", &[
        Extension(qcom::image_processing::NAME),
        features!(PhysicalDeviceImageProcessingFeaturesQCOM: texture_block_match),
    ]),
    ("TextureBlockMatch2QCOM SPV_QCOM_image_processing2", &[
        Extension(qcom::image_processing2::NAME),
        features!(PhysicalDeviceImageProcessing2FeaturesQCOM: texture_block_match2),
    ]),
    ("SPV_EXT_shader_tile_image", &[Extension(ext::shader_tile_image::NAME)]),
    ("TileImageColorReadAccessEXT", &[
        Extension(ext::shader_tile_image::NAME),
        features!(PhysicalDeviceShaderTileImageFeaturesEXT: shader_tile_image_color_read_access),
    ]),
    ("TileImageDepthReadAccessEXT", &[
        Extension(ext::shader_tile_image::NAME),
        features!(PhysicalDeviceShaderTileImageFeaturesEXT: shader_tile_image_depth_read_access),
    ]),
    ("TileImageStencilReadAccessEXT", &[
        Extension(ext::shader_tile_image::NAME),
        features!(PhysicalDeviceShaderTileImageFeaturesEXT: shader_tile_image_stencil_read_access),
    ]),
    ("CooperativeMatrixNV SPV_NV_cooperative_matrix", &[
        Extension(nv::cooperative_matrix::NAME),
        features!(PhysicalDeviceCooperativeMatrixFeaturesNV: cooperative_matrix),
    ]),
    ("ImageFootprintNV SPV_NV_shader_image_footprint", &[
        Extension(nv::shader_image_footprint::NAME),
        features!(PhysicalDeviceShaderImageFootprintFeaturesNV: image_footprint),
    ]),
    ("AtomicFloat16VectorNV", &[
        Extension(nv::shader_atomic_float16_vector::NAME),
        features!(PhysicalDeviceShaderAtomicFloat16VectorFeaturesNV: shader_float16_vector_atomics),
    ]),
    ("GeometryShaderPassthroughNV SPV_NV_geometry_shader_passthrough", &[
        Extension(nv::geometry_shader_passthrough::NAME),
    ]),
    ("SampleMaskOverrideCoverageNV SPV_NV_sample_mask_override_coverage", &[
        Extension(nv::sample_mask_override_coverage::NAME),
    ]),
    ("IntegerFunctions2INTEL SPV_INTEL_shader_integer_functions2", &[
        Extension(intel::shader_integer_functions2::NAME),
        features!(PhysicalDeviceShaderIntegerFunctions2FeaturesINTEL: shader_integer_functions2),
    ]),
    ("SPV_NV_shading_rate", &[
        Extension(nv::shading_rate_image::NAME),
        features!(PhysicalDeviceShadingRateImageFeaturesNV: shading_rate_image),
    ]),
];

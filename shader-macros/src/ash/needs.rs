//! What Vulkan needs for each SPIR-V capability and extension, from the specification's appendix on SPIR-V.

use super::Feature;
use Need::{Before, Extension, Features, Since, Subgroup};
use ash::vk::{self, SubgroupFeatureFlags as Operations};
use ash::{ext, khr};
use core::ffi::CStr;

pub(super) enum Need {
    Extension(&'static CStr),
    /// At least one of them.
    Features(&'static [Feature]),
    Subgroup(Operations),
    /// Only below this minor version of Vulkan.
    Before(u32, &'static Need),
    /// Only from this minor version of Vulkan on.
    Since(u32, &'static Need),
}

// Causes that SPIR-V has no name for.
pub(super) const VERTEX_STORES: &str = "vertex-stores";
pub(super) const FRAGMENT_STORES: &str = "fragment-stores";
pub(super) const SCALAR_BLOCKS: &str = "scalar-blocks";
pub(super) const STD430_UNIFORMS: &str = "std430-uniforms";
pub(super) const ACCELERATION_STRUCTURES: &str = "acceleration-structures";
pub(super) const MESH_STAGE: &str = "mesh-stage";
pub(super) const TASK_STAGE: &str = "task-stage";

/// A feature of Vulkan 1.0.
macro_rules! basic {
    ($name:ident) => {
        Features(&[Feature {
            structure: "PhysicalDeviceFeatures",
            name: stringify!($name),
            // SAFETY: the field's type makes the caller vouch for the handles.
            query:
                |instance, device| unsafe { instance.get_physical_device_features(device) }.$name,
        }])
    };
}

macro_rules! feature {
    ($structure:ident: $name:ident) => {
        Feature {
            structure: stringify!($structure),
            name: stringify!($name),
            query: |instance, device| {
                let mut answer = vk::$structure::default();
                let mut chain = vk::PhysicalDeviceFeatures2::default().push_next(&mut answer);
                // SAFETY: the field's type makes the caller vouch for the handles.
                unsafe { instance.get_physical_device_features2(device, &mut chain) };
                answer.$name
            },
        }
    };
}

macro_rules! features {
    ($structure:ident: $($name:ident)|+) => {
        Features(&[$(feature!($structure: $name)),+])
    };
}

/// Names of capabilities and extensions, with spaces between them, and what each of them needs. A module that has a
/// capability from before Vulkan absorbed it declares its SPIR-V extension too, whose row has the Vulkan extension.
#[rustfmt::skip]
pub(super) static ROWS: &[(&str, &[Need])] = &[
    // Features of Vulkan 1.0.
    ("Geometry", &[basic!(geometry_shader)]),
    ("Tessellation", &[basic!(tessellation_shader)]),
    ("GeometryPointSize TessellationPointSize", &[basic!(shader_tessellation_and_geometry_point_size)]),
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
    ("StorageImageReadWithoutFormat", &[Before(3, &basic!(shader_storage_image_read_without_format))]),
    ("StorageImageWriteWithoutFormat", &[Before(3, &basic!(shader_storage_image_write_without_format))]),
    (VERTEX_STORES, &[basic!(vertex_pipeline_stores_and_atomics)]),
    (FRAGMENT_STORES, &[basic!(fragment_stores_and_atomics)]),
    // Absorbed by Vulkan 1.1.
    ("SPV_KHR_storage_buffer_storage_class", &[Before(1, &Extension(khr::storage_buffer_storage_class::NAME))]),
    ("SPV_KHR_shader_draw_parameters", &[Before(1, &Extension(khr::shader_draw_parameters::NAME))]),
    ("DrawParameters", &[
        Before(1, &Extension(khr::shader_draw_parameters::NAME)),
        Since(1, &features!(PhysicalDeviceShaderDrawParametersFeatures: shader_draw_parameters)),
    ]),
    ("SPV_KHR_multiview", &[Before(1, &Extension(khr::multiview::NAME))]),
    ("MultiView", &[features!(PhysicalDeviceMultiviewFeatures: multiview)]),
    ("SPV_KHR_device_group", &[Before(1, &Extension(khr::device_group::NAME))]),
    ("SPV_KHR_16bit_storage", &[
        Before(1, &Extension(khr::_16bit_storage::NAME)),
        Before(1, &Extension(khr::storage_buffer_storage_class::NAME)),
    ]),
    ("StorageBuffer16BitAccess", &[features!(PhysicalDevice16BitStorageFeatures: storage_buffer16_bit_access)]),
    ("UniformAndStorageBuffer16BitAccess", &[
        features!(PhysicalDevice16BitStorageFeatures: uniform_and_storage_buffer16_bit_access),
    ]),
    ("StoragePushConstant16", &[features!(PhysicalDevice16BitStorageFeatures: storage_push_constant16)]),
    ("StorageInputOutput16", &[features!(PhysicalDevice16BitStorageFeatures: storage_input_output16)]),
    ("GroupNonUniform", &[Subgroup(Operations::BASIC)]),
    ("GroupNonUniformVote", &[Subgroup(Operations::VOTE)]),
    ("GroupNonUniformArithmetic", &[Subgroup(Operations::ARITHMETIC)]),
    ("GroupNonUniformBallot", &[Subgroup(Operations::BALLOT)]),
    ("GroupNonUniformShuffle", &[Subgroup(Operations::SHUFFLE)]),
    ("GroupNonUniformShuffleRelative", &[Subgroup(Operations::SHUFFLE_RELATIVE)]),
    ("GroupNonUniformClustered", &[Subgroup(Operations::CLUSTERED)]),
    ("GroupNonUniformQuad", &[Subgroup(Operations::QUAD)]),
    // Absorbed by Vulkan 1.2.
    ("Float16 Int8", &[Before(2, &Extension(khr::shader_float16_int8::NAME))]),
    ("Float16", &[features!(PhysicalDeviceShaderFloat16Int8Features: shader_float16)]),
    ("Int8", &[features!(PhysicalDeviceShaderFloat16Int8Features: shader_int8)]),
    ("SPV_KHR_8bit_storage", &[
        Before(2, &Extension(khr::_8bit_storage::NAME)), Before(1, &Extension(khr::storage_buffer_storage_class::NAME)),
    ]),
    ("StorageBuffer8BitAccess", &[features!(PhysicalDevice8BitStorageFeatures: storage_buffer8_bit_access)]),
    ("UniformAndStorageBuffer8BitAccess", &[
        features!(PhysicalDevice8BitStorageFeatures: uniform_and_storage_buffer8_bit_access),
    ]),
    ("StoragePushConstant8", &[features!(PhysicalDevice8BitStorageFeatures: storage_push_constant8)]),
    ("Int64Atomics", &[
        Before(2, &Extension(khr::shader_atomic_int64::NAME)),
        features!(PhysicalDeviceShaderAtomicInt64Features: shader_buffer_int64_atomics | shader_shared_int64_atomics),
    ]),
    ("SPV_EXT_descriptor_indexing", &[
        Before(2, &Extension(ext::descriptor_indexing::NAME)), Before(1, &Extension(khr::maintenance3::NAME)),
    ]),
    ("RuntimeDescriptorArray", &[features!(PhysicalDeviceDescriptorIndexingFeatures: runtime_descriptor_array)]),
    ("InputAttachmentArrayDynamicIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_input_attachment_array_dynamic_indexing),
    ]),
    ("UniformTexelBufferArrayDynamicIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_uniform_texel_buffer_array_dynamic_indexing),
    ]),
    ("StorageTexelBufferArrayDynamicIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_storage_texel_buffer_array_dynamic_indexing),
    ]),
    ("UniformBufferArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_uniform_buffer_array_non_uniform_indexing),
    ]),
    ("SampledImageArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_sampled_image_array_non_uniform_indexing),
    ]),
    ("StorageBufferArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_storage_buffer_array_non_uniform_indexing),
    ]),
    ("StorageImageArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_storage_image_array_non_uniform_indexing),
    ]),
    ("InputAttachmentArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_input_attachment_array_non_uniform_indexing),
    ]),
    ("UniformTexelBufferArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_uniform_texel_buffer_array_non_uniform_indexing),
    ]),
    ("StorageTexelBufferArrayNonUniformIndexing", &[
        features!(PhysicalDeviceDescriptorIndexingFeatures: shader_storage_texel_buffer_array_non_uniform_indexing),
    ]),
    ("SPV_KHR_physical_storage_buffer", &[
        Before(2, &Extension(khr::buffer_device_address::NAME)), Before(1, &Extension(khr::device_group::NAME)),
    ]),
    ("PhysicalStorageBufferAddresses", &[features!(PhysicalDeviceBufferDeviceAddressFeatures: buffer_device_address)]),
    ("SPV_KHR_vulkan_memory_model", &[Before(2, &Extension(khr::vulkan_memory_model::NAME))]),
    ("VulkanMemoryModel", &[features!(PhysicalDeviceVulkanMemoryModelFeatures: vulkan_memory_model)]),
    ("VulkanMemoryModelDeviceScope", &[
        features!(PhysicalDeviceVulkanMemoryModelFeatures: vulkan_memory_model_device_scope),
    ]),
    ("ShaderLayer", &[features!(PhysicalDeviceVulkan12Features: shader_output_layer)]),
    ("ShaderViewportIndex", &[features!(PhysicalDeviceVulkan12Features: shader_output_viewport_index)]),
    (SCALAR_BLOCKS, &[
        Before(2, &Extension(ext::scalar_block_layout::NAME)),
        features!(PhysicalDeviceScalarBlockLayoutFeatures: scalar_block_layout),
    ]),
    (STD430_UNIFORMS, &[
        Before(2, &Extension(khr::uniform_buffer_standard_layout::NAME)),
        features!(PhysicalDeviceUniformBufferStandardLayoutFeatures: uniform_buffer_standard_layout),
    ]),
    // Absorbed by Vulkan 1.3.
    ("SPV_KHR_non_semantic_info", &[Before(3, &Extension(khr::shader_non_semantic_info::NAME))]),
    ("SPV_KHR_terminate_invocation", &[
        Before(3, &Extension(khr::shader_terminate_invocation::NAME)),
        features!(PhysicalDeviceShaderTerminateInvocationFeatures: shader_terminate_invocation),
    ]),
    ("SPV_EXT_demote_to_helper_invocation", &[Before(3, &Extension(ext::shader_demote_to_helper_invocation::NAME))]),
    ("DemoteToHelperInvocation", &[
        features!(PhysicalDeviceShaderDemoteToHelperInvocationFeatures: shader_demote_to_helper_invocation),
    ]),
    ("SPV_KHR_integer_dot_product", &[Before(3, &Extension(khr::shader_integer_dot_product::NAME))]),
    ("DotProduct DotProductInputAll DotProductInput4x8Bit DotProductInput4x8BitPacked", &[
        features!(PhysicalDeviceShaderIntegerDotProductFeatures: shader_integer_dot_product),
    ]),
    // Extensions.
    ("ShaderViewportIndexLayerEXT SPV_EXT_shader_viewport_index_layer", &[
        Extension(ext::shader_viewport_index_layer::NAME),
    ]),
    ("SubgroupBallotKHR SPV_KHR_shader_ballot", &[Extension(ext::shader_subgroup_ballot::NAME)]),
    ("SubgroupVoteKHR SPV_KHR_subgroup_vote", &[Extension(ext::shader_subgroup_vote::NAME)]),
    ("SampleMaskPostDepthCoverage SPV_KHR_post_depth_coverage", &[Extension(ext::post_depth_coverage::NAME)]),
    ("StencilExportEXT SPV_EXT_shader_stencil_export", &[Extension(ext::shader_stencil_export::NAME)]),
    ("FragmentFullyCoveredEXT SPV_EXT_fragment_fully_covered", &[Extension(ext::conservative_rasterization::NAME)]),
    ("SPV_KHR_subgroup_uniform_control_flow", &[
        Extension(khr::shader_subgroup_uniform_control_flow::NAME),
        features!(PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR: shader_subgroup_uniform_control_flow),
    ]),
    ("MaximallyReconvergesKHR SPV_KHR_maximal_reconvergence", &[
        Extension(khr::shader_maximal_reconvergence::NAME),
        features!(PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR: shader_maximal_reconvergence),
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
        features!(PhysicalDeviceShaderClockFeaturesKHR: shader_subgroup_clock | shader_device_clock),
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
            shader_buffer_float32_atomic_add | shader_shared_float32_atomic_add | shader_image_float32_atomic_add),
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
    ("SPV_EXT_shader_atomic_float_min_max", &[
        Extension(ext::shader_atomic_float::NAME), Extension(ext::shader_atomic_float2::NAME),
    ]),
    ("WorkgroupMemoryExplicitLayoutKHR SPV_KHR_workgroup_memory_explicit_layout", &[
        Extension(khr::workgroup_memory_explicit_layout::NAME),
        features!(PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR: workgroup_memory_explicit_layout),
    ]),
    ("WorkgroupMemoryExplicitLayout8BitAccessKHR", &[
        Extension(khr::workgroup_memory_explicit_layout::NAME),
        features!(PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR: workgroup_memory_explicit_layout8_bit_access),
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
        features!(PhysicalDeviceFragmentShaderInterlockFeaturesEXT: fragment_shader_pixel_interlock),
    ]),
    ("FragmentShaderSampleInterlockEXT", &[
        Extension(ext::fragment_shader_interlock::NAME),
        features!(PhysicalDeviceFragmentShaderInterlockFeaturesEXT: fragment_shader_sample_interlock),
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
            pipeline_fragment_shading_rate | primitive_fragment_shading_rate | attachment_fragment_shading_rate),
    ]),
    // ash 0.38 is older than this extension, whose struct is that of NVIDIA's under another name.
    ("SPV_KHR_compute_shader_derivatives", &[Extension(c"VK_KHR_compute_shader_derivatives")]),
    ("ComputeDerivativeGroupQuadsKHR", &[
        features!(PhysicalDeviceComputeShaderDerivativesFeaturesNV: compute_derivative_group_quads),
    ]),
    ("ComputeDerivativeGroupLinearKHR", &[
        features!(PhysicalDeviceComputeShaderDerivativesFeaturesNV: compute_derivative_group_linear),
    ]),
    // Mesh shaders and ray tracing.
    ("MeshShadingEXT SPV_EXT_mesh_shader", &[Extension(ext::mesh_shader::NAME)]),
    (MESH_STAGE, &[features!(PhysicalDeviceMeshShaderFeaturesEXT: mesh_shader)]),
    (TASK_STAGE, &[features!(PhysicalDeviceMeshShaderFeaturesEXT: task_shader)]),
    ("RayTracingKHR RayQueryKHR acceleration-structures", &[
        Extension(khr::acceleration_structure::NAME),
        Extension(khr::deferred_host_operations::NAME),
        features!(PhysicalDeviceAccelerationStructureFeaturesKHR: acceleration_structure),
    ]),
    ("RayTracingKHR SPV_KHR_ray_tracing", &[
        Extension(khr::ray_tracing_pipeline::NAME),
        features!(PhysicalDeviceRayTracingPipelineFeaturesKHR: ray_tracing_pipeline),
    ]),
    ("RayQueryKHR SPV_KHR_ray_query", &[
        Extension(khr::ray_query::NAME), features!(PhysicalDeviceRayQueryFeaturesKHR: ray_query),
    ]),
    ("RayTraversalPrimitiveCullingKHR", &[
        Features(&[feature!(PhysicalDeviceRayTracingPipelineFeaturesKHR: ray_traversal_primitive_culling),
            feature!(PhysicalDeviceRayQueryFeaturesKHR: ray_query)]),
    ]),
    ("RayCullMaskKHR SPV_KHR_ray_cull_mask", &[
        Extension(khr::ray_tracing_maintenance1::NAME),
        features!(PhysicalDeviceRayTracingMaintenance1FeaturesKHR: ray_tracing_maintenance1),
    ]),
    ("RayTracingPositionFetchKHR RayQueryPositionFetchKHR SPV_KHR_ray_tracing_position_fetch", &[
        Extension(khr::ray_tracing_position_fetch::NAME),
        features!(PhysicalDeviceRayTracingPositionFetchFeaturesKHR: ray_tracing_position_fetch),
    ]),
];

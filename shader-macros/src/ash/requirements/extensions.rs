//! Which version of Vulkan absorbed a device extension, and what it depends on, from vk.xml.

use super::need::Need::{self, Extension, Version};
use ash::{ext, khr, nv, nvx, qcom};
use core::ffi::CStr;

// These are newer than ash 0.38.
pub(super) const COMPUTE_DERIVATIVES: &CStr = c"VK_KHR_compute_shader_derivatives";
pub(super) const COOPERATIVE_MATRIX_2: &CStr = c"VK_NV_cooperative_matrix2";
pub(super) const MAINTENANCE_8: &CStr = c"VK_KHR_maintenance8";

/// Whether this minor version of Vulkan has the extension built in.
pub(super) fn is_absorbed(extension: &CStr, minor: u32) -> bool {
    ABSORBED.iter().any(|(since, names)| *since <= minor && names.contains(&extension))
}

/// What must be there before the extension may be enabled. Instance extensions are left out.
pub(super) fn dependencies(extension: &CStr) -> &'static [Need] {
    DEPENDENCIES.iter().find(|(name, _)| *name == extension).map_or(&[], |(_, needs)| needs)
}

#[rustfmt::skip]
static ABSORBED: [(u32, &[&CStr]); 3] = [
    (1, &[
        khr::_16bit_storage::NAME, khr::device_group::NAME, khr::maintenance2::NAME,
        khr::maintenance3::NAME, khr::multiview::NAME, khr::shader_draw_parameters::NAME,
        khr::storage_buffer_storage_class::NAME,
    ]),
    (2, &[
        ext::descriptor_indexing::NAME, ext::scalar_block_layout::NAME, khr::_8bit_storage::NAME,
        khr::buffer_device_address::NAME, khr::create_renderpass2::NAME,
        khr::depth_stencil_resolve::NAME, khr::shader_atomic_int64::NAME,
        khr::shader_float16_int8::NAME, khr::shader_float_controls::NAME,
        khr::shader_subgroup_extended_types::NAME, khr::spirv_1_4::NAME,
        khr::uniform_buffer_standard_layout::NAME, khr::vulkan_memory_model::NAME,
    ]),
    (3, &[
        ext::shader_demote_to_helper_invocation::NAME, khr::dynamic_rendering::NAME,
        khr::shader_integer_dot_product::NAME, khr::shader_non_semantic_info::NAME,
        khr::shader_terminate_invocation::NAME, khr::zero_initialize_workgroup_memory::NAME,
        khr::format_feature_flags2::NAME, khr::synchronization2::NAME,
    ]),
];

#[rustfmt::skip]
static DEPENDENCIES: &[(&CStr, &[Need])] = &[
    (COOPERATIVE_MATRIX_2, &[Extension(khr::cooperative_matrix::NAME)]),
    (MAINTENANCE_8, &[Version(1)]),
    (ext::descriptor_indexing::NAME, &[Extension(khr::maintenance3::NAME)]),
    (ext::mesh_shader::NAME, &[Extension(khr::spirv_1_4::NAME)]),
    (ext::opacity_micromap::NAME, &[
        Extension(khr::acceleration_structure::NAME), Extension(khr::synchronization2::NAME),
    ]),
    (ext::shader_atomic_float2::NAME, &[Extension(ext::shader_atomic_float::NAME)]),
    (ext::shader_tile_image::NAME, &[Version(3)]),
    (khr::_16bit_storage::NAME, &[Extension(khr::storage_buffer_storage_class::NAME)]),
    (khr::_8bit_storage::NAME, &[Extension(khr::storage_buffer_storage_class::NAME)]),
    (khr::acceleration_structure::NAME, &[
        Version(1), Extension(khr::deferred_host_operations::NAME),
        Extension(ext::descriptor_indexing::NAME), Extension(khr::buffer_device_address::NAME),
    ]),
    (khr::buffer_device_address::NAME, &[Extension(khr::device_group::NAME)]),
    (khr::create_renderpass2::NAME, &[
        Extension(khr::multiview::NAME), Extension(khr::maintenance2::NAME),
    ]),
    (khr::depth_stencil_resolve::NAME, &[Extension(khr::create_renderpass2::NAME)]),
    (khr::dynamic_rendering::NAME, &[Extension(khr::depth_stencil_resolve::NAME)]),
    (khr::fragment_shading_rate::NAME, &[Extension(khr::create_renderpass2::NAME)]),
    (khr::maintenance5::NAME, &[Version(1), Extension(khr::dynamic_rendering::NAME)]),
    (khr::ray_query::NAME, &[
        Extension(khr::acceleration_structure::NAME), Extension(khr::spirv_1_4::NAME),
    ]),
    (khr::ray_tracing_maintenance1::NAME, &[Extension(khr::acceleration_structure::NAME)]),
    (khr::ray_tracing_pipeline::NAME, &[
        Extension(khr::acceleration_structure::NAME), Extension(khr::spirv_1_4::NAME),
    ]),
    (khr::ray_tracing_position_fetch::NAME, &[Extension(khr::acceleration_structure::NAME)]),
    (khr::shader_maximal_reconvergence::NAME, &[Version(1)]),
    (khr::shader_quad_control::NAME, &[
        Extension(khr::shader_maximal_reconvergence::NAME),
        Extension(khr::vulkan_memory_model::NAME),
    ]),
    (khr::shader_subgroup_extended_types::NAME, &[Version(1)]),
    (khr::shader_subgroup_uniform_control_flow::NAME, &[Version(1)]),
    (khr::spirv_1_4::NAME, &[Version(1), Extension(khr::shader_float_controls::NAME)]),
    (nv::ray_tracing::NAME, &[Version(1)]),
    (nv::ray_tracing_invocation_reorder::NAME, &[Extension(khr::ray_tracing_pipeline::NAME)]),
    (nv::ray_tracing_motion_blur::NAME, &[Extension(khr::ray_tracing_pipeline::NAME)]),
    (nv::shader_sm_builtins::NAME, &[Version(1)]),
    (nv::shader_subgroup_partitioned::NAME, &[Version(1)]),
    (nvx::multiview_per_view_attributes::NAME, &[Extension(khr::multiview::NAME)]),
    (qcom::image_processing::NAME, &[Extension(khr::format_feature_flags2::NAME)]),
    (qcom::image_processing2::NAME, &[Extension(qcom::image_processing::NAME)]),
];

//! The one list of supported extensions. What each provides is found by the gates that name it.

use super::Version;

/// The word after the colon in `#extension`. `require` acts as `enable` once the extension is
/// known.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Behavior {
    Enable,
    Warn,
    Disable,
}

enum Profiles {
    Desktop,
    Es,
    Both,
}

/// Each row is the name without `GL_`, the profiles that have it, `named` if `#extension all` leaves
/// it off, and the extensions that it turns on as well.
macro_rules! extensions {
    ($($name:ident: $profiles:ident $($named:ident)? $(=> $first:ident $(+ $more:ident)*)?,)*) => {
        #[expect(non_camel_case_types, reason = "the names are the specifications' own")]
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum Extension { $($name),* }

        static ROWS: &[(Extension, &str, Profiles, &[Extension], &[&str])] = &[$((
            Extension::$name,
            concat!("GL_", stringify!($name)),
            Profiles::$profiles,
            &[$(Extension::$first $(, Extension::$more)*)?],
            &[$(stringify!($named))?],
        )),*];
    };
}

// Sorted by name, for `Extension::from_name`.
extensions! {
    AMD_gcn_shader: Desktop named,
    AMD_gpu_shader_half_float: Desktop named,
    AMD_gpu_shader_half_float_fetch: Desktop named,
    AMD_gpu_shader_int16: Desktop named,
    AMD_shader_ballot: Desktop named => ARB_gpu_shader_int64,
    AMD_shader_early_and_late_fragment_tests: Desktop named,
    AMD_shader_explicit_vertex_parameter: Desktop named,
    AMD_shader_fragment_mask: Desktop named,
    AMD_shader_image_load_store_lod: Desktop named,
    AMD_shader_trinary_minmax: Desktop named,
    AMD_texture_gather_bias_lod: Desktop named,
    ANDROID_extension_pack_es31a: Es named => KHR_blend_equation_advanced + OES_sample_variables
        + OES_shader_image_atomic + OES_shader_multisample_interpolation
        + OES_texture_storage_multisample_2d_array + EXT_geometry_shader + EXT_gpu_shader5
        + EXT_primitive_bounding_box + EXT_tessellation_shader + EXT_texture_buffer
        + EXT_texture_cube_map_array,
    ARB_arrays_of_arrays: Desktop,
    ARB_compute_shader: Desktop,
    ARB_conservative_depth: Desktop,
    ARB_cull_distance: Desktop,
    ARB_derivative_control: Desktop,
    ARB_draw_instanced: Desktop named,
    ARB_enhanced_layouts: Desktop,
    ARB_explicit_attrib_location: Desktop,
    ARB_explicit_uniform_location: Desktop,
    ARB_fragment_coord_conventions: Desktop,
    ARB_fragment_shader_interlock: Desktop,
    ARB_gpu_shader5: Desktop,
    ARB_gpu_shader_fp64: Desktop,
    ARB_gpu_shader_int64: Desktop,
    ARB_post_depth_coverage: Desktop,
    ARB_sample_shading: Desktop,
    ARB_separate_shader_objects: Desktop,
    ARB_shader_atomic_counter_ops: Desktop named,
    ARB_shader_atomic_counters: Desktop named,
    ARB_shader_ballot: Desktop => ARB_gpu_shader_int64,
    ARB_shader_bit_encoding: Desktop,
    ARB_shader_clock: Desktop,
    ARB_shader_draw_parameters: Desktop,
    ARB_shader_group_vote: Desktop,
    ARB_shader_image_load_store: Desktop,
    ARB_shader_image_size: Desktop,
    ARB_shader_stencil_export: Desktop,
    ARB_shader_storage_buffer_object: Desktop,
    ARB_shader_texture_image_samples: Desktop,
    ARB_shader_texture_lod: Desktop named,
    ARB_shader_viewport_layer_array: Desktop,
    ARB_shading_language_420pack: Desktop,
    ARB_shading_language_include: Desktop,
    ARB_shading_language_packing: Desktop,
    ARB_sparse_texture2: Desktop,
    ARB_sparse_texture_clamp: Desktop,
    ARB_tessellation_shader: Desktop,
    ARB_texture_cube_map_array: Desktop,
    ARB_texture_gather: Desktop,
    ARB_texture_multisample: Desktop,
    ARB_texture_query_levels: Desktop,
    ARB_texture_query_lod: Desktop,
    ARB_texture_rectangle: Desktop,
    ARB_uniform_buffer_object: Desktop,
    ARB_vertex_attrib_64bit: Desktop,
    ARB_viewport_array: Desktop,
    ARM_cooperative_matrix_layouts: Both named,
    ARM_shader_core_builtins: Both named,
    ARM_tensors: Both named,
    ARM_tensors_bfloat16: Both named,
    ARM_tensors_float_e4m3: Both named,
    ARM_tensors_float_e5m2: Both named,
    EXT_YUV_target: Es named,
    EXT_abort: Both named,
    EXT_bfloat16: Both named,
    EXT_blend_func_extended: Es,
    EXT_buffer_reference: Both,
    EXT_buffer_reference2: Both => EXT_buffer_reference,
    EXT_buffer_reference_uvec2: Both => EXT_buffer_reference,
    EXT_clip_cull_distance: Es,
    EXT_conservative_depth: Es named,
    EXT_control_flow_attributes: Both,
    EXT_control_flow_attributes2: Both,
    EXT_cooperative_matrix_maintenance1: Both named,
    EXT_debug_printf: Both,
    EXT_demote_to_helper_invocation: Both,
    EXT_descriptor_heap: Both named,
    EXT_device_group: Both,
    EXT_draw_instanced: Both named,
    EXT_expect_assume: Both,
    EXT_float_e2m1: Both named,
    EXT_float_e2m3: Both named,
    EXT_float_e3m2: Both named,
    EXT_float_e4m3: Both named,
    EXT_float_e5m2: Both named,
    EXT_float_mxint8: Both named,
    EXT_float_ue8m0: Both named,
    EXT_frag_depth: Es named,
    EXT_fragment_invocation_density: Both,
    EXT_fragment_shader_barycentric: Both,
    EXT_fragment_shading_rate: Both,
    EXT_function_control_attributes: Both named,
    EXT_geometry_point_size: Es,
    EXT_geometry_shader: Es => EXT_shader_io_blocks,
    EXT_gpu_shader5: Es,
    EXT_integer_dot_product: Both,
    EXT_long_vector: Both named,
    EXT_maximal_reconvergence: Both,
    EXT_mesh_shader: Both,
    EXT_multiview: Both,
    EXT_nontemporal_keyword: Both named,
    EXT_nonuniform_qualifier: Both,
    EXT_null_initializer: Both,
    EXT_opacity_micromap: Both named,
    EXT_opacity_micromap_ray_query_mode: Both named,
    EXT_optional_input_attachment_index: Both named,
    EXT_post_depth_coverage: Both,
    EXT_primitive_bounding_box: Es named,
    EXT_ray_cull_mask: Both,
    EXT_ray_flags_primitive_culling: Both,
    EXT_ray_query: Both,
    EXT_ray_tracing: Both,
    EXT_ray_tracing_position_fetch: Both,
    EXT_samplerless_texture_functions: Both,
    EXT_scalar_block_layout: Both,
    EXT_shader_16bit_storage: Both,
    EXT_shader_64bit_indexing: Both named,
    EXT_shader_8bit_storage: Both,
    EXT_shader_atomic_float: Both,
    EXT_shader_atomic_float2: Both,
    EXT_shader_atomic_int64: Both,
    EXT_shader_explicit_arithmetic_types: Both => EXT_shader_explicit_arithmetic_types_int8
        + EXT_shader_explicit_arithmetic_types_int16
        + EXT_shader_explicit_arithmetic_types_int32
        + EXT_shader_explicit_arithmetic_types_int64
        + EXT_shader_explicit_arithmetic_types_float16
        + EXT_shader_explicit_arithmetic_types_float32
        + EXT_shader_explicit_arithmetic_types_float64,
    EXT_shader_explicit_arithmetic_types_float16: Both,
    EXT_shader_explicit_arithmetic_types_float32: Both,
    EXT_shader_explicit_arithmetic_types_float64: Both,
    EXT_shader_explicit_arithmetic_types_int16: Both,
    EXT_shader_explicit_arithmetic_types_int32: Both,
    EXT_shader_explicit_arithmetic_types_int64: Both,
    EXT_shader_explicit_arithmetic_types_int8: Both,
    EXT_shader_image_int64: Both,
    EXT_shader_image_load_formatted: Both,
    EXT_shader_implicit_conversions: Es,
    EXT_shader_integer_mix: Both,
    EXT_shader_invocation_reorder: Both named,
    EXT_shader_io_blocks: Es,
    EXT_shader_non_constant_global_initializers: Both,
    EXT_shader_quad_control: Both,
    EXT_shader_realtime_clock: Both,
    EXT_shader_subgroup_extended_types_float16: Both =>
        EXT_shader_explicit_arithmetic_types_float16,
    EXT_shader_subgroup_extended_types_int16: Both => EXT_shader_explicit_arithmetic_types_int16,
    EXT_shader_subgroup_extended_types_int64: Both => EXT_shader_explicit_arithmetic_types_int64,
    EXT_shader_subgroup_extended_types_int8: Both => EXT_shader_explicit_arithmetic_types_int8,
    EXT_shader_texture_lod: Es named,
    EXT_shader_tile_image: Both named,
    EXT_shadow_samplers: Es named,
    EXT_shared_memory_block: Both,
    EXT_spec_constant_composites: Both,
    EXT_spirv_intrinsics: Both named,
    EXT_split_barrier: Both named,
    EXT_structured_descriptor_heap: Both named,
    EXT_subgroup_uniform_control_flow: Both,
    EXT_terminate_invocation: Both,
    EXT_tessellation_point_size: Es,
    EXT_tessellation_shader: Es => EXT_shader_io_blocks,
    EXT_texture_array: Desktop named,
    EXT_texture_buffer: Es,
    EXT_texture_cube_map_array: Es,
    EXT_texture_offset_non_const: Both,
    EXT_texture_shadow_lod: Both,
    EXT_uniform_buffer_unsized_array: Both named,
    GOOGLE_cpp_style_line_directive: Both,
    GOOGLE_include_directive: Both => GOOGLE_cpp_style_line_directive,
    INTEL_shader_integer_functions2: Both named,
    KHR_blend_equation_advanced: Both named,
    KHR_compute_shader_derivatives: Both,
    KHR_cooperative_matrix: Both => KHR_memory_scope_semantics,
    KHR_memory_scope_semantics: Both,
    KHR_shader_subgroup_arithmetic: Both => KHR_shader_subgroup_basic,
    KHR_shader_subgroup_ballot: Both => KHR_shader_subgroup_basic,
    KHR_shader_subgroup_basic: Both,
    KHR_shader_subgroup_clustered: Both => KHR_shader_subgroup_basic,
    KHR_shader_subgroup_quad: Both => KHR_shader_subgroup_basic,
    KHR_shader_subgroup_rotate: Both => KHR_shader_subgroup_basic,
    KHR_shader_subgroup_shuffle: Both => KHR_shader_subgroup_basic,
    KHR_shader_subgroup_shuffle_relative: Both => KHR_shader_subgroup_basic,
    KHR_shader_subgroup_vote: Both => KHR_shader_subgroup_basic,
    NVX_multiview_per_view_attributes: Both named,
    NV_cluster_acceleration_structure: Both named,
    NV_compute_shader_derivatives: Both named,
    NV_conservative_raster_underestimation: Both named,
    NV_cooperative_matrix: Both named => KHR_memory_scope_semantics,
    NV_cooperative_matrix2: Both named => KHR_cooperative_matrix,
    NV_cooperative_matrix_decode_vector: Both named,
    NV_cooperative_vector: Both named,
    NV_desktop_lowp_mediump: Desktop named,
    NV_displacement_micromap: Both named,
    NV_explicit_typecast: Both named,
    NV_fragment_shader_barycentric: Both named,
    NV_geometry_shader_passthrough: Both named,
    NV_gpu_shader5: Desktop named => ARB_gpu_shader5 + ARB_gpu_shader_int64
        + EXT_shader_explicit_arithmetic_types + EXT_texture_offset_non_const,
    NV_integer_cooperative_matrix: Both named => NV_cooperative_matrix,
    NV_linear_swept_spheres: Both named,
    NV_mesh_shader: Both named,
    NV_push_constant_bank: Both named,
    NV_ray_tracing: Both named,
    NV_ray_tracing_motion_blur: Both named,
    NV_sample_mask_override_coverage: Both named,
    NV_shader_atomic_fp16_vector: Both named,
    NV_shader_atomic_int64: Desktop named,
    NV_shader_invocation_reorder: Both named,
    NV_shader_noperspective_interpolation: Es named,
    NV_shader_sm_builtins: Both named,
    NV_shader_subgroup_partitioned: Both named => KHR_shader_subgroup_basic,
    NV_shader_texture_footprint: Both named,
    NV_shading_rate_image: Both named,
    NV_stereo_view_rendering: Both named,
    NV_viewport_array2: Both named,
    OES_EGL_image_external: Es named,
    OES_EGL_image_external_essl3: Es named,
    OES_geometry_point_size: Es,
    OES_geometry_shader: Es => OES_shader_io_blocks,
    OES_gpu_shader5: Es,
    OES_primitive_bounding_box: Es named,
    OES_sample_variables: Es,
    OES_shader_image_atomic: Es,
    OES_shader_io_blocks: Es,
    OES_shader_multisample_interpolation: Es,
    OES_standard_derivatives: Es named,
    OES_tessellation_point_size: Es,
    OES_tessellation_shader: Es => OES_shader_io_blocks,
    OES_texture_3D: Es named,
    OES_texture_buffer: Es,
    OES_texture_cube_map_array: Es,
    OES_texture_storage_multisample_2d_array: Es,
    OVR_multiview: Both named,
    OVR_multiview2: Both named => OVR_multiview,
    QCOM_cooperative_matrix_conversion: Both named,
    QCOM_image_processing: Both named,
    QCOM_image_processing2: Both named,
    QCOM_image_processing3: Both named,
    QCOM_multiple_wait_queues: Both named,
    QCOM_tile_shading: Both named,
}

impl Extension {
    pub const COUNT: usize = ROWS.len();

    pub fn all() -> impl Iterator<Item = Self> {
        ROWS.iter().map(|row| row.0)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        ROWS.binary_search_by(|row| row.1.cmp(name)).ok().map(|index| ROWS[index].0)
    }

    pub fn name(self) -> &'static str {
        ROWS[self as usize].1
    }

    /// Whether the version's profile has the extension, and so defines its macro.
    pub fn exists_in(self, version: Version) -> bool {
        match ROWS[self as usize].2 {
            Profiles::Desktop => !version.es,
            Profiles::Es => version.es,
            Profiles::Both => true,
        }
    }

    /// Whether `#extension all : warn` turns it on. An extension that is added to the compiler must
    /// not take names away from a shader that has never heard of it.
    pub fn is_among_all(self) -> bool {
        ROWS[self as usize].4.is_empty()
    }

    pub(super) fn implies(self) -> &'static [Self] {
        ROWS[self as usize].3
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_extension_is_found_by_its_name() {
        for extension in Extension::all() {
            assert!(
                Extension::from_name(extension.name()) == Some(extension),
                "{} is out of order",
                extension.name()
            );
        }
    }
}

//! What a module must declare in order to use a feature: a capability, a SPIR-V extension, or both.
//!
//! A row states its own needs. Those below are shared by several tables, or follow from a type.

use super::Extension;
use spirv::Capability;

#[derive(Clone, Copy)]
pub(crate) struct Need {
    capability: Option<Capability>,
    /// The number of a capability that the crate `spirv` does not know.
    pub newer: Option<u32>,
    extension: Option<&'static str>,
    /// The minor version of SPIR-V that absorbed the extension.
    core: u8,
    /// What the extension calls the capability, if that is not what the core calls it.
    former: Option<Capability>,
}

/// A capability that every version of SPIR-V has, unless [`Need::of`] says otherwise.
pub(crate) const fn capability(capability: Capability) -> Need {
    Need { capability: Some(capability), extension: None, core: u8::MAX, former: None, newer: None }
}

/// An extension that has no capability.
pub(crate) const fn extension(name: &'static str) -> Need {
    Need { capability: None, extension: Some(name), core: u8::MAX, former: None, newer: None }
}

/// Defines [`Newer`] and the way from a number back to its name.
macro_rules! newer_capabilities {
    ($($name:ident = $number:literal,)*) => {
        /// The capabilities that are newer than the crate `spirv`.
        #[derive(Clone, Copy)]
        pub(crate) enum Newer { $($name = $number),* }

        /// The name of a capability that the crate `spirv` does not know, or else its number.
        pub(crate) fn name_of_newer(number: u32) -> String {
            match number {
                $($number => stringify!($name).to_owned(),)*
                _ => number.to_string(),
            }
        }
    };
}

newer_capabilities! {
    Float6EXT = 4228,
    Float4EXT = 4229,
    Float8UnsignedE8M0EXT = 4230,
    MXInt8EXT = 4231,
    BitcastExtractEXT = 4232,
    ImageGatherLinearQCOM = 4543,
    ImageGatherExtendedModesQCOM = 4544,
    AbortKHR = 5120,
    ConstantDataKHR = 5146,
    CooperativeMatrixConversionsEXT = 5429,
    CooperativeMatrixGetCoordinateEXT = 5438,
    CooperativeMatrixDecodeVectorNV = 5447,
    RayTracingOpacityMicromapExecutionModeKHR = 6032,
}

pub(crate) const fn newer(capability: Newer) -> Need {
    let newer = Some(capability as u32);
    Need { capability: None, extension: None, core: u8::MAX, former: None, newer }
}

impl Need {
    /// Says which extension the capability comes from.
    pub const fn of(self, extension: &'static str) -> Self {
        Self { extension: Some(extension), ..self }
    }

    /// Says which minor version of SPIR-V absorbed the extension.
    pub const fn core_in(self, core: u8) -> Self {
        Self { core, ..self }
    }

    pub const fn formerly(self, former: Capability) -> Self {
        Self { former: Some(former), ..self }
    }

    /// The capability to declare in a minor version of SPIR-V.
    pub fn capability(&self, spirv: u8) -> Option<Capability> {
        if spirv < self.core { self.former.or(self.capability) } else { self.capability }
    }

    /// The extension to declare in a minor version of SPIR-V.
    pub fn extension(&self, spirv: u8) -> Option<&'static str> {
        if spirv < self.core { self.extension } else { None }
    }
}

impl From<Capability> for Need {
    fn from(core: Capability) -> Self {
        capability(core)
    }
}

pub(crate) const ARM_LAYOUTS: Need =
    capability(Capability::CooperativeMatrixLayoutsARM).of("SPV_ARM_cooperative_matrix_layouts");
pub(crate) const BALLOT: Need =
    capability(Capability::SubgroupBallotKHR).of("SPV_KHR_shader_ballot");
pub(crate) const BARYCENTRICS: Need =
    capability(Capability::FragmentBarycentricKHR).of("SPV_KHR_fragment_shader_barycentric");
pub(crate) const BUFFER_REFERENCES: Need = capability(Capability::PhysicalStorageBufferAddresses)
    .of("SPV_KHR_physical_storage_buffer")
    .core_in(5);
pub(crate) const COOPERATIVE_MATRICES: Need =
    capability(Capability::CooperativeMatrixKHR).of("SPV_KHR_cooperative_matrix");
pub(crate) const COOPERATIVE_MATRICES_NV: Need =
    capability(Capability::CooperativeMatrixNV).of("SPV_NV_cooperative_matrix");
pub(super) const MATRIX_MAINTENANCE: &str = "SPV_EXT_cooperative_matrix_maintenance1";
pub(crate) const MATRIX_CONVERSIONS: Need =
    newer(Newer::CooperativeMatrixConversionsEXT).of(MATRIX_MAINTENANCE);
pub(crate) const PUSH_CONSTANT_BANKS: Need =
    capability(Capability::PushConstantBanksNV).of("SPV_NV_push_constant_bank");
pub(crate) const STEREO_VIEWS: Need =
    capability(Capability::ShaderStereoViewNV).of("SPV_NV_stereo_view_rendering");
pub(crate) const TILE_SHADING: Need =
    capability(Capability::TileShadingQCOM).of("SPV_QCOM_tile_shading");
pub(super) const VIEWPORT_MASKS: Need =
    capability(Capability::ShaderViewportMaskNV).of("SPV_NV_viewport_array2");
pub(crate) const DEMOTION: Need = capability(Capability::DemoteToHelperInvocation)
    .of("SPV_EXT_demote_to_helper_invocation")
    .core_in(6);
pub(crate) const INTEGER_DOT_PRODUCT: Need =
    capability(Capability::DotProduct).of("SPV_KHR_integer_dot_product").core_in(6);
pub(crate) const LONG_VECTORS: Need =
    capability(Capability::LongVectorEXT).of("SPV_EXT_long_vector");
pub(super) const MICROSCALING: &str = "SPV_EXT_ocp_microscaling_types";
pub(crate) const REPLICATION: Need =
    capability(Capability::ReplicatedCompositesEXT).of("SPV_EXT_replicated_composites");
pub(crate) const TENSOR_ADDRESSING: Need =
    capability(Capability::TensorAddressingNV).of("SPV_NV_tensor_addressing");
pub(crate) const DECODE_VECTOR: Need =
    newer(Newer::CooperativeMatrixDecodeVectorNV).of("SPV_NV_cooperative_matrix_decode_vector");
pub(crate) const MESH_SHADING: Need =
    capability(Capability::MeshShadingEXT).of("SPV_EXT_mesh_shader");
pub(crate) const QUAD_CONTROL: Need =
    capability(Capability::QuadControlKHR).of("SPV_KHR_quad_control");
pub(crate) const RAY_PIPELINES: Need =
    capability(Capability::RayTracingKHR).of("SPV_KHR_ray_tracing");
pub(crate) const RAY_PIPELINES_NV: Need =
    capability(Capability::RayTracingNV).of("SPV_NV_ray_tracing");
pub(super) const REORDER: Need =
    capability(Capability::ShaderInvocationReorderEXT).of("SPV_EXT_shader_invocation_reorder");
pub(super) const REORDER_NV: Need =
    capability(Capability::ShaderInvocationReorderNV).of("SPV_NV_shader_invocation_reorder");
pub(super) const MOTION_BLUR: Need =
    capability(Capability::RayTracingMotionBlurNV).of("SPV_NV_ray_tracing_motion_blur");
pub(super) const CLUSTERS: Need = capability(Capability::RayTracingClusterAccelerationStructureNV)
    .of("SPV_NV_cluster_acceleration_structure");
pub(super) const SPHERES: Need =
    capability(Capability::RayTracingSpheresGeometryNV).of("SPV_NV_linear_swept_spheres");
pub(super) const SWEPT_SPHERES: Need =
    capability(Capability::RayTracingLinearSweptSpheresGeometryNV)
        .of("SPV_NV_linear_swept_spheres");
pub(crate) const EXPLICIT_VERTICES: &str = "SPV_AMD_shader_explicit_vertex_parameter";
pub(crate) const SHARED_BLOCKS: Need = shared_blocks(Capability::WorkgroupMemoryExplicitLayoutKHR);
pub(crate) const NON_SEMANTIC_INFO: Need = extension("SPV_KHR_non_semantic_info").core_in(6);
pub(crate) const STORAGE_BUFFER_CLASS: Need =
    extension("SPV_KHR_storage_buffer_storage_class").core_in(3);
pub(crate) const VULKAN_MEMORY_MODEL: Need =
    capability(Capability::VulkanMemoryModel).of("SPV_KHR_vulkan_memory_model").core_in(5);
pub(crate) const WIDE_INDICES: Need =
    capability(Capability::Shader64BitIndexingEXT).of("SPV_EXT_shader_64bit_indexing");
pub(crate) const WIDE_TEXELS: Need =
    capability(Capability::Int64ImageEXT).of("SPV_EXT_shader_image_int64");

/// The features that a vendor had first: its extension, the one that followed, the SPIR-V extension
/// of that, and what a shader needs in its place if it names only the vendor's.
#[rustfmt::skip]
pub(crate) const VENDOR_FORMS: &[(Extension, Extension, &str, Need)] = &[
    (Extension::NV_ray_tracing, Extension::EXT_ray_tracing, "SPV_KHR_ray_tracing",
        RAY_PIPELINES_NV),
    (Extension::NV_mesh_shader, Extension::EXT_mesh_shader, "SPV_EXT_mesh_shader",
        capability(Capability::MeshShadingNV).of("SPV_NV_mesh_shader")),
    (Extension::NV_fragment_shader_barycentric, Extension::EXT_fragment_shader_barycentric,
        "SPV_KHR_fragment_shader_barycentric",
        BARYCENTRICS.of("SPV_NV_fragment_shader_barycentric")),
];

pub(crate) const fn descriptor_indexing(which: Capability) -> Need {
    capability(which).of("SPV_EXT_descriptor_indexing").core_in(5)
}

pub(crate) const fn cooperative_matrix2(which: Capability) -> Need {
    capability(which).of("SPV_NV_cooperative_matrix2")
}

pub(crate) const fn cooperative_vectors(which: Capability) -> Need {
    capability(which).of("SPV_NV_cooperative_vector")
}

pub(crate) const fn tensors(which: Capability) -> Need {
    capability(which).of("SPV_ARM_tensors")
}

pub(crate) const fn tile_images(which: Capability) -> Need {
    capability(which).of("SPV_EXT_shader_tile_image")
}

pub(super) const fn position_fetch(which: Capability) -> Need {
    capability(which).of("SPV_KHR_ray_tracing_position_fetch")
}

pub(super) const fn shared_blocks(which: Capability) -> Need {
    capability(which).of("SPV_KHR_workgroup_memory_explicit_layout")
}

#[cfg(test)]
mod tests {
    use rspirv::dr::Operand;

    use super::*;
    use crate::language::attributes::FUNCTION_ATTRIBUTES;
    use crate::language::builtins::{BLOCKS, VARIABLES, functions};
    use crate::language::layout_qualifiers::{Effect, LAYOUT_QUALIFIERS};
    use crate::language::{Jump, Keyword, OpaqueType, Storage};

    fn needs_of_all_rows() -> Vec<Need> {
        let variables = || VARIABLES.iter().chain(BLOCKS.iter().flat_map(|block| block.members));
        let layout_modes = LAYOUT_QUALIFIERS.iter().filter_map(|row| match row.effect {
            Effect::SetMode(mode) | Effect::NumberedMode(mode, ..) => Some(mode),
            _ => None,
        });
        let modes = layout_modes
            .chain(variables().filter_map(|row| row.mode))
            .chain(FUNCTION_ATTRIBUTES.iter().map(|row| row.mode));
        let mut needs: Vec<Need> = Vec::new();
        needs.extend(functions().flat_map(|row| row.needs));
        needs.extend(variables().flat_map(|row| row.needs));
        needs.extend(modes.flat_map(|row| row.needs));
        needs.extend(Keyword::ALL.iter().flat_map(|it| it.row().needs));
        needs.extend(Jump::ALL.iter().flat_map(|it| it.row().needs));
        needs.extend(OpaqueType::ALL.iter().flat_map(|it| it.row().needs).map(|need| need.1));
        for row in Storage::ROWS {
            needs.extend(row.needs.iter().chain(row.narrow.iter().flatten()));
        }
        needs
    }

    #[test]
    fn each_capability_comes_with_an_extension_that_the_grammar_names() {
        for need in needs_of_all_rows() {
            let Some(capability) = need.capability(0) else { continue };
            let sources = Operand::Capability(capability).required_extensions();
            match need.extension(0) {
                // The grammar has only the name that a vendor gave it first.
                Some("SPV_EXT_split_barrier" | MATRIX_MAINTENANCE) => {}
                Some(name) => assert!(sources.contains(&name), "{capability:?} is not of {name}"),
                // Only AMD's extension lets a shader have it.
                None if capability == Capability::Groups => {}
                None => assert!(sources.is_empty(), "{capability:?} needs one of {sources:?}"),
            }
        }
    }
}

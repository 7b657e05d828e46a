//! Capabilities, and the SPIR-V extensions that they come from.

use spirv::Capability::{self, *};
use spirv::StorageClass;

use super::ModuleWriter;
use crate::ir::{Contents, Dim, Format, FormatTier, Image, ImageClass, Scalar, Storage, Type};
use crate::spv::{Handle, Requirement};

/// The SPIR-V version that absorbed an extension which none has.
pub(super) const NEVER: u8 = u8::MAX;

/// The extension that a capability comes from, and the SPIR-V version that absorbed it.
fn extension_of(capability: Capability) -> Option<(&'static str, u8)> {
    Some(match capability {
        DrawParameters => ("SPV_KHR_shader_draw_parameters", 3),
        MultiView => ("SPV_KHR_multiview", 3),
        DeviceGroup => ("SPV_KHR_device_group", 3),
        StorageBuffer16BitAccess
        | UniformAndStorageBuffer16BitAccess
        | StoragePushConstant16
        | StorageInputOutput16 => ("SPV_KHR_16bit_storage", 3),
        StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess | StoragePushConstant8 => {
            ("SPV_KHR_8bit_storage", 5)
        }
        _ if (ShaderNonUniform as u32..=StorageTexelBufferArrayNonUniformIndexing as u32)
            .contains(&(capability as u32)) =>
        {
            ("SPV_EXT_descriptor_indexing", 5)
        }
        PhysicalStorageBufferAddresses => ("SPV_KHR_physical_storage_buffer", 5),
        VulkanMemoryModel => ("SPV_KHR_vulkan_memory_model", 5),
        DemoteToHelperInvocation => ("SPV_EXT_demote_to_helper_invocation", 6),
        DotProduct => ("SPV_KHR_integer_dot_product", 6),
        ShaderViewportIndexLayerEXT => ("SPV_EXT_shader_viewport_index_layer", NEVER),
        SubgroupBallotKHR => ("SPV_KHR_shader_ballot", NEVER),
        SubgroupVoteKHR => ("SPV_KHR_subgroup_vote", NEVER),
        GroupNonUniformRotateKHR => ("SPV_KHR_subgroup_rotate", NEVER),
        QuadControlKHR => ("SPV_KHR_quad_control", NEVER),
        SampleMaskPostDepthCoverage => ("SPV_KHR_post_depth_coverage", NEVER),
        StencilExportEXT => ("SPV_EXT_shader_stencil_export", NEVER),
        FragmentShaderPixelInterlockEXT | FragmentShaderSampleInterlockEXT => {
            ("SPV_EXT_fragment_shader_interlock", NEVER)
        }
        FragmentBarycentricKHR => ("SPV_KHR_fragment_shader_barycentric", NEVER),
        FragmentDensityEXT => ("SPV_EXT_fragment_invocation_density", NEVER),
        FragmentShadingRateKHR => ("SPV_KHR_fragment_shading_rate", NEVER),
        ComputeDerivativeGroupQuadsKHR | ComputeDerivativeGroupLinearKHR => {
            ("SPV_KHR_compute_shader_derivatives", NEVER)
        }
        MeshShadingEXT => ("SPV_EXT_mesh_shader", NEVER),
        RayTracingKHR => ("SPV_KHR_ray_tracing", NEVER),
        RayQueryKHR => ("SPV_KHR_ray_query", NEVER),
        RayCullMaskKHR => ("SPV_KHR_ray_cull_mask", NEVER),
        RayTracingPositionFetchKHR | RayQueryPositionFetchKHR => {
            ("SPV_KHR_ray_tracing_position_fetch", NEVER)
        }
        Int64ImageEXT => ("SPV_EXT_shader_image_int64", NEVER),
        AtomicFloat32AddEXT | AtomicFloat64AddEXT => ("SPV_EXT_shader_atomic_float_add", NEVER),
        AtomicFloat16AddEXT => ("SPV_EXT_shader_atomic_float16_add", NEVER),
        AtomicFloat16MinMaxEXT | AtomicFloat32MinMaxEXT | AtomicFloat64MinMaxEXT => {
            ("SPV_EXT_shader_atomic_float_min_max", NEVER)
        }
        ShaderClockKHR => ("SPV_KHR_shader_clock", NEVER),
        ExpectAssumeKHR => ("SPV_KHR_expect_assume", NEVER),
        CooperativeMatrixKHR => ("SPV_KHR_cooperative_matrix", NEVER),
        WorkgroupMemoryExplicitLayoutKHR => ("SPV_KHR_workgroup_memory_explicit_layout", NEVER),
        _ => return None,
    })
}

/// What declaring an image type needs.
pub(super) fn of_image(
    image: Image,
    format: Option<&Format>,
) -> impl Iterator<Item = Capability> + use<> {
    let is_storage = image.class == ImageClass::Storage;
    let by_class = |storage, sampled| Some(if is_storage { storage } else { sampled });
    let shape = match image.dim {
        _ if image.class == ImageClass::Subpass => Some(InputAttachment),
        Dim::D1 => by_class(Image1D, Sampled1D),
        Dim::Buffer => by_class(ImageBuffer, SampledBuffer),
        Dim::Cube if image.arrayed => by_class(ImageCubeArray, SampledCubeArray),
        _ => (is_storage && image.multisampled).then_some(StorageImageMultisample),
    };
    let texels = match format.map(|format| format.tier) {
        _ if image.scalar.width() == 64 => Some(Int64ImageEXT),
        Some(FormatTier::Extended) => Some(StorageImageExtendedFormats),
        _ => None,
    };
    [shape, texels, (is_storage && image.multisampled && image.arrayed).then_some(ImageMSArray)]
        .into_iter()
        .flatten()
}

/// What lets memory of a kind hold 8-bit and 16-bit scalars. `None` where that takes the capability
/// to compute with them.
fn of_narrow_storage(
    storage: Storage,
    class: StorageClass,
    is_block: bool,
) -> [Option<Capability>; 2] {
    match (storage, class) {
        (Storage::Input | Storage::Output, _) => [None, Some(StorageInputOutput16)],
        (Storage::PushConstant, _) => [Some(StoragePushConstant8), Some(StoragePushConstant16)],
        (Storage::Uniform, _) => {
            [Some(UniformAndStorageBuffer8BitAccess), Some(UniformAndStorageBuffer16BitAccess)]
        }
        (Storage::Buffer, StorageClass::Uniform) => {
            [Some(UniformAndStorageBuffer8BitAccess), Some(StorageBuffer16BitAccess)]
        }
        (Storage::Buffer, _) => [Some(StorageBuffer8BitAccess), Some(StorageBuffer16BitAccess)],
        (Storage::Shared, _) if is_block => [
            Some(WorkgroupMemoryExplicitLayout8BitAccessKHR),
            Some(WorkgroupMemoryExplicitLayout16BitAccessKHR),
        ],
        _ => [None, None],
    }
}

impl ModuleWriter<'_> {
    /// Declares a capability for the newest instruction.
    pub fn need(&mut self, capability: Capability) {
        self.need_since(self.spv.next_handle(), capability);
    }

    /// Declares a capability for the code that was written from `since` on.
    pub fn need_since(&mut self, since: Handle, mut capability: Capability) {
        if self.ir.spirv < 5 && matches!(capability, ShaderLayer | ShaderViewportIndex) {
            capability = ShaderViewportIndexLayerEXT;
        }
        self.spv.require(since, Requirement::Capability(capability));
        if let Some((extension, core)) = extension_of(capability)
            && self.ir.spirv < core
        {
            self.spv.require(since, Requirement::Extension(extension));
        }
        if capability == AtomicFloat16AddEXT {
            self.spv.require(since, Requirement::Extension("SPV_EXT_shader_atomic_float_add"));
        }
    }

    /// Declares a capability for the module as a whole.
    pub fn need_always(&mut self, capability: Capability) {
        if !self.general_needs.contains(&capability) {
            self.general_needs.push(capability);
        }
    }

    /// Declares an extension for the newest instruction, unless the version is `core` or later.
    pub fn need_extension(&mut self, extension: &'static str, core: u8) {
        if self.ir.spirv < core {
            self.spv.require(self.spv.next_handle(), Requirement::Extension(extension));
        }
    }

    #[inline(always)]
    pub fn has_narrow_types(&self) -> bool {
        self.narrow_types.any(Contents::NARROW)
    }

    /// Lets the newest instruction compute with the 8- and 16-bit scalars among `contents`.
    pub fn need_narrow_arithmetic(&mut self, contents: Contents) {
        self.need_narrow_arithmetic_since(self.spv.next_handle(), contents);
    }

    pub fn need_narrow_arithmetic_since(&mut self, since: Handle, contents: Contents) {
        const KINDS: [(Contents, Capability); 3] = [
            (Contents::BITS_8, Int8),
            (Contents::of(&[Scalar::I16, Scalar::U16]), Int16),
            (Contents::scalar(Scalar::F16), Float16),
        ];
        for (kind, capability) in KINDS {
            if contents.any(kind) {
                self.need_since(since, capability);
            }
        }
    }

    /// Lets the newest variable or pointer type hold the 8- and 16-bit scalars of `ty`.
    pub(super) fn need_narrow_storage(&mut self, ty: Type, storage: Storage, class: StorageClass) {
        let contents = self.ir.types.contents(ty);
        if !contents.any(Contents::NARROW) {
            return;
        }
        if storage.is_varying() && !self.features.narrow_varyings {
            return self.need_narrow_arithmetic(contents);
        }
        let capabilities = of_narrow_storage(storage, class, self.ir.types.block(ty).is_some());
        let widths = [Contents::BITS_8, Contents::BITS_16];
        for (width, capability) in widths.into_iter().zip(capabilities) {
            match capability {
                Some(capability) if contents.any(width) => self.need(capability),
                Some(_) => {}
                None => self.need_narrow_arithmetic(contents.and(width)),
            }
        }
    }

    /// Declaring an 8- or 16-bit type takes some capability for it. Where no storage capability
    /// has been needed, that is the one for arithmetic.
    pub(super) fn cover_narrow_types(&mut self) {
        const STORAGE: [(Contents, &[Capability]); 2] = [
            (
                Contents::BITS_8,
                &[StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8],
            ),
            (
                Contents::BITS_16,
                &[
                    StorageBuffer16BitAccess,
                    UniformAndStorageBuffer16BitAccess,
                    StoragePushConstant16,
                    StorageInputOutput16,
                ],
            ),
        ];
        for (width, capabilities) in STORAGE {
            let declared = self.narrow_types.and(width);
            if declared.any(width) && !capabilities.iter().any(|&it| self.spv.has_required(it)) {
                self.need_narrow_arithmetic(declared);
            }
        }
    }
}

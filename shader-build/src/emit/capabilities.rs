//! Capabilities, and the SPIR-V extensions that they come from.

use rspirv::dr::Operand;
use spirv::Capability::{self, *};
use spirv::{Op, StorageClass};

use super::Emitter;
use super::instructions::instruction;
use crate::ir::{
    Contents, Dim, ExprId, ExprKind, Format, FormatTier, Image, ImageClass, Scalar, Storage, Type,
};

#[derive(Default)]
pub(super) struct Needs {
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<&'static str>,
    /// The 8- and 16-bit scalar types that the module declares.
    pub narrow: Contents,
    pub globals: usize,
}

const NEVER: u8 = u8::MAX;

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

/// What lets memory of a kind hold 8-bit and 16-bit scalars, if there is less than computing with them.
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

impl Emitter<'_> {
    pub(super) fn need(&mut self, mut capability: Capability) {
        if self.ir.spirv < 5 && matches!(capability, ShaderLayer | ShaderViewportIndex) {
            capability = ShaderViewportIndexLayerEXT;
        }
        if self.needs.capabilities.contains(&capability) {
            return;
        }
        if self.for_wgpu {
            self.check_wgpu_capability(capability);
        }
        self.needs.capabilities.push(capability);
        if let Some((extension, core)) = extension_of(capability) {
            self.need_extension(extension, core);
        }
        if capability == AtomicFloat16AddEXT {
            self.need_extension("SPV_EXT_shader_atomic_float_add", NEVER);
        }
    }

    /// Unless the module's version is `core` or later.
    pub(super) fn need_extension(&mut self, extension: &'static str, core: u8) {
        if self.ir.spirv < core && !self.needs.extensions.contains(&extension) {
            self.needs.extensions.push(extension);
        }
    }

    pub(super) fn need_narrow_arithmetic(&mut self, contents: Contents) {
        let kinds = [
            (Contents::BITS_8, Int8),
            (Contents::of(&[Scalar::I16, Scalar::U16]), Int16),
            (Contents::scalar(Scalar::F16), Float16),
        ];
        for (_, capability) in kinds.into_iter().filter(|kind| contents.any(kind.0)) {
            self.need(capability);
        }
    }

    pub(super) fn need_narrow_storage(&mut self, ty: Type, storage: Storage, class: StorageClass) {
        let contents = self.ir.types.contents(ty);
        if !contents.any(Contents::NARROW) {
            return;
        }
        let capabilities = of_narrow_storage(storage, class, self.ir.types.block(ty).is_some());
        for (width, capability) in
            [Contents::BITS_8, Contents::BITS_16].into_iter().zip(capabilities)
        {
            match capability {
                Some(capability) if contents.any(width) => self.need(capability),
                Some(_) => {}
                None => self.need_narrow_arithmetic(contents.and(width)),
            }
        }
    }

    /// Only loading, storing and widening or narrowing a scalar or vector come with the storage capabilities.
    pub(super) fn note_narrow_use(&mut self, id: ExprId) {
        let (ir, expr) = (self.ir, &self.ir[id]);
        let is_transfer = match (expr.kind, expr.ty) {
            (ExprKind::Convert(from), Type::Vector(to, _)) => {
                ir[from].ty.scalar().is_some_and(|from| {
                    from.width() != to.width()
                        && from.is_float() == to.is_float()
                        && from != Scalar::Bool
                        && to != Scalar::Bool
                })
            }
            (ExprKind::Swizzle(_, swizzle), _) => expr.is_place && swizzle.len == 1,
            (ExprKind::Assign(target, _), Type::Vector(..)) => {
                !matches!(ir[target].kind, ExprKind::Swizzle(_, swizzle) if swizzle.len > 1)
            }
            (ExprKind::Sequence(_) | ExprKind::Length(_), _) => true,
            (_, Type::Vector(..)) => expr.is_place,
            _ => false,
        };
        if !is_transfer {
            let mut contents = ir.types.contents(expr.ty);
            if !expr.is_place {
                ir.for_each_operand(expr.kind, |operand| {
                    if !matches!(
                        (expr.kind, ir[operand].ty),
                        (ExprKind::BuiltIn(..), Type::Array(_))
                    ) {
                        contents = contents.or(ir.types.contents(ir[operand].ty));
                    }
                });
            }
            self.need_narrow_arithmetic(contents);
        }
    }

    pub(super) fn declare_capabilities(&mut self) {
        let has_any = |emitter: &Self, wanted: &[Capability]| {
            wanted.iter().any(|it| emitter.needs.capabilities.contains(it))
        };
        let narrow = self.needs.narrow;
        if narrow.any(Contents::BITS_8)
            && !has_any(
                self,
                &[StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess, StoragePushConstant8],
            )
        {
            self.need(Int8);
        }
        if !has_any(
            self,
            &[
                StorageBuffer16BitAccess,
                UniformAndStorageBuffer16BitAccess,
                StoragePushConstant16,
                StorageInputOutput16,
            ],
        ) {
            self.need_narrow_arithmetic(narrow.and(Contents::BITS_16));
        }
        self.needs.capabilities.sort_unstable_by_key(|&capability| capability as u32);
        self.needs.extensions.sort_unstable();
        let declare = |op, operand| instruction(op, None, None, vec![operand]);
        self.module.capabilities = self
            .needs
            .capabilities
            .iter()
            .map(|&it| declare(Op::Capability, Operand::Capability(it)))
            .collect();
        self.module.extensions =
            self.needs.extensions.iter().map(|&it| declare(Op::Extension, it.into())).collect();
    }
}

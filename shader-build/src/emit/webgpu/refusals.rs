//! What wgpu cannot do, or would silently do differently. Only what the entry point reaches is refused.

use spirv::{BuiltIn, Capability, ExecutionMode, GlslStd450Op, ImageFormat, Op};

use crate::emit::Emitter;
use crate::ir::layout::Layout;
use crate::ir::*;
use crate::language::Stage;
use crate::language::builtins::texture::{FETCH, Form, GATHER, GRAD, Role};
use crate::language::builtins::{BuiltInFunction, BuiltInVariable, Instruction, Lowering};
use crate::source::diagnostic::Report;

/// The capabilities that naga's SPIR-V reader takes and can then use.
const CAPABILITIES: &[Capability] = {
    use Capability::*;
    &[
        Shader,
        ClipDistance,
        CullDistance,
        SampleRateShading,
        DerivativeControl,
        ImageQuery,
        Sampled1D,
        Image1D,
        SampledCubeArray,
        StorageImageExtendedFormats,
        Int64,
        Int64Atomics,
        Float16,
        AtomicFloat32AddEXT,
        Float64,
        Geometry,
        MultiView,
        StorageBuffer16BitAccess,
        UniformAndStorageBuffer16BitAccess,
        GroupNonUniform,
        GroupNonUniformVote,
        GroupNonUniformArithmetic,
        GroupNonUniformBallot,
        GroupNonUniformShuffle,
        GroupNonUniformShuffleRelative,
        RuntimeDescriptorArray,
        FragmentBarycentricKHR,
        VulkanMemoryModel,
    ]
};

const BUILT_INS: &[BuiltIn] = {
    use BuiltIn::*;
    &[
        Position,
        FragCoord,
        ViewIndex,
        ClipDistance,
        CullDistance,
        InstanceIndex,
        PointSize,
        VertexIndex,
        FragDepth,
        PointCoord,
        FrontFacing,
        PrimitiveId,
        BaryCoordKHR,
        BaryCoordNoPerspKHR,
        SampleId,
        GlobalInvocationId,
        LocalInvocationId,
        LocalInvocationIndex,
        WorkgroupId,
        NumWorkgroups,
        NumSubgroups,
        SubgroupId,
        SubgroupSize,
        SubgroupLocalInvocationId,
    ]
};

/// Instructions that it lacks although it takes their capabilities.
const MISSING: &[Op] = {
    use Op::*;
    &[
        ImageQueryLod,
        UMulExtended,
        SMulExtended,
        GroupNonUniformElect,
        GroupNonUniformAllEqual,
        GroupNonUniformInverseBallot,
        GroupNonUniformBallotBitExtract,
        GroupNonUniformBallotBitCount,
    ]
};

impl Emitter<'_> {
    pub(in crate::emit) fn refuse_for_wgpu(&mut self, what: &str) {
        let report = Report::error(self.span, format!("wgpu does not support {what}"));
        self.refusal.get_or_insert(report.help("the target is `wgpu`"));
    }

    pub(in crate::emit) fn check_wgpu_capability(&mut self, capability: Capability) {
        let what = match capability {
            _ if CAPABILITIES.contains(&capability) => return,
            Capability::InputAttachment => "input attachments",
            Capability::SampledBuffer | Capability::ImageBuffer => "texel buffers",
            Capability::PhysicalStorageBufferAddresses => "buffer references",
            Capability::ImageGatherExtended => "texel offsets that are not one constant",
            Capability::Int8 | Capability::Int16 => "8- and 16-bit integers",
            _ => &format!("the SPIR-V capability `{capability:?}`, which this needs"),
        };
        self.refuse_for_wgpu(what);
    }

    pub(in crate::emit) fn check_wgpu_built_in(&mut self, row: &BuiltInVariable) {
        let is_distance_input = row.storage == Storage::Input && row.length.is_some();
        if is_distance_input || row.built_in.is_some_and(|built_in| !BUILT_INS.contains(&built_in))
        {
            self.refuse_for_wgpu(&format!("`{}` in a {} shader", row.name, self.ir.stage));
        }
    }

    pub(in crate::emit) fn check_wgpu_call(&mut self, row: &BuiltInFunction, arguments: &[ExprId]) {
        let first = arguments.first().map(|&argument| self.ir[argument].ty);
        let is_missing = match (row.lowering, first) {
            (
                Lowering::Query(op)
                | Lowering::Scoped([op, ..], ..)
                | Lowering::Pair(Instruction::Core(op)),
                _,
            ) => MISSING.contains(&op),
            (Lowering::Direct([Instruction::Glsl(op), ..]), _) => {
                matches!(op, GlslStd450Op::PackDouble2x32 | GlslStd450Op::UnpackDouble2x32)
            }
            (Lowering::Atomic(_), Some(Type::Image(_))) => true,
            (Lowering::Printf, _) => {
                matches!(self.ir[arguments[0]].kind, ExprKind::String(text) if self.ir.strings[text as usize].contains("%v"))
            }
            (Lowering::Texture(form), Some(Type::Image(image))) => {
                return self.check_wgpu_sampling(form, image, &arguments[1..]);
            }
            _ => false,
        };
        if is_missing {
            self.refuse_for_wgpu(&format!("this use of `{}`", row.name));
        }
    }

    fn check_wgpu_sampling(&mut self, form: Form, image: Image, arguments: &[ExprId]) {
        let given = |wanted| {
            form.roles(image)
                .into_iter()
                .zip(arguments)
                .find(|pair| pair.0 == wanted)
                .map(|pair| *pair.1)
        };
        let is_biased = given(Role::Bias).is_some();
        let is_above_base = given(Role::Lod).is_some_and(|level| self.ir.literal(level) != Some(0));
        self.refuse_for_wgpu(match image.shadow {
            _ if form.has(FETCH) => return,
            true if is_biased || is_above_base || form.has(GRAD) => {
                "depth comparison with a bias, gradients or a level other than 0"
            }
            false if image.scalar.is_integer() && !form.has(GATHER) => {
                "sampling an integer texture: use `texelFetch`"
            }
            false if image.dim == Dim::D1 && is_biased => "a bias on a one-dimensional texture",
            _ => return,
        });
    }

    pub(in crate::emit) fn check_wgpu_variable(&mut self, variable: &Variable) {
        let (types, qualifiers) = (&self.ir.types, &variable.qualifiers);
        let is_bound_here = |other: &&VariableId| {
            let (is_declared, other) =
                (self.variables[other.0 as usize].id != 0, &self.ir[**other]);
            is_declared && other.storage.has_binding() && other.slot() == variable.slot()
        };
        let what = match (types.innermost(variable.ty), Layout::of_block(types, variable.ty)) {
            _ if variable.storage.has_binding()
                && self.ir.globals.iter().any(|other| is_bound_here(&other)) =>
            {
                "two resources on one binding"
            }
            (Type::Image(Image { class: ImageClass::Storage, dim, multisampled, .. }), _) => {
                match qualifiers.format {
                    _ if dim == Dim::Cube || multisampled => "cube and multisampled storage images",
                    _ if qualifiers.keywords.any(Keywords::COHERENCE.with(Keyword::Volatile)) => {
                        "`coherent` and `volatile` images"
                    }
                    Some(format) if format.spirv != ImageFormat::R64i => return,
                    _ => "storage images without a format qualifier",
                }
            }
            (Type::Image(Image { dim: Dim::D1, arrayed, shadow, .. }), _) if arrayed || shadow => {
                "one-dimensional array and shadow textures"
            }
            (Type::Image(Image { multisampled: true, arrayed: true, .. }), _) => {
                "multisampled array textures"
            }
            _ if variable.per_vertex
                && !matches!(self.ir.per_vertex_type(variable), Type::Vector(..)) =>
            {
                "per-vertex inputs that are not scalars or vectors"
            }
            (block, Some(_)) if block != variable.ty => "arrays of blocks",
            (block, Some(layout))
                if !self.is_wgsl_layout(block, layout, variable.storage == Storage::Uniform) =>
            {
                "this block's layout: use `std140` for uniforms and `std430` for buffers, with rising offsets"
            }
            _ => return,
        };
        self.refuse_for_wgpu(what);
    }

    /// Whether every part is aligned as WGSL would have it.
    fn is_wgsl_layout(&self, ty: Type, layout: Layout, is_uniform: bool) -> bool {
        let (types, wanted) = (
            &self.ir.types,
            Layout {
                packing: if is_uniform { Packing::Std140 } else { Packing::Std430 },
                ..layout
            },
        );
        match ty {
            Type::Struct(id) if layout.packing == wanted.packing && types[id].block.is_none() => {
                true
            }
            Type::Struct(id) => {
                let offsets = &layout.members(types, id).offsets;
                offsets.is_sorted()
                    && types[id].members.iter().zip(offsets).all(|(member, offset)| {
                        offset
                            .is_multiple_of(wanted.of_member(member).extent(types, member.ty).align)
                            && self.is_wgsl_layout(member.ty, layout.of_member(member), is_uniform)
                    })
            }
            Type::Array(_) | Type::Matrix(..) => {
                layout.stride(types, ty).is_multiple_of(wanted.extent(types, ty).align)
                    && self.is_wgsl_layout(types.part(ty, 0), layout, is_uniform)
            }
            _ => true,
        }
    }

    pub(in crate::emit) fn check_wgpu_stage(&mut self) {
        let ir = self.ir;
        if !matches!(ir.stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
            self.refuse_for_wgpu(&format!("{} shaders", ir.stage));
        }
        for &constant in ir.modes.local_size_constants.iter().flatten() {
            self.span = ir[constant].span;
            self.refuse_for_wgpu("a workgroup size that specialization constants set");
        }
        use ExecutionMode::*;
        if let Some(mode) = ir.modes.flags.iter().find(|mode| {
            !matches!(
                mode,
                OriginUpperLeft
                    | EarlyFragmentTests
                    | DepthReplacing
                    | DepthGreater
                    | DepthLess
                    | DepthUnchanged
            )
        }) {
            self.refuse_for_wgpu(&format!("the execution mode `{mode:?}`"));
        }
    }

    /// What can be known only once every function is written.
    pub(in crate::emit) fn check_wgpu_uses(&mut self) {
        self.span = self.ir[self.ir.entry].span;
        if self.ir.stage == Stage::Vertex && !self.has_position {
            self.refuse_for_wgpu("a vertex shader that does not write `gl_Position`");
        }
        let is_barycentric = |&&id: &&VariableId| {
            let built_in = self.ir[id].qualifiers.built_in.and_then(|row| row.built_in);
            self.variables[id.0 as usize].is_used
                && matches!(built_in, Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR))
        };
        if let Some(&second) = self.ir.globals.iter().filter(is_barycentric).nth(1) {
            self.span = self.ir[second].span;
            self.refuse_for_wgpu("both kinds of barycentric coordinates in one shader");
        }
        if let Some(index) =
            self.variables.iter().position(|emission| emission.is_compared && emission.is_filtered)
        {
            self.span = self.ir.variables[index].span;
            self.refuse_for_wgpu(
                "using one texture or sampler both with and without depth comparison",
            );
        }
    }
}

//! Functions that control or belong to a stage: derivatives, interpolation, primitives and
//! barriers.

use super::row::*;
use super::{FRAGMENT, WORKGROUP};
use crate::language::layout_qualifiers::PIXEL_INTERLOCK;

/// Outside fragment shaders, `check` also asks for a derivative group.
pub(crate) const DERIVATIVE_STAGES: Stages = FRAGMENT.or(WORKGROUP);

const GEOMETRY: Stages = Stages::of(&[Stage::Geometry]);
const STREAMS: Gate = Gate::desktop(400).or(&[ARB_gpu_shader5]).only(GEOMETRY);
const BARRIERS: Gate = Gate::since(420, 310).or(&[ARB_shader_image_load_store]);
const SCOPES: Gate = Gate::extension(&[KHR_memory_scope_semantics]);
const INTERLOCK: Gate = Gate::extension(&[ARB_fragment_shader_interlock]).only(FRAGMENT);
const CRITICAL_SECTION: Section = Section {
    name: "the interlock",
    default_mode: ModeGroup::Interlock
        .mode(spirv::ExecutionMode::PixelInterlockOrderedEXT)
        .needs(PIXEL_INTERLOCK),
};
const DERIVATIVE_CONTROL: Need = capability(Capability::DerivativeControl);
const INTERPOLATION_FUNCTION: Need = capability(Capability::InterpolationFunction);
const INTERPOLANT: Parameter = T.by(Passing::Interpolant);

pub(super) const BUFFER_MEMORY: u32 = spirv::MemorySemantics::UNIFORM_MEMORY.bits();
pub(super) const SHARED_MEMORY: u32 = spirv::MemorySemantics::WORKGROUP_MEMORY.bits();
pub(super) const IMAGE_MEMORY: u32 = spirv::MemorySemantics::IMAGE_MEMORY.bits();
pub(super) const ALL_MEMORY: u32 = BUFFER_MEMORY
    | SHARED_MEMORY
    | IMAGE_MEMORY
    | spirv::MemorySemantics::ATOMIC_COUNTER_MEMORY.bits();

const fn derivative(name: &'static str, instruction: Op) -> BuiltInFunction {
    let gate = Gate::ALWAYS.only(DERIVATIVE_STAGES);
    row(name, FLOATS, &[T], T, op(instruction))
        .real(|_| 0.0)
        .resized(Resizing::Value)
        .obeys(Rule::Derivative)
        .when(gate)
}

const fn controlled_derivative(name: &'static str, instruction: Op) -> BuiltInFunction {
    let gate = Gate::desktop(450)
        .or(&[ARB_derivative_control, NV_compute_shader_derivatives])
        .only(DERIVATIVE_STAGES);
    derivative(name, instruction).when(gate).needs(&[DERIVATIVE_CONTROL])
}

const fn interpolation(
    name: &'static str,
    parameters: &'static [Parameter],
    op: Glsl,
) -> BuiltInFunction {
    let gate = Gate::since(400, 320)
        .or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation])
        .only(FRAGMENT);
    row(name, generic(&[F32, F64]), parameters, T, glsl(op))
        .resized(Resizing::Flat)
        .when(gate)
        .needs(&[INTERPOLATION_FUNCTION])
}

/// Vulkan has this for 16 bits only through AMD's extension.
const fn half_interpolation(
    name: &'static str,
    parameters: &'static [Parameter],
    op: Glsl,
) -> BuiltInFunction {
    const NEEDS: &[Need] = &[INTERPOLATION_FUNCTION, extension("SPV_AMD_gpu_shader_half_float")];
    BuiltInFunction {
        family: generic(&[F16]),
        resizing: None,
        ..interpolation(name, parameters, op)
    }
    .needs(NEEDS)
}

const fn split_barrier(
    name: &'static str,
    with: Op,
    order: spirv::MemorySemantics,
) -> BuiltInFunction {
    const NEED: Need = capability(Capability::SplitBarrierINTEL).of("SPV_EXT_split_barrier");
    single(name, &[ORDER; 4], VOID, Lowering::SplitBarrier(with, order.bits() | SHARED_MEMORY))
        .optional(4)
        .when(Gate::extension(&[EXT_split_barrier]).only(WORKGROUP))
        .needs(&[NEED])
}

pub(super) const fn memory_barrier(
    name: &'static str,
    scope: Scope,
    memory: u32,
) -> BuiltInFunction {
    single(name, &[], VOID, Lowering::FixedBarrier(None, scope, memory))
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    derivative("dFdx", Op::DPdx),
    derivative("dFdy", Op::DPdy),
    derivative("fwidth", Op::Fwidth),
    controlled_derivative("dFdxFine", Op::DPdxFine),
    controlled_derivative("dFdyFine", Op::DPdyFine),
    controlled_derivative("fwidthFine", Op::FwidthFine),
    controlled_derivative("dFdxCoarse", Op::DPdxCoarse),
    controlled_derivative("dFdyCoarse", Op::DPdyCoarse),
    controlled_derivative("fwidthCoarse", Op::FwidthCoarse),
    interpolation("interpolateAtCentroid", &[INTERPOLANT], Glsl::InterpolateAtCentroid),
    interpolation("interpolateAtSample", &[INTERPOLANT, INT], Glsl::InterpolateAtSample),
    interpolation("interpolateAtOffset", &[INTERPOLANT, of(Pattern::Pair)],
        Glsl::InterpolateAtOffset),
    half_interpolation("interpolateAtCentroid", &[INTERPOLANT], Glsl::InterpolateAtCentroid),
    half_interpolation("interpolateAtSample", &[INTERPOLANT, INT], Glsl::InterpolateAtSample),
    half_interpolation("interpolateAtOffset", &[INTERPOLANT, of(Pattern::Pair)],
        Glsl::InterpolateAtOffset),
    single("helperInvocationEXT", &[], BOOL, op(Op::IsHelperInvocationEXT))
        .when(Gate::extension(&[EXT_demote_to_helper_invocation]).only(FRAGMENT))
        .needs(&[needs::DEMOTION]),
    single("beginInvocationInterlockARB", &[], VOID, op(Op::BeginInvocationInterlockEXT))
        .obeys(Rule::Begins(&CRITICAL_SECTION)).when(INTERLOCK),
    single("endInvocationInterlockARB", &[], VOID, op(Op::EndInvocationInterlockEXT))
        .obeys(Rule::Ends(&CRITICAL_SECTION)).when(INTERLOCK),

    single("EmitVertex", &[], VOID, op(Op::EmitVertex)).when(Gate::ALWAYS.only(GEOMETRY)),
    single("EndPrimitive", &[], VOID, op(Op::EndPrimitive)).when(Gate::ALWAYS.only(GEOMETRY)),
    single("EmitStreamVertex", &[INT.by(Passing::Constant)], VOID, op(Op::EmitStreamVertex))
        .when(STREAMS).needs(&[capability(Capability::GeometryStreams)]),
    single("EndStreamPrimitive", &[INT.by(Passing::Constant)], VOID, op(Op::EndStreamPrimitive))
        .when(STREAMS).needs(&[capability(Capability::GeometryStreams)]),
    single("SetMeshOutputsEXT", &[UINT, UINT], VOID, op(Op::SetMeshOutputsEXT))
        .obeys(Rule::CountsOutputs)
        .when(Gate::extension(&[EXT_mesh_shader]).only(Stages::of(&[Stage::Mesh]))),
    single("writePackedPrimitiveIndices4x8NV", &[UINT, UINT], VOID,
        op(Op::WritePackedPrimitiveIndices4x8NV))
        .when(Gate::extension(&[NV_mesh_shader]).only(Stages::of(&[Stage::Mesh]))),
    single("EmitMeshTasksEXT", &[UINT, UINT, UINT], VOID, Lowering::EmitMeshTasks)
        .when(Gate::extension(&[EXT_mesh_shader]).only(Stages::of(&[Stage::Task]))),

    single("barrier", &[], VOID, Lowering::Barrier)
        .when(Gate::ALWAYS.only(WORKGROUP.or(Stages::of(&[Stage::TessellationControl])))),
    memory_barrier("memoryBarrier", Scope::Device, ALL_MEMORY).when(BARRIERS),
    memory_barrier("memoryBarrierBuffer", Scope::Device, BUFFER_MEMORY).when(BARRIERS),
    memory_barrier("memoryBarrierImage", Scope::Device, IMAGE_MEMORY).when(BARRIERS),
    memory_barrier("memoryBarrierShared", Scope::Device, SHARED_MEMORY)
        .when(Gate::ALWAYS.only(WORKGROUP)),
    memory_barrier("groupMemoryBarrier", Scope::Workgroup, ALL_MEMORY)
        .when(Gate::ALWAYS.only(WORKGROUP)),
    single("memoryBarrier", &[ORDER, ORDER, ORDER], VOID,
        Lowering::ExplicitBarrier(Op::MemoryBarrier)).when(SCOPES),
    split_barrier("controlBarrierArrive", Op::ControlBarrierArriveINTEL,
        spirv::MemorySemantics::RELEASE),
    split_barrier("controlBarrierWait", Op::ControlBarrierWaitINTEL,
        spirv::MemorySemantics::ACQUIRE),
    single("controlBarrier", &[ORDER, ORDER, ORDER, ORDER], VOID,
        Lowering::ExplicitBarrier(Op::ControlBarrier)).when(SCOPES),
];

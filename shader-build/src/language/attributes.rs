//! The rows of the attributes that stand in double brackets, as in `[[unroll]]`.

use spirv::{ExecutionMode, FunctionControl, LoopControl, SelectionControl};

use super::Extension::*;
use super::needs::extension;
use super::{Gate, ModeRow};

/// What an attribute of a statement needs, unless its row says otherwise.
pub(crate) const ATTRIBUTES: Gate =
    Gate::extension(&[EXT_control_flow_attributes, EXT_control_flow_attributes2]);

pub(crate) static SELECTION_ATTRIBUTES: &[(&str, SelectionControl)] = &[
    ("flatten", SelectionControl::FLATTEN),
    ("dont_flatten", SelectionControl::DONT_FLATTEN),
    ("branch", SelectionControl::DONT_FLATTEN),
];

pub(crate) struct LoopAttribute {
    pub name: &'static str,
    pub control: LoopControl,
    /// The hints that it contradicts.
    pub rivals: LoopControl,
    /// The lowest value of its argument, if it takes one.
    pub lowest: Option<u32>,
    /// The value that it has without an argument, if it may have none.
    pub default: Option<u32>,
    pub gate: Gate,
}

const fn hint(
    name: &'static str,
    control: LoopControl,
    rivals: LoopControl,
    lowest: Option<u32>,
) -> LoopAttribute {
    LoopAttribute { name, control, rivals, lowest, default: None, gate: ATTRIBUTES }
}

const UNROLLING: LoopControl =
    LoopControl::UNROLL.union(LoopControl::PEEL_COUNT).union(LoopControl::PARTIAL_COUNT);
const DEPENDENCY: LoopControl =
    LoopControl::DEPENDENCY_INFINITE.union(LoopControl::DEPENDENCY_LENGTH);

/// A hint that is newer than the crate `spirv`.
pub(crate) const WAIT_QUEUES: LoopControl = LoopControl::from_bits_retain(1 << 28);

pub(crate) static LOOP_ATTRIBUTES: &[LoopAttribute] = &[
    hint("unroll", LoopControl::UNROLL, LoopControl::DONT_UNROLL, None),
    hint("dont_unroll", LoopControl::DONT_UNROLL, UNROLLING, None),
    hint("loop", LoopControl::DONT_UNROLL, UNROLLING, None),
    hint("dependency_infinite", LoopControl::DEPENDENCY_INFINITE, DEPENDENCY, None),
    hint("dependency_length", LoopControl::DEPENDENCY_LENGTH, DEPENDENCY, Some(1)),
    hint("min_iterations", LoopControl::MIN_ITERATIONS, LoopControl::NONE, Some(0)),
    hint("max_iterations", LoopControl::MAX_ITERATIONS, LoopControl::NONE, Some(0)),
    hint("iteration_multiple", LoopControl::ITERATION_MULTIPLE, LoopControl::NONE, Some(1)),
    hint("peel_count", LoopControl::PEEL_COUNT, LoopControl::DONT_UNROLL, Some(0)),
    hint("partial_count", LoopControl::PARTIAL_COUNT, LoopControl::DONT_UNROLL, Some(0)),
    LoopAttribute {
        default: Some(0),
        gate: Gate::extension(&[QCOM_multiple_wait_queues]),
        ..hint("multiple_wait_queuesQCOM", WAIT_QUEUES, LoopControl::NONE, Some(0))
    },
];

pub(crate) const INLINING: Gate = Gate::extension(&[EXT_function_control_attributes]);

pub(crate) static INLINING_ATTRIBUTES: &[(&str, FunctionControl)] =
    &[("inline", FunctionControl::INLINE), ("noinline", FunctionControl::DONT_INLINE)];

/// An attribute of a function, which sets a mode of the whole shader.
pub(crate) struct FunctionAttribute {
    pub name: &'static str,
    pub gate: Gate,
    pub mode: ModeRow,
}

pub(crate) static FUNCTION_ATTRIBUTES: &[FunctionAttribute] = &[
    FunctionAttribute {
        name: "subgroup_uniform_control_flow",
        gate: Gate::extension(&[EXT_subgroup_uniform_control_flow]),
        mode: ModeRow::new(ExecutionMode::SubgroupUniformControlFlowKHR)
            .needs(&[extension("SPV_KHR_subgroup_uniform_control_flow")])
            .prefers_spirv(3),
    },
    FunctionAttribute {
        name: "maximally_reconverges",
        gate: Gate::extension(&[EXT_maximal_reconvergence]),
        mode: ModeRow::new(ExecutionMode::MaximallyReconvergesKHR)
            .needs(&[extension("SPV_KHR_maximal_reconvergence")]),
    },
];

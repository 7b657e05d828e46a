//! The rows of the attributes that stand in double brackets, as in `[[unroll]]`.

use spirv::{ExecutionMode, LoopControl, SelectionControl};

use super::Extension::*;
use super::needs::extension;
use super::{Gate, ModeRow};

/// What any attribute of a statement needs.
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
}

const fn hint(
    name: &'static str,
    control: LoopControl,
    rivals: LoopControl,
    lowest: Option<u32>,
) -> LoopAttribute {
    LoopAttribute { name, control, rivals, lowest }
}

const UNROLLING: LoopControl =
    LoopControl::UNROLL.union(LoopControl::PEEL_COUNT).union(LoopControl::PARTIAL_COUNT);
const DEPENDENCY: LoopControl =
    LoopControl::DEPENDENCY_INFINITE.union(LoopControl::DEPENDENCY_LENGTH);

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
];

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

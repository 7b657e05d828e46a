//! What a target needs done to a checked module before lowering, and what it refuses after.
//!
//! A target is a row: its [`Features`], its passes and its checks. A pass rewrites the IR and
//! cannot fail. A check runs once lowering has found out what the entry point reaches, so that
//! nothing is refused for code that never runs.

mod bindings;
mod builder;
mod initializers;
mod leaves;
mod mesh_tasks;
mod precise;
mod resizing;
#[cfg(test)]
mod tests;
mod vulkan;
mod wgpu;
mod wide_bits;

pub use bindings::BindingClass;
pub(crate) use vulkan::VULKAN;
pub(crate) use wgpu::WGPU;

use spirv::Capability;

use crate::ir::{Features, Module, Usage};
use crate::source::diagnostic::{Report, Span};

/// A rewrite of the IR, and the name under which the validator blames it.
struct Pass(&'static str, fn(&mut Module));

/// What a target's checks look at.
pub(crate) struct Lowered<'a> {
    pub module: &'a Module,
    pub usage: &'a Usage,
    /// Each capability of the SPIR-V, with the source that first needed it.
    pub capabilities: &'a [(Capability, Span)],
}

type Check = fn(&Lowered<'_>) -> Result<(), Report>;

pub(crate) struct TargetRow {
    pub features: Features,
    /// They run after [`COMMON`].
    passes: &'static [Pass],
    checks: &'static [Check],
    warnings: fn(&Lowered<'_>) -> Vec<Report>,
}

/// What SPIR-V itself needs, whatever reads it.
const COMMON: &[Pass] = &[
    Pass("compute in 32 bits", resizing::compute_in_32_bits),
    Pass("split opaque aggregates", leaves::split),
    Pass("move mesh tasks out of loop steps", mesh_tasks::move_out_of_loop_steps),
    Pass("propagate precise", precise::propagate),
];

const ASSIGN_BINDINGS: Pass = Pass("assign bindings", bindings::assign);
const RUN_INITIALIZERS: Pass = Pass("run initialisers in main", initializers::move_into_main);

impl TargetRow {
    /// Fails only if a binding base leaves a resource no number.
    pub fn legalize(&self, module: &mut Module) -> Result<(), Report> {
        for Pass(name, run) in COMMON.iter().chain(self.passes) {
            run(module);
            module.self_check(name);
        }
        bindings::check(module)
    }

    /// Whether [`Self::check`] has anything to do.
    pub fn has_checks(&self) -> bool {
        !self.checks.is_empty()
    }

    /// The first thing that the target cannot do, or else what it warns of.
    pub fn check(&self, lowered: &Lowered<'_>) -> Result<Vec<Report>, Report> {
        self.checks.iter().try_for_each(|check| check(lowered))?;
        Ok((self.warnings)(lowered))
    }
}

//! Rewrites a checked module into one that maps directly onto Vulkan's SPIR-V. Nothing here can fail.

mod bindings;
mod leaves;
mod mesh_tasks;
mod precise;
mod webgpu;

use crate::ir::Module;
use crate::language::Stage;
use crate::options::{Options, Target};

pub(crate) fn legalize(module: &mut Module, options: &Options) {
    leaves::split(module);
    if options.target == Target::Wgpu {
        webgpu::split_samplers(module);
        webgpu::defer_constants(module);
    }
    bindings::assign(module, options);
    if module.stage == Stage::Task {
        mesh_tasks::move_out_of_loop_steps(module);
    }
    if module.modes.has_precise {
        precise::propagate(module);
    }
}

//! Rewrites a checked module into one that maps directly onto Vulkan's SPIR-V. Nothing here can fail.

mod bindings;
mod leaves;
mod precise;

use crate::ir::Module;
use crate::options::Options;

pub(crate) fn legalize(module: &mut Module, options: &Options) {
    leaves::split(module);
    bindings::assign(module, options);
    if module.modes.has_precise {
        precise::propagate(module);
    }
}

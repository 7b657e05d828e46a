//! SPIR-V initialises a global only with a constant. Any other initialiser runs at the start of
//! `main`.

use crate::ir::Module;

pub(super) fn move_into_main(module: &mut Module) {
    let entry = module.entry;
    let initializers = std::mem::take(&mut module.initializers);
    let body = module[entry].body.as_mut().expect("the entry point is defined");
    body.splice(0..0, initializers);
}

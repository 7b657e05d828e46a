//! What a shader declares: its resources, inputs, outputs, constants and the layout of its buffers.

mod collect;
mod model;

pub(crate) use collect::reflect;
pub use model::*;

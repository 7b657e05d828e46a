//! What a shader declares: its resources, inputs, outputs, constants and the layout of its buffers.

mod model;

pub use model::*;

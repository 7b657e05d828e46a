//! Compiled shaders, run on a Vulkan driver under the validation layer.

mod beyond_reference;
mod folding;
mod graphics;
mod lowering;
mod rays;
mod traps;
mod workgroups;

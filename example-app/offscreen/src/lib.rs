//! The plumbing that any Vulkan program without a window needs. Nothing here knows where shaders
//! come from.
//!
//! It is written to be short, not fast: every image stays in the `GENERAL` layout, every buffer is
//! mapped, and every submission is waited for. Nor is it a safe wrapper: Vulkan's rules bind the
//! caller, and the validation layer, where it is installed, reports what breaks them.

mod descriptors;
mod gpu;
mod memory;
mod pipeline;
mod scope;
mod validation;

pub use descriptors::Layout;
pub use gpu::Gpu;
pub use memory::{Buffer, Image};
pub use pipeline::{Graphics, Pipeline};
pub use scope::Scope;

/// The result of a step that Vulkan can refuse.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

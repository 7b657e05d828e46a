//! What the examples and tests share.

mod verdict;
pub mod vulkano_plumbing;
pub mod wgpu_plumbing;

pub use verdict::{naga_verdict, wgsl_of};

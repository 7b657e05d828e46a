//! Helpers that the test binaries share. They report a failure by panicking.

pub mod by_hand;
pub mod compilers;
pub mod folding;
pub mod long;
pub mod mutation;
pub mod random_blocks;
pub mod random_programs;
pub mod random_workgroups;
pub mod scratch;
pub mod tools;
pub mod vulkan;

use std::path::{Path, PathBuf};

/// The path of a file or folder under `tests/fixtures`.
pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures").join(path)
}

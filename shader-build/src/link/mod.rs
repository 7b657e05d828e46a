//! Programs: which shaders belong together, the numbers that they must agree on, and whether they do.

mod programs;

pub(crate) use programs::{Program, Unit, units};

use crate::Compiled;

/// A shader file in each of its variants.
pub(crate) struct Shader {
    /// Relative to the shader root, with forward slashes.
    pub path: String,
    /// Empty for a shader without variants.
    pub axes: Vec<Axis>,
    /// One for each combination of the axes' values, the last axis changing fastest. Without axes there is one.
    pub variants: Vec<Compiled>,
}

/// A macro that variants differ in.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Axis {
    pub name: String,
    /// As the settings spell them, and never empty. Exactly `false` and `true`, in any order, make a Rust `bool`.
    pub values: Vec<String>,
}

/// Gives the text of a file by its name in [`Reflection::files`](crate::reflect::Reflection::files).
pub(crate) type Sources<'a> = &'a dyn Fn(&str) -> Option<String>;

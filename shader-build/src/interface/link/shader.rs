//! A shader file, and the variants that it is compiled in.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::interface::reflect::Reflection;
use crate::language::Stage;

/// A shader file in each of its variants.
pub(crate) struct Shader {
    /// Relative to the shader root, with forward slashes.
    pub path: String,
    /// Empty for a shader without variants.
    pub axes: Vec<Axis>,
    /// One for each combination of the axes' values, the last axis changing fastest. Without axes
    /// there is one.
    pub variants: Vec<Binary>,
    /// If it is an entry point of a module that another compiler wrote. It then has one variant,
    /// without words: linking can change only what is there.
    pub foreign: Option<Foreign>,
}

/// An entry point of a module that another compiler wrote.
#[derive(Clone)]
pub(crate) struct Foreign {
    /// The file's path. With several entry points, each shader's is that, a `#` and a name.
    pub file: String,
    pub entry_point: String,
    pub words: Arc<[u32]>,
}

/// A SPIR-V module with its reflection.
pub(crate) struct Binary {
    pub words: Vec<u32>,
    pub reflection: Reflection,
}

impl Shader {
    pub fn stage(&self) -> Stage {
        self.variants[0].reflection.stage
    }

    /// What follows the `#` in the path of one of several entry points.
    pub fn entry_label(&self) -> Option<&str> {
        self.path.strip_prefix(&self.foreign.as_ref()?.file)?.strip_prefix('#')
    }

    /// For each axis, the index of the value that it has in one variant.
    pub fn value_indices(&self, mut variant: usize) -> Vec<usize> {
        let mut indices = vec![0; self.axes.len()];
        for (index, axis) in indices.iter_mut().zip(&self.axes).rev() {
            *index = variant % axis.values.len();
            variant /= axis.values.len();
        }
        indices
    }

    /// Each axis with its value in one variant.
    pub fn choices(&self, variant: usize) -> impl Iterator<Item = (&Axis, &str)> {
        let indices = self.value_indices(variant);
        self.axes.iter().zip(indices).map(|(axis, index)| (axis, axis.values[index].as_str()))
    }

    /// One variant in words: `SKINNED = true, QUALITY = LOW`.
    pub fn describe(&self, variant: usize) -> String {
        let choices = self.choices(variant).map(|(axis, value)| format!("{} = {value}", axis.name));
        choices.collect::<Vec<_>>().join(", ")
    }

    pub(super) fn each_variant(&self) -> impl Iterator<Item = Variant<'_>> {
        (0..self.variants.len()).map(|index| Variant { shader: self, index })
    }
}

/// One variant of one shader.
#[derive(Clone, Copy)]
pub(super) struct Variant<'a> {
    pub shader: &'a Shader,
    /// An index into [`Shader::variants`].
    pub index: usize,
}

impl<'a> Variant<'a> {
    pub fn is_foreign(self) -> bool {
        self.shader.foreign.is_some()
    }

    pub fn reflection(self) -> &'a Reflection {
        &self.shader.variants[self.index].reflection
    }
}

/// A macro that variants differ in.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Axis {
    pub name: String,
    /// As the settings spell them: at least one, and none twice.
    pub values: Vec<String>,
}

impl Axis {
    /// Two axes with one name and the same values, in any order, are tied: a program makes that
    /// choice for both shaders at once. If they are, this gives the index that each of this axis's
    /// values has in `other`.
    pub fn tie_to(&self, other: &Self) -> Option<Vec<usize>> {
        if self.name != other.name || self.values.len() != other.values.len() {
            return None;
        }
        let indices: FxHashMap<&String, usize> = other.values.iter().zip(0..).collect();
        self.values.iter().map(|value| indices.get(value).copied()).collect()
    }
}

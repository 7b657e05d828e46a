//! Programs: which shaders belong together, the numbers that they must agree on, and whether they do.

mod check;
pub(crate) mod glsl;
mod interface;
mod numbering;
mod patch;
mod programs;
mod resources;

pub(crate) use check::mismatches;
pub(crate) use interface::location_count;
pub(crate) use numbering::renumber;
pub(crate) use programs::{Program, Unit, units};
pub(crate) use resources::take_one_descriptor;

use crate::{Compiled, Stage};

/// A shader file in each of its variants.
pub(crate) struct Shader {
    /// Relative to the shader root, with forward slashes.
    pub path: String,
    /// Empty for a shader without variants.
    pub axes: Vec<Axis>,
    /// One for each combination of the axes' values, the last axis changing fastest. Without axes there is one.
    pub variants: Vec<Compiled>,
}

impl Shader {
    pub fn stage(&self) -> Stage {
        self.variants[0].reflection.stage
    }

    /// How far apart two variants are that have neighbouring values on one axis and agree on the others.
    pub fn step(&self, axis: usize) -> usize {
        self.axes[axis + 1..].iter().map(|axis| axis.values.len()).product()
    }

    /// Each axis with its value in one variant.
    pub fn choices(&self, variant: usize) -> impl Iterator<Item = (&Axis, &str)> {
        let value = move |index: usize, axis: &Axis| variant / self.step(index) % axis.values.len();
        self.axes
            .iter()
            .enumerate()
            .map(move |(index, axis)| (axis, axis.values[value(index, axis)].as_str()))
    }

    /// `SKINNED = true, QUALITY = LOW`
    pub fn describe(&self, variant: usize) -> String {
        self.choices(variant)
            .map(|(axis, value)| format!("{} = {value}", axis.name))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// A macro that variants differ in.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Axis {
    pub name: String,
    /// As the settings spell them, and never empty. Exactly `false` and `true`, in any order, make a Rust `bool`.
    pub values: Vec<String>,
}

impl Axis {
    /// Whether the two are one choice in a program, which then makes it for both stages at once.
    pub fn is_tied_to(&self, other: &Self) -> bool {
        self.name == other.name
            && self.values.len() == other.values.len()
            && self.values.iter().all(|value| other.values.contains(value))
    }
}

/// Gives the text of a file by its name in [`Reflection::files`](crate::interface::reflect::Reflection::files).
pub(crate) type Sources<'a> = &'a dyn Fn(&str) -> Option<String>;

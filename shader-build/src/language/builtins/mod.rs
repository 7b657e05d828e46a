//! Built-in functions, variables, constants and type names, as static data. Nothing here is built
//! at run time.

mod atomic;
mod constants;
mod extended;
mod fragments;
mod geometry;
mod learning;
mod lowerings;
mod math;
mod parameters;
mod ray;
mod reordering;
mod row;
mod stage;
mod subgroup;
pub(crate) mod texture;
mod type_names;
mod variables;
mod vendors;

pub(crate) use atomic::atomic_needs;
pub(crate) use constants::{BuiltInConstant, constant};
pub(crate) use extended::DESCRIPTOR_SIZE;
pub(crate) use learning::ON_COOPERATIVE_VECTORS;
pub(crate) use lowerings::{Instruction, Learning, Lowering};
#[cfg(test)]
pub(crate) use parameters::Kind;
pub(crate) use parameters::{Passing, Pattern, Shapes};
pub(crate) use row::{BuiltInFunction, Fold, Resizing, Rule, Section};
pub(crate) use stage::DERIVATIVE_STAGES;
pub(crate) use subgroup::subgroup_type_gate;
pub(crate) use type_names::{SIZED_TYPES, arithmetic_gate, type_named, type_names};
pub(crate) use variables::{BLOCKS, BuiltInBlock, BuiltInVariable, Elements, VARIABLES};

use crate::language::Stage::*;
use crate::language::Stages;

pub(crate) const FRAGMENT: Stages = Stages::of(&[Fragment]);
pub(crate) const WORKGROUP: Stages = Stages::of(&[Compute, Task, Mesh]);
/// The stages that can trace a ray.
pub(crate) const TRACERS: Stages = Stages::of(&[RayGeneration, ClosestHit, Miss]);
pub(crate) const RAY_TRACING: Stages =
    Stages::of(&[RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable]);

const TABLES: &[&[BuiltInFunction]] = &[
    math::ROWS,
    texture::ROWS,
    atomic::ON_NUMBERS,
    atomic::ROWS,
    stage::ROWS,
    subgroup::ROWS,
    ray::ROWS,
    reordering::ROWS,
    vendors::ROWS,
    extended::ROWS,
    learning::ROWS,
    fragments::ROWS,
];

const SLOTS: usize = 2048;

/// An open-addressed hash table of all rows, in which those of one name lie in the order of their
/// tables.
static INDEX: [Option<&BuiltInFunction>; SLOTS] = {
    let mut slots = [None; SLOTS];
    let mut table = 0;
    while table < TABLES.len() {
        let mut rows = TABLES[table];
        while let [row, rest @ ..] = rows {
            let mut slot = first_slot(row.name);
            while slots[slot].is_some() {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = Some(row);
            rows = rest;
        }
        table += 1;
    }
    slots
};

const fn first_slot(name: &str) -> usize {
    let mut hash = 0_u64;
    let mut bytes = name.as_bytes();
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        bytes = rest;
    }
    (hash >> 32) as usize % SLOTS
}

/// The rows of one function, whether or not their gates are open.
pub(crate) fn functions_named(name: &str) -> Rows<'_> {
    Rows { name, slot: first_slot(name) }
}

pub(crate) struct Rows<'a> {
    name: &'a str,
    slot: usize,
}

impl Iterator for Rows<'_> {
    type Item = &'static BuiltInFunction;

    fn next(&mut self) -> Option<Self::Item> {
        while let Some(row) = INDEX[self.slot] {
            self.slot = (self.slot + 1) % SLOTS;
            if row.name == self.name {
                return Some(row);
            }
        }
        None
    }
}

pub(crate) fn functions() -> impl Iterator<Item = &'static BuiltInFunction> {
    TABLES.iter().copied().flatten()
}

/// What to write in place of a name that only OpenGL has.
pub(crate) fn replacement_for(name: &str) -> Option<&'static str> {
    Some(match name {
        "gl_VertexID" => "Vulkan calls it `gl_VertexIndex`",
        "gl_InstanceID" => "Vulkan calls it `gl_InstanceIndex`",
        "atomic_uint" => {
            "Vulkan has no atomic counters: use a `uint` in a buffer block with `atomicAdd`"
        }
        "texture1D" | "texture2D" | "texture3D" | "textureCube" | "shadow2D" => "use `texture`",
        "texture2DLod" | "textureCubeLod" => "use `textureLod`",
        "texture2DProj" | "shadow2DProj" => "use `textureProj`",
        _ => return None,
    })
}

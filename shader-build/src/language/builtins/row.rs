//! The vocabulary in which a family of built-in overloads is written as one row.

pub(super) use spirv::{Capability, GlslStd450Op as Glsl, GroupOperation, Op, Scope};

pub(super) use super::lowerings::*;
pub(super) use super::parameters::*;
pub(super) use crate::language::Extension::*;
pub(super) use crate::language::Scalar::{self, *};
pub(super) use crate::language::needs::{self, Need, capability, extension};
pub(super) use crate::language::{
    BinaryOp, Contents, Gate, ImageClass, ModeGroup, ModeRow, Stage, Stages, Storage, Type,
};

#[derive(Clone, Copy)]
pub(crate) struct BuiltInFunction {
    pub name: &'static str,
    /// The types that `T` stands for.
    pub family: Family,
    pub parameters: &'static [Parameter],
    /// How many of the last parameters may be left out, all together.
    pub optional: u8,
    pub result: Pattern,
    pub lowering: Lowering,
    pub fold: Option<Fold>,
    pub gate: Gate,
    pub needs: &'static [Need],
    /// Whether the result is `highp` whatever the arguments are.
    pub is_highp: bool,
    pub rule: Option<Rule>,
    /// For a query: the classes of image that it takes.
    pub image_classes: &'static [ImageClass],
    /// Set where Vulkan has the instruction for 32 bits only, so that other sizes are computed
    /// through it.
    pub resizing: Option<Resizing>,
}

/// What a call must obey beyond its types, its gate and the rules of its [`Lowering`].
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// It computes a derivative, so a stage with workgroups must declare a derivative group.
    Derivative,
    /// The same, but only if the entry point reaches the call.
    DerivativeIfReached,
    /// Its `T` passes between invocations, which [`subgroup_type_gate`](super::subgroup_type_gate)
    /// must allow.
    Subgroup,
    /// The arguments after the first are printed, so they must be scalars, vectors or references.
    Prints,
    /// Its arguments are a mesh's numbers of vertices and of primitives.
    CountsOutputs,
    Begins(&'static Section),
    Ends(&'static Section),
}

/// A stretch of `main` between two calls. Each is made once, in turn, outside control flow.
pub(crate) struct Section {
    /// What messages call it.
    pub name: &'static str,
    /// Set unless the shader declares another mode of its group.
    pub default_mode: ModeRow,
}

/// How a call is evaluated when all its arguments are constant.
#[derive(Clone, Copy)]
pub(crate) enum Fold {
    /// Component by component, from the arguments' components as reals.
    Real(fn(&[f64]) -> f64),
    /// Component by component, from the arguments' components as exact integers. The result wraps.
    Integer(fn(&[i128]) -> i128),
    /// From whole arguments, matrices by column.
    Whole(fn(&[Vec<f64>]) -> Vec<f64>),
    Operator(BinaryOp),
    Transpose,
    /// `mix` with a bool selector.
    Select,
    Bitcast,
    /// Each component becomes an equal share of the result's bits, the first lowest.
    Pack(fn(f64) -> i64),
    /// The reverse, from each share as an unsigned number.
    Unpack(fn(u16) -> f64),
}

/// How a call with a `T` of another size is computed by a 32-bit instruction.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resizing {
    /// The operand keeps its value.
    Value,
    /// Its bits become the lowest, with zeros above.
    LowBits,
    /// Its bits become the highest.
    HighBits,
    /// It has 64 bits, and is taken in two halves.
    Halves,
    /// The input is `flat`, so interpolating it gives the input itself.
    Flat,
}

pub(super) const fn row(
    name: &'static str,
    family: Family,
    parameters: &'static [Parameter],
    result: Parameter,
    lowering: Lowering,
) -> BuiltInFunction {
    let result = result.pattern;
    let gate = Gate::ALWAYS;
    BuiltInFunction {
        name,
        family,
        parameters,
        optional: 0,
        result,
        lowering,
        fold: None,
        gate,
        needs: &[],
        is_highp: false,
        rule: None,
        image_classes: &[],
        resizing: None,
    }
}

/// A row with one signature.
pub(super) const fn single(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
    lowering: Lowering,
) -> BuiltInFunction {
    row(name, scalars(&[F32]), parameters, result, lowering)
}

impl BuiltInFunction {
    pub(super) const fn when(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }

    pub(super) const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    pub(super) const fn optional(self, optional: u8) -> Self {
        Self { optional, ..self }
    }

    pub(super) const fn highp(self) -> Self {
        Self { is_highp: true, ..self }
    }

    pub(super) const fn obeys(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub(super) const fn resized(self, resizing: Resizing) -> Self {
        Self { resizing: Some(resizing), ..self }
    }

    pub(super) const fn folds(self, fold: Fold) -> Self {
        Self { fold: Some(fold), ..self }
    }

    pub(super) const fn real(self, function: fn(&[f64]) -> f64) -> Self {
        self.folds(Fold::Real(function))
    }

    pub(super) const fn integer(self, function: fn(&[i128]) -> i128) -> Self {
        self.folds(Fold::Integer(function))
    }

    pub(super) const fn whole(self, function: fn(&[Vec<f64>]) -> Vec<f64>) -> Self {
        self.folds(Fold::Whole(function))
    }

    /// How a call with this `T` is computed, if Vulkan has no instruction for its size.
    pub fn resizing_for(&self, generic: Type) -> Option<Resizing> {
        match generic {
            Type::Vector(scalar, _) | Type::Long(scalar, _) if scalar.width() != 32 => {
                self.resizing
            }
            _ => None,
        }
    }

    /// Whether it is a function on storage images that takes a level of detail.
    pub fn takes_level(&self) -> bool {
        matches!(self.parameters, [_, Parameter { pattern: Pattern::Level, .. }, ..])
    }

    /// The passing of the argument in a position. Those of a texture function follow from its
    /// [`Form`].
    pub fn passing(&self, position: usize) -> Passing {
        if position < self.parameters.len() {
            self.parameters[position].passing
        } else {
            Passing::In
        }
    }
}

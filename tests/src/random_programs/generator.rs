//! The state of generation, and the two rules that keep a program well defined.
//!
//! **Floats are exact.** Every float is a whole number. An expression knows how many bits its
//! floats can take, and operands are wrapped into a small range ("tamed") before a result could
//! need rounding. What variables, arguments and results hold is always tame.
//!
//! **Order does not matter.** Within one full expression, a variable that is written is not
//! otherwise touched, except across `&&`, `||`, `?:` and the comma, which fix the order.

use std::rc::Rc;

use fastrand::Rng;

use super::types::{Scalar, Type};

/// A tame float lies within plus or minus two to this power.
pub const TAME_BITS: u32 = 4;
/// Whole numbers up to two to this power are exact in a `float`, with a bit to spare.
pub const EXACT_BITS: u32 = 23;

#[derive(Clone, Copy, PartialEq)]
pub enum Mutability {
    Constant,
    ReadOnly,
    Writable,
}

pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub mutability: Mutability,
}

/// Sets of variables, as one bit for each index into [`Generator::variables`].
#[derive(Clone, Copy, Default)]
pub struct Effects {
    pub reads: u128,
    pub writes: u128,
}

impl Effects {
    pub fn reading(variable: usize) -> Self {
        Self { reads: 1 << variable, writes: 0 }
    }

    pub fn writing(variable: usize) -> Self {
        Self { reads: 0, writes: 1 << variable }
    }

    pub fn and(self, other: Self) -> Self {
        Self { reads: self.reads | other.reads, writes: self.writes | other.writes }
    }
}

#[derive(Clone)]
pub struct Function {
    pub name: String,
    /// Each with its qualifier.
    pub parameters: Vec<(&'static str, Type)>,
    pub result: Option<Type>,
    /// What it does to global variables.
    pub effects: Effects,
    pub cost: i32,
}

/// Statements that make floats tame again after an expression has changed them in place.
#[derive(Default)]
pub struct Repairs {
    pub text: String,
    /// The variables that nothing may touch until then.
    pub variables: u128,
}

#[derive(Default)]
pub struct Generator {
    pub rng: Rng,
    pub scalars: Vec<Scalar>,
    pub structs: Vec<Type>,
    /// Those in scope, globals first. A later one hides an earlier one of the same name.
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// Definitions of the overloads of `tame` and `digest` that are called, each after those that
    /// it calls.
    pub helpers: Vec<(String, String)>,
    /// The reads and writes of the current full expression that may happen before or after the part
    /// that is being generated.
    pub unordered: Effects,
    /// What the function does so far.
    pub effects: Effects,
    /// `None` where no statement can follow the full expression, as in a condition.
    pub repairs: Option<Repairs>,
    /// Whether operands must be constants, which makes the compilers fold.
    pub constants_only: bool,
    /// Operations left for this function. The driver's compile time grows with them.
    pub budget: i32,
    names: usize,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), ..Self::default() }
    }

    pub fn one_in(&mut self, times: u32) -> bool {
        self.rng.u32(..times) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn fresh_name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    pub fn declare(&mut self, name: &str, ty: &Type, mutability: Mutability) {
        self.variables.push(Variable { name: name.to_owned(), ty: ty.clone(), mutability });
    }

    /// A name with its type, the array sizes on either side.
    pub fn declarator(&mut self, name: &str, ty: &Type) -> String {
        let (base, sizes) = ty.spelling();
        if self.one_in(3) {
            format!("{base}{sizes} {name}")
        } else {
            format!("{base} {name}{sizes}")
        }
    }

    pub fn is_visible(&self, index: usize) -> bool {
        self.variables[index + 1..].iter().all(|later| later.name != self.variables[index].name)
    }

    /// Whether these reads and writes would leave the current full expression well defined.
    pub fn allows(&self, effects: Effects) -> bool {
        let unsafe_to_touch =
            self.unordered.writes | self.repairs.as_ref().map_or(0, |repairs| repairs.variables);
        (effects.reads | effects.writes) & unsafe_to_touch == 0
            && effects.writes & self.unordered.reads == 0
    }

    pub fn record(&mut self, effects: Effects) {
        self.unordered = self.unordered.and(effects);
        self.effects = self.effects.and(effects);
    }

    /// Generates two parts of which the first is complete before the second starts.
    pub fn in_order<A, B>(
        &mut self,
        first: impl FnOnce(&mut Self) -> A,
        second: impl FnOnce(&mut Self) -> B,
    ) -> (A, B) {
        let before = self.unordered;
        let first = first(self);
        let after_first = std::mem::replace(&mut self.unordered, before);
        let second = second(self);
        self.unordered = self.unordered.and(after_first);
        (first, second)
    }

    pub fn any_scalar(&mut self) -> Scalar {
        self.scalars[self.rng.usize(..self.scalars.len())]
    }

    pub fn numeric_type(&mut self) -> Type {
        let scalar = self.any_scalar();
        match self.rng.u32(..10) {
            0..3 if scalar.is_float() => {
                scalar.matrix(self.pick(&[2, 2, 3, 4]), self.pick(&[2, 2, 3, 4]))
            }
            0..6 => scalar.vector(self.pick(&[2, 2, 3, 4])),
            _ => scalar.vector(1),
        }
    }

    /// A type of at most this many components.
    pub fn any_type(&mut self, components: usize) -> Type {
        loop {
            let ty = match self.rng.u32(..10) {
                0..2 if !self.structs.is_empty() => {
                    self.structs[self.rng.usize(..self.structs.len())].clone()
                }
                2..4 if components > 1 => {
                    Type::Array(Rc::new(self.any_type(components / 2)), self.pick(&[1, 2, 2, 3]))
                }
                _ => self.numeric_type(),
            };
            if ty.components() <= components {
                return ty;
            }
        }
    }

    /// The type of a variable in scope or of a part of one, so that expressions find operands.
    pub fn used_type(&mut self) -> Type {
        let mut ty = self.variables[self.rng.usize(..self.variables.len())].ty.clone();
        while ty.components() > 1 && self.one_in(3) {
            ty = self.pick(&ty.parts()).1;
        }
        ty
    }
}

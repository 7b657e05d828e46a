//! Variables and their parts: members, elements with fixed or computed indices, and swizzles.

use super::expression::{Expr, Level};
use super::generator::{Effects, Generator, Mutability, Variable};
use super::types::{INT, Type, UINT};

/// The text that names a value or a part of one, and its type.
#[derive(Clone)]
pub struct Part {
    pub text: String,
    pub ty: Type,
}

pub struct Place {
    pub text: String,
    /// An index into the generator's variables.
    pub variable: usize,
    /// `text` up to its first computed index. Unlike that index, it can be evaluated a second time.
    pub fixed: Part,
}

impl Generator {
    /// A part of a variable that may be touched now. It counts as read, or as written, from here
    /// on.
    pub fn place(&mut self, ty: &Type, writing: bool, depth: u32) -> Option<Place> {
        let effects = if writing { Effects::writing } else { Effects::reading };
        let suits = |&index: &usize| {
            let variable = &self.variables[index];
            (!writing || variable.mutability == Mutability::Writable)
                && (!self.constants_only || variable.mutability == Mutability::Constant)
                && variable.ty.reaches(ty, writing)
                && self.allows(effects(index))
                && self.is_visible(index)
        };
        let candidates: Vec<usize> = (0..self.variables.len()).filter(suits).collect();
        // Locals come last and cost the driver less than buffers, so the later of two draws wins.
        let variable = self.rng.choice(&candidates).max(self.rng.choice(&candidates)).copied()?;
        self.record(effects(variable));
        let Variable { name, ty: whole_type, .. } = &self.variables[variable];
        let whole = Part { text: name.clone(), ty: whole_type.clone() };
        let (text, fixed) = self.select(whole, ty, writing, depth);
        Some(Place { text, variable, fixed })
    }

    /// A part of a value that is no variable.
    pub fn part_of_value(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let whole =
            (0..8).find_map(|_| Some(self.used_type()).filter(|whole| whole.reaches(ty, false)))?;
        let value = self.expression(&whole, depth);
        let whole = Part { text: format!("({})", value.text), ty: whole };
        let (text, _) = self.select(whole, ty, false, depth);
        Some(Expr { text, level: Level::Postfix, bits: value.bits })
    }

    /// Adds members, indices and swizzles to a value until it has the wanted type. Gives that text,
    /// and the part that was reached before the first computed index.
    fn select(&mut self, whole: Part, wanted: &Type, writing: bool, depth: u32) -> (String, Part) {
        let mut fixed = whole.clone();
        let mut is_fixed = true;
        let Part { mut text, mut ty } = whole;
        while ty != *wanted
            || matches!(ty, Type::Numeric { columns: 1, rows: 2.., .. }) && self.one_in(4)
        {
            let parts: Vec<_> =
                ty.parts().into_iter().filter(|part| part.1.reaches(wanted, writing)).collect();
            let (step, part) = match (&ty, wanted) {
                (
                    &Type::Numeric { scalar, columns: 1, rows },
                    &Type::Numeric { rows: count, .. },
                ) if count > 1 || rows == 1 || self.rng.bool() => {
                    let most = if writing { rows } else { 4 };
                    let count = if self.one_in(4) { self.rng.usize(count..=most) } else { count };
                    (self.swizzle(rows, count, writing), scalar.vector(count))
                }
                (Type::Numeric { .. } | Type::Array(..), _) if depth > 0 && self.one_in(3) => {
                    is_fixed = false;
                    (self.computed_index(parts.len(), depth - 1), parts[0].1.clone())
                }
                _ => self.pick(&parts),
            };
            text += &step;
            ty = part;
            if is_fixed {
                fixed = Part { text: text.clone(), ty: ty.clone() };
            }
        }
        (text, fixed)
    }

    fn swizzle(&mut self, rows: usize, count: usize, distinct: bool) -> String {
        let mut letters: Vec<char> =
            self.pick(&["xyzw", "xyzw", "rgba", "stpq"]).chars().take(rows).collect();
        self.rng.shuffle(&mut letters);
        let chosen =
            (0..count).map(|index| if distinct { letters[index] } else { self.pick(&letters) });
        std::iter::once('.').chain(chosen).collect()
    }

    fn computed_index(&mut self, length: usize, depth: u32) -> String {
        self.budget -= 3;
        if length.is_power_of_two() {
            format!(
                "[{} & {}]",
                self.expression(&INT.vector(1), depth).at(Level::BitAnd),
                length - 1
            )
        } else {
            format!("[{} % {length}u]", self.expression(&UINT.vector(1), depth).at(Level::Product))
        }
    }
}

//! Variables and their parts: members, elements with fixed or computed indices, and swizzles.

use crate::expression::{Expr, Level};
use crate::generator::{Effects, Generator, Mutability};
use crate::types::{INT, Type, UINT};

pub struct Place {
    pub text: String,
    /// An index into the generator's variables.
    pub variable: usize,
    /// The longest start of `text` that can be evaluated a second time, and its type.
    pub fixed: (String, Type),
}

impl Generator {
    /// A part of a variable that may be touched now. It counts as read, or as written, from here on.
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
        // The later of two draws favours locals, which cost the driver less than buffers.
        let variable = self.rng.choice(&candidates).max(self.rng.choice(&candidates)).copied()?;
        self.record(effects(variable));
        let whole = (self.variables[variable].name.clone(), self.variables[variable].ty.clone());
        let (text, fixed) = self.select(whole, ty, writing, depth);
        Some(Place { text, variable, fixed })
    }

    /// A part of a value that is no variable.
    pub fn part_of_value(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let whole =
            (0..8).find_map(|_| Some(self.used_type()).filter(|whole| whole.reaches(ty, false)))?;
        let value = self.expression(&whole, depth);
        let (text, _) = self.select((format!("({})", value.text), whole), ty, false, depth);
        Some(Expr { text, level: Level::Postfix, bits: value.bits })
    }

    /// Steps from a value to one of the wanted type. Also gives the last step before any computed index.
    fn select(
        &mut self,
        whole: (String, Type),
        wanted: &Type,
        writing: bool,
        depth: u32,
    ) -> (String, (String, Type)) {
        let (mut fixed, mut is_fixed) = (whole.clone(), true);
        let (mut text, mut ty) = whole;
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
            (text, ty) = (text + &step, part);
            if is_fixed {
                fixed = (text.clone(), ty.clone());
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

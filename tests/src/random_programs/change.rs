//! Expressions with side effects: assignments, increments and calls.

use super::expression::{Expr, Level};
use super::generator::{Effects, Generator, TAME_BITS};
use super::place::{Part, Place};
use super::types::{INT, Scalar, Type, UINT};

/// The bits of a sum of four products of tame floats: the most that a compound assignment leaves.
const COMPOUND_BITS: u32 = 2 * TAME_BITS + 2;

impl Generator {
    /// An expression of any type that is there for what it changes.
    pub fn side_effect(&mut self, depth: u32) -> String {
        let attempt = |_| {
            let ty = self.used_type();
            if self.one_in(4) { self.call(None, depth) } else { self.change(&ty, depth) }
        };
        (0..4).find_map(attempt).unwrap_or_else(|| self.condition(depth)).text
    }

    pub fn change(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let before = self.unordered.writes;
        let place = self.place(ty, true, depth)?;
        if let Type::Numeric { scalar, columns, rows } = *ty
            && scalar != Scalar::Bool
            && self.rng.bool()
            && (!scalar.is_float() || self.repair(&place))
        {
            return Some(self.update(&place.text, scalar, columns, rows, depth));
        }
        // The store comes after the right side, which may therefore read the variable but not write
        // it.
        let target = Effects::writing(place.variable);
        self.unordered.writes &= before | !target.writes;
        self.record(Effects::reading(place.variable));
        let value = self.stored(ty, depth);
        self.record(target);
        Some(Expr::tame(format!("{} = {value}", place.text), Level::Assignment))
    }

    /// Queues a statement that tames the floats of the place after the current one. Returns false
    /// where no statement can follow.
    fn repair(&mut self, place: &Place) -> bool {
        let Some(mut repairs) = self.repairs.take() else { return false };
        let Part { text, ty } = &place.fixed;
        repairs.text += &format!(" {text} = {};", self.tame(text, ty));
        repairs.variables |= Effects::writing(place.variable).writes;
        self.repairs = Some(repairs);
        true
    }

    fn update(
        &mut self,
        place: &str,
        scalar: Scalar,
        columns: usize,
        rows: usize,
        depth: u32,
    ) -> Expr {
        let step = self.pick(&["++", "--"]);
        let (text, level) = match self.rng.u32(..6) {
            0 => (format!("{step}{place}"), Level::Prefix),
            1 => (format!("{place}{step}"), Level::Postfix),
            _ => (
                format!("{place} {}", self.compound(scalar, columns, rows, depth)),
                Level::Assignment,
            ),
        };
        Expr { text, level, bits: COMPOUND_BITS }
    }

    /// A compound assignment's operator and right side.
    fn compound(&mut self, scalar: Scalar, columns: usize, rows: usize, depth: u32) -> String {
        let operator = match scalar {
            Scalar::Float(_) => self.pick(&["+=", "-=", "*=", "*=", "/="]),
            Scalar::Int(_) => self.pick(&["+=", "-=", "*=", "/=", "&=", "|=", "^=", "<<=", ">>="]),
            Scalar::Uint(_) | Scalar::Bool => {
                self.pick(&["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="])
            }
        };
        let right = match operator {
            "/=" if scalar.is_float() => {
                return format!("/= {}", self.pick(&["0.5", "-0.25", "-1"]));
            }
            _ if self.one_in(3) => scalar.vector(1),
            "*=" if columns > 1 => scalar.matrix(columns, columns),
            "*=" if scalar.is_float() && rows > 1 && self.rng.bool() => scalar.matrix(rows, rows),
            _ => scalar.matrix(columns, rows),
        };
        let value = self.bounded(&right, TAME_BITS, depth);
        let number = |value: u32| scalar.literal(value.into());
        match operator {
            "/=" | "%=" => {
                format!("{operator} {} & {} | {}", value.at(Level::BitAnd), number(13), number(2))
            }
            "<<=" | ">>=" => {
                format!("{operator} {} & {}", value.at(Level::BitAnd), number(scalar.width() - 1))
            }
            _ => format!("{operator} {}", value.text),
        }
    }

    /// A call of a function whose result has this type, or of any function for `None`.
    pub fn call(&mut self, ty: Option<&Type>, depth: u32) -> Option<Expr> {
        let callable: Vec<_> = (self.functions.iter())
            .filter(|function| ty.is_none() || function.result.as_ref() == ty)
            .filter(|function| {
                !self.constants_only
                    && function.cost < 2 * self.budget
                    && self.allows(function.effects)
            })
            .collect();
        let function = self.rng.choice(callable)?.clone();
        let before = self.unordered;
        let argument = |(qualifier, ty): &(&str, Type)| self.argument(qualifier, ty, before, depth);
        let arguments = function.parameters.iter().map(argument).collect::<Option<Vec<_>>>()?;
        // The body runs between copying in and copying out, so it may touch what its arguments do.
        let after = std::mem::replace(&mut self.unordered, before);
        let allowed = self.allows(function.effects);
        self.record(after.and(function.effects));
        allowed.then_some(())?;
        self.budget -= function.cost / 2;
        Some(Expr::tame(format!("{}({})", function.name, arguments.join(", ")), Level::Postfix))
    }

    fn argument(
        &mut self,
        qualifier: &str,
        ty: &Type,
        before_call: Effects,
        depth: u32,
    ) -> Option<String> {
        let place = match (qualifier, ty) {
            ("out", &Type::Numeric { scalar: INT, rows, .. }) if self.one_in(4) => {
                self.place(&UINT.vector(rows), true, depth)
            }
            ("out" | "inout", _) if self.rng.bool() => self.place(ty, true, depth),
            // Results are copied out after all arguments are read, so this may be a variable that
            // an earlier argument reads.
            ("out" | "inout", _) => {
                let reads = std::mem::replace(&mut self.unordered.reads, before_call.reads);
                let place = self.place(ty, true, 0);
                self.unordered.reads |= reads;
                place
            }
            _ => return Some(self.stored(ty, depth)),
        };
        Some(place?.text)
    }
}

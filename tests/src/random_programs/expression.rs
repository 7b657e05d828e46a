//! Expressions of a wanted type.

use super::generator::{EXACT_BITS, Generator, TAME_BITS};
use super::types::{FLOAT, INT, Scalar, Type, UINT};

/// Precedence, loosest first. Parentheses are written only where it demands them, so that parsers
/// are tested too.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Assignment,
    Conditional,
    Or,
    Xor,
    And,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relation,
    Shift,
    Sum,
    Product,
    Prefix,
    Postfix,
}

pub struct Expr {
    pub text: String,
    pub level: Level,
    /// Its floats lie within plus or minus two to this power.
    pub bits: u32,
}

impl Expr {
    pub fn tame(text: String, level: Level) -> Self {
        Self { text, level, bits: TAME_BITS }
    }

    /// The text for a place that takes this level or a tighter one.
    pub fn at(self, level: Level) -> String {
        if self.level >= level { self.text } else { format!("({})", self.text) }
    }

    /// The text for the right of a left-associative operator.
    pub fn above(self, level: Level) -> String {
        if self.level > level { self.text } else { format!("({})", self.text) }
    }
}

impl Generator {
    pub fn expression(&mut self, ty: &Type, depth: u32) -> Expr {
        self.budget -= 1 + ty.components() as i32 / 4;
        let Some(depth) = depth.checked_sub(1).filter(|_| self.budget > 0) else {
            return self.leaf(ty, 0);
        };
        let is_bool = *ty == Scalar::Bool.vector(1);
        let chosen = match self.rng.u32(..32) {
            0..13 => self.operation(ty, depth),
            13..16 if is_bool => Some(self.short_circuit(depth)),
            13..18 => Some(self.constructor(ty, depth)),
            18..20 => Some(self.conditional(ty, depth)),
            20..22 => self.part_of_value(ty, depth),
            22..25 => self.change(ty, depth),
            25..28 => self.call(Some(ty), depth),
            28 => Some(self.comma(ty, depth)),
            29 => Some(self.folded(ty, depth + 1)),
            _ => None,
        };
        chosen.unwrap_or_else(|| self.leaf(ty, depth + 1))
    }

    /// An expression whose floats take at most this many bits.
    pub fn bounded(&mut self, ty: &Type, bits: u32, depth: u32) -> Expr {
        let value = self.expression(ty, depth);
        if value.bits <= bits || !ty.holds(Scalar::is_float) {
            return value;
        }
        Expr::tame(self.tame(&value.text, ty), Level::Postfix)
    }

    /// What can be assigned, passed or returned as this type: tame, and now and then implicitly
    /// converted.
    pub fn stored(&mut self, ty: &Type, depth: u32) -> String {
        match *ty {
            Type::Numeric { scalar, columns, rows } if self.one_in(6) => {
                let from = match scalar {
                    FLOAT if columns == 1 => self.pick(&[INT, UINT]),
                    Scalar::Float(_) => FLOAT,
                    UINT | Scalar::Int(64) => INT,
                    _ => scalar,
                };
                self.convertible(&from.matrix(columns, rows), scalar, TAME_BITS, depth).text
            }
            _ => self.bounded(ty, TAME_BITS, depth).text,
        }
    }

    pub fn literal(&mut self, ty: &Type) -> Expr {
        let Type::Numeric { scalar, rows: 1, .. } = *ty else {
            let parts: Vec<_> =
                ty.parts().iter().map(|(_, part)| self.literal(part).text).collect();
            return Expr::tame(format!("{ty}({})", parts.join(", ")), Level::Postfix);
        };
        let largest = match scalar {
            Scalar::Bool | Scalar::Float(_) => 15,
            Scalar::Int(width) => u64::MAX >> (65 - width),
            Scalar::Uint(width) => u64::MAX >> (64 - width),
        };
        let choices = [
            largest,
            self.rng.u64(..=largest),
            self.rng.u64(..16),
            self.rng.u64(..4),
            self.rng.u64(..4),
        ];
        let text = scalar.literal(self.pick(&choices));
        match scalar {
            Scalar::Int(_) | Scalar::Float(_) if self.one_in(3) => {
                Expr::tame(format!("-{text}"), Level::Prefix)
            }
            _ => Expr::tame(text, Level::Postfix),
        }
    }

    fn leaf(&mut self, ty: &Type, depth: u32) -> Expr {
        let place = if self.one_in(6) { None } else { self.place(ty, false, depth) };
        place.map_or_else(|| self.literal(ty), |place| Expr::tame(place.text, Level::Postfix))
    }

    fn folded(&mut self, ty: &Type, depth: u32) -> Expr {
        let outer = std::mem::replace(&mut self.constants_only, true);
        let value = self.expression(ty, depth);
        self.constants_only = outer;
        value
    }

    pub fn condition(&mut self, depth: u32) -> Expr {
        let ty = Scalar::Bool.vector(1);
        let comparison =
            if self.rng.bool() { self.operation(&ty, depth.saturating_sub(1)) } else { None };
        comparison.unwrap_or_else(|| self.expression(&ty, depth))
    }

    fn short_circuit(&mut self, depth: u32) -> Expr {
        let (operator, level) = self.pick(&[("&&", Level::And), ("||", Level::Or)]);
        let (left, right) =
            self.in_order(|this| this.condition(depth), |this| this.condition(depth));
        Expr::tame(format!("{} {operator} {}", left.at(level), right.above(level)), level)
    }

    fn conditional(&mut self, ty: &Type, depth: u32) -> Expr {
        let arm = |this: &mut Self| this.expression(ty, depth);
        let (condition, (yes, no)) =
            self.in_order(|this| this.condition(depth), |this| this.in_order(arm, arm));
        let bits = yes.bits.max(no.bits);
        let text =
            format!("{} ? {} : {}", condition.at(Level::Or), yes.text, no.at(Level::Conditional));
        Expr { text, level: Level::Conditional, bits }
    }

    fn comma(&mut self, ty: &Type, depth: u32) -> Expr {
        let (first, second) =
            self.in_order(|this| this.side_effect(depth), |this| this.expression(ty, depth));
        Expr {
            text: format!("({first}, {})", second.text),
            level: Level::Postfix,
            bits: second.bits,
        }
    }

    fn constructor(&mut self, ty: &Type, depth: u32) -> Expr {
        let Type::Numeric { scalar, columns, rows } = *ty else {
            let parts: Vec<_> =
                ty.parts().iter().map(|(_, part)| self.stored(part, depth / 2)).collect();
            return Expr::tame(format!("{ty}({})", parts.join(", ")), Level::Postfix);
        };
        let types = self.constructor_arguments(scalar, columns, rows);
        let depth = if types.len() > 2 { depth / 2 } else { depth };
        let arguments: Vec<_> =
            types.iter().map(|from| self.convertible(from, scalar, EXACT_BITS, depth)).collect();
        let bits = arguments.iter().fold(TAME_BITS, |bits, argument| bits.max(argument.bits));
        let texts: Vec<_> = arguments.into_iter().map(|argument| argument.text).collect();
        Expr { text: format!("{ty}({})", texts.join(", ")), level: Level::Postfix, bits }
    }

    /// One scalar, one matrix, or scalars and vectors of which only the last may have components
    /// left over.
    fn constructor_arguments(&mut self, scalar: Scalar, columns: usize, rows: usize) -> Vec<Type> {
        let mut missing = match self.rng.u32(..6) {
            0 => return vec![self.any_scalar().vector(1)],
            1 if scalar.is_float() => {
                return vec![
                    self.pick(&[scalar, FLOAT]).matrix(self.rng.usize(2..5), self.rng.usize(2..5)),
                ];
            }
            2 if columns == 1 => return vec![self.any_scalar().vector(rows)],
            _ => columns * rows,
        };
        let mut types = Vec::new();
        while missing > 0 {
            let rows = if self.one_in(4) {
                self.rng.usize(1..5)
            } else {
                self.rng.usize(1..=missing.min(4))
            };
            types.push(if self.rng.bool() { scalar } else { self.any_scalar() }.vector(rows));
            missing = missing.saturating_sub(rows);
        }
        types
    }

    /// An expression of type `from` whose conversion to `to` is defined and exact.
    fn convertible(&mut self, from: &Type, to: Scalar, bits: u32, depth: u32) -> Expr {
        let Type::Numeric { scalar, .. } = *from else { unreachable!("only numbers convert") };
        let bits = if to.width() < 32 { TAME_BITS } else { bits };
        let value = self.bounded(from, bits, depth);
        match (scalar, to) {
            (Scalar::Float(_), Scalar::Uint(_)) => {
                Expr::tame(format!("abs({})", value.text), Level::Postfix)
            }
            (Scalar::Int(width) | Scalar::Uint(width), Scalar::Float(_)) => Expr::tame(
                format!("{0} << {1} >> {1}", value.at(Level::Shift), width - TAME_BITS),
                Level::Shift,
            ),
            _ => value,
        }
    }
}

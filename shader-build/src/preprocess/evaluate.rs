//! The integer expressions of `#if` and `#line`: 32 bits, signed and wrapping.

use super::scan::{Preprocessor, Step};
use super::token::{Kind, Token};
use crate::source::limits;

struct Evaluator<'a, 'p> {
    preprocessor: &'a mut Preprocessor<'p>,
    /// Ends with `EndOfLine`, which is never taken.
    rest: &'a [Token],
    depth: usize,
    /// False in an operand of `&&` or `||` that cannot change the result, where only the syntax is
    /// checked.
    live: bool,
}

impl Preprocessor<'_> {
    /// Takes one expression, its macros already expanded, from the front of `rest`.
    pub(super) fn evaluate(&mut self, rest: &mut &[Token]) -> Step<i32> {
        let mut evaluator = Evaluator { preprocessor: self, rest, depth: 0, live: true };
        let value = evaluator.binary(1)?;
        *rest = &rest[rest.len() - evaluator.rest.len()..];
        Ok(value)
    }
}

impl Evaluator<'_, '_> {
    /// Applies the operators whose precedence is at least `lowest`.
    fn binary(&mut self, lowest: u8) -> Step<i32> {
        if self.depth >= limits::MACRO_DEPTH {
            let message = format!(
                "the expression is nested deeper than the limit of {}",
                limits::MACRO_DEPTH
            );
            return Err(self.preprocessor.error(self.rest[0], message));
        }
        self.depth += 1;
        let mut left = self.unary()?;
        while precedence(self.rest[0].kind) >= lowest {
            let operator = self.take();
            let live = self.live;
            self.live &=
                !matches!((operator.kind, left != 0), (Kind::And, false) | (Kind::Or, true));
            let right = self.binary(precedence(operator.kind) + 1)?;
            self.live = live;
            left = match apply(operator.kind, left, right) {
                None if live => return Err(self.preprocessor.error(operator, "division by zero")),
                value => value.unwrap_or(0),
            };
        }
        self.depth -= 1;
        Ok(left)
    }

    fn unary(&mut self) -> Step<i32> {
        const TIGHTEST: u8 = u8::MAX;
        let token = self.take();
        match token.kind {
            Kind::Plus => self.binary(TIGHTEST),
            Kind::Minus => Ok(self.binary(TIGHTEST)?.wrapping_neg()),
            Kind::Tilde => Ok(!self.binary(TIGHTEST)?),
            Kind::Bang => Ok(i32::from(self.binary(TIGHTEST)? == 0)),
            Kind::LeftParen => {
                let value = self.binary(1)?;
                let close = self.take();
                self.preprocessor.expect(close, Kind::RightParen, "`)`").map(|_| value)
            }
            Kind::Number => match integer(token.spelling(self.preprocessor.names)) {
                Some(value) => Ok(value as i32),
                None => Err(self.preprocessor.expected("a 32-bit integer without a suffix", token)),
            },
            Kind::Name => self.undefined(token),
            _ => Err(self.preprocessor.expected("an integer expression", token)),
        }
    }

    /// The value of a name that no macro replaced.
    fn undefined(&mut self, name: Token) -> Step<i32> {
        let message = match name.spelling(self.preprocessor.names) {
            "defined" => "`defined` cannot come from a macro".to_owned(),
            text if self.live && self.preprocessor.version.es => {
                format!("the macro `{text}` is not defined, and GLSL ES does not take that for 0")
            }
            _ => return Ok(0),
        };
        Err(self.preprocessor.error(name, message))
    }

    fn take(&mut self) -> Token {
        let token = self.rest[0];
        if self.rest.len() > 1 {
            self.rest = &self.rest[1..];
        }
        token
    }
}

fn integer(text: &str) -> Option<u32> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => u32::from_str_radix(&text[2..], 16).ok(),
        [b'0', ..] => u32::from_str_radix(text, 8).ok(),
        _ => text.parse().ok(),
    }
}

/// The preprocessor has every binary operator but `^^`.
fn precedence(kind: Kind) -> u8 {
    if let Kind::Xor = kind { 0 } else { kind.precedence() }
}

/// `None` for a division by zero.
fn apply(operator: Kind, left: i32, right: i32) -> Option<i32> {
    Some(match operator {
        Kind::Slash | Kind::Percent if right == 0 => return None,
        Kind::Slash => left.wrapping_div(right),
        Kind::Percent => left.wrapping_rem(right),
        Kind::Star => left.wrapping_mul(right),
        Kind::Plus => left.wrapping_add(right),
        Kind::Minus => left.wrapping_sub(right),
        Kind::ShiftLeft => left.wrapping_shl(right as u32),
        Kind::ShiftRight => left.wrapping_shr(right as u32),
        Kind::Ampersand => left & right,
        Kind::Caret => left ^ right,
        Kind::Bar => left | right,
        Kind::Less => i32::from(left < right),
        Kind::Greater => i32::from(left > right),
        Kind::LessEqual => i32::from(left <= right),
        Kind::GreaterEqual => i32::from(left >= right),
        Kind::Equal => i32::from(left == right),
        Kind::NotEqual => i32::from(left != right),
        Kind::And => i32::from(left != 0 && right != 0),
        Kind::Or => i32::from(left != 0 || right != 0),
        _ => unreachable!("only binary operators have a precedence"),
    })
}

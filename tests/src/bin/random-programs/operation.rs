//! Operators and built-in functions, as patterns that are defined and exact for all operands.
//!
//! In a pattern `$` is the result's type, `#7` a literal of its scalar type, and `#W` that type's highest bit number.
//! Letters in braces are operands: see [`Generator::operand_type`]. A pattern that starts with an operand is a binary
//! operation, and its second word is the operator.

use crate::expression::{Expr, Level};
use crate::generator::{EXACT_BITS, Generator, TAME_BITS};
use crate::types::{FLOAT, INT, Scalar, Type, UINT};

/// Which results a row can give, by scalar type, columns and rows.
type Gives = fn(Scalar, usize, usize) -> bool;

const fn is_integer(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::Int(_) | Scalar::Uint(_))
}

/// Results, the most float operands that are multiplied with each other, and patterns.
const ROWS: &[(Gives, u32, &[&str])] = &[
    (
        |s, _, _| s != Scalar::Bool,
        1,
        &["{T} + {T}", "{T} - {T}", "{T} + {S}", "{S} - {T}", "{T} - {S}", "-{T}", "+{T}"],
    ),
    (|s, _, _| s != Scalar::Bool, 2, &["{T} * {S}", "{S} * {T}"]),
    (|s, c, _| s != Scalar::Bool && c == 1, 2, &["{T} * {T}"]),
    (
        |s, c, _| s != Scalar::Bool && c == 1,
        1,
        &["min({T}, {T})", "max({T}, {S})", "clamp({T}, #1, #9)"],
    ),
    (|_, c, _| c == 1, 1, &["mix({T}, {T}, {B})"]),
    (
        |s, _, _| is_integer(s),
        1,
        &["{T} & {T}", "{T} | {T}", "{T} ^ {T}", "{S} & {T}", "{T} | {S}", "{S} ^ {T}", "~{T}"],
    ),
    (
        |s, _, _| is_integer(s),
        1,
        &["{T} << ({T} & #W)", "{T} >> ({T} & #W)", "{T} >> ({i} & 7)", "{T} << ({U} & 7u)"],
    ),
    (
        |s, _, _| is_integer(s),
        1,
        &["{T} / (({T} & #14) + #1)", "{S} / (({T} & #7) + #1)", "{T} / #3"],
    ),
    (
        |s, _, _| is_integer(s),
        1,
        &["({T} & #127) % (({T} & #7) + #1)", "({T} & #127) % (({S} & #7) + #2)"],
    ),
    // glslc folds `abs` and `sign` wrongly at other widths than 32, and `count` keeps it from trying.
    (
        |s, _, _| matches!(s, Scalar::Int(_)),
        1,
        &["{T} / (-#2 - ({T} & #7))", "abs({T} >> 1 + 0 * count)"],
    ),
    (|s, _, _| matches!(s, Scalar::Int(_)), 1, &["sign({T} >> 0 * count)"]),
    (|s, _, _| s == INT, 1, &["abs({T} >> 1)", "sign({T})"]),
    (
        |s, _, _| s == INT,
        1,
        &[
            "bitCount({U})",
            "findLSB({T})",
            "findMSB({T})",
            "findMSB({U})",
            "floatBitsToInt({F} + 0.5)",
        ],
    ),
    (
        |s, _, _| s == INT || s == UINT,
        1,
        &["bitfieldReverse({T})", "bitfieldExtract({T}, {i} & 15, {i} & 15)"],
    ),
    (|s, _, _| s == INT || s == UINT, 1, &["bitfieldInsert({T}, {T}, {i} & 15, {i} & 15)"]),
    (
        |s, _, _| s == UINT,
        1,
        &[
            "{T} + {I}",
            "{I} * {T}",
            "{T} & {i}",
            "{I} / ({T} | 1u)",
            "{T} % ({T} | 1u)",
            "max({T}, {I})",
        ],
    ),
    (|s, _, _| s == UINT, 1, &["uaddCarry({T}, {T}, {O})", "usubBorrow({T}, {T}, {O})"]),
    (|s, _, _| s.is_float(), 2, &["{T} * ({i} & 7)", "({T} * 4.0) / #2"]),
    (
        |s, c, _| s.is_float() && c == 1,
        1,
        &["abs({T})", "sign({T})", "step({S}, {T})", "mod({T}, 4.0)", "mod({T}, $(-8))"],
    ),
    (
        |s, c, _| s.is_float() && c == 1,
        1,
        &["floor({T} * 0.25)", "ceil({T} / 4)", "trunc({T} * .125)", "roundEven({T} / 2.)"],
    ),
    (
        |s, c, _| s.is_float() && c == 1,
        2,
        &["fract({T} * 0.25) * 4.0", "floor(({T} + 0.5) / (abs({T}) + 1.0))"],
    ),
    (
        |s, c, _| s.is_float() && c == 1,
        2,
        &["fma({T}, {T}, {T})", "mix({T}, {T}, {S})", "faceforward({T}, {T}, {T})"],
    ),
    (
        |s, c, _| s.is_float() && c == 1,
        2,
        &["{T} - ({U} & 7u)", "ldexp({T}, {I} & 3)", "round(sqrt(abs({T})))"],
    ),
    (|s, c, _| s.is_float() && c == 1, 4, &["reflect({T}, {T})", "modf({T} * 0.25, {O}) * 4.0"]),
    (|s, _, r| s.is_float() && r == 1, 2, &["dot({V}, {V})"]),
    (|s, _, r| s.is_float() && r == 1, 4, &["determinant({Q})", "round(distance({V}, {V}))"]),
    (|s, c, r| s.is_float() && (c, r) == (1, 3), 2, &["cross({T}, {T})"]),
    (|s, _, r| s.is_float() && r > 1, 2, &["{L} * {R}", "{L} * {R}"]),
    (|s, c, r| s.is_float() && c == 1 && r > 1, 2, &["{V} * {M}", "{V} * {M}"]),
    (|_, c, _| c > 1, 2, &["transpose({X})", "matrixCompMult({T}, {T})", "outerProduct({C}, {D})"]),
    (|_, c, _| c > 1, 2, &["{T} / (#0 * {T} - #1)", "{S} / (#0 * {T} + 0.5)"]),
    (
        |s, _, r| s == Scalar::Bool && r == 1,
        1,
        &["{N} < {N}", "{N} <= {N}", "{N} > {N}", "{N} >= {N}", "{I} < {U}"],
    ),
    (
        |s, _, r| s == Scalar::Bool && r == 1,
        1,
        &["{A} == {A}", "{A} != {A}", "{T} ^^ {T}", "!{T}", "any({V})", "all({V})"],
    ),
    (
        |s, _, r| s == Scalar::Bool && r > 1,
        1,
        &["lessThan({N}, {N})", "lessThanEqual({N}, {N})", "equal({N}, {N})"],
    ),
    (
        |s, _, r| s == Scalar::Bool && r > 1,
        1,
        &["greaterThan({N}, {N})", "greaterThanEqual({N}, {N})"],
    ),
    (|s, _, r| s == Scalar::Bool && r > 1, 1, &["notEqual({T}, {T})", "not({T})"]),
];

/// The result's shape, and the choices that the operands of one pattern share.
struct Shape {
    scalar: Scalar,
    columns: usize,
    rows: usize,
    inner: usize,
    number: Scalar,
    comparable: Type,
}

impl Generator {
    pub fn operation(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let Type::Numeric { scalar, columns, rows } = *ty else { return None };
        let suitable = ROWS.iter().filter(|row| row.0(scalar, columns, rows));
        let patterns: Vec<_> =
            suitable.flat_map(|row| row.2.iter().map(|pattern| (row.1, *pattern))).collect();
        let (degree, pattern) = self.pick(&patterns);
        let number =
            Some(self.any_scalar()).filter(|&number| number != Scalar::Bool).unwrap_or(INT);
        let shape = Shape {
            scalar,
            columns,
            rows,
            inner: self.rng.usize(2..5),
            number,
            comparable: self.used_type(),
        };
        self.instantiate(
            &with_literals(&pattern.replace('$', &ty.to_string()), scalar),
            degree,
            &shape,
            depth,
        )
    }

    /// A product of `degree` operands takes their bits together, and sums of such products `degree + 1` more.
    fn instantiate(
        &mut self,
        pattern: &str,
        degree: u32,
        shape: &Shape,
        depth: u32,
    ) -> Option<Expr> {
        let binary = pattern.starts_with('{').then(|| level_of(pattern.split(' ').nth(1).unwrap()));
        let limit = (EXACT_BITS - degree - 1) / degree;
        let mut pieces = pattern.split('{');
        let (mut text, mut bits) = (pieces.next()?.to_owned(), TAME_BITS);
        for piece in pieces {
            let (letter, rest) = piece.split_once('}')?;
            let ty = Self::operand_type(letter, shape);
            let operand = match letter {
                "O" => Expr::tame(self.place(&ty, true, depth)?.text, Level::Postfix),
                _ => self.bounded(&ty, limit, depth),
            };
            bits = if ty.holds(Scalar::is_float) { bits.max(operand.bits) } else { bits };
            text += &match binary {
                Some(level) if text.is_empty() => operand.at(level),
                Some(level) if rest.is_empty() => operand.above(level),
                _ => operand.at(Level::Postfix),
            };
            text += rest;
        }
        Some(Expr {
            text,
            level: binary.unwrap_or(Level::Product),
            bits: degree * bits + degree + 1,
        })
    }

    fn operand_type(letter: &str, shape: &Shape) -> Type {
        let Shape { scalar, columns, rows, inner, .. } = *shape;
        match letter {
            // The result's type, as a value and as an `out` argument; then its scalar.
            "T" | "O" => scalar.matrix(columns, rows),
            "S" => scalar.vector(1),
            // The result's shape with other scalars.
            "B" => Scalar::Bool.vector(rows),
            "I" => INT.vector(rows),
            "U" => UINT.vector(rows),
            "F" => FLOAT.vector(rows),
            "N" => shape.number.vector(rows),
            "i" => INT.vector(1),
            "A" => shape.comparable.clone(),
            // Linear algebra: a vector, a square matrix, the factors of products, a transpose, a column and a row.
            "V" => scalar.vector(inner),
            "Q" => scalar.matrix(inner, inner),
            "L" => scalar.matrix(inner, rows),
            "R" => scalar.matrix(columns, inner),
            "M" => scalar.matrix(rows, inner),
            "X" => scalar.matrix(rows, columns),
            "C" => scalar.vector(rows),
            "D" => scalar.vector(columns),
            _ => unreachable!("no operand {letter}"),
        }
    }
}

fn with_literals(pattern: &str, scalar: Scalar) -> String {
    let pattern = pattern.replace("#W", &format!("#{}", scalar.width() - 1));
    let mut pieces = pattern.split('#');
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |text, piece| {
        let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
        text + &scalar.literal(digits.parse().unwrap()) + rest
    })
}

fn level_of(operator: &str) -> Level {
    match operator {
        "*" | "/" | "%" => Level::Product,
        "+" | "-" => Level::Sum,
        "<<" | ">>" => Level::Shift,
        "<" | "<=" | ">" | ">=" => Level::Relation,
        "==" | "!=" => Level::Equality,
        "&" => Level::BitAnd,
        "^" => Level::BitXor,
        "|" => Level::BitOr,
        "^^" => Level::Xor,
        _ => unreachable!("no operator {operator}"),
    }
}

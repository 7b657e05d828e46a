//! Operators and built-in functions, as patterns that are defined and exact for all operands.
//!
//! In a pattern `$` is the result's type, `#7` a literal of its scalar type, and `#W` that type's
//! highest bit number. Letters in braces are operands: see [`Generator::operand_type`]. A pattern
//! that starts with an operand is a binary operation, and its second word is the operator.

use super::expression::{Expr, Level};
use super::generator::{EXACT_BITS, Generator, TAME_BITS};
use super::types::{FLOAT, INT, Scalar, Type, UINT};

/// Which results a row can give, by scalar type, columns and rows.
type Gives = fn(Scalar, usize, usize) -> bool;

// A name that ends in `VECTORS` includes the scalar.
const VECTORS: Gives = |_, columns, _| columns == 1;
const MATRICES: Gives = |_, columns, _| columns > 1;
const NUMBERS: Gives = |scalar, _, _| scalar != Scalar::Bool;
const NUMBER_VECTORS: Gives = |scalar, columns, _| scalar != Scalar::Bool && columns == 1;
const INTEGERS: Gives = |scalar, _, _| matches!(scalar, Scalar::Int(_) | Scalar::Uint(_));
const SIGNED: Gives = |scalar, _, _| matches!(scalar, Scalar::Int(_));
const INTS: Gives = |scalar, _, _| scalar == INT;
const UINTS: Gives = |scalar, _, _| scalar == UINT;
const WORDS: Gives = |scalar, _, _| scalar == INT || scalar == UINT;
const FLOATS: Gives = |scalar, _, _| scalar.is_float();
const FLOAT_VECTORS: Gives = |scalar, columns, _| scalar.is_float() && columns == 1;
const FLOAT_COLUMN: Gives = |scalar, columns, rows| scalar.is_float() && columns == 1 && rows > 1;
const ONE_FLOAT: Gives = |scalar, _, rows| scalar.is_float() && rows == 1;
const THREE_FLOATS: Gives = |scalar, columns, rows| scalar.is_float() && (columns, rows) == (1, 3);
const SEVERAL_FLOATS: Gives = |scalar, _, rows| scalar.is_float() && rows > 1;
const ONE_BOOL: Gives = |scalar, _, rows| scalar == Scalar::Bool && rows == 1;
const SEVERAL_BOOLS: Gives = |scalar, _, rows| scalar == Scalar::Bool && rows > 1;

/// Each row has the results that it can give, its degree, and its patterns. The degree is the most
/// float operands that are multiplied with each other. A pattern that is listed twice is picked
/// twice as often.
#[rustfmt::skip]
const ROWS: &[(Gives, u32, &[&str])] = &[
    (NUMBERS, 1, &[
        "{T} + {T}", "{T} - {T}", "{T} + {S}", "{S} - {T}", "{T} - {S}", "-{T}", "+{T}",
    ]),
    (NUMBERS, 2, &["{T} * {S}", "{S} * {T}"]),
    (NUMBER_VECTORS, 2, &["{T} * {T}"]),
    (NUMBER_VECTORS, 1, &["min({T}, {T})", "max({T}, {S})", "clamp({T}, #1, #9)"]),
    (VECTORS, 1, &["mix({T}, {T}, {B})"]),
    (INTEGERS, 1, &[
        "{T} & {T}", "{T} | {T}", "{T} ^ {T}", "{S} & {T}", "{T} | {S}", "{S} ^ {T}", "~{T}",
        "{T} << ({T} & #W)", "{T} >> ({T} & #W)", "{T} >> ({i} & 7)", "{T} << ({U} & 7u)",
        "{T} / (({T} & #14) + #1)", "{S} / (({T} & #7) + #1)", "{T} / #3",
        "({T} & #127) % (({T} & #7) + #1)", "({T} & #127) % (({S} & #7) + #2)",
    ]),
    // glslc folds `abs` and `sign` wrongly at other widths than 32, and `count` keeps it from
    // trying.
    (SIGNED, 1, &[
        "{T} / (-#2 - ({T} & #7))", "abs({T} >> 1 + 0 * count)", "sign({T} >> 0 * count)",
    ]),
    (INTS, 1, &[
        "abs({T} >> 1)", "sign({T})", "bitCount({U})", "findLSB({T})", "findMSB({T})",
        "findMSB({U})", "floatBitsToInt({F} + 0.5)",
    ]),
    (WORDS, 1, &[
        "bitfieldReverse({T})", "bitfieldExtract({T}, {i} & 15, {i} & 15)",
        "bitfieldInsert({T}, {T}, {i} & 15, {i} & 15)",
    ]),
    (UINTS, 1, &[
        "{T} + {I}", "{I} * {T}", "{T} & {i}", "{I} / ({T} | 1u)", "{T} % ({T} | 1u)",
        "max({T}, {I})", "uaddCarry({T}, {T}, {O})", "usubBorrow({T}, {T}, {O})",
    ]),
    (FLOATS, 2, &["{T} * ({i} & 7)", "({T} * 4.0) / #2"]),
    (FLOAT_VECTORS, 1, &[
        "abs({T})", "sign({T})", "step({S}, {T})", "mod({T}, 4.0)", "mod({T}, $(-8))",
        "floor({T} * 0.25)", "ceil({T} / 4)", "trunc({T} * .125)", "roundEven({T} / 2.)",
    ]),
    (FLOAT_VECTORS, 2, &[
        "fract({T} * 0.25) * 4.0", "floor(({T} + 0.5) / (abs({T}) + 1.0))", "fma({T}, {T}, {T})",
        "mix({T}, {T}, {S})", "faceforward({T}, {T}, {T})", "{T} - ({U} & 7u)",
        "ldexp({T}, {I} & 3)", "round(sqrt(abs({T})))",
    ]),
    (FLOAT_VECTORS, 4, &["reflect({T}, {T})", "modf({T} * 0.25, {O}) * 4.0"]),
    (ONE_FLOAT, 2, &["dot({V}, {V})"]),
    (ONE_FLOAT, 4, &["determinant({Q})", "round(distance({V}, {V}))"]),
    (THREE_FLOATS, 2, &["cross({T}, {T})"]),
    (SEVERAL_FLOATS, 2, &["{L} * {R}", "{L} * {R}"]),
    (FLOAT_COLUMN, 2, &["{V} * {M}", "{V} * {M}"]),
    (MATRICES, 2, &[
        "transpose({X})", "matrixCompMult({T}, {T})", "outerProduct({C}, {D})",
        "{T} / (#0 * {T} - #1)", "{S} / (#0 * {T} + 0.5)",
    ]),
    (ONE_BOOL, 1, &[
        "{N} < {N}", "{N} <= {N}", "{N} > {N}", "{N} >= {N}", "{I} < {U}", "{A} == {A}",
        "{A} != {A}", "{T} ^^ {T}", "!{T}", "any({V})", "all({V})",
    ]),
    (SEVERAL_BOOLS, 1, &[
        "lessThan({N}, {N})", "lessThanEqual({N}, {N})", "equal({N}, {N})", "greaterThan({N}, {N})",
        "greaterThanEqual({N}, {N})", "notEqual({T}, {T})", "not({T})",
    ]),
];

/// The result's shape, and the choices that the operands of one pattern share.
struct Shape {
    scalar: Scalar,
    columns: usize,
    rows: usize,
    /// The dimension that a product of matrices or vectors sums over.
    inner: usize,
    /// The scalar type that is compared by order.
    number: Scalar,
    /// The type that is compared for equality.
    comparable: Type,
}

impl Generator {
    pub fn operation(&mut self, ty: &Type, depth: u32) -> Option<Expr> {
        let Type::Numeric { scalar, columns, rows } = *ty else { return None };
        let mut patterns = Vec::new();
        for &(gives, degree, row) in ROWS {
            if gives(scalar, columns, rows) {
                patterns.extend(row.iter().map(|&pattern| (degree, pattern)));
            }
        }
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

    /// Fills in a pattern's operands, each kept small enough for the result to be exact. A product
    /// of `degree` operands needs the sum of their bits, and adding such products up to
    /// `degree + 1` more.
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
        let mut text = pieces.next()?.to_owned();
        let mut bits = TAME_BITS;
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
            // Linear algebra: a vector, a square matrix, the factors of products, a transpose, a
            // column and a row.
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

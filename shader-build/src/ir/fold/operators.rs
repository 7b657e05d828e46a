//! Operators and constructors on constants.

use std::cmp::Ordering;

use super::{Operand, from_integer, from_real, integer, real};
use crate::ir::{BinaryOp, Bits, Scalar, Type, Types, UnaryOp};

pub(super) fn unary(op: UnaryOp, operand: Operand<'_>) -> Vec<Bits> {
    let scalar = operand.scalar();
    let apply = |&bits: &Bits| match op {
        UnaryOp::Not => bits ^ 1,
        UnaryOp::Complement => from_integer(scalar, !integer(scalar, bits)),
        UnaryOp::Negate if scalar.is_float() => bits ^ 1 << (scalar.width() - 1),
        UnaryOp::Negate => from_integer(scalar, -integer(scalar, bits)),
        UnaryOp::Plus
        | UnaryOp::PreIncrement
        | UnaryOp::PreDecrement
        | UnaryOp::PostIncrement
        | UnaryOp::PostDecrement => unreachable!("the IR has no such unary operator"),
    };
    operand.bits.iter().map(apply).collect()
}

pub(super) fn binary(
    types: &Types,
    op: BinaryOp,
    left: Operand<'_>,
    right: Operand<'_>,
) -> Vec<Bits> {
    match (op, left.ty, right.ty) {
        (BinaryOp::Equal | BinaryOp::NotEqual, ..) => {
            vec![Bits::from(
                equal(types, left.ty, left.bits, right.bits) == (op == BinaryOp::Equal),
            )]
        }
        (
            BinaryOp::Multiply,
            Type::Matrix(_, inner, _),
            Type::Matrix(..) | Type::Vector(_, 2..),
        )
        | (BinaryOp::Multiply, Type::Vector(_, inner @ 2..), Type::Matrix(..)) => {
            product(left, right, inner as usize)
        }
        _ => each(op, left, right),
    }
}

/// `%` as `OpSMod` and `OpUMod` compute it, with the sign of the divisor. GLSL leaves negative
/// operands undefined, but the default of a specialized `%` must be what the module computes.
pub(super) fn modulo(left: Operand<'_>, right: Operand<'_>) -> Vec<Bits> {
    let scalar = left.scalar();
    let apply = |index| {
        let dividend = integer(scalar, left.at(index));
        let divisor = integer(scalar, right.at(index));
        let remainder = dividend.checked_rem(divisor).unwrap_or(dividend);
        let has_other_sign = remainder != 0 && (remainder < 0) != (divisor < 0);
        from_integer(scalar, if has_other_sign { remainder + divisor } else { remainder })
    };
    (0..left.bits.len().max(right.bits.len())).map(apply).collect()
}

/// Applies the operator component by component.
pub(super) fn each(op: BinaryOp, left: Operand<'_>, right: Operand<'_>) -> Vec<Bits> {
    let scalar = left.scalar();
    let apply = |index| match scalar.is_float() {
        true => on_reals(op, scalar, real(scalar, left.at(index)), real(scalar, right.at(index))),
        false => on_integers(
            op,
            scalar,
            integer(scalar, left.at(index)),
            integer(right.scalar(), right.at(index)),
        ),
    };
    (0..left.bits.len().max(right.bits.len())).map(apply).collect()
}

fn on_reals(op: BinaryOp, scalar: Scalar, a: f64, b: f64) -> Bits {
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a / b,
        _ => return compare(op, a.partial_cmp(&b)),
    };
    from_real(scalar, value)
}

/// Division by zero and shifts past the width have no defined result. They give what glslc's
/// folding does.
fn on_integers(op: BinaryOp, scalar: Scalar, a: i128, b: i128) -> Bits {
    let shift = b as u32 % scalar.width().max(32);
    let value = match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a.wrapping_mul(b),
        BinaryOp::Divide if b == 0 && scalar.is_signed() => {
            (1 << (scalar.width() - 1)) - i128::from(a >= 0)
        }
        BinaryOp::Divide => a.checked_div(b).unwrap_or(-1),
        BinaryOp::Remainder => a.checked_rem(b).unwrap_or(a),
        BinaryOp::ShiftLeft => a << shift,
        BinaryOp::ShiftRight => a >> shift,
        BinaryOp::BitAnd | BinaryOp::And => a & b,
        BinaryOp::BitOr | BinaryOp::Or => a | b,
        BinaryOp::BitXor | BinaryOp::Xor => a ^ b,
        _ => return compare(op, Some(a.cmp(&b))),
    };
    from_integer(scalar, value)
}

fn compare(op: BinaryOp, ordering: Option<Ordering>) -> Bits {
    Bits::from(match op {
        BinaryOp::Less => ordering.is_some_and(Ordering::is_lt),
        BinaryOp::Greater => ordering.is_some_and(Ordering::is_gt),
        BinaryOp::LessEqual => ordering.is_some_and(Ordering::is_le),
        BinaryOp::GreaterEqual => ordering.is_some_and(Ordering::is_ge),
        BinaryOp::Equal => ordering.is_some_and(Ordering::is_eq),
        BinaryOp::NotEqual => !ordering.is_some_and(Ordering::is_eq),
        _ => unreachable!("`{}` is no comparison", op.spelling()),
    })
}

/// Compares the values of type `ty` that `left` and `right` start with.
fn equal(types: &Types, ty: Type, left: &[Bits], right: &[Bits]) -> bool {
    if let Type::Vector(scalar, 1) = ty {
        return if scalar.is_float() {
            real(scalar, left[0]) == real(scalar, right[0])
        } else {
            left[0] == right[0]
        };
    }
    let mut start = 0;
    (0..types.part_count(ty)).all(|index| {
        let part = types.part(ty, index);
        let at = start;
        start += types.components(part) as usize;
        equal(types, part, &left[at..], &right[at..])
    })
}

/// The linear-algebraic product, where `left` has `inner` columns and `right` as many rows.
fn product(left: Operand<'_>, right: Operand<'_>, inner: usize) -> Vec<Bits> {
    let a = left.reals();
    let b = right.reals();
    let rows = a.len() / inner;
    let entry =
        |at: usize| (0..inner).map(|k| a[k * rows + at % rows] * b[at / rows * inner + k]).sum();
    (0..rows * b.len() / inner).map(|at| from_real(left.scalar(), entry(at))).collect()
}

/// `scalars` are those of all arguments in a row, and `first` is the first argument's type.
pub(super) fn construct(types: &Types, ty: Type, first: Type, mut scalars: Vec<Bits>) -> Vec<Bits> {
    let count = types.components(ty) as usize;
    match ty {
        Type::Matrix(scalar, _, rows)
            if scalars.len() == 1 || matches!(first, Type::Matrix(..)) =>
        {
            let entry = |at: usize| {
                let column = at as u8 / rows;
                let row = at as u8 % rows;
                match first {
                    Type::Matrix(_, columns, rows) if column < columns && row < rows => {
                        scalars[(column * rows + row) as usize]
                    }
                    _ if column != row => 0,
                    Type::Matrix(..) => from_real(scalar, 1.0),
                    _ => scalars[0],
                }
            };
            (0..count).map(entry).collect()
        }
        _ => {
            scalars.resize(count, scalars[0]);
            scalars
        }
    }
}

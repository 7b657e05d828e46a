//! The rules on Qualcomm's conversions between arrays and cooperative matrices.

use spirv::Op;

use super::learning::shape;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::Scalar::{self, F16, F32, I8, I32, U8, U32};
use crate::ir::{ExprId, Length, Type};
use crate::source::diagnostic::Span;

const SUBGROUP: Length = Length::Fixed(spirv::Scope::Subgroup as u32);
/// The size of a row of a matrix A, and of a column of a matrix B.
const OPERAND_BITS: u64 = 256;

/// A one-dimensional array of numbers.
struct Row {
    scalar: Scalar,
    /// `None` if specialization decides.
    bits: Option<u64>,
}

fn bits(scalar: Scalar, length: Length) -> Option<u64> {
    let Length::Fixed(length) = length else { return None };
    Some(u64::from(length) * u64::from(scalar.width()))
}

fn row(cx: &mut Context, array: ExprId) -> Checked<Row> {
    let ty = cx.module[array].ty;
    match (cx.module.types.part(ty, 0), cx.module.types.length(ty)) {
        (Type::Vector(scalar, 1), Some(length)) if length != Length::Unsized => {
            Ok(Row { scalar, bits: bits(scalar, length) })
        }
        _ => cx.fail(cx.module[array].span, "expected a sized array of scalars"),
    }
}

/// The first argument is the source, and the last takes the result.
pub(super) fn check_regrouping(
    cx: &mut Context,
    op: Op,
    arguments: &[ExprId],
    span: Span,
) -> Checked {
    let &[source, .., target] = arguments else { unreachable!("its row has both") };
    match op {
        Op::CompositeConstructCoopMatQCOM => return check_matrix(cx, target, source, span),
        Op::CompositeExtractCoopMatQCOM => return check_matrix(cx, source, target, span),
        _ => {}
    }
    let from = row(cx, source)?;
    let to = row(cx, target)?;
    let are_usual = [from.scalar, to.scalar].iter().all(|it| matches!(it, I32 | U32 | F32 | F16));
    cx.refuse(!are_usual, span, "the elements must be `int`, `uint`, `float` or `float16_t`")?;
    let sizes = from.bits.zip(to.bits);
    if op == Op::BitCastArrayQCOM {
        let differ = sizes.is_some_and(|(from, to)| from != to);
        return cx.refuse(differ, span, "the two arrays must have one size in bytes");
    }
    cx.refuse(from.scalar != to.scalar, span, "the two arrays must have one element type")?;
    let start = cx.module.literal(arguments[1]).unwrap_or(0);
    let skipped = start.saturating_mul(from.scalar.width().into());
    let is_outside = sizes.is_some_and(|(from, to)| skipped.saturating_add(to) > from);
    cx.refuse(is_outside, span, "this reaches outside the first array")
}

fn check_matrix(cx: &mut Context, matrix: ExprId, array: ExprId, span: Span) -> Checked {
    let array = row(cx, array)?;
    let [scope, rows, columns, usage] = shape(cx, matrix);
    let scalar = cx.module[matrix].ty.scalar().expect("a matrix has one");
    cx.refuse(scope != SUBGROUP, span, "the matrix must have the scope of a subgroup")?;
    let line = bits(scalar, if usage == Length::Fixed(1) { rows } else { columns });
    let is_known = match usage {
        Length::Fixed(0 | 1) => {
            matches!(scalar, F32 | F16 | I8 | U8) && line.is_none_or(|it| it == OPERAND_BITS)
        }
        _ => matches!(scalar, F32 | F16 | I32 | U32),
    };
    cx.refuse(!is_known, span, "a matrix of this type and size cannot be converted")?;
    let fits = (array.scalar == scalar || array.scalar == U32)
        && line.zip(array.bits).is_none_or(|(line, array)| line == array);
    cx.refuse(!fits, span, "the array must hold one line of the matrix, as it is or in `uint`s")
}

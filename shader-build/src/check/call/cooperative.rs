//! The rules on the functions that take cooperative matrices.

use super::learning::{check_written, differs};
use crate::check::context::Context;
use crate::check::expr::places::check_readable;
use crate::check::log::Checked;
use crate::ir::{ExprId, Length};
use crate::language::builtins::{BuiltInFunction, Lowering};
use crate::language::{Bits, Scalar, Type};
use crate::source::diagnostic::Span;

/// `gl_MatrixOperandsSaturatingAccumulation`
const SATURATING: Bits = 0x10;

pub(super) fn check_cooperative_transfer(
    cx: &mut Context,
    row: &BuiltInFunction,
    arguments: &[ExprId],
    span: Span,
) -> Checked {
    let matrix = cx.module[arguments[0]].ty;
    let memory = cx.module[arguments[1]];
    let element = cx.module.types.length(memory.ty).map(|_| cx.module.types.part(memory.ty, 0));
    let holds_numbers = matches!(element, Some(Type::Vector(scalar, _)) if scalar != Scalar::Bool);
    let is_right = matches!(matrix, Type::Cooperative(..)) && holds_numbers;
    cx.refuse(!is_right, span, "expected a cooperative matrix and an array of numbers")?;
    match row.lowering {
        Lowering::CooperativeLoad => check_readable(cx, arguments[1])?,
        _ => check_written(cx, arguments[1])?,
    }
    let is_known =
        cx.module.literal(arguments[4]).is_none_or(|layout| matches!(layout, 0 | 1 | 4202 | 4203));
    let message = "the layout must be one of the `gl_CooperativeMatrixLayout` constants";
    cx.refuse(!is_known, span, message)
}

pub(super) fn check_cooperative_product(
    cx: &mut Context,
    arguments: &[ExprId],
    span: Span,
) -> Checked {
    let shape = |index: usize| match cx.module[arguments[index]].ty {
        Type::Cooperative(_, shape) => Some(cx.module.types.cooperative(shape)),
        _ => None,
    };
    let (Some(a), Some(b), Some(c)) = (shape(0), shape(1), shape(2)) else {
        return cx.fail(span, "expected three cooperative matrices");
    };
    // A shape is the scope, the rows, the columns and the use.
    let uses = [(a[3], Length::Fixed(0)), (b[3], Length::Fixed(1)), (c[3], Length::Fixed(2))];

    let has_uses = matches!(cx.module[arguments[0]].ty, Type::Cooperative(_, id) if !id.is_vendors);
    cx.refuse(
        has_uses && uses.iter().any(differs),
        span,
        "the matrices' uses must be A, B and accumulator",
    )?;
    let sizes_differ = [(a[2], b[1]), (a[1], c[1]), (b[2], c[2])].iter().any(differs);
    cx.refuse(sizes_differ, span, "the matrices' sizes do not make a product")?;
    let is_integer =
        matches!(cx.module[arguments[2]].ty.scalar(), Some(scalar) if scalar.is_integer());
    let flags = arguments.get(3).and_then(|&flags| cx.module.literal(flags)).unwrap_or(0);
    let is_unknown = flags != 0 && (flags != SATURATING || !is_integer);
    cx.refuse(is_unknown, span, "the only flag is saturating accumulation, for integers")
}

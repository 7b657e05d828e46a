//! Arithmetic on buffer references.

use super::coercion::convert;
use super::operators::mismatch;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::layout::{Layout, round_up};
use crate::ir::{ExprId, ExprKind};
use crate::language::BinaryOp::{Add, Divide, Multiply, Subtract};
use crate::language::Extension::EXT_buffer_reference2;
use crate::language::{BinaryOp, Contents, Gate, Scalar, StructId, Type};
use crate::source::diagnostic::Span;

/// The distance in bytes between the block of a reference and the next.
fn reference_stride(cx: &mut Context, id: StructId, span: Span) -> Checked<ExprId> {
    cx.require(&Gate::extension(&[EXT_buffer_reference2]), span, |_| {
        "arithmetic on a buffer reference".into()
    })?;
    let types = &cx.module.types;
    let ty = Type::Struct(id);
    let is_sized = !types[id].members.is_empty() && !types.contents(ty).any(Contents::UNSIZED);
    if !is_sized {
        return cx.fail(span, format!("{} has no fixed size to step by", cx.shown(ty)));
    }
    let align = types.reference_align(ty).expect("it is the block of a reference");
    let layout = Layout::of_block(types, ty).expect("a buffer block has a layout");
    let stride = round_up(layout.members(types, id).end, align);
    Ok(cx.module.add_scalar(Type::Vector(Scalar::I64, 1), stride.into(), span))
}

/// The distance in bytes that `count` blocks take. Fails unless `count` is an integer.
pub(super) fn reference_step(
    cx: &mut Context,
    id: StructId,
    count: ExprId,
    span: Span,
) -> Checked<ExprId> {
    let stride = reference_stride(cx, id, span)?;
    let is_integer = matches!(cx.module[count].ty, Type::Vector(scalar, 1) if scalar.is_integer());
    cx.refuse(!is_integer, span, "only an integer can be added to a buffer reference")?;
    let count = convert(cx, count, Type::UINT64);
    let stride = convert(cx, stride, Type::UINT64);
    Ok(cx.node(ExprKind::Binary(Multiply, count, stride), Type::UINT64, span))
}

pub(super) fn reference_arithmetic(
    cx: &mut Context,
    op: BinaryOp,
    left: ExprId,
    right: ExprId,
    span: Span,
) -> Checked<ExprId> {
    let a = cx.module[left].ty;
    let b = cx.module[right].ty;
    let long = Type::Vector(Scalar::I64, 1);
    let (ty, left, right) = match (a, b) {
        (Type::Reference(id), Type::Reference(_)) if op == Subtract && a == b => {
            let stride = reference_stride(cx, id, span)?;
            let [left, right] = [left, right].map(|reference| convert(cx, reference, long));
            let bytes = cx.node(ExprKind::Binary(Subtract, left, right), long, span);
            return Ok(cx.node(ExprKind::Binary(Divide, bytes, stride), long, span));
        }
        (Type::Reference(id), _) => {
            (a, convert(cx, left, Type::UINT64), reference_step(cx, id, right, span)?)
        }
        (_, Type::Reference(id)) if op == Add => {
            (b, reference_step(cx, id, left, span)?, convert(cx, right, Type::UINT64))
        }
        _ => return mismatch(cx, op.spelling(), a, b, span),
    };
    let address = cx.node(ExprKind::Binary(op, left, right), Type::UINT64, span);
    Ok(convert(cx, address, ty))
}

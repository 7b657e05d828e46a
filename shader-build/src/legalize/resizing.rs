//! Rewrites the calls of built-in functions that Vulkan has for 32-bit operands only.

use super::builder::scalar_of;
use super::wide_bits;
use crate::ir::fold::Folder;
use crate::ir::{Expr, ExprId, ExprKind, Module};
use crate::language::builtins::{BuiltInFunction, Pattern, Resizing};
use crate::language::{BinaryOp, Contents, Precision, Scalar, Type};

pub(super) fn compute_in_32_bits(module: &mut Module) {
    let mut calls = Vec::new();
    let mut rest = module.exprs.as_slice();
    while let [expr, later @ ..] = rest {
        if let ExprKind::BuiltIn(row @ BuiltInFunction { resizing: Some(_), .. }, list) = expr.kind
        {
            calls.push((ExprId((module.exprs.len() - rest.len()) as u32), row, list));
        }
        rest = later;
    }
    for (call, row, list) in calls {
        let arguments = module.list(list).to_vec();
        if row.resizing == Some(Resizing::Halves) {
            wide_bits::rewrite(module, call, row.name, arguments[0]);
        } else if let Some(resizing) = row.resizing_for(module[arguments[0]].ty) {
            module[call].kind = resized_call(module, row, resizing, arguments, module[call]);
        }
    }
}

/// What stands in for a call. Its first argument is a `T`.
fn resized_call(
    module: &mut Module,
    row: &'static BuiltInFunction,
    resizing: Resizing,
    mut arguments: Vec<ExprId>,
    call: Expr,
) -> ExprKind {
    if resizing == Resizing::Flat {
        // The other argument is evaluated for its effects, and the input gives the value.
        arguments.reverse();
        return ExprKind::Sequence(module.add_list(&arguments));
    }
    for (argument, parameter) in arguments.iter_mut().zip(row.parameters) {
        if let Pattern::Generic = parameter.pattern {
            *argument = widen(module, *argument, resizing);
        }
    }
    let list = module.add_list(&arguments);
    let wide = call.ty.with_scalar(scalar_of(call.ty).widened());
    ExprKind::Convert(module.add_expr(Expr {
        kind: ExprKind::BuiltIn(row, list),
        ty: wide,
        precision: Precision::High,
        ..call
    }))
}

fn widen(module: &mut Module, mut value: ExprId, resizing: Resizing) -> ExprId {
    let Expr { ty, span, .. } = module[value];
    let own = scalar_of(ty);
    let wide = ty.with_scalar(own.widened());
    let mut folder = Folder::new(Contents::SCALARS);
    if resizing == Resizing::LowBits && own.is_signed() {
        let unsigned = ty.with_scalar(Scalar::integer(own.width(), false));
        value = folder.node(module, ExprKind::Convert(value), unsigned, span);
    }
    value = folder.node(module, ExprKind::Convert(value), wide, span);
    // A `mediump` operand would make these relaxed, and let a GPU lose the high bits.
    module[value].precision = Precision::High;
    if resizing == Resizing::HighBits {
        let spare = module.add_scalar(Type::UINT, (32 - own.width()).into(), span);
        value =
            folder.node(module, ExprKind::Binary(BinaryOp::ShiftLeft, value, spare), wide, span);
    }
    value
}

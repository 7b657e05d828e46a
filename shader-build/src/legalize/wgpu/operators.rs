//! Operators and conversions that naga refuses or gets wrong for some types.

use crate::ir::BinaryOp::{ShiftLeft, ShiftRight, Subtract};
use crate::ir::{Expr, ExprId, ExprKind, Module, Scalar, Type, UnaryOp};
use crate::legalize::builder::Builder;

pub(super) fn respell(module: &mut Module) {
    for id in (0..module.exprs.len() as u32).map(ExprId) {
        let Expr { kind, ty: ty @ Type::Vector(scalar, _), span, .. } = module[id] else {
            continue;
        };
        let mut builder = Builder::new(module, span);
        let is_unsigned = scalar.is_integer() && !scalar.is_signed();
        module[id].kind = match kind {
            // WGSL cannot negate an unsigned integer.
            ExprKind::Unary(UnaryOp::Negate, operand) if is_unsigned => {
                ExprKind::Binary(Subtract, builder.bits(ty, 0), operand)
            }
            // naga extends the sign only if the result has one.
            ExprKind::Convert(operand)
                if scalar == Scalar::U64 && builder.ty(operand).scalar() == Some(Scalar::I32) =>
            {
                ExprKind::Convert(builder.cast(operand, Scalar::I64))
            }
            ExprKind::Binary(op @ (ShiftLeft | ShiftRight), value, count) => {
                ExprKind::Binary(op, value, shift_count(&mut builder, count))
            }
            ExprKind::Modify { op: op @ (ShiftLeft | ShiftRight), target, operand, yields_old } => {
                let operand = shift_count(&mut builder, operand);
                ExprKind::Modify { op, target, operand, yields_old }
            }
            other => other,
        };
    }
}

/// WGSL shifts by 32-bit counts only.
fn shift_count(builder: &mut Builder<'_>, count: ExprId) -> ExprId {
    let is_wide = builder.ty(count).scalar().is_some_and(|scalar| scalar.width() == 64);
    if is_wide { builder.cast(count, Scalar::U32) } else { count }
}

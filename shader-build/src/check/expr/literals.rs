//! Numbers and strings.

use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{ExprId, ExprKind, fold};
use crate::language::Extension::{EXT_abort, EXT_debug_printf};
use crate::language::builtins::arithmetic_gate;
use crate::language::{Gate, Scalar, Type};
use crate::source::diagnostic::Span;

pub(super) fn integer(cx: &mut Context, value: u64, scalar: Scalar, span: Span) -> Checked<ExprId> {
    let ty = Type::Vector(scalar, 1);
    if scalar.width() != 32 {
        require_literal(cx, scalar, span)?;
    }
    if scalar.width() < 64 && value >> scalar.width() != 0 {
        return cx.fail(span, format!("the literal is too large for {}", cx.shown(ty)));
    }
    Ok(cx.module.add_scalar(ty, fold::from_integer(scalar, value as i128), span))
}

pub(super) fn float(cx: &mut Context, value: f64, scalar: Scalar, span: Span) -> Checked<ExprId> {
    let ty = Type::Vector(scalar, 1);
    if !matches!(scalar, Scalar::F32) {
        require_literal(cx, scalar, span)?;
    }
    Ok(cx.module.add_scalar(ty, fold::from_real(scalar, value), span))
}

fn require_literal(cx: &mut Context, scalar: Scalar, span: Span) -> Checked {
    cx.require(&arithmetic_gate(scalar), span, |module| {
        format!("a literal of type {}", module.shown(Type::Vector(scalar, 1)))
    })
}

pub(super) fn string(cx: &mut Context, text: &str, span: Span) -> Checked<ExprId> {
    cx.require(&Gate::extension(&[EXT_debug_printf, EXT_abort]), span, |_| "a string".into())?;
    cx.refuse(text.contains('\0'), span, "a string cannot hold a null character")?;
    cx.module.strings.push(text.into());
    Ok(cx.node(ExprKind::String(cx.module.strings.len() as u32 - 1), Type::String, span))
}

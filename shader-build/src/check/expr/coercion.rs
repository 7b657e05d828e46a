//! Converts expressions, implicitly or on request.
//!
//! An 8- or 16-bit type is storage-only where the shader has the extension to load and store it,
//! but not the one to compute with it. Its values pass through the 32-bit type of their kind.

use super::conversions::converts;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{Expr, ExprId, ExprKind};
use crate::language::Scalar::F64;
use crate::language::{Precision, Type};
use crate::source::diagnostic::Report;

/// Converts without asking whether that is allowed.
pub(crate) fn convert(cx: &mut Context, mut expr: ExprId, to: Type) -> ExprId {
    let Expr { ty: from, span, .. } = cx.module[expr];
    if from == to || matches!(to, Type::Sampler { .. }) {
        return expr;
    }
    // A storage-only type converts only to and from the 32-bit type of its own kind.
    if let (Some(a), Some(b)) = (from.scalar(), to.scalar())
        && !matches!(to, Type::Cooperative(..))
    {
        for narrow in [a, b] {
            let wide = to.with_scalar(narrow.widened());
            if narrow.width() < 32
                && !narrow.is_encoded()
                && !cx.folder.arithmetic.has(narrow)
                && cx.module[expr].ty != wide
                && wide != to
            {
                expr = cx.node(ExprKind::Convert(expr), wide, span);
            }
        }
    }
    cx.node(ExprKind::Convert(expr), to, span)
}

/// Converts implicitly, or says what was expected.
pub(crate) fn coerce(cx: &mut Context, expr: ExprId, to: Type) -> Checked<ExprId> {
    let Expr { ty: from, span, .. } = cx.module[expr];
    if converts(&cx.dialect, from, to) {
        warn_of_widened_literal(cx, expr, to);
        return Ok(convert(cx, expr, to));
    }
    let mut report =
        Report::error(span, format!("expected {}, found {}", cx.shown(to), cx.shown(from)));
    match (from, to) {
        (Type::Vector(_, have), Type::Vector(_, want)) if have > want => {
            report = report.help(format!(
                "pick components with a swizzle, such as `.{}`",
                &"xyzw"[..want as usize]
            ));
        }
        (Type::Vector(..), Type::Vector(..)) | (Type::Matrix(..), Type::Matrix(..)) => {
            report = report.help(format!("convert it with `{}(...)`", cx.module.describe(to)));
        }
        _ => {}
    }
    Err(cx.report(report))
}

/// A literal without a suffix is a `float` even where a `double` is wanted. glslc keeps all its
/// digits there.
fn warn_of_widened_literal(cx: &mut Context, expr: ExprId, to: Type) {
    let Type::Vector(F64, _) = to else { return };
    let Expr { ty: Type::FLOAT, precision: Precision::None, span, .. } = cx.module[expr] else {
        return;
    };
    let Some(value) = cx.module.literal(expr).map(|bits| f32::from_bits(bits as u32)) else {
        return;
    };
    if span.start == span.end && value.to_string().parse() != Ok(f64::from(value)) {
        let report = Report::warning(
            span,
            "this literal is rounded to a `float` before it becomes a `double`",
        );
        cx.report(report.help("add the suffix `lf` to keep its digits"));
    }
}

/// Gives two operands one component type, if either converts to the other's.
pub(super) fn unify(cx: &mut Context, left: ExprId, right: ExprId) -> (ExprId, ExprId) {
    let a = cx.module[left].ty;
    let b = cx.module[right].ty;
    match (a, b) {
        (
            Type::Vector(x, _) | Type::Matrix(x, ..) | Type::Long(x, _),
            Type::Vector(y, _) | Type::Matrix(y, ..) | Type::Long(y, _),
        ) if x as u8 != y as u8 => {
            warn_of_widened_literal(cx, left, b);
            warn_of_widened_literal(cx, right, a);
            match (
                converts(&cx.dialect, a, a.with_scalar(y)),
                converts(&cx.dialect, b, b.with_scalar(x)),
            ) {
                (true, _) => (convert(cx, left, a.with_scalar(y)), right),
                (_, true) => (left, convert(cx, right, b.with_scalar(x))),
                _ => (left, right),
            }
        }
        _ => (left, right),
    }
}

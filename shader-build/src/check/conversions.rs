//! Implicit conversions and how they rank.

use super::{Checked, Checker};
use crate::ir::Scalar::{self, *};
use crate::ir::{Expr, ExprId, ExprKind, Precision, Type};
use crate::language::Extension::*;
use crate::language::builtins::SIZED_TYPES;
use crate::source::diagnostic::Report;

impl Checker<'_> {
    pub(super) fn scalar_converts(&self, from: Scalar, to: Scalar) -> bool {
        let is_widening = match (from.is_float(), to.is_float()) {
            _ if matches!(from, Bool) || matches!(to, Bool) => false,
            (true, false) => false,
            (true, true) => from.width() < to.width(),
            (false, true) => from.width() <= to.width(),
            (false, false) => {
                from.width() < to.width()
                    || from.width() == to.width() && from.is_signed() && !to.is_signed()
            }
        };
        let is_enabled = match (from, to) {
            _ if from.width() < 32 => false,
            _ if self.dialect.version.es => self.dialect.has(EXT_shader_implicit_conversions),
            (I32, U32) => self.dialect.version.number >= 400 || self.dialect.has(ARB_gpu_shader5),
            _ => true,
        };
        is_widening && (is_enabled || SIZED_TYPES.is_provided(&self.dialect))
    }

    /// Whether a value of one type can stand where the other is expected.
    pub(super) fn converts(&self, from: Type, to: Type) -> bool {
        match (from, to) {
            (Type::Vector(a, m), Type::Vector(b, n)) => {
                m == n && (a as u8 == b as u8 || self.scalar_converts(a, b))
            }
            (Type::Matrix(a, ..), Type::Matrix(b, ..)) => {
                from.with_scalar(b) == to && (a == b || self.scalar_converts(a, b))
            }
            // Whether a sampler compares is decided where it is combined with a texture.
            (Type::Sampler { .. }, Type::Sampler { .. }) => true,
            _ => from == to,
        }
    }

    /// Whether converting `from` to `a` is a better match than converting it to `b`.
    pub(super) fn is_better_conversion(from: Type, a: Type, b: Type) -> bool {
        let (Some(source), Some(first), Some(second)) = (from.scalar(), a.scalar(), b.scalar())
        else {
            return from == a && from != b;
        };
        let rank = |to: Scalar| match (source, to) {
            _ if source == to => 0,
            (I8 | U8 | I16 | U16, I32) | (F16, F32) | (F32, F64) => 1,
            _ => 2,
        };
        rank(first) < rank(second)
            || rank(first) == rank(second)
                && first.is_float()
                && second.is_float()
                && first.width() < second.width()
    }

    /// Converts without asking whether that is allowed.
    pub(super) fn converted(&mut self, mut expr: ExprId, to: Type) -> ExprId {
        let Expr { ty: from, span, .. } = self.module[expr];
        if from == to || matches!(to, Type::Sampler { .. }) {
            return expr;
        }
        // A storage-only type converts only to and from the 32-bit type of its own kind.
        if let (Some(a), Some(b), false) =
            (from.scalar(), to.scalar(), matches!(to, Type::Cooperative(..)))
        {
            for narrow in [a, b] {
                let wide = to.with_scalar(widened(narrow));
                if narrow.width() < 32
                    && !self.arithmetic.has(narrow)
                    && self.module[expr].ty != wide
                    && wide != to
                {
                    expr = self.node(ExprKind::Convert(expr), wide, span);
                }
            }
        }
        self.node(ExprKind::Convert(expr), to, span)
    }

    /// Converts implicitly, or says what was expected.
    pub(super) fn coerce(&mut self, expr: ExprId, to: Type) -> Checked<ExprId> {
        let Expr { ty: from, span, .. } = self.module[expr];
        if self.converts(from, to) {
            self.warn_of_widened_literal(expr, to);
            return Ok(self.converted(expr, to));
        }
        let mut report =
            Report::error(span, format!("expected {}, found {}", self.shown(to), self.shown(from)));
        match (from, to) {
            (Type::Vector(_, have), Type::Vector(_, want)) if have > want => {
                report = report.help(format!(
                    "pick components with a swizzle, such as `.{}`",
                    &"xyzw"[..want as usize]
                ));
            }
            (Type::Vector(..), Type::Vector(..)) | (Type::Matrix(..), Type::Matrix(..)) => {
                report =
                    report.help(format!("convert it with `{}(...)`", self.module.describe(to)));
            }
            _ => {}
        }
        Err(self.report(report))
    }

    /// A literal without a suffix is a `float` even where a `double` is wanted. glslc keeps all its digits there.
    fn warn_of_widened_literal(&mut self, expr: ExprId, to: Type) {
        let (Type::Vector(F64, _), Expr { ty: Type::FLOAT, precision: Precision::None, span, .. }) =
            (to, self.module[expr])
        else {
            return;
        };
        let Some(value) = self.module.literal(expr).map(|bits| f32::from_bits(bits as u32)) else {
            return;
        };
        if span.start == span.end && value.to_string().parse() != Ok(f64::from(value)) {
            let report = Report::warning(
                span,
                "this literal is rounded to a `float` before it becomes a `double`",
            );
            self.report(report.help("add the suffix `lf` to keep its digits"));
        }
    }

    /// Gives two operands one component type, if either converts to the other's.
    pub(super) fn unify(&mut self, left: ExprId, right: ExprId) -> (ExprId, ExprId) {
        let (a, b) = (self.module[left].ty, self.module[right].ty);
        match (a, b) {
            (
                Type::Vector(x, _) | Type::Matrix(x, ..),
                Type::Vector(y, _) | Type::Matrix(y, ..),
            ) if x as u8 != y as u8 => {
                self.warn_of_widened_literal(left, b);
                self.warn_of_widened_literal(right, a);
                match (self.scalar_converts(x, y), self.scalar_converts(y, x)) {
                    (true, _) => (self.converted(left, a.with_scalar(y)), right),
                    (_, true) => (left, self.converted(right, b.with_scalar(x))),
                    _ => (left, right),
                }
            }
            _ => (left, right),
        }
    }
}

/// The 32-bit type of the same kind.
pub(super) fn widened(scalar: Scalar) -> Scalar {
    if scalar.is_float() { F32 } else { Scalar::integer(32, scalar.is_signed()) }
}

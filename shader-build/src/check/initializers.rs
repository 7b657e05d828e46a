//! Initialisers, and the lists in braces that they may be.

use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Extension::{ARB_shading_language_420pack, EXT_null_initializer};
use crate::language::Gate;
use crate::source::diagnostic::Span;
use crate::syntax::ast;

impl Checker<'_> {
    /// The result has the type `ty`, with any missing array sizes filled in.
    pub(super) fn initializer(&mut self, ty: Type, id: ast::ExprId) -> Checked<ExprId> {
        let ast::Expr { ref kind, span } = self.ast.exprs[id.0 as usize];
        if let ast::ExprKind::List(items) = kind {
            return self.initializer_list(ty, items, span);
        }
        let value = self.value(id)?;
        let ty = self.sized_like(ty, self.module[value].ty);
        let value = self.coerce(value, ty)?;
        self.check_aggregate_use(ty, span, "initialised").map(|()| value)
    }

    fn initializer_list(&mut self, ty: Type, items: &[ast::ExprId], span: Span) -> Checked<ExprId> {
        if items.is_empty() {
            self.require(&Gate::extension(&[EXT_null_initializer]), span, |_| {
                "the initialiser `{}`".into()
            })?;
            self.check_first_class(ty, span, "initialised with `{}`")?;
            self.refuse(
                self.contents(ty).any(Contents::REFERENCE),
                span,
                "a buffer reference has no null value",
            )?;
            return Ok(self.node(ExprKind::Zero, ty, span));
        }
        self.require(&Gate::desktop(420).or(&[ARB_shading_language_420pack]), span, |_| {
            "an initialiser in braces".into()
        })?;
        if !matches!(ty, Type::Vector(_, 2..) | Type::Matrix(..) | Type::Array(_) | Type::Struct(_))
        {
            return self
                .fail(span, format!("{} cannot be initialised with a list", self.shown(ty)));
        }
        if self.module.types.length(ty) != Some(Length::Unsized) {
            self.check_part_count(ty, items.len(), span)?;
        }
        let mut parts = Vec::with_capacity(items.len());
        for (&item, index) in items.iter().zip(0..) {
            let part = self.initializer(self.module.types.part(ty, index), item)?;
            let is_zero = matches!(self.module[part].kind, ExprKind::Zero);
            self.refuse(is_zero, span, "`{}` can only be a whole initialiser")?;
            parts.push(part);
        }
        if ty.is_aggregate() {
            self.aggregate(ty, parts, span)
        } else {
            Ok(self.construct(ty, &parts, span))
        }
    }
}

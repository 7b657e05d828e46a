//! Initialisers, and the lists in braces that they may be.

use crate::check::Checker;
use crate::check::expr::coercion::coerce;
use crate::check::expr::constructors::{aggregate, check_part_count};
use crate::check::log::Checked;
use crate::check::types::{check_aggregate_use, check_first_class, sized_like};
use crate::ir::{ExprId, ExprKind, Length};
use crate::language::Extension::{ARB_shading_language_420pack, EXT_null_initializer};
use crate::language::{Contents, Gate, Type};
use crate::source::diagnostic::Span;
use crate::syntax::ast;

impl Checker<'_> {
    /// The result has the type `ty`, with any missing array sizes filled in.
    pub fn initializer(&mut self, ty: Type, id: ast::ExprId) -> Checked<ExprId> {
        let ast::Expr { ref kind, span } = self.ast.exprs[id.0 as usize];
        if let ast::ExprKind::List(items) = kind {
            return self.initializer_list(ty, items, span);
        }
        let value = self.value(id)?;
        let given = self.cx.module[value].ty;
        let ty = sized_like(&mut self.cx.module, ty, given);
        let value = coerce(self.cx, value, ty)?;
        check_aggregate_use(self.cx, ty, span, "initialised").map(|()| value)
    }

    fn initializer_list(&mut self, ty: Type, items: &[ast::ExprId], span: Span) -> Checked<ExprId> {
        if items.is_empty() {
            self.cx.require(&Gate::extension(&[EXT_null_initializer]), span, |_| {
                "the initialiser `{}`".into()
            })?;
            check_first_class(self.cx, ty, span, "initialised with `{}`")?;
            let message = "a buffer reference has no null value";
            self.cx.refuse(self.cx.contents(ty).any(Contents::REFERENCE), span, message)?;
            return Ok(self.cx.node(ExprKind::Zero, ty, span));
        }
        self.cx.require(&Gate::desktop(420).or(&[ARB_shading_language_420pack]), span, |_| {
            "an initialiser in braces".into()
        })?;
        if !matches!(
            ty,
            Type::Vector(_, 2..)
                | Type::Matrix(..)
                | Type::Long(..)
                | Type::Array(_)
                | Type::Struct(_)
        ) || self.cx.module.types.is_replicated(ty)
        {
            return self
                .cx
                .fail(span, format!("{} cannot be initialised with a list", self.cx.shown(ty)));
        }
        if self.cx.module.types.length(ty) != Some(Length::Unsized) {
            check_part_count(self.cx, ty, items.len(), span)?;
        }
        let mut parts = Vec::with_capacity(items.len());
        for (&item, index) in items.iter().zip(0..) {
            let part = self.initializer(self.cx.module.types.part(ty, index), item)?;
            let is_zero = matches!(self.cx.module[part].kind, ExprKind::Zero);
            self.cx.refuse(is_zero, span, "`{}` can only be a whole initialiser")?;
            parts.push(part);
        }
        if ty.is_aggregate() {
            aggregate(self.cx, ty, parts, span)
        } else {
            Ok(self.cx.construct(ty, &parts, span))
        }
    }
}

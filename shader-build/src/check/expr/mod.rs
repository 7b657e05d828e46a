//! Expressions. This file walks the tree, and the others hold the rules on checked operands.

pub(super) mod access;
pub(super) mod coercion;
pub(super) mod constructors;
pub(super) mod conversions;
mod literals;
mod operators;
pub(super) mod places;
mod references;
pub(super) mod swizzles;

use super::log::{Checked, Reported};
use super::scope::Meaning;
use super::types::check_first_class;
use super::{Checker, heap_layout};
use crate::ir::{Expr, ExprId, ExprKind, VariableId, fold};
use crate::language::{BinaryOp, Scalar, Type};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{self, Name};
use places::{check_readable, discarded};

impl Checker<'_> {
    /// Checks an expression without reading it, so it may name memory that is only written.
    pub fn expr(&mut self, id: ast::ExprId) -> Checked<ExprId> {
        use ast::ExprKind as Syntax;
        let ast::Expr { ref kind, span } = self.ast.exprs.as_slice()[id.0 as usize];
        match *kind {
            Syntax::Name(symbol) => self.name(Name { symbol, span }),
            Syntax::Bool(value) => Ok(self.cx.module.add_scalar(Type::BOOL, value.into(), span)),
            Syntax::Integer { value, unsigned, bits } => {
                literals::integer(self.cx, value, Scalar::integer(bits.into(), !unsigned), span)
            }
            Syntax::Float { value, scalar } => literals::float(self.cx, value, scalar, span),
            Syntax::String(ref text) => literals::string(self.cx, text, span),
            Syntax::Unary(op, operand) => {
                let operand = self.value(operand)?;
                operators::unary(self.cx, op, operand, span)
            }
            Syntax::Binary(first, ref rest) => self.binary_chain(first, rest),
            Syntax::Assign(op, target, value) => {
                let target = self.expr(target);
                let value = self.value(value);
                operators::assignment(self.cx, op, target?, value?, span)
            }
            Syntax::Conditional(condition, yes, no) => {
                let condition = self.condition(condition);
                let yes = self.value(yes);
                let no = self.value(no);
                operators::conditional(self.cx, condition?, yes?, no?, span)
            }
            Syntax::Comma(ref items) => self.comma(items, span),
            Syntax::Index(base, index) => {
                let base = self.expr(base);
                let index = self.value(index);
                access::element(self.cx, &mut self.sizes, base?, index?, span)
            }
            Syntax::Field(base, name) => {
                let base = self.expr(base)?;
                access::field(self.cx, base, name, span)
            }
            Syntax::Method(base, name, ref arguments) => {
                let base = self.expr(base)?;
                access::method(self.cx, base, name, arguments.len(), self.flow.body.is_none(), span)
            }
            Syntax::Call(name, ref arguments) => self.call(name, arguments, span),
            Syntax::Construct(ref specifier, ref arguments) => {
                let ty = self.specifier(specifier)?;
                let arguments = self.each(arguments, Self::value)?;
                constructors::constructor(self.cx, ty, arguments, span)
            }
            Syntax::NonUniform(value) => {
                let value = self.value(value)?;
                operators::nonuniform(self.cx, value, span)
            }
            Syntax::Intrinsic(..) | Syntax::IntrinsicId(_) => {
                self.cx.fail(span, "this can stand only among the operands of `spirv_type`")
            }
            Syntax::List(_) => self.cx.fail(span, "a list in braces can only be an initialiser"),
        }
    }

    /// An expression whose value is used.
    pub fn value(&mut self, id: ast::ExprId) -> Checked<ExprId> {
        let expr = self.expr(id)?;
        check_readable(self.cx, expr)?;
        Ok(expr)
    }

    /// Checks every expression, also after one has failed.
    pub fn each(
        &mut self,
        ids: &[ast::ExprId],
        check: fn(&mut Self, ast::ExprId) -> Checked<ExprId>,
    ) -> Checked<Vec<ExprId>> {
        let mut exprs = Vec::with_capacity(ids.len());
        let mut failure = None;
        for &id in ids {
            match check(self, id) {
                Ok(expr) => exprs.push(expr),
                Err(reported) => failure = Some(reported),
            }
        }
        failure.map_or(Ok(exprs), Err)
    }

    /// An expression that is evaluated for its effects alone.
    pub fn effect(&mut self, id: ast::ExprId) -> Checked<ExprId> {
        let expr = self.expr(id)?;
        if self.cx.module[expr].is_place { Ok(discarded(self.cx, expr)) } else { Ok(expr) }
    }

    pub fn name(&mut self, name: Name) -> Checked<ExprId> {
        match self.scopes.get(name.symbol) {
            Some(Meaning::Variable(id)) => self.named_variable(id, name.span),
            Some(Meaning::Member(id, index)) => {
                let block = self.named_variable(id, name.span)?;
                let ty = self.cx.module.types.part(self.cx.module[id].ty, index);
                let member = self.cx.node(ExprKind::Member(block, index), ty, name.span);
                Ok(heap_layout::resolve(self.cx, member))
            }
            Some(Meaning::Poisoned) => Err(Reported),
            Some(Meaning::Function) => self.cx.fail(
                name.span,
                format!("{} is a function, not a value", self.cx.quoted(name.symbol)),
            ),
            Some(Meaning::BlockName) => self.cx.fail(
                name.span,
                format!(
                    "{} is the name of a block, not of its instance",
                    self.cx.quoted(name.symbol)
                ),
            ),
            None if self.cx.text(name.symbol).starts_with("gl_") => self.built_in_name(name),
            Some(Meaning::Type(_)) | None => match self.scopes.type_named(self.cx, name)? {
                Some(_) => self.cx.fail(
                    name.span,
                    format!("{} is a type, not a value", self.cx.quoted(name.symbol)),
                ),
                None => Err(self.scopes.undeclared(self.cx, name, "the variable", &[])),
            },
        }
    }

    fn named_variable(&mut self, id: VariableId, span: Span) -> Checked<ExprId> {
        if let Some((stages, message)) = self.cx.module[id].storage.row().unusable {
            let is_unusable = stages.has(self.cx.dialect.stage);
            self.flow.refuse_if_reached(&mut self.cx.log, is_unusable, span, message)?;
        }
        Ok(self.cx.module.add_use(id, span))
    }

    fn binary_chain(
        &mut self,
        first: ast::ExprId,
        rest: &[(BinaryOp, ast::ExprId)],
    ) -> Checked<ExprId> {
        let mut left = self.value(first);
        for &(op, right) in rest {
            left = match (left, self.value(right)) {
                (Ok(left), Ok(right)) => {
                    let span = self.cx.module[left].span.to(self.cx.module[right].span);
                    operators::binary(self.cx, op, left, right, span)
                }
                (Err(reported), _) | (_, Err(reported)) => Err(reported),
            };
        }
        left
    }

    fn comma(&mut self, items: &[ast::ExprId], span: Span) -> Checked<ExprId> {
        let (&last, before) = items.split_last().expect("a comma has operands");
        let items = self.each(before, Self::effect);
        let last = self.value(last);
        let mut items = items?;
        let last = last?;
        let Expr { ty, precision, .. } = self.cx.module[last];
        check_first_class(self.cx, ty, span, "the result of a comma")?;
        items.push(last);
        let list = self.cx.module.add_list(&items);
        let sequence = self.cx.node(ExprKind::Sequence(list), ty, span);
        self.cx.module[sequence].precision = precision;
        Ok(sequence)
    }

    pub fn condition(&mut self, id: ast::ExprId) -> Checked<ExprId> {
        let expr = self.value(id)?;
        match self.cx.module[expr] {
            Expr { ty: Type::BOOL, .. } => Ok(expr),
            Expr { ty, span, .. } => self
                .cx
                .fail(span, format!("a condition must be a `bool`, not {}", self.cx.shown(ty))),
        }
    }

    pub fn integer_constant(&mut self, id: ast::ExprId, what: &str) -> Checked<i128> {
        let expr = self.value(id)?;
        match (self.cx.module[expr].ty, self.cx.module.literal(expr)) {
            (Type::Vector(scalar, 1), Some(bits)) if scalar.is_integer() => {
                Ok(fold::integer(scalar, bits))
            }
            _ => self.cx.fail(
                self.cx.module[expr].span,
                format!("{what} must be a constant integer expression"),
            ),
        }
    }
}

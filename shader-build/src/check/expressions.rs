//! Expressions: the dispatch on their kind, names and literals.

use super::scope::Meaning;
use super::{Checked, Checker, Reported};
use crate::ir::fold;
use crate::ir::*;
use crate::language::Extension::EXT_debug_printf;
use crate::language::builtins::arithmetic_gate;
use crate::language::{Gate, Stage};
use crate::source::diagnostic::Span;
use crate::syntax::ast::{self, ExprKind as Syntax, Name};

impl Checker<'_> {
    /// An expression that may be only named, not read.
    pub(super) fn expr(&mut self, id: ast::ExprId) -> Checked<ExprId> {
        let ast::Expr { ref kind, span } = self.ast.exprs.as_slice()[id.0 as usize];
        match *kind {
            Syntax::Name(symbol) => self.name(Name { symbol, span }),
            Syntax::Bool(value) => Ok(self.scalar_constant(Type::BOOL, value.into(), span)),
            Syntax::Integer { value, unsigned, bits, .. } => {
                self.integer(value, Scalar::integer(bits.into(), !unsigned), span)
            }
            Syntax::Float { value, bits } => self.float(value, bits, span),
            Syntax::String(ref text) => self.string(text, span),
            Syntax::Unary(op, operand) => self.unary(op, operand, span),
            Syntax::Binary(first, ref rest) => self.binary_chain(first, rest),
            Syntax::Assign(op, target, value) => self.assignment(op, target, value, span),
            Syntax::Conditional(condition, yes, no) => self.conditional(condition, yes, no, span),
            Syntax::Comma(ref items) => self.comma(items, span),
            Syntax::Index(base, index) => self.index(base, index, span),
            Syntax::Field(base, name) => {
                self.expr(base).and_then(|base| self.field(base, name, span))
            }
            Syntax::Method(base, name, ref arguments) => self.method(base, name, arguments, span),
            Syntax::Call(name, ref arguments) => self.call(name, arguments, span),
            Syntax::Construct(ref specifier, ref arguments) => {
                self.specifier(specifier).and_then(|ty| self.constructor(ty, arguments, span))
            }
            Syntax::NonUniform(value) => self.nonuniform(value, span),
            Syntax::List(_) => self.fail(span, "a list in braces can only be an initialiser"),
        }
    }

    /// An expression whose value is used.
    pub(super) fn value(&mut self, id: ast::ExprId) -> Checked<ExprId> {
        let expr = self.expr(id)?;
        self.check_readable(expr)?;
        Ok(expr)
    }

    /// Checks every expression, also after one has failed.
    pub(super) fn each(
        &mut self,
        ids: &[ast::ExprId],
        check: fn(&mut Self, ast::ExprId) -> Checked<ExprId>,
    ) -> Checked<Vec<ExprId>> {
        let (mut exprs, mut failure) = (Vec::with_capacity(ids.len()), None);
        for &id in ids {
            match check(self, id) {
                Ok(expr) => exprs.push(expr),
                Err(reported) => failure = Some(reported),
            }
        }
        failure.map_or(Ok(exprs), Err)
    }

    /// An expression that is evaluated for its effects alone.
    pub(super) fn effect(&mut self, id: ast::ExprId) -> Checked<ExprId> {
        let expr = self.expr(id)?;
        if self.module[expr].is_place { Ok(self.discarded(expr)) } else { Ok(expr) }
    }

    /// What is left of a place that nothing reads: its indices, which may have effects.
    fn discarded(&mut self, mut place: ExprId) -> ExprId {
        let (span, mut effects) = (self.module[place].span, Vec::new());
        loop {
            match self.module[place].kind {
                ExprKind::Index(base, index) => (place, _) = (base, effects.insert(0, index)),
                ExprKind::Member(base, _)
                | ExprKind::Swizzle(base, _)
                | ExprKind::NonUniform(base) => place = base,
                ExprKind::Dereference(address) => break effects.insert(0, address),
                _ => break,
            }
        }
        let list = self.module.add_list(&effects);
        self.node(ExprKind::Sequence(list), Type::Void, span)
    }

    pub(super) fn name(&mut self, name: Name) -> Checked<ExprId> {
        match self.scopes.get(name.symbol) {
            Some(Meaning::Variable(id)) => self.named_variable(id, name.span),
            Some(Meaning::Member(id, index)) => {
                let block = self.named_variable(id, name.span)?;
                let ty = self.module.types.part(self.module[id].ty, index);
                Ok(self.node(ExprKind::Member(block, index), ty, name.span))
            }
            Some(Meaning::Poisoned) => Err(Reported),
            Some(Meaning::Function) => self.fail(
                name.span,
                format!("{} is a function, not a value", self.quoted(name.symbol)),
            ),
            Some(Meaning::BlockName) => self.fail(
                name.span,
                format!("{} is the name of a block, not of its instance", self.quoted(name.symbol)),
            ),
            None if self.text(name.symbol).starts_with("gl_") => self.built_in_name(name),
            Some(Meaning::Type(_)) | None => match self.type_named(name)? {
                Some(_) => self.fail(
                    name.span,
                    format!("{} is a type, not a value", self.quoted(name.symbol)),
                ),
                None => Err(self.undeclared(name, "the variable", &[])),
            },
        }
    }

    fn named_variable(&mut self, id: VariableId, span: Span) -> Checked<ExprId> {
        // An any-hit shader traces no rays, but may include a file that declares a payload.
        if let (Stage::AnyHit, Storage::RayPayload) = (self.dialect.stage, self.module[id].storage)
        {
            self.refuse_if_reached(
                true,
                span,
                "an any-hit shader can use only its `rayPayloadInEXT`",
            )?;
        }
        Ok(self.variable_expr(id, span))
    }

    fn integer(&mut self, value: u64, scalar: Scalar, span: Span) -> Checked<ExprId> {
        let ty = Type::Vector(scalar, 1);
        if scalar.width() != 32 {
            self.require(&arithmetic_gate(scalar), span, |checker| {
                format!("a literal of type {}", checker.shown(ty))
            })?;
        }
        if scalar.width() < 64 && value >> scalar.width() != 0 {
            return self.fail(span, format!("the literal is too large for {}", self.shown(ty)));
        }
        Ok(self.scalar_constant(ty, fold::from_integer(scalar, value as i128), span))
    }

    fn float(&mut self, value: f64, bits: u8, span: Span) -> Checked<ExprId> {
        let scalar = match bits {
            32 => {
                return Ok(self.scalar_constant(
                    Type::FLOAT,
                    fold::from_real(Scalar::F32, value),
                    span,
                ));
            }
            16 => Scalar::F16,
            _ => Scalar::F64,
        };
        let ty = Type::Vector(scalar, 1);
        self.require(&arithmetic_gate(scalar), span, |checker| {
            format!("a literal of type {}", checker.shown(ty))
        })?;
        Ok(self.scalar_constant(ty, fold::from_real(scalar, value), span))
    }

    fn string(&mut self, text: &str, span: Span) -> Checked<ExprId> {
        self.require(&Gate::extension(&[EXT_debug_printf]), span, |_| "a string".into())?;
        self.refuse(text.contains('\0'), span, "a string cannot hold a null character")?;
        self.module.strings.push(text.into());
        Ok(self.node(ExprKind::String(self.module.strings.len() as u32 - 1), Type::String, span))
    }

    fn comma(&mut self, items: &[ast::ExprId], span: Span) -> Checked<ExprId> {
        let Some((&last, before)) = items.split_last() else { return Err(Reported) };
        let (items, last) = (self.each(before, Self::effect), self.value(last));
        let (mut items, last) = (items?, last?);
        let Expr { ty, precision, .. } = self.module[last];
        self.check_first_class(ty, span, "the result of a comma")?;
        items.push(last);
        let list = self.module.add_list(&items);
        let sequence = self.node(ExprKind::Sequence(list), ty, span);
        self.module[sequence].precision = precision;
        Ok(sequence)
    }

    /// Refuses a type whose values cannot be held or copied.
    pub(super) fn check_first_class(&mut self, ty: Type, span: Span, what: &str) -> Checked {
        let is_block =
            matches!(ty, Type::Struct(_) | Type::Array(_)) && self.module.types.block(ty).is_some();
        match is_block
            || matches!(ty, Type::String)
            || self.contents(ty).any(Contents::OPAQUE.or(Contents::UNSIZED))
        {
            true => self.fail(span, format!("{} cannot be {what}", self.shown(ty))),
            false => Ok(()),
        }
    }

    /// The value without its being assignable.
    pub(super) fn rvalue(&mut self, expr: ExprId) -> ExprId {
        let Expr { ty, span, is_place: true, .. } = self.module[expr] else { return expr };
        let list = self.module.add_list(&[expr]);
        self.node(ExprKind::Sequence(list), ty, span)
    }

    fn nonuniform(&mut self, value: ast::ExprId, span: Span) -> Checked<ExprId> {
        let value = self.value(value)?;
        self.refuse(
            matches!(self.module[value].ty, Type::Void | Type::String),
            span,
            "`nonuniformEXT` needs a value",
        )?;
        let expr = self.node(ExprKind::NonUniform(value), self.module[value].ty, span);
        if !self.module[expr].is_constant() {
            self.module[expr].keywords = self.module[expr].keywords.with(Keyword::NonUniform);
        }
        Ok(expr)
    }

    pub(super) fn condition(&mut self, id: ast::ExprId) -> Checked<ExprId> {
        let expr = self.value(id)?;
        match self.module[expr] {
            Expr { ty: Type::BOOL, .. } => Ok(expr),
            Expr { ty, span, .. } => {
                self.fail(span, format!("a condition must be a `bool`, not {}", self.shown(ty)))
            }
        }
    }

    pub(super) fn integer_constant(&mut self, id: ast::ExprId, what: &str) -> Checked<i128> {
        let expr = self.value(id)?;
        match (self.module[expr].ty, self.module.literal(expr)) {
            (Type::Vector(scalar, 1), Some(bits)) if scalar.is_integer() => {
                Ok(fold::integer(scalar, bits))
            }
            _ => self.fail(
                self.module[expr].span,
                format!("{what} must be a constant integer expression"),
            ),
        }
    }
}

//! Statements.

pub(super) mod attributes;

use rustc_hash::FxHashMap;

use super::Checker;
use super::context::Context;
use super::expr::coercion::{coerce, convert};
use super::flow::Enclosure;
use super::log::Checked;
use crate::ir::{Case, Expr, ExprId, Loop, Statement, fold};
use crate::language::{Gate, Jump, JumpKind, Scalar, Type};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{self, Attribute, Condition};
use attributes::selection_control;

/// SPIR-V's limit.
const MAX_CASES: usize = 16_383;

impl Checker<'_> {
    pub fn statements(&mut self, statements: &[ast::Statement], block: &mut Vec<Statement>) {
        for statement in statements {
            let _ = self.statement(statement, block);
        }
    }

    fn statement(&mut self, statement: &ast::Statement, block: &mut Vec<Statement>) -> Checked {
        use ast::StatementKind as Syntax;
        let span = statement.span;
        self.advance(span);
        let checked = match &statement.kind {
            Syntax::Empty => return Ok(()),
            Syntax::Expr(expr) if self.is_bare_type(*expr) => return Ok(()),
            Syntax::Expr(expr) => Statement::Expr(self.effect(*expr)?),
            Syntax::Declaration(declaration) => return self.declaration(declaration, block),
            Syntax::Compound(statements) => {
                let outer = self.scopes.enter();
                let mut body = Vec::with_capacity(statements.len());
                self.statements(statements, &mut body);
                self.scopes.leave(outer);
                Statement::Scope(body, span)
            }
            Syntax::If { arms, otherwise, attributes } => {
                self.if_statement(arms, otherwise.as_deref(), attributes)?
            }
            Syntax::Switch { selector, body, attributes } => {
                self.switch(*selector, body, attributes)?
            }
            Syntax::Label(_) => {
                return self.cx.fail(span, "a label must stand directly in a `switch`");
            }
            Syntax::Loop(syntax) => {
                let mut scope = Vec::with_capacity(3);
                let check = |checker: &mut Self| checker.loop_statement(syntax, &mut scope);
                let checked = self.nested(Enclosure::LOOP, check)?;
                scope.push(checked);
                Statement::Scope(scope, span)
            }
            Syntax::Return(value) => self.return_statement(*value, span)?,
            Syntax::Jump(jump) => {
                jump_statement(self.cx, self.flow.statement_body().enclosure, *jump, span)?
            }
        };
        block.push(checked);
        Ok(())
    }

    /// `float;` declares nothing, but is allowed.
    fn is_bare_type(&mut self, expr: ast::ExprId) -> bool {
        let ast::Expr { kind: ast::ExprKind::Name(symbol), span } = self.ast.exprs[expr.0 as usize]
        else {
            return false;
        };
        !matches!(self.scopes.type_named(self.cx, ast::Name { symbol, span }), Ok(None))
    }

    /// Checks what a statement of control flow encloses, in a scope of its own.
    fn nested<T>(&mut self, enclosure: Enclosure, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer_scope = self.scopes.enter();
        let body = self.flow.statement_body();
        let outer = body.enclosure;
        body.enclosure = enclosure.within(outer);
        let result = check(self);
        self.flow.statement_body().enclosure = outer;
        self.scopes.leave(outer_scope);
        result
    }

    fn branch(&mut self, statement: &ast::Statement) -> Vec<Statement> {
        let mut block = Vec::new();
        let _ = self.nested(Enclosure::IF, |checker| checker.statement(statement, &mut block));
        block
    }

    fn if_statement(
        &mut self,
        arms: &[(ast::ExprId, ast::Statement)],
        otherwise: Option<&ast::Statement>,
        attributes: &[Attribute],
    ) -> Checked<Statement> {
        let checked: Vec<_> = arms
            .iter()
            .map(|(condition, body)| (self.condition(*condition), self.branch(body)))
            .collect();
        let otherwise = otherwise.map_or(Vec::new(), |body| self.branch(body));
        let arms = checked
            .into_iter()
            .map(|(condition, body)| Ok((condition?, body)))
            .collect::<Checked<_>>()?;
        Ok(Statement::If { arms, otherwise, control: selection_control(self.cx, attributes)? })
    }

    fn switch(
        &mut self,
        selector: ast::ExprId,
        body: &[ast::Statement],
        attributes: &[Attribute],
    ) -> Checked<Statement> {
        let mut selector = self.value(selector)?;
        let scalar = match self.cx.module[selector] {
            Expr { ty: Type::Vector(scalar, 1), .. } if scalar.is_integer() => {
                Scalar::integer(scalar.width().max(32), scalar.is_signed())
            }
            Expr { ty, span, .. } => {
                return self
                    .cx
                    .fail(span, format!("a `switch` needs an integer, not {}", self.cx.shown(ty)));
            }
        };
        selector = convert(self.cx, selector, Type::Vector(scalar, 1));
        let cases = self.nested(Enclosure::SWITCH, |checker| checker.cases(scalar, body))?;
        if let Some(ast::Statement { kind: ast::StatementKind::Label(_), span }) = body.last() {
            let is_error = !self.cx.dialect.since(440, 310) || self.cx.dialect.since(460, 320);
            let report = if is_error { Report::error } else { Report::glslc_warning };
            self.cx
                .report(report(*span, "the last label of a `switch` needs a statement after it"));
        }
        Ok(Statement::Switch { selector, cases, control: selection_control(self.cx, attributes)? })
    }

    fn cases(&mut self, scalar: Scalar, body: &[ast::Statement]) -> Checked<Vec<Case>> {
        let mut cases = Vec::<Case>::new();
        let mut labels = FxHashMap::default();
        let mut follows_label = false;
        for statement in body {
            let span = statement.span;
            let is_label = matches!(statement.kind, ast::StatementKind::Label(_));
            if is_label && !follows_label {
                cases.push(Case::default());
            }
            follows_label = is_label;
            let Some(case) = cases.last_mut() else {
                return self.cx.fail(span, "a statement in a `switch` must follow a label");
            };
            let ast::StatementKind::Label(label) = statement.kind else {
                let _ = self.statement(statement, &mut case.body);
                continue;
            };
            let Ok(value) =
                label.map(|value| self.integer_constant(value, "a `case` label")).transpose()
            else {
                continue;
            };
            let value = value.map(|value| fold::from_integer(scalar, value));
            if let Some(earlier) = labels.insert(value, span) {
                self.cx.report(
                    Report::error(span, "the `switch` already has this label")
                        .related(earlier, "first used here"),
                );
            }
            if labels.len() > MAX_CASES {
                return self
                    .cx
                    .fail(span, format!("more labels than SPIR-V's limit of {MAX_CASES}"));
            }
            case.values.extend(value);
            case.is_default |= value.is_none();
        }
        Ok(cases)
    }

    /// The loop's first clause, and a declaration in its condition, go to `block`.
    fn loop_statement(
        &mut self,
        syntax: &ast::Loop,
        block: &mut Vec<Statement>,
    ) -> Checked<Statement> {
        let mut body = Vec::new();
        let tests_first = syntax.tests_first;
        if !tests_first {
            body = self.branch(&syntax.body);
        }
        if let Some(init) = &syntax.init {
            let _ = self.statement(init, block);
        }
        let condition = syntax
            .condition
            .as_ref()
            .map(|condition| self.loop_condition(condition, block))
            .transpose();
        let step = syntax.step.map(|step| self.effect(step)).transpose();
        // The body of a `for` or `while` shares the scope of its header.
        match &syntax.body.kind {
            _ if !tests_first => {}
            ast::StatementKind::Compound(statements) => self.statements(statements, &mut body),
            _ => self.statements(std::slice::from_ref(&syntax.body), &mut body),
        }
        let controls = self.loop_controls(&syntax.attributes)?;
        Ok(Statement::Loop(Box::new(Loop {
            condition: condition?,
            step: step?,
            body,
            tests_first,
            controls,
        })))
    }

    fn loop_condition(
        &mut self,
        condition: &Condition,
        block: &mut Vec<Statement>,
    ) -> Checked<ExprId> {
        let (ty, declarator) = match condition {
            Condition::Expr(expr) => return self.condition(*expr),
            Condition::Declaration(ty, declarator) => (ty, declarator),
        };
        self.variables(ty, std::slice::from_ref(declarator), block)?;
        let value = match block.pop_if(|last| matches!(last, Statement::Expr(_))) {
            Some(Statement::Expr(assignment)) => assignment,
            _ => self.name(declarator.name)?,
        };
        self.cx
            .refuse(
                self.cx.module[value].ty != Type::BOOL,
                declarator.name.span,
                "a condition must be a `bool`",
            )
            .map(|()| value)
    }

    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) -> Checked<Statement> {
        let body = self.flow.statement_body();
        body.has_returned = true;
        let function = body.function;
        let value = match (value, self.cx.module[function].result) {
            (None, Type::Void) => return Ok(Statement::Return(None, span)),
            (None, result) => {
                return self
                    .cx
                    .fail(span, format!("this function must return {}", self.cx.shown(result)));
            }
            (Some(_), Type::Void) => {
                return self.cx.fail(span, "a `void` function cannot return a value");
            }
            (Some(value), result) => {
                self.value(value).and_then(|value| coerce(self.cx, value, result))?
            }
        };
        self.cx.module[function].results.push(value);
        Ok(Statement::Return(Some(value), span))
    }
}

fn jump_statement(
    cx: &mut Context,
    enclosure: Enclosure,
    jump: Jump,
    span: Span,
) -> Checked<Statement> {
    let Enclosure { can_break, can_continue, .. } = enclosure;
    let row = jump.row();
    match row.kind {
        JumpKind::Break => {
            cx.refuse(!can_break, span, "`break` must be inside a loop or a `switch`")?
        }
        JumpKind::Continue => cx.refuse(!can_continue, span, "`continue` must be inside a loop")?,
        JumpKind::Terminator(_) | JumpKind::Effect(_) => {
            cx.require(&Gate::ALWAYS.only(row.stages), span, |_| "this statement".into())?
        }
    }
    Ok(Statement::Jump(jump, span))
}

//! Statements.

use rustc_hash::FxHashMap;
use spirv::{LoopControl, SelectionControl};

use super::{Checked, Checker, Reported};
use crate::ir::fold;
use crate::ir::*;
use crate::language::Extension::*;
use crate::language::builtins::FRAGMENT;
use crate::language::{Gate, Stage, Stages};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{self, Attribute, Condition, StatementKind as Syntax};

/// SPIR-V's limit.
const MAX_CASES: usize = 16_383;
const ATTRIBUTES: Gate =
    Gate::extension(&[EXT_control_flow_attributes, EXT_control_flow_attributes2]);

/// Where in a function the checker is.
pub(super) struct Body {
    pub function: FunctionId,
    /// How many conditional statements and loops enclose it.
    pub nesting: u32,
    pub has_returned: bool,
    can_break: bool,
    can_continue: bool,
}

impl Body {
    pub fn new(function: FunctionId) -> Self {
        Self { function, nesting: 0, has_returned: false, can_break: false, can_continue: false }
    }
}

impl Checker<'_> {
    pub(super) fn statements(&mut self, statements: &[ast::Statement], block: &mut Vec<Statement>) {
        for statement in statements {
            let _ = self.statement(statement, block);
        }
    }

    fn statement(&mut self, statement: &ast::Statement, block: &mut Vec<Statement>) -> Checked {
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
                return self.fail(span, "a label must stand directly in a `switch`");
            }
            Syntax::Loop(syntax) => {
                let mut scope = Vec::with_capacity(3);
                let check = |checker: &mut Self| checker.loop_statement(syntax, &mut scope);
                let checked = self.nested(Some((true, true)), check)?;
                scope.push(checked);
                Statement::Scope(scope, span)
            }
            Syntax::Return(value) => self.return_statement(*value, span)?,
            Syntax::Jump(jump) => self.jump(*jump, span)?,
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
        !matches!(self.type_named(ast::Name { symbol, span }), Ok(None))
    }

    /// Checks something in a scope of its own under control flow. `jumps` says whether `break` and `continue` become valid.
    fn nested<T>(&mut self, jumps: Option<(bool, bool)>, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer_scope = self.scopes.enter();
        let outer = self.body.as_mut().map(|body| {
            let (outer, (breaks, continues)) =
                ((body.can_break, body.can_continue), jumps.unwrap_or_default());
            (body.can_break, body.can_continue, body.nesting) =
                (outer.0 || breaks, outer.1 || continues, body.nesting + 1);
            outer
        });
        let result = check(self);
        if let (Some(body), Some(outer)) = (&mut self.body, outer) {
            ((body.can_break, body.can_continue), body.nesting) = (outer, body.nesting - 1);
        }
        self.scopes.leave(outer_scope);
        result
    }

    fn branch(&mut self, statement: &ast::Statement) -> Vec<Statement> {
        let mut block = Vec::new();
        let _ = self.nested(None, |checker| checker.statement(statement, &mut block));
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
        Ok(Statement::If { arms, otherwise, control: self.selection_control(attributes)? })
    }

    fn switch(
        &mut self,
        selector: ast::ExprId,
        body: &[ast::Statement],
        attributes: &[Attribute],
    ) -> Checked<Statement> {
        let mut selector = self.value(selector)?;
        let scalar = match self.module[selector] {
            Expr { ty: Type::Vector(scalar, 1), .. } if scalar.is_integer() => {
                Scalar::integer(scalar.width().max(32), scalar.is_signed())
            }
            Expr { ty, span, .. } => {
                return self
                    .fail(span, format!("a `switch` needs an integer, not {}", self.shown(ty)));
            }
        };
        selector = self.converted(selector, Type::Vector(scalar, 1));
        let cases = self.nested(Some((true, false)), |checker| checker.cases(scalar, body))?;
        if let Some(ast::Statement { kind: Syntax::Label(_), span }) = body.last() {
            let is_error = !self.dialect.since(440, 310) || self.dialect.since(460, 320);
            let report = if is_error { Report::error } else { Report::glslc_warning };
            self.report(report(*span, "the last label of a `switch` needs a statement after it"));
        }
        Ok(Statement::Switch { selector, cases, control: self.selection_control(attributes)? })
    }

    fn cases(&mut self, scalar: Scalar, body: &[ast::Statement]) -> Checked<Vec<Case>> {
        let (mut cases, mut labels, mut follows_label) =
            (Vec::<Case>::new(), FxHashMap::default(), false);
        for statement in body {
            let span = statement.span;
            if matches!(statement.kind, Syntax::Label(_)) && !follows_label {
                cases.push(Case::default());
            }
            follows_label = matches!(statement.kind, Syntax::Label(_));
            let Some(case) = cases.last_mut() else {
                return self.fail(span, "a statement in a `switch` must follow a label");
            };
            let Syntax::Label(label) = statement.kind else {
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
                self.report(
                    Report::error(span, "the `switch` already has this label")
                        .related(earlier, "first used here"),
                );
            }
            if labels.len() > MAX_CASES {
                return self.fail(span, format!("more labels than SPIR-V's limit of {MAX_CASES}"));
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
        let (mut body, tests_first) = (Vec::new(), syntax.tests_first);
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
            Syntax::Compound(statements) => self.statements(statements, &mut body),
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
        self.refuse(
            self.module[value].ty != Type::BOOL,
            declarator.name.span,
            "a condition must be a `bool`",
        )
        .map(|()| value)
    }

    fn selection_control(&mut self, attributes: &[Attribute]) -> Checked<SelectionControl> {
        let mut control = SelectionControl::NONE;
        for attribute in attributes {
            self.require(&ATTRIBUTES, attribute.name.span, |_| "an attribute".into())?;
            match (self.text(attribute.name.symbol), attribute.arguments.len()) {
                ("flatten", 0) => control = SelectionControl::FLATTEN,
                ("dont_flatten" | "branch", 0) => control = SelectionControl::DONT_FLATTEN,
                _ => self.ignore_attribute(attribute),
            }
        }
        Ok(control)
    }

    /// A later hint replaces an earlier one that it contradicts.
    fn loop_controls(
        &mut self,
        attributes: &[Attribute],
    ) -> Checked<Vec<(LoopControl, Option<u32>)>> {
        use LoopControl as C;
        let mut controls: Vec<(C, Option<u32>)> = Vec::new();
        for attribute in attributes {
            let span = attribute.name.span;
            self.require(&ATTRIBUTES, span, |_| "an attribute".into())?;
            let (control, rivals) =
                match (self.text(attribute.name.symbol), attribute.arguments.len()) {
                    ("unroll", 0) => (C::UNROLL, C::DONT_UNROLL),
                    ("dont_unroll" | "loop", 0) => {
                        (C::DONT_UNROLL, C::UNROLL | C::PEEL_COUNT | C::PARTIAL_COUNT)
                    }
                    ("dependency_infinite", 0) => (C::DEPENDENCY_INFINITE, C::DEPENDENCY_LENGTH),
                    ("dependency_length", 1) => (C::DEPENDENCY_LENGTH, C::DEPENDENCY_INFINITE),
                    ("min_iterations", 1) => (C::MIN_ITERATIONS, C::NONE),
                    ("max_iterations", 1) => (C::MAX_ITERATIONS, C::NONE),
                    ("iteration_multiple", 1) => (C::ITERATION_MULTIPLE, C::NONE),
                    ("peel_count", 1) => (C::PEEL_COUNT, C::DONT_UNROLL),
                    ("partial_count", 1) => (C::PARTIAL_COUNT, C::DONT_UNROLL),
                    _ => {
                        self.ignore_attribute(attribute);
                        continue;
                    }
                };
            let operand = attribute
                .arguments
                .first()
                .map(|&value| self.integer_constant(value, "an attribute's value"))
                .transpose()?;
            let lowest =
                i128::from(control.intersects(C::DEPENDENCY_LENGTH | C::ITERATION_MULTIPLE));
            let is_out_of_range =
                operand.is_some_and(|value| value < lowest || value > u32::MAX.into());
            self.refuse(is_out_of_range, span, "the attribute's value is out of range")?;
            controls.retain(|known| !known.0.intersects(rivals | control));
            controls.push((control, operand.map(|value| value as u32)));
        }
        controls.sort_by_key(|control| control.0.bits());
        Ok(controls)
    }

    fn return_statement(&mut self, value: Option<ast::ExprId>, span: Span) -> Checked<Statement> {
        let Some(body) = &mut self.body else { return Err(Reported) };
        body.has_returned = true;
        let function = body.function;
        let value = match (value, self.module[function].result) {
            (None, Type::Void) => return Ok(Statement::Return(None, span)),
            (None, result) => {
                return self
                    .fail(span, format!("this function must return {}", self.shown(result)));
            }
            (Some(_), Type::Void) => {
                return self.fail(span, "a `void` function cannot return a value");
            }
            (Some(value), result) => {
                self.value(value).and_then(|value| self.coerce(value, result))?
            }
        };
        self.module[function].results.push(value);
        Ok(Statement::Return(Some(value), span))
    }

    fn jump(&mut self, jump: Jump, span: Span) -> Checked<Statement> {
        let Some(&Body { can_break, can_continue, .. }) = self.body.as_ref() else {
            return Err(Reported);
        };
        match jump {
            Jump::Break => {
                self.refuse(!can_break, span, "`break` must be inside a loop or a `switch`")?
            }
            Jump::Continue => {
                self.refuse(!can_continue, span, "`continue` must be inside a loop")?
            }
            Jump::Discard | Jump::Demote | Jump::TerminateInvocation => {
                self.require(&Gate::ALWAYS.only(FRAGMENT), span, |_| "this statement".into())?
            }
            Jump::IgnoreIntersection | Jump::TerminateRay => {
                self.require(&Gate::ALWAYS.only(Stages::of(&[Stage::AnyHit])), span, |_| {
                    "this statement".into()
                })?;
            }
        }
        Ok(Statement::Jump(jump, span))
    }
}

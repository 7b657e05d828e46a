//! Statements. Code after a jump is left out.

use spirv::{Op, SelectionControl};

use super::FunctionWriter;
use crate::ir::{Case, ExprId, Jump, Loop, Statement};
use crate::language::JumpKind;
use crate::lower::debug_info::Event;
use crate::lower::module::literal_words;
use crate::spv::{Id, Operand};

/// A loop or `switch` around the statement being written.
struct Exit {
    /// Where `break` leads.
    merge: Id,
    /// Where `continue` leads, if it is a loop.
    next: Option<Id>,
    /// Whether anything leads to `merge`.
    is_taken: bool,
}

struct StatementWriter<'s, 'w, 'a> {
    writer: &'s mut FunctionWriter<'w, 'a>,
    exits: Vec<Exit>,
}

pub(super) fn write_body(writer: &mut FunctionWriter<'_, '_>, body: &[Statement]) {
    StatementWriter { writer, exits: Vec::new() }.block(body);
}

impl StatementWriter<'_, '_, '_> {
    fn block(&mut self, mut statements: &[Statement]) {
        while let [statement, later @ ..] = statements
            && self.writer.is_open()
            && !self.writer.module.has_failed()
        {
            self.statement(statement);
            statements = later;
        }
    }

    fn statement(&mut self, statement: &Statement) {
        let writer = &mut *self.writer;
        match *statement {
            // A variable is declared where it is first used.
            Statement::Declare(variable) => {
                writer.module.spv.span = writer.ir[variable].span;
                writer.note(Event::Declare(variable));
            }
            Statement::Scope(ref body, span) => {
                writer.module.spv.span = span;
                writer.note(Event::Enter(span));
                self.block(body);
                self.writer.note(Event::Leave);
            }
            Statement::Expr(expr) => {
                writer.module.spv.span = writer.ir[expr].span;
                writer.evaluate(expr);
            }
            Statement::If { ref arms, ref otherwise, control } => {
                self.if_statement(arms, otherwise, control)
            }
            Statement::Switch { selector, ref cases, control } => {
                self.switch(selector, cases, control)
            }
            Statement::Loop(ref statement) => self.loop_statement(statement),
            Statement::Return(value, span) => {
                writer.module.spv.span = span;
                let value = value.map(|value| writer.value(value));
                writer.mark_line(span);
                let op = if value.is_some() { Op::ReturnValue } else { Op::Return };
                writer.terminate(op, value.as_slice(), &[]);
            }
            Statement::Jump(jump, span) => {
                writer.module.spv.span = span;
                writer.mark_line(span);
                self.jump(jump);
            }
        }
    }

    /// Each `else if` nests in the one before. A loop opens them all, and another closes them.
    fn if_statement(
        &mut self,
        arms: &[(ExprId, Vec<Statement>)],
        otherwise: &[Statement],
        control: SelectionControl,
    ) {
        let mut merges = Vec::with_capacity(arms.len());
        for (index, (condition, body)) in arms.iter().enumerate() {
            let writer = &mut *self.writer;
            writer.module.spv.span = writer.ir[*condition].span;
            let condition = writer.deciding(*condition);
            let then = writer.module.new_id();
            let merge = writer.module.new_id();
            let has_else = index + 1 < arms.len() || otherwise.iter().any(Statement::has_code);
            let other = if has_else { writer.module.new_id() } else { merge };
            writer.open_selection(merge, control);
            writer.terminate(Op::BranchConditional, &[condition, then, other], &[]);
            writer.begin_block(then);
            self.block(body);
            merges.push((merge, self.writer.branch(merge) || !has_else));
            if has_else {
                self.writer.begin_block(other);
            }
        }
        self.block(otherwise);
        while let Some((merge, is_reached)) = merges.pop() {
            let is_reached = self.writer.branch(merge) || is_reached;
            self.writer.close_construct(merge, is_reached);
        }
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case], control: SelectionControl) {
        let writer = &mut *self.writer;
        let scalar = writer.ir[selector].ty.scalar().expect("a selector is an integer");
        let span = writer.ir[selector].span;
        let selector = writer.deciding(selector);
        let merge = writer.module.new_id();
        // Each case falls through to the next label, and the last to the merge block.
        let labels: Vec<Id> = cases.iter().map(|_| writer.module.new_id()).chain([merge]).collect();
        let default = cases.iter().position(|case| case.is_default).unwrap_or(cases.len());
        let mut targets = Vec::new();
        // A value that leads where `default` does needs no entry.
        for (case, &label) in cases.iter().zip(&labels).filter(|(case, _)| !case.is_default) {
            for &value in &case.values {
                let (words, count) = literal_words(scalar, value);
                targets.extend_from_slice(&words[..count]);
                targets.push(Operand::Id(label));
            }
        }
        writer.open_selection(merge, control);
        writer.terminate(Op::Switch, &[selector, labels[default]], &targets);
        self.exits.push(Exit { merge, next: None, is_taken: default == cases.len() });
        self.writer.note(Event::Enter(span));
        let mut falls_out = false;
        for (case, pair) in cases.iter().zip(labels.windows(2)) {
            self.writer.begin_block(pair[0]);
            self.block(&case.body);
            falls_out = self.writer.branch(pair[1]);
        }
        self.writer.note(Event::Leave);
        let is_taken = self.exits.pop().is_some_and(|exit| exit.is_taken);
        self.writer.close_construct(merge, falls_out || is_taken);
    }

    fn loop_statement(&mut self, statement: &Loop) {
        let Loop { condition, step, ref body, tests_first, ref controls } = *statement;
        let labels = self.writer.open_loop(controls);
        if let (Some(condition), true) = (condition, tests_first) {
            let condition = self.writer.deciding(condition);
            self.writer.leave_unless(condition, labels.merge);
        }
        let next = Some(labels.next);
        self.exits.push(Exit { merge: labels.merge, next, is_taken: condition.is_some() });
        self.block(body);
        let is_left = self.exits.pop().is_some_and(|exit| exit.is_taken);
        let writer = &mut *self.writer;
        writer.branch(labels.next);
        writer.begin_block(labels.next);
        if let Some(step) = step {
            writer.evaluate(step);
        }
        if let (Some(condition), false) = (condition, tests_first) {
            let condition = writer.deciding(condition);
            writer.terminate(Op::BranchConditional, &[condition, labels.header, labels.merge], &[]);
        }
        writer.branch(labels.header);
        writer.close_construct(labels.merge, is_left);
    }

    fn jump(&mut self, jump: Jump) {
        let writer = &mut *self.writer;
        let row = jump.row();
        match row.kind {
            JumpKind::Break => {
                let exit = self.exits.last_mut().expect("`break` is in a loop or a `switch`");
                exit.is_taken = true;
                writer.branch(exit.merge);
            }
            JumpKind::Continue => {
                let next = self.exits.iter().rev().find_map(|exit| exit.next);
                writer.branch(next.expect("`continue` is in a loop"));
            }
            JumpKind::Terminator(op) => _ = writer.terminate(op, &[], &[]),
            JumpKind::Effect(op) => writer.effect(op, &[], &[]),
        }
        writer.module.need_all(row.needs);
    }
}

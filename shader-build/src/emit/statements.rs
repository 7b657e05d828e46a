//! Statements, as structured control flow. Code after a jump is left out.

use rspirv::dr::Operand;
use spirv::{Capability, LoopControl, Op, SelectionControl, Word};

use super::Emitter;
use super::constants::literal;
use super::instructions::ids;
use crate::ir::*;

/// SPIR-V's limit.
const MAX_NESTING: usize = 1023;

/// Where `break` leads, and `continue` if it is a loop.
pub(super) struct Exit {
    merge: Word,
    next: Option<Word>,
    is_taken: bool,
}

/// The loop hints that a minor version of SPIR-V has. Others are dropped, as they change no result.
fn known_hints(spirv: u8) -> LoopControl {
    let unrolling = LoopControl::UNROLL | LoopControl::DONT_UNROLL;
    match spirv {
        0 => unrolling,
        1..4 => unrolling | LoopControl::DEPENDENCY_INFINITE | LoopControl::DEPENDENCY_LENGTH,
        4.. => LoopControl::all(),
    }
}

impl Emitter<'_> {
    pub(super) fn statements(&mut self, statements: &[Statement]) {
        for statement in statements {
            if self.frame.label.is_none() || self.refusal.is_some() {
                return;
            }
            match *statement {
                Statement::Declare(variable) => self.span = self.ir[variable].span,
                Statement::Scope(ref body, span) => {
                    self.span = span;
                    self.statements(body);
                }
                Statement::Expr(expr) => {
                    self.span = self.ir[expr].span;
                    self.evaluate(expr);
                }
                Statement::If { ref arms, ref otherwise, control } => {
                    self.if_statement(arms, otherwise, control)
                }
                Statement::Switch { selector, ref cases, control } => {
                    self.switch(selector, cases, control)
                }
                Statement::Loop(ref syntax) => self.loop_statement(syntax),
                Statement::Return(value, span) => {
                    let value = value.map(|value| self.value(value));
                    self.mark_line(span);
                    self.terminate(
                        if value.is_some() { Op::ReturnValue } else { Op::Return },
                        ids(value.as_slice()),
                    );
                }
                Statement::Jump(jump, span) => {
                    self.mark_line(span);
                    self.jump(jump);
                }
            }
        }
    }

    fn open_construct(&mut self, op: Op, operands: Vec<Operand>) {
        self.frame.nesting += 1;
        if self.frame.nesting > MAX_NESTING {
            self.exceed(
                "levels of nested control flow, in which each `else if` counts",
                MAX_NESTING,
            );
        }
        self.effect(op, operands);
    }

    /// Ends the current block with a two-way branch, and returns its label.
    pub(super) fn open_selection(
        &mut self,
        condition: Word,
        on_true: Word,
        on_false: Word,
        merge: Word,
        control: SelectionControl,
    ) -> Word {
        self.open_construct(
            Op::SelectionMerge,
            vec![Operand::IdRef(merge), Operand::SelectionControl(control)],
        );
        self.terminate(Op::BranchConditional, ids(&[condition, on_true, on_false]))
    }

    pub(super) fn close_construct(&mut self, merge: Word, is_reached: bool) {
        self.frame.nesting -= 1;
        self.begin_block(merge);
        if !is_reached {
            self.terminate(Op::Unreachable, Vec::new());
        }
    }

    fn if_statement(
        &mut self,
        arms: &[(ExprId, Vec<Statement>)],
        otherwise: &[Statement],
        control: SelectionControl,
    ) {
        let mut merges = Vec::with_capacity(arms.len());
        for (index, (condition, body)) in arms.iter().enumerate() {
            self.span = self.ir[*condition].span;
            let (condition, then, merge) =
                (self.value(*condition), self.fresh_id(), self.fresh_id());
            let has_else = index + 1 < arms.len() || otherwise.iter().any(Statement::has_code);
            let other = if has_else { self.fresh_id() } else { merge };
            self.open_selection(condition, then, other, merge, control);
            self.begin_block(then);
            self.statements(body);
            merges.push((merge, self.branch(merge) || !has_else));
            if has_else {
                self.begin_block(other);
            }
        }
        self.statements(otherwise);
        while let Some((merge, is_reached)) = merges.pop() {
            let is_reached = self.branch(merge) || is_reached;
            self.close_construct(merge, is_reached);
        }
    }

    fn switch(&mut self, selector: ExprId, cases: &[Case], control: SelectionControl) {
        let (scalar, selector, merge) = (
            self.ir[selector].ty.scalar().unwrap_or(Scalar::I32),
            self.value(selector),
            self.fresh_id(),
        );
        let labels: Vec<Word> = cases.iter().map(|_| self.fresh_id()).chain([merge]).collect();
        let default = cases.iter().position(|case| case.is_default).unwrap_or(cases.len());
        let mut operands = ids(&[selector, labels[default]]);
        // A value that leads where `default` does needs no entry.
        for (case, &label) in cases.iter().zip(&labels).filter(|(case, _)| !case.is_default) {
            operands.extend(
                case.values
                    .iter()
                    .flat_map(|&value| [literal(scalar, value), Operand::IdRef(label)]),
            );
        }
        self.open_construct(
            Op::SelectionMerge,
            vec![Operand::IdRef(merge), Operand::SelectionControl(control)],
        );
        self.terminate(Op::Switch, operands);
        self.frame.exits.push(Exit { merge, next: None, is_taken: default == cases.len() });
        let mut falls_out = false;
        for (case, pair) in cases.iter().zip(labels.windows(2)) {
            self.begin_block(pair[0]);
            self.statements(&case.body);
            falls_out = self.branch(pair[1]);
        }
        let is_taken = self.frame.exits.pop().is_some_and(|exit| exit.is_taken);
        self.close_construct(merge, falls_out || is_taken);
    }

    /// Writes a loop's header and begins the block after it. Returns the header, the continue target and the merge.
    fn open_loop(&mut self, controls: &[(LoopControl, Option<u32>)]) -> [Word; 3] {
        let [header, first, next, merge] = [(); 4].map(|()| self.fresh_id());
        self.branch(header);
        self.begin_block(header);
        let mut operands = ids(&[merge, next]);
        let known = known_hints(self.ir.spirv);
        let controls = controls.iter().filter(|control| known.contains(control.0));
        operands.push(Operand::LoopControl(controls.clone().map(|control| control.0).collect()));
        operands.extend(controls.filter_map(|control| control.1).map(Operand::LiteralBit32));
        self.open_construct(Op::LoopMerge, operands);
        self.branch(first);
        self.begin_block(first);
        [header, next, merge]
    }

    fn leave_unless(&mut self, condition: Word, merge: Word) {
        let body = self.fresh_id();
        self.terminate(Op::BranchConditional, ids(&[condition, body, merge]));
        self.begin_block(body);
    }

    fn loop_statement(&mut self, syntax: &Loop) {
        let [header, next, merge] = self.open_loop(&syntax.controls);
        if let (Some(condition), true) = (syntax.condition, syntax.tests_first) {
            let condition = self.value(condition);
            self.leave_unless(condition, merge);
        }
        self.frame.exits.push(Exit {
            merge,
            next: Some(next),
            is_taken: syntax.condition.is_some(),
        });
        self.statements(&syntax.body);
        let is_left = self.frame.exits.pop().is_some_and(|exit| exit.is_taken);
        self.branch(next);
        self.begin_block(next);
        if let Some(step) = syntax.step {
            self.evaluate(step);
        }
        if let (Some(condition), false) = (syntax.condition, syntax.tests_first) {
            let condition = self.value(condition);
            self.terminate(Op::BranchConditional, ids(&[condition, header, merge]));
        }
        self.branch(header);
        self.close_construct(merge, is_left);
    }

    /// A loop over the indices of an array type.
    pub(super) fn for_each_element(&mut self, array: Type, body: impl FnOnce(&mut Self, Word)) {
        let (zero, one) = (self.uint(0), self.uint(1));
        let (count, mut counter) = (
            self.length(self.ir.types.length(array).unwrap_or(Length::Unsized)),
            self.spill(zero, Type::UINT),
        );
        let [header, next, merge] = self.open_loop(&[]);
        let index = self.load(&mut counter);
        let is_inside = self.op(Op::ULessThan, Type::BOOL, &[index, count]);
        self.leave_unless(is_inside, merge);
        body(self, index);
        self.branch(next);
        self.begin_block(next);
        let following = self.op(Op::IAdd, Type::UINT, &[index, one]);
        self.store(&mut counter, following);
        self.branch(header);
        self.close_construct(merge, true);
    }

    fn jump(&mut self, jump: Jump) {
        let (op, target) = match jump {
            Jump::Break => {
                let exit = self.frame.exits.last_mut();
                (
                    Op::Branch,
                    exit.map(|exit| {
                        exit.is_taken = true;
                        exit.merge
                    }),
                )
            }
            Jump::Continue => {
                (Op::Branch, self.frame.exits.iter().rev().find_map(|exit| exit.next))
            }
            Jump::Discard if self.ir.spirv < 6 => (Op::Kill, None),
            Jump::Demote | Jump::TerminateInvocation if self.for_wgpu => (Op::Kill, None),
            Jump::Discard | Jump::TerminateInvocation => {
                self.need_extension("SPV_KHR_terminate_invocation", 6);
                (Op::TerminateInvocation, None)
            }
            Jump::Demote => {
                self.need(Capability::DemoteToHelperInvocation);
                return self.effect(Op::DemoteToHelperInvocation, Vec::new());
            }
            Jump::IgnoreIntersection => (Op::IgnoreIntersectionKHR, None),
            Jump::TerminateRay => (Op::TerminateRayKHR, None),
        };
        self.terminate(op, ids(target.as_slice()));
    }
}

//! Structured control flow: the one place that writes merge instructions and phis.

use spirv::{LoopControl, Op, SelectionControl};

use super::FunctionWriter;
use crate::ir::Type;
use crate::language::attributes::WAIT_QUEUES;
use crate::spv::{Id, Operand};

/// SPIR-V's limit.
const MAX_NESTING: usize = 1023;

/// The labels of a loop.
#[derive(Clone, Copy)]
pub(super) struct LoopLabels {
    pub header: Id,
    /// Where `continue` leads.
    pub next: Id,
    pub merge: Id,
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

impl FunctionWriter<'_, '_> {
    /// Branches unless the block has already ended, and says whether it did.
    pub(super) fn branch(&mut self, target: Id) -> bool {
        let is_open = self.is_open();
        if is_open {
            self.terminate(Op::Branch, &[target], &[]);
        }
        is_open
    }

    fn open_construct(&mut self, op: Op, labels: &[Id], hints: &[Operand]) {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            let what = "levels of nested control flow, in which each `else if` counts";
            self.module.exceed(what, MAX_NESTING);
        }
        self.effect(op, labels, hints);
    }

    /// Begins a selection. The caller ends the block with a branch or a switch.
    pub(super) fn open_selection(&mut self, merge: Id, control: SelectionControl) {
        self.open_construct(Op::SelectionMerge, &[merge], &[Operand::Literal(control.bits())]);
    }

    /// Begins the merge block, and ends it at once if nothing leads there.
    pub(super) fn close_construct(&mut self, merge: Id, is_reached: bool) {
        self.nesting -= 1;
        self.begin_block(merge);
        if !is_reached && self.module.features.unreachable {
            self.terminate(Op::Unreachable, &[], &[]);
        }
    }

    /// Writes a loop's header and begins the block after it.
    pub(super) fn open_loop(&mut self, hints: &[(LoopControl, Option<u32>)]) -> LoopLabels {
        let [header, first, next, merge] = [(); 4].map(|()| self.module.new_id());
        self.branch(header);
        self.begin_block(header);
        let known = known_hints(self.ir.spirv) | WAIT_QUEUES;
        let hints = hints.iter().filter(|(hint, _)| known.contains(*hint));
        let mask: LoopControl = hints.clone().map(|(hint, _)| *hint).collect();
        let mut operands = vec![Operand::Literal(mask.bits())];
        operands.extend(hints.filter_map(|(_, number)| number.map(Operand::Literal)));
        self.open_construct(Op::LoopMerge, &[merge, next], &operands);
        self.branch(first);
        self.begin_block(first);
        LoopLabels { header, next, merge }
    }

    pub(super) fn leave_unless(&mut self, condition: Id, merge: Id) {
        let body = self.module.new_id();
        self.terminate(Op::BranchConditional, &[condition, body, merge], &[]);
        self.begin_block(body);
    }

    /// A loop over the indices of an array or a long vector.
    pub fn for_each_element(&mut self, array: Type, body: impl FnOnce(&mut Self, Id)) {
        let zero = self.module.uint(0);
        let one = self.module.uint(1);
        let count = self.module.length(match array {
            Type::Long(_, id) => self.ir.types.long(id),
            _ => self.ir.types.length(array).expect("it is an array"),
        });
        let mut counter = self.spill(zero, Type::UINT);
        let labels = self.open_loop(&[]);
        let index = self.load(&mut counter);
        let is_inside = self.op(Op::ULessThan, Type::BOOL, &[index, count]);
        self.leave_unless(is_inside, labels.merge);
        body(self, index);
        self.branch(labels.next);
        self.begin_block(labels.next);
        let following = self.op(Op::IAdd, Type::UINT, &[index, one]);
        self.store(&mut counter, following);
        self.branch(labels.header);
        self.close_construct(labels.merge, true);
    }

    /// Writes `arm(true)` and `arm(false)` in the two branches of a selection, and yields the value
    /// of the one that runs.
    pub(super) fn either(
        &mut self,
        ty: Type,
        condition: Id,
        mut arm: impl FnMut(&mut Self, bool) -> Id,
    ) -> Id {
        let [on_true, on_false, merge] = [(); 3].map(|()| self.module.new_id());
        self.open_selection(merge, SelectionControl::NONE);
        self.terminate(Op::BranchConditional, &[condition, on_true, on_false], &[]);
        let mut incoming = Vec::with_capacity(4);
        for (label, is_true) in [(on_true, true), (on_false, false)] {
            self.begin_block(label);
            incoming.push(arm(self, is_true));
            incoming.push(self.terminate(Op::Branch, &[merge], &[]));
        }
        self.close_construct(merge, true);
        if ty == Type::Void { Id::NONE } else { self.op(Op::Phi, ty, &incoming) }
    }

    /// Yields the bool `left` if it is `decisive`, and otherwise goes on to compute `right`.
    pub(super) fn short_circuit(
        &mut self,
        left: Id,
        decisive: bool,
        right: impl FnOnce(&mut Self) -> Id,
    ) -> Id {
        let undecided = self.module.new_id();
        let merge = self.module.new_id();
        let operands = if decisive { [left, merge, undecided] } else { [left, undecided, merge] };
        self.open_selection(merge, SelectionControl::NONE);
        let header = self.terminate(Op::BranchConditional, &operands, &[]);
        self.begin_block(undecided);
        let right = right(self);
        let end = self.terminate(Op::Branch, &[merge], &[]);
        self.close_construct(merge, true);
        self.op(Op::Phi, Type::BOOL, &[left, header, right, end])
    }
}

//! Identities of integers, bools and choices. Floats have none here: a NaN, a negative zero or a
//! flushed denormal breaks nearly all of them.

use spirv::Op;

use crate::language::{Bits, Scalar};
use crate::optimize::editor::Editor;
use crate::spv::{Handle, Id, Operand};

/// A phi that has one value, apart from itself.
pub(super) fn phi(editor: &Editor, handle: Handle) -> Option<Id> {
    let own = editor.spv[handle].result;
    let values = editor.spv.operands_of(handle).iter().step_by(2).map(|it| it.id());
    let mut others = values.filter(|&id| id != own);
    others.next().filter(|&first| others.all(|id| id == first))
}

/// The value of a constant whose components are all the same.
fn uniform_bits(editor: &Editor, id: Id) -> Option<Bits> {
    let numbers = editor.numbers(id)?;
    numbers.as_slice().iter().all(|&it| it == numbers.bits[0]).then_some(numbers.bits[0])
}

/// The operand of an instruction with this opcode.
fn operand_of(editor: &Editor, id: Id, op: Op) -> Option<Id> {
    (editor.op_of(id) == op).then(|| editor.operands_of(id)[0].id())
}

pub(super) fn branch(editor: &mut Editor, handle: Handle) {
    if let &[condition, yes, no] = editor.spv.operands_of(handle)
        && let Some(opposite) = operand_of(editor, condition.id(), Op::LogicalNot)
    {
        editor.spv.rewrite(handle, Op::BranchConditional, &[opposite], &[no, yes]);
    }
}

pub(super) fn select(editor: &mut Editor, handle: Handle) -> Option<Id> {
    let [condition, yes, no] = [0, 1, 2].map(|at| editor.spv.id_at(handle, at));
    if let Some(bits) = uniform_bits(editor, condition) {
        return Some(if bits == 1 { yes } else { no });
    } else if yes == no {
        return Some(yes);
    } else if editor.spv[handle].ty != editor.type_of(condition) {
        return None;
    }
    let when_true = if yes == condition { Some(1) } else { uniform_bits(editor, yes) };
    let when_false = if no == condition { Some(0) } else { uniform_bits(editor, no) };
    match (when_true, when_false) {
        (Some(1), Some(0)) => return Some(condition),
        (Some(0), Some(1)) => editor.spv.rewrite(handle, Op::LogicalNot, &[condition], &[]),
        (Some(1), _) => editor.spv.rewrite(handle, Op::LogicalOr, &[condition, no], &[]),
        (_, Some(0)) => editor.spv.rewrite(handle, Op::LogicalAnd, &[condition, yes], &[]),
        _ => {}
    }
    None
}

pub(super) fn operator(editor: &mut Editor, handle: Handle) -> Option<Id> {
    use Op::*;
    let op = editor.spv[handle].op;
    let same = match (op, editor.spv.operands_of(handle)) {
        (LogicalNot | Not | SNegate, &[Operand::Id(operand)]) => operand_of(editor, operand, op)?,
        (Bitcast, &[Operand::Id(operand)]) => {
            let is_integer = |id| editor.shape(editor.type_of(id)).is_some_and(is_of_integers);
            operand_of(editor, operand, op).filter(|&it| is_integer(operand) && is_integer(it))?
        }
        (_, &[Operand::Id(left), Operand::Id(right)]) => {
            match (op, uniform_bits(editor, left), uniform_bits(editor, right)) {
                (IAdd | ISub | BitwiseOr | BitwiseXor | LogicalOr, _, Some(0)) => left,
                (ShiftLeftLogical | ShiftRightLogical | ShiftRightArithmetic, _, Some(0)) => left,
                (IMul | UDiv | SDiv | LogicalAnd, _, Some(1)) => left,
                (IMul | BitwiseAnd | LogicalAnd, Some(0), _) | (LogicalOr, Some(1), _) => left,
                (IAdd | BitwiseOr | BitwiseXor | LogicalOr, Some(0), _) => right,
                (IMul | LogicalAnd, Some(1), _) => right,
                (IMul | BitwiseAnd | LogicalAnd, _, Some(0)) | (LogicalOr, _, Some(1)) => right,
                _ => return None,
            }
        }
        _ => return None,
    };
    // An operand may differ from the result in its sign.
    (editor.type_of(same) == editor.spv[handle].ty).then_some(same)
}

fn is_of_integers((scalar, _): (Scalar, usize)) -> bool {
    scalar.is_integer()
}

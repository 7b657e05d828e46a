//! How a function uses its variables.

use spirv::Op;

use crate::optimize::editor::{Editor, Marks, for_each_id, for_each_instruction};
use crate::spv::{Function, Handle, Id, Operand};

#[derive(Default)]
pub(super) struct Usage {
    pub id: Id,
    /// The type of its value.
    pub ty: Id,
    pub initializer: Option<Id>,
    /// Whether anything but plain loads, stores and access chains touches it.
    pub escapes: bool,
    /// Whether an index into it is not a constant in range, and whether a first index is not.
    pub is_indexed: bool,
    pub is_indexed_first: bool,
    pub is_stored_in_parts: bool,
    pub whole_accesses: usize,
    pub partial_accesses: usize,
}

/// The `OpVariable`s that a function starts with.
pub(super) fn locals<'f>(editor: &Editor, function: &'f Function) -> &'f [Handle] {
    let code = &function.blocks[0].code;
    &code[..code.iter().take_while(|&&it| matches!(editor.spv[it].op, Op::Variable)).count()]
}

/// Tags each variable, and each pointer into it, with its index. Afterwards each of those pointers
/// is one access chain from its variable.
pub(super) fn survey(editor: &mut Editor, function: &Function, variables: &[Handle]) -> Vec<Usage> {
    editor.tags.clear();
    let mut usages = Vec::with_capacity(variables.len());
    for &variable in variables {
        let id = editor.spv[variable].result;
        editor.tags.set(id, usages.len());
        usages.push(Usage {
            id,
            ty: editor.pointee(id),
            initializer: editor.spv.operands_of(variable).get(1).map(|it| it.id()),
            escapes: editor.marks(id).any(Marks::OTHER),
            ..Usage::default()
        });
    }
    let all = usages.as_mut_slice();
    for_each_instruction(&function.blocks, |handle| {
        let op = editor.spv[handle].op;
        match (op, editor.spv.operands_of(handle)) {
            (Op::Load, &[Operand::Id(pointer)]) | (Op::Store, &[Operand::Id(pointer), _]) => {
                let Some(index) = editor.tags.get(pointer) else { return };
                let usage = &mut all[index];
                if pointer.0 == usage.id.0 {
                    usage.whole_accesses += 1;
                } else {
                    usage.partial_accesses += 1;
                    usage.is_stored_in_parts |= matches!(op, Op::Store);
                }
            }
            (Op::AccessChain, &[Operand::Id(base), _, ..]) => {
                if let Some(index) = editor.tags.get(base) {
                    editor.tags.set(editor.spv[handle].result, index);
                    note_chain(editor, handle, &mut all[index]);
                }
            }
            (_, operands) => for_each_id(operands, |id| {
                if let Some(index) = editor.tags.get(id) {
                    all[index].escapes = true;
                }
            }),
        }
    });
    usages
}

fn note_chain(editor: &mut Editor, chain: Handle, usage: &mut Usage) {
    let base = editor.spv.id_at(chain, 0);
    if base != usage.id {
        let operands = [editor.operands_of(base), &editor.spv.operands_of(chain)[1..]].concat();
        editor.spv.rewrite(chain, Op::AccessChain, &[], &operands);
    }
    let indices = &editor.spv.operands_of(chain)[1..];
    let steps = editor.constant_steps(usage.ty, indices);
    usage.is_indexed |= steps < indices.len();
    usage.is_indexed_first |= steps == 0;
}

/// The index of the variable that a load, a store or an access chain goes to, after [`survey`].
#[inline(always)]
pub(super) fn variable_of(editor: &Editor, handle: Handle) -> Option<usize> {
    match editor.spv[handle].op {
        Op::Load | Op::Store | Op::AccessChain => editor.tags.get(editor.spv.id_at(handle, 0)),
        _ => None,
    }
}

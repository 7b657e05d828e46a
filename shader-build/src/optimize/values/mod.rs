//! Replaces each instruction whose value is at hand: a constant, a part of another value, or the
//! result of an equal instruction. One walk does all three, since each helps the others.

mod composites;
pub(super) mod fold;
mod identities;
mod numbering;
mod vectors;

use spirv::Op;

use super::editor::{Editor, Marks};
use super::flow::graph::{Dominators, Graph};
use crate::spv::{Effect, Function, Handle, Id};
use numbering::Numbering;

pub(super) fn run(editor: &mut Editor, function: &mut Function) -> bool {
    let graph = Graph::new(editor, &function.blocks);
    let dominators = Dominators::new(&graph);
    let mut numbering = Numbering::new(Some((&graph, &dominators)));
    walk(editor, function, &mut numbering, simplify)
}

/// Only merges equal instructions of one block. No operand becomes a constant.
pub(super) fn merge_in_blocks(editor: &mut Editor, function: &mut Function) -> bool {
    walk(editor, function, &mut Numbering::new(None), |_, _| None)
}

fn walk(
    editor: &mut Editor,
    function: &mut Function,
    numbering: &mut Numbering,
    simplify: fn(&mut Editor, Handle) -> Option<Id>,
) -> bool {
    let mut has_changed = false;
    for (index, block) in function.blocks.iter_mut().enumerate() {
        numbering.begin_block(index);
        block.code.retain(|&handle| {
            editor.update(handle);
            let same = match simplify(editor, handle) {
                None => numbering.visit(editor, handle),
                same => same,
            };
            let Some(same) = same else { return true };
            editor.replace(editor.spv[handle].result, same);
            has_changed = true;
            false
        });
    }
    editor.update_phis(function);
    has_changed
}

/// An id with the same value, if there is one. Otherwise the instruction may have become a simpler
/// one.
fn simplify(editor: &mut Editor, handle: Handle) -> Option<Id> {
    let instruction = &editor.spv[handle];
    if editor.marks(instruction.result).any(Marks::PINNED) {
        return None;
    }
    match instruction.op {
        Op::CopyObject => Some(editor.spv.id_at(handle, 0)),
        Op::Undef => Some(editor.undefined(editor.spv[handle].ty)),
        Op::Phi => identities::phi(editor, handle),
        Op::Select => identities::select(editor, handle),
        Op::BranchConditional => {
            identities::branch(editor, handle);
            None
        }
        Op::CompositeExtract => composites::extract(editor, handle),
        Op::VectorExtractDynamic => composites::extract_dynamic(editor, handle),
        Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle => {
            match editor.vector(instruction.ty) {
                Some(_) => vectors::rebuild(editor, handle),
                None => composites::rebuild(editor, handle),
            }
        }
        Op::AccessChain => None,
        _ => match editor.effect(handle) {
            Effect::Pure | Effect::Partial => {
                fold::instruction(editor, handle).or_else(|| identities::operator(editor, handle))
            }
            _ => None,
        },
    }
}

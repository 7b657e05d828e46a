//! Takes out the blocks that only the other passes need. It comes after all of them.

use spirv::Op;

use super::branches::append;
use super::graph::{Graph, merge_instruction, nesting, only_target, terminator};
use crate::optimize::editor::{Editor, for_each_instruction};
use crate::spv::{Block, Function, Id, Operand};

pub(in crate::optimize) fn run(editor: &mut Editor, function: &mut Function) -> bool {
    let count = function.blocks.len();
    if count == 1 {
        return false;
    }
    skip_empty_arms(editor, &mut function.blocks);
    editor.update_all(function);
    join_blocks(editor, &mut function.blocks);
    editor.update_all(function);
    function.blocks.len() != count
}

/// Where a block leads that does nothing else.
fn passes_on_to(editor: &Editor, block: &Block) -> Option<Id> {
    let code = &block.code[..block.code.len() - 1];
    only_target(editor, block).filter(|_| code.iter().all(|&it| editor.spv[it].op == Op::Line))
}

/// Makes a selection branch straight to where an empty arm leads. If that arm is a `break` or a
/// `continue` and there is no other, SPIR-V needs no construct for it.
fn skip_empty_arms(editor: &mut Editor, blocks: &mut Vec<Block>) {
    editor.number_blocks(blocks);
    for header in 0..blocks.len() {
        let Some(instruction) = merge_instruction(editor, &blocks[header]) else { continue };
        let branch = terminator(&blocks[header]);
        let (Op::SelectionMerge, Op::BranchConditional) =
            (editor.spv[instruction].op, editor.spv[branch].op)
        else {
            continue;
        };
        let merge = editor.spv.id_at(instruction, 0);
        let has_hint = editor.spv.operands_of(instruction)[1] != Operand::Literal(0);
        for side in [1, 2] {
            let [label, other] = [side, 3 - side].map(|at| editor.spv.id_at(branch, at));
            let arm = editor.position(label);
            let Some(target) = passes_on_to(editor, &blocks[arm]) else { continue };
            let is_empty_arm = target == merge && other != merge;
            let is_whole_arm = editor.position(merge) == arm + 1;
            let is_jump = target != merge && other == merge && is_whole_arm && !has_hint;
            if label == merge || !is_empty_arm && !is_jump {
                continue;
            }
            editor.spv.operands_mut(branch)[side] = Operand::Id(target);
            // Only phis still name the arm.
            editor.replace(label, blocks[header].label);
            blocks[arm].code.clear();
            if is_jump {
                let code = &mut blocks[header].code;
                code.remove(code.len() - 2);
            }
            break;
        }
    }
    blocks.retain(|block| !block.code.is_empty());
}

/// Moves a loop's first block into its header, and its continue target into the block before.
fn join_blocks(editor: &mut Editor, blocks: &mut Vec<Block>) {
    let graph = Graph::new(editor, blocks);
    let nesting = nesting(editor, blocks);
    let mut is_before_named = false;
    for (index, block) in std::mem::take(blocks).into_iter().enumerate() {
        let own = nesting[index];
        if let Some(before) = blocks.last_mut()
            && graph.predecessors[index] == [index - 1]
            && graph.is_reached[index]
            && only_target(editor, before) == Some(block.label)
            && merge_instruction(editor, &block).is_none()
        {
            let last = editor.spv[terminator(&block)].op;
            let is_header = merge_instruction(editor, before).is_some();
            let starts_continue = own.is_in_continue && !nesting[index - 1].is_in_continue;
            if is_header && !own.is_named && last == Op::BranchConditional {
                before.code.pop();
                let loop_merge = before.code.pop();
                append(editor, before, &block);
                let end = before.code.len() - 1;
                before.code.splice(end..end, loop_merge);
                continue;
            }
            if starts_continue
                && !is_header
                && !is_before_named
                && own.header == nesting[index - 1].header
            {
                before.code.pop();
                append(editor, before, &block);
                is_before_named = true;
                continue;
            }
        }
        is_before_named = own.is_named;
        blocks.push(block);
    }
}

/// SPIR-V forbids a negative constant as an index, even where a condition keeps it from being used.
pub(in crate::optimize) fn hide_negative_indices(
    editor: &mut Editor,
    function: &mut Function,
) -> bool {
    let mut copies = Vec::new();
    for_each_instruction(&function.blocks, |handle| {
        if !matches!(editor.spv[handle].op, Op::AccessChain) {
            return;
        }
        for at in 1..editor.spv.operands_of(handle).len() {
            let index = editor.spv.id_at(handle, at);
            if editor.is_negative(index) {
                let (copy, id) =
                    editor.compute(Op::CopyObject, editor.type_of(index), &[index], &[]);
                editor.spv.operands_mut(handle)[at] = Operand::Id(id);
                copies.push(copy);
            }
        }
    });
    let has_changed = !copies.is_empty();
    let first = &mut function.blocks[0].code;
    let variables = first.iter().take_while(|&&it| editor.spv[it].op == Op::Variable).count();
    first.splice(variables..variables, copies);
    has_changed
}

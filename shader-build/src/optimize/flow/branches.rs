//! Decides branches on constants, removes what is then never reached, and joins the blocks that
//! only follow each other.

use spirv::Op;

use super::graph::{Graph, Nesting, merge_instruction, nesting, only_target, terminator};
use crate::optimize::editor::Editor;
use crate::spv::{Block, Function, Id, Operand};

pub(in crate::optimize) fn run(editor: &mut Editor, function: &mut Function) -> bool {
    let count = function.blocks.len();
    if count == 1 {
        return false;
    }
    editor.number_blocks(&function.blocks);
    let mut has_changed = false;
    for (index, block) in function.blocks.iter_mut().enumerate() {
        has_changed |= decide(editor, block, index);
    }
    let mut graph = Graph::new(editor, &function.blocks);
    has_changed |= dissolve_constructs(editor, &mut function.blocks, &graph);
    if has_changed || graph.is_reached.contains(&false) {
        remove_unreached(editor, &mut function.blocks, &graph);
        graph = Graph::new(editor, &function.blocks);
        match_phis(editor, &function.blocks, &graph);
    }
    join_blocks(editor, &mut function.blocks, &graph);
    editor.update_all(function);
    has_changed || function.blocks.len() != count
}

/// The label that a conditional branch on a constant takes, and the one that it does not.
fn decision(editor: &Editor, block: &Block) -> Option<(Id, Id)> {
    let last = terminator(block);
    let (Op::BranchConditional, &[condition, yes, no]) =
        (editor.spv[last].op, editor.spv.operands_of(last))
    else {
        return None;
    };
    let is_true = editor.bits(condition.id())? == 1;
    Some(if is_true { (yes.id(), no.id()) } else { (no.id(), yes.id()) })
}

fn drop_merge_instruction(editor: &Editor, block: &mut Block) {
    if merge_instruction(editor, block).is_some() {
        block.code.remove(block.code.len() - 2);
    }
}

fn decide(editor: &mut Editor, block: &mut Block, index: usize) -> bool {
    let last = terminator(block);
    // A loop keeps its back edge for as long as it is a loop.
    if let Some((taken, other)) = decision(editor, block)
        && editor.position(other) > index
    {
        drop_merge_instruction(editor, block);
        editor.spv.rewrite(last, Op::Branch, &[taken], &[]);
        return true;
    }
    // The construct of a `switch` stays, because `break`s may need it.
    if let (Op::Switch, [selector, default, cases @ ..]) =
        (editor.spv[last].op, editor.spv.operands_of(last))
        && !cases.is_empty()
        && editor.op_of(selector.id()) == Op::Constant
    {
        let value = editor.operands_of(selector.id());
        let case = cases.chunks(value.len() + 1).find(|case| case.starts_with(value));
        let operands = [*selector, case.map_or(*default, |case| case[value.len()])];
        editor.spv.rewrite(last, Op::Switch, &[], &operands);
        return true;
    }
    false
}

/// Turns a `switch` with one way in, and a loop that never repeats, into plain blocks, unless a
/// `break` or `continue` needs the construct.
fn dissolve_constructs(editor: &mut Editor, blocks: &mut [Block], graph: &Graph) -> bool {
    let nesting = nesting(editor, blocks);
    let sources = |block: usize| {
        graph.predecessors[block].iter().copied().filter(|&from| graph.is_reached[from])
    };
    let mut has_changed = false;
    for header in (0..blocks.len()).filter(|&block| graph.is_reached[block]) {
        let Some(instruction) = merge_instruction(editor, &blocks[header]) else { continue };
        let merge = editor.position(editor.spv.id_at(instruction, 0));
        let last = terminator(&blocks[header]);
        // Whether control gets there only by running off the end of the code before it.
        let is_run_into = |block: usize| {
            sources(block).all(|from| {
                from == header
                    || nesting[from].header == Some(header)
                        && only_target(editor, &blocks[from]).is_some()
            }) && sources(block).count() <= 1
        };
        if let (Op::Switch, &[_, default]) = (editor.spv[last].op, editor.spv.operands_of(last)) {
            if !is_run_into(merge) {
                continue;
            }
            editor.spv.rewrite(last, Op::Branch, &[], &[default]);
        } else if editor.spv[instruction].op == Op::LoopMerge {
            let next = editor.position(editor.spv.id_at(instruction, 1));
            let latch = &blocks[merge - 1];
            let exit = blocks[merge].label;
            if decision(editor, latch) == Some((exit, blocks[header].label))
                && is_run_into(next)
                && sources(merge).eq([merge - 1])
            {
                editor.spv.rewrite(terminator(latch), Op::Branch, &[exit], &[]);
            } else if graph.is_reached[next] || !is_run_into(merge) {
                continue;
            }
        } else {
            continue;
        }
        drop_merge_instruction(editor, &mut blocks[header]);
        has_changed = true;
    }
    has_changed
}

/// A block that a header names has to stay, but its code does not.
fn remove_unreached(editor: &mut Editor, blocks: &mut Vec<Block>, graph: &Graph) {
    let mut is_kept = graph.is_reached.clone();
    for header in (0..blocks.len()).filter(|&block| graph.is_reached[block]) {
        let Some(instruction) = merge_instruction(editor, &blocks[header]) else { continue };
        let merge = editor.position(editor.spv.id_at(instruction, 0));
        if !std::mem::replace(&mut is_kept[merge], true) {
            blocks[merge].code = vec![editor.state(Op::Unreachable, &[], &[])];
        }
        if editor.spv[instruction].op == Op::LoopMerge {
            let next = editor.position(editor.spv.id_at(instruction, 1));
            if !std::mem::replace(&mut is_kept[next], true) {
                blocks[next].code = vec![editor.state(Op::Branch, &[blocks[header].label], &[])];
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    blocks.retain(|_| is_kept.next() == Some(true));
}

/// Gives each phi the predecessors that its block now has. From one that is never reached, it
/// takes itself, which counts as no value.
fn match_phis(editor: &mut Editor, blocks: &[Block], graph: &Graph) {
    for (block, sources) in blocks.iter().zip(&graph.predecessors) {
        let phis = editor.phis(block);
        if phis.is_empty() {
            continue;
        }
        editor.tags.clear();
        let (reached, unreached): (Vec<usize>, Vec<usize>) =
            sources.iter().partition(|&&from| graph.is_reached[from]);
        reached.iter().for_each(|&from| editor.tags.set(blocks[from].label, 0));
        for &phi in phis {
            let pairs = editor.spv.operands_of(phi).chunks(2);
            let pairs = pairs.filter(|pair| editor.tags.has(pair[1].id()));
            let mut operands = Vec::from_iter(pairs.flatten().copied());
            for &from in &unreached {
                operands.extend([editor.spv[phi].result, blocks[from].label].map(Operand::Id));
            }
            editor.spv.rewrite(phi, Op::Phi, &[], &operands);
        }
    }
}

fn join_blocks(editor: &mut Editor, blocks: &mut Vec<Block>, graph: &Graph) {
    let nesting = nesting(editor, blocks);
    for (index, block) in std::mem::take(blocks).into_iter().enumerate() {
        let Nesting { is_named, .. } = nesting[index];
        match blocks.last_mut() {
            Some(before)
                if !is_named
                    && graph.predecessors[index].len() == 1
                    && only_target(editor, before) == Some(block.label)
                    && merge_instruction(editor, before).is_none() =>
            {
                before.code.pop();
                append(editor, before, &block);
            }
            _ => blocks.push(block),
        }
    }
}

/// Moves a block's code to the end of its one predecessor, which has lost its terminator.
pub(super) fn append(editor: &mut Editor, before: &mut Block, block: &Block) {
    let phis = editor.phis(block);
    for &phi in phis {
        editor.replace(editor.spv[phi].result, editor.spv.id_at(phi, 0));
    }
    before.code.extend_from_slice(&block.code[phis.len()..]);
    editor.replace(block.label, before.label);
}

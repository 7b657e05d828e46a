//! Unrolls the loops that ask for it with `[[unroll]]`, if they count from one constant to another
//! and have no `break` or `continue`.

use rustc_hash::FxHashMap;
use spirv::{LoopControl, Op};

use super::graph::{Graph, incoming, merge_instruction, nesting, only_target, terminator};
use crate::optimize::editor::{Editor, Numbers, for_each_instruction};
use crate::optimize::values::fold;
use crate::spv::{Block, Function, Id, Operand};

/// The most instructions that one loop may become.
const MAX_UNROLLED: usize = 4096;

/// How many instructions unrolling may add to a module with so many ids.
pub(in crate::optimize) fn budget(ids: usize) -> usize {
    4 * MAX_UNROLLED + ids / 2
}

/// A loop inside one that is unrolled waits for the next run, when its bounds may be constant.
pub(in crate::optimize) fn run(editor: &mut Editor, function: &mut Function) -> bool {
    if !function.blocks.iter().any(|block| asks_for_it(editor, block)) {
        return false;
    }
    let blocks = &mut function.blocks;
    let graph = Graph::new(editor, blocks);
    let nesting = nesting(editor, blocks);
    let mut done = Vec::with_capacity(blocks.len());
    let mut has_changed = false;
    let mut header = 0;
    while header < blocks.len() {
        let mut end = header + 1;
        if asks_for_it(editor, &blocks[header]) {
            let instruction = merge_instruction(editor, &blocks[header]).expect("it is a loop");
            let [merge, next] = [0, 1].map(|at| editor.position(editor.spv.id_at(instruction, at)));
            let is_plain = graph.predecessors[merge] == [header + 1]
                && graph.predecessors[next] == [next - 1]
                && graph.is_reached[next]
                && merge == next + 1
                && nesting[next - 1].header == Some(header)
                && only_target(editor, &blocks[next - 1]).is_some()
                && only_target(editor, &blocks[next]).is_some();
            if is_plain && let Some(copies) = unroll(editor, &mut blocks[header..merge]) {
                done.extend(copies);
                has_changed = true;
                end = merge;
            }
        }
        done.extend(blocks[header..end].iter_mut().map(std::mem::take));
        header = end;
    }
    done.retain(|block| !block.code.is_empty());
    *blocks = done;
    has_changed
}

fn asks_for_it(editor: &Editor, block: &Block) -> bool {
    merge_instruction(editor, block).is_some_and(|it| {
        editor.spv[it].op == Op::LoopMerge
            && editor.spv.operands_of(it)[2].literal() & LoopControl::UNROLL.bits() != 0
    })
}

/// How often the body runs, if that is known and at most `limit`. `blocks` are a header, the test,
/// the body and the continue target.
fn trip_count(editor: &Editor, blocks: &[Block], entry: Id, limit: usize) -> Option<usize> {
    let [header, test, body, ..] = blocks else { return None };
    let branch = terminator(test);
    let (Op::BranchConditional, &[condition, yes, _]) =
        (editor.spv[branch].op, editor.spv.operands_of(branch))
    else {
        return None;
    };
    // An operation on one value and a constant, as that value and a function of it.
    let with_constant = |id: Id| {
        let &[Operand::Id(left), Operand::Id(right)] = editor.operands_of(id) else {
            return None;
        };
        let right = editor.numbers(right)?;
        let (scalar, 1) = editor.shape(editor.type_of(id))? else { return None };
        let op = editor.op_of(id);
        Some((left, move |left: Numbers| fold::operate(op, scalar, 1, &[left, right])))
    };
    let (counter, holds) = with_constant(condition.id())?;
    let phi = *editor.phis(header).iter().find(|&&phi| editor.spv[phi].result == counter)?;
    let (stepped, step) = with_constant(incoming(editor, phi, blocks.last()?.label))?;
    let mut value = editor.numbers(incoming(editor, phi, entry))?;
    if stepped != counter || !value.scalar.is_integer() {
        return None;
    }
    for count in 0..=limit {
        if (holds(value)?.bits[0] == 1) != (yes.id() == body.label) {
            return Some(count);
        }
        value = step(value)?;
    }
    None
}

/// Returns the trips. What remains of `blocks` is the last test, which keeps its ids because the
/// code after the loop may use them.
fn unroll(editor: &mut Editor, blocks: &mut [Block]) -> Option<Vec<Block>> {
    let mut size = 0;
    for_each_instruction(blocks, |it| size += (editor.spv[it].op != Op::Line) as usize);
    let latch = blocks[blocks.len() - 1].label;
    let phis = editor.phis(&blocks[0]).to_vec();
    let mut sources = editor.spv.operands_of(*phis.first()?).chunks(2).map(|pair| pair[1].id());
    let entry = sources.find(|&from| from != latch)?;
    let count =
        trip_count(editor, blocks, entry, MAX_UNROLLED.min(editor.unrolling_budget) / size)?;
    editor.unrolling_budget -= count * size;

    let first_values = Vec::from_iter(phis.iter().map(|&phi| incoming(editor, phi, entry)));
    let next_values = Vec::from_iter(phis.iter().map(|&phi| incoming(editor, phi, latch)));
    let test = terminator(&blocks[1]);
    let body = blocks[2].label;
    let exit = [1, 2].map(|at| editor.spv.id_at(test, at)).into_iter().find(|&it| it != body)?;
    editor.spv.rewrite(test, Op::Branch, &[body], &[]);

    // The header stays first, as the target of whatever leads into the loop.
    let mut trips = vec![Block { label: blocks[0].label, code: vec![terminator(&blocks[0])] }];
    let mut values = first_values;
    let lead_on = |editor: &mut Editor, trips: &[Block], label: Id| {
        editor.spv.rewrite(terminator(&trips[trips.len() - 1]), Op::Branch, &[label], &[]);
    };
    for _ in 0..count {
        let results = phis.iter().map(|&phi| editor.spv[phi].result);
        let mut renamed = FxHashMap::from_iter(results.zip(values));
        let copies = editor.copy_blocks(&blocks[1..], &mut renamed);
        lead_on(editor, &trips, copies[0].label);
        trips.extend(copies);
        values = Vec::from_iter(next_values.iter().map(|id| *renamed.get(id).unwrap_or(id)));
    }
    lead_on(editor, &trips, blocks[1].label);
    editor.spv.rewrite(test, Op::Branch, &[exit], &[]);
    for (&phi, value) in phis.iter().zip(values) {
        editor.spv.rewrite(phi, Op::CopyObject, &[value], &[]);
    }
    blocks[1].code.splice(0..0, phis);
    blocks[0].code.clear();
    blocks[2..].iter_mut().for_each(|block| block.code.clear());
    Some(trips)
}

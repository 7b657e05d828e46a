//! Inlines the functions that are called once, and those that are hardly larger than their calls.
//!
//! The first kind is moved, from the outermost caller inward, so that a long chain of calls is
//! moved only once. The second kind is finished first and then copied, and its size has a bound.
//!
//! A function with early returns goes into a `switch` with only a `default`, and its returns become
//! `break`s. One that returns from a loop or a `switch` of its own stays a function.

use rustc_hash::FxHashMap;
use spirv::{FunctionControl, Op};

use super::graph::{Nesting, nesting, terminator};
use crate::optimize::calls::{CallGraph, remove_uncalled};
use crate::optimize::editor::{Editor, for_each_instruction};
use crate::optimize::values::fold;
use crate::spv::{Block, Function, Handle, Id, Operand};

/// Inlining stays far from SPIR-V's limit on nesting.
const MAX_DEPTH: usize = 64;

/// Sizes in words: of a function's frame and type, and of a call.
const FRAME: usize = 12;
const CALL: usize = 4;
/// What an `out` argument costs its caller: a variable, a store and a load.
const OUT_ARGUMENT: usize = 11;
/// What is expected to fold away for each constant argument.
const CONSTANT_ARGUMENT: usize = 6;
/// The largest function that is copied because all of it is expected to fold.
const MAX_FOLDED: usize = 256;

pub(in crate::optimize) fn run(editor: &mut Editor, functions: &mut Vec<Function>) -> bool {
    if functions.len() == 1 {
        return false;
    }
    let before = editor.spv.last_id();
    let calls = CallGraph::new(editor, functions);
    let mut inliner = Inliner { calls: &calls, outlines: vec![None; functions.len()], functions };
    let is_used_once = |index: &usize| calls.uses[*index] == 1;
    let shared = calls.callees_first.iter().copied().filter(|index| !is_used_once(index));
    // What is left of the others could not be moved.
    let others = calls.callees_first.iter().rev().copied().filter(is_used_once);
    for index in shared.chain(others) {
        if !inliner.functions[index].blocks.is_empty() {
            inliner.expand(editor, index);
        }
    }
    remove_uncalled(editor, functions);
    editor.spv.last_id() != before
}

/// What decides whether a function is inlined, and how.
#[derive(Clone, Copy)]
struct Outline {
    can_inline: bool,
    returns_at_end: bool,
    /// Whether it is only arithmetic that folds for constant arguments.
    can_fold: bool,
    depth: usize,
    words: usize,
}

fn is_return(editor: &Editor, block: &Block) -> bool {
    matches!(editor.spv[terminator(block)].op, Op::Return | Op::ReturnValue)
}

fn outline(editor: &mut Editor, function: &Function) -> Outline {
    let blocks = &function.blocks;
    editor.number_blocks(blocks);
    let nesting = nesting(editor, blocks);
    let returns = || (0..blocks.len()).filter(|&block| is_return(editor, &blocks[block]));
    let control = editor.spv.operands_of(function.definition)[0].literal();
    let mut words = 2 * (blocks.len() - 1);
    let mut can_fold = true;
    for_each_instruction(blocks, |handle| {
        let it = &editor.spv[handle];
        if !matches!(it.op, Op::Line | Op::Return | Op::ReturnValue) {
            words += editor.spv.operands_of(handle).len() + if it.ty.is_none() { 1 } else { 3 };
            can_fold &= fold::knows(it.op);
        }
    });
    let returns_at_end = returns().eq([blocks.len() - 1]);
    Outline {
        can_inline: control & FunctionControl::DONT_INLINE.bits() == 0
            && returns().all(|block| !nesting[block].can_break),
        returns_at_end,
        can_fold: can_fold && words <= MAX_FOLDED,
        depth: nesting.iter().map(|it| it.depth + 1).fold(0, usize::max),
        words: words + if returns_at_end { 0 } else { 12 + 4 * returns().count() },
    }
}

/// A block, or the rest of one after a call, that waits to be searched for calls.
struct Piece {
    /// What it begins with.
    block: Block,
    rest: std::vec::IntoIter<Handle>,
    /// The label by which phis know the whole block.
    known_as: Id,
    nesting: Nesting,
    /// The calls in a copy have been decided in its original.
    is_copy: bool,
}

struct Inliner<'a> {
    functions: &'a mut [Function],
    calls: &'a CallGraph,
    outlines: Vec<Option<Outline>>,
}

impl Inliner<'_> {
    fn expand(&mut self, editor: &mut Editor, index: usize) {
        if self.calls.callees[index].is_empty() {
            return;
        }
        let mut pending = Vec::new();
        let own = std::mem::take(&mut self.functions[index].blocks);
        push_pieces(editor, &mut pending, own, Nesting::default(), false);
        let mut blocks = Vec::new();
        let mut variables = Vec::new();
        let mut last_pieces = FxHashMap::default();
        while let Some(mut piece) = pending.pop() {
            let mut line = piece.block.code.last().copied();
            line = line.filter(|&it| editor.spv[it].op == Op::Line);
            while let Some(handle) = piece.rest.next() {
                let op = editor.spv[handle].op;
                match op {
                    Op::Variable => {
                        variables.push(handle);
                        continue;
                    }
                    Op::Line => line = Some(handle),
                    Op::FunctionCall if self.is_worth_it(editor, handle, &piece) => {
                        let body = self.enter(editor, handle, &mut piece.block);
                        let mut after = body.after;
                        after.code.extend(line.map(|line| editor.spv.duplicate(line, Id::NONE)));
                        blocks.push(std::mem::replace(&mut piece.block, after));
                        let mut around = piece.nesting;
                        around.depth += body.is_wrapped as usize;
                        pending.push(piece);
                        push_pieces(editor, &mut pending, body.blocks, around, body.is_copy);
                        piece = pending.pop().expect("a function has a block");
                        line = None;
                        continue;
                    }
                    _ => {}
                }
                piece.block.code.push(handle);
            }
            if piece.known_as != piece.block.label {
                last_pieces.insert(piece.known_as, piece.block.label);
            }
            blocks.push(piece.block);
        }
        for block in &blocks {
            for &phi in editor.phis(block) {
                for pair in editor.spv.operands_mut(phi).chunks_mut(2) {
                    if let Some(&last) = last_pieces.get(&pair[1].id()) {
                        pair[1] = Operand::Id(last);
                    }
                }
            }
        }
        blocks[0].code.splice(0..0, variables);
        self.functions[index].blocks = blocks;
        self.outlines[index] = None;
        editor.update_all(&self.functions[index]);
    }

    fn outline(&mut self, editor: &mut Editor, index: usize) -> Outline {
        *self.outlines[index].get_or_insert_with(|| outline(editor, &self.functions[index]))
    }

    fn is_worth_it(&mut self, editor: &mut Editor, call: Handle, site: &Piece) -> bool {
        if site.is_copy {
            return false;
        }
        let callee = self.calls.index_of[&editor.spv.id_at(call, 0)];
        let outline = self.outline(editor, callee);
        // A continue construct may not be left, except at its end.
        let is_straight = outline.returns_at_end && self.functions[callee].blocks.len() == 1;
        if !outline.can_inline
            || site.nesting.is_in_continue && !is_straight
            || site.nesting.depth + outline.depth > MAX_DEPTH
        {
            return false;
        }
        let arguments = &editor.spv.operands_of(call)[1..];
        if outline.can_fold && arguments.iter().all(|it| editor.is_constant(it.id())) {
            return true;
        }
        let mut saved = CALL + arguments.len();
        for argument in arguments {
            match editor.op_of(argument.id()) {
                Op::Variable => saved += OUT_ARGUMENT,
                _ if editor.is_constant(argument.id()) => saved += CONSTANT_ARGUMENT,
                _ => {}
            }
        }
        // Once every call is replaced, the function itself goes.
        let uses = self.calls.uses[callee];
        (uses - 1) * outline.words <= uses * saved + FRAME + 4 * arguments.len()
    }

    /// Ends `before` with a branch to the callee's code, whose returns lead to a new block.
    fn enter(&mut self, editor: &mut Editor, call: Handle, before: &mut Block) -> Body {
        let callee = self.calls.index_of[&editor.spv.id_at(call, 0)];
        let is_wrapped = !self.outline(editor, callee).returns_at_end;
        let is_copy = self.calls.uses[callee] > 1;
        let function = &mut self.functions[callee];
        let parameters = function.parameters.iter().map(|&it| editor.spv[it].result);
        let arguments = editor.spv.operands_of(call)[1..].iter().map(|it| it.id());
        let mut bound = FxHashMap::from_iter(parameters.zip(arguments));
        let blocks = if is_copy {
            editor.copy_blocks(&function.blocks, &mut bound)
        } else {
            bound.into_iter().for_each(|(parameter, it)| editor.replace(parameter, it));
            std::mem::take(&mut function.blocks)
        };

        let mut after = Block { label: editor.new_id(), code: Vec::new() };
        if is_wrapped {
            let uint = editor.global(Op::TypeInt, Id::NONE, &[32, 0].map(Operand::Literal));
            let zero = editor.constant(uint, &[0]);
            let control = [Operand::Literal(0)];
            before.code.push(editor.state(Op::SelectionMerge, &[after.label], &control));
            before.code.push(editor.state(Op::Switch, &[zero, blocks[0].label], &[]));
        } else {
            before.code.push(editor.state(Op::Branch, &[blocks[0].label], &[]));
        }
        let mut results = Vec::new();
        for block in &blocks {
            if is_return(editor, block) {
                if let &[value] = editor.spv.operands_of(terminator(block)) {
                    results.extend([value.id(), block.label]);
                }
                editor.spv.rewrite(terminator(block), Op::Branch, &[after.label], &[]);
            }
        }
        if editor.op_of(editor.spv[call].ty) != Op::TypeVoid {
            let op = if results.is_empty() { Op::Undef } else { Op::Phi };
            editor.spv.rewrite(call, op, &results, &[]);
            after.code.push(call);
        }
        Body { blocks, after, is_wrapped, is_copy }
    }
}

/// A callee's code on its way into a caller.
struct Body {
    blocks: Vec<Block>,
    /// The start of the block in which the caller goes on.
    after: Block,
    is_wrapped: bool,
    is_copy: bool,
}

/// Pushes the blocks so that the first is popped first.
fn push_pieces(
    editor: &mut Editor,
    pending: &mut Vec<Piece>,
    blocks: Vec<Block>,
    around: Nesting,
    is_copy: bool,
) {
    editor.number_blocks(&blocks);
    let all = nesting(editor, &blocks);
    for (Block { label, code }, mut nesting) in blocks.into_iter().zip(all).rev() {
        nesting.depth += around.depth;
        nesting.is_in_continue |= around.is_in_continue;
        let block = Block { label, code: Vec::with_capacity(code.len()) };
        pending.push(Piece { block, rest: code.into_iter(), known_as: label, nesting, is_copy });
    }
}

//! Replaces a selection whose arms do next to nothing with `OpSelect`s.

use spirv::{Op, SelectionControl, StorageClass};

use super::graph::{Graph, incoming, merge_instruction, only_target, terminator};
use crate::optimize::editor::{Editor, Marks, Memory};
use crate::spv::{Block, Effect, Function, Handle, Id, Operand};

/// The most instructions that may come to run although their results are not needed.
const MAX_HOISTED: usize = 6;

pub(in crate::optimize) fn run(editor: &mut Editor, function: &mut Function) -> bool {
    let blocks = &mut function.blocks;
    let count = blocks.len();
    if count == 1 {
        return false;
    }
    let graph = Graph::new(editor, blocks);
    for header in 0..count {
        if let Some(merge) = tiny_selection(editor, blocks, &graph, header) {
            flatten(editor, &mut blocks[header..=merge]);
        }
    }
    blocks.retain(|block| !block.code.is_empty());
    blocks.len() != count
}

/// The merge block, if `header` begins a selection that is worth flattening.
fn tiny_selection(
    editor: &Editor,
    blocks: &[Block],
    graph: &Graph,
    header: usize,
) -> Option<usize> {
    let instruction = merge_instruction(editor, &blocks[header])?;
    let (Op::SelectionMerge, Op::BranchConditional, &[Operand::Id(label), control]) = (
        editor.spv[instruction].op,
        editor.spv[terminator(&blocks[header])].op,
        editor.spv.operands_of(instruction),
    ) else {
        return None;
    };
    let merge = editor.position(label);
    if control.literal() & SelectionControl::DONT_FLATTEN.bits() != 0 || merge > header + 3 {
        return None;
    }
    let mut hoisted = 0;
    for (arm, sources) in blocks[header + 1..merge].iter().zip(&graph.predecessors[header + 1..]) {
        if *sources != [header] || only_target(editor, arm) != Some(label) {
            return None;
        }
        for &handle in &arm.code[..arm.code.len() - 1] {
            hoisted += cost_of_hoisting(editor, handle)?;
        }
    }
    let can_select = |&phi: &Handle| editor.shape(editor.spv[phi].ty).is_some();
    (hoisted <= MAX_HOISTED && editor.phis(&blocks[merge]).iter().all(can_select)).then_some(merge)
}

/// `None` if the instruction must stay behind its condition.
fn cost_of_hoisting(editor: &Editor, handle: Handle) -> Option<usize> {
    let instruction = &editor.spv[handle];
    match (instruction.op, editor.effect(handle)) {
        _ if editor.marks(instruction.result).any(Marks::OTHER) => None,
        (_, Effect::Line) => Some(0),
        (Op::AccessChain, _) => is_always_readable(editor, instruction.result).then_some(0),
        (Op::Load, _) => (editor.memory_of(handle) == Memory::Constant
            && is_always_readable(editor, editor.spv.id_at(handle, 0)))
        .then_some(1),
        (_, Effect::Pure) if editor.shape(instruction.ty).is_none() => None,
        (Op::ExtInst | Op::FDiv | Op::MatrixTimesVector | Op::VectorTimesMatrix, Effect::Pure) => {
            Some(4)
        }
        (_, Effect::Pure) => Some(1),
        _ => None,
    }
}

/// A descriptor may be unbound where the shader does not use it, and an array of inputs may be
/// shorter than its type.
fn is_always_readable(editor: &Editor, pointer: Id) -> bool {
    let (variable, indices) = match (editor.op_of(pointer), editor.operands_of(pointer)) {
        (Op::AccessChain, [base, indices @ ..]) => (base.id(), indices),
        _ => (pointer, &[][..]),
    };
    let ty = match editor.pointer_parts(editor.type_of(variable)) {
        Some((StorageClass::PushConstant, ty)) => ty,
        Some((StorageClass::Input, ty)) if !editor.is_aggregate(ty) => ty,
        _ => return false,
    };
    editor.op_of(variable) == Op::Variable && editor.constant_steps(ty, indices) == indices.len()
}

/// Leaves the arms without code.
fn flatten(editor: &mut Editor, blocks: &mut [Block]) {
    let [header, arms @ .., merge] = blocks else { unreachable!("a selection has two ends") };
    let branch = terminator(header);
    let [condition, yes, no] = [0, 1, 2].map(|at| editor.spv.id_at(branch, at));
    let sources = [yes, no].map(|label| if label == merge.label { header.label } else { label });
    header.code.truncate(header.code.len() - 2);
    for arm in arms {
        arm.code.pop();
        header.code.append(&mut arm.code);
    }
    for phi in merge.code.drain(..editor.phis(merge).len()) {
        let [yes, no] = sources.map(|from| incoming(editor, phi, from));
        let mut condition = condition;
        // Until SPIR-V 1.4, each component needs a condition of its own.
        if let (Some((_, size)), ..4) = (editor.vector(editor.spv[phi].ty), editor.spv.version) {
            let parts = [Operand::Id(editor.type_of(condition)), Operand::Literal(size as u32)];
            let ty = editor.global(Op::TypeVector, Id::NONE, &parts);
            let (handle, id) =
                editor.compute(Op::CompositeConstruct, ty, &[condition; 4][..size], &[]);
            header.code.push(handle);
            condition = id;
        }
        editor.spv.rewrite(phi, Op::Select, &[condition, yes, no], &[]);
        header.code.push(phi);
    }
    editor.spv.rewrite(branch, Op::Branch, &[merge.label], &[]);
    header.code.push(branch);
}

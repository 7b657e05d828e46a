//! Finds the parts of composites in the instructions that built them.

use spirv::Op;

use super::vectors;
use crate::optimize::editor::Editor;
use crate::spv::{Handle, Id, Operand};

/// How many instructions a part is traced through. The bound keeps long chains linear.
pub(super) const MAX_STEPS: usize = 16;

pub(super) fn extract_dynamic(editor: &mut Editor, handle: Handle) -> Option<Id> {
    let vector = editor.spv.id_at(handle, 0);
    let (_, size) = editor.vector(editor.type_of(vector))?;
    let index = editor.index(editor.spv.id_at(handle, 1)).filter(|&it| (it as usize) < size)?;
    editor.spv.rewrite(handle, Op::CompositeExtract, &[vector], &[Operand::Literal(index)]);
    extract(editor, handle)
}

pub(super) fn extract(editor: &mut Editor, handle: Handle) -> Option<Id> {
    let ty = editor.spv[handle].ty;
    let first = editor.spv.id_at(handle, 0);
    let mut whole = first;
    let mut path = editor.spv.operands_of(handle)[1..].to_vec();
    for _ in 0..MAX_STEPS {
        let [index, ..] = path[..] else { break };
        let whole_type = editor.type_of(whole);
        let operands = editor.operands_of(whole);
        match editor.op_of(whole) {
            Op::Undef => return Some(editor.undefined(ty)),
            Op::ConstantNull => {
                let Some((_, size)) = editor.shape(ty) else { break };
                return Some(editor.constant(ty, &[0; 4][..size]));
            }
            // One instruction reaches as deep as two.
            Op::CompositeExtract if editor.part_count(whole_type).is_some() && path.len() < 8 => {
                path.splice(0..0, operands[1..].iter().copied());
                whole = operands[0].id();
            }
            _ if editor.vector(whole_type).is_some() => {
                let lane = vectors::lane(editor, whole, index.literal());
                if lane.scalar.is_some() {
                    return lane.scalar;
                }
                let (vector, index) = lane.source?;
                if vector == whole {
                    break;
                }
                whole = vector;
                path[0] = Operand::Literal(index);
            }
            Op::CompositeConstruct | Op::ConstantComposite
                if editor.part_count(whole_type) == Some(operands.len() as u32) =>
            {
                whole = operands.get(path.remove(0).literal() as usize)?.id();
            }
            Op::CompositeInsert if path.starts_with(&operands[2..]) => {
                path.drain(..operands.len() - 2);
                whole = operands[0].id();
            }
            Op::CompositeInsert if !operands[2..].starts_with(&path) => whole = operands[1].id(),
            // Only structs and arrays differ between the two types.
            Op::CopyLogical if !editor.is_aggregate(ty) => whole = operands[0].id(),
            _ => break,
        }
    }
    if path.is_empty() {
        return Some(whole);
    }
    if whole != first {
        editor.spv.rewrite(handle, Op::CompositeExtract, &[whole], &path);
    }
    None
}

/// For an instruction that builds a matrix, an array or a struct.
pub(super) fn rebuild(editor: &mut Editor, handle: Handle) -> Option<Id> {
    let ty = editor.spv[handle].ty;
    let count = editor.part_count(ty)? as usize;
    if editor.spv[handle].op == Op::CompositeInsert {
        let parts = inserted_parts(editor, handle, count)?;
        editor.spv.rewrite(handle, Op::CompositeConstruct, &parts, &[]);
    }
    let parts = editor.spv.operands_of(handle);
    if editor.spv[handle].op != Op::CompositeConstruct || parts.len() != count {
        return None;
    }
    if parts.iter().all(|part| editor.is_constant(part.id())) {
        let parts = parts.to_vec();
        return Some(editor.global(Op::ConstantComposite, ty, &parts));
    }
    // All the parts of one value, in their order.
    let source = |part: &Operand, index: u32| match editor.operands_of(part.id()) {
        &[Operand::Id(whole), Operand::Literal(at)] if at == index => {
            (editor.op_of(part.id()) == Op::CompositeExtract).then_some(whole)
        }
        _ => None,
    };
    let whole = source(&parts[0], 0).filter(|&whole| editor.type_of(whole) == ty)?;
    parts.iter().zip(0..).all(|(part, index)| source(part, index) == Some(whole)).then_some(whole)
}

/// The columns of a matrix, if a chain of inserts has set them all.
fn inserted_parts(editor: &Editor, insert: Handle, count: usize) -> Option<Vec<Id>> {
    if count > 4 {
        return None;
    }
    let mut parts = vec![None; count];
    let mut whole = editor.spv[insert].result;
    for _ in 0..MAX_STEPS {
        match (editor.op_of(whole), editor.operands_of(whole)) {
            (Op::CompositeInsert, &[part, rest, index]) => {
                parts.get_mut(index.literal() as usize)?.get_or_insert(part.id());
                whole = rest.id();
            }
            (Op::CompositeConstruct | Op::ConstantComposite, operands) => {
                for (part, operand) in parts.iter_mut().zip(operands) {
                    part.get_or_insert(operand.id());
                }
                break;
            }
            _ => break,
        }
    }
    parts.into_iter().collect()
}

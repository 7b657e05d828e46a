//! Builds a vector in one instruction from where its components come from, in place of a chain of
//! extracts, inserts, shuffles and constructors.

use spirv::Op;

use super::composites::MAX_STEPS;
use crate::optimize::editor::Editor;
use crate::spv::{Handle, Id, Operand};

/// One component of a vector. At least one of the two is known.
#[derive(Clone, Copy)]
pub(super) struct Lane {
    /// A scalar with its value.
    pub scalar: Option<Id>,
    /// The earliest vector that has it, and its index there.
    pub source: Option<(Id, u32)>,
}

fn size_of(editor: &Editor, value: Id) -> Option<u32> {
    editor.vector(editor.type_of(value)).map(|(_, size)| size as u32)
}

/// Where one instruction takes a component from: a scalar, or a vector and an index.
fn step(editor: &Editor, vector: Id, mut index: u32) -> Option<(Id, Option<u32>)> {
    let operands = editor.operands_of(vector);
    let parts = match editor.op_of(vector) {
        Op::CompositeInsert if operands[2].literal() == index => {
            return Some((operands[0].id(), None));
        }
        Op::CompositeInsert => return Some((operands[1].id(), Some(index))),
        Op::VectorShuffle => {
            index = operands.get(2 + index as usize)?.literal();
            &operands[..2]
        }
        Op::CompositeConstruct | Op::ConstantComposite => operands,
        _ => return None,
    };
    for part in parts {
        match size_of(editor, part.id()) {
            Some(size) if index < size => return Some((part.id(), Some(index))),
            Some(size) => index -= size,
            None if editor.scalar(editor.type_of(part.id())).is_none() => return None,
            None if index == 0 => return Some((part.id(), None)),
            None => index -= 1,
        }
    }
    None
}

pub(super) fn lane(editor: &Editor, mut vector: Id, mut index: u32) -> Lane {
    for _ in 0..MAX_STEPS {
        match step(editor, vector, index) {
            Some((earlier, Some(at))) => (vector, index) = (earlier, at),
            Some((scalar, None)) => {
                let source = match (editor.op_of(scalar), editor.operands_of(scalar)) {
                    (Op::CompositeExtract, &[Operand::Id(whole), Operand::Literal(at)]) => {
                        size_of(editor, whole).map(|_| (whole, at))
                    }
                    _ => editor.is_constant(vector).then_some((vector, index)),
                };
                return Lane { scalar: Some(scalar), source };
            }
            None => break,
        }
    }
    Lane { scalar: None, source: Some((vector, index)) }
}

pub(super) fn rebuild(editor: &mut Editor, handle: Handle) -> Option<Id> {
    let ty = editor.spv[handle].ty;
    let own = editor.spv[handle].result;
    let (_, size) = editor.vector(ty)?;
    let lanes = Vec::from_iter((0..size as u32).map(|index| lane(editor, own, index)));
    if lanes.iter().any(|lane| lane.source.is_some_and(|(vector, _)| vector == own)) {
        return None;
    }
    if lanes.iter().all(|lane| lane.scalar.is_some_and(|it| editor.is_constant(it))) {
        let parts = Vec::from_iter(lanes.iter().filter_map(|lane| lane.scalar).map(Operand::Id));
        return Some(editor.global(Op::ConstantComposite, ty, &parts));
    }
    let pieces = pieces(editor, &lanes);
    if let Some(&[whole]) = pieces.as_deref() {
        return Some(whole);
    }
    // A constructor is the shorter instruction, but a shuffle may leave extracts unused.
    let is_extract = |id: &&Id| editor.op_of(**id) == Op::CompositeExtract;
    let needs_extracts = pieces.as_ref().is_none_or(|pieces| {
        let mut extracts = pieces.iter().filter(is_extract);
        extracts.next().is_some_and(|first| extracts.any(|other| other != first))
    });
    if needs_extracts && let Some(operands) = shuffle(editor, &lanes) {
        editor.spv.rewrite(handle, Op::VectorShuffle, &[], &operands);
    } else if let Some(pieces) = pieces {
        editor.spv.rewrite(handle, Op::CompositeConstruct, &pieces, &[]);
    }
    None
}

/// The lanes as a row of whole vectors and scalars.
fn pieces(editor: &Editor, mut lanes: &[Lane]) -> Option<Vec<Id>> {
    let mut pieces = Vec::with_capacity(4);
    while let [first, ..] = lanes {
        let whole = first.source.and_then(|(vector, _)| {
            let run = lanes.get(..size_of(editor, vector)? as usize)?;
            let is_whole = run.iter().zip(0..).all(|(it, at)| it.source == Some((vector, at)));
            is_whole.then_some((vector, run.len()))
        });
        let (piece, length) = whole.or(first.scalar.map(|scalar| (scalar, 1)))?;
        pieces.push(piece);
        lanes = &lanes[length..];
    }
    Some(pieces)
}

/// The operands of a shuffle, if the lanes come from at most two vectors.
fn shuffle(editor: &Editor, lanes: &[Lane]) -> Option<Vec<Operand>> {
    let (first, _) = lanes[0].source?;
    let mut second = first;
    let mut operands = vec![Operand::Id(first); 2];
    for lane in lanes {
        let (vector, mut index) = lane.source?;
        if vector != first {
            if second != first && second != vector {
                return None;
            }
            second = vector;
            index += size_of(editor, first)?;
        }
        operands.push(Operand::Literal(index));
    }
    operands[1] = Operand::Id(second);
    Some(operands)
}

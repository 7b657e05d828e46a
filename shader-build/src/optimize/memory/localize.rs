//! Makes the private variables that only the entry point uses its locals. It runs once for each
//! invocation, so they live just as long.

use spirv::{Op, StorageClass};

use super::usage::survey;
use crate::optimize::calls::entry_point;
use crate::optimize::editor::{Editor, for_each_id, for_each_instruction};
use crate::optimize::unused::unlist;
use crate::spv::{Function, Handle, Operand, Section};

pub(in crate::optimize) fn run(editor: &mut Editor, functions: &mut [Function]) -> bool {
    let private = Operand::Literal(StorageClass::Private as u32);
    let is_private = |it: &Handle| {
        matches!(editor.spv[*it].op, Op::Variable) && editor.spv.operands_of(*it)[0] == private
    };
    let globals = editor.spv.section(Section::Globals);
    let variables = Vec::from_iter(globals.iter().copied().filter(is_private));
    if variables.is_empty() {
        return false;
    }
    let entry = entry_point(editor);
    let entry = functions.iter().position(|it| editor.spv[it.definition].result == entry);
    let entry = entry.expect("the entry point is a function of the module");
    let mut usages = survey(editor, &functions[entry], &variables);
    for (_, other) in functions.iter().enumerate().filter(|&(index, _)| index != entry) {
        for_each_instruction(&other.blocks, |handle| {
            for_each_id(editor.spv.operands_of(handle), |id| {
                if let Some(index) = editor.tags.get(id) {
                    usages[index].escapes = true;
                }
            });
        });
    }
    // What is indexed at run time stays in memory anyway, and drivers know a private table.
    let is_moved = Vec::from_iter(usages.iter().map(|it| {
        let is_filled_in = it.is_stored_in_parts && editor.is_aggregate(it.ty);
        let is_used = it.whole_accesses + it.partial_accesses > 0;
        let stays_in_memory = it.is_indexed_first || it.initializer.is_some() && is_filled_in;
        is_used && !it.escapes && !stays_in_memory
    }));
    let moves = |editor: &Editor, id| editor.tags.get(id).is_some_and(|index| is_moved[index]);

    let first = &mut functions[entry].blocks[0].code;
    let moved = variables.iter().copied().filter(|&it| moves(editor, editor.spv[it].result));
    first.splice(0..0, moved);
    for_each_instruction(&functions[entry].blocks, |handle| {
        let pointer = editor.spv[handle].result;
        if moves(editor, pointer) {
            let ty = editor.pointer_type(StorageClass::Function, editor.pointee(pointer));
            editor.spv.set_type(handle, ty);
            if editor.spv[handle].op == Op::Variable {
                editor.spv.operands_mut(handle)[0] =
                    Operand::Literal(StorageClass::Function as u32);
            }
        }
    });
    let mut globals = std::mem::take(editor.spv.section_mut(Section::Globals));
    globals.retain(|&it| !moves(editor, editor.spv[it].result));
    *editor.spv.section_mut(Section::Globals) = globals;
    unlist(editor, moves);
    is_moved.contains(&true)
}

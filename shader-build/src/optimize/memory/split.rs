//! Gives each member or element of a local struct or array a variable of its own, one level a run.
//! One that is only ever stored whole needs no splitting to leave memory.

use rustc_hash::FxHashMap;
use spirv::{Decoration, Op, StorageClass};

use super::usage::{Usage, locals, survey, variable_of};
use crate::optimize::editor::Editor;
use crate::spv::{Function, Handle, Id, Operand};

/// How many loads and stores of parts may stand in for those of a whole variable, beyond a few for
/// each access to a part that it has already.
const MAX_ADDED: usize = 128;

pub(in crate::optimize) fn run(editor: &mut Editor, function: &mut Function) -> bool {
    let variables = locals(editor, function);
    if !variables.iter().any(|&it| editor.is_aggregate(editor.pointee(editor.spv[it].result))) {
        return false;
    }
    let usages = survey(editor, function, variables);
    let counts = Vec::from_iter(usages.iter().map(|usage| part_count(editor, usage)));
    if counts.iter().all(Option::is_none) {
        return false;
    }
    let mut parts = Parts::default();
    for block in &mut function.blocks {
        for handle in std::mem::take(&mut block.code) {
            let split = variable_of(editor, handle).and_then(|at| Some((&usages[at], counts[at]?)));
            match split {
                Some((usage, count)) if editor.spv.id_at(handle, 0) == usage.id => {
                    parts.rewrite(editor, handle, usage, count, &mut block.code)
                }
                _ => block.code.push(handle),
            }
        }
    }
    let is_split = |it: Handle| {
        editor.spv[it].op == Op::Variable
            && editor.tags.get(editor.spv[it].result).is_some_and(|at| counts[at].is_some())
    };
    function.blocks[0].code.retain(|&it| !is_split(it));
    function.blocks[0].code.splice(0..0, parts.variables);
    editor.update_all(function);
    true
}

/// `None` if the variable is to stay whole.
fn part_count(editor: &Editor, usage: &Usage) -> Option<u32> {
    let can_split = editor.is_aggregate(usage.ty)
        && !usage.escapes
        && !usage.is_indexed_first
        && usage.initializer.is_none();
    if !can_split || !usage.is_stored_in_parts && !usage.is_indexed {
        return None;
    }
    let allowed = MAX_ADDED + 4 * usage.partial_accesses;
    editor.part_count(usage.ty).filter(|&count| count as usize * usage.whole_accesses <= allowed)
}

/// The new variables. A part gets one when it is first touched.
#[derive(Default)]
struct Parts {
    ids: FxHashMap<(Id, u32), Id>,
    variables: Vec<Handle>,
}

impl Parts {
    fn variable(&mut self, editor: &mut Editor, whole: &Usage, index: u32) -> Id {
        *self.ids.entry((whole.id, index)).or_insert_with(|| {
            let mut ty = editor.part_type(whole.ty, index);
            let pointer = editor.pointer_type(StorageClass::Function, ty);
            let class = Operand::Literal(StorageClass::Function as u32);
            let (handle, id) = editor.compute(Op::Variable, pointer, &[], &[class]);
            self.variables.push(handle);
            editor.copy_precision(whole.id, id);
            while editor.op_of(ty) == Op::TypeArray {
                ty = editor.part_type(ty, 0);
            }
            if editor.op_of(ty) == Op::TypePointer {
                editor.decorate(id, Decoration::AliasedPointer);
            }
            id
        })
    }

    /// Writes to `code` what stands for an instruction whose first operand is the whole variable.
    fn rewrite(
        &mut self,
        editor: &mut Editor,
        handle: Handle,
        whole: &Usage,
        count: u32,
        code: &mut Vec<Handle>,
    ) {
        let operands = editor.spv.operands_of(handle).to_vec();
        match editor.spv[handle].op {
            Op::Load => {
                let mut values = Vec::with_capacity(count as usize);
                for index in 0..count {
                    let part = self.variable(editor, whole, index);
                    let (load, id) = editor.compute(Op::Load, editor.pointee(part), &[part], &[]);
                    code.push(load);
                    values.push(id);
                }
                editor.spv.rewrite(handle, Op::CompositeConstruct, &values, &[]);
                code.push(handle);
            }
            Op::Store => {
                for index in 0..count {
                    let part = self.variable(editor, whole, index);
                    let path = [operands[1], Operand::Literal(index)];
                    let (extract, value) =
                        editor.compute(Op::CompositeExtract, editor.pointee(part), &[], &path);
                    code.extend([extract, editor.state(Op::Store, &[part, value], &[])]);
                }
            }
            _ => {
                let index = editor.index(operands[1].id()).expect("each first index is constant");
                let part = self.variable(editor, whole, index);
                if operands.len() == 2 {
                    editor.replace(editor.spv[handle].result, part);
                } else {
                    editor.spv.rewrite(handle, Op::AccessChain, &[part], &operands[2..]);
                    code.push(handle);
                }
            }
        }
    }
}

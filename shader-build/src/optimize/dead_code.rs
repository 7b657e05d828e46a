//! Removes the instructions that no effect depends on, and the stores to locals that nothing reads.

use spirv::Op;

use super::editor::{Editor, Memory, for_each_id, for_each_instruction};
use crate::spv::{Effect, Function, Handle, Id};

pub(super) fn run(editor: &mut Editor, function: &mut Function) -> bool {
    remove(editor, function, false)
}

/// naga works out from its uses whether a texture or a sampler compares depths.
pub(super) fn keeping_images(editor: &mut Editor, function: &mut Function) -> bool {
    remove(editor, function, true)
}

/// The local variable that an `OpStore` writes to.
fn local_target(editor: &Editor, store: Handle) -> Option<Id> {
    let root = editor.root(editor.spv.id_at(store, 0));
    let is_local = editor.tags.has(root) && matches!(editor.op_of(root), Op::Variable);
    (is_local && editor.memory_of(store) == Memory::Own).then_some(root)
}

fn remove(editor: &mut Editor, function: &mut Function, keeps_images: bool) -> bool {
    // A result that may go is tagged with the index of its entry here: the stores that live if it
    // does. Only variables have entries of their own, and the tag `LIVE` replaces any other.
    const LIVE: usize = 0;
    const UNUSED: usize = 1;
    let mut stores: Vec<Vec<Handle>> = vec![Vec::new(); 2];
    let mut pending = Vec::new();
    editor.tags.clear();
    for_each_instruction(&function.blocks, |handle| {
        let result = editor.spv[handle].result;
        match editor.effect(handle) {
            Effect::Line => {}
            Effect::Any => pending.push(handle),
            Effect::InBlock if keeps_images => pending.push(handle),
            Effect::Load if editor.memory_of(handle) == Memory::Volatile => pending.push(handle),
            Effect::Store => {
                match local_target(editor, handle).and_then(|it| editor.tags.get(it)) {
                    Some(variable) => stores[variable].push(handle),
                    None => pending.push(handle),
                }
            }
            Effect::Removable if matches!(editor.spv[handle].op, Op::Variable) => {
                editor.tags.set(result, stores.len());
                stores.push(Vec::new());
            }
            Effect::Pure | Effect::Partial | Effect::InBlock | Effect::Removable | Effect::Load => {
                editor.tags.set(result, UNUSED)
            }
        }
    });
    let mut used = Vec::new();
    while let Some(handle) = pending.pop() {
        let tags = &mut editor.tags;
        for_each_id(editor.spv.operands_of(handle), |id| {
            if let Some(tag @ UNUSED..) = tags.get(id) {
                tags.set(id, LIVE);
                used.push(id);
                if tag != UNUSED {
                    pending.append(&mut stores[tag]);
                }
            }
        });
        while let Some(id) = used.pop() {
            pending.push(editor.definition(id));
        }
    }
    for &store in stores.iter().flatten() {
        editor.spv.rewrite(store, Op::Nop, &[], &[]);
    }

    let mut has_changed = false;
    for block in &mut function.blocks {
        let code = block.code.as_mut_slice();
        let mut kept = 0;
        for at in 0..code.len() {
            let instruction = &editor.spv[code[at]];
            match instruction.op {
                // A line without code gives way to the next.
                Op::Line if kept > 0 && editor.spv[code[kept - 1]].op == Op::Line => kept -= 1,
                Op::Nop => continue,
                _ if instruction.result.is_none() => {}
                _ if matches!(editor.tags.get(instruction.result), Some(UNUSED..)) => {
                    has_changed = true;
                    continue;
                }
                _ => {}
            }
            code[kept] = code[at];
            kept += 1;
        }
        block.code.truncate(kept);
    }
    has_changed
}

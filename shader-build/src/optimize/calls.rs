//! Which functions use which.

use rustc_hash::FxHashMap;
use spirv::Op;

use super::editor::{Editor, for_each_id, for_each_instruction};
use crate::spv::{Function, Id, Section};

/// Functions are their indices in the module's list.
pub(super) struct CallGraph {
    pub index_of: FxHashMap<Id, usize>,
    /// The functions that the entry point reaches. It is the last.
    pub callees_first: Vec<usize>,
    /// For each of those, the functions that it names.
    pub callees: Vec<Vec<usize>>,
    /// How often each is called. Any other use counts as two calls, so that the function stays.
    pub uses: Vec<usize>,
}

pub(super) fn entry_point(editor: &Editor) -> Id {
    editor.spv.id_at(editor.spv.section(Section::EntryPoints)[0], 1)
}

impl CallGraph {
    pub fn new(editor: &Editor, functions: &[Function]) -> Self {
        let ids = functions.iter().map(|function| editor.spv[function.definition].result);
        let index_of = FxHashMap::from_iter(ids.zip(0..));
        let entry = index_of[&entry_point(editor)];
        let mut callees = vec![Vec::new(); functions.len()];
        let mut uses = vec![0; functions.len()];
        uses[entry] = 2;
        let mut callees_first = Vec::new();
        let mut is_seen = vec![false; functions.len()];
        // Each function is pushed to be searched, and again to be listed after its callees.
        let mut pending = vec![(entry, false)];
        while let Some((index, is_searched)) = pending.pop() {
            if is_searched {
                callees_first.push(index);
            } else if !std::mem::replace(&mut is_seen[index], true) {
                pending.push((index, true));
                for_each_instruction(&functions[index].blocks, |handle| {
                    for_each_id(editor.spv.operands_of(handle), |id| {
                        if matches!(editor.op_of(id), Op::Function) {
                            let callee = index_of[&id];
                            let is_call = editor.spv[handle].op == Op::FunctionCall;
                            uses[callee] += if is_call { 1 } else { 2 };
                            callees[index].push(callee);
                            pending.push((callee, false));
                        }
                    });
                });
            }
        }
        Self { index_of, callees_first, callees, uses }
    }
}

pub(super) fn remove_uncalled(editor: &mut Editor, functions: &mut Vec<Function>) {
    if functions.len() > 1 {
        let mut uses = CallGraph::new(editor, functions).uses.into_iter();
        functions.retain(|_| uses.next() != Some(0));
    }
}

//! Turns local variables into SSA values.
//!
//! It follows Cytron and others, "Efficiently Computing Static Single Assignment Form and the
//! Control Dependence Graph": phis go where the dominance of a store ends, and a walk of the
//! dominator tree gives each load its value. Searching back from each load instead would pass every
//! block once for each variable that lives across it.

use spirv::Op;

use super::usage::{Usage, locals, survey, variable_of};
use crate::optimize::editor::Editor;
use crate::optimize::flow::graph::{Dominators, Graph};
use crate::spv::{Block, Function, Handle, Id, Operand};

/// How many values the phis of one variable may choose from.
const FREE_OPERANDS: usize = 64;
const OPERANDS_PER_ACCESS: usize = 16;

pub(in crate::optimize) fn run(editor: &mut Editor, function: &mut Function) -> bool {
    let variables = locals(editor, function);
    if variables.is_empty() {
        return false;
    }
    let usages = survey(editor, function, variables);
    let mut is_promoted = Vec::from_iter(usages.iter().map(|usage| can_promote(editor, usage)));
    if !is_promoted.contains(&true) {
        return false;
    }
    let blocks = &mut function.blocks;
    let graph = Graph::new(editor, blocks);
    let dominators = Dominators::new(&graph);
    let joins = find_joins(editor, blocks, &graph, &dominators, &mut is_promoted);

    // For each block, its new phis with their variables, and the operands that it must fill in.
    let mut phis = vec![Vec::new(); blocks.len()];
    let mut edges = vec![Vec::new(); blocks.len()];
    for (variable, join) in joins {
        let sources = &graph.predecessors[join];
        let (phi, id) = editor.compute(Op::Phi, usages[variable].ty, &[], &[]);
        // From a block that is never reached, a phi takes itself.
        let operands = Vec::from_iter(sources.iter().flat_map(|&from| [id, blocks[from].label]));
        editor.spv.rewrite(phi, Op::Phi, &operands, &[]);
        editor.copy_precision(usages[variable].id, id);
        phis[join].push((variable, phi));
        for (pair, &from) in sources.iter().enumerate() {
            edges[from].push((variable, phi, 2 * pair));
        }
    }

    let mut state = State {
        values: Vec::from_iter(usages.iter().map(|usage| usage.initializer)),
        usages: &usages,
        earlier: Vec::new(),
    };
    // The dominators of the current block, each with the length of `earlier` at its end.
    let mut path: Vec<(usize, usize)> = Vec::new();
    for index in dominators.preorder() {
        while path.pop_if(|(block, _)| *block != dominators.parent[index]).is_some() {}
        state.undo_to(path.last().map_or(0, |&(_, length)| length));
        let mut code = Vec::with_capacity(blocks[index].code.len());
        for &(variable, phi) in &phis[index] {
            state.set(variable, editor.spv[phi].result);
            code.push(phi);
        }
        for &handle in &blocks[index].code {
            let variable = match editor.spv[handle].op {
                Op::Variable => editor.tags.get(editor.spv[handle].result),
                _ => variable_of(editor, handle),
            };
            match variable {
                Some(at) if is_promoted[at] => state.access(editor, handle, at, &mut code),
                _ => code.push(handle),
            }
        }
        blocks[index].code = code;
        for &(variable, phi, at) in &edges[index] {
            let value = state.get(editor, variable);
            editor.spv.operands_mut(phi)[at] = Operand::Id(value);
        }
        path.push((index, state.earlier.len()));
    }
    is_promoted.contains(&true)
}

fn can_promote(editor: &Editor, usage: &Usage) -> bool {
    let suits = match editor.op_of(usage.ty) {
        Op::TypeBool | Op::TypeInt | Op::TypeFloat | Op::TypeVector | Op::TypeMatrix => true,
        Op::TypePointer | Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => true,
        // Otherwise each store would copy all of it.
        Op::TypeStruct | Op::TypeArray => !usage.is_stored_in_parts,
        _ => false,
    };
    suits && !usage.escapes && !usage.is_indexed
}

/// Each variable with each block in which it needs a phi. A phi has an operand for each
/// predecessor, however few of them store, so a variable stays in memory past its budget.
fn find_joins(
    editor: &Editor,
    blocks: &[Block],
    graph: &Graph,
    dominators: &Dominators,
    is_promoted: &mut [bool],
) -> Vec<(usize, usize)> {
    let mut joins = Vec::new();
    if blocks.len() == 1 {
        return joins;
    }
    let mut stores = vec![Vec::new(); is_promoted.len()];
    let mut crosses_blocks = vec![false; is_promoted.len()];
    let mut budgets = vec![FREE_OPERANDS; is_promoted.len()];
    for (index, block) in blocks.iter().enumerate() {
        for &handle in &block.code {
            let Some(variable) = variable_of(editor, handle) else { continue };
            budgets[variable] += OPERANDS_PER_ACCESS;
            if stores[variable].last() != Some(&index) {
                let op = editor.spv[handle].op;
                // Storing a part keeps the rest.
                crosses_blocks[variable] |=
                    op == Op::Load || editor.op_of(editor.spv.id_at(handle, 0)) != Op::Variable;
                stores[variable].extend((op == Op::Store).then_some(index));
            }
        }
    }
    let frontiers = dominators.frontiers(graph);
    let mut last_variable = vec![usize::MAX; blocks.len()];
    for (variable, mut pending) in stores.into_iter().enumerate() {
        let start = joins.len();
        while is_promoted[variable]
            && crosses_blocks[variable]
            && let Some(block) = pending.pop()
        {
            for &join in &frontiers[block] {
                if std::mem::replace(&mut last_variable[join], variable) == variable {
                    continue;
                }
                let Some(left) = budgets[variable].checked_sub(graph.predecessors[join].len())
                else {
                    is_promoted[variable] = false;
                    joins.truncate(start);
                    break;
                };
                budgets[variable] = left;
                joins.push((variable, join));
                pending.push(join);
            }
        }
    }
    joins
}

/// The value of each variable at one point of the walk.
struct State<'a> {
    usages: &'a [Usage],
    values: Vec<Option<Id>>,
    /// The values that have been overwritten on the way there.
    earlier: Vec<(usize, Option<Id>)>,
}

impl State<'_> {
    fn get(&self, editor: &mut Editor, variable: usize) -> Id {
        self.values[variable].unwrap_or_else(|| editor.undefined(self.usages[variable].ty))
    }

    fn set(&mut self, variable: usize, value: Id) {
        self.earlier.push((variable, self.values[variable].replace(value)));
    }

    fn undo_to(&mut self, length: usize) {
        for (variable, value) in self.earlier.drain(length..).rev() {
            self.values[variable] = value;
        }
    }

    /// Writes to `code` what stands for an instruction on a promoted variable.
    fn access(&mut self, editor: &mut Editor, handle: Handle, at: usize, code: &mut Vec<Handle>) {
        let op @ (Op::Load | Op::Store) = editor.spv[handle].op else { return };
        let Usage { id: variable, ty, .. } = self.usages[at];
        let pointer = editor.spv.id_at(handle, 0);
        let mut path = Vec::new();
        if pointer.0 != variable.0 {
            let indices = editor.operands_of(pointer)[1..].iter();
            path.extend(indices.filter_map(|it| editor.index(it.id())).map(Operand::Literal));
        }
        if let Op::Load = op {
            let whole = self.get(editor, at);
            let op = if path.is_empty() { Op::CopyObject } else { Op::CompositeExtract };
            editor.spv.rewrite(handle, op, &[whole], &path);
            return code.push(handle);
        }
        let mut value = editor.spv.id_at(handle, 1);
        if !path.is_empty() {
            let operands = [value, self.get(editor, at)];
            let (insert, id) = editor.compute(Op::CompositeInsert, ty, &operands, &path);
            editor.copy_precision(variable, id);
            code.push(insert);
            value = id;
        }
        self.set(at, value);
    }
}

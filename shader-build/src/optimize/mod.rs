//! Makes a flat module smaller without changing what it computes.
//!
//! [`Effect`](crate::spv::Effect) says what may be done with each instruction. No id that stays is
//! renumbered, because the reflection has been made and knows variables by their ids. Each pass
//! takes time in proportion to the code, and the number of rounds has a bound.

mod calls;
mod dead_code;
mod editor;
mod flow;
mod memory;
mod unused;
mod values;

use spirv::Op;

use crate::spv::{Declarations, FlatModule, Function, Section};
use editor::Editor;

/// A pass over one function, which says whether it changed anything, and the name under which the
/// validator blames it.
struct Pass(&'static str, fn(&mut Editor, &mut Function) -> bool);

/// They are repeated, because each makes work for the others. The first leaves no code in blocks
/// that are never reached, which the rest rely on.
const ROUND: &[Pass] = &[
    Pass("decide branches", flow::branches::run),
    Pass("split aggregates", memory::split::run),
    Pass("promote variables", memory::promote::run),
    Pass("simplify values", values::run),
    Pass("remove dead code", dead_code::run),
    Pass("select", flow::selects::run),
    Pass("unroll", flow::unroll::run),
];
const MAX_ROUNDS: usize = 12;

const FINISH: &[Pass] = &[
    Pass("tighten control flow", flow::tighten::run),
    Pass("hide negative indices", flow::tighten::hide_negative_indices),
];

/// For a reader that needs the variables, the constants and the control flow as they were lowered.
const CAUTIOUS: &[Pass] = &[
    Pass("merge values in blocks", values::merge_in_blocks),
    Pass("remove dead code", dead_code::keeping_images),
];

/// SPIR-V's limits on ids, and on the operands of an instruction with a type and a result.
const MAX_IDS: u32 = 4_194_302;
const MAX_OPERANDS: usize = 65_532;

/// Optimises the module, and takes from `declarations` what it no longer needs. Returns false if
/// the result is past a limit of SPIR-V.
#[must_use]
pub(crate) fn optimize(
    module: &mut FlatModule,
    declarations: &mut Declarations,
    may_restructure: bool,
) -> bool {
    if describes_variables(module) {
        return true;
    }
    let editor = &mut Editor::new(module);
    if may_restructure {
        restructure(editor);
    } else {
        on_all(editor, CAUTIOUS);
    }
    on_module(editor, "remove unused declarations", |editor, all| unused::run(editor, all));
    editor.spv.self_check("optimize");
    unused::drop_capabilities(editor, declarations);

    let mut blocks = editor.spv.functions.iter().flat_map(|function| &function.blocks);
    let fits = |&phi| editor.spv.operands_of(phi).len() <= MAX_OPERANDS;
    editor.spv.last_id().0 <= MAX_IDS && blocks.all(|block| editor.phis(block).iter().all(fits))
}

fn restructure(editor: &mut Editor) {
    on_all(editor, &[Pass("load inputs whole", memory::inputs::run)]);
    let has_calls = editor.spv.functions.len() > 1;
    // Unrolling comes last, and would multiply calls before they are counted.
    settle(editor, &ROUND[..ROUND.len() - has_calls as usize]);
    // What the first inlining decides can leave a function with fewer calls.
    for is_first in [true, false] {
        let mut has_changed = is_first && has_calls;
        on_module(editor, "inline", |editor, all| has_changed |= flow::inline::run(editor, all));
        on_module(editor, "localize", |editor, all| {
            has_changed |= memory::localize::run(editor, all)
        });
        if !has_changed {
            break;
        }
        settle(editor, ROUND);
    }
    on_module(editor, "remove uncalled functions", calls::remove_uncalled);
    on_all(editor, FINISH);
}

/// Source-level debug information describes the variables, scopes and functions as they were
/// written, and no pass keeps it true.
fn describes_variables(module: &FlatModule) -> bool {
    let mut imports = module.section(Section::Imports).iter();
    imports.any(|&import| module.imported_set(import).contains("DebugInfo"))
}

/// Repeats the round on each function until it changes nothing there.
fn settle(editor: &mut Editor, round: &[Pass]) {
    let mut is_unsettled = vec![true; editor.spv.functions.len()];
    for _ in 0..MAX_ROUNDS {
        is_unsettled = on_functions(editor, round, &is_unsettled);
        // In one block without variables, the one walk over the values has found everything.
        for (is_unsettled, function) in is_unsettled.iter_mut().zip(&editor.spv.functions) {
            let first = editor.spv[function.blocks[0].code[0]].op;
            *is_unsettled &= function.blocks.len() > 1 || first == Op::Variable;
        }
        if !is_unsettled.contains(&true) {
            break;
        }
    }
}

fn on_all(editor: &mut Editor, passes: &[Pass]) {
    on_functions(editor, passes, &vec![true; editor.spv.functions.len()]);
}

/// Runs passes on the chosen functions, and returns which of them have changed.
fn on_functions(editor: &mut Editor, passes: &[Pass], is_chosen: &[bool]) -> Vec<bool> {
    let mut has_changed = vec![false; is_chosen.len()];
    for Pass(name, run) in passes {
        on_module(editor, name, |editor, functions| {
            for (index, function) in functions.iter_mut().enumerate() {
                has_changed[index] |= is_chosen[index] && run(editor, function);
            }
        });
    }
    has_changed
}

fn on_module(editor: &mut Editor, name: &str, run: impl FnOnce(&mut Editor, &mut Vec<Function>)) {
    let mut functions = std::mem::take(&mut editor.spv.functions);
    run(editor, &mut functions);
    editor.spv.functions = functions;
    editor.spv.self_check_code(name);
}

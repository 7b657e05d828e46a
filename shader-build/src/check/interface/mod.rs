//! The rules about a shader as a whole, as functions over its module.

mod block_layouts;
mod call_graph;
pub(super) mod feedback;
pub(super) mod implicit_sizes;
mod locations;
pub(super) mod micromaps;
mod modes;
pub(super) mod per_vertex;
pub(super) mod tile_images;

use super::context::Context;
use super::flow::Flow;
use super::log::Checked;
use crate::ir::Module;
use crate::language::Extension::EXT_cooperative_matrix_maintenance1;
use crate::language::builtins::WORKGROUP;
use crate::language::{Behavior, Keyword, Keywords, StructId, needs};
use implicit_sizes::ImplicitSizes;

/// Judges and completes a module whose declarations and functions have all been checked.
pub(super) fn finish(cx: &mut Context, mut flow: Flow, sizes: &ImplicitSizes) -> Checked {
    let entry = call_graph::entry_point(&cx.module, &mut cx.log)?;
    cx.module.entry = entry;
    cx.module[entry].calls.append(&mut flow.initializer_calls);
    let _ = call_graph::check_call_graph(&cx.module, &mut cx.log);
    let is_reached = call_graph::reached(&cx.module);
    for (function, report) in flow.errors_if_reached {
        if is_reached[function.0 as usize] {
            cx.report(report);
        }
    }
    drop_read_only(&mut cx.module, &cx.written_references);

    let stage = cx.dialect.stage;
    let gate = modes::stage_gate(&cx.dialect);
    cx.require(&gate, cx.module[entry].span, |_| stage.with_article())?;
    if cx.dialect.behavior(micromaps::EXTENSION) == Behavior::Enable {
        micromaps::declare_mode(cx)?;
    }
    let Context { module, dialect, settings, log, .. } = cx;
    for &(older, newer, replaced, need) in needs::VENDOR_FORMS {
        if dialect.has(older) && !dialect.has(newer) {
            module.modes.vendor_forms.push((replaced, need));
        }
    }
    module.modes.has_matrix_maintenance = dialect.has(EXT_cooperative_matrix_maintenance1);
    module.spirv = settings.spirv.unwrap_or_else(|| modes::preferred_spirv(module, dialect));
    modes::finish_modes(module, log, dialect)?;
    for (_, counts) in flow.mesh_counts.iter().filter(|call| is_reached[call.0.0 as usize]) {
        modes::check_mesh_counts(module, log, counts);
    }

    for (section, _) in flow.sections {
        let span = module[entry].span;
        module.modes.declare_default(section.default_mode, span);
    }
    if WORKGROUP.has(stage) {
        flow.derivatives
            .retain(|(function, _)| function.is_none_or(|id| is_reached[id.0 as usize]));
        let first = flow.derivatives.first().map(|derivative| derivative.1);
        modes::check_derivative_group(module, log, dialect, first)?;
    }

    sizes.size_open_arrays(module, log)?;
    let layouts = block_layouts::check_block_layouts(module, log);
    let locations = locations::assign_locations(module, log)
        .and_then(|()| tile_images::check_against_others(module, log));
    feedback::finish_feedback(module, log).and(layouts).and(locations)
}

/// Takes `readonly` off blocks that are written all the same. A driver may take the qualifier at
/// its word, and read a stale value after the write.
fn drop_read_only(module: &mut Module, blocks: &[StructId]) {
    for &block in blocks {
        for member in &mut module.types[block].members {
            let keywords = &mut member.qualifiers.keywords;
            *keywords = keywords.without(Keywords::NONE.with(Keyword::ReadOnly));
        }
    }
}

//! Records the [`Trace`] of a function, where full debug information is asked for.

use rustc_hash::FxHashMap;

use super::{FunctionWriter, Subscript};
use crate::ir::{ExprId, FunctionId};
use crate::lower::debug_info::{Event, Note, Trace};
use crate::spv::Id;

impl FunctionWriter<'_, '_> {
    /// Notes an event before the next instruction.
    #[inline(always)]
    pub(super) fn note(&mut self, event: Event) {
        if self.module.settings.full_debug {
            self.notes.push(Note { event, block: self.blocks.len(), before: self.code.len() });
        }
    }

    /// Evaluates what the next branch depends on, which is that branch's source even if it is
    /// constant.
    #[inline(always)]
    pub(super) fn deciding(&mut self, expr: ExprId) -> Id {
        let value = self.value(expr);
        self.note(Event::Reach(self.ir[expr].span));
        value
    }

    /// Hands the trace to the module, while the locals still have their ids.
    pub(super) fn finish_trace(&mut self, function: FunctionId) {
        let module = &mut *self.module;
        if !module.settings.full_debug {
            return;
        }
        let declared = self.notes.iter().filter_map(|note| match note.event {
            Event::Declare(variable) => Some(variable),
            Event::Enter(_) | Event::Leave | Event::Reach(_) => None,
        });
        let mut holders = Vec::from_iter(declared.map(|local| (local, local)));
        holders.extend(self.ir[function].parameters.iter().map(|&it| (it, it)));
        // An opaque parameter is the variable that it stands for. To mention one that the code
        // does not would oblige the application to bind it.
        for &(parameter, resource) in &self.resources {
            if resource.subscript == Subscript::None
                && module.usage[resource.variable].is_used
                && self.ir[resource.variable].ty == self.ir[parameter].ty
            {
                holders.push((parameter, resource.variable));
            }
        }
        let mut ids = FxHashMap::default();
        for (variable, holder) in holders {
            let id = module.variable_ids[holder.0 as usize];
            ids.extend((!id.is_none()).then_some((variable, id)));
        }
        let notes = std::mem::take(&mut self.notes);
        module.traces.push(Trace { function, index: module.spv.functions.len(), notes, ids });
    }
}

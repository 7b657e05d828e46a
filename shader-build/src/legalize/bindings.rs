//! Gives every resource a binding: the declared one above its class's base, or the lowest free one in its set.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::*;
use crate::options::{BindingClass, Options};

pub(super) fn assign(module: &mut Module, options: &Options) {
    let mut open = Vec::new();
    for index in 0..module.globals.len() {
        let id = module.globals[index];
        if !module[id].storage.has_binding() {
            continue;
        }
        let base =
            class_of(module, &module[id]).map_or(0, |class| options.binding_bases[class as usize]);
        let variable = &mut module[id];
        variable.automatic |= variable.qualifiers.binding.is_none();
        variable.qualifiers.binding =
            Some(base.saturating_add(variable.qualifiers.binding.unwrap_or(0)));
        if variable.automatic {
            open.push(id);
        }
    }
    if open.is_empty() {
        return;
    }

    let declared = module
        .globals
        .iter()
        .map(|&id| &module[id])
        .filter(|it| it.storage.has_binding() && !it.automatic);
    let mut taken: FxHashSet<(u32, u32)> = declared.map(Variable::slot).collect();
    // Where the last search from each starting point ended.
    let mut resume = FxHashMap::default();
    for id in open {
        let (set, lowest) = module[id].slot();
        let binding = resume.entry((set, lowest)).or_insert(lowest);
        while !taken.insert((set, *binding)) {
            *binding = binding.wrapping_add(1);
        }
        module[id].qualifiers.binding = Some(*binding);
    }
}

fn class_of(module: &Module, variable: &Variable) -> Option<BindingClass> {
    match module.types.innermost(variable.ty) {
        Type::Image(Image { class: ImageClass::Storage, .. }) => Some(BindingClass::Image),
        Type::Image(_) => Some(BindingClass::Texture),
        Type::Sampler { .. } => Some(BindingClass::Sampler),
        Type::Struct(_) if variable.storage == Storage::Buffer => Some(BindingClass::StorageBuffer),
        Type::Struct(_) => Some(BindingClass::UniformBuffer),
        _ => None,
    }
}

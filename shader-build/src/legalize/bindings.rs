//! Gives every resource a binding: the declared one above its class's base, or else the lowest free
//! one from that base on in its set.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{Image, ImageClass, Module, Storage, Type, Variable};
use crate::source::diagnostic::Report;

/// The binding of every resource that its base pushes out of range.
const TOO_HIGH: u32 = u32::MAX;

/// The groups of resources that glslc's binding-base flags tell apart.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum BindingClass {
    /// Storage images and storage texel buffers.
    Image,
    /// Textures, combined samplers, uniform texel buffers and input attachments.
    Texture,
    /// `sampler` and `samplerShadow`.
    Sampler,
    /// Uniform blocks.
    UniformBuffer,
    /// Buffer blocks.
    StorageBuffer,
}

pub(super) fn assign(module: &mut Module) {
    let mut open = Vec::new();
    for index in 0..module.globals.len() {
        let id = module.globals[index];
        if !module[id].storage.has_binding() {
            continue;
        }
        let class = class_of(module, &module[id]);
        let base = class.map_or(0, |class| module.binding_bases[class as usize]);
        let variable = &mut module[id];
        let binding = &mut variable.qualifiers.binding;
        variable.automatic |= binding.is_none();
        *binding = Some(base.saturating_add(binding.unwrap_or(0)));
        if variable.automatic {
            open.push(id);
        }
    }
    if open.is_empty() {
        return;
    }

    let globals = module.globals.iter().map(|&id| &module[id]);
    let declared = globals.filter(|it| it.storage.has_binding() && !it.automatic);
    let mut taken: FxHashSet<(u32, u32)> = declared.map(Variable::slot).collect();
    // Where the last search from each starting point ended.
    let mut resume = FxHashMap::default();
    for id in open {
        let (set, lowest) = module[id].slot();
        let binding = resume.entry((set, lowest)).or_insert(lowest);
        while *binding != TOO_HIGH && !taken.insert((set, *binding)) {
            *binding += 1;
        }
        module[id].qualifiers.binding = Some(*binding);
    }
}

/// Refuses a resource that [`assign`] found no number for.
pub(super) fn check(module: &Module) -> Result<(), Report> {
    for &id in &module.globals {
        let variable = &module[id];
        if let Some(TOO_HIGH) = variable.qualifiers.binding {
            let message = format!("with its base, this binding is above {}", TOO_HIGH - 1);
            return Err(Report::error(variable.span, message).help("lower the binding base"));
        }
    }
    Ok(())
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

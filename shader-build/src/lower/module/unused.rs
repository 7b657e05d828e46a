//! Which variables stay in the module although the code does not use them.
//!
//! Inputs and outputs stay, because other stages match them. So does a resource, for tools that
//! read the module, unless it would cost a capability.

use rustc_hash::FxHashMap;
use spirv::ExecutionMode;

use super::{ModuleWriter, capabilities};
use crate::ir::{Contents, Keyword, Length, Storage, Type, Variable, VariableId};

pub(in crate::lower) fn declare_unused_variables(writer: &mut ModuleWriter<'_>) {
    let ir = writer.ir;
    let is_unused = |id: &VariableId| {
        writer.variable_ids[id.0 as usize].is_none()
            && !matches!(ir[*id].storage, Storage::Constant)
    };
    let unused: Vec<VariableId> = ir.globals.iter().copied().filter(is_unused).collect();
    let mut kept = None;
    for id in unused {
        let variable = &ir[id];
        let stays = match variable.storage {
            Storage::Output if ir.modes.has(ExecutionMode::Xfb) => true,
            Storage::Input => ir.is_user_varying(variable) || ir.passes_through(variable),
            // These say how the viewport is chosen, whether or not the layer is written.
            Storage::Output => {
                ir.is_user_varying(variable)
                    || variable.qualifiers.has(Keyword::ViewportRelative)
                    || variable.qualifiers.secondary_view_offset.is_some()
            }
            // Clearing it is an effect.
            Storage::Shared => variable.initializer.is_some(),
            _ if writer.settings.strip || !writer.features.unused_resources => false,
            Storage::Uniform | Storage::Buffer => {
                kept.get_or_insert_with(|| kept_bindings(writer))[&variable.slot()]
            }
            storage => storage.row().is_laid_out && !costs_capability(writer, variable),
        };
        if stays {
            writer.spv.span = variable.span;
            writer.global_variable(id);
        }
    }
}

/// For each set and binding, whether its variables stay. They stay or go together, so that the
/// module never describes half of a binding.
fn kept_bindings(writer: &ModuleWriter<'_>) -> FxHashMap<(u32, u32), bool> {
    let ir = writer.ir;
    let resources = || ir.globals.iter().copied().filter(|&id| ir[id].storage.has_binding());
    let mut kept = FxHashMap::default();
    for id in resources() {
        *kept.entry(ir[id].slot()).or_insert(true) &= !costs_capability(writer, &ir[id]);
    }
    for id in resources().filter(|&id| writer.usage[id].is_used) {
        kept.insert(ir[id].slot(), true);
    }
    kept
}

fn costs_capability(writer: &ModuleWriter<'_>, variable: &Variable) -> bool {
    const COSTLY: Contents = Contents::NARROW
        .or(Contents::BITS_64)
        .or(Contents::REFERENCE)
        .or(Contents::ENCODED)
        .or(Contents::LONG);
    let types = &writer.ir.types;
    types.length(variable.ty) == Some(Length::Unsized)
        || variable.qualifiers.has(Keyword::TileAttachment)
        || variable.qualifiers.is_in_other_bank()
        || match types.innermost(variable.ty) {
            Type::Image(image) => capabilities::of_image(image, variable.qualifiers.format)
                .filter_map(|need| need.capability(writer.ir.spirv))
                .any(|capability| !writer.spv.has_required(capability)),
            Type::Opaque(_) | Type::StorageTensor(..) => true,
            ty => types.contents(ty).any(COSTLY),
        }
}

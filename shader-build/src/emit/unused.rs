//! Which variables stay in the module although the code does not use them.

use rustc_hash::FxHashMap;
use spirv::ExecutionMode;

use super::{Emitter, capabilities};
use crate::ir::*;

impl Emitter<'_> {
    /// Inputs and outputs stay, because other stages match them. So does a resource, for tools that read the module,
    /// unless it would cost a capability.
    pub(super) fn declare_unused_variables(&mut self) {
        let ir = self.ir;
        let is_unused = |id: &&VariableId| {
            self.variables[id.0 as usize].id == 0 && !matches!(ir[**id].storage, Storage::Constant)
        };
        let unused: Vec<VariableId> = ir.globals.iter().filter(is_unused).copied().collect();
        let mut kept_bindings = None;
        for id in unused {
            let variable = &ir[id];
            let stays = match variable.storage {
                Storage::Output if ir.modes.flags.contains(&ExecutionMode::Xfb) => true,
                Storage::Input | Storage::Output => ir.is_user_varying(variable),
                // Its clearing is an effect.
                Storage::Shared => variable.initializer.is_some(),
                _ if self.options.strip || self.for_wgpu => false,
                Storage::Uniform | Storage::Buffer => {
                    kept_bindings.get_or_insert_with(|| self.kept_bindings())[&variable.slot()]
                }
                storage => storage.is_laid_out() && !self.costs_capability(variable),
            };
            if stays {
                self.span = variable.span;
                self.declare_variable(id);
            }
        }
    }

    /// The views of one binding stay or go together, so that the module never describes a binding by half.
    fn kept_bindings(&self) -> FxHashMap<(u32, u32), bool> {
        let resources = || self.ir.globals.iter().filter(|&&id| self.ir[id].storage.has_binding());
        let mut kept = FxHashMap::default();
        for &id in resources() {
            *kept.entry(self.ir[id].slot()).or_insert(true) &= !self.costs_capability(&self.ir[id]);
        }
        for &id in resources().filter(|id| self.variables[id.0 as usize].is_used) {
            kept.insert(self.ir[id].slot(), true);
        }
        kept
    }

    fn costs_capability(&self, variable: &Variable) -> bool {
        let types = &self.ir.types;
        let is_new = |capability| !self.needs.capabilities.contains(&capability);
        types.length(variable.ty) == Some(Length::Unsized)
            || match types.innermost(variable.ty) {
                Type::Image(image) => {
                    capabilities::of_image(image, variable.qualifiers.format).any(is_new)
                }
                Type::AccelerationStructure => true,
                ty => types
                    .contents(ty)
                    .any(Contents::NARROW.or(Contents::BITS_64).or(Contents::REFERENCE)),
            }
    }
}

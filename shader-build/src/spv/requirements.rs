//! Capabilities and extensions. Each instruction knows which it requires, so the module declares
//! just those of the instructions that are still in it.

use spirv::{Capability, Op};

use super::{FlatModule, Handle, Section};

use crate::source::Order;
use crate::source::diagnostic::Span;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Requirement {
    Capability(Capability),
    /// A capability that the crate `spirv` does not know.
    Numbered(u32),
    Extension(&'static str),
    /// An extension that the shader names, by its place among the module's texts.
    Named(u32),
}

/// A set of indices into the module's list of requirements. The last bit stands for all indices
/// from its own on, which can only keep a requirement that might have gone.
#[derive(Clone, Copy)]
pub(super) struct Needs(u64);

impl Needs {
    pub const NONE: Self = Self(0);

    fn bit(index: usize) -> u64 {
        1 << index.min(63)
    }
}

/// The first minor version of SPIR-V in which a module can have the extension, where the checker
/// has not asked for it already.
fn first_spirv_of(module: &FlatModule, extension: &str) -> u8 {
    let decorates_by_id =
        || module.section(Section::Annotations).iter().any(|&it| module[it].op == Op::DecorateId);
    match extension {
        "SPV_EXT_descriptor_heap" if decorates_by_id() => 2,
        "SPV_QCOM_cooperative_matrix_conversion" => 3,
        "SPV_EXT_mesh_shader"
        | "SPV_EXT_shader_invocation_reorder"
        | "SPV_NV_cluster_acceleration_structure"
        | "SPV_NV_linear_swept_spheres"
        | "SPV_NV_shader_invocation_reorder"
        | "SPV_QCOM_image_processing" => 4,
        _ => 0,
    }
}

/// What a module must declare.
pub(crate) struct Declarations {
    /// In the order of their numbers.
    pub capabilities: Vec<Capability>,
    /// The capabilities that the crate `spirv` does not know.
    pub numbered: Vec<u32>,
    /// In the order of their names.
    pub extensions: Vec<String>,
}

impl FlatModule {
    /// Whether any instruction has required it so far.
    pub fn has_required(&self, capability: Capability) -> bool {
        self.requirements.contains(&Requirement::Capability(capability))
    }

    /// Records a requirement of the code in functions that was made from `since` on. If there is
    /// none, it is one of the newest instruction.
    pub fn require(&mut self, since: Handle, requirement: Requirement) {
        let known = self.requirements.iter().position(|known| *known == requirement);
        let bit = Needs::bit(known.unwrap_or(self.requirements.len()));
        if known.is_none() {
            self.requirements.push(requirement);
        }
        let mut is_recorded = false;
        for instruction in &mut self.instructions[since.0 as usize..] {
            if instruction.is_in_function {
                instruction.needs.0 |= bit;
                is_recorded = true;
            }
        }
        if !is_recorded {
            let newest = self.instructions.last_mut();
            newest.expect("only an instruction can require something").needs.0 |= bit;
        }
    }

    /// The same as [`Self::require`], for an extension that the shader names.
    pub fn require_named(&mut self, since: Handle, name: &str) {
        let is_it = |it: &Requirement| match *it {
            Requirement::Named(text) => self.text_at(text) == name,
            _ => false,
        };
        let requirement = self
            .requirements
            .iter()
            .copied()
            .find(is_it)
            .unwrap_or_else(|| Requirement::Named(self.add_text(name)));
        self.require(since, requirement);
    }

    pub fn declarations(&self) -> Declarations {
        let mut needed = 0;
        self.for_each_list(|mut list| {
            while let [handle, later @ ..] = list {
                needed |= self[*handle].needs.0;
                list = later;
            }
        });
        let mut capabilities = Vec::new();
        let mut numbered = Vec::new();
        let mut extensions = Vec::new();
        for (index, &requirement) in self.requirements.iter().enumerate() {
            match requirement {
                _ if needed & Needs::bit(index) == 0 => {}
                Requirement::Capability(capability) => capabilities.push(capability),
                Requirement::Named(text) => extensions.push(self.text_at(text).to_owned()),
                Requirement::Numbered(number) => numbered.push(number),
                Requirement::Extension(name) => extensions.push(name.to_owned()),
            }
        }
        capabilities.order_by_key(|&capability| capability as u32);
        extensions.order();
        numbered.order();
        extensions.dedup();
        Declarations { capabilities, numbered, extensions }
    }

    /// Each capability in the order in which it was first required, and the source that did so.
    pub fn first_uses(&self) -> impl Iterator<Item = (Capability, Span)> {
        self.requirements.iter().enumerate().filter_map(|(index, &requirement)| {
            let Requirement::Capability(capability) = requirement else { return None };
            Some((capability, self.first_use(index)?))
        })
    }

    /// An extension that needs a later version than the module has, that version, and the source
    /// that first required it.
    pub fn premature_extension(&self) -> Option<(&'static str, u8, Span)> {
        self.requirements.iter().enumerate().find_map(|(index, &requirement)| {
            let Requirement::Extension(name) = requirement else { return None };
            let version = Some(first_spirv_of(self, name)).filter(|&it| it > self.version)?;
            Some((name, version, self.first_use(index)?))
        })
    }

    fn first_use(&self, index: usize) -> Option<Span> {
        Some(self.instructions.iter().find(|it| it.needs.0 & Needs::bit(index) != 0)?.span)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spv::Id;

    #[test]
    fn a_requirement_goes_with_the_last_instruction_that_has_it() {
        let mut module = FlatModule::new(0, Span::default());
        for capability in [Capability::Int64, Capability::Float64, Capability::Int64] {
            module.append(Section::Globals, Op::Nop, Id::NONE, Id::NONE, &[], &[]);
            module.require(module.next_handle(), Requirement::Capability(capability));
        }
        let mut declared = Vec::new();
        while module.sections[Section::Globals as usize].pop().is_some() {
            declared.push(module.declarations().capabilities);
        }
        let expected = [&[Capability::Float64, Capability::Int64][..], &[Capability::Int64], &[]];
        assert_eq!(declared, expected);
    }
}

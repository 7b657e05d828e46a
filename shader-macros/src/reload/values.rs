//! The [`Shader`] for a module that was compiled again.

use std::vec::Vec;

use shader_build::Compiled;
use shader_build::reflect::{self, Type};

use super::{Provenance, interned};
use crate::{Binding, Scalar, Shader, Stages, Varying};

/// The lists keep every entry of the built shader, so that its layout and its vertex input stay
/// what they were. An entry whose declaration has gone is no longer `used`.
pub(super) fn shader(built: &Shader, new: &Compiled) -> Shader {
    if built.words == new.words {
        return *built;
    }
    let reflection = &new.reflection;
    let binding = |binding: &Binding| {
        let at_slot = || {
            let all = reflection.resources.iter();
            all.filter(|it| (it.set, it.binding) == (binding.set, binding.binding))
        };
        // One binding can have several names, and a block's instance may have been renamed.
        let named = at_slot().find(|it| it.name == binding.name);
        let is_used = named.map_or_else(|| at_slot().any(|it| it.used), |it| it.used);
        binding.with_used_stages(if is_used { binding.stages } else { Stages::NONE })
    };
    Shader {
        words: interned::WORDS.get(&new.words),
        bindings: interned::BINDINGS.get(&Vec::from_iter(built.bindings.iter().map(binding))),
        inputs: varyings(built.inputs, &reflection.inputs),
        outputs: varyings(built.outputs, &reflection.outputs),
        spirv_version: reflection.spirv_version,
        capabilities: interned::names(&reflection.capabilities),
        extensions: interned::names(&reflection.extensions),
        scalar_blocks: built.scalar_blocks
            || reflection.structs.iter().any(|it| it.packing == Some(reflect::Packing::Scalar)),
        provenance: Provenance { built: interned::shaders(&[*built]).first(), ..built.provenance },
        ..*built
    }
}

fn varyings(built: &[Varying], new: &[reflect::Varying]) -> &'static [Varying] {
    let is_used = |old: &Varying| new.iter().any(|it| it.name == old.name && it.used);
    let kept = built.iter().map(|old| old.with_used(is_used(old)));
    let added = new.iter().filter(|it| built.iter().all(|old| old.name != it.name));
    interned::VARYINGS.get(&Vec::from_iter(kept.chain(added.map(varying))))
}

fn varying(new: &reflect::Varying) -> Varying {
    let varying = Varying::new(interned::name(&new.name), new.location)
        .with_locations(new.locations)
        .with_component(new.component)
        .with_used(new.used);
    format(&new.ty).map_or(varying, |(scalar, components)| varying.with_format(scalar, components))
}

fn format(ty: &Type) -> Option<(Scalar, u32)> {
    let (scalar, components) = match *ty {
        Type::Scalar(scalar) => (scalar, 1),
        Type::Vector(scalar, count) | Type::Matrix { scalar, rows: count, .. } => (scalar, count),
        Type::Array { ref element, .. } => return format(element),
        _ => return None,
    };
    let scalar = match scalar {
        reflect::Scalar::I16 => Scalar::I16,
        reflect::Scalar::U16 => Scalar::U16,
        reflect::Scalar::I32 => Scalar::I32,
        reflect::Scalar::U32 => Scalar::U32,
        reflect::Scalar::I64 => Scalar::I64,
        reflect::Scalar::U64 => Scalar::U64,
        reflect::Scalar::F16 => Scalar::F16,
        reflect::Scalar::F32 => Scalar::F32,
        reflect::Scalar::F64 => Scalar::F64,
        // No other type passes between stages.
        _ => return None,
    };
    Some((scalar, components.into()))
}

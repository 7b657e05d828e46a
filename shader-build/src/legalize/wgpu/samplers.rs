//! wgpu has no combined samplers. Each becomes a texture, and gains a sampler on a free binding of
//! its set. Expressions keep their types, and lowering combines the two where they are sampled.

use crate::ir::{Image, ImageClass, Module, Qualifiers, Type, Variable};

pub(super) fn split(module: &mut Module) {
    for id in std::mem::take(&mut module.globals) {
        module.globals.push(id);
        let whole = module[id].clone();
        let Type::Image(image @ Image { class: ImageClass::Combined, .. }) =
            module.types.innermost(whole.ty)
        else {
            continue;
        };
        let length = module.types.length(whole.ty);
        let mut arrayed = |ty| length.map_or(ty, |length| module.types.array_of(ty, length));
        let texture_type = arrayed(Type::Image(Image { class: ImageClass::Texture, ..image }));
        // naga cannot compare with an element of an array of samplers, so shadow maps share one.
        let ty = match image.shadow {
            true => Type::Sampler { shadow: true },
            false => arrayed(Type::Sampler { shadow: false }),
        };
        module[id].ty = texture_type;
        // A multisampled texture is only ever fetched from.
        if !image.multisampled {
            let name = module.names.intern(&format!("{}_sampler", module.public_name(&whole)));
            let qualifiers = Qualifiers { binding: None, ..whole.qualifiers };
            let sampler =
                module.add_variable(Variable { name: Some(name), ty, qualifiers, ..whole });
            module.globals.push(sampler);
            module[id].sampler = Some(sampler);
        }
    }
}

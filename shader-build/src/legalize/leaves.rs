//! A descriptor is one opaque value or a flat array of them. So each opaque member of a struct
//! becomes a variable of its own, called a leaf, and all the arrays around it become one.

use crate::ir::{Array, Length, Module, Storage, Type, Variable, VariableId};

pub(super) fn split(module: &mut Module) {
    let count = module.variables.len() as u32;
    for id in (0..count).map(VariableId) {
        let Variable { ty, storage, .. } = module[id];
        if !ty.is_aggregate()
            || !module.types.is_opaque(ty)
            || matches!(storage, Storage::Parameter(_))
            || storage.is_heap()
        {
            continue;
        }
        if module.types.depth(ty) > 1 || matches!(ty, Type::Struct(_)) {
            module[id].first_leaf = Some(VariableId(module.variables.len() as u32));
            let name = module.public_name(&module[id]).to_owned();
            add_leaves(module, id, &name, ty, None);
        }
    }
    if module.variables.len() as u32 > count {
        let replace = |&id: &VariableId| match module[id].first_leaf {
            Some(first) => first.0..first.0 + module.types.opaque_leaves(module[id].ty),
            None => id.0..id.0 + 1,
        };
        module.globals = module.globals.iter().flat_map(replace).map(VariableId).collect();
    }
}

/// `outer` is the length of the arrays around `ty` together.
fn add_leaves(module: &mut Module, whole: VariableId, name: &str, ty: Type, outer: Option<Length>) {
    match ty {
        Type::Array(id) => {
            let Array { element, length, .. } = module.types[id];
            let length = match outer {
                None => length,
                Some(Length::Unsized) => Length::Unsized,
                Some(outer) => Length::Fixed(outer.default() * length.default()),
            };
            add_leaves(module, whole, name, element, Some(length));
        }
        Type::Struct(id) => {
            for member in module.types[id].members.clone() {
                let name = format!("{name}.{}", module.names.text(member.name));
                add_leaves(module, whole, &name, member.ty, outer);
            }
        }
        _ => {
            let ty = outer.map_or(ty, |length| module.types.array_of(ty, length));
            // A declared binding goes to the first leaf, and the others take free ones after it.
            let automatic =
                module[whole].first_leaf != Some(VariableId(module.variables.len() as u32));
            let name = Some(module.names.intern(name));
            module.variables.push(Variable {
                name,
                ty,
                automatic,
                first_leaf: None,
                ..module[whole].clone()
            });
        }
    }
}

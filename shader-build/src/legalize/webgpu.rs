//! What `target = "wgpu"` changes in the IR: combined samplers are split, and constants that wgpu cannot hold become
//! run-time values.

use crate::ir::*;
use crate::language::builtins;

/// Each combined sampler becomes a texture, and gains a sampler on a free binding of its set.
pub(super) fn split_samplers(module: &mut Module) {
    for id in std::mem::take(&mut module.globals) {
        module.globals.push(id);
        let whole = module[id].clone();
        let Type::Image(image @ Image { class: ImageClass::Combined, .. }) =
            module.types.innermost(whole.ty)
        else {
            continue;
        };
        let length = module.types.length(whole.ty);
        let [texture, ty] = [
            Type::Image(Image { class: ImageClass::Texture, ..image }),
            Type::Sampler { shadow: image.shadow },
        ]
        .map(|element| length.map_or(element, |length| module.types.array_of(element, length)));
        module[id].ty = texture;
        // A multisampled texture is only ever fetched from.
        if !image.multisampled {
            let name =
                Some(module.names.intern(&format!("{}_sampler", module.public_name(&whole))));
            let sampler = VariableId(module.variables.len() as u32);
            module.variables.push(Variable {
                name,
                ty,
                qualifiers: Qualifiers { binding: None, ..whole.qualifiers },
                ..whole
            });
            module.globals.push(sampler);
            module[id].sampler = Some(sampler);
        }
    }
}

/// wgpu has no operations on specialization constants, and no infinite or NaN constants.
pub(super) fn defer_constants(module: &mut Module) {
    for id in (0..module.exprs.len() as u32).map(ExprId) {
        match module[id].kind {
            ExprKind::Constant => cast_if_not_finite(module, id),
            ExprKind::Variable(variable) if module[variable].qualifiers.constant_id.is_some() => {}
            ExprKind::Variable(_) => (module[id].value, module[id].is_place) = (None, true),
            _ => module[id].value = None,
        }
    }
    let mut assignments = Vec::new();
    for id in (0..module.variables.len() as u32).map(VariableId) {
        let Variable { initializer: Some(value), storage, .. } = module[id] else { continue };
        match (storage, module[value].kind) {
            // Workgroup memory starts as zeros anyway.
            (Storage::Shared, _) => module[id].initializer = None,
            (_, ExprKind::Constant) | (Storage::Constant, ExprKind::BuiltIn(..)) => {}
            _ => {
                (module[id].storage, module[id].initializer) = (Storage::Private, None);
                let expr = Expr {
                    value: None,
                    keywords: Keywords::NONE,
                    is_place: false,
                    ..module[value]
                };
                let target =
                    add(module, Expr { kind: ExprKind::Variable(id), is_place: true, ..expr });
                assignments.push(Statement::Expr(add(
                    module,
                    Expr { kind: ExprKind::Assign(target, value), ..expr },
                )));
            }
        }
    }
    assignments.append(&mut module.initializers);
    module.initializers = assignments;
}

fn add(module: &mut Module, expr: Expr) -> ExprId {
    module.exprs.push(expr);
    ExprId(module.exprs.len() as u32 - 1)
}

fn cast_if_not_finite(module: &mut Module, id: ExprId) {
    let Type::Vector(Scalar::F32, size) = module[id].ty else { return };
    let is_finite = module
        .value(id)
        .unwrap_or_default()
        .iter()
        .all(|&bits| f32::from_bits(bits as u32).is_finite());
    if let (false, Some(cast)) = (is_finite, builtins::functions_named("uintBitsToFloat").next()) {
        let (bits, start) = (
            add(module, Expr { ty: Type::Vector(Scalar::U32, size), ..module[id] }),
            module.lists.len() as u32,
        );
        module.lists.push(bits);
        (module[id].kind, module[id].value) =
            (ExprKind::BuiltIn(cast, List { start, end: start + 1 }), None);
    }
}

//! wgpu has no operations on specialization constants, and no infinite or NaN constants. Both are
//! computed at run time instead, and a named one becomes a private variable.

use rustc_hash::FxHashSet;

use crate::ir::{
    Expr, ExprId, ExprKind, Keywords, Length, Module, Scalar, Statement, Storage, Type, Variable,
    VariableId,
};
use crate::language::builtins;

pub(super) fn defer(module: &mut Module) {
    freeze_computed_lengths(module);
    let has_id = |variable: &&Variable| variable.qualifiers.constant_id.is_some();
    let defaults: FxHashSet<ExprId> =
        module.variables.iter().filter(has_id).filter_map(|it| it.initializer).collect();
    for id in (0..module.exprs.len() as u32).map(ExprId) {
        match module[id].kind {
            // A default cannot be computed. One that is not finite is refused.
            ExprKind::Constant if defaults.contains(&id) => {}
            ExprKind::Constant => cast_if_not_finite(module, id),
            ExprKind::Variable(variable) if module[variable].qualifiers.constant_id.is_some() => {}
            ExprKind::Variable(_) => {
                module[id].value = None;
                module[id].is_place = true;
            }
            _ => module[id].value = None,
        }
    }
    let mut assignments = Vec::new();
    for id in (0..module.variables.len() as u32).map(VariableId) {
        let Variable { initializer: Some(value), storage, .. } = module[id] else { continue };
        match (storage, module[value].kind) {
            // Workgroup memory starts as zeros anyway.
            (Storage::Shared, _) => module[id].initializer = None,
            // Each mention of a plain constant is a constant of its own, and has been cast.
            (_, ExprKind::Constant) | (Storage::Constant, ExprKind::BuiltIn(..)) => {}
            _ => assignments.push(assign_at_run_time(module, id, value)),
        }
    }
    module.initializers.splice(0..0, assignments);
}

fn assign_at_run_time(module: &mut Module, variable: VariableId, value: ExprId) -> Statement {
    module[variable].storage = Storage::Private;
    module[variable].initializer = None;
    let expr = Expr { value: None, keywords: Keywords::NONE, is_place: false, ..module[value] };
    let target =
        module.add_expr(Expr { kind: ExprKind::Variable(variable), is_place: true, ..expr });
    Statement::Expr(module.add_expr(Expr { kind: ExprKind::Assign(target, value), ..expr }))
}

/// A type's length must stay a constant, so it gets its default. It still counts as specialized,
/// and is refused if the entry point reaches the type.
fn freeze_computed_lengths(module: &mut Module) {
    let mut types = std::mem::take(&mut module.types);
    for length in types.lengths_mut() {
        let Length::Specialized { expr, .. } = length else { continue };
        let computed = module[*expr];
        if !matches!(computed.kind, ExprKind::Variable(id) if module[id].qualifiers.constant_id.is_some())
        {
            *expr = module.add_expr(Expr { kind: ExprKind::Constant, ..computed });
        }
    }
    module.types = types;
}

fn cast_if_not_finite(module: &mut Module, id: ExprId) {
    let (Type::Vector(Scalar::F32, size), Some(scalars)) = (module[id].ty, module.value(id)) else {
        return;
    };
    if scalars.iter().all(|&bits| f32::from_bits(bits as u32).is_finite()) {
        return;
    }
    let bits = module.add_expr(Expr { ty: Type::Vector(Scalar::U32, size), ..module[id] });
    let cast = builtins::functions_named("uintBitsToFloat").next().expect("GLSL has it");
    module[id].kind = ExprKind::BuiltIn(cast, module.add_list(&[bits]));
    module[id].value = None;
}

//! wgpu has no operations on specialization constants, and no infinite or NaN constants. Both are
//! computed at run time instead, and a named one becomes a private variable.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Expr, ExprId, ExprKind, Keywords, Length, Module, Scalar, Statement, Storage, Type, Variable,
    VariableId,
};
use crate::legalize::builder::Builder;

pub(super) const MAX_ID: u32 = u16::MAX as u32;

/// WGSL lets only one constant have an id, so any later one with it is set from the first.
pub(super) fn merge_equal_ids(module: &mut Module) {
    let mut firsts = FxHashMap::default();
    for id in (0..module.variables.len() as u32).map(VariableId) {
        let Some(number) = module[id].qualifiers.constant_id else { continue };
        // It may have another type, and is refused anyway.
        if module.modes.local_size_constants.contains(&Some(id)) {
            continue;
        }
        let first = *firsts.entry(number).or_insert(id);
        if first != id {
            module[id].qualifiers.constant_id = None;
            module[id].initializer = Some(module.add_use(first, module[id].span));
        }
    }
}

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
            (_, ExprKind::Constant) | (Storage::Constant, ExprKind::Sequence(_)) => {}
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
        let has_id = |id: VariableId| module[id].qualifiers.constant_id.is_some();
        // Even a plain one gets a copy: `length()` shares it with code, which later passes rewrite.
        let is_plain = matches!(computed.kind, ExprKind::Variable(id) if has_id(id));
        let kind = if is_plain { computed.kind } else { ExprKind::Constant };
        *expr = module.add_expr(Expr { kind, ..computed });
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
    // WGSL refuses a constant expression that is not finite, so the bits go through a variable.
    let bits = module.add_expr(Expr { ty: Type::Vector(Scalar::U32, size), ..module[id] });
    let mut builder = Builder::new(module, module[id].span);
    let bits = builder.hold(bits);
    let float = builder.call("uintBitsToFloat", &[bits], Type::Vector(Scalar::F32, size));
    builder.replace(id, float);
}

/// WGSL's ids have 16 bits. A larger one moves to the top of that range, to the same number in
/// every shader, and reflection gives the new id. If that number is taken, the constant is refused.
pub(super) fn renumber_large_ids(module: &mut Module) {
    let mut taken: FxHashSet<u32> =
        module.variables.iter().filter_map(|it| it.qualifiers.constant_id).collect();
    for id in module.variables.iter_mut().filter_map(|it| it.qualifiers.constant_id.as_mut()) {
        let small = MAX_ID - *id % (1 << 15);
        if *id > MAX_ID && taken.insert(small) {
            *id = small;
        }
    }
}

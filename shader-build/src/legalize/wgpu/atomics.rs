//! naga turns whatever an atomic function touches into WGSL's `atomic<T>`. That cannot be a
//! vector's component, and what holds one cannot be loaded or stored whole. Memory that is held as
//! scalars has neither fault, since it has no vectors and is copied part by part.

use crate::ir::{ExprId, ExprKind, Module, Storage, Type};
use crate::language::builtins::Lowering;

pub(super) fn hold_as_scalars(module: &mut Module) {
    for id in (0..module.exprs.len() as u32).map(ExprId) {
        let ExprKind::BuiltIn(row, arguments) = module[id].kind else { continue };
        let (Lowering::Atomic(_), &[target, ..]) = (row.lowering, module.list(arguments)) else {
            continue;
        };
        let Some(root) = module.root(target) else { continue };
        match module[root].storage {
            Storage::Shared if !module[root].ty.is_scalar() => {
                module[root].qualifiers.as_scalars = true
            }
            // Anything in a buffer is copied part by part already.
            Storage::Buffer => mark_member_if_component(module, target),
            _ => {}
        }
    }
}

/// Marks the block's member that `place` lies in, if `place` is a component of a vector.
fn mark_member_if_component(module: &mut Module, mut place: ExprId) {
    let mut is_component = false;
    while let ExprKind::Member(base, _)
    | ExprKind::Index(base, _)
    | ExprKind::Swizzle(base, _)
    | ExprKind::NonUniform(base) = module[place].kind
    {
        is_component |= matches!(module[base].ty, Type::Vector(_, 2..));
        if let (ExprKind::Member(_, index), Type::Struct(id)) =
            (module[place].kind, module[base].ty)
            && module.types[id].block.is_some()
        {
            module.types[id].members[index as usize].qualifiers.as_scalars |= is_component;
        }
        place = base;
    }
}

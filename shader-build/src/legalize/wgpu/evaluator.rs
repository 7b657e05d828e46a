//! Keeps the shader's operations away from naga's constant evaluator.
//!
//! naga evaluates each operation whose operands are all constant, when it specializes a pipeline or
//! reads WGSL. It does so by WGSL's rules, under which a wrapped shift or a division by zero is an
//! error even in a branch that never runs, and for some operations it leaves an invalid module. The
//! compiler has folded what it can, so what remains is given a variable as its operand, and is left
//! to the driver.

use crate::ir::{Expr, ExprId, ExprKind, Module, Storage, Type, VariableId};
use crate::language::builtins::Lowering;
use crate::legalize::builder::Builder;

pub(super) fn hold_constant_operands(module: &mut Module) {
    let is_spared = resource_indices(module);
    for id in (0..is_spared.len() as u32).map(ExprId).filter(|id| !is_spared[id.0 as usize]) {
        for operand in operands_to_hold(module, id) {
            let copy = module.add_expr(module[operand]);
            let mut builder = Builder::new(module, module[operand].span);
            let held = builder.hold(copy);
            builder.replace(operand, held);
        }
    }
}

fn operands_to_hold(module: &Module, id: ExprId) -> Vec<ExprId> {
    // Lowering may take such a value apart, and naga loses track of the parts of its parts.
    let is_nested = |it: ExprId| !matches!(module[it].ty, Type::Vector(..));
    let mut operands = Vec::new();
    match module[id].kind {
        ExprKind::Assign(target, value) => {
            let is_laid_out = |root: VariableId| {
                matches!(module[root].storage, Storage::Buffer | Storage::Shared)
            };
            if is_nested(value) && module.root(target).is_some_and(is_laid_out) {
                operands.push(value);
            }
        }
        // A table that a variable indexes is a variable already.
        ExprKind::Index(table, index)
            if module[table].is_constant() && !module[index].is_constant() =>
        {
            operands.push(index)
        }
        kind if is_evaluated(module, id) => {
            module.for_each_operand(kind, |operand| operands.push(operand));
            let first = operands.first().copied();
            let are_constant = operands.iter().all(|&it| module[it].is_constant());
            // Any other plain constant stays, so that `x / 2` and `v[1]` read as they were written.
            operands.retain(|&it| {
                !module[it].is_constant() || is_nested(it) || are_constant && Some(it) == first
            });
        }
        _ => {}
    }
    operands.retain(|&it| yields_constant(module, it));
    operands
}

/// Whether naga would evaluate it, or check it, for constant operands.
fn is_evaluated(module: &Module, id: ExprId) -> bool {
    match module[id].kind {
        // Some operands of these must stay constant.
        ExprKind::BuiltIn(row, arguments) => {
            let is_opaque = |&it: &ExprId| module.types.is_opaque(module[it].ty);
            module[id].ty != Type::Void
                && !matches!(row.lowering, Lowering::Scoped(..) | Lowering::Atomic(_))
                && !module.list(arguments).first().is_some_and(is_opaque)
        }
        ExprKind::Member(..)
        | ExprKind::Index(..)
        | ExprKind::Swizzle(..)
        | ExprKind::Unary(..)
        | ExprKind::Binary(..)
        | ExprKind::Convert(_)
        | ExprKind::Construct(_)
        | ExprKind::Conditional(..)
        | ExprKind::Modify { .. } => true,
        ExprKind::Constant
        | ExprKind::Zero
        | ExprKind::String(_)
        | ExprKind::Function(_)
        | ExprKind::Variable(_)
        | ExprKind::Dereference(_)
        | ExprKind::Length(_)
        | ExprKind::NonUniform(_)
        | ExprKind::Combine(..)
        | ExprKind::Assign(..)
        | ExprKind::Sequence(_)
        | ExprKind::Call(..) => false,
    }
}

/// Whether its value in SPIR-V is a constant or a specialization constant.
fn yields_constant(module: &Module, id: ExprId) -> bool {
    match module[id].kind {
        ExprKind::Assign(_, value) | ExprKind::NonUniform(value) => yields_constant(module, value),
        ExprKind::Sequence(list) => {
            module.list(list).last().is_some_and(|&last| yields_constant(module, last))
        }
        _ => module[id].value.is_some(),
    }
}

/// For each expression, whether it picks from an array of resources or is a part of such an index.
/// A variable there would make the index non-uniform for naga, which needs a feature.
fn resource_indices(module: &Module) -> Vec<bool> {
    let picks = |&id: &ExprId| matches!(module[id], Expr { kind: ExprKind::Index(..), ty, .. } if module.types.is_opaque(ty));
    let mut pending = Vec::from_iter((0..module.exprs.len() as u32).map(ExprId).filter(picks));
    let mut is_marked = vec![false; module.exprs.len()];
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut is_marked[id.0 as usize], true) {
            module.for_each_operand(module[id].kind, |operand| pending.push(operand));
        }
    }
    is_marked
}

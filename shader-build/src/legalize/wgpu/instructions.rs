//! Passes that avoid an instruction which wgpu lacks or gets wrong.

use std::sync::LazyLock;

use spirv::Op;

use crate::ir::{Expr, ExprKind, FunctionId, Jump, Module, Statement, Type};
use crate::language::builtins::{self, BuiltInFunction, Lowering};

/// The rows that get another lowering.
static SUBSTITUTES: LazyLock<[BuiltInFunction; 3]> = LazyLock::new(|| {
    let lowerings = [
        ("uaddCarry", Lowering::CarryByComparison(Op::IAdd)),
        ("usubBorrow", Lowering::CarryByComparison(Op::ISub)),
        // naga gives a product that is not square the transposed type.
        ("outerProduct", Lowering::OuterProductByColumns),
    ];
    lowerings.map(|(name, lowering)| {
        let row = builtins::functions_named(name).next().expect("GLSL has it");
        BuiltInFunction { lowering, ..*row }
    })
});

pub(super) fn substitute_built_ins(module: &mut Module) {
    for expr in &mut module.exprs {
        if let ExprKind::BuiltIn(row, _) = &mut expr.kind
            && let Some(substitute) = SUBSTITUTES.iter().find(|it| it.name == row.name)
        {
            *row = substitute;
        }
    }
}

/// WGSL has one way to end a fragment.
pub(super) fn only_discard(module: &mut Module) {
    module.walk_statements_mut(|statement| {
        if let Statement::Jump(jump @ (Jump::Demote | Jump::TerminateInvocation), _) = statement {
            *jump = Jump::Discard;
        }
    });
}

/// A function that runs past its end would return `OpUndef`.
pub(super) fn return_zero_at_the_end(module: &mut Module) {
    for id in (0..module.functions.len() as u32).map(FunctionId) {
        let function = &module[id];
        if function.result == Type::Void {
            continue;
        }
        let span = function.span;
        let zero = module.add_expr(Expr::new(ExprKind::Zero, function.result, span));
        if let Some(body) = &mut module[id].body {
            body.push(Statement::Return(Some(zero), span));
        }
    }
}

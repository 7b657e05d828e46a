//! Control flow as WGSL has it.

use spirv::SelectionControl;

use crate::ir::{
    BinaryOp, Case, Expr, ExprId, ExprKind, FunctionId, Jump, Module, Statement, Type,
};
use crate::legalize::builder::{Builder, scalar_of};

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

/// WGSL's cases do not fall through, and its selectors have 32 bits. Any other `switch` first works
/// out the number of the case that it enters. Then it runs each case from that one on, inside a
/// `switch` with only a `default`, which `break` can leave.
pub(super) fn remove_fall_through(module: &mut Module) {
    for index in 0..module.functions.len() {
        let Some(mut body) = module.functions[index].body.take() else { continue };
        Statement::walk(&mut body, &mut |statement| {
            let Statement::Switch { selector, cases, .. } = statement else { return };
            let is_wide = scalar_of(module[*selector].ty).width() == 64;
            if is_wide || cases.iter().rev().skip(1).any(|case| !ends_in_a_jump(&case.body)) {
                *statement = in_sequence(module, *selector, std::mem::take(cases));
            }
        });
        module.functions[index].body = Some(body);
    }
}

fn ends_in_a_jump(statements: &[Statement]) -> bool {
    match statements.last() {
        Some(Statement::Jump(..) | Statement::Return(..)) => true,
        Some(Statement::Scope(body, _)) => ends_in_a_jump(body),
        _ => false,
    }
}

fn in_sequence(module: &mut Module, selector: ExprId, cases: Vec<Case>) -> Statement {
    let span = module[selector].span;
    let control = SelectionControl::NONE;
    let mut builder = Builder::new(module, span);
    let selector = builder.hold(selector);
    let default = cases.iter().position(|case| case.is_default).unwrap_or(cases.len());
    let default = builder.bits(Type::UINT, default as u64);
    let entered = builder.hold(default);
    let mut declarations = Vec::new();
    let mut guarded = Vec::new();
    for (number, Case { values, body, .. }) in (0..).zip(cases) {
        let number = builder.bits(Type::UINT, number);
        for value in values {
            let value = builder.bits(builder.ty(selector), value);
            let is_match = builder.compare(selector, BinaryOp::Equal, value);
            let chosen = builder.select(is_match, number, entered);
            let step = builder.assign(entered, chosen);
            builder.run(step);
        }
        // The cases share one scope.
        let (own, body): (Vec<_>, _) =
            body.into_iter().partition(|it| matches!(it, Statement::Declare(_)));
        declarations.extend(own);
        let is_reached = builder.compare(entered, BinaryOp::LessEqual, number);
        guarded.push(Statement::If {
            arms: vec![(is_reached, body)],
            otherwise: Vec::new(),
            control,
        });
    }
    let mut statements = declarations;
    statements.extend(builder.take_steps().into_iter().map(Statement::Expr));
    let cases = vec![Case { values: Vec::new(), is_default: true, body: guarded }];
    statements.push(Statement::Switch { selector: builder.bits(Type::INT, 0), cases, control });
    Statement::Scope(statements, span)
}

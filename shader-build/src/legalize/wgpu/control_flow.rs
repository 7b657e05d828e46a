//! Control flow as WGSL has it.

use spirv::SelectionControl;

use crate::ir::{
    BinaryOp, Case, Expr, ExprId, ExprKind, FunctionId, Jump, Module, Statement, Type,
};
use crate::legalize::builder::{Builder, scalar_of};
use crate::source::diagnostic::Span;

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
    let mut is_continued = None;
    defer_continues(&mut guarded, &mut builder, &mut is_continued, span);
    let mut statements = declarations;
    statements.extend(builder.take_steps().into_iter().map(Statement::Expr));
    let cases = vec![Case { values: Vec::new(), is_default: true, body: guarded }];
    statements.push(Statement::Switch { selector: builder.bits(Type::INT, 0), cases, control });
    statements.extend(is_continued.map(|flag| jump_if(flag, Jump::Continue, span)));
    Statement::Scope(statements, span)
}

/// Makes each `continue` that would leave a `switch` set `flag` and break instead. Mesa loses a
/// `continue` that leaves two of the `switch`es that are made here. Says whether there was any.
fn defer_continues(
    block: &mut [Statement],
    builder: &mut Builder<'_>,
    flag: &mut Option<ExprId>,
    span: Span,
) -> bool {
    let mut has_any = false;
    for statement in block {
        let inner: Vec<&mut Vec<Statement>> = match statement {
            Statement::Jump(Jump::Continue, _) => {
                let [no, yes] = [0, 1].map(|bits| builder.bits(Type::BOOL, bits));
                let flag = *flag.get_or_insert_with(|| builder.hold(no));
                let set = Statement::Expr(builder.assign(flag, yes));
                *statement = Statement::Scope(vec![set, Statement::Jump(Jump::Break, span)], span);
                has_any = true;
                continue;
            }
            Statement::Scope(body, _) => vec![body],
            Statement::If { arms, otherwise, .. } => {
                arms.iter_mut().map(|(_, body)| body).chain([otherwise]).collect()
            }
            Statement::Switch { cases, .. } => cases.iter_mut().map(|it| &mut it.body).collect(),
            Statement::Loop(_)
            | Statement::Declare(_)
            | Statement::Expr(_)
            | Statement::Return(..)
            | Statement::Jump(..) => continue,
        };
        let mut is_inside = false;
        for body in inner {
            is_inside |= defer_continues(body, builder, flag, span);
        }
        has_any |= is_inside;
        if let (true, Statement::Switch { .. }, Some(flag)) = (is_inside, &statement, *flag) {
            let switch = std::mem::replace(statement, Statement::Scope(Vec::new(), span));
            *statement = Statement::Scope(vec![switch, jump_if(flag, Jump::Break, span)], span);
        }
    }
    has_any
}

fn jump_if(condition: ExprId, jump: Jump, span: Span) -> Statement {
    let arms = vec![(condition, vec![Statement::Jump(jump, span)])];
    Statement::If { arms, otherwise: Vec::new(), control: SelectionControl::NONE }
}

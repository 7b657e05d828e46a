//! `OpEmitMeshTasksEXT` ends its block, and the part of a loop that leads back to its header may
//! not be left. So `EmitMeshTasksEXT` in a loop's step, or in the condition of a `do`, becomes a
//! call of a function that does nothing else.

use crate::ir::{
    Direction, Expr, ExprId, ExprKind, Function, FunctionId, Module, Qualifiers, Statement,
    Storage, Type, Variable,
};
use crate::language::Stage;
use crate::language::builtins::Lowering;

pub(super) fn move_out_of_loop_steps(module: &mut Module) {
    if module.stage != Stage::Task {
        return;
    }
    let mut pending = Vec::new();
    module.walk_statements_mut(|statement| {
        if let Statement::Loop(it) = statement {
            pending.extend(if it.tests_first { it.step } else { it.condition });
        }
    });
    let mut wrapper = None;
    while let Some(id) = pending.pop() {
        module.for_each_operand(module[id].kind, |operand| pending.push(operand));
        if let ExprKind::BuiltIn(row, arguments) = module[id].kind
            && matches!(row.lowering, Lowering::EmitMeshTasks)
        {
            let function = *wrapper.get_or_insert_with(|| wrap(module, id));
            module[id].kind = ExprKind::Call(function, arguments);
        }
    }
}

/// A function that passes its parameters to the built-in function that `call` calls.
fn wrap(module: &mut Module, call: ExprId) -> FunctionId {
    let call = module[call];
    let ExprKind::BuiltIn(row, _) = call.kind else { unreachable!("the caller has matched it") };
    let storage = Storage::Parameter(Direction::In);
    let parameter = Variable::new(None, call.span, Type::UINT, storage, Qualifiers::default());
    let parameters = [(); 3].map(|()| module.add_variable(parameter.clone()));
    let arguments = parameters
        .map(|it| module.add_expr(Expr::place(ExprKind::Variable(it), Type::UINT, call.span)));
    let kind = ExprKind::BuiltIn(row, module.add_list(&arguments));
    let body = vec![Statement::Expr(module.add_expr(Expr { kind, ..call }))];
    let name = module.names.intern(row.name);
    module.add_function(Function::new(name, call.span, Type::Void, parameters.to_vec(), body))
}

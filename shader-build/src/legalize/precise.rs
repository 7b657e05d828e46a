//! Marks as `precise` every operation whose result can reach something declared so.
//!
//! Variables count as wholes and the order of statements is ignored, so a few operations too many may be marked.

use crate::ir::*;

pub(super) fn propagate(module: &mut Module) {
    let mut writes: Vec<Vec<ExprId>> = vec![Vec::new(); module.variables.len()];
    let mut pending = Vec::new();
    for (expr, id) in module.exprs.iter().zip((0..).map(ExprId)) {
        let mut note_write = |target: ExprId| {
            let root = module.root(target);
            if module[target].keywords.has(Keyword::Precise)
                || root.is_some_and(|root| is_precise(module, root))
            {
                pending.push(id);
            }
            if let Some(root) = root {
                writes[root.0 as usize].push(id);
            }
        };
        match expr.kind {
            ExprKind::Assign(target, _) | ExprKind::Modify { target, .. } => note_write(target),
            ExprKind::Call(callee, list) => {
                let pairs = module.list(list).iter().zip(&module[callee].parameters);
                pairs
                    .filter(|pair| module[*pair.1].storage != Storage::Parameter(Direction::In))
                    .for_each(|pair| note_write(*pair.0));
            }
            _ => {}
        }
    }
    for function in
        module.functions.iter().filter(|function| function.result_keywords.has(Keyword::Precise))
    {
        pending.extend(&function.results);
    }
    let mut is_visited = vec![false; module.exprs.len()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_visited[id.0 as usize], true) {
            continue;
        }
        module[id].keywords = module[id].keywords.with(Keyword::Precise);
        module.for_each_operand(module[id].kind, |operand| pending.push(operand));
        if let ExprKind::Variable(variable) = module[id].kind {
            pending.append(&mut writes[variable.0 as usize]);
        }
    }
}

fn is_precise(module: &Module, variable: VariableId) -> bool {
    let Variable { ty, ref qualifiers, .. } = module[variable];
    let has_precise_member = |id: StructId| {
        module.types[id].members.iter().any(|member| member.qualifiers.has(Keyword::Precise))
    };
    qualifiers.has(Keyword::Precise)
        || matches!(module.types.innermost(ty), Type::Struct(id) if has_precise_member(id))
}

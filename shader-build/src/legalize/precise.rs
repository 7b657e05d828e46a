//! Marks as `precise` every operation whose result can reach something declared so.
//!
//! It starts from the writes to `precise` memory and the results of `precise` functions, and walks
//! back through operands. Where it meets a read of memory, it goes on with every write to that
//! memory. A variable counts as a whole, all that references point to counts as one piece of
//! memory, and the order of statements is ignored. So a few operations too many may be marked.

use crate::ir::{Direction, ExprId, ExprKind, Keyword, Module, Storage, Type};
use crate::language::builtins::Passing;

pub(super) fn propagate(module: &mut Module) {
    if !module.modes.has_precise {
        return;
    }
    let behind_references = module.variables.len();
    let precise_structs = structs_with_precise_members(module);
    let holds_precise = |ty: Type| match module.types.innermost(ty) {
        Type::Struct(id) => precise_structs[id.index()],
        _ => false,
    };
    // For each variable, and last for the memory behind references, what writes to it.
    let mut writes: Vec<Vec<ExprId>> = vec![Vec::new(); behind_references + 1];
    let mut pending = Vec::new();
    for id in (0..module.exprs.len() as u32).map(ExprId) {
        for_each_target(module, id, |target| {
            let start = module[module.place_start(target)];
            let (memory, is_declared_precise) = match start.kind {
                ExprKind::Variable(root) => {
                    (root.0 as usize, module[root].qualifiers.has(Keyword::Precise))
                }
                ExprKind::Dereference(address) => {
                    (behind_references, module[address].keywords.has(Keyword::Precise))
                }
                _ => return,
            };
            writes[memory].push(id);
            if is_declared_precise || holds_precise(start.ty) {
                pending.push(id);
            }
        });
    }
    for function in &module.functions {
        if function.result_keywords.has(Keyword::Precise) {
            pending.extend(&function.results);
        }
    }
    let mut is_visited = vec![false; module.exprs.len()];
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_visited[id.0 as usize], true) {
            continue;
        }
        module[id].keywords = module[id].keywords.with(Keyword::Precise);
        module.for_each_operand(module[id].kind, |operand| pending.push(operand));
        match module[id].kind {
            ExprKind::Variable(variable) => pending.append(&mut writes[variable.0 as usize]),
            ExprKind::Dereference(_) => pending.append(&mut writes[behind_references]),
            _ => {}
        }
    }
}

/// Visits the places that an expression itself writes to.
fn for_each_target(module: &Module, id: ExprId, mut visit: impl FnMut(ExprId)) {
    match module[id].kind {
        ExprKind::Assign(target, _) | ExprKind::Modify { target, .. } => visit(target),
        ExprKind::Call(callee, list) => {
            for (&argument, &parameter) in module.list(list).iter().zip(&module[callee].parameters)
            {
                if module[parameter].storage != Storage::Parameter(Direction::In) {
                    visit(argument);
                }
            }
        }
        ExprKind::BuiltIn(row, list) => {
            for (position, &argument) in module.list(list).iter().enumerate() {
                if matches!(row.passing(position), Passing::Out | Passing::InOut | Passing::Memory)
                {
                    visit(argument);
                }
            }
        }
        _ => {}
    }
}

/// For each struct and block, whether it has a `precise` member at any depth.
fn structs_with_precise_members(module: &Module) -> Vec<bool> {
    let types = &module.types;
    let mut found = vec![false; types.struct_ids().count()];
    // A struct is declared before whatever holds it, but a buffer reference's block may be declared
    // forward, before the structs that it holds. No block is a member, so two rounds are enough.
    for id in types.struct_ids().chain(types.struct_ids()) {
        found[id.index()] = types[id].members.iter().any(|member| {
            member.qualifiers.has(Keyword::Precise)
                || matches!(types.innermost(member.ty), Type::Struct(it) if found[it.index()])
        });
    }
    found
}

//! The entry point, and what calls what.

use crate::check::log::{Checked, Log};
use crate::ir::{Function, FunctionId, Module};
use crate::source::diagnostic::Span;

pub(super) fn entry_point(module: &Module, log: &mut Log) -> Checked<FunctionId> {
    let is_main =
        |function: &Function| function.body.is_some() && module.names.text(function.name) == "main";
    match module.functions.iter().rposition(is_main) {
        Some(index) => Ok(FunctionId(index as u32)),
        None => log.fail(Span::token(0), "the shader has no `void main()`"),
    }
}

/// For each function, whether the entry point calls it, directly or not.
pub(super) fn reached(module: &Module) -> Vec<bool> {
    let mut is_reached = vec![false; module.functions.len()];
    let mut pending = vec![module.entry];
    while let Some(function) = pending.pop() {
        if !std::mem::replace(&mut is_reached[function.0 as usize], true) {
            pending.extend(module[function].calls.iter().map(|call| call.0));
        }
    }
    is_reached
}

/// Refuses recursion anywhere, and a call that the entry point can reach of a function that has no
/// body.
///
/// The search is depth first, from the entry point and then from every other function. It keeps its
/// own stack of callers and their next calls, since a chain of calls may be very long.
pub(super) fn check_call_graph(module: &Module, log: &mut Log) -> Checked {
    #[derive(Clone, Copy)]
    enum State {
        New,
        Open,
        Done,
    }
    let entry = module.entry;

    let mut states = vec![State::New; module.functions.len()];
    for root in std::iter::once(entry.0).chain(0..states.len() as u32) {
        let mut stack = Vec::new();
        if let State::New = states[root as usize] {
            stack.push((FunctionId(root), 0));
        }
        while let Some((caller, next)) = stack.pop() {
            let call = module[caller].calls.get(next);
            states[caller.0 as usize] = if call.is_some() { State::Open } else { State::Done };
            let Some(&(callee, span)) = call else { continue };
            stack.push((caller, next + 1));
            let Function { name, ref body, .. } = module[callee];
            match states[callee.0 as usize] {
                State::Open => {
                    let message = format!(
                        "this call makes {} recursive, which GLSL forbids",
                        module.quoted(name)
                    );
                    return log.fail(span, message);
                }
                _ if root == entry.0 && body.is_none() => {
                    let message = format!("{} is declared but never defined", module.quoted(name));
                    return log.fail(span, message);
                }
                State::New => stack.push((callee, 0)),
                State::Done => {}
            }
        }
    }
    Ok(())
}

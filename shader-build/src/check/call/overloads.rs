//! Finds the overload that a call means, among the shader's functions and the built-in ones.
//!
//! Most calls match exactly, so those are tried first: the shader's own functions by a hash of
//! their parameters, and each built-in row by guessing its `T` from the arguments. Only the other
//! calls expand the rows and rank every overload.

use rustc_hash::FxHashMap;

use super::ranking::{Callee, Candidate, Choice, choose, is_exact};
use super::signatures::{self, Signature};
use crate::check::context::Context;
use crate::check::expr::conversions::converts;
use crate::check::log::Checked;
use crate::ir::{FunctionId, Module, Variable, VariableId};
use crate::language::builtins::{self, Passing};
use crate::language::{Direction, Gate, Scalar, Storage, Type};
use crate::source::Order;
use crate::source::diagnostic::{Report, Span};
use crate::source::limits;
use crate::syntax::ast::Name;

/// The shader's functions of one name, indexed so that a call looks only at those that could fit.
#[derive(Default)]
pub(crate) struct Overloads {
    all: Vec<FunctionId>,
    by_types: FxHashMap<Vec<Type>, FunctionId>,
    by_shapes: FxHashMap<Vec<Type>, Vec<FunctionId>>,
}

impl Overloads {
    /// The function, unless it is overloaded.
    pub fn only(&self) -> Option<FunctionId> {
        if let [id] = self.all[..] { Some(id) } else { None }
    }

    /// The function with these parameter types, which is `new` unless there is one already.
    pub fn declare(&mut self, parameters: Vec<Type>, new: FunctionId) -> FunctionId {
        let shapes = shapes(&parameters);
        let id = *self.by_types.entry(parameters).or_insert(new);
        if id == new {
            self.all.push(new);
            self.by_shapes.entry(shapes).or_default().push(new);
        }
        id
    }
}

/// What implicit conversions leave unchanged of each type.
fn shapes(types: &[Type]) -> Vec<Type> {
    let shape = |&ty: &Type| match ty {
        Type::Sampler { .. } => Type::Sampler { shadow: false },
        _ => ty.with_scalar(Scalar::F32),
    };
    types.iter().map(shape).collect()
}

/// `own` holds the shader's functions of the name, if any are in scope.
pub(super) fn resolve(
    cx: &mut Context,
    own: Option<&Overloads>,
    name: Name,
    arguments: &[Type],
    span: Span,
) -> Checked<Candidate> {
    let mut candidates = Vec::new();
    if let Some(own) = own {
        if let Some(&id) = own.by_types.get(arguments) {
            return Ok(own_candidate(&cx.module, id));
        }
        let alike = own.by_shapes.get(&shapes(arguments)).into_iter().flatten();
        candidates.extend(alike.map(|&id| own_candidate(&cx.module, id)));
    }
    let Module { names, types, .. } = &mut cx.module;
    let mut found = Vec::new();
    for row in builtins::functions_named(names.text(name.symbol)) {
        if row.gate.is_open(&cx.dialect) {
            signatures::guess(row, types, arguments, cx.folder.arithmetic, &mut found);
        }
        while let Some(signature) = found.pop() {
            if is_exact(&signature, arguments) && signature.gate.is_open(&cx.dialect) {
                return Ok(Candidate { callee: Callee::BuiltIn(row), signature });
            }
        }
    }
    for row in builtins::functions_named(names.text(name.symbol)) {
        signatures::expand(row, types, arguments, cx.folder.arithmetic, &mut found);
        let callee = Callee::BuiltIn(row);
        candidates.extend(found.drain(..).map(|signature| Candidate { callee, signature }));
    }
    let call = || {
        let given: Vec<String> = arguments.iter().map(|&ty| cx.module.describe(ty)).collect();
        format!("`{}({})`", cx.text(name.symbol), given.join(", "))
    };
    let report = match choose(&cx.dialect, &candidates, arguments) {
        Choice::One(best) => return Ok(best.clone()),
        Choice::Ambiguous(viable) => {
            let report = Report::error(span, format!("the call {} is ambiguous", call()));
            with_candidates(cx, report, name, viable, arguments)
        }
        Choice::None => {
            let mut report = Report::error(span, format!("no overload matches {}", call()));
            // Listing reads every overload, and errors past the limit are not shown.
            if cx.log.reports.len() < 2 * limits::DIAGNOSTICS {
                let own = own.iter().flat_map(|own| &own.all);
                let own: Vec<Candidate> = own.map(|&id| own_candidate(&cx.module, id)).collect();
                let all = own.iter().chain(candidates.iter().filter(|it| !it.is_own()));
                report = with_candidates(cx, report, name, all.collect(), arguments);
            }
            report
        }
    };
    Err(cx.report(report))
}

fn own_candidate(module: &Module, id: FunctionId) -> Candidate {
    let parameter = |&id: &VariableId| match module[id] {
        Variable { ty, storage: Storage::Parameter(Direction::Out), .. } => (ty, Passing::Out),
        Variable { ty, storage: Storage::Parameter(Direction::InOut), .. } => (ty, Passing::InOut),
        Variable { ty, .. } => (ty, Passing::In),
    };
    let signature = Signature {
        parameters: module[id].parameters.iter().map(parameter).collect(),
        result: module[id].result,
        gate: Gate::ALWAYS,
        generic: Type::Void,
    };
    Candidate { callee: Callee::Own(id), signature }
}

/// Lists the candidates that come nearest to the call.
fn with_candidates(
    cx: &Context,
    mut report: Report,
    name: Name,
    mut candidates: Vec<&Candidate>,
    arguments: &[Type],
) -> Report {
    const SHOWN: usize = 6;
    candidates.retain(|candidate| candidate.is_available(&cx.dialect));
    candidates.order_by_key(|Candidate { signature, .. }| {
        let misses = arguments.iter().zip(&signature.parameters).map(|(&argument, parameter)| {
            usize::from(argument != parameter.0)
                + usize::from(!converts(&cx.dialect, argument, parameter.0))
        });
        (signature.parameters.len().abs_diff(arguments.len()), misses.sum::<usize>())
    });
    for Candidate { signature, .. } in candidates.iter().take(SHOWN) {
        let parameter = |&(ty, passing): &(Type, Passing)| match passing {
            Passing::Out => format!("out {}", cx.module.describe(ty)),
            Passing::InOut | Passing::Memory => format!("inout {}", cx.module.describe(ty)),
            _ => cx.module.describe(ty),
        };
        let parameters: Vec<String> = signature.parameters.iter().map(parameter).collect();
        let result = cx.module.describe(signature.result);
        report = report.help(format!(
            "candidate: `{result} {}({})`",
            cx.text(name.symbol),
            parameters.join(", ")
        ));
    }
    if candidates.len() > SHOWN {
        report = report.help(format!("and {} more", candidates.len() - SHOWN));
    }
    report
}

//! Picks the overload that a call means, among the shader's functions and the built-in ones.

use rustc_hash::FxHashMap;

use super::call::signatures::{self, Signature};
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Gate;
use crate::language::builtins::{self, BuiltInFunction, Mode};
use crate::source::diagnostic::{Report, Span};
use crate::source::limits;
use crate::syntax::ast::Name;

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Own(FunctionId),
    BuiltIn(&'static BuiltInFunction),
}

pub(super) type Candidate = (Callee, Signature);

/// The shader's functions of one name, indexed so that a call looks only at those that could fit.
#[derive(Default)]
pub(super) struct Overloads {
    all: Vec<FunctionId>,
    by_types: FxHashMap<Vec<Type>, FunctionId>,
    by_shapes: FxHashMap<Vec<Type>, Vec<FunctionId>>,
}

impl Overloads {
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

fn is_exact(signature: &Signature, arguments: &[Type]) -> bool {
    let parameters = signature.parameters.as_slice();
    let mut index = 0;
    while index < parameters.len()
        && index < arguments.len()
        && parameters[index].0 == arguments[index]
    {
        index += 1;
    }
    index == parameters.len() && index == arguments.len()
}

/// Whether some argument fits `a` better than `b`.
fn wins_somewhere(a: &Signature, b: &Signature, arguments: &[Type]) -> bool {
    let pairs = a.parameters.iter().zip(&b.parameters);
    arguments
        .iter()
        .zip(pairs)
        .any(|(&argument, (a, b))| Checker::is_better_conversion(argument, a.0, b.0))
}

impl Checker<'_> {
    pub(super) fn resolve(
        &mut self,
        name: Name,
        arguments: &[Type],
        span: Span,
    ) -> Checked<Candidate> {
        let mut candidates = Vec::new();
        if let Some(own) = self.own_overloads(name) {
            if let Some(&id) = own.by_types.get(arguments) {
                return Ok(self.own_candidate(id));
            }
            let alike = own.by_shapes.get(&shapes(arguments)).into_iter().flatten();
            candidates.extend(alike.map(|&id| self.own_candidate(id)));
        }
        let Module { names, types, .. } = &mut self.module;
        let mut signatures = Vec::new();
        for row in builtins::functions_named(names.text(name.symbol)) {
            if row.gate.is_open(&self.dialect) {
                signatures::guess(row, types, arguments, self.arithmetic, &mut signatures);
            }
            while let Some(signature) = signatures.pop() {
                if is_exact(&signature, arguments) && signature.gate.is_open(&self.dialect) {
                    return Ok((Callee::BuiltIn(row), signature));
                }
            }
        }
        for row in builtins::functions_named(names.text(name.symbol)) {
            signatures::expand(row, types, arguments, self.arithmetic, &mut signatures);
            candidates
                .extend(signatures.drain(..).map(|signature| (Callee::BuiltIn(row), signature)));
        }
        self.best(name, candidates, arguments, span)
    }

    fn own_overloads(&self, name: Name) -> Option<&Overloads> {
        self.scopes.get(name.symbol).and_then(|_| self.overloads.get(&name.symbol.0))
    }

    fn own_candidate(&self, id: FunctionId) -> Candidate {
        let parameter = |&id: &VariableId| match self.module[id] {
            Variable { ty, storage: Storage::Parameter(Direction::Out), .. } => (ty, Mode::Out),
            Variable { ty, storage: Storage::Parameter(Direction::InOut), .. } => (ty, Mode::InOut),
            Variable { ty, .. } => (ty, Mode::In),
        };
        let signature = Signature {
            parameters: self.module[id].parameters.iter().map(parameter).collect(),
            result: self.module[id].result,
            gate: Gate::ALWAYS,
            generic: Type::Void,
        };
        (Callee::Own(id), signature)
    }

    fn is_viable(&self, signature: &Signature, arguments: &[Type]) -> bool {
        let fits = |(&argument, &(parameter, mode)): (&Type, &(Type, Mode))| match mode {
            Mode::Out => self.converts(parameter, argument),
            Mode::InOut | Mode::Memory | Mode::Interpolant => argument == parameter,
            _ => self.converts(argument, parameter),
        };
        signature.parameters.len() == arguments.len()
            && arguments.iter().zip(&signature.parameters).all(fits)
    }

    fn is_available(&self, (callee, signature): &Candidate) -> bool {
        match callee {
            Callee::Own(_) => true,
            Callee::BuiltIn(row) => {
                row.gate.is_open(&self.dialect) && signature.gate.is_open(&self.dialect)
            }
        }
    }

    /// If only overloads that are not available fit, one of them is returned, so that its gate says what it needs.
    fn best(
        &mut self,
        name: Name,
        candidates: Vec<Candidate>,
        arguments: &[Type],
        span: Span,
    ) -> Checked<Candidate> {
        let fitting =
            || candidates.iter().filter(|candidate| self.is_viable(&candidate.1, arguments));
        let mut viable: Vec<&Candidate> =
            fitting().filter(|candidate| self.is_available(candidate)).collect();
        // A function of the shader's own hides the built-in that has the same parameters.
        let own: Vec<&Signature> =
            viable.iter().filter(|c| matches!(c.0, Callee::Own(_))).map(|c| &c.1).collect();
        viable.retain(|c| {
            matches!(c.0, Callee::Own(_)) || own.iter().all(|own| own.parameters != c.1.parameters)
        });
        let beats = |a: &Candidate, b: &Candidate| {
            std::ptr::eq(a, b)
                || wins_somewhere(&a.1, &b.1, arguments) && !wins_somewhere(&b.1, &a.1, arguments)
        };
        // One that beats all others takes the lead when its turn comes, and keeps it.
        let leader = viable.iter().copied().reduce(|a, b| if beats(b, a) { b } else { a });
        if let Some(best) = leader.filter(|a| viable.iter().all(|b| beats(a, b))) {
            return Ok(best.clone());
        }
        if let Some(closed) = fitting().next().filter(|_| viable.is_empty()) {
            return Ok(closed.clone());
        }
        let given: Vec<String> = arguments.iter().map(|&ty| self.module.describe(ty)).collect();
        let call = format!("`{}({})`", self.text(name.symbol), given.join(", "));
        if !viable.is_empty() {
            let report = Report::error(span, format!("the call {call} is ambiguous"));
            return Err(self.report(self.with_candidates(report, name, viable, arguments)));
        }
        let mut report = Report::error(span, format!("no overload matches {call}"));
        // Listing reads every overload, and errors past the limit are not shown.
        if self.reports.len() < 2 * limits::DIAGNOSTICS {
            let own = self.own_overloads(name).map_or(&[][..], |own| &own.all);
            let own: Vec<Candidate> = own.iter().map(|&id| self.own_candidate(id)).collect();
            let built_in = candidates.iter().filter(|it| matches!(it.0, Callee::BuiltIn(_)));
            report =
                self.with_candidates(report, name, own.iter().chain(built_in).collect(), arguments);
        }
        Err(self.report(report))
    }

    /// Lists the candidates that come nearest to the call.
    fn with_candidates(
        &self,
        mut report: Report,
        name: Name,
        mut candidates: Vec<&Candidate>,
        arguments: &[Type],
    ) -> Report {
        const SHOWN: usize = 6;
        candidates.retain(|candidate| self.is_available(candidate));
        candidates.sort_by_key(|(_, signature)| {
            let misses =
                arguments.iter().zip(&signature.parameters).map(|(&argument, parameter)| {
                    usize::from(argument != parameter.0)
                        + usize::from(!self.converts(argument, parameter.0))
                });
            (signature.parameters.len().abs_diff(arguments.len()), misses.sum::<usize>())
        });
        for (_, signature) in candidates.iter().take(SHOWN) {
            let parameter = |&(ty, mode): &(Type, Mode)| match mode {
                Mode::Out => format!("out {}", self.module.describe(ty)),
                Mode::InOut | Mode::Memory => format!("inout {}", self.module.describe(ty)),
                _ => self.module.describe(ty),
            };
            let parameters: Vec<String> = signature.parameters.iter().map(parameter).collect();
            let result = self.module.describe(signature.result);
            report = report.help(format!(
                "candidate: `{result} {}({})`",
                self.text(name.symbol),
                parameters.join(", ")
            ));
        }
        if candidates.len() > SHOWN {
            report = report.help(format!("and {} more", candidates.len() - SHOWN));
        }
        report
    }
}

//! Picks the overload that a call means, among the shader's functions and the built-in ones.

use super::{Checked, Checker};
use crate::builtins::{self, BuiltInFunction, Mode, Signature};
use crate::ir::*;
use crate::language::Gate;
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::Name;

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Own(FunctionId),
    BuiltIn(&'static BuiltInFunction),
}

pub(super) type Candidate = (Callee, Signature);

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
        let mut candidates = self.own_candidates(name);
        if let Some(index) =
            candidates.iter().position(|candidate| is_exact(&candidate.1, arguments))
        {
            return Ok(candidates.swap_remove(index));
        }
        let Module { names, types, .. } = &mut self.module;
        let mut signatures = Vec::new();
        for row in builtins::functions_named(names.text(name.symbol)) {
            if row.gate.is_open(&self.dialect) {
                row.guess(types, arguments, self.arithmetic, &mut signatures);
            }
            while let Some(signature) = signatures.pop() {
                if is_exact(&signature, arguments) && signature.gate.is_open(&self.dialect) {
                    return Ok((Callee::BuiltIn(row), signature));
                }
            }
        }
        for row in builtins::functions_named(names.text(name.symbol)) {
            row.expand(types, arguments, self.arithmetic, &mut signatures);
            candidates
                .extend(signatures.drain(..).map(|signature| (Callee::BuiltIn(row), signature)));
        }
        self.best(name, candidates, arguments, span)
    }

    fn own_candidates(&self, name: Name) -> Vec<Candidate> {
        let Some(_) = self.scopes.get(name.symbol) else { return Vec::new() };
        let parameter = |&id: &VariableId| match self.module[id] {
            Variable { ty, storage: Storage::Parameter(Direction::Out), .. } => (ty, Mode::Out),
            Variable { ty, storage: Storage::Parameter(Direction::InOut), .. } => (ty, Mode::InOut),
            Variable { ty, .. } => (ty, Mode::In),
        };
        let candidate = |&id: &FunctionId| {
            let (parameters, result) = (
                self.module[id].parameters.iter().map(parameter).collect(),
                self.module[id].result,
            );
            (
                Callee::Own(id),
                Signature { parameters, result, gate: Gate::ALWAYS, generic: Type::Void },
            )
        };
        self.overloads
            .get(&name.symbol.0)
            .map_or(Vec::new(), |ids| ids.iter().map(candidate).collect())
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
        if let Some(&best) = viable.iter().find(|a| viable.iter().all(|b| beats(a, b))) {
            return Ok(best.clone());
        }
        if let Some(closed) = fitting().next().filter(|_| viable.is_empty()) {
            return Ok(closed.clone());
        }
        let given: Vec<String> = arguments.iter().map(|&ty| self.module.describe(ty)).collect();
        let call = format!("`{}({})`", self.text(name.symbol), given.join(", "));
        let (message, listed) = match viable.is_empty() {
            true => (format!("no overload matches {call}"), candidates.iter().collect()),
            false => (format!("the call {call} is ambiguous"), viable),
        };
        let report = self.with_candidates(Report::error(span, message), name, listed, arguments);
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

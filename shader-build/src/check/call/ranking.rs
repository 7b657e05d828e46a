//! Ranks the overloads that could take a call.
//!
//! An overload is viable if every argument converts to its parameter. One beats another if it
//! needs a better conversion for some argument and a worse one for none, and a call means the
//! overload that beats all others.

use super::signatures::Signature;
use crate::check::expr::conversions::{converts, is_better_conversion};
use crate::ir::FunctionId;
use crate::language::builtins::{BuiltInFunction, Passing};
use crate::language::{Dialect, Type};

#[derive(Clone, Copy)]
pub(super) enum Callee {
    Own(FunctionId),
    BuiltIn(&'static BuiltInFunction),
}

#[derive(Clone)]
pub(crate) struct Candidate {
    pub callee: Callee,
    pub signature: Signature,
}

impl Candidate {
    pub fn is_own(&self) -> bool {
        matches!(self.callee, Callee::Own(_))
    }

    pub fn is_available(&self, dialect: &Dialect) -> bool {
        match self.callee {
            Callee::Own(_) => true,
            Callee::BuiltIn(row) => {
                row.gate.is_open(dialect) && self.signature.gate.is_open(dialect)
            }
        }
    }
}

pub(super) enum Choice<'a> {
    /// The best. If only overloads that the dialect lacks would fit, it is one of those, so that
    /// its gate can say what it needs.
    One(&'a Candidate),
    Ambiguous(Vec<&'a Candidate>),
    None,
}

pub(super) fn choose<'a>(
    dialect: &Dialect,
    candidates: &'a [Candidate],
    arguments: &[Type],
) -> Choice<'a> {
    let fitting = || candidates.iter().filter(|it| is_viable(dialect, &it.signature, arguments));
    let mut viable: Vec<&Candidate> = fitting().filter(|it| it.is_available(dialect)).collect();
    // A function of the shader's own hides the built-in that has the same parameters.
    let own: Vec<&Candidate> = viable.iter().copied().filter(|it| it.is_own()).collect();
    viable.retain(|it| {
        it.is_own() || own.iter().all(|own| own.signature.parameters != it.signature.parameters)
    });
    let beats = |a: &Candidate, b: &Candidate| {
        std::ptr::eq(a, b)
            || wins_somewhere(&a.signature, &b.signature, arguments)
                && !wins_somewhere(&b.signature, &a.signature, arguments)
    };
    // One that beats all others takes the lead when its turn comes, and keeps it.
    match viable.iter().copied().reduce(|a, b| if beats(b, a) { b } else { a }) {
        Some(leader) if viable.iter().all(|other| beats(leader, other)) => Choice::One(leader),
        Some(_) => Choice::Ambiguous(viable),
        None => fitting().next().map_or(Choice::None, Choice::One),
    }
}

pub(super) fn is_exact(signature: &Signature, arguments: &[Type]) -> bool {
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

fn is_viable(dialect: &Dialect, signature: &Signature, arguments: &[Type]) -> bool {
    let fits = |(&argument, &(parameter, passing)): (&Type, &(Type, Passing))| match passing {
        Passing::Out => converts(dialect, parameter, argument),
        Passing::InOut | Passing::Memory | Passing::Interpolant => argument == parameter,
        Passing::In
        | Passing::Constant
        | Passing::Literal
        | Passing::Lane
        | Passing::ClusterSize
        | Passing::Committed
        | Passing::Payload(_) => converts(dialect, argument, parameter),
    };
    signature.parameters.len() == arguments.len()
        && arguments.iter().zip(&signature.parameters).all(fits)
}

/// Whether some argument fits `a` better than `b`.
fn wins_somewhere(a: &Signature, b: &Signature, arguments: &[Type]) -> bool {
    let pairs = a.parameters.iter().zip(&b.parameters);
    arguments.iter().zip(pairs).any(|(&argument, (a, b))| is_better_conversion(argument, a.0, b.0))
}

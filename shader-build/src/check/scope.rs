//! Names and what they mean, in nested scopes.
//!
//! All declarations in force lie on one stack, and a table indexed by symbol points to the
//! innermost one of each name. So a look-up needs no hashing, and leaving a scope pops its entries.

use super::call::textures::footprint_named;
use super::context::Context;
use super::interface::micromaps;
use super::log::{Checked, Reported};
use crate::ir::{Image, ImageClass, Module, VariableId};
use crate::language::{INTRINSICS, Precision, Scalar, Type, builtins};
use crate::source::diagnostic::{Report, Span, nearest};
use crate::source::names::Symbol;
use crate::syntax::ast::Name;

#[derive(Clone, Copy)]
pub(crate) enum Meaning {
    Variable(VariableId),
    /// A member of a block that has no instance name.
    Member(VariableId, u32),
    Type(Type),
    Function,
    BlockName,
    /// Its declaration was wrong or missing, and that has been reported.
    Poisoned,
}

struct Entry {
    name: Name,
    meaning: Meaning,
    /// What `innermost` held for the name before.
    hidden: usize,
}

pub(crate) struct Scopes {
    /// For each symbol, one more than the index of its entry, or 0.
    innermost: Vec<usize>,
    entries: Vec<Entry>,
    /// The `precision` statements in force, the latest last.
    pub precisions: Vec<(Type, Precision)>,
    /// The lengths of `entries` and `precisions` where the current scope began.
    start: Mark,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    entries: usize,
    precisions: usize,
}

impl Scopes {
    pub fn new(symbols: usize) -> Self {
        Self {
            innermost: vec![0; symbols],
            entries: Vec::with_capacity(32),
            precisions: Vec::new(),
            start: Mark::default(),
        }
    }

    pub fn enter(&mut self) -> Mark {
        std::mem::replace(
            &mut self.start,
            Mark { entries: self.entries.len(), precisions: self.precisions.len() },
        )
    }

    /// Takes what the matching [`Self::enter`] returned.
    pub fn leave(&mut self, outer: Mark) {
        while self.entries.len() > self.start.entries
            && let Some(entry) = self.entries.pop()
        {
            self.innermost[entry.name.symbol.0 as usize] = entry.hidden;
        }
        self.precisions.truncate(self.start.precisions);
        self.start = outer;
    }

    pub fn get(&self, symbol: Symbol) -> Option<Meaning> {
        match self.innermost.as_slice()[symbol.0 as usize] {
            0 => None,
            at => Some(self.entries.as_slice()[at - 1].meaning),
        }
    }

    /// The name's meaning and declaration in the current scope alone.
    pub fn get_here(&self, symbol: Symbol) -> Option<(Meaning, Span)> {
        let at = self.innermost.as_slice()[symbol.0 as usize];
        if at > self.start.entries {
            Some((self.entries[at - 1].meaning, self.entries[at - 1].name.span))
        } else {
            None
        }
    }

    pub fn insert(&mut self, name: Name, meaning: Meaning) {
        let hidden =
            std::mem::replace(&mut self.innermost[name.symbol.0 as usize], self.entries.len() + 1);
        self.entries.push(Entry { name, meaning, hidden });
    }

    pub fn declare(&mut self, cx: &mut Context, name: Name, meaning: Meaning) -> Checked {
        check_name(cx, name)?;
        match (self.get_here(name.symbol), meaning) {
            // A call may be meant for the overload that failed.
            (Some((Meaning::Poisoned, _)), Meaning::Function) => {}
            (None | Some((Meaning::Poisoned, _)), _) => self.insert(name, meaning),
            (Some((Meaning::Function, _)), Meaning::Function)
            | (Some((Meaning::BlockName, _)), Meaning::BlockName) => {}
            (Some((_, earlier)), _) => return Err(declared_twice(cx, name, earlier)),
        }
        Ok(())
    }

    pub fn poison(&mut self, module: &Module, name: Name) {
        // Unless a shader names its extension, the name of a small float or an opaque type is free.
        let is_type =
            builtins::type_named(module.names.text(name.symbol)).is_some_and(|(ty, _)| {
                !ty.scalar().is_some_and(Scalar::is_encoded)
                    && !matches!(
                        ty,
                        Type::Opaque(_) | Type::Image(Image { class: ImageClass::Tile, .. })
                    )
            });
        if self.get_here(name.symbol).is_none() && !is_type {
            self.insert(name, Meaning::Poisoned);
        }
    }

    /// Poisons the names that code with a syntax error may have declared, overloaded or completed.
    pub fn unparsed(&mut self, cx: &mut Context, names: &[Name]) -> Checked {
        for &name in names {
            match self.get(name.symbol) {
                Some(Meaning::Function | Meaning::Type(Type::Reference(_))) => {
                    self.insert(name, Meaning::Poisoned)
                }
                _ => self.poison(&cx.module, name),
            }
        }
        cx.log.has_failed = true;
        cx.log.has_skipped = true;
        Err(Reported)
    }

    /// The type that a name stands for, if it stands for one.
    pub fn type_named(&self, cx: &mut Context, name: Name) -> Checked<Option<Type>> {
        match self.get(name.symbol) {
            Some(Meaning::Type(ty)) => return Ok(Some(ty)),
            Some(Meaning::Poisoned) => return Err(Reported),
            Some(_) => return Ok(None),
            None => {}
        }
        let Some((ty, gate)) = builtins::type_named(cx.text(name.symbol)) else {
            return footprint_named(cx, name);
        };
        cx.require(&gate, name.span, |module| format!("the type {}", module.quoted(name.symbol)))?;
        Ok(Some(ty))
    }

    pub fn expect_type(&mut self, cx: &mut Context, name: Name) -> Checked<Type> {
        match self.type_named(cx, name)? {
            Some(ty) => Ok(ty),
            None if self.get(name.symbol).is_some() => {
                cx.fail(name.span, format!("{} is not a type", cx.quoted(name.symbol)))
            }
            None => Err(self.undeclared(
                cx,
                name,
                "the type",
                &builtins::type_names().collect::<Vec<_>>(),
            )),
        }
    }

    /// Reports an unknown name once in its scope, with the nearest of the names in scope and
    /// `others`.
    pub fn undeclared(
        &mut self,
        cx: &mut Context,
        name: Name,
        kind: &str,
        others: &[&'static str],
    ) -> Reported {
        /// Each suggestion reads every name in scope, so a file full of mistakes gets only its
        /// first ones.
        const SUGGESTIONS: usize = 50;
        let text = cx.text(name.symbol);
        let mut report = Report::error(name.span, format!("cannot find {kind} `{text}`"));
        let known =
            self.entries.iter().rev().filter(|entry| !matches!(entry.meaning, Meaning::Poisoned));
        let candidates =
            known.map(|entry| cx.text(entry.name.symbol)).chain(others.iter().copied());
        if let Some(replacement) = builtins::replacement_for(text) {
            report = report.help(replacement);
        } else if cx.log.reports.len() < SUGGESTIONS
            && let Some(near) = nearest(text, candidates)
        {
            report = report.help(format!("did you mean `{near}`?"));
        }
        self.poison(&cx.module, name);
        cx.report(report)
    }
}

pub(super) fn declared_twice(cx: &mut Context, name: Name, earlier: Span) -> Reported {
    let message = format!("{} is already declared", cx.quoted(name.symbol));
    cx.report(Report::error(name.span, message).related(earlier, "first declared here"))
}

/// Refuses a name that a shader may not give to anything.
pub(super) fn check_name(cx: &mut Context, name: Name) -> Checked {
    let text = cx.text(name.symbol);
    if let [b'g', b'l', b'_', ..] = text.as_bytes()
        && !INTRINSICS.is_provided(&cx.dialect)
        && !(text == micromaps::SWITCH && cx.dialect.has(micromaps::EXTENSION))
    {
        return cx.fail(name.span, format!("`{text}`: names that start with `gl_` are reserved"));
    }
    match builtins::type_named(text) {
        Some((_, gate)) if gate.is_provided(&cx.dialect) => {
            cx.fail(name.span, format!("`{text}` is a built-in type, and cannot be used as a name"))
        }
        _ => Ok(()),
    }
}

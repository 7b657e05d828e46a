//! Names and what they mean, in nested scopes.

use super::{Checked, Checker, Reported};
use crate::ir::{Precision, Type, VariableId};
use crate::language::builtins;
use crate::source::diagnostic::{Report, Span, nearest};
use crate::source::names::Symbol;
use crate::syntax::ast::Name;

#[derive(Clone, Copy)]
pub(super) enum Meaning {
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

pub(super) struct Scopes {
    /// For each symbol, one more than the index of its entry, or 0.
    innermost: Vec<usize>,
    entries: Vec<Entry>,
    /// The `precision` statements in force, the latest last.
    pub precisions: Vec<(Type, Precision)>,
    /// The lengths of `entries` and `precisions` where the current scope began.
    start: Mark,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Mark(usize, usize);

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
        std::mem::replace(&mut self.start, Mark(self.entries.len(), self.precisions.len()))
    }

    /// Takes what the matching [`Self::enter`] returned.
    pub fn leave(&mut self, outer: Mark) {
        while self.entries.len() > self.start.0
            && let Some(entry) = self.entries.pop()
        {
            self.innermost[entry.name.symbol.0 as usize] = entry.hidden;
        }
        self.precisions.truncate(self.start.1);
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
        if at > self.start.0 {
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
}

impl Checker<'_> {
    pub(super) fn declare(&mut self, name: Name, meaning: Meaning) -> Checked {
        self.check_name(name)?;
        match (self.scopes.get_here(name.symbol), meaning) {
            // A call may be meant for the overload that failed.
            (Some((Meaning::Poisoned, _)), Meaning::Function) => {}
            (None | Some((Meaning::Poisoned, _)), _) => self.scopes.insert(name, meaning),
            (Some((Meaning::Function, _)), Meaning::Function)
            | (Some((Meaning::BlockName, _)), Meaning::BlockName) => {}
            (Some((_, earlier)), _) => return Err(self.declared_twice(name, earlier)),
        }
        Ok(())
    }

    pub(super) fn declared_twice(&mut self, name: Name, earlier: Span) -> Reported {
        let message = format!("{} is already declared", self.quoted(name.symbol));
        self.report(Report::error(name.span, message).related(earlier, "first declared here"))
    }

    pub(super) fn poison(&mut self, name: Name) {
        if self.scopes.get_here(name.symbol).is_none()
            && builtins::type_named(self.text(name.symbol)).is_none()
        {
            self.scopes.insert(name, Meaning::Poisoned);
        }
    }

    /// Poisons the names that code with a syntax error may have declared, overloaded or completed.
    pub(super) fn unparsed(&mut self, names: &[Name]) -> Checked {
        for &name in names {
            match self.scopes.get(name.symbol) {
                Some(Meaning::Function | Meaning::Type(Type::Reference(_))) => {
                    self.scopes.insert(name, Meaning::Poisoned)
                }
                _ => self.poison(name),
            }
        }
        self.failed = true;
        Err(Reported)
    }

    /// Refuses a name that a shader may not give to anything.
    pub(super) fn check_name(&mut self, name: Name) -> Checked {
        let text = self.text(name.symbol);
        if let [b'g', b'l', b'_', ..] = text.as_bytes() {
            return self
                .fail(name.span, format!("`{text}`: names that start with `gl_` are reserved"));
        }
        match builtins::type_named(text) {
            Some((_, gate)) if gate.is_provided(&self.dialect) => self.fail(
                name.span,
                format!("`{text}` is a built-in type, and cannot be used as a name"),
            ),
            _ => Ok(()),
        }
    }

    /// Reports an unknown name once in its scope, with the nearest of the names in scope and `others`.
    pub(super) fn undeclared(
        &mut self,
        name: Name,
        kind: &str,
        others: &[&'static str],
    ) -> Reported {
        /// Each suggestion reads every name in scope, so a file full of mistakes gets only its first ones.
        const SUGGESTIONS: usize = 50;
        let text = self.text(name.symbol);
        let mut report = Report::error(name.span, format!("cannot find {kind} `{text}`"));
        let known = self
            .scopes
            .entries
            .iter()
            .rev()
            .filter(|entry| !matches!(entry.meaning, Meaning::Poisoned));
        let candidates =
            known.map(|entry| self.text(entry.name.symbol)).chain(others.iter().copied());
        if let Some(replacement) = replacement_for(text) {
            report = report.help(replacement);
        } else if self.reports.len() < SUGGESTIONS
            && let Some(near) = nearest(text, candidates)
        {
            report = report.help(format!("did you mean `{near}`?"));
        }
        self.poison(name);
        self.report(report)
    }
}

/// What to write in place of a name that only OpenGL has.
fn replacement_for(name: &str) -> Option<&'static str> {
    Some(match name {
        "gl_VertexID" => "Vulkan calls it `gl_VertexIndex`",
        "gl_InstanceID" => "Vulkan calls it `gl_InstanceIndex`",
        "atomic_uint" => {
            "Vulkan has no atomic counters: use a `uint` in a buffer block with `atomicAdd`"
        }
        "texture1D" | "texture2D" | "texture3D" | "textureCube" | "shadow2D" => "use `texture`",
        "texture2DLod" | "textureCubeLod" => "use `textureLod`",
        "texture2DProj" | "shadow2DProj" => "use `textureProj`",
        _ => return None,
    })
}

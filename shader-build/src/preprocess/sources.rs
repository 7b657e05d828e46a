//! Where tokens came from: the way back through macros and includes to a place in a file.

use std::ops::Range;

use super::token::Token;
use super::{Include, lexer};
use crate::source::diagnostic::{Diagnostic, Place};

/// How many macros of one expansion, and how many files of one include chain, a diagnostic shows.
const SHOWN_MACROS: usize = 3;
const SHOWN_INCLUDES: usize = 8;

/// The file of the `#define` lines that stand for the caller's defines.
pub(super) const DEFINES_FILE: u32 = 0;
pub(super) const MAIN_FILE: u32 = 1;

#[derive(Default)]
pub(super) struct Sources {
    pub files: Vec<Include>,
    /// What [`Token::origin`] indexes. The first is the main file.
    pub origins: Vec<Origin>,
    /// The name in each `#define` line, by the macro's index.
    pub definitions: Vec<Token>,
    pub renumberings: Vec<Renumbering>,
}

#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// One reading of a file. `path` is the operand of the `#include` that asked for it.
    File { file: u32, path: Option<Token> },
    /// One expansion of a macro, by its index. `call` is the name that was replaced, and
    /// `outermost` is the origin of the expansion that led to this one from a file's own text.
    Macro { index: u32, call: Token, outermost: u32 },
}

/// The effect of a `#line` directive.
pub(super) struct Renumbering {
    pub directive: Token,
    /// What to add to the true line.
    pub shift: i64,
    /// What `__FILE__` expands to.
    pub file: String,
}

impl Sources {
    pub fn add_origin(&mut self, origin: Origin) -> u32 {
        self.origins.push(origin);
        self.origins.len() as u32 - 1
    }

    /// The token itself if it stands in a file's own text, else the macro call there that produced
    /// it.
    pub fn outermost(&self, token: Token) -> Token {
        match self.origins[token.origin as usize] {
            Origin::Macro { outermost, .. } => self.call(outermost).unwrap_or(token),
            Origin::File { .. } => token,
        }
    }

    fn call(&self, origin: u32) -> Option<Token> {
        if let Origin::Macro { call, .. } = self.origins[origin as usize] {
            Some(call)
        } else {
            None
        }
    }

    /// The file in which the token is spelled.
    pub fn file_index(&self, token: Token) -> u32 {
        match self.origins[token.origin as usize] {
            Origin::File { file, .. } => file,
            Origin::Macro { index, .. } => self.file_index(self.definitions[index as usize]),
        }
    }

    pub fn file(&self, token: Token) -> &Include {
        &self.files[self.file_index(token) as usize]
    }

    fn bytes(&self, token: Token) -> Range<usize> {
        let file = self.file(token);
        let start = file.lines().start(file.text(), token.line) + token.column as usize;
        start..start + lexer::first_length(file.text().get(start..).unwrap_or_default())
    }

    /// From `first` to `last`, where they are spelled. Only `first` if the two are not in order in
    /// one text.
    fn spelled(&self, first: Token, last: Token) -> Place {
        let file = self.file(first);
        let mut range = self.bytes(first);
        if first.origin == last.origin {
            range.end = range.end.max(self.bytes(last).end);
        }
        Place::with_lines(file.name(), file.text(), file.lines(), range)
    }

    /// From `first` to `last` in a file's own text.
    pub fn place(&self, first: Token, last: Token) -> Place {
        self.spelled(self.outermost(first), self.outermost(last))
    }

    /// The line and the column of the last character of [`Self::place`].
    pub fn end(&self, first: Token, last: Token) -> (u32, u32) {
        let [first, last] = [first, last].map(|token| self.outermost(token));
        let is_in_order =
            first.origin == last.origin && (first.line, first.column) <= (last.line, last.column);
        let last = if is_in_order { last } else { first };
        let length = self.bytes(last).len().max(1) as u32;
        (last.line, self.file(last).characters(last.line, last.column + length))
    }

    /// Puts a diagnostic at a run of tokens, and tells it how they got there.
    pub fn locate(&self, diagnostic: Diagnostic, first: Token, last: Token) -> Diagnostic {
        let diagnostic = diagnostic.at(self.place(first, last));
        self.trace_includes(self.trace_macros(diagnostic, first, last), self.outermost(first))
    }

    fn trace_macros(
        &self,
        mut diagnostic: Diagnostic,
        mut first: Token,
        mut last: Token,
    ) -> Diagnostic {
        let mut shown = 0;
        while let Origin::Macro { index, call, outermost } = self.origins[first.origin as usize] {
            if shown < SHOWN_MACROS - 1 || first.origin == outermost {
                let definition = self.definitions[index as usize];
                let name =
                    self.file(definition).text().get(self.bytes(definition)).unwrap_or_default();
                let label = format!("in the expansion of the macro `{name}`");
                diagnostic = diagnostic.related(self.spelled(first, last), label);
            }
            first = call;
            last = call;
            shown += 1;
        }
        diagnostic
    }

    fn trace_includes(&self, mut diagnostic: Diagnostic, mut token: Token) -> Diagnostic {
        let before =
            |r: &&Renumbering| r.directive.origin == token.origin && r.directive.line < token.line;
        if let Some(Renumbering { shift, file, .. }) = self.renumberings.iter().rfind(before) {
            let line = i64::from(token.line) + shift;
            diagnostic = diagnostic
                .note(format!("`#line` calls this place {}:{line}", file.trim_matches('"')));
        }
        for _ in 0..SHOWN_INCLUDES {
            let Origin::File { path: Some(path), .. } = self.origins[token.origin as usize] else {
                break;
            };
            diagnostic = diagnostic.note(format!("included from {}", self.place(path, path)));
            token = self.outermost(path);
        }
        diagnostic
    }
}

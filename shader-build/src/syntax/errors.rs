//! Syntax errors in plain words.

use std::ops::Range;

use super::classes::{Class, unclosed_bracket};
use super::grammar::{Mismatch, Rule};
use crate::preprocess::{Kind, Preprocessed};
use crate::source::SourceMap;
use crate::source::diagnostic::{Report, Span};
use crate::source::names::Names;

/// What each rule is to a reader. Where several were tried, the first one here is named.
const WANTED: [(Rule, &str); 27] = [
    (Rule::want_statement, "a statement"),
    (Rule::want_declaration, "a declaration"),
    (Rule::unit, "a declaration"),
    (Rule::want_close_bracket, "`]`"),
    (Rule::want_arguments_end, "`,` or `)`"),
    (Rule::want_close, "`)`"),
    (Rule::want_list_end, "`,` or `}`"),
    (Rule::want_colon, "`:`"),
    (Rule::want_expression, "an expression"),
    (Rule::expression, "an expression"),
    (Rule::assignment, "an expression"),
    (Rule::want_body, "`{` or `;`"),
    (Rule::want_semicolon, "`;`"),
    (Rule::want_name, "a name"),
    (Rule::want_type, "a type"),
    (Rule::member, "a member"),
    (Rule::parameters, "a parameter or `)`"),
    (Rule::want_brace, "`{`"),
    (Rule::want_open, "`(`"),
    (Rule::want_equals, "`=`"),
    (Rule::want_less, "`<`"),
    (Rule::want_greater, "`>`"),
    (Rule::want_precision, "`lowp`, `mediump` or `highp`"),
    (Rule::want_while, "`while`"),
    (Rule::selection, "`if`, `switch` or a loop"),
    (Rule::template, "a type"),
    (Rule::compound, "`{`"),
];

pub(super) struct Explainer<'a> {
    pub source: &'a Preprocessed,
    pub names: &'a Names,
    pub classes: &'a [Class],
}

impl Explainer<'_> {
    /// The error for a mismatch in the tokens `parsed`, from whose start it counts.
    pub fn explain(&self, parsed: Range<usize>, mismatch: &Mismatch) -> Report {
        let at = parsed.start + mismatch.at;
        let class = self.classes[at];
        let row = WANTED.iter().find(|(rule, _)| mismatch.tried.contains(rule));
        let wanted = row.map_or("something else", |&(_, wanted)| wanted);
        let found = self.describe(at);
        let wants_semicolon = wanted == "`;`";

        if self.is_keyword_used_as_name(at) {
            return Report::error(span(at), format!("{found} is a keyword, and cannot be a name"));
        }
        if wants_semicolon && at > 0 && self.starts_line(at) && class != Class::LeftBrace {
            let message = format!("expected `;` after {}", self.describe(at - 1));
            return Report::error(span(at - 1), message);
        }
        let error = Report::error(span(at), format!("expected {wanted}, found {found}"));
        let before = &self.classes[parsed.start..at];
        let Some(open) = unclosed_bracket(before, before.len()) else { return error };
        let open = parsed.start + open;
        match self.classes[open] {
            Class::LeftBrace if at == parsed.end => {
                Report::error(span(open), "this `{` is never closed")
            }
            Class::LeftBrace if class == Class::LeftBrace && wants_semicolon => {
                let label = "this `{` is still open, and a function cannot be defined inside it";
                error.related(span(open), label)
            }
            Class::LeftParen | Class::LeftBracket if self.line(open) != self.line(at) => {
                error.related(span(open), "this is still open")
            }
            _ => error,
        }
    }

    fn describe(&self, at: usize) -> String {
        self.source.tokens[at].describe(self.names)
    }

    /// The index of the token's file, and its line there.
    fn line(&self, at: usize) -> (usize, u32) {
        let position = self.source.position(span(at));
        (position.file, position.line)
    }

    pub fn starts_line(&self, at: usize) -> bool {
        at == 0 || self.line(at - 1) != self.line(at)
    }

    fn is_keyword_used_as_name(&self, at: usize) -> bool {
        use Class::{Assign, Comma, Dot, LeftBracket, Name, RightParen, Semicolon};
        let is_keyword = self.source.tokens[at].kind == Kind::Name && self.classes[at] != Name;
        is_keyword
            && !self.starts_line(at)
            && matches!(
                (self.classes[at - 1], self.classes[at + 1]),
                (Dot, _) | (Name, Assign | Comma | Semicolon | LeftBracket | RightParen)
            )
    }
}

fn span(token: usize) -> Span {
    Span::token(token as u32)
}

//! Syntax errors in plain words, and the search for more after the first.

use std::ops::Range;

use super::classes::{Class, unclosed_bracket};
use super::grammar::{self, Mismatch, Rule};
use super::nesting;
use crate::preprocess::{Kind, Preprocessed};
use crate::source::SourceMap;
use crate::source::diagnostic::{Report, Span};
use crate::source::names::Names;

/// Each further error costs a parse of the whole shader.
const MOST_PARSES: usize = 20;
/// Fewer are spent on a huge shader: this many tokens in all.
const MOST_TOKENS: usize = 1_000_000;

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
    (Rule::coopmat, "a type"),
    (Rule::compound, "`{`"),
];

pub(super) struct Explainer<'a> {
    pub source: &'a Preprocessed,
    pub names: &'a Names,
    pub classes: &'a [Class],
}

impl Explainer<'_> {
    /// Reports `first`, and then what else turns up when the faulty statement or declaration is blanked out. `depth` is
    /// the nesting that the stack has room for.
    pub fn report_all(&self, first: Mismatch, depth: usize, reports: &mut Vec<Report>) {
        let original = self.classes;
        let mut classes = original.to_vec();
        let (mut mismatch, mut blanked) = (first, 0..0);
        for _ in 0..MOST_PARSES.min(1 + MOST_TOKENS / classes.len()) {
            // A mismatch in or right behind the blanks is our own doing. Then the whole declaration has to go.
            let is_new = blanked.is_empty() || mismatch.at > blanked.end;
            if is_new {
                reports.push(self.explain(&mismatch));
            }
            let at = if is_new { mismatch.at } else { blanked.start };
            let statement = statement_around(original, at).filter(|_| is_new);
            let Some(faulty) = statement.or_else(|| declaration_around(original, at)) else {
                return;
            };
            if faulty == blanked {
                return;
            }
            classes[faulty.clone()].fill(Class::Semicolon);
            blanked = faulty;
            if !nesting::of_tokens(&classes).is_ok_and(|new| new <= depth) {
                return;
            }
            let Err(next) = grammar::recognize(&classes) else { return };
            mismatch = next;
        }
    }

    fn explain(&self, mismatch: &Mismatch) -> Report {
        let (at, classes) = (mismatch.at, self.classes);
        let (token, span) = (self.source.tokens[at], Span::token(at as u32));
        let wanted = WANTED
            .iter()
            .find(|row| mismatch.tried.contains(&row.0))
            .map_or("something else", |row| row.1);
        let found = token.describe(self.names);
        if token.kind == Kind::Name && classes[at] != Class::Name && self.is_used_as_name(at) {
            return Report::error(span, format!("{found} is a keyword, and cannot be a name"));
        }
        let unclosed = unclosed_bracket(classes, at);
        if wanted == "`;`"
            && at > 0
            && self.line(at - 1) != self.line(at)
            && classes[at] != Class::LeftBrace
        {
            let message =
                format!("expected `;` after {}", self.source.tokens[at - 1].describe(self.names));
            return Report::error(Span::token(at as u32 - 1), message);
        }
        match unclosed.map(|open| (Span::token(open as u32), classes[open])) {
            Some((open, Class::LeftBrace)) if classes[at] == Class::End => {
                Report::error(open, "this `{` is never closed")
            }
            Some((open, Class::LeftBrace))
                if classes[at] == Class::LeftBrace && wanted == "`;`" =>
            {
                Report::error(span, "expected `;`, found `{`").related(
                    open,
                    "this `{` is still open, and a function cannot be defined inside it",
                )
            }
            Some((open, Class::LeftParen | Class::LeftBracket))
                if self.line(open.start as usize) != self.line(at) =>
            {
                Report::error(span, format!("expected {wanted}, found {found}"))
                    .related(open, "this is still open")
            }
            _ => Report::error(span, format!("expected {wanted}, found {found}")),
        }
    }

    fn line(&self, at: usize) -> (usize, u32) {
        let position = self.source.position(Span::token(at as u32));
        (position.file, position.line)
    }

    fn is_used_as_name(&self, at: usize) -> bool {
        use Class::*;
        let classes = self.classes;
        at > 0
            && self.line(at - 1) == self.line(at)
            && matches!(
                (classes[at - 1], classes[at + 1]),
                (Dot, _) | (Name, Assign | Comma | Semicolon | LeftBracket | RightParen)
            )
    }
}

fn is_boundary(class: &Class) -> bool {
    matches!(class, Class::Semicolon | Class::LeftBrace | Class::RightBrace | Class::End)
}

fn statement_start(classes: &[Class], at: usize) -> usize {
    classes[..at].iter().rposition(is_boundary).map_or(0, |boundary| boundary + 1)
}

/// The tokens of the statement at `at`, if it is a simple one that ends with `;`.
fn statement_around(classes: &[Class], at: usize) -> Option<Range<usize>> {
    let (start, end) =
        (statement_start(classes, at), at + classes[at..].iter().position(is_boundary)?);
    let has_loop = classes[start..end].iter().any(|class| matches!(class, Class::For | Class::Do));
    (classes[end] == Class::Semicolon && !has_loop).then_some(start..end + 1)
}

/// The tokens of the function or global declaration at `at`. None if the braces do not pair up, since then no token
/// after the first error can be trusted to start anything.
fn declaration_around(classes: &[Class], at: usize) -> Option<Range<usize>> {
    let (mut start, mut depth, mut is_function, mut found) = (0, 0usize, false, None);
    for (index, &class) in classes.iter().enumerate() {
        match class {
            Class::LeftBrace => {
                if depth == 0 {
                    is_function = index == 0
                        || !matches!(
                            classes[index - 1],
                            Class::Name | Class::Struct | Class::Assign
                        );
                }
                depth += 1;
            }
            Class::RightBrace => depth = depth.checked_sub(1)?,
            _ => {}
        }
        if depth == 0 && (class == Class::Semicolon || class == Class::RightBrace && is_function) {
            found = found.or((index >= at).then_some(start..index + 1));
            start = index + 1;
        }
    }
    found.filter(|_| depth == 0)
}

//! `///` comments, and the declarations that they belong to.
//!
//! The lexer keeps each with its line. A declaration has those on the lines directly above it, or
//! else the one that follows it on its line.

use super::Preprocessed;
use super::sources::{DEFINES_FILE, MAIN_FILE};
use super::token::{Kind, Token};
use crate::source::diagnostic::Span;

/// How far the ends of a declaration are looked for, so that one with thousands of names costs no
/// more than they do.
const REACH: usize = 256;

pub(super) struct Comment {
    line: u32,
    /// Whether it speaks of the code before it: it follows code on its line, or starts with `///<`.
    is_trailing: bool,
    text: Box<str>,
}

impl Comment {
    /// `text` is what follows `///`. A fourth slash makes a rule, not documentation.
    pub fn new(text: &str, line: u32, previous: Option<&Token>) -> Option<Self> {
        let is_trailing = text.starts_with('<') || previous.is_some_and(|it| it.line == line);
        let words = text.strip_prefix('<').unwrap_or(text);
        let words = words.strip_prefix(' ').unwrap_or(words).trim_end();
        (!text.starts_with('/')).then(|| Self { line, is_trailing, text: words.into() })
    }
}

fn on_line(comments: &[Comment], line: u32) -> Option<&Comment> {
    comments.binary_search_by_key(&line, |comment| comment.line).ok().map(|at| &comments[at])
}

impl Preprocessed {
    pub fn has_comments(&self) -> bool {
        (0..self.sources.files.len() as u32).any(|file| !self.comments_of(file).is_empty())
    }

    /// The comment of the declaration whose name starts `span`.
    pub fn comment(&self, span: Span) -> Option<String> {
        let name = (span.start as usize).min(self.tokens.len() - 1);
        let ends = |token: &Token| {
            matches!(token.kind, Kind::Semicolon | Kind::LeftBrace | Kind::RightBrace)
        };
        let before = self.tokens[..name].iter().rev().take(REACH).take_while(|it| !ends(it));
        let leading = |at: usize| {
            let token = self.in_file(at);
            let is_first = at == 0 || !is_on_one_line(self.in_file(at - 1), token);
            if is_first { self.comment_above(token) } else { None }
        };
        let trailing = || {
            let after = self.tokens[name..].iter().take(REACH);
            let end = name + after.take_while(|it| it.kind != Kind::Semicolon).count();
            let is_own = end + 1 < self.tokens.len()
                && is_on_one_line(self.in_file(name), self.in_file(end))
                && !is_on_one_line(self.in_file(end), self.in_file(end + 1));
            if is_own { self.comment_after(self.in_file(name)) } else { None }
        };
        leading(name).or_else(|| leading(name - before.count())).or_else(trailing)
    }

    /// The lines of comment directly above a token's.
    pub(super) fn comment_above(&self, token: Token) -> Option<String> {
        let comments = self.comments_of(self.sources.file_index(token));
        let above = (1..token.line).rev().map_while(|line| on_line(comments, line));
        let mut lines: Vec<&str> =
            above.take_while(|it| !it.is_trailing).map(|it| &*it.text).collect();
        lines.reverse();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The comment at the end of a token's line.
    pub(super) fn comment_after(&self, token: Token) -> Option<String> {
        let comments = self.comments_of(self.sources.file_index(token));
        on_line(comments, token.line).map(|comment| comment.text.to_string())
    }

    fn in_file(&self, at: usize) -> Token {
        self.sources.outermost(self.tokens[at])
    }

    fn comments_of(&self, file: u32) -> &[Comment] {
        match file {
            DEFINES_FILE => &[],
            MAIN_FILE => &self.main_comments,
            _ => &self.sources.files[file as usize].lexed().0.comments,
        }
    }
}

fn is_on_one_line(one: Token, other: Token) -> bool {
    (one.origin, one.line) == (other.origin, other.line)
}

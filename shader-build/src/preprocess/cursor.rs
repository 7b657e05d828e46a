//! A position in one reading of a file.

use std::cell::Cell;

use super::condition::Conditional;
use super::lexer::Lexed;
use super::token::{Kind, Token};
use crate::source::names::{Names, Symbol};

pub(super) struct Cursor<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    /// The directive after the one that was taken last, or the file's `End`.
    pub next_directive: usize,
    /// `None` if the tokens have the shader's symbols.
    pub translation: Option<Translation<'a>>,
    pub origin: u32,
    pub conditionals: Vec<Conditional>,
    /// The `#line` in force, as an index into the renumberings.
    pub renumbering: Option<usize>,
}

/// From the symbols of a file that shaders share to those of one shader. Each is translated when it
/// is first read, because conditionals skip most of a large file.
#[derive(Clone, Copy)]
pub(super) struct Translation<'a> {
    pub from: &'a Names,
    /// One for each name in `from`.
    pub to: &'a [Cell<Option<Symbol>>],
}

impl<'a> Cursor<'a> {
    pub fn new(lexed: &'a Lexed, translation: Option<Translation<'a>>, origin: u32) -> Self {
        Self {
            tokens: &lexed.tokens,
            at: 0,
            next_directive: 0,
            translation,
            origin,
            conditionals: Vec::new(),
            renumbering: None,
        }
    }

    /// `names` are the shader's.
    #[inline]
    pub fn token(&self, index: usize, names: &mut Names) -> Token {
        let mut token = self.tokens[index];
        token.origin = self.origin;
        if let Some(Translation { from, to }) = self.translation
            && token.is_spelled_by_symbol()
        {
            let known = &to[token.symbol.0 as usize];
            token.symbol = match known.get() {
                Some(symbol) => symbol,
                None => names.intern(from.text(token.symbol)),
            };
            known.set(Some(token.symbol));
        }
        token
    }

    /// Takes the directive that starts here, from `#` to `EndOfLine`.
    pub fn line(&mut self, names: &mut Names) -> Vec<Token> {
        self.next_directive = self.tokens[self.at].symbol.0 as usize;
        let mut end = self.at;
        while !matches!(self.tokens[end].kind, Kind::EndOfLine) {
            end += 1;
        }
        let mut line = Vec::with_capacity(end + 1 - self.at);
        while self.at <= end {
            line.push(self.token(self.at, names));
            self.at += 1;
        }
        line
    }
}

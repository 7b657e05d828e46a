//! A position in one reading of a file.

use std::cell::Cell;

use super::Include;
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
    /// The file, if it is included often enough for its macro calls to be recorded.
    pub shared_file: Option<&'a Include>,
    /// The shader's symbol for each of the recordings', as far as they have been needed.
    pub recorded_symbols: Vec<Option<Symbol>>,
    pub origin: u32,
    pub conditionals: Vec<Conditional>,
    /// The `#line` in force, as an index into the renumberings.
    pub renumbering: Option<usize>,
}

/// From the symbols of a file that shaders share to those of one shader. Each is translated when it
/// is first read, because conditionals skip most of a large file.
pub(super) struct Translation<'a> {
    pub from: &'a Names,
    /// One for each name in `from`.
    pub to: &'a [Cell<Option<Symbol>>],
}

impl Translation<'_> {
    fn add(&self, symbol: Symbol, names: &mut Names) -> Symbol {
        let translated = names.intern(self.from.text(symbol));
        self.to[symbol.0 as usize].set(Some(translated));
        translated
    }
}

impl<'a> Cursor<'a> {
    pub fn new(lexed: &'a Lexed, origin: u32) -> Self {
        Self {
            tokens: &lexed.tokens,
            at: 0,
            next_directive: 0,
            translation: None,
            shared_file: None,
            recorded_symbols: Vec::new(),
            origin,
            conditionals: Vec::new(),
            renumbering: None,
        }
    }

    /// `names` are the shader's.
    #[inline(always)]
    pub fn token(&self, index: usize, names: &mut Names) -> Token {
        let mut token = self.tokens[index];
        self.adopt(&mut token, names);
        token
    }

    /// Makes one of the file's tokens the shader's.
    #[inline(always)]
    fn adopt(&self, token: &mut Token, names: &mut Names) {
        token.origin = self.origin;
        if let Some(translation) = &self.translation
            && token.is_spelled_by_symbol()
        {
            token.symbol = match translation.to[token.symbol.0 as usize].get() {
                Some(symbol) => symbol,
                None => translation.add(token.symbol, names),
            };
        }
    }

    /// Takes the directive that starts here, from `#` to `EndOfLine`.
    pub fn line(&mut self, names: &mut Names) -> Vec<Token> {
        self.next_directive = self.tokens[self.at].symbol.0 as usize;
        let start = self.at;
        while !matches!(self.tokens[self.at].kind, Kind::EndOfLine) {
            self.at += 1;
        }
        self.at += 1;
        let mut line = self.tokens[start..self.at].to_vec();
        let mut rest = line.as_mut_slice();
        while let [token, later @ ..] = rest {
            self.adopt(token, names);
            rest = later;
        }
        line
    }
}

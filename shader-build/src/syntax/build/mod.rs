//! Builds the tree of a shader that the grammar has accepted.
//!
//! The grammar's rules say which construct starts at a token. Its names, keywords and operators are
//! then read straight from the tokens, in the order that the grammar guarantees, because a pest
//! pair for each would double the parse time.

mod declarations;
mod expressions;
mod intrinsics;
mod items;
mod operands;
mod statements;

use super::ast::{Ast, Expr, Item, Name, ShortList};
use super::classes::{Class, Classified};
use super::grammar::Rule;
use super::keywords::{Meaning, Word};
use super::recovery::Recognized;
use crate::language::Version;
use crate::preprocess::{Preprocessed, Token};
use crate::source::diagnostic::{Report, Span};
use crate::source::names::Names;

struct Builder<'a> {
    tokens: &'a [Token],
    classes: &'a [Class],
    /// The rule that starts at each token.
    rules: &'a [Rule],
    words: &'a [Option<&'static Word>],
    names: &'a Names,
    version: Version,
    /// The next token.
    at: usize,
    items: Vec<Item>,
    exprs: Vec<Expr>,
    reports: &'a mut Vec<Report>,
    /// The first token of the current item that an error has been reported at.
    first_mistake: Option<u32>,
}

pub(super) fn build(
    source: &Preprocessed,
    names: &Names,
    Classified { classes, words }: &Classified,
    Recognized { rules, gaps }: &Recognized,
    reports: &mut Vec<Report>,
) -> Ast {
    let mut builder = Builder {
        tokens: &source.tokens,
        classes,
        rules,
        words,
        names,
        version: source.version,
        at: 0,
        items: Vec::with_capacity(16),
        exprs: Vec::with_capacity(classes.len() / 2),
        reports,
        first_mistake: None,
    };
    for gap in gaps {
        builder.items_up_to(gap.tokens.start);
        builder.step_over(gap);
    }
    builder.items_up_to(classes.len() - 1);
    Ast { items: builder.items, exprs: builder.exprs }
}

impl Builder<'_> {
    #[inline(always)]
    fn class(&self) -> Class {
        self.classes[self.at]
    }

    /// Takes the next token if it is of this class.
    #[inline(always)]
    fn eat(&mut self, class: Class) -> bool {
        // Not `self.at += found as usize`: rustc 1.95 drops that addition when it optimises a
        // branch on `found`.
        if self.classes[self.at] as u8 != class as u8 {
            return false;
        }
        self.at += 1;
        true
    }

    /// Takes the next token, which the grammar has found to be of this class.
    #[inline(always)]
    fn skip(&mut self, class: Class) {
        debug_assert!(
            self.classes[self.at] as u8 == class as u8,
            "the tree builder disagrees with the grammar"
        );
        self.at += 1;
    }

    fn name(&mut self) -> Name {
        self.at += 1;
        Name { symbol: self.tokens[self.at - 1].symbol, span: self.last() }
    }

    /// Takes a keyword.
    fn meaning(&mut self) -> Meaning {
        self.at += 1;
        match self.words[self.tokens[self.at - 1].symbol.0 as usize] {
            Some(word) => word.meaning,
            None => Meaning::None,
        }
    }

    /// From `start` to the token that was taken last.
    #[inline(always)]
    fn since(&self, start: usize) -> Span {
        Span { start: start as u32, end: self.at as u32 - 1 }
    }

    #[inline(always)]
    fn last(&self) -> Span {
        self.since(self.at - 1)
    }

    /// Reads items with commas between them.
    fn commas<T>(&mut self, item: fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::with_capacity(4);
        items.push(item(self));
        while self.eat(Class::Comma) {
            items.push(item(self));
        }
        items
    }

    fn report(&mut self, report: Report) {
        self.first_mistake.get_or_insert(report.span.start);
        super::report(self.reports, || report);
    }
}

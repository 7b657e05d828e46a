//! A shader's list of items, and what stands in it for those with a mistake.

use std::ops::Range;

use super::{Builder, Class, Rule};
use crate::preprocess::Kind;
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::{Declaration, DeclarationKind, Item, Name};
use crate::syntax::recovery::Gap;

impl Builder<'_> {
    pub(super) fn items_up_to(&mut self, end: usize) {
        while self.at < end {
            let start = self.at;
            let item = match (self.class(), self.rules[start]) {
                (Class::Semicolon, _) => {
                    self.stray_semicolon();
                    continue;
                }
                (_, Rule::function) => self.function(),
                _ => Item::Declaration(self.declaration()),
            };
            match self.first_mistake {
                None => self.items.push(item),
                Some(mistake) => self.replace(item, start, mistake as usize),
            }
        }
    }

    fn stray_semicolon(&mut self) {
        self.at += 1;
        if self.version.es || self.version.number < 460 {
            let help = "remove it: only `#version 460` allows a stray `;` outside functions";
            self.report(Report::error(self.last(), "this `;` ends no declaration").help(help));
            self.step_over(&Gap { tokens: self.at..self.at, may_declare: false });
        }
    }

    /// Drops an item that the grammar took, but that has a malformed literal or the like.
    fn replace(&mut self, item: Item, start: usize, mistake: usize) {
        let mut gap = Gap { tokens: start..self.at, may_declare: true };
        let is_in_body = self.classes[start..mistake].contains(&Class::LeftBrace);
        if let (Item::Function { prototype, .. }, true) = (item, is_in_body) {
            let kind = DeclarationKind::Prototype(prototype);
            self.items.push(Item::Declaration(Declaration { kind, span: self.since(start) }));
            gap.may_declare = false;
        }
        self.step_over(&gap);
    }

    pub(super) fn step_over(&mut self, gap: &Gap) {
        let mut names = Vec::new();
        if gap.may_declare {
            names.extend(self.names_in(gap.tokens.clone()));
            names.extend(self.built_ins_in_doubt(gap.tokens.clone()));
        }
        self.items.push(Item::Unparsed(names));
        self.first_mistake = None;
        self.at = gap.tokens.end;
    }

    fn names_in(&self, tokens: Range<usize>) -> impl Iterator<Item = Name> {
        // A keyword may have been meant as a name.
        let words = tokens.filter(|&at| self.tokens[at].kind == Kind::Name);
        words.map(|at| Name { symbol: self.tokens[at].symbol, span: Span::token(at as u32) })
    }

    /// `layout(local_size_x = 8) in;` and its like give built-in variables their values and sizes.
    /// If the tokens look like the first of those that is faulty, gives the built-ins used after
    /// it.
    fn built_ins_in_doubt(&mut self, tokens: Range<usize>) -> Vec<Name> {
        let classes = &self.classes[tokens.clone()];
        let has_variable = classes.windows(2).any(|pair| pair == [Class::Qualifier, Class::Name]);
        if self.doubts_built_ins || has_variable || !classes.contains(&Class::Layout) {
            return Vec::new();
        }
        self.doubts_built_ins = true;
        let later = self.names_in(tokens.end..self.tokens.len());
        later.filter(|name| self.names.text(name.symbol).starts_with("gl_")).collect()
    }
}

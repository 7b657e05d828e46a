//! A shader's list of items, and what stands in it for those with a mistake.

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
        let declaring = if gap.may_declare { gap.tokens.clone() } else { 0..0 };
        // A keyword may have been meant as a name.
        let words = declaring.filter(|&at| self.tokens[at].kind == Kind::Name);
        let name =
            |at: usize| Name { symbol: self.tokens[at].symbol, span: Span::token(at as u32) };
        self.items.push(Item::Unparsed(words.map(name).collect()));
        self.first_mistake = None;
        self.at = gap.tokens.end;
    }
}

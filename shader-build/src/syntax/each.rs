//! Parses declarations one by one, and passes over those with a mistake in silence.

use super::ast::Ast;
use super::classes::Class;
use super::grammar::{self, Rule};
use super::recovery::{Gap, Recognized};
use super::{Parser, build, nesting};
use crate::source::names::Names;

impl Parser<'_> {
    /// As [`Self::parse`], for tokens in which every `;` ends a declaration.
    pub fn parse_each(self, names: &Names) -> Option<(Ast, usize)> {
        let classes = &self.classified.classes;
        let mut rules = vec![Rule::unit; classes.len()].into_boxed_slice();
        let mut gaps = Vec::new();
        let mut start = 0;
        for declaration in
            classes[..classes.len() - 1].split_inclusive(|&it| it == Class::Semicolon)
        {
            let tokens = start..start + declaration.len();
            start = tokens.end;
            match grammar::recognize(declaration) {
                Ok(found) => rules[tokens].copy_from_slice(&found[..declaration.len()]),
                Err(_) => gaps.push(Gap { tokens, may_declare: false }),
            }
        }
        let recognized = Recognized { rules, gaps };
        let ast = build::build(self.source, names, &self.classified, &recognized, &mut Vec::new());
        let height = nesting::of_expressions(&ast.exprs).ok()?;
        Some((ast, self.depth + height))
    }
}

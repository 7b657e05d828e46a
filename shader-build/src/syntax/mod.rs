//! Tokens to a syntax tree. The only module that knows pest.
//!
//! Each token gets a class, the grammar recognises the classes, and the tree is built from the
//! tokens where the grammar's rules start. A shader with a mistake still gets a tree, in which
//! [`ast::Item::Unparsed`] stands for each function or declaration that could not be read.

pub(crate) mod ast;
mod build;
mod casts;
mod classes;
mod each;
mod errors;
mod gates;
mod grammar;
mod items;
mod keywords;
mod literals;
mod nesting;
mod recovery;
mod shapes;
mod short_list;
#[cfg(test)]
mod tests;

use crate::preprocess::Preprocessed;
use crate::source::diagnostic::Report;
use crate::source::limits;
use crate::source::names::Names;
use ast::Ast;
use classes::Classified;
use recovery::Recognized;

/// A shader that is ready to be parsed, on a stack with room for its `depth`.
pub(crate) struct Parser<'a> {
    source: &'a Preprocessed,
    classified: Classified,
    /// The deepest nesting of brackets and statements.
    pub depth: usize,
}

impl<'a> Parser<'a> {
    /// Does what takes no recursion. `None` if the shader is nested too deeply to go on.
    pub fn new(source: &'a Preprocessed, names: &Names, reports: &mut Vec<Report>) -> Option<Self> {
        let classified = classes::classify(source, names, reports);
        let depth =
            nesting::of_tokens(&classified.classes).map_err(|report| reports.push(report)).ok()?;
        Some(Self { source, classified, depth })
    }

    /// The tree, and a bound on its height. `None` if an expression is nested too deeply.
    pub fn parse(self, names: &Names, reports: &mut Vec<Report>) -> Option<(Ast, usize)> {
        let Self { source, mut classified, depth } = self;
        let classes = &mut classified.classes;
        let recognized = match shapes::recognize(source, &classes[..classes.len() - 1]) {
            Ok(rules) if !has_error(reports) => Recognized { rules, gaps: Vec::new() },
            whole => recovery::recognize(source, names, classes, depth, whole.err(), reports),
        };
        let ast = build::build(source, names, &classified, &recognized, reports);
        let height =
            nesting::of_expressions(&ast.exprs).map_err(|report| reports.push(report)).ok()?;
        Some((ast, depth + height))
    }
}

/// Adds a report, unless there are more already than will be shown. The first error is always kept.
fn report(reports: &mut Vec<Report>, make: impl FnOnce() -> Report) {
    if reports.len() <= 2 * limits::DIAGNOSTICS {
        reports.push(make());
    } else if reports.last().is_some_and(|last| !last.is_error) {
        reports.extend(Some(make()).filter(|report| report.is_error));
    }
}

pub(crate) fn has_error(reports: &[Report]) -> bool {
    reports.iter().any(|report| report.is_error)
}

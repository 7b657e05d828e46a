//! Tokens to a syntax tree. The only module that knows pest.

pub(crate) mod ast;
mod build;
mod classes;
mod errors;
mod gates;
mod grammar;
mod keywords;
mod literals;
mod nesting;
#[cfg(test)]
mod tests;

use crate::preprocess::Preprocessed;
use crate::source::diagnostic::Report;
use crate::source::limits;
use crate::source::names::Names;
use ast::Ast;
use classes::Classified;

/// A shader that is ready to be parsed, on a stack with room for its `depth`.
pub(crate) struct Unparsed<'a> {
    source: &'a Preprocessed,
    classified: Classified,
    /// The deepest nesting of brackets and statements.
    pub depth: usize,
}

impl<'a> Unparsed<'a> {
    /// Does what takes no recursion. `None` if that finds an error.
    pub fn new(source: &'a Preprocessed, names: &Names, reports: &mut Vec<Report>) -> Option<Self> {
        let classified = classes::classify(source, names, reports);
        if has_error(reports) {
            return None;
        }
        let depth =
            nesting::of_tokens(&classified.classes).map_err(|report| reports.push(report)).ok()?;
        Some(Self { source, classified, depth })
    }

    /// The tree, and a bound on its height. `None` if there is an error.
    pub fn parse(&self, names: &Names, reports: &mut Vec<Report>) -> Option<(Ast, usize)> {
        let Self { source, classified, depth } = self;
        let explainer = errors::Explainer { source, names, classes: &classified.classes };
        let rules = grammar::recognize(&classified.classes);
        let rules =
            rules.map_err(|mismatch| explainer.report_all(mismatch, *depth, reports)).ok()?;
        let ast = build::build(source, names, classified, &rules, reports);
        let height =
            nesting::of_expressions(&ast.exprs).map_err(|report| reports.push(report)).ok()?;
        (!has_error(reports)).then_some((ast, depth + height))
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

fn has_error(reports: &[Report]) -> bool {
    reports.iter().any(|report| report.is_error)
}

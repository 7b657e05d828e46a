//! Collects the mismatches between two shaders, as errors with a place in both.

use super::Sources;
use super::shader::Variant;
use crate::interface::reflect::Origin;
use crate::source::diagnostic::{Diagnostic, Place};

/// A place in one variant of a shader.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub variant: Variant<'a>,
    pub origin: Origin,
}

/// One way in which two stages disagree.
pub(super) struct Mismatch<'a> {
    pub message: String,
    /// Where the error is shown.
    pub later: Site<'a>,
    /// The place in the earlier stage, and what is written beside it.
    pub earlier: Site<'a>,
    pub label: String,
    pub advice: Option<Advice>,
}

pub(super) enum Advice {
    Note(&'static str),
    Help(&'static str),
}

impl<'a> Mismatch<'a> {
    /// Two declarations that should agree.
    pub fn between(earlier: Site<'a>, later: Site<'a>, message: String) -> Self {
        Self { message, later, earlier, label: "the other declaration".to_owned(), advice: None }
    }

    fn variants(&self) -> (usize, usize) {
        (self.earlier.variant.index, self.later.variant.index)
    }

    fn into_error(self, sources: Sources<'_>) -> Diagnostic {
        let mut error = Diagnostic::error(self.message);
        for (Site { variant, origin }, label) in
            [(self.later, None), (self.earlier, Some(self.label))]
        {
            let file = &variant.reflection().files[origin.file];
            let place = || {
                Place::at_line(file, &sources(file).unwrap_or_default(), origin.line, origin.column)
            };
            error = match (&variant.shader.foreign, label) {
                (Some(foreign), _) => error.note(format!(
                    "the {} shader is `{}` in `{file}`",
                    variant.shader.stage(),
                    foreign.entry_point.escape_debug()
                )),
                (None, None) => error.at(place()),
                (None, Some(label)) => error.related(place(), label),
            };
        }
        error = match self.advice {
            Some(Advice::Note(text)) => error.note(text),
            Some(Advice::Help(text)) => error.help(text),
            None => error,
        };
        for Variant { shader, index } in [self.earlier.variant, self.later.variant] {
            if !shader.axes.is_empty() {
                error = error.note(format!("{} has {}", shader.path, shader.describe(index)));
            }
        }
        error
    }
}

/// The errors of the first two variants that have any. The others would mostly repeat them.
pub(super) fn errors(mut mismatches: Vec<Mismatch<'_>>, sources: Sources<'_>) -> Vec<Diagnostic> {
    let first = mismatches.iter().map(Mismatch::variants).min();
    mismatches.retain(|mismatch| Some(mismatch.variants()) == first);
    mismatches.into_iter().map(|mismatch| mismatch.into_error(sources)).collect()
}

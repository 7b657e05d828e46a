//! From spans back to files and lines, for the layers that know nothing of tokens.

use super::diagnostic::Span;

/// A place in a file as it is saved.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Position {
    /// An index into [`SourceMap::names_and_texts`].
    pub file: usize,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
}

pub(crate) trait SourceMap {
    /// Where the span starts. For tokens of a macro, that is where the outermost macro is used.
    fn position(&self, span: Span) -> Position;

    /// The line and the column of the span's last character, in the file where it starts.
    fn end(&self, span: Span) -> (u32, u32);

    /// Each file that was read, the main one first.
    fn names_and_texts(&self) -> Vec<(&str, &str)>;
}

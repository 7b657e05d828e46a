//! Errors and warnings: as the phases report them, and as users read them.

/// A run of preprocessed tokens, by index, `end` included.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

/// A finding of a phase that works on tokens. It becomes a [`Diagnostic`] once its spans are looked up.
pub(crate) struct Report {
    pub is_error: bool,
    pub span: Span,
    pub message: String,
    /// Other places that matter, such as an earlier declaration.
    pub related: Vec<(Span, String)>,
    pub helps: Vec<String>,
}

/// One error or warning. `Display` shows it with its source excerpt.
#[derive(Clone, Debug)]
pub struct Diagnostic {}

/// Why a compilation or build failed: every diagnostic that it produced.
#[derive(Clone, Debug)]
pub struct Error {}

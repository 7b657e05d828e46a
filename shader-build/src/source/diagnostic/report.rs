//! Findings of the phases that work on tokens.

/// A run of preprocessed tokens, by index, `end` included.
#[derive(Clone, Copy, Default, PartialEq, Debug)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn token(index: u32) -> Self {
        Self { start: index, end: index }
    }

    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }
}

/// A finding of a phase that works on tokens. It becomes a [`super::Diagnostic`] once its spans are looked up.
pub(crate) struct Report {
    pub is_error: bool,
    pub span: Span,
    pub message: String,
    /// Other places that matter, such as an earlier declaration.
    pub related: Vec<(Span, String)>,
    pub helps: Vec<String>,
}

impl Report {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            is_error: true,
            span,
            message: message.into(),
            related: Vec::new(),
            helps: Vec::new(),
        }
    }

    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(span, message) }
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }
}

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

/// A finding of a phase that works on tokens. It becomes a [`super::Diagnostic`] once its spans are
/// looked up.
pub(crate) struct Report {
    pub is_error: bool,
    /// Whether this is a warning that glslc would not give. The binary shows those only under
    /// `-Wall`, because some build systems take any output for a failure.
    pub is_extra: bool,
    pub span: Span,
    pub message: String,
    /// Other places that matter, such as an earlier declaration.
    pub related: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub helps: Vec<String>,
}

impl Report {
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            is_error: true,
            is_extra: false,
            span,
            message: message.into(),
            related: Vec::new(),
            notes: Vec::new(),
            helps: Vec::new(),
        }
    }

    /// A warning that glslc does not give.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { is_extra: true, ..Self::glslc_warning(span, message) }
    }

    /// A warning about something that glslc warns about too.
    pub fn glslc_warning(span: Span, message: impl Into<String>) -> Self {
        Self { is_error: false, ..Self::error(span, message) }
    }

    /// Shows another place with a label.
    pub fn related(mut self, span: Span, label: impl Into<String>) -> Self {
        self.related.push((span, label.into()));
        self
    }

    /// Adds a fact that explains the finding.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says what to change.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.helps.push(help.into());
        self
    }
}

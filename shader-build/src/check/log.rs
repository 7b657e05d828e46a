//! The errors and warnings of one check.

use crate::source::diagnostic::{Report, Span};

/// Proof that an error has been reported.
#[derive(Clone, Copy)]
pub(crate) struct Reported;

pub(crate) type Checked<T = ()> = Result<T, Reported>;

#[derive(Default)]
pub(crate) struct Log {
    pub reports: Vec<Report>,
    pub has_failed: bool,
    /// Whether code with a syntax error was skipped, so that any declaration may be missing.
    pub has_skipped: bool,
}

impl Log {
    pub fn report(&mut self, report: Report) -> Reported {
        self.has_failed |= report.is_error;
        self.reports.push(report);
        Reported
    }

    pub fn fail<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        Err(self.report(Report::error(span, message)))
    }

    /// Fails because a declaration is missing. That is not reported after a syntax error, which may
    /// have hidden it.
    pub fn miss<T>(&mut self, span: Span, message: impl Into<String>) -> Checked<T> {
        if self.has_skipped { Err(Reported) } else { self.fail(span, message) }
    }

    /// Fails with a fixed message if `is_wrong`.
    pub fn refuse(&mut self, is_wrong: bool, span: Span, message: &str) -> Checked {
        if is_wrong { self.fail(span, message) } else { Ok(()) }
    }
}

//! Source text to tokens: lexing, macros, conditionals and includes.

/// An `#include` line, as the include callback sees it.
#[derive(Debug)]
#[non_exhaustive]
pub struct IncludeRequest<'a> {
    /// The text between the quotes or angle brackets, with forward slashes.
    pub path: &'a str,
    /// Whether it stood in quotes, which search beside the including file first.
    pub quoted: bool,
    /// The name of the including file.
    pub from: &'a str,
}

/// A file that the include callback found.
#[derive(Clone, Debug)]
pub struct Include {
    name: std::sync::Arc<str>,
    text: std::sync::Arc<str>,
}

impl Include {
    /// `name` is shown in messages and identifies the file for `#pragma once`.
    pub fn new(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

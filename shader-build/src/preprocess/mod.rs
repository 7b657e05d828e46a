//! Source text to tokens: lexing, macros, conditionals and includes.
//!
//! Each file is lexed whole, and its tokens are then read once from start to end. Plain ones are
//! copied to the output, directives are obeyed, and macros are expanded. An output token keeps its
//! line and column, and an index to the inclusion or expansion that it came from.

mod arguments;
mod comments;
mod condition;
mod cursor;
mod define;
mod directives;
mod evaluate;
mod expand;
mod file;
mod include;
mod lexer;
mod listing;
mod pending;
mod predefined;
mod replay;
mod scan;
mod sources;
mod substitute;
mod token;
mod values;
mod version;

pub use file::{Include, IncludeRequest};
pub use listing::Expanded;
pub(crate) use listing::list;
pub(crate) use token::{Kind, Token};

use std::any::Any;

use crate::language::{Behavior, Extension, Stage, Version};
use crate::source::diagnostic::{Diagnostic, Report, Span};
use crate::source::names::Names;
use crate::source::{Position, SourceMap};
use scan::{Mode, Preprocessor};
use sources::{MAIN_FILE, Sources};

/// Finds the file of an `#include` line, or says why it cannot.
pub(crate) type Resolver<'a> = &'a mut dyn FnMut(&IncludeRequest<'_>) -> Result<Include, String>;

/// The caller's choices, which go over what the shader says.
#[derive(Clone, Copy, Default)]
pub(crate) struct Settings<'a> {
    pub stage: Option<Stage>,
    pub version: Option<Version>,
    pub default_version: Option<Version>,
    /// The name and the value of each macro that is defined before the shader's first line.
    pub defines: &'a [(String, String)],
    /// Whether to fill [`Preprocessed::macro_values`].
    pub macro_values: bool,
    /// The names of the extensions that count as unknown.
    pub disabled_extensions: &'a [String],
}

impl Settings<'_> {
    /// The extension of this name, unless it is switched off.
    fn extension(&self, name: &str) -> Option<Extension> {
        Extension::from_name(name).filter(|_| !self.disabled_extensions.iter().any(|it| it == name))
    }
}

/// A shader's tokens, and what its directives said.
pub(crate) struct Preprocessed {
    pub stage: Stage,
    pub version: Version,
    pub extensions: Vec<ExtensionLine>,
    /// The `#pragma` lines that are left for later phases: the index of the next token, and the
    /// text without spaces.
    pub pragmas: Vec<(u32, String)>,
    /// The last one is `End`.
    pub tokens: Vec<Token>,
    /// The macros that may be constants.
    pub macro_values: Vec<values::MacroValue>,
    /// Those of other files stay with the files.
    main_comments: Vec<comments::Comment>,
    sources: Sources,
}

pub(crate) struct ExtensionLine {
    /// The index of the next token.
    pub at: u32,
    /// `None` stands for `all`.
    pub extension: Option<Extension>,
    pub behavior: Behavior,
}

/// Preprocesses a shader, unless it adds an error to `diagnostics`.
pub(crate) fn preprocess(
    (name, text): (&str, &str),
    settings: Settings<'_>,
    resolver: Resolver<'_>,
    names: &mut Names,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Preprocessed> {
    let main = Include::new(name, text);
    Preprocessor::new(main, Mode::Compile, settings, resolver, names, diagnostics).run()
}

impl SourceMap for Preprocessed {
    fn position(&self, span: Span) -> Position {
        let token = self.sources.outermost(self.token(span.start));
        let file = self.sources.file_index(token).saturating_sub(MAIN_FILE);
        let column = self.sources.file(token).characters(token.line, token.column) + 1;
        Position { file: file as usize, line: token.line, column }
    }

    fn end(&self, span: Span) -> (u32, u32) {
        self.sources.end(self.token(span.start), self.token(span.end))
    }

    fn names_and_texts(&self) -> Vec<(&str, &str)> {
        self.files().collect()
    }
}

impl Preprocessed {
    /// The name and the text of each file that was read, the main one first.
    pub fn files(&self) -> impl Iterator<Item = (&str, &str)> {
        self.sources.files[MAIN_FILE as usize..].iter().map(|file| (file.name(), file.text()))
    }

    /// What a later phase keeps for other shaders. It lives in the first file that this one
    /// includes, where its variants find it again for as long as the caller keeps that file.
    pub fn shared<T: Any + Default + Send + Sync>(&self) -> Option<&T> {
        self.sources.files.get(MAIN_FILE as usize + 1)?.shared()
    }

    pub fn diagnose(&self, report: Report) -> Diagnostic {
        let Report { is_error, span, message, related, notes, helps, .. } = report;
        let mut diagnostic =
            if is_error { Diagnostic::error(message) } else { Diagnostic::warning(message) };
        diagnostic = self.sources.locate(diagnostic, self.token(span.start), self.token(span.end));
        for (span, label) in related {
            diagnostic = diagnostic
                .related(self.sources.place(self.token(span.start), self.token(span.end)), label);
        }
        diagnostic = notes.into_iter().fold(diagnostic, Diagnostic::note);
        helps.into_iter().fold(diagnostic, Diagnostic::help)
    }

    fn token(&self, index: u32) -> Token {
        self.tokens[(index as usize).min(self.tokens.len() - 1)]
    }
}

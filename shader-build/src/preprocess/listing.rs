//! Preprocessed tokens as GLSL text again, which compiles to the same module.

use std::fmt::Write;

use super::predefined::quote;
use super::scan::{Mode, Preprocessor};
use super::sources::MAIN_FILE;
use super::token::{Kind, Token};
use super::{Include, Preprocessed, Resolver, Settings, lexer};
use crate::source::diagnostic::{Diagnostic, Error};
use crate::source::names::Names;

/// A longer gap between lines is bridged by `#line`.
const MOST_BLANK_LINES: u32 = 64;
const DEEPEST_INDENT: u32 = 80;

/// A shader after preprocessing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Expanded {
    /// GLSL without macros, conditionals, includes or comments. `#line` keeps its lines apace with
    /// the source's.
    pub text: String,
    /// The name of each file that was read, the shader's own first.
    pub files: Vec<String>,
    /// What the preprocessor warns about.
    pub warnings: Vec<Diagnostic>,
}

/// Preprocesses a shader into text.
pub(crate) fn list(
    (name, text): (&str, &str),
    settings: Settings<'_>,
    resolver: Resolver<'_>,
) -> Result<Expanded, Error> {
    let main = Include::new(name, text);
    let mut names = Names::default();
    let mut diagnostics = Vec::new();
    let preprocessor =
        Preprocessor::new(main, Mode::List, settings, resolver, &mut names, &mut diagnostics);
    let Some(source) = preprocessor.run() else { return Err(Error::new(diagnostics)) };
    let files = source.files().map(|file| file.0.to_owned()).collect();
    Ok(Expanded { text: listing(&source, &names), files, warnings: diagnostics })
}

fn listing(source: &Preprocessed, names: &Names) -> String {
    let text = String::new();
    let mut writer =
        Writer { source, text, file: MAIN_FILE, line: 1, in_directive: false, names_files: false };
    let mut previous = "";
    for &token in &source.tokens {
        let spelling = token.spelling(names);
        match token.kind {
            Kind::End | Kind::EndOfLine => writer.end_line(),
            _ => writer.write(token, previous, spelling),
        }
        previous = spelling;
    }
    writer.text
}

struct Writer<'a> {
    source: &'a Preprocessed,
    text: String,
    /// Where a compiler that reads `text` believes itself to be.
    file: u32,
    line: u32,
    in_directive: bool,
    /// Whether `text` has enabled the extension that lets `#line` name a file.
    names_files: bool,
}

impl Writer<'_> {
    fn write(&mut self, token: Token, previous: &str, spelling: &str) {
        let place = self.source.sources.outermost(token);
        if token.kind == Kind::Directive {
            self.end_line();
            // Nothing may precede `#version` in GLSL ES, not even a blank line.
            if !self.text.is_empty() {
                self.go_to(place);
            }
            self.in_directive = true;
        } else if !self.in_directive {
            self.go_to(place);
        }
        if self.is_at_line_start() {
            let indent = if self.in_directive { 0 } else { place.column.min(DEEPEST_INDENT) };
            self.text.push_str(&" ".repeat(indent as usize));
        } else if token.spaced || would_merge(previous, spelling) {
            self.text.push(' ');
        }
        self.text.push_str(spelling);
    }

    fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.text.ends_with('\n')
    }

    fn end_line(&mut self) {
        self.in_directive = false;
        if !self.is_at_line_start() {
            self.text.push('\n');
            self.line += 1;
        }
    }

    fn go_to(&mut self, place: Token) {
        let file = self.source.sources.file_index(place);
        // A macro's arguments may lie on later lines than the tokens of its body that follow them.
        let is_behind = place.line < self.line && self.is_at_line_start();
        if file == self.file && !is_behind && place.line <= self.line + MOST_BLANK_LINES {
            while self.line < place.line {
                self.text.push('\n');
                self.line += 1;
            }
            return;
        }
        self.end_line();
        let version = self.source.version;
        let number = place.line - u32::from(!version.es && version.number < 330);
        let mut name = String::new();
        if file != self.file {
            if !std::mem::replace(&mut self.names_files, true) {
                self.text.push_str("#extension GL_GOOGLE_cpp_style_line_directive : enable\n");
            }
            name = format!(" {}", quote(self.source.sources.file(place).name()));
        }
        let _ = writeln!(self.text, "#line {number}{name}");
        (self.file, self.line) = (file, place.line);
    }
}

/// Whether two tokens that macros made neighbours would be read as something else without a space
/// between them.
fn would_merge(left: &str, right: &str) -> bool {
    left == "/" && right.starts_with(['/', '*'])
        || lexer::first_length(&[left, right].concat()) != left.len()
}

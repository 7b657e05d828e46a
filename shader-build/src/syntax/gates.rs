//! Decides whether a word is a keyword where it stands, by the version and the `#extension` lines
//! before it.

use super::classes::{Class, unclosed_bracket};
use super::keywords::Word;
use super::report;
use crate::language::{Behavior, Dialect};
use crate::preprocess::{ExtensionLine, Kind, Preprocessed, Token};
use crate::source::diagnostic::{Report, Span};
use crate::source::names::{Names, Symbol};

pub(super) struct Gates<'a> {
    tokens: &'a [Token],
    names: &'a Names,
    dialect: Dialect,
    /// The lines that `dialect` has not obeyed yet.
    lines: &'a [ExtensionLine],
    /// The words that have been met with their gate closed.
    met: Vec<Symbol>,
}

impl<'a> Gates<'a> {
    pub fn new(source: &'a Preprocessed, names: &'a Names) -> Self {
        let dialect = Dialect::new(source.stage, source.version);
        Self { tokens: &source.tokens, names, dialect, lines: &source.extensions, met: Vec::new() }
    }

    /// Whether the token after those of `before` is the keyword `word`, and not a name.
    pub fn admit(&mut self, word: &Word, before: &[Class], reports: &mut Vec<Report>) -> bool {
        word.gate.is_core(&self.dialect) || self.admit_by_extension(word, before, reports)
    }

    fn admit_by_extension(
        &mut self,
        word: &Word,
        before: &[Class],
        reports: &mut Vec<Report>,
    ) -> bool {
        let at = before.len();
        while let [line, later @ ..] = self.lines
            && line.at as usize <= at
        {
            self.dialect.set(line.extension, line.behavior);
            self.lines = later;
        }
        let dialect = &self.dialect;
        let extensions = word.gate.extensions;
        let symbol = self.tokens[at].symbol;
        let span = Span::token(at as u32);
        let text = self.names.text(symbol);
        if extensions.iter().any(|&extension| dialect.behavior(extension) == Behavior::Enable) {
            return true;
        }
        if let Some(warned) = extensions.iter().find(|&&extension| dialect.has(extension)) {
            report(reports, || {
                Report::glslc_warning(
                    span,
                    format!("`{text}` uses the extension `{}`", warned.name()),
                )
            });
            return true;
        }
        // A name is declared before it is used. So if its first use is no declaration, the keyword
        // was meant.
        let is_first = !self.met.contains(&symbol);
        if is_first {
            self.met.push(symbol);
        }
        if is_first && stands_as_keyword(word.class, before, self.tokens[at + 1].kind) {
            report(reports, || {
                Report::error(span, format!("`{text}` {}", word.gate.obstacle(dialect)))
            });
        } else if word.reserved.is_core(dialect) {
            let reason = if text == "subroutine" { ", and Vulkan has no subroutines" } else { "" };
            report(reports, || Report::error(span, format!("`{text}` is a reserved word{reason}")));
        }
        false
    }
}

/// Whether a word's neighbours fit a keyword of its class, and do not fit the declaration of a
/// name.
fn stands_as_keyword(class: Class, before: &[Class], next: Kind) -> bool {
    use Class::{
        Comma, Greater, Jump, Name, NonUniform, Qualifier, RightBrace, RightBracket, Struct,
        Template,
    };
    let follows_type = || match before {
        [inside @ .., RightBrace] => unclosed_bracket(inside, inside.len())
            .is_some_and(|open| matches!(inside[..open], [.., Name | Struct])),
        _ => matches!(before, [.., Name | RightBracket | Greater | Comma | Qualifier]),
    };
    match (class, next) {
        (Template, Kind::Less) | (Qualifier | NonUniform, Kind::Name) => true,
        (NonUniform, Kind::LeftParen) => before.last() == Some(&Comma) || !follows_type(),
        (Class::Intrinsic | Class::IntrinsicType, Kind::LeftParen) => !follows_type(),
        (Jump, Kind::Semicolon) => !follows_type(),
        _ => false,
    }
}

//! The grammar's input: the class of each token.

use super::keywords::{self, Word};
use crate::diagnostic::{Report, Span};
use crate::language::{Behavior, Dialect};
use crate::limits;
use crate::names::{Names, Symbol};
use crate::preprocess::{Kind, Preprocessed};

/// Each value is the character that `glsl.pest` matches. Neighbouring characters form the ranges that it names.
#[derive(Clone, Copy, PartialEq)]
#[repr(u8)]
pub(super) enum Class {
    Name = b'n',
    Literal = b'o',
    Prefix = b'!',
    Step = b'#',
    Binary = b'*',
    Sign = b'+',
    Comma = b',',
    Less = b'<',
    Assign = b'=',
    Greater = b'>',
    Dot = b'.',
    Colon = b':',
    Semicolon = b';',
    Question = b'?',
    LeftParen = b'(',
    RightParen = b')',
    LeftBracket = b'[',
    RightBracket = b']',
    LeftBrace = b'{',
    RightBrace = b'}',
    PrecisionQualifier = b'p',
    Qualifier = b'q',
    NonUniform = b'r',
    Shared = b's',
    Layout = b'l',
    Struct = b't',
    CooperativeMatrix = b'u',
    Precision = b'v',
    If = b'I',
    Else = b'e',
    For = b'F',
    While = b'W',
    Do = b'D',
    Switch = b'S',
    Case = b'C',
    Default = b'E',
    Return = b'R',
    Jump = b'J',
    /// The last token, which the grammar does not see.
    End = b'$',
}

pub(super) struct Classified {
    /// One for each token.
    pub classes: Box<[Class]>,
    /// The keyword that each symbol spells, whether or not the shader has it.
    pub words: Box<[Option<&'static Word>]>,
}

/// Reports what no grammar rule could take: stray characters and reserved words.
pub(super) fn classify(source: &Preprocessed, names: &Names, reports: &mut Vec<Report>) -> Classified {
    let words: Box<[_]> = (0..names.len() as u32).map(|symbol| keywords::find(names.text(Symbol(symbol)))).collect();
    let tokens = source.tokens.as_slice();
    let mut classes = vec![Class::End; tokens.len()].into_boxed_slice();
    let mut dialect = Dialect::new(source.stage, source.version);
    let mut lines = source.extensions.as_slice();
    let mut at = 0;
    while at + 1 < tokens.len() {
        let token = &tokens[at];
        let class = match token.kind {
            Kind::Name => match words[token.symbol.0 as usize] {
                Some(word) => {
                    while let [line, later @ ..] = lines
                        && line.at as usize <= at
                    {
                        dialect.set(line.extension, line.behavior);
                        lines = later;
                    }
                    word_class(word, &dialect, (at, token.symbol, names), reports)
                }
                None => Class::Name,
            },
            kind => class(kind),
        };
        if let Class::End = class {
            reports.push(stray(Span::token(at as u32), token.kind, &token.describe(names)));
            if reports.len() > 2 * limits::DIAGNOSTICS {
                break;
            }
        }
        classes[at] = class;
        at += 1;
    }
    Classified { classes, words }
}

/// `End` for a token that has no place in GLSL.
fn class(kind: Kind) -> Class {
    match kind {
        Kind::Number | Kind::String => Class::Literal,
        Kind::LeftParen => Class::LeftParen,
        Kind::RightParen => Class::RightParen,
        Kind::LeftBracket => Class::LeftBracket,
        Kind::RightBracket => Class::RightBracket,
        Kind::LeftBrace => Class::LeftBrace,
        Kind::RightBrace => Class::RightBrace,
        Kind::Dot => Class::Dot,
        Kind::Comma => Class::Comma,
        Kind::Colon => Class::Colon,
        Kind::Semicolon => Class::Semicolon,
        Kind::Question => Class::Question,
        Kind::Plus | Kind::Minus => Class::Sign,
        Kind::Bang | Kind::Tilde => Class::Prefix,
        Kind::Increment | Kind::Decrement => Class::Step,
        Kind::Less => Class::Less,
        Kind::Greater => Class::Greater,
        Kind::Assign => Class::Assign,
        Kind::Invalid | Kind::Hash | Kind::Paste => Class::End,
        _ => Class::Binary,
    }
}

fn word_class(word: &Word, dialect: &Dialect, token: (usize, Symbol, &Names), reports: &mut Vec<Report>) -> Class {
    if word.gate.is_core(dialect) {
        return word.class;
    }
    let (span, text) = (Span::token(token.0 as u32), token.2.text(token.1));
    let extensions = word.gate.extensions;
    if extensions.iter().any(|&extension| dialect.behavior(extension) == Behavior::Enable) {
        return word.class;
    }
    if let Some(warned) = extensions.iter().find(|&&extension| dialect.has(extension)) {
        reports.push(Report::warning(span, format!("`{text}` uses the extension `{}`", warned.name())));
        return word.class;
    }
    if word.reserved.is_core(dialect) {
        let error = Report::error(span, format!("`{text}` is a reserved word"));
        reports.push(match word.class {
            Class::Name if text == "subroutine" => error.help("Vulkan has no subroutines"),
            Class::Name => error,
            _ => error.help(format!("the qualifier `{text}` {}", word.gate.obstacle(dialect))),
        });
    }
    Class::Name
}

fn stray(span: Span, kind: Kind, description: &str) -> Report {
    let error = Report::error(span, format!("found {description} in code"));
    match kind {
        Kind::Hash => error.help("a directive must be the first thing on its line"),
        Kind::Paste => error.help("`##` joins tokens only in the body of a macro"),
        _ => error,
    }
}

//! The grammar's input: the class of each token.

use super::gates::Gates;
use super::keywords::{self, Word};
use super::report;
use crate::preprocess::{Kind, Preprocessed};
use crate::source::diagnostic::{Report, Span};
use crate::source::names::{Names, Symbol};

/// Each value is the character that `glsl.pest` matches. Neighbouring characters form the ranges
/// that it names.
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
    Template = b'u',
    Precision = b'v',
    Intrinsic = b'w',
    IntrinsicType = b'x',
    IntrinsicId = b'y',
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

/// Reports what no grammar rule could take: stray characters, reserved words, and keywords without
/// their extension.
pub(super) fn classify(
    source: &Preprocessed,
    names: &Names,
    reports: &mut Vec<Report>,
) -> Classified {
    let words: Box<[_]> =
        (0..names.len() as u32).map(|symbol| keywords::find(names.text(Symbol(symbol)))).collect();
    let tokens = source.tokens.as_slice();
    let mut classes = vec![Class::End; tokens.len()].into_boxed_slice();
    let mut gates = Gates::new(source, names);
    let mut at = 0;
    while at + 1 < tokens.len() {
        let token = &tokens[at];
        classes[at] = match token.kind {
            Kind::Name => match words[token.symbol.0 as usize] {
                Some(word) if gates.admit(word, &classes[..at], reports) => word.class,
                _ => Class::Name,
            },
            Kind::Invalid | Kind::Hash | Kind::Paste => {
                report(reports, || {
                    stray(Span::token(at as u32), token.kind, &token.describe(names))
                });
                Class::End
            }
            kind => class(kind),
        };
        at += 1;
    }
    super::casts::mark(source, names, &mut classes);
    Classified { classes, words }
}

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
        // The other operators, which are all binary, and the compound assignments.
        _ => Class::Binary,
    }
}

fn stray(span: Span, kind: Kind, description: &str) -> Report {
    let error = Report::error(span, format!("found {description} in code"));
    match kind {
        Kind::Hash => error.help("a directive must be the first thing on its line"),
        Kind::Paste => error.help("`##` joins tokens only in the body of a macro"),
        _ => error,
    }
}

/// The innermost bracket of any kind that is open at `at`.
pub(super) fn unclosed_bracket(classes: &[Class], at: usize) -> Option<usize> {
    let mut closed = 0;
    classes[..at].iter().rposition(|class| {
        match class {
            Class::RightParen | Class::RightBracket | Class::RightBrace => closed += 1,
            Class::LeftParen | Class::LeftBracket | Class::LeftBrace => closed -= 1,
            _ => {}
        }
        closed < 0
    })
}

//! One file's text to tokens. It depends on no macro, version or option, so that shaders can share
//! the result.
//!
//! The loops index slices by hand: this is the only code that touches every byte, and it usually
//! runs unoptimised.

use std::borrow::Cow;

use super::comments::Comment;
use super::token::{Kind, Token};
use crate::source::limits;
use crate::source::names::{Names, Symbol};

pub(super) struct Lexed {
    /// The last one is `End`, and every directive has its `EndOfLine`.
    pub tokens: Vec<Token>,
    /// Why lexing stopped early, at the `End` token.
    pub problem: Option<String>,
    /// The first `//` comment that a backslash continues over a line of code.
    pub continued_comment: Option<Token>,
    /// The `///` comments, in order.
    pub comments: Vec<Comment>,
}

pub(super) fn lex(text: &str, names: &mut Names) -> Lexed {
    if text.len() > limits::FILE_BYTES {
        let problem =
            format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20);
        return Lexed {
            tokens: vec![Token::START],
            problem: Some(problem),
            continued_comment: None,
            comments: Vec::new(),
        };
    }
    let (text, mut splices) = splice(text.trim_start_matches('\u{feff}'));
    splices.push(usize::MAX);
    let mut lexer = Lexer {
        text: &text,
        bytes: text.as_bytes(),
        splices: &splices,
        tokens: Vec::with_capacity(text.len().min(1 << 20) / 3 + 2),
        line: 1,
        line_start: 0,
        last_directive: None,
        continued_comment: None,
        comments: Vec::new(),
    };
    let (end, problem) = lexer.run(names);
    lexer.link_directive();
    let end = lexer.token(Kind::End, end);
    lexer.tokens.push(end);
    let Lexer { tokens, continued_comment, comments, .. } = lexer;
    Lexed { tokens, problem, continued_comment, comments }
}

/// The kind of `text`, if it is exactly one token.
pub(super) fn single(text: &str) -> Option<Kind> {
    let (kind, end) = scan(text.as_bytes(), 0);
    (end == text.len()).then_some(kind)
}

#[cold]
pub(super) fn too_long(limit: usize) -> String {
    format!("this token is longer than the limit of {limit} characters")
}

/// Removes each backslash that ends a line, with the line's end. Also returns where in the result
/// each one was.
fn splice(text: &str) -> (Cow<'_, str>, Vec<usize>) {
    let mut spliced = String::new();
    let mut splices = Vec::new();
    let mut copied = 0;
    for (at, _) in text.match_indices('\\') {
        let length = match text.as_bytes()[at + 1..] {
            [b'\r', b'\n', ..] => 3,
            [b'\r' | b'\n', ..] => 2,
            _ => continue,
        };
        spliced.push_str(&text[copied..at]);
        splices.push(spliced.len());
        copied = at + length;
    }
    (if copied == 0 { text.into() } else { (spliced + &text[copied..]).into() }, splices)
}

struct Lexer<'a> {
    text: &'a str,
    bytes: &'a [u8],
    /// Where a backslash and a line's end were removed, from the first that `line` does not count
    /// yet. The last is `usize::MAX`.
    splices: &'a [usize],
    tokens: Vec<Token>,
    line: u32,
    line_start: usize,
    last_directive: Option<usize>,
    continued_comment: Option<Token>,
    comments: Vec<Comment>,
}

impl Lexer<'_> {
    /// Returns the offset that it reached, and the reason if that is not the end of the text.
    fn run(&mut self, names: &mut Names) -> (usize, Option<String>) {
        let bytes = self.bytes;
        let mut at = 0;
        let mut spaced = true;
        let mut first_on_line = true;
        let mut in_directive = false;
        while at < bytes.len() {
            match bytes[at] {
                b' ' | b'\t' | 0x0b | 0x0c => at += 1,
                b'\n' | b'\r' => {
                    if in_directive {
                        self.end_directive(at);
                    }
                    at = self.next_line(at);
                    first_on_line = true;
                    in_directive = false;
                }
                b'/' if byte(bytes, at + 1) == b'/' => at = self.line_comment(at),
                b'/' if byte(bytes, at + 1) == b'*' => match self.block_comment(at) {
                    Some(end) => at = end,
                    None => return (at, Some("this comment is never closed with `*/`".to_owned())),
                },
                first => {
                    let (mut kind, mut end) = scan(bytes, at);
                    if first == b'#' && first_on_line {
                        kind = Kind::Directive;
                        end = at + 1;
                        in_directive = true;
                        self.link_directive();
                    } else if in_directive && let Some(path_end) = self.path(at, names) {
                        kind = Kind::Path;
                        end = path_end;
                    }
                    if let Some(problem) = self.push(kind, at, end, spaced, names) {
                        return (at, Some(problem));
                    }
                    at = end;
                    spaced = false;
                    first_on_line = false;
                    continue;
                }
            }
            spaced = true;
        }
        if in_directive {
            self.end_directive(at);
        }
        (at, None)
    }

    /// Adds a token, or says which limit it breaks.
    fn push(
        &mut self,
        kind: Kind,
        start: usize,
        end: usize,
        spaced: bool,
        names: &mut Names,
    ) -> Option<String> {
        let mut token = self.token(kind, start);
        token.spaced = spaced;
        if token.is_spelled_by_symbol() {
            let limit = if let Kind::String | Kind::Path = kind {
                limits::STRING_BYTES
            } else {
                limits::WORD_BYTES
            };
            if end - start > limit {
                return Some(too_long(limit));
            }
            token.symbol = names.intern(&self.text[start..end]);
        }
        // A token has at least one byte, and the first test is the cheaper one.
        if start >= limits::TOKENS && self.tokens.len() >= limits::TOKENS {
            return Some(format!("the file has more than the limit of {} tokens", limits::TOKENS));
        }
        self.tokens.push(token);
        None
    }

    fn token(&mut self, kind: Kind, at: usize) -> Token {
        while self.splices[0] <= at {
            self.line += 1;
            self.line_start = self.line_start.max(self.splices[0]);
            self.splices = &self.splices[1..];
        }
        Token { kind, line: self.line, column: (at - self.line_start) as u32, ..Token::START }
    }

    fn end_directive(&mut self, at: usize) {
        let token = self.token(Kind::EndOfLine, at);
        self.tokens.push(token);
    }

    /// Points the previous directive at the next token, so that a false conditional hops from
    /// directive to directive.
    fn link_directive(&mut self) {
        let next = self.tokens.len();
        if let Some(previous) = self.last_directive.replace(next) {
            self.tokens[previous].symbol = Symbol(next as u32);
        }
    }

    fn next_line(&mut self, at: usize) -> usize {
        self.line += 1;
        self.line_start = if self.bytes[at] == b'\r' && byte(self.bytes, at + 1) == b'\n' {
            at + 2
        } else {
            at + 1
        };
        self.line_start
    }

    /// The end of the comment at `start`.
    fn line_comment(&mut self, start: usize) -> usize {
        let bytes = self.bytes;
        let mut end = start;
        while end < bytes.len() && bytes[end] != b'\n' && bytes[end] != b'\r' {
            end += 1;
        }
        if self.splices[0] < end && self.continued_comment.is_none() {
            let comment = self.token(Kind::Slash, start);
            let lines = self.splices.windows(2).take_while(|line| line[0] < end);
            let mut lines = lines.map(|line| self.text[line[0]..line[1].min(end)].trim_start());
            self.continued_comment =
                lines.any(|line| !line.is_empty() && !line.starts_with("//")).then_some(comment);
        }
        if byte(bytes, start + 2) == b'/' {
            let line = self.token(Kind::Slash, start).line;
            self.comments.extend(Comment::new(
                &self.text[start + 3..end],
                line,
                self.tokens.last(),
            ));
        }
        end
    }

    /// The end of the comment at `start`.
    fn block_comment(&mut self, start: usize) -> Option<usize> {
        let bytes = self.bytes;
        let before = (self.line, self.line_start);
        let mut at = start + 2;
        while at < bytes.len() {
            at = match bytes[at] {
                b'*' if byte(bytes, at + 1) == b'/' => return Some(at + 2),
                b'\n' | b'\r' => self.next_line(at),
                _ => at + 1,
            };
        }
        (self.line, self.line_start) = before;
        None
    }

    /// The end of the path at `start`, if it follows `#include`. A path has no escapes and no
    /// comments.
    fn path(&self, start: usize, names: &Names) -> Option<usize> {
        let close = match self.bytes[start] {
            b'"' => '"',
            b'<' => '>',
            _ => return None,
        };
        let [.., Token { kind: Kind::Directive, .. }, word] = &self.tokens[..] else { return None };
        if word.spelling(names) != "include" {
            return None;
        }
        let end = start + 1 + self.text[start + 1..].find([close, '\n', '\r'])?;
        (self.bytes[end] == close as u8).then_some(end + 1)
    }
}

#[inline(always)]
fn byte(bytes: &[u8], at: usize) -> u8 {
    if at < bytes.len() { bytes[at] } else { 0 }
}

/// The kind and the end of the token at `at`.
#[inline(always)]
fn scan(bytes: &[u8], at: usize) -> (Kind, usize) {
    let (kind, length) = match (bytes[at], byte(bytes, at + 1)) {
        (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) => return (Kind::Name, word_end(bytes, at + 1)),
        (b'0'..=b'9', _) | (b'.', b'0'..=b'9') => return (Kind::Number, number_end(bytes, at)),
        (b'"', _) => return string(bytes, at),
        (b'(', _) => (Kind::LeftParen, 1),
        (b')', _) => (Kind::RightParen, 1),
        (b'[', _) => (Kind::LeftBracket, 1),
        (b']', _) => (Kind::RightBracket, 1),
        (b'{', _) => (Kind::LeftBrace, 1),
        (b'}', _) => (Kind::RightBrace, 1),
        (b'.', _) => (Kind::Dot, 1),
        (b',', _) => (Kind::Comma, 1),
        (b':', _) => (Kind::Colon, 1),
        (b';', _) => (Kind::Semicolon, 1),
        (b'?', _) => (Kind::Question, 1),
        (b'~', _) => (Kind::Tilde, 1),
        (first, second) => operator(first, second, byte(bytes, at + 2)),
    };
    (kind, at + length)
}

fn operator(first: u8, second: u8, third: u8) -> (Kind, usize) {
    match (first, second, third) {
        (b'<', b'<', b'=') => (Kind::ShiftLeftAssign, 3),
        (b'>', b'>', b'=') => (Kind::ShiftRightAssign, 3),
        (b'<', b'<', _) => (Kind::ShiftLeft, 2),
        (b'>', b'>', _) => (Kind::ShiftRight, 2),
        (b'+', b'+', _) => (Kind::Increment, 2),
        (b'-', b'-', _) => (Kind::Decrement, 2),
        (b'&', b'&', _) => (Kind::And, 2),
        (b'^', b'^', _) => (Kind::Xor, 2),
        (b'|', b'|', _) => (Kind::Or, 2),
        (b'#', b'#', _) => (Kind::Paste, 2),
        (b'#', ..) => (Kind::Hash, 1),
        _ => {
            let (alone, before_equals) = match first {
                b'=' => (Kind::Assign, Kind::Equal),
                b'!' => (Kind::Bang, Kind::NotEqual),
                b'<' => (Kind::Less, Kind::LessEqual),
                b'>' => (Kind::Greater, Kind::GreaterEqual),
                b'+' => (Kind::Plus, Kind::PlusAssign),
                b'-' => (Kind::Minus, Kind::MinusAssign),
                b'*' => (Kind::Star, Kind::StarAssign),
                b'/' => (Kind::Slash, Kind::SlashAssign),
                b'%' => (Kind::Percent, Kind::PercentAssign),
                b'&' => (Kind::Ampersand, Kind::AmpersandAssign),
                b'^' => (Kind::Caret, Kind::CaretAssign),
                b'|' => (Kind::Bar, Kind::BarAssign),
                // In UTF-8, the first byte's leading ones count the character's bytes.
                _ => return (Kind::Invalid, first.leading_ones().max(1) as usize),
            };
            if second == b'=' { (before_equals, 2) } else { (alone, 1) }
        }
    }
}

/// A table, because a test of four ranges mispredicts inside most words.
static IS_IN_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && IS_IN_WORD[bytes[at] as usize] {
        at += 1;
    }
    at
}

fn digits_end(bytes: &[u8], mut at: usize) -> usize {
    while let b'0'..=b'9' = byte(bytes, at) {
        at += 1;
    }
    at
}

/// Unlike C's, a number ends before a second dot and before the sign in `0xe+1`: `1.0.xx` is a
/// swizzle.
fn number_end(bytes: &[u8], start: usize) -> usize {
    let mut at = digits_end(bytes, start);
    if byte(bytes, at) == b'.' {
        at = digits_end(bytes, at + 1);
    }
    if let (b'e' | b'E', b'+' | b'-') = (byte(bytes, at), byte(bytes, at + 1)) {
        at += 2;
    }
    word_end(bytes, at)
}

fn string(bytes: &[u8], start: usize) -> (Kind, usize) {
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != b'\n' && bytes[at] != b'\r' {
        match bytes[at] {
            b'"' => return (Kind::String, at + 1),
            b'\\' if matches!(byte(bytes, at + 1), b'"' | b'\\') => at += 2,
            _ => at += 1,
        }
    }
    // The rest of the line goes with the quote, so that no later quote on it is searched from
    // again.
    (Kind::Invalid, at)
}

/// The length of the token that `text` starts with.
pub(super) fn first_length(text: &str) -> usize {
    if text.is_empty() || text.starts_with(['\n', '\r']) { 0 } else { scan(text.as_bytes(), 0).1 }
}

//! Tokens, before and after preprocessing.

use crate::source::names::{Names, Symbol};

#[derive(Clone, Copy)]
pub(crate) struct Token {
    pub kind: Kind,
    /// Whether white space or a comment stood before it.
    pub(super) spaced: bool,
    /// Set on a macro's name that was met inside its own expansion. It never expands afterwards.
    pub(super) painted: bool,
    /// The spelling of a name, number, string, path or invalid character. A few other kinds keep an
    /// index here, as their own comments say.
    pub symbol: Symbol,
    /// The inclusion or macro expansion that it came from, which gives the file.
    pub(super) origin: u32,
    /// In the file as it is saved, from 1.
    pub(super) line: u32,
    /// In bytes from the start of the line.
    pub(super) column: u32,
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $other:ident,)* ; $($mark:ident $spelling:literal,)*) => {
        #[derive(Clone, Copy, PartialEq)]
        pub(crate) enum Kind {
            $($(#[$doc])* $other,)*
            $($mark,)*
        }

        impl Kind {
            /// The spelling of a punctuation mark, and nothing for other kinds.
            pub fn mark(self) -> &'static str {
                match self {
                    $(Self::$mark => $spelling,)*
                    _ => "",
                }
            }
        }
    };
}

kinds! {
    Name,
    /// Digits and whatever letters cling to them. The parser finds the value.
    Number,
    /// With its quotes and escapes.
    String,
    /// The operand of `#include`, with its quotes or angle brackets.
    Path,
    /// One character that GLSL has no use for, or a string that is not closed.
    Invalid,
    /// Ends a directive. Other lines leave no token.
    EndOfLine,
    /// Ends a file or the shader.
    End,
    /// Stands in a macro's body. `symbol` is its position in the parameter list.
    Parameter,
    ;
    // A `#` that starts a line. `symbol` is the index of the next one, or of the file's `End`.
    Directive "#",
    Hash "#", Paste "##",
    LeftParen "(", RightParen ")", LeftBracket "[", RightBracket "]", LeftBrace "{", RightBrace "}",
    Dot ".", Comma ",", Colon ":", Semicolon ";", Question "?",
    Plus "+", Minus "-", Star "*", Slash "/", Percent "%", ShiftLeft "<<", ShiftRight ">>",
    Ampersand "&", Caret "^", Bar "|", And "&&", Xor "^^", Or "||",
    Less "<", Greater ">", LessEqual "<=", GreaterEqual ">=", Equal "==", NotEqual "!=",
    Bang "!", Tilde "~", Increment "++", Decrement "--",
    Assign "=", PlusAssign "+=", MinusAssign "-=", StarAssign "*=", SlashAssign "/=",
    PercentAssign "%=", ShiftLeftAssign "<<=", ShiftRightAssign ">>=", AmpersandAssign "&=",
    CaretAssign "^=", BarAssign "|=",
}

impl Kind {
    /// Whether such a token can be left after preprocessing, although code has no place for it.
    pub fn is_stray(self) -> bool {
        matches!(self, Self::Invalid | Self::Hash | Self::Paste)
    }

    /// How tightly a binary operator binds, from 1 for `||` up. Zero for any other token.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Star | Self::Slash | Self::Percent => 11,
            Self::Plus | Self::Minus => 10,
            Self::ShiftLeft | Self::ShiftRight => 9,
            Self::Less | Self::Greater | Self::LessEqual | Self::GreaterEqual => 8,
            Self::Equal | Self::NotEqual => 7,
            Self::Ampersand => 6,
            Self::Caret => 5,
            Self::Bar => 4,
            Self::And => 3,
            Self::Xor => 2,
            Self::Or => 1,
            _ => 0,
        }
    }
}

impl Token {
    /// A token at the very start of the main file.
    pub(super) const START: Self = Self {
        kind: Kind::End,
        spaced: false,
        painted: false,
        symbol: Symbol(0),
        origin: 0,
        line: 1,
        column: 0,
    };

    #[inline(always)]
    pub(super) fn is_spelled_by_symbol(&self) -> bool {
        matches!(self.kind, Kind::Name | Kind::Number | Kind::String | Kind::Path | Kind::Invalid)
    }

    pub fn spelling<'a>(&self, names: &'a Names) -> &'a str {
        if self.is_spelled_by_symbol() { names.text(self.symbol) } else { self.kind.mark() }
    }

    /// The token as a message mentions it.
    pub fn describe(&self, names: &Names) -> String {
        match (self.kind, self.spelling(names)) {
            (Kind::End, _) => "the end of the file".to_owned(),
            (Kind::EndOfLine, _) => "the end of the line".to_owned(),
            (Kind::Invalid, text) => text.chars().take(1).map(describe_character).collect(),
            (_, text) => format!("`{text}`"),
        }
    }
}

/// Names the characters that word processors and web pages slip into code, since they look like the
/// right ones.
fn describe_character(character: char) -> String {
    let name = match character {
        '"' => return "a `\"` that is not closed on its line".to_owned(),
        '\u{fffd}' => return "a byte that is not UTF-8".to_owned(),
        '!'..='~' => return format!("the character `{character}`"),
        '\u{a0}' | '\u{202f}' => "a non-breaking space",
        '\u{2000}'..='\u{200a}' | '\u{3000}' => "a typographic space",
        '\u{200b}'..='\u{200d}' | '\u{2060}' => "a zero-width character",
        '\u{feff}' => "a byte-order mark",
        '\u{ad}' => "a soft hyphen",
        '\u{2018}'..='\u{201f}' => &format!("the curly quote `{character}`"),
        '\u{2010}'..='\u{2015}' | '\u{2212}' => &format!("the typographic dash `{character}`"),
        _ if character.is_control() => "a control character",
        _ => &format!("the character `{}`", character.escape_debug()),
    };
    format!("{name} (U+{:04X})", character as u32)
}

/// The tokens' spellings, with one space wherever the source had any.
pub(super) fn spell(tokens: &[Token], names: &Names) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.spaced && !text.is_empty() {
            text.push(' ');
        }
        text.push_str(token.spelling(names));
    }
    text
}

//! The macros that may stand for a number, for the generated Rust.
//!
//! Each macro without parameters is expanded as if it were used after the shader's last line.
//! Whether that gives a constant is for the parser and the checker to say.

use super::cursor::Cursor;
use super::scan::{MacroState, Preprocessor};
use super::sources::{DEFINES_FILE, Sources};
use super::token::{Kind, Token};
use super::{ExtensionLine, Preprocessed};
use crate::source::limits;
use crate::source::names::Symbol;

/// The tokens that expanding one macro may copy. The shader need not use it, so that it can be of
/// any size without an error.
const TOKENS_OF_ONE: usize = 4096;
/// What all may copy together, before each is left with [`TOKENS_OF_A_LATE_ONE`].
const TOKENS_OF_ALL: usize = 250_000;
const TOKENS_OF_A_LATE_ONE: usize = 32;

pub(crate) struct MacroValue {
    /// Where it is defined.
    name: Token,
    expansion: Vec<Token>,
}

impl Preprocessor<'_> {
    /// In the order of definition. It ends all reporting, and must be the last step.
    pub(super) fn macro_values(&mut self, cursor: &mut Cursor<'_>) -> Vec<MacroValue> {
        let mut values = Vec::new();
        if !self.settings.macro_values || self.macros.is_empty() {
            return values;
        }
        self.halted = true;
        // These have no value apart from a use.
        for name in ["__LINE__", "__FILE__"] {
            let symbol = self.names.intern(name);
            self.set_macro_state(symbol, MacroState::Undefined);
        }
        let mut spent = 0;
        for index in 0..self.macros.len() {
            if !self.may_have_value(index) {
                continue;
            }
            let name = self.sources.definitions[index];
            let budget = if spent < TOKENS_OF_ALL { TOKENS_OF_ONE } else { TOKENS_OF_A_LATE_ONE };
            let start = limits::MACRO_TOKENS - budget;
            self.macro_tokens = start;
            if let Ok(expansion) = self.expand_operands(cursor, &[name])
                && may_be_expression(&expansion)
            {
                values.push(MacroValue { name, expansion });
            }
            spent += self.macro_tokens - start;
        }
        values
    }

    fn may_have_value(&mut self, index: usize) -> bool {
        let name = self.sources.definitions[index];
        let state = self.macro_state(name.symbol);
        // Rust has `cfg` for these.
        let is_feature = self.sources.file_index(name) == DEFINES_FILE
            && self.names.text(name.symbol).starts_with("CARGO_FEATURE_");
        let definition = &self.macros[index].definition;
        definition.parameters.is_none()
            && !definition.body.is_empty()
            && !is_feature
            && matches!(state, MacroState::Defined(current) if current == index as u32)
    }
}

/// Turns down what would spoil the parsing of other macros' values.
fn may_be_expression(tokens: &[Token]) -> bool {
    let mut depth = 0;
    // No expression is nested deeper than it has operators and brackets.
    let is_flat = |kind| matches!(kind, Kind::Name | Kind::Number | Kind::Comma);
    if tokens.len() >= limits::NESTING
        && tokens.iter().filter(|token| !is_flat(token.kind)).count() >= limits::NESTING
    {
        return false;
    }
    for token in tokens {
        match token.kind {
            Kind::LeftParen | Kind::LeftBracket => depth += 1,
            Kind::RightParen | Kind::RightBracket if depth > 0 => depth -= 1,
            Kind::Comma if depth > 0 => {}
            Kind::RightParen | Kind::RightBracket | Kind::Comma | Kind::String => return false,
            Kind::Semicolon | Kind::LeftBrace | Kind::RightBrace => return false,
            kind if kind.is_stray() => return false,
            _ => {}
        }
    }
    depth == 0
}

impl Preprocessed {
    /// A shader of one `NAME NAME = value;` for each of [`Self::macro_values`], in the dialect that
    /// this one ends with. It has no sources, so nothing in it can be diagnosed.
    pub fn macros_as_declarations(&self) -> Self {
        let mark = |kind| Token { kind, ..Token::START };
        let mut tokens = Vec::new();
        for MacroValue { name, expansion } in &self.macro_values {
            tokens.extend_from_slice(&[*name, *name, mark(Kind::Assign)]);
            tokens.extend_from_slice(expansion);
            tokens.push(mark(Kind::Semicolon));
        }
        tokens.push(mark(Kind::End));
        let extensions = self.extensions.iter().map(|line| ExtensionLine { at: 0, ..*line });
        Self {
            extensions: extensions.collect(),
            pragmas: Vec::new(),
            tokens,
            macro_values: Vec::new(),
            main_comments: Vec::new(),
            sources: Sources::default(),
            ..*self
        }
    }

    /// The file that defines a macro, as an index into [`Self::files`], and its comment.
    pub fn describe_macro(&self, value: &MacroValue) -> (usize, Option<String>) {
        let comment = self.comment_above(value.name).or_else(|| self.comment_after(value.name));
        (self.sources.file_index(value.name).saturating_sub(1) as usize, comment)
    }
}

impl MacroValue {
    pub fn name(&self) -> Symbol {
        self.name.symbol
    }
}

//! A macro's body with the arguments in place, and `#` and `##` applied.

use super::lexer;
use super::predefined::quote;
use super::scan::{Preprocessor, Step};
use super::token::{Kind, Token, spell};
use crate::language::builtins::type_named;
use crate::source::diagnostic::Diagnostic;
use crate::source::limits;

impl Preprocessor<'_> {
    /// Adds the result to the pending tokens. `arguments` is the index of the call's first one.
    pub(super) fn substitute(&mut self, body: &[Token], origin: u32, arguments: usize) -> Step {
        let mut at = 0;
        // Where the operand before this one starts. An empty argument leaves nothing there.
        let mut left = 0;
        let mut paste = None;
        while at < body.len() {
            let mut token = body[at];
            token.origin = origin;
            let start = self.pending.tokens.len();
            at += 1;
            if paste.is_none() && !matches!(token.kind, Kind::Parameter | Kind::Hash | Kind::Paste)
            {
                self.pending.tokens.push(token);
                left = start;
                continue;
            }
            let next = if at < body.len() { body[at].kind } else { Kind::End };
            match (token.kind, next) {
                (Kind::Paste, _) => {
                    paste = Some(token);
                    continue;
                }
                (Kind::Hash, Kind::Parameter) => {
                    let string = self.stringify(token, arguments + body[at].symbol.0 as usize)?;
                    self.pending.tokens.push(string);
                    at += 1;
                }
                (Kind::Parameter, _) => {
                    let as_written = paste.is_some() || matches!(next, Kind::Paste);
                    self.insert_argument(token, arguments + token.symbol.0 as usize, as_written)?;
                }
                _ => self.pending.tokens.push(token),
            }
            let Some(operator) = paste else {
                left = start;
                continue;
            };
            paste = None;
            if left < start && start < self.pending.tokens.len() {
                self.paste(operator, start)?;
                self.paste_across_space(operator, start)?;
            }
        }
        Ok(())
    }

    fn insert_argument(&mut self, parameter: Token, index: usize, as_written: bool) -> Step {
        let argument = &self.arguments.as_slice()[index];
        let tokens = &mut self.pending.tokens;
        let start = tokens.len();
        match &argument.expanded {
            Some(range) if !as_written => {
                tokens.extend_from_slice(&self.output.as_slice()[range.start..range.end]);
            }
            // Most arguments are one token, for which a block copy costs more.
            _ if argument.written.start + 1 == argument.written.end => {
                tokens.push(tokens.as_slice()[argument.written.start]);
            }
            _ => tokens.extend_from_within(argument.written.start..argument.written.end),
        }
        let length = tokens.len() - start;
        if length > 0 {
            tokens.as_mut_slice()[start].spaced = parameter.spaced;
        }
        self.charge(parameter, length)
    }

    fn stringify(&mut self, hash: Token, index: usize) -> Step<Token> {
        let argument = &self.pending.tokens[self.arguments[index].written.clone()];
        let length: usize = argument.iter().map(|token| token.spelling(self.names).len()).sum();
        if length > limits::STRING_BYTES {
            let limit = limits::STRING_BYTES;
            let message = format!("this string is longer than the limit of {limit} characters");
            return Err(self.halt(hash, message));
        }
        let symbol = self.names.intern(&quote(&spell(argument, self.names)));
        self.interned.push(symbol);
        self.charge(hash, length)?;
        Ok(Token { kind: Kind::String, symbol, ..hash })
    }

    /// Joins the pending token at `at` to the one before it.
    fn paste(&mut self, operator: Token, at: usize) -> Step {
        let right = self.pending.tokens.remove(at);
        let left = self.pending.tokens.as_slice()[at - 1];
        self.pasted.clear();
        self.pasted.push_str(left.spelling(self.names));
        self.pasted.push_str(right.spelling(self.names));
        if self.pasted.len() > limits::WORD_BYTES {
            return Err(self.halt(operator, lexer::too_long(limits::WORD_BYTES)));
        }
        self.charge(operator, self.pasted.len())?;
        let Some(kind) = lexer::single(&self.pasted) else {
            let [left, right] = [left, right].map(|token| token.describe(self.names));
            let message = format!("`##` cannot make one token of {left} and {right}");
            return Err(self.error(operator, message));
        };
        let symbol = self.names.intern(&self.pasted);
        self.interned.push(symbol);
        self.pending.tokens.as_mut_slice()[at - 1] =
            Token { kind, symbol, spaced: left.spaced, ..operator };
        Ok(())
    }

    /// glslc goes on pasting the words of an argument that has passed through another macro. That
    /// would spoil `vec ## 3 x`, so it is followed only where it completes the name of a type.
    fn paste_across_space(&mut self, operator: Token, at: usize) -> Step {
        let Some(next @ Token { kind: Kind::Name, .. }) = self.pending.tokens.get(at) else {
            return Ok(());
        };
        let word = [&self.pasted, next.spelling(self.names)].concat();
        if type_named(&word).is_none() || type_named(&self.pasted).is_some() {
            return Ok(());
        }
        let warning = Diagnostic::warning(format!("`##` makes `{word}` across a space"));
        self.report(operator, warning.note("GLSL joins only the two tokens beside `##`"));
        self.paste(operator, at)
    }
}

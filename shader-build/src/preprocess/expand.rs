//! Macro expansion, by C's rules.
//!
//! A replacement is pushed on the pending tokens above an `EndOfMacro`, and its macro is active
//! until that is read. The name of an active macro is painted as it is read, which does the work of
//! a hide set.

use super::lexer;
use super::predefined::quote;
use super::scan::{Cursor, MacroState, Preprocessor, Step};
use super::sources::Origin;
use super::token::{Kind, Token, spell};
use crate::source::diagnostic::Diagnostic;
use crate::source::limits;
use crate::source::names::Symbol;

struct Argument {
    written: Vec<Token>,
    /// Made when a use of the parameter first needs it.
    expanded: Option<Vec<Token>>,
}

impl Preprocessor<'_> {
    /// Expands the macro at the cursor into the output.
    pub(super) fn expand_from_file(&mut self, cursor: &mut Cursor<'_>) -> Step {
        let mut output = std::mem::take(&mut self.output);
        self.pending.push(cursor.token(cursor.at));
        cursor.at += 1;
        let result = self.rescan(cursor, &mut output);
        self.output = output;
        result.inspect_err(|_| self.abandon())
    }

    /// Expands the macros in a directive's operands.
    pub(super) fn expand_operands(
        &mut self,
        cursor: &mut Cursor<'_>,
        operands: &[Token],
    ) -> Step<Vec<Token>> {
        self.expand_alone(cursor, operands).inspect_err(|_| self.abandon())
    }

    /// Drops what is left of an expansion that failed.
    fn abandon(&mut self) {
        while self.next_pending().is_some() {}
        self.argument_depth = 0;
    }

    /// Expands `tokens` as if nothing came after them.
    fn expand_alone(&mut self, cursor: &mut Cursor<'_>, tokens: &[Token]) -> Step<Vec<Token>> {
        let mut expanded = Vec::with_capacity(tokens.len());
        self.pending.push(Token::START);
        self.push_pending(tokens);
        self.rescan(cursor, &mut expanded)?;
        Ok(expanded)
    }

    fn push_pending(&mut self, tokens: &[Token]) {
        let mut at = tokens.len();
        while at > 0 {
            at -= 1;
            self.pending.push(tokens[at]);
        }
    }

    /// Moves pending tokens to `output`, expanding them on the way, until there are none or one is
    /// `End`.
    fn rescan(&mut self, cursor: &mut Cursor<'_>, output: &mut Vec<Token>) -> Step {
        while let Some(token) = self.next_pending() {
            match token.kind {
                Kind::End => break,
                Kind::Name if !token.painted => match self.macro_state(token.symbol) {
                    MacroState::Defined(index) if self.is_called(cursor, index) => {
                        self.replace(cursor, token, index)?
                    }
                    MacroState::Predefined => output.push(self.predefined(cursor, token)?),
                    _ => output.push(token),
                },
                _ => output.push(token),
            }
        }
        Ok(())
    }

    fn next_pending(&mut self) -> Option<Token> {
        loop {
            let mut token = self.pending.pop()?;
            match token.kind {
                Kind::EndOfMacro => self.macros[token.symbol.0 as usize].active = false,
                Kind::Name => {
                    if let MacroState::Defined(index) = self.macro_state(token.symbol) {
                        token.painted |= self.macros[index as usize].active;
                    }
                    return Some(token);
                }
                _ => return Some(token),
            }
        }
    }

    /// Whether the macro whose name was just read is to be replaced: one with parameters needs a
    /// `(` next.
    fn is_called(&mut self, cursor: &Cursor<'_>, index: u32) -> bool {
        if self.macros[index as usize].parameters.is_none() {
            return true;
        }
        let next = self.next_pending();
        self.pending.extend(next);
        matches!(next.unwrap_or(cursor.tokens[cursor.at]).kind, Kind::LeftParen)
    }

    fn replace(&mut self, cursor: &mut Cursor<'_>, call: Token, index: u32) -> Step {
        let definition = &self.macros[index as usize];
        let body = definition.body.clone();
        let mut arguments = match &definition.parameters {
            Some(parameters) => self.arguments(cursor, call, index, parameters.len())?,
            None => Vec::new(),
        };
        let outermost = match self.sources.origins[call.origin as usize] {
            Origin::Macro { outermost, .. } => outermost,
            Origin::File { .. } => self.sources.origins.len() as u32,
        };
        let origin = self.sources.add_origin(Origin::Macro { index, call, outermost });
        self.charge(call, body.len() + 1)?;
        let mut replacement = self.substitute(cursor, &body, origin, &mut arguments)?;
        if let Some(first) = replacement.first_mut() {
            first.spaced = call.spaced;
        }
        self.macros[index as usize].active = true;
        self.pending.push(Token { kind: Kind::EndOfMacro, symbol: Symbol(index), ..call });
        self.push_pending(&replacement);
        Ok(())
    }

    /// Reads from `(` to its `)`.
    fn arguments(
        &mut self,
        cursor: &mut Cursor<'_>,
        call: Token,
        index: u32,
        count: usize,
    ) -> Step<Vec<Argument>> {
        let mut arguments = Vec::with_capacity(count);
        let mut written = Vec::new();
        let mut depth = 0;
        loop {
            let token = self.argument_token(cursor, call)?;
            match (token.kind, depth) {
                (Kind::LeftParen, 0) => {}
                (Kind::Comma | Kind::RightParen, 1) => {
                    self.charge(call, written.len() + 1)?;
                    arguments
                        .push(Argument { written: std::mem::take(&mut written), expanded: None });
                }
                _ => written.push(token),
            }
            match token.kind {
                Kind::LeftParen => depth += 1,
                Kind::RightParen if depth == 1 => break,
                Kind::RightParen => depth -= 1,
                _ => {}
            }
        }
        // `F()` passes one empty argument, or none to a macro that takes none.
        if arguments.len() == count
            || count == 0 && arguments.len() == 1 && arguments[0].written.is_empty()
        {
            return Ok(arguments);
        }
        let name = call.describe(self.names);
        let given = arguments.len();
        let message = format!(
            "the macro {name} takes {count} argument{}, not {given}",
            if count == 1 { "" } else { "s" }
        );
        let definition = self.sources.definitions[index as usize];
        let error = Diagnostic::error(message)
            .related(self.sources.place(definition, definition), "its definition");
        Err(self.report(call, error))
    }

    fn argument_token(&mut self, cursor: &mut Cursor<'_>, call: Token) -> Step<Token> {
        let pending = self.next_pending();
        let token = pending.unwrap_or_else(|| cursor.token(cursor.at));
        let problem = match token.kind {
            Kind::End | Kind::EndOfLine => "have no closing `)`",
            Kind::Directive => "must end with `)` before the next directive",
            _ if pending.is_some() => return Ok(token),
            _ => {
                cursor.at += 1;
                return Ok(token);
            }
        };
        Err(self.error(
            call,
            format!("the arguments of the macro {} {problem}", call.describe(self.names)),
        ))
    }

    /// The body with the arguments in place, and `#` and `##` applied.
    fn substitute(
        &mut self,
        cursor: &mut Cursor<'_>,
        body: &[Token],
        origin: u32,
        arguments: &mut [Argument],
    ) -> Step<Vec<Token>> {
        let mut result = Vec::with_capacity(body.len());
        // Where the left operand of a `##` starts in `result`. An empty argument leaves nothing
        // there.
        let mut at = 0;
        let mut left = 0;
        let mut paste = None;
        while at < body.len() {
            let token = Token { origin, ..body[at] };
            let start = result.len();
            at += 1;
            let next = if at < body.len() { body[at].kind } else { Kind::End };
            match (token.kind, next) {
                (Kind::Paste, _) => {
                    paste = Some(token);
                    continue;
                }
                (Kind::Hash, Kind::Parameter) => {
                    result.push(
                        self.stringify(token, &arguments[body[at].symbol.0 as usize].written)?,
                    );
                    at += 1;
                }
                (Kind::Parameter, _) => {
                    let as_written = paste.is_some() || matches!(next, Kind::Paste);
                    let argument = &mut arguments[token.symbol.0 as usize];
                    self.insert_argument(cursor, token, argument, as_written, &mut result)?;
                }
                _ => result.push(token),
            }
            match paste.take() {
                Some(paste) if left < start && start < result.len() => {
                    let right = result.remove(start);
                    result[start - 1] = self.paste(paste, result[start - 1], right)?;
                }
                Some(_) => {}
                None => left = start,
            }
        }
        Ok(result)
    }

    fn insert_argument(
        &mut self,
        cursor: &mut Cursor<'_>,
        parameter: Token,
        argument: &mut Argument,
        as_written: bool,
        result: &mut Vec<Token>,
    ) -> Step {
        if !as_written && argument.expanded.is_none() {
            if self.argument_depth >= limits::MACRO_DEPTH {
                let message = format!(
                    "macro calls are nested deeper than the limit of {}",
                    limits::MACRO_DEPTH
                );
                return Err(self.halt(parameter, message));
            }
            self.argument_depth += 1;
            argument.expanded = Some(self.expand_alone(cursor, &argument.written)?);
            self.argument_depth -= 1;
        }
        let tokens =
            argument.expanded.as_ref().filter(|_| !as_written).unwrap_or(&argument.written);
        self.charge(parameter, tokens.len())?;
        if let [first, rest @ ..] = tokens.as_slice() {
            result.push(Token { spaced: parameter.spaced, ..*first });
            result.extend_from_slice(rest);
        }
        Ok(())
    }

    fn stringify(&mut self, hash: Token, argument: &[Token]) -> Step<Token> {
        let length: usize = argument.iter().map(|token| token.spelling(self.names).len()).sum();
        if length > limits::STRING_BYTES {
            let message = format!(
                "this string is longer than the limit of {} characters",
                limits::STRING_BYTES
            );
            return Err(self.halt(hash, message));
        }
        self.charge(hash, length)?;
        Ok(Token {
            kind: Kind::String,
            symbol: self.names.intern(&quote(&spell(argument, self.names))),
            ..hash
        })
    }

    fn paste(&mut self, paste: Token, left: Token, right: Token) -> Step<Token> {
        let text = [left.spelling(self.names), right.spelling(self.names)].concat();
        if text.len() > limits::WORD_BYTES {
            let message =
                format!("this token is longer than the limit of {} characters", limits::WORD_BYTES);
            return Err(self.halt(paste, message));
        }
        self.charge(paste, text.len())?;
        match lexer::single(&text) {
            Some(kind) => {
                Ok(Token { kind, symbol: self.names.intern(&text), spaced: left.spaced, ..paste })
            }
            None => {
                let (left, right) = (left.describe(self.names), right.describe(self.names));
                Err(self.error(paste, format!("`##` cannot make one token of {left} and {right}")))
            }
        }
    }

    pub(super) fn charge(&mut self, at: Token, tokens: usize) -> Step {
        self.macro_tokens += tokens;
        if self.macro_tokens <= limits::MACRO_TOKENS {
            return Ok(());
        }
        Err(self.halt(
            at,
            format!("macro expansion needs more than the limit of {} tokens", limits::MACRO_TOKENS),
        ))
    }
}

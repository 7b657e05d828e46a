//! Macro expansion, by C's rules.
//!
//! A call's replacement is added to the pending tokens, which are then rescanned into the output.
//! Nothing here allocates for one call: arguments are ranges, and those that have been expanded
//! borrow the end of the output until the replacement is complete.

use super::cursor::Cursor;
use super::pending::{Owner, Run};
use super::scan::{MacroState, Preprocessor, Step};
use super::sources::Origin;
use super::token::{Kind, Token};
use crate::source::limits;

impl Preprocessor<'_> {
    /// Expands the name that was just taken from the file into the output.
    pub(super) fn expand_from_file(&mut self, cursor: &mut Cursor<'_>, name: Token) -> Step {
        let result = match cursor.shared_file {
            Some(file) => self.expand_shared(cursor, file, name),
            None => self.expand_call(cursor, name),
        };
        self.end_expansion();
        result
    }

    pub(super) fn expand_call(&mut self, cursor: &mut Cursor<'_>, name: Token) -> Step {
        self.expand_name(cursor, name)?;
        self.rescan(cursor)
    }

    /// Expands the macros in a directive's operands.
    pub(super) fn expand_operands(
        &mut self,
        cursor: &mut Cursor<'_>,
        operands: &[Token],
    ) -> Step<Vec<Token>> {
        let start = self.output.len();
        self.pending.tokens.extend_from_slice(operands);
        let result = self.expand_alone(cursor, 0, operands.len());
        self.end_expansion();
        let expanded = self.output[start..].to_vec();
        self.output.truncate(start);
        result.map(|()| expanded)
    }

    fn end_expansion(&mut self) {
        self.clear_pending();
        self.arguments.clear();
        self.interned.clear();
        self.argument_depth = 0;
    }

    /// Expands the pending tokens from `at` to `end` as if nothing came after them.
    pub(super) fn expand_alone(&mut self, cursor: &mut Cursor<'_>, at: usize, end: usize) -> Step {
        self.pending.enter(Run { at, end, of: Owner::Operand });
        self.rescan(cursor)?;
        self.leave_run();
        Ok(())
    }

    /// Moves pending tokens to the output, expanding them on the way, until there are none.
    fn rescan(&mut self, cursor: &mut Cursor<'_>) -> Step {
        while self.has_pending() {
            let tokens = self.pending.tokens.as_slice();
            let Run { at: start, end, .. } = self.pending.run;
            let at = MacroState::plain_end(tokens, start, end, &self.macro_states);
            if at > start {
                self.output.extend_from_slice(&tokens[start..at]);
                self.pending.run.at = at;
            }
            if at < end {
                let name = self.take_pending();
                self.expand_name(cursor, name)?;
            }
        }
        Ok(())
    }

    /// Starts the replacement of a macro, or moves any other name to the output.
    fn expand_name(&mut self, cursor: &mut Cursor<'_>, name: Token) -> Step {
        let token = match self.macro_state(name.symbol) {
            _ if name.painted => name,
            MacroState::Defined(index) if self.is_called(cursor, index) => {
                return self.replace(cursor, name, index);
            }
            MacroState::Predefined => self.predefined(cursor, name)?,
            _ => name,
        };
        self.output.push(token);
        Ok(())
    }

    /// Whether the macro whose name was just read is to be replaced: one with parameters needs a
    /// `(` next.
    fn is_called(&mut self, cursor: &Cursor<'_>, index: u32) -> bool {
        if self.macros.as_slice()[index as usize].definition.parameters.is_none() {
            return true;
        }
        let next = if self.has_pending() {
            &self.pending.tokens.as_slice()[self.pending.run.at]
        } else if let Owner::File = self.pending.run.of {
            &cursor.tokens[cursor.at]
        } else {
            return false;
        };
        matches!(next.kind, Kind::LeftParen)
    }

    fn replace(&mut self, cursor: &mut Cursor<'_>, call: Token, index: u32) -> Step {
        let shared = self.macros.as_slice()[index as usize].definition.clone();
        let definition = &*shared;
        let first_argument = self.arguments.len();
        let output_end = self.output.len();
        if let Some(parameters) = &definition.parameters {
            self.read_arguments(cursor, call, index, parameters.len())?;
        }
        let outermost = match self.sources.origins.as_slice()[call.origin as usize] {
            Origin::Macro { outermost, .. } => outermost,
            Origin::File { .. } => self.sources.origins.len() as u32,
        };
        let origin = self.sources.add_origin(Origin::Macro { index, call, outermost });
        self.charge(call, definition.body.len() + 1)?;
        let mut parameters = definition.expanded_parameters.as_slice();
        while let [parameter, rest @ ..] = parameters {
            let argument = first_argument + parameter.symbol.0 as usize;
            self.expand_argument(cursor, Token { origin, ..*parameter }, argument)?;
            parameters = rest;
        }
        let at = self.pending.tokens.len();
        self.substitute(&definition.body, origin, first_argument)?;
        let end = self.pending.tokens.len();
        if at < end {
            self.pending.tokens.as_mut_slice()[at].spaced = call.spaced;
        }
        if definition.parameters.is_some() {
            self.arguments.truncate(first_argument);
            self.output.truncate(output_end);
        }
        self.macros.as_mut_slice()[index as usize].active = true;
        self.pending.enter(Run { at, end, of: Owner::Macro(index) });
        Ok(())
    }

    #[inline(always)]
    pub(super) fn charge(&mut self, at: Token, tokens: usize) -> Step {
        self.macro_tokens += tokens;
        if self.macro_tokens <= limits::MACRO_TOKENS {
            return Ok(());
        }
        Err(self.halt_at_limit(at, "macro expansion needs", limits::MACRO_TOKENS, "tokens"))
    }
}

//! The arguments of a macro call.

use std::ops::Range;

use super::cursor::Cursor;
use super::pending::{Owner, Run};
use super::scan::{MacroState, Preprocessor, Step};
use super::token::{Kind, Token};
use crate::source::diagnostic::Diagnostic;
use crate::source::limits;

#[derive(Clone)]
pub(super) struct Argument {
    /// Among the pending tokens.
    pub written: Range<usize>,
    /// False only if expanding it would change nothing.
    may_have_macros: bool,
    /// At the end of the output, if it has been expanded.
    pub expanded: Option<Range<usize>>,
}

impl Preprocessor<'_> {
    /// Reads from `(` to its `)`, and adds to [`Self::arguments`].
    pub(super) fn read_arguments(
        &mut self,
        cursor: &mut Cursor<'_>,
        call: Token,
        index: u32,
        count: usize,
    ) -> Step {
        let first = self.arguments.len();
        let Run { at, end, .. } = self.pending.run;
        let length = if let Some(length) = self.split_arguments(at, end) {
            self.pending.run.at += length;
            length
        } else {
            self.arguments.truncate(first);
            let start = self.pending.tokens.len();
            self.gather_arguments(cursor, call)?;
            self.split_arguments(start, self.pending.tokens.len()).expect("they end with `)`")
        };
        self.charge(call, length - 1)?;
        let given = self.arguments.len() - first;
        // `F()` passes one empty argument, or none to a macro that takes none.
        if given == count || count == 0 && length == 2 {
            return Ok(());
        }
        let name = call.describe(self.names);
        let plural = if count == 1 { "" } else { "s" };
        let message = format!("the macro {name} takes {count} argument{plural}, not {given}");
        let definition = self.sources.definitions[index as usize];
        let error = Diagnostic::error(message)
            .related(self.sources.place(definition, definition), "its definition");
        Err(self.report(call, error))
    }

    /// Finds the arguments behind the pending `(` at `open`. Gives the length with both
    /// parentheses, if the second comes before `end`.
    fn split_arguments(&mut self, open: usize, end: usize) -> Option<usize> {
        let tokens = self.pending.tokens.as_mut_slice();
        let states = self.macro_states.as_slice();
        let macros = self.macros.as_slice();
        let mut start = open + 1;
        let mut at = start;
        let mut depth = 0;
        let mut may_have_macros = false;
        while at < end {
            let token = &mut tokens[at];
            at += 1;
            match token.kind {
                Kind::Name => match MacroState::of(token.symbol, states) {
                    MacroState::Undefined => {}
                    MacroState::Defined(index) => {
                        token.painted |= macros[index as usize].active;
                        may_have_macros = true;
                    }
                    MacroState::Unknown | MacroState::Predefined => may_have_macros = true,
                },
                Kind::Comma | Kind::RightParen if depth == 0 => {
                    let written = start..at - 1;
                    self.arguments.push(Argument { written, may_have_macros, expanded: None });
                    if let Kind::RightParen = token.kind {
                        return Some(at - open);
                    }
                    start = at;
                    may_have_macros = false;
                }
                Kind::LeftParen => depth += 1,
                Kind::RightParen => depth -= 1,
                _ => {}
            }
        }
        None
    }

    /// Copies parentheses that reach over several runs, or into the file, to the end of the pending
    /// tokens.
    fn gather_arguments(&mut self, cursor: &mut Cursor<'_>, call: Token) -> Step {
        let mut depth = 0;
        let problem = loop {
            let is_pending = self.has_pending();
            let token = match self.pending.run.of {
                _ if is_pending => self.take_pending(),
                Owner::File => cursor.token(cursor.at, self.names),
                Owner::Operand | Owner::Macro(_) => Token::START,
            };
            match token.kind {
                Kind::End | Kind::EndOfLine => break "have no closing `)`",
                Kind::Directive => break "must end with `)` before the next directive",
                Kind::LeftParen => depth += 1,
                Kind::RightParen => depth -= 1,
                _ => {}
            }
            if !is_pending {
                cursor.at += 1;
                if token.is_spelled_by_symbol() {
                    self.interned.push(token.symbol);
                }
            }
            self.pending.tokens.push(token);
            if depth == 0 {
                return Ok(());
            }
        };
        let name = call.describe(self.names);
        Err(self.error(call, format!("the arguments of the macro {name} {problem}")))
    }

    /// Expands the argument with this index, which `parameter` stands for.
    pub(super) fn expand_argument(
        &mut self,
        cursor: &mut Cursor<'_>,
        parameter: Token,
        index: usize,
    ) -> Step {
        if self.argument_depth >= limits::MACRO_DEPTH {
            let limit = limits::MACRO_DEPTH;
            let message = format!("macro calls are nested deeper than the limit of {limit}");
            return Err(self.halt(parameter, message));
        }
        let argument = &self.arguments.as_slice()[index];
        if argument.may_have_macros {
            let start = self.output.len();
            self.argument_depth += 1;
            self.expand_alone(cursor, argument.written.start, argument.written.end)?;
            self.argument_depth -= 1;
            self.arguments.as_mut_slice()[index].expanded = Some(start..self.output.len());
        }
        Ok(())
    }
}

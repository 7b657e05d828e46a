//! `#if` and its family.

use super::cursor::Cursor;
use super::scan::{MacroState, Preprocessor, Step};
use super::token::{Kind, Token};
use crate::source::diagnostic::Diagnostic;

/// An `#if` whose `#endif` is still to come.
pub(super) struct Conditional {
    /// `if`, `ifdef` or `ifndef`.
    pub word: Token,
    seen_else: bool,
    /// Whether one of its branches has been read, or it lies in skipped text itself.
    settled: bool,
}

impl Preprocessor<'_> {
    pub(super) fn open_conditional(
        &mut self,
        cursor: &mut Cursor<'_>,
        word: Token,
        operands: &[Token],
    ) -> Step {
        let holds = match self.names.text(word.symbol).as_bytes() {
            b"ifdef" => self.is_defined_line(operands),
            b"ifndef" => self.is_defined_line(operands).map(|defined| !defined),
            _ => self.holds(cursor, operands),
        };
        // After an error no branch is read, since each might be the wrong one.
        cursor.conditionals.push(Conditional {
            word,
            seen_else: false,
            settled: !matches!(holds, Ok(false)),
        });
        if let Ok(true) = holds { Ok(()) } else { self.skip(cursor) }
    }

    /// Obeys the `#elif` or `#else` that ends a branch that was read.
    pub(super) fn leave_branch(
        &mut self,
        cursor: &mut Cursor<'_>,
        word: Token,
        operands: &[Token],
    ) -> Step {
        self.next_branch(cursor, word, operands)?;
        self.skip(cursor)
    }

    pub(super) fn close_conditional(
        &mut self,
        cursor: &mut Cursor<'_>,
        word: Token,
        operands: &[Token],
    ) -> Step {
        if cursor.conditionals.pop().is_none() {
            return Err(self.error(word, "`#endif` without `#if`"));
        }
        self.expect_end(operands[0])
    }

    /// Whether the branch after this `#elif` or `#else` is the one to read.
    fn next_branch(
        &mut self,
        cursor: &mut Cursor<'_>,
        word: Token,
        operands: &[Token],
    ) -> Step<bool> {
        let text = self.names.text(word.symbol);
        let is_else = text == "else";
        let Some(open) = cursor.conditionals.last_mut() else {
            return Err(self.error(word, format!("`#{text}` without `#if`")));
        };
        if open.seen_else {
            self.error(word, format!("`#{text}` after `#else`"));
        }
        open.seen_else = is_else;
        if is_else {
            let _ = self.expect_end(operands[0]);
        }
        if open.settled {
            return Ok(false);
        }
        let holds = if is_else { Ok(true) } else { self.holds(cursor, operands) };
        let innermost = cursor.conditionals.len() - 1;
        cursor.conditionals[innermost].settled = !matches!(holds, Ok(false));
        Ok(matches!(holds, Ok(true)))
    }

    /// Moves to the next branch that is to be read, or past the innermost conditional's `#endif`.
    fn skip(&mut self, cursor: &mut Cursor<'_>) -> Step {
        let depth = cursor.conditionals.len();
        let mut at = cursor.next_directive;
        while let Kind::Directive = cursor.tokens[at].kind {
            cursor.at = at;
            let mut word_at = at + 1;
            at = cursor.tokens[at].symbol.0 as usize;
            // glslc takes `##else` for `#else`, but only in text that it skips.
            while let Kind::Hash | Kind::Paste = cursor.tokens[word_at].kind {
                word_at += 1;
            }
            let word = cursor.token(word_at, self.names);
            let marks = word_at - cursor.at;
            self.charge_directive(word, marks)?;
            match word.spelling(self.names).as_bytes() {
                b"if" | b"ifdef" | b"ifndef" => {
                    self.warn_of_marks(word, marks);
                    cursor.conditionals.push(Conditional { word, seen_else: false, settled: true });
                }
                b"elif" | b"else" => {
                    self.warn_of_marks(word, marks);
                    let line = self.take_line(cursor)?;
                    if self.next_branch(cursor, word, &line[marks + 1..])? {
                        return Ok(());
                    }
                }
                b"endif" => {
                    self.warn_of_marks(word, marks);
                    let line = self.take_line(cursor)?;
                    let closed = self.close_conditional(cursor, word, &line[marks + 1..]);
                    if cursor.conditionals.len() < depth {
                        return closed;
                    }
                }
                _ => {}
            }
        }
        cursor.at = at;
        Ok(())
    }

    fn warn_of_marks(&mut self, word: Token, marks: usize) {
        if marks > 1 {
            let text = self.names.text(word.symbol);
            let warning = Diagnostic::warning(format!("this is taken for `#{text}`"));
            self.report(word, warning.help("a directive starts with one `#`"));
        }
    }

    fn is_defined_line(&mut self, operands: &[Token]) -> Step<bool> {
        let defined = self.is_defined(operands[0])?;
        self.expect_end(operands[1])?;
        Ok(defined)
    }

    fn is_defined(&mut self, name: Token) -> Step<bool> {
        self.expect(name, Kind::Name, "the name of a macro")?;
        Ok(!matches!(self.macro_state(name.symbol), MacroState::Undefined))
    }

    fn holds(&mut self, cursor: &mut Cursor<'_>, operands: &[Token]) -> Step<bool> {
        let operands = self.replace_defined(operands)?;
        let operands = self.expand_operands(cursor, &operands)?;
        let mut rest = &operands[..];
        let value = self.evaluate(&mut rest)?;
        self.expect(rest[0], Kind::EndOfLine, "an operator or the end of the line")?;
        Ok(value != 0)
    }

    /// Turns `defined NAME` and `defined(NAME)` into 0 or 1, before the names could be expanded.
    fn replace_defined(&mut self, mut operands: &[Token]) -> Step<Vec<Token>> {
        let mut replaced = Vec::with_capacity(operands.len());
        while let [token, rest @ ..] = operands {
            operands = rest;
            if token.spelling(self.names) != "defined" {
                replaced.push(*token);
                continue;
            }
            let defined;
            if rest[0].kind == Kind::LeftParen {
                defined = self.is_defined(rest[1])?;
                self.expect(rest[2], Kind::RightParen, "`)`")?;
                operands = &rest[3..];
            } else {
                defined = self.is_defined(rest[0])?;
                operands = &rest[1..];
            }
            let symbol = self.names.intern(if defined { "1" } else { "0" });
            replaced.push(Token { kind: Kind::Number, symbol, ..*token });
        }
        Ok(replaced)
    }
}

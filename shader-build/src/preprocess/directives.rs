//! Tells directives apart, and obeys the small ones: `#extension`, `#pragma`, `#line` and `#error`.
//!
//! Here and in the sibling modules, a directive's `operands` end with its `EndOfLine`. So once a
//! token has been found to be something else, there is another after it.

use super::ExtensionLine;
use super::cursor::Cursor;
use super::scan::{Mode, Preprocessor, Step};
use super::sources::Renumbering;
use super::token::{Kind, Token, spell};
use crate::language::{Behavior, Extension, Stage};
use crate::source::diagnostic::Diagnostic;

const DIRECTIVES: &str =
    "define undef if ifdef ifndef elif else endif include extension pragma line error version";

impl Preprocessor<'_> {
    pub(super) fn directive(&mut self, cursor: &mut Cursor<'_>) -> Step {
        let line = self.take_line(cursor)?;
        let (word, operands) = (line[1], &line[2..]);
        match word.spelling(self.names).as_bytes() {
            b"" => Ok(()),
            b"define" => self.define(line),
            b"undef" => self.undefine(operands),
            b"if" | b"ifdef" | b"ifndef" => self.open_conditional(cursor, word, operands),
            b"elif" | b"else" => self.leave_branch(cursor, word, operands),
            b"endif" => self.close_conditional(cursor, word, operands),
            b"include" => self.include(cursor, operands),
            b"extension" => self.extension(operands).map(|()| self.keep(&line)),
            b"pragma" => self.pragma(&line),
            b"line" => self.renumber(cursor, operands),
            b"error" => {
                Err(self.error(word, format!("#error {}", spell(operands, self.names).trim_end())))
            }
            b"version" => {
                Err(self.error(word, "`#version` must come first in the main file, and only once"))
            }
            _ if word.kind != Kind::Name => Err(self.expected("the name of a directive", word)),
            _ => {
                let name = self.names.text(word.symbol);
                let error = Diagnostic::error(format!("unknown directive `#{name}`"));
                Err(self.report(word, error.suggest(name, DIRECTIVES.split(' '))))
            }
        }
    }

    /// Passes a directive on to the listing.
    pub(super) fn keep(&mut self, line: &[Token]) {
        if self.mode == Mode::List {
            self.output.extend_from_slice(line);
        }
    }

    fn extension(&mut self, operands: &[Token]) -> Step {
        let name = self.expect(operands[0], Kind::Name, "the name of an extension")?;
        self.expect(operands[1], Kind::Colon, "`:`")?;
        let (behavior, required) = match operands[2].spelling(self.names) {
            "require" => (Behavior::Enable, true),
            "enable" => (Behavior::Enable, false),
            "warn" => (Behavior::Warn, false),
            "disable" => (Behavior::Disable, false),
            _ => return Err(self.expected("`require`, `enable`, `warn` or `disable`", operands[2])),
        };
        self.expect_end(operands[3])?;
        let text = self.names.text(name.symbol);
        let extension = self.settings.extension(text);
        if text == "all" && behavior == Behavior::Enable {
            return Err(self.error(operands[2], "`#extension all` takes only `warn` or `disable`"));
        }
        let line = |extension| ExtensionLine { at: self.output.len() as u32, extension, behavior };
        if text == "all" && behavior == Behavior::Warn {
            let all = Extension::all().filter(|it| it.is_among_all());
            let allowed = all.filter_map(|it| self.settings.extension(it.name()));
            self.extensions.extend(allowed.map(|it| line(Some(it))));
            return Ok(());
        }
        if extension.is_some() || text == "all" {
            self.extensions.push(line(extension));
            return Ok(());
        }
        // Build systems search for these very words to learn what the compiler can do.
        let message = format!("extension not supported: {text}");
        let diagnostic =
            if required { Diagnostic::error(message) } else { Diagnostic::warning(message) };
        if Extension::from_name(text).is_some() {
            self.report(name, diagnostic.note("the settings switch it off"));
            return Ok(());
        }
        // All of these names are long and alike, so only one that differs by a letter or so is a
        // likely slip.
        let known =
            Extension::all().map(Extension::name).filter(|known| is_one_slip_from(known, text));
        self.report(name, diagnostic.suggest(text, known));
        Ok(())
    }

    fn pragma(&mut self, line: &[Token]) -> Step {
        let operands = &line[2..];
        match operands[0].spelling(self.names) {
            "once" => return self.expect_end(operands[1]).map(|()| self.include_once(operands[0])),
            "shader_stage" => self.shader_stage(&operands[1..])?,
            _ => {
                let text: String =
                    operands.iter().map(|token| token.spelling(self.names)).collect();
                self.charge_directive(line[0], text.len())?;
                self.pragmas.push((self.output.len() as u32, text));
            }
        }
        self.keep(line);
        Ok(())
    }

    fn shader_stage(&mut self, operands: &[Token]) -> Step {
        self.expect(operands[0], Kind::LeftParen, "`(`")?;
        let word = operands[1];
        let Some(stage) = Stage::from_name(word.spelling(self.names)) else {
            return Err(self.expected("a stage such as `vertex`, `fragment` or `compute`", word));
        };
        self.expect(operands[2], Kind::RightParen, "`)`")?;
        self.expect_end(operands[3])?;
        if let Some((earlier, at)) = self.stage_pragma.replace((stage, word))
            && earlier != stage
        {
            let error = Diagnostic::error(format!("the shader is already a {earlier} shader"));
            return Err(self.report(word, error.related(self.sources.place(at, at), "said here")));
        }
        self.stage = self.settings.stage.or(Some(stage));
        Ok(())
    }

    pub(super) fn final_stage(&mut self) -> Step<Stage> {
        match (self.stage, self.mode) {
            (Some(stage), _) => Ok(stage),
            (None, Mode::List) => Ok(Stage::Vertex),
            (None, Mode::Compile) => {
                let help = "end the file's name in `.vert`, `.frag`, `.comp` or the like, or add a \
                            line such as `#pragma shader_stage(fragment)`";
                Err(self.report(
                    Token::START,
                    Diagnostic::error("the shader's stage is not known").help(help),
                ))
            }
        }
    }

    /// `#line number`, `#line number source-number` or `#line number "file"`.
    fn renumber(&mut self, cursor: &mut Cursor<'_>, operands: &[Token]) -> Step {
        let directive = operands[operands.len() - 1];
        let operands = self.expand_operands(cursor, operands)?;
        let mut rest = &operands[..];
        let number = self.evaluate(&mut rest)?;
        let file = match rest[0].kind {
            Kind::EndOfLine => self.file_macro(cursor),
            Kind::String => spell(rest.split_off(..1).unwrap_or_default(), self.names),
            _ => self.evaluate(&mut rest)?.to_string(),
        };
        self.expect_end(rest[0])?;
        self.charge_directive(directive, file.len())?;
        // Before GLSL 3.30, the number is that of the directive's own line.
        let numbered_line =
            directive.line + u32::from(self.version.es || self.version.number >= 330);
        cursor.renumbering = Some(self.sources.renumberings.len());
        let shift = i64::from(number) - i64::from(numbered_line);
        self.sources.renumberings.push(Renumbering { directive, shift, file });
        Ok(())
    }
}

/// Whether the names agree but for at most two neighbouring characters.
fn is_one_slip_from(a: &str, b: &str) -> bool {
    let same = |pair: &(u8, u8)| pair.0.eq_ignore_ascii_case(&pair.1);
    let front = a.bytes().zip(b.bytes()).take_while(same).count();
    let back = a.bytes().rev().zip(b.bytes().rev()).take_while(same).count();
    front + back + 2 >= a.len().max(b.len())
}

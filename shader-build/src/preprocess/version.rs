//! The `#version` line.

use super::cursor::Cursor;
use super::lexer::Lexed;
use super::scan::{Failed, Mode, Preprocessor, Step};
use super::token::{Kind, Token};
use crate::language::{Extension, Version};
use crate::source::diagnostic::Diagnostic;

impl Preprocessor<'_> {
    /// Settles the version from the start of the main file and the options.
    pub(super) fn read_version(&mut self, cursor: &mut Cursor<'_>) -> Step {
        let declared = if self.is_version(cursor, 0) {
            let line = cursor.line(self.names);
            Some(self.version_line(&line)?)
        } else {
            None
        };
        let declared = declared.or(self.settings.default_version.map(|it| (it, Token::START)));
        let (version, at) = match (self.settings.version, declared) {
            (Some(forced), Some((declared, at))) if forced != declared => {
                self.report(
                    at,
                    Diagnostic::warning(format!("the options force `#version {}`", spell(forced))),
                );
                (forced, at)
            }
            (_, Some(declared)) => declared,
            (Some(forced), None) => (forced, Token::START),
            // A file that is only ever included can still be listed.
            (None, None) if self.mode == Mode::List => return Ok(()),
            (None, None) => return Err(self.missing_version(cursor)),
        };
        self.version = version;
        if self.mode == Mode::List {
            let text = self.names.intern(&format!("version {}", spell(version)));
            let at = Token { spaced: false, ..at };
            let word = Token { kind: Kind::Name, symbol: text, ..at };
            self.keep(&[
                Token { kind: Kind::Directive, ..at },
                word,
                Token { kind: Kind::EndOfLine, ..at },
            ]);
        }
        if version.is_for_vulkan() {
            return Ok(());
        }
        let error = Diagnostic::error(format!(
            "`#version {}` cannot be compiled for Vulkan",
            spell(version)
        ));
        Err(self.report(at, error.help(Version::FOR_VULKAN)))
    }

    /// Refuses a `//` comment that ends with a backslash before GLSL 4.20. The lexer continues it
    /// on the next line, where those versions would compile that line.
    pub(super) fn check_continued_comment(&mut self, lexed: &Lexed, origin: u32) {
        if let Some(comment) = lexed.continued_comment
            && !self.version.es
            && self.version.number < 420
            && !self
                .extensions
                .iter()
                .any(|line| line.extension == Some(Extension::ARB_shading_language_420pack))
        {
            let message = "this comment ends with `\\`, which hides the next line only from \
                           `#version 420` on";
            self.report(
                Token { origin, ..comment },
                Diagnostic::error(message).help("remove the backslash"),
            );
        }
    }

    fn is_version(&self, cursor: &Cursor<'_>, at: usize) -> bool {
        matches!(cursor.tokens[at].kind, Kind::Directive)
            && cursor.tokens[at + 1].spelling(self.names) == "version"
    }

    fn version_line(&mut self, line: &[Token]) -> Step<(Version, Token)> {
        let Ok(number) = line[2].spelling(self.names).parse() else {
            return Err(self.expected("a version number such as 450", line[2]));
        };
        let profile = line[3];
        let es = match profile.spelling(self.names) {
            "" => return Ok((Version { number, es: false }, line[2])),
            "es" => true,
            "core" if number >= 150 => false,
            "core" => return Err(self.error(profile, "versions before 150 have no profiles")),
            "compatibility" => {
                return Err(self.error(profile, "Vulkan has no compatibility profile"));
            }
            _ => return Err(self.expected("`core`, `es` or the end of the line", profile)),
        };
        self.expect_end(line[4])?;
        Ok((Version { number, es }, line[2]))
    }

    fn missing_version(&mut self, cursor: &Cursor<'_>) -> Failed {
        let first = cursor.tokens[0];
        if first.kind == Kind::Invalid {
            return self.expected("`#version`", first);
        }
        if let Some(late) = (0..cursor.tokens.len()).find(|&at| self.is_version(cursor, at)) {
            return self.error(cursor.tokens[late + 1], "only comments may come before `#version`");
        }
        let error = Diagnostic::error("the shader has no `#version` line");
        self.report(first, error.help("start the file with `#version 460`"))
    }
}

fn spell(version: Version) -> String {
    format!("{}{}", version.number, if version.es { " es" } else { "" })
}

//! The preprocessor's state, and its walk through a file.

use super::arguments::Argument;
use super::cursor::Cursor;
use super::define::Macro;
use super::include::Includes;
use super::lexer::{self, Lexed};
use super::pending::Pending;
use super::sources::{DEFINES_FILE, MAIN_FILE, Origin, Sources};
use super::token::{Kind, Token};
use super::{ExtensionLine, Include, Preprocessed, Resolver, Settings};
use crate::language::{Stage, Version};
use crate::source::diagnostic::Diagnostic;
use crate::source::limits;
use crate::source::names::{Names, Symbol};

/// An error has been reported, and the directive or macro call at hand is given up.
pub(super) struct Failed;

pub(super) type Step<T = ()> = Result<T, Failed>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Compile,
    /// Keeps the directives that a compiler needs among the tokens, and needs no stage.
    List,
}

pub(super) struct Preprocessor<'a> {
    pub mode: Mode,
    pub settings: Settings<'a>,
    pub names: &'a mut Names,
    diagnostics: &'a mut Vec<Diagnostic>,
    errors: usize,
    /// The errors and warnings so far, with those that were left out.
    pub reported: usize,
    /// Set by an error after which nothing more is read.
    pub halted: bool,
    pub sources: Sources,
    pub includes: Includes<'a>,
    pub version: Version,
    pub stage: Option<Stage>,
    pub stage_pragma: Option<(Stage, Token)>,
    pub extensions: Vec<ExtensionLine>,
    pub pragmas: Vec<(u32, String)>,
    pub output: Vec<Token>,
    /// Every macro that was ever defined. [`Sources::definitions`] has the same indices.
    pub macros: Vec<Macro>,
    /// Whether each symbol is a macro, as far as that has been looked up.
    pub macro_states: Vec<MacroState>,
    pub pending: Pending,
    /// Of the calls that are being replaced, the innermost last.
    pub arguments: Vec<Argument>,
    /// The spelling that `##` made last.
    pub pasted: String,
    /// What the call at hand has taken from the file, or made with `#` and `##`, in order.
    pub interned: Vec<Symbol>,
    pub argument_depth: usize,
    pub macro_tokens: usize,
    directive_tokens: usize,
}

#[derive(Clone, Copy)]
pub(super) enum MacroState {
    /// Not looked up among the predefined macros yet.
    Unknown,
    Undefined,
    Predefined,
    /// By a `#define`. An index into [`Preprocessor::macros`].
    Defined(u32),
}

impl MacroState {
    #[inline(always)]
    pub fn of(symbol: Symbol, states: &[Self]) -> Self {
        if (symbol.0 as usize) < states.len() { states[symbol.0 as usize] } else { Self::Unknown }
    }

    /// The first token from `at` on that may be a macro, or else `end`.
    #[inline(always)]
    pub fn plain_end(tokens: &[Token], mut at: usize, end: usize, states: &[Self]) -> usize {
        while at < end
            && (!matches!(tokens[at].kind, Kind::Name)
                || matches!(Self::of(tokens[at].symbol, states), Self::Undefined))
        {
            at += 1;
        }
        at
    }
}

impl<'a> Preprocessor<'a> {
    pub fn new(
        main: Include,
        mode: Mode,
        settings: Settings<'a>,
        resolver: Resolver<'a>,
        names: &'a mut Names,
        diagnostics: &'a mut Vec<Diagnostic>,
    ) -> Self {
        Self {
            mode,
            settings,
            names,
            diagnostics,
            errors: 0,
            reported: 0,
            halted: false,
            includes: Includes::new(resolver),
            version: Version { number: 450, es: false },
            stage: settings.stage.or_else(|| Stage::from_file_name(main.name())),
            sources: Sources {
                files: vec![super::predefined::defines_file(settings.defines), main],
                origins: vec![Origin::File { file: MAIN_FILE, path: None }],
                definitions: Vec::new(),
                renumberings: Vec::new(),
            },
            stage_pragma: None,
            extensions: Vec::new(),
            pragmas: Vec::new(),
            output: Vec::new(),
            macros: Vec::new(),
            macro_states: Vec::new(),
            pending: Pending::default(),
            arguments: Vec::new(),
            pasted: String::new(),
            interned: Vec::new(),
            argument_depth: 0,
            macro_tokens: 0,
            directive_tokens: 0,
        }
    }

    pub fn run(mut self) -> Option<Preprocessed> {
        let main = self.sources.files[MAIN_FILE as usize].clone();
        let lexed = lexer::lex(main.text(), self.names);
        let mut cursor = Cursor::new(&lexed, 0);
        self.output.reserve(lexed.tokens.len());
        self.check_lexed(&lexed, &cursor).ok()?;
        self.read_version(&mut cursor).ok()?;
        if !self.settings.defines.is_empty() {
            let origin = self.sources.add_origin(Origin::File { file: DEFINES_FILE, path: None });
            let defines = lexer::lex(self.sources.files[DEFINES_FILE as usize].text(), self.names);
            self.read_file(&defines, Cursor::new(&defines, origin));
        }
        self.read(&mut cursor);
        self.check_continued_comment(&lexed, 0);
        self.check_bytes();
        self.output.push(cursor.token(lexed.tokens.len() - 1, self.names));
        let stage = if self.errors == 0 { self.final_stage().ok()? } else { return None };
        let macro_values = self.macro_values(&mut cursor);
        let main_comments = lexed.comments;
        let Self { version, extensions, pragmas, output: tokens, sources, .. } = self;
        Some(Preprocessed {
            stage,
            version,
            extensions,
            pragmas,
            tokens,
            macro_values,
            main_comments,
            sources,
        })
    }

    pub fn read_file(&mut self, lexed: &Lexed, mut cursor: Cursor<'_>) {
        if self.check_lexed(lexed, &cursor).is_ok() {
            self.read(&mut cursor);
            self.check_continued_comment(lexed, cursor.origin);
        }
    }

    fn check_lexed(&mut self, lexed: &Lexed, cursor: &Cursor<'_>) -> Step {
        let Some(problem) = &lexed.problem else { return Ok(()) };
        let end = cursor.token(lexed.tokens.len() - 1, self.names);
        Err(self.halt(end, problem.clone()))
    }

    fn read(&mut self, cursor: &mut Cursor<'_>) {
        while !self.halted {
            let token = cursor.token(cursor.at, self.names);
            // A failed step has reported its error, and reading goes on behind it.
            let _ = match token.kind {
                Kind::End => return self.end_file(cursor),
                Kind::Directive => self.directive(cursor),
                Kind::Name if !matches!(self.macro_state(token.symbol), MacroState::Undefined) => {
                    cursor.at += 1;
                    self.expand_from_file(cursor, token)
                }
                _ => {
                    self.output.push(token);
                    cursor.at += 1;
                    continue;
                }
            };
        }
    }

    fn end_file(&mut self, cursor: &Cursor<'_>) {
        if let Some(open) = cursor.conditionals.last() {
            let message =
                format!("this `#{}` has no `#endif` in its file", open.word.spelling(self.names));
            self.error(open.word, message);
        }
        if self.output.len() > limits::TOKENS {
            self.halt_at_limit(
                self.output[limits::TOKENS],
                "the shader has",
                limits::TOKENS,
                "tokens",
            );
        }
    }

    /// Macros and includes can repeat a long token, which costs later phases its length each time.
    fn check_bytes(&mut self) {
        let longest = self.names.longest().max(Kind::ShiftLeftAssign.mark().len());
        if self.output.len() <= limits::SHADER_BYTES / longest {
            return;
        }
        let mut bytes = 0;
        for &token in &self.output {
            bytes += token.spelling(self.names).len();
            if bytes > limits::SHADER_BYTES {
                let limit = limits::SHADER_BYTES >> 20;
                self.halt(
                    token,
                    format!("the preprocessed shader is larger than the limit of {limit} MiB"),
                );
                return;
            }
        }
    }

    pub fn take_line(&mut self, cursor: &mut Cursor<'_>) -> Step<Vec<Token>> {
        let line = cursor.line(self.names);
        self.charge_directive(line[0], line.len())?;
        Ok(line)
    }

    /// Counts directives against their limit, which files that include each other many times can
    /// reach.
    pub fn charge_directive(&mut self, at: Token, tokens: usize) -> Step {
        self.directive_tokens += tokens;
        if self.directive_tokens <= limits::DIRECTIVE_TOKENS {
            return Ok(());
        }
        Err(self.halt_at_limit(at, "the directives have", limits::DIRECTIVE_TOKENS, "tokens"))
    }

    pub fn report(&mut self, at: Token, diagnostic: Diagnostic) -> Failed {
        self.reported += 1;
        if self.halted {
            return Failed;
        }
        if diagnostic.is_error() {
            self.errors += 1;
            self.halted |= self.errors >= limits::DIAGNOSTICS;
        } else if self.diagnostics.len() - self.errors >= limits::DIAGNOSTICS {
            return Failed;
        }
        self.diagnostics.push(self.sources.locate(diagnostic, at, at));
        Failed
    }

    pub fn error(&mut self, at: Token, message: impl Into<String>) -> Failed {
        self.report(at, Diagnostic::error(message))
    }

    /// Reports an error that would make nonsense of whatever follows.
    pub fn halt(&mut self, at: Token, message: String) -> Failed {
        self.halt_with(at, Diagnostic::error(message))
    }

    /// `subject` ends with its verb.
    #[cold]
    pub fn halt_at_limit(&mut self, at: Token, subject: &str, limit: usize, unit: &str) -> Failed {
        self.halt(at, format!("{subject} more than the limit of {limit} {unit}"))
    }

    pub fn halt_with(&mut self, at: Token, error: Diagnostic) -> Failed {
        self.report(at, error);
        self.halted = true;
        Failed
    }

    pub fn expected(&mut self, what: &str, found: Token) -> Failed {
        self.error(found, format!("expected {what}, found {}", found.describe(self.names)))
    }

    /// Checks that `token` is of the kind that `what` describes.
    pub fn expect(&mut self, token: Token, kind: Kind, what: &str) -> Step<Token> {
        if token.kind == kind { Ok(token) } else { Err(self.expected(what, token)) }
    }

    pub fn expect_end(&mut self, token: Token) -> Step {
        self.expect(token, Kind::EndOfLine, "the end of the directive").map(drop)
    }
}

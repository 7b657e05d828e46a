//! `#define` and `#undef`.

use std::rc::Rc;

use super::replay::Site;
use super::scan::{MacroState, Preprocessor, Step};
use super::sources::{DEFINES_FILE, MAIN_FILE};
use super::token::{Kind, Token};
use crate::language::Extension;
use crate::source::diagnostic::Diagnostic;
use crate::source::limits;
use crate::source::names::Symbol;

pub(super) struct Macro {
    pub definition: Rc<Definition>,
    /// `None` unless an included file defines it.
    pub site: Option<Site>,
    /// Whether its own expansion is being rescanned.
    pub active: bool,
}

pub(super) struct Definition {
    /// `None` if it takes no parentheses.
    pub parameters: Option<Vec<Symbol>>,
    /// `##` is never first or last here.
    pub body: Vec<Token>,
    /// The first use of each parameter that is no operand of `#` or `##`.
    pub expanded_parameters: Vec<Token>,
}

impl Definition {
    fn new(parameters: Option<Vec<Symbol>>, body: Vec<Token>) -> Self {
        let mut expanded_parameters = Vec::new();
        let mut is_listed = [false; limits::MACRO_PARAMETERS];
        let tokens = if parameters.is_some() { body.as_slice() } else { &[] };
        let mut at = 0;
        while at < tokens.len() {
            let Token { kind, symbol, .. } = tokens[at];
            if let Kind::Parameter = kind
                && !is_listed[symbol.0 as usize]
                && !(at > 0 && matches!(tokens[at - 1].kind, Kind::Hash | Kind::Paste))
                && !(at + 1 < tokens.len() && matches!(tokens[at + 1].kind, Kind::Paste))
            {
                is_listed[symbol.0 as usize] = true;
                expanded_parameters.push(tokens[at]);
            }
            at += 1;
        }
        Self { parameters, body, expanded_parameters }
    }

    /// C's rule for a harmless redefinition: the same tokens, with white space between the same
    /// ones.
    fn is_same(&self, other: &Self) -> bool {
        let same =
            |(a, b): (&Token, &Token)| (a.kind, a.symbol, a.spaced) == (b.kind, b.symbol, b.spaced);
        self.parameters == other.parameters
            && self.body.len() == other.body.len()
            && self.body.iter().zip(&other.body[..]).all(same)
    }
}

impl Preprocessor<'_> {
    /// The body is kept where the line was.
    pub(super) fn define(&mut self, mut line: Vec<Token>) -> Step {
        let name = self.definable(line[2])?;
        let mut rest = &line[3..];
        let takes_arguments = matches!(rest[0], Token { kind: Kind::LeftParen, spaced: false, .. });
        let parameters = if takes_arguments { Some(self.parameters(&mut rest)?) } else { None };
        let body = line.len() - rest.len()..line.len() - 1;
        line.copy_within(body.clone(), 0);
        line.truncate(body.len());
        self.mark_body(&mut line, parameters.as_deref().unwrap_or_default())?;
        let new = Definition::new(parameters, line);
        // Of two defines of the caller's, the later one wins. They are read before all others.
        if let MacroState::Defined(old) = self.macro_state(name.symbol)
            && self.sources.file_index(name) != DEFINES_FILE
        {
            if self.macros[old as usize].definition.is_same(&new) {
                return Ok(());
            }
            let earlier = self.sources.definitions[old as usize];
            let text = self.names.text(name.symbol);
            let error =
                Diagnostic::error(format!("the macro `{text}` is already defined differently"))
                    .related(self.sources.place(earlier, earlier), "the earlier definition")
                    .help(format!(
                        "put `#undef {text}` before this line, or `#ifndef {text}` around it"
                    ));
            return Err(self.report(name, error));
        }
        self.set_macro_state(name.symbol, MacroState::Defined(self.macros.len() as u32));
        let file = self.sources.file_index(name);
        let site = (file > MAIN_FILE)
            .then(|| Site { file: self.sources.files[file as usize].serial(), line: name.line });
        self.macros.push(Macro { definition: Rc::new(new), site, active: false });
        self.sources.definitions.push(name);
        Ok(())
    }

    pub(super) fn undefine(&mut self, operands: &[Token]) -> Step {
        let name = self.definable(operands[0])?;
        self.set_macro_state(name.symbol, MacroState::Undefined);
        self.expect_end(operands[1])
    }

    fn definable(&mut self, name: Token) -> Step<Token> {
        self.expect(name, Kind::Name, "the name of a macro")?;
        let text = self.names.text(name.symbol);
        let reason = match text.as_bytes() {
            [b'G', b'L', b'_', ..]
                if !self
                    .extensions
                    .iter()
                    .any(|line| line.extension == Some(Extension::EXT_spirv_intrinsics)) =>
            {
                "names that start with `GL_` are reserved"
            }
            b"defined" => "it is an operator",
            b"__LINE__" | b"__FILE__" | b"__VERSION__" if self.version.es => "it is predefined",
            _ => return Ok(name),
        };
        Err(self.error(name, format!("`{text}` cannot be defined or undefined: {reason}")))
    }

    /// Takes `(a, b)` from the front of `rest`.
    fn parameters(&mut self, rest: &mut &[Token]) -> Step<Vec<Symbol>> {
        let mut parameters = Vec::new();
        if let [_, Token { kind: Kind::RightParen, .. }, after @ ..] = rest {
            *rest = after;
            return Ok(parameters);
        }
        loop {
            if rest[1].kind == Kind::Dot {
                return Err(
                    self.error(rest[1], "GLSL has no macros with a variable number of arguments")
                );
            }
            let name = self.expect(rest[1], Kind::Name, "the name of a parameter")?;
            if parameters.contains(&name.symbol) {
                return Err(self
                    .error(name, format!("{} is already a parameter", name.describe(self.names))));
            }
            if parameters.len() == limits::MACRO_PARAMETERS {
                let limit = limits::MACRO_PARAMETERS;
                return Err(self.error(
                    name,
                    format!("the macro has more than the limit of {limit} parameters"),
                ));
            }
            parameters.push(name.symbol);
            *rest = &rest[2..];
            if rest[0].kind != Kind::Comma {
                self.expect(rest[0], Kind::RightParen, "`,` or `)`")?;
                *rest = &rest[1..];
                return Ok(parameters);
            }
        }
    }

    fn mark_body(&mut self, body: &mut [Token], parameters: &[Symbol]) -> Step {
        if let [paste @ Token { kind: Kind::Paste, .. }, ..]
        | [.., paste @ Token { kind: Kind::Paste, .. }] = body
        {
            return Err(self.error(*paste, "`##` needs a token on each side"));
        }
        for token in &mut *body {
            if let Kind::Name = token.kind
                && let Some(position) =
                    parameters.iter().position(|parameter| parameter.0 == token.symbol.0)
            {
                (token.kind, token.symbol) = (Kind::Parameter, Symbol(position as u32));
            }
        }
        if let Some(first) = body.first_mut() {
            first.spaced = false;
        }
        Ok(())
    }
}

//! `#include` and `#pragma once`.

use std::cell::Cell;
use std::rc::Rc;

use super::cursor::{Cursor, Translation};
use super::scan::{Preprocessor, Step};
use super::sources::{MAIN_FILE, Origin};
use super::token::{Kind, Token, spell};
use super::{Include, IncludeRequest, Resolver};
use crate::source::diagnostic::Diagnostic;
use crate::source::limits;
use crate::source::names::{Names, Symbol};

/// The room that the output gets at the first `#include`. Untouched pages cost nothing, and having
/// seen a block of this size, glibc stops returning the heap to the system after every shader.
const EXPECTED_TOKENS: usize = 1 << 17;

/// The shader's symbol for each of a file's own, as far as they have been read.
type Symbols = Rc<[Cell<Option<Symbol>>]>;

pub(super) struct Includes<'a> {
    resolver: Resolver<'a>,
    /// The names of the files, in the order of `Sources::files` from the main file on. Made by the
    /// first `#include`.
    file_names: Option<Names>,
    /// By file index, as far as needed.
    symbols: Vec<Option<Symbols>>,
    /// The identities of the files whose `#pragma once` has been read.
    read_once: Option<Names>,
    depth: usize,
    count: usize,
}

impl<'a> Includes<'a> {
    pub fn new(resolver: Resolver<'a>) -> Self {
        Self {
            resolver,
            file_names: None,
            symbols: Vec::new(),
            read_once: None,
            depth: 0,
            count: 0,
        }
    }

    fn symbols(&mut self, file: u32) -> &mut Option<Symbols> {
        self.symbols.resize(self.symbols.len().max(file as usize + 1), None);
        &mut self.symbols[file as usize]
    }
}

impl Preprocessor<'_> {
    pub(super) fn include(&mut self, cursor: &mut Cursor<'_>, operands: &[Token]) -> Step {
        let at = operands[0];
        self.output.reserve_exact(EXPECTED_TOKENS.saturating_sub(self.output.len()));
        let file = self.resolve(cursor, operands)?;
        let index = self.file_index(file);
        let file = self.sources.files[index as usize].clone();
        if self.includes.read_once.as_ref().is_some_and(|it| it.contains(file.identity())) {
            return Ok(());
        }
        if self.includes.depth >= limits::INCLUDE_DEPTH {
            let limit = limits::INCLUDE_DEPTH;
            let message = format!("includes are nested deeper than the limit of {limit}");
            let help = "a file that includes itself needs `#pragma once`";
            return Err(self.halt_with(at, Diagnostic::error(message).help(help)));
        }
        let (lexed, own) = file.lexed();
        let unknown = || vec![Cell::new(None); own.len()].into();
        let symbols = self.includes.symbols(index).get_or_insert_with(unknown).clone();
        let origin = self.sources.add_origin(Origin::File { file: index, path: Some(at) });
        self.includes.depth += 1;
        let mut cursor = Cursor::new(lexed, origin);
        cursor.translation = Some(Translation { from: own, to: &symbols });
        cursor.shared_file = file.note_inclusion().then_some(&file);
        self.read_file(lexed, cursor);
        self.includes.depth -= 1;
        Ok(())
    }

    pub(super) fn include_once(&mut self, at: Token) {
        self.includes.read_once.get_or_insert_default().intern(self.sources.file(at).identity());
    }

    fn resolve(&mut self, cursor: &mut Cursor<'_>, operands: &[Token]) -> Step<Include> {
        let at = operands[0];
        self.includes.count += 1;
        if self.includes.count > limits::INCLUDES {
            return Err(self.halt_at_limit(at, "the shader has", limits::INCLUDES, "includes"));
        }
        let operands = self.expand_operands(cursor, operands)?;
        let length = match operands[0].kind {
            Kind::Path | Kind::String => Some(1),
            Kind::Less => {
                let mut tokens = operands.iter().take(limits::WORD_BYTES);
                tokens.position(|token| token.kind == Kind::Greater).map(|close| close + 1)
            }
            _ => None,
        };
        let Some(length) = length else {
            return Err(self.expected("a path in `\"\"` or `<>`", operands[0]));
        };
        self.expect_end(operands[length])?;
        let written = spell(&operands[..length], self.names);
        let path = written[1..written.len() - 1].replace('\\', "/");
        let from = self.sources.file(at).name();
        let found = (self.includes.resolver)(&IncludeRequest {
            path: &path,
            quoted: written.starts_with('"'),
            from,
        });
        found.map_err(|reason| {
            let mut parts = reason.split("\nhelp: ");
            let reason = parts.next().unwrap_or_default();
            let error = Diagnostic::error(format!("cannot include {written}: {reason}"));
            // Without the file, most of what follows would be reported as well.
            self.halt_with(at, parts.fold(error, Diagnostic::help))
        })
    }

    /// The index in `Sources::files` of the file with this name, which is added if it is new.
    fn file_index(&mut self, file: Include) -> u32 {
        let files = &mut self.sources.files;
        let names = self.includes.file_names.get_or_insert_default();
        names.intern(files[MAIN_FILE as usize].name());
        let index = MAIN_FILE + names.intern(file.name()).0;
        if index as usize == files.len() {
            files.push(file);
        }
        index
    }
}

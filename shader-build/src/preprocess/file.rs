//! Source files, as the include callback hands them over.

use std::any::Any;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, RwLock};

use super::lexer::{self, Lexed};
use super::replay::Recordings;
use crate::source::diagnostic::Lines;
use crate::source::names::Names;

/// An `#include` line, as the include callback sees it.
#[derive(Debug)]
#[non_exhaustive]
pub struct IncludeRequest<'a> {
    /// The text between the quotes or angle brackets, with forward slashes.
    pub path: &'a str,
    /// Whether it stood in quotes, which search beside the including file first.
    pub quoted: bool,
    /// The name of the including file.
    pub from: &'a str,
}

/// A file that the include callback found.
///
/// Clones are cheap and share their tokens: a callback that keeps the value and returns clones of
/// it has the file lexed once, however many shaders and threads include it. Those shaders also
/// share most of their macro expansion and parsing.
#[derive(Clone)]
pub struct Include(Arc<File>);

struct File {
    name: Box<str>,
    /// The same for every name that leads to this file.
    identity: Box<str>,
    text: Box<str>,
    /// The tokens' symbols belong to these names, not to any shader's.
    lexed: OnceLock<(Lexed, Names)>,
    lines: OnceLock<Lines>,
    /// The offset of each byte that is not the first of its character.
    continuation_bytes: OnceLock<Vec<usize>>,
    serial: usize,
    has_been_included: AtomicBool,
    recordings: OnceLock<RwLock<Recordings>>,
    /// See [`super::Preprocessed::shared`].
    shared: OnceLock<AssertUnwindSafe<Box<dyn Any + Send + Sync>>>,
}

impl Include {
    /// `name` is shown in messages and identifies the file for `#pragma once`.
    pub fn new(name: &str, text: &str) -> Self {
        Self::with_identity(name, name, text)
    }

    /// A file that other names may lead to as well. `#pragma once` goes by `identity`.
    pub(crate) fn with_identity(name: &str, identity: &str, text: &str) -> Self {
        static FILES_MADE: AtomicUsize = AtomicUsize::new(0);
        Self(Arc::new(File {
            name: name.into(),
            identity: identity.into(),
            text: text.into(),
            lexed: OnceLock::new(),
            lines: OnceLock::new(),
            continuation_bytes: OnceLock::new(),
            serial: FILES_MADE.fetch_add(1, Ordering::Relaxed),
            has_been_included: AtomicBool::new(false),
            recordings: OnceLock::new(),
            shared: OnceLock::new(),
        }))
    }

    pub(crate) fn name(&self) -> &str {
        &self.0.name
    }

    pub(super) fn identity(&self) -> &str {
        &self.0.identity
    }

    pub(crate) fn text(&self) -> &str {
        &self.0.text
    }

    pub(super) fn lexed(&self) -> &(Lexed, Names) {
        self.0.lexed.get_or_init(|| {
            let mut names = Names::default();
            (lexer::lex(self.text(), &mut names), names)
        })
    }

    /// Tells this file from all others, also from an edited one of the same name.
    pub(super) fn serial(&self) -> usize {
        self.0.serial
    }

    /// Says whether it has been included before.
    pub(super) fn note_inclusion(&self) -> bool {
        self.0.has_been_included.swap(true, Ordering::Relaxed)
    }

    pub(super) fn recordings(&self) -> &RwLock<Recordings> {
        self.0.recordings.get_or_init(RwLock::default)
    }

    /// `None` if another type has been asked for before.
    pub(super) fn shared<T: Any + Default + Send + Sync>(&self) -> Option<&T> {
        self.0.shared.get_or_init(|| AssertUnwindSafe(Box::new(T::default()))).0.downcast_ref()
    }

    pub(super) fn lines(&self) -> &Lines {
        self.0.lines.get_or_init(|| Lines::new(self.text()))
    }

    /// How many characters the first `bytes` bytes of a line hold. It searches instead of counting,
    /// because one long line may be asked about for each of its statements.
    pub(super) fn characters(&self, line: u32, bytes: u32) -> u32 {
        let text = self.text();
        let offsets = self.0.continuation_bytes.get_or_init(|| {
            if text.is_ascii() {
                return Vec::new();
            }
            (0..text.len()).filter(|&offset| !text.is_char_boundary(offset)).collect()
        });
        if offsets.is_empty() {
            return bytes;
        }
        let start = self.lines().start(text, line);
        let before = |end: usize| offsets.partition_point(|&offset| offset < end);
        bytes - (before(start + bytes as usize) - before(start)) as u32
    }
}

impl std::fmt::Debug for Include {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Include").field(&self.name()).finish()
    }
}

//! Shares the macro calls of an included file between the shaders that include it.
//!
//! What a call expands to depends only on the file's tokens from there on, and on which `#define`
//! line is in force for each name that it meets. A recording holds those names with the result.
//! Another shader takes the result if its names agree, and is then in the very state in which
//! expanding would have left it.

use std::sync::PoisonError;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Include;
use super::cursor::Cursor;
use super::scan::{MacroState, Preprocessor, Step};
use super::sources::Origin;
use super::token::{Kind, Token};
use crate::source::limits;
use crate::source::names::{Names, Symbol};

/// A call that copies fewer tokens is expanded as quickly as it is replayed.
const FEWEST_TOKENS: usize = 16;
const MOST_FOR_ONE_CALL: usize = 8;
/// The tokens that were copied for all of a file's recordings, which bounds their size.
const MOST_TOKENS: usize = 1 << 20;

/// A `#define` line of an included file.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Site {
    /// See [`Include::serial`].
    pub file: usize,
    pub line: u32,
}

/// Those of one file.
#[derive(Default)]
pub(super) struct Recordings {
    names: Names,
    /// By the index of the token after the macro's name.
    calls: FxHashMap<usize, Vec<Recording>>,
    tokens: usize,
}

/// Its symbols are those of [`Recordings::names`]. Its origins count from 1, and 0 is the file's.
struct Recording {
    /// Each name that was met, and its definition if it has one.
    met: Vec<(Symbol, Option<Site>)>,
    /// See [`Preprocessor::interned`].
    interned: Vec<Symbol>,
    /// The `call` and the `outermost` of each origin.
    origins: Vec<(Token, u32)>,
    output: Vec<Token>,
    /// The index of the file's next token.
    end: usize,
    charge: usize,
}

/// How far the preprocessor had come before a call.
struct Start {
    at: usize,
    output: usize,
    origins: usize,
    macro_tokens: usize,
    reported: usize,
}

impl Preprocessor<'_> {
    /// As [`Self::expand_call`], in a file that other shaders may read too.
    pub(super) fn expand_shared(
        &mut self,
        cursor: &mut Cursor<'_>,
        file: &Include,
        name: Token,
    ) -> Step {
        let recordings = file.recordings().read().unwrap_or_else(PoisonError::into_inner);
        let earlier = recordings.calls.get(&cursor.at).map_or(&[][..], Vec::as_slice);
        for recording in earlier {
            cursor.recorded_symbols.resize(recordings.names.len(), None);
            if self.agrees(recording, &recordings.names, &mut cursor.recorded_symbols) {
                self.replay(recording, &recordings.names, cursor);
                return Ok(());
            }
        }
        let has_room = earlier.len() < MOST_FOR_ONE_CALL && recordings.tokens < MOST_TOKENS;
        drop(recordings);
        let start = Start {
            at: cursor.at,
            output: self.output.len(),
            origins: self.sources.origins.len(),
            macro_tokens: self.macro_tokens,
            reported: self.reported,
        };
        self.expand_call(cursor, name)?;
        if has_room
            && self.pending.tokens.len() >= FEWEST_TOKENS
            && self.reported == start.reported
            && let Some(met) = self.names_met(name)
        {
            let mut recordings = file.recordings().write().unwrap_or_else(PoisonError::into_inner);
            let recording = self.record(&start, met, cursor, &mut recordings.names);
            recordings.tokens += recording.charge;
            recordings.calls.entry(start.at).or_default().push(recording);
        }
        Ok(())
    }

    /// The names of the call that has just ended, all of which are still among the pending tokens.
    /// `None` if one has a meaning that no other shader can share.
    fn names_met(&mut self, name: Token) -> Option<Vec<(Symbol, Option<Site>)>> {
        let mut met = Vec::new();
        self.pending.tokens.push(name);
        let mut is_met = FxHashSet::default();
        for at in 0..self.pending.tokens.len() {
            let Token { kind: Kind::Name, symbol, .. } = self.pending.tokens[at] else { continue };
            if is_met.insert(symbol.0) {
                // The first look at such a name settles it, and a `#pragma` may yet set the stage.
                if self.names.text(symbol).starts_with("GL_") {
                    return None;
                }
                met.push((symbol, self.site(symbol)?));
            }
        }
        Some(met)
    }

    /// `Some(None)` for a name that is no macro.
    fn site(&mut self, symbol: Symbol) -> Option<Option<Site>> {
        match self.macro_state(symbol) {
            MacroState::Undefined => Some(None),
            MacroState::Defined(index) => self.macros.as_slice()[index as usize].site.map(Some),
            MacroState::Predefined | MacroState::Unknown => None,
        }
    }

    fn record(
        &self,
        start: &Start,
        mut met: Vec<(Symbol, Option<Site>)>,
        cursor: &Cursor<'_>,
        names: &mut Names,
    ) -> Recording {
        let origin = |origin: u32| {
            if origin == cursor.origin { 0 } else { origin + 1 - start.origins as u32 }
        };
        let mut translate = |symbol| names.intern(self.names.text(symbol));
        for (symbol, _) in &mut met {
            *symbol = translate(*symbol);
        }
        let mut interned = self.interned.clone();
        for symbol in &mut interned {
            *symbol = translate(*symbol);
        }
        let mut relative = |mut token: Token| {
            if token.is_spelled_by_symbol() {
                token.symbol = translate(token.symbol);
            }
            Token { origin: origin(token.origin), ..token }
        };
        let mut origins = Vec::new();
        for added in &self.sources.origins[start.origins..] {
            let Origin::Macro { call, outermost, .. } = *added else {
                unreachable!("a macro call includes no file");
            };
            origins.push((relative(call), origin(outermost)));
        }
        let mut output = self.output[start.output..].to_vec();
        for token in &mut output {
            *token = relative(*token);
        }
        let charge = self.macro_tokens - start.macro_tokens;
        Recording { met, interned, origins, output, end: cursor.at, charge }
    }

    /// It interns nothing, so that a shader's symbols do not depend on what was compiled before.
    fn agrees(&mut self, recording: &Recording, from: &Names, to: &mut [Option<Symbol>]) -> bool {
        for &(recorded, site) in &recording.met {
            let known = &mut to[recorded.0 as usize];
            if known.is_none() {
                *known = self.names.find(from.text(recorded));
            }
            let agrees = match *known {
                Some(symbol) => self.site(symbol) == Some(site),
                None => site.is_none() && !self.is_predefined(from.text(recorded)),
            };
            if !agrees {
                return false;
            }
        }
        self.macro_tokens + recording.charge <= limits::MACRO_TOKENS
    }

    fn replay(&mut self, recording: &Recording, from: &Names, cursor: &mut Cursor<'_>) {
        let to = cursor.recorded_symbols.as_mut_slice();
        let names = &mut *self.names;
        let mut translate = |recorded: Symbol| match &mut to[recorded.0 as usize] {
            Some(symbol) => *symbol,
            unknown => *unknown.insert(names.intern(from.text(recorded))),
        };
        for &recorded in &recording.interned {
            translate(recorded);
        }
        let before = self.sources.origins.len() as u32 - 1;
        let mut absolute = |token: &mut Token| {
            if token.is_spelled_by_symbol() {
                token.symbol = translate(token.symbol);
            }
            token.origin = if token.origin == 0 { cursor.origin } else { before + token.origin };
        };
        for &(mut call, outermost) in &recording.origins {
            absolute(&mut call);
            let MacroState::Defined(index) = MacroState::of(call.symbol, &self.macro_states) else {
                unreachable!("each name that was called has been found to be the same macro");
            };
            self.sources.origins.push(Origin::Macro { index, call, outermost: before + outermost });
        }
        let mut at = self.output.len();
        self.output.extend_from_slice(&recording.output);
        let output = self.output.as_mut_slice();
        while at < output.len() {
            absolute(&mut output[at]);
            at += 1;
        }
        self.macro_tokens += recording.charge;
        cursor.at = recording.end;
    }
}

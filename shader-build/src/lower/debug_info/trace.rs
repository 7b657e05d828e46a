//! What the writer of a function records for debug information.

use rustc_hash::FxHashMap;

use crate::ir::{FunctionId, VariableId};
use crate::source::diagnostic::Span;
use crate::spv::Id;

/// A step through the source that leaves no instruction.
#[derive(Clone, Copy)]
pub(in crate::lower) enum Event {
    /// A lexical scope starts at this span's first token.
    Enter(Span),
    Leave,
    Declare(VariableId),
    /// If a branch or a return comes next, this is its source.
    Reach(Span),
}

/// An event, and the instruction that came after it.
pub(in crate::lower) struct Note {
    pub event: Event,
    /// An index into the function's blocks.
    pub block: usize,
    /// An index into that block's code, not counting the function's variables.
    pub before: usize,
}

/// One function of the module. A function of the source has one for each time that it is written.
pub(in crate::lower) struct Trace {
    pub function: FunctionId,
    /// Its place among the module's functions.
    pub index: usize,
    /// In the order of the code.
    pub notes: Vec<Note>,
    /// The id of each parameter and local variable that has one.
    pub ids: FxHashMap<VariableId, Id>,
}

//! The tokens that are read before the file's next one, while a macro is expanded.
//!
//! They are a stack of runs in one vector, which only grows until the outermost macro is done. So
//! an argument is a range of it, and is expanded where it lies. A macro is active until its run has
//! been left. The name of an active macro is painted as it is read, which does the work of a hide
//! set.

use super::scan::{MacroState, Preprocessor};
use super::token::{Kind, Token};

#[derive(Default)]
pub(super) struct Pending {
    pub tokens: Vec<Token>,
    /// What is read next.
    pub run: Run,
    /// What is left of the runs that it interrupts, the innermost last.
    outer: Vec<Run>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Run {
    pub at: usize,
    pub end: usize,
    pub of: Owner,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Owner {
    /// The run is empty, and the file goes on behind it.
    #[default]
    File,
    /// An argument or a directive's operands, behind which nothing comes.
    Operand,
    /// The replacement of the macro with this index.
    Macro(u32),
}

impl Pending {
    pub fn enter(&mut self, run: Run) {
        self.outer.push(self.run);
        self.run = run;
    }
}

impl Preprocessor<'_> {
    /// Leaves the replacements that have been read, and says whether a token is pending then.
    #[inline]
    pub(super) fn has_pending(&mut self) -> bool {
        while self.pending.run.at == self.pending.run.end {
            let Owner::Macro(_) = self.pending.run.of else { return false };
            self.leave_run();
        }
        true
    }

    #[inline]
    pub(super) fn leave_run(&mut self) {
        if let Owner::Macro(index) = self.pending.run.of {
            self.macros.as_mut_slice()[index as usize].active = false;
        }
        self.pending.run = self.pending.outer.pop().expect("the file's run is never left");
    }

    /// Drops all that is pending, which is nothing unless an expansion has failed.
    pub(super) fn clear_pending(&mut self) {
        while !matches!(self.pending.run.of, Owner::File) {
            self.leave_run();
        }
        self.pending.tokens.clear();
    }

    /// Takes the token that [`Self::has_pending`] has found.
    #[inline]
    pub(super) fn take_pending(&mut self) -> Token {
        let mut token = self.pending.tokens.as_slice()[self.pending.run.at];
        self.pending.run.at += 1;
        if let Kind::Name = token.kind
            && let MacroState::Defined(index) = self.macro_state(token.symbol)
        {
            token.painted |= self.macros.as_slice()[index as usize].active;
        }
        token
    }
}

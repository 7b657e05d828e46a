//! Passes that change control flow.
//!
//! They keep the order in which lowering writes blocks: a construct is the blocks from its header
//! up to its merge block, a loop ends with its continue construct, and only a back edge leads to an
//! earlier block. Until [`tighten`], a loop's header holds nothing but phis.

pub(super) mod branches;
pub(super) mod graph;
pub(super) mod inline;
pub(super) mod selects;
pub(super) mod tighten;
pub(super) mod unroll;

//! Passes that take variables out of memory.

pub(super) mod inputs;
pub(super) mod localize;
pub(super) mod promote;
pub(super) mod split;
mod usage;

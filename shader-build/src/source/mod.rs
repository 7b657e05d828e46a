//! What every layer needs to speak of a shader's text: names, spans, limits and diagnostics; and
//! the one sort that all use.

pub(crate) mod diagnostic;
pub(crate) mod limits;
mod map;
pub(crate) mod names;
mod order;

pub(crate) use map::{Position, SourceMap};
pub(crate) use order::Order;

//! What every layer needs to speak of a shader's text: names, spans, limits and diagnostics.

pub(crate) mod diagnostic;
pub(crate) mod limits;
mod map;
pub(crate) mod names;

pub(crate) use map::{Position, SourceMap};

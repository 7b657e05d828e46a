//! What every layer needs to speak of a shader's text: names, spans, limits and diagnostics.

pub(crate) mod diagnostic;
pub(crate) mod limits;
pub(crate) mod names;

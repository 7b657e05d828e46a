//! Source-level debug information: what it says, that glslang says no more, that it changes nothing
//! else, and that the validation layer can use it.

mod content;
mod corpus;
mod fault;
mod reading;

use shader_build::{DebugInfo, Include, IncludeRequest, Options};

fn full() -> Options {
    Options::new().debug_info(DebugInfo::Full)
}

/// Compiles `source` as `a.comp`. Any `#include` gives `library`.
fn compile(source: &str, library: &str, options: &Options) -> Vec<u32> {
    let include = |request: &IncludeRequest<'_>| Ok(Include::new(request.path, library));
    let compiled = shader_build::compile("a.comp", source, options, include);
    compiled.unwrap_or_else(|error| panic!("{error}")).words
}

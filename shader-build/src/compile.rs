//! One shader through every phase. No I/O happens here or below.

use crate::reflect::Reflection;
use crate::{Diagnostic, Error, Include, IncludeRequest, Options};

/// A compiled shader.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The SPIR-V module. Its entry point is `main`.
    pub words: Vec<u32>,
    /// Everything that the shader declares.
    pub reflection: Reflection,
    /// What the compiler warns about.
    pub warnings: Vec<Diagnostic>,
}

/// Compiles one shader in memory.
///
/// `name` is shown in messages and gives the stage by its ending. `include` finds the file of each `#include` line,
/// or says why it cannot.
pub fn compile(
    name: &str,
    source: &str,
    options: &Options,
    include: impl FnMut(&IncludeRequest<'_>) -> Result<Include, String>,
) -> Result<Compiled, Error> {
    let _ = (name, source, options, include);
    Err(Error::new(Vec::new()))
}

//! Our compiler and the reference behind one call, so that a test can ask both the same question.

use std::fs;
use std::path::Path;

use shader_build::{Include, IncludeRequest, Options, Target};

use crate::tools;

/// Makes glslc write for the same Vulkan as [`compile`].
pub const GLSLC_TARGET: &str = "--target-env=vulkan1.3";

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Compiler {
    Glslc,
    Ours,
}

impl Compiler {
    /// glslc comes first: a test that fails with it has a wrong expectation.
    pub const BOTH: [Self; 2] = [Self::Glslc, Self::Ours];

    /// Compiles a file for Vulkan 1.3, and panics unless that gives valid SPIR-V.
    pub fn compile_file(self, path: &Path) -> Vec<u32> {
        let name = path.to_str().unwrap();
        let words = match self {
            Self::Glslc => tools::glslc_file(path, &[GLSLC_TARGET]),
            Self::Ours => compile(name, &fs::read_to_string(path).unwrap(), Target::Vulkan1_3),
        };
        let words = words.unwrap_or_else(|message| panic!("{self:?} refuses {name}:\n{message}"));
        tools::assert_valid(name, &words);
        words
    }
}

/// Compiles with our compiler. Includes are found beside `name`. The error is the rendered
/// diagnostics.
pub fn compile(name: &str, source: &str, target: Target) -> Result<Vec<u32>, String> {
    compile_with(name, source, &Options::new().target(target))
}

/// Like [`compile`], with any options.
pub fn compile_with(name: &str, source: &str, options: &Options) -> Result<Vec<u32>, String> {
    let include = |request: &IncludeRequest<'_>| {
        let path = Path::new(name).with_file_name(request.path);
        let text = fs::read_to_string(&path).map_err(|error| error.to_string())?;
        Ok(Include::new(path.to_str().unwrap(), &text))
    };
    let compiled = shader_build::compile(name, source, options, include);
    compiled.map(|compiled| compiled.words).map_err(|error| error.to_string())
}

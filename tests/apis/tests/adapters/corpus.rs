//! The project's own shaders, as inputs for tests that hold for any shader.

use std::path::{Path, PathBuf};

use shader_build::{Compiled, Error, Options, SourceFiles, Stage, Target};

const FIXTURES: &str = "tests/fixtures";
const FOLDERS: [&str; 3] = ["shaders", "tests/bench/uber", FIXTURES];

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

pub fn compile(path: &Path, target: Target) -> Result<Compiled, Error> {
    SourceFiles::new().compile_file(path, &Options::new().target(target))
}

/// Each shader that compiles for Vulkan, with the result. Some fixtures are meant not to, and a
/// test of the `mutants` tool checks which.
pub fn valid_shaders() -> Vec<(PathBuf, Compiled)> {
    let root = glob::Pattern::escape(repository().to_str().unwrap());
    let mut shaders = Vec::new();
    for folder in FOLDERS {
        for path in glob::glob(&format!("{root}/{folder}/**/*.*")).unwrap().map(Result::unwrap) {
            if path.extension().and_then(|ending| Stage::from_name(ending.to_str()?)).is_none() {
                continue;
            }
            match compile(&path, Target::Auto) {
                Ok(compiled) => shaders.push((path, compiled)),
                Err(error) => assert!(folder == FIXTURES, "{error}"),
            }
        }
    }
    shaders
}

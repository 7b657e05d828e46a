//! SPIR-V from other compilers.

mod damage;
mod facts;
mod habits;
mod packages;
mod source;

use std::fs;
use std::path::{Path, PathBuf};

use shader_build::reflect::Reflection;
use shader_build::{Compiled, Options, SourceFiles, Stage, Target};
use shader_tests::{fixture, tools};

/// The reflection of each entry point, after the file has been linked and its Rust generated.
fn read(words: &[u32]) -> Result<Vec<Reflection>, String> {
    shader_build::try_spirv("a.spv", bytemuck::cast_slice(words)).map_err(|error| error.to_string())
}

/// Our own module stands in for another compiler's where a test must run without tools.
fn compile(name: &str, source: &str) -> Vec<u32> {
    shader_tests::compilers::compile(name, source, Target::Vulkan1_2).unwrap()
}

/// The shaders in a folder and below it that compile without settings, sorted.
fn shaders_in(folder: &Path) -> Vec<(PathBuf, Compiled)> {
    let mut paths = Vec::from_iter(folder.read_dir().unwrap().map(|entry| entry.unwrap().path()));
    paths.sort();
    let mut shaders = Vec::new();
    for path in paths {
        if path.is_dir() {
            shaders.extend(shaders_in(&path));
            continue;
        }
        // The fixtures that are newer than rspirv have a second ending.
        let name = path.to_str().unwrap().trim_end_matches(".txt");
        if name.rsplit('.').next().and_then(Stage::from_name).is_some() {
            let options = Options::new().target(Target::Vulkan1_2);
            let source = SourceFiles::read(&path).unwrap();
            let compiled = SourceFiles::new().compile(name, &source, &options);
            shaders.extend(compiled.ok().map(|compiled| (path, compiled)));
        }
    }
    shaders
}

/// A module of `tests/fixtures/foreign`, with each first text of `edits` replaced by the second.
fn assembled(name: &str, edits: &[(&str, &str)]) -> Vec<u32> {
    let mut text = fs::read_to_string(fixture(&format!("foreign/{name}.spvasm"))).unwrap();
    for (old, new) in edits {
        assert!(text.contains(old), "no {old:?} in {name}");
        text = text.replace(old, new);
    }
    tools::assemble(&text, if name == "dxc" { "spv1.0" } else { "spv1.6" })
}

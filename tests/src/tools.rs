//! The reference tools: spirv-val, spirv-dis, spirv-as, glslc and glslang, taken from `PATH`.
//!
//! A test that calls one is `#[ignore = "needs ..."]`. A missing tool is a panic, never a skip.

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::{NamedTempFile, tempdir};

/// Layouts and operands that Vulkan allows once the application enables the matching feature.
const OPTIONAL_FEATURES: [&str; 3] =
    ["--scalar-block-layout", "--workgroup-scalar-block-layout", "--allow-offset-texture-operand"];

/// Runs spirv-val for the oldest Vulkan that takes the module's SPIR-V version. The error is its
/// message.
pub fn validate(words: &[u32]) -> Result<(), String> {
    let vulkan = match (words[1] >> 8) & 0xff {
        0 => "vulkan1.0",
        1..=3 => "vulkan1.1",
        4 => "vulkan1.1spv1.4",
        5 => "vulkan1.2",
        _ => "vulkan1.3",
    };
    run_on(Command::new("spirv-val").args(OPTIONAL_FEATURES).args(["--target-env", vulkan]), words)
        .map(drop)
}

/// Panics, naming the shader, unless the module passes [`validate`].
#[track_caller]
pub fn assert_valid(name: &str, words: &[u32]) {
    if let Err(message) = validate(words) {
        panic!("{name} is not valid SPIR-V: {message}");
    }
}

/// The module as spirv-dis prints it, with friendly names.
pub fn disassemble(words: &[u32]) -> String {
    let text = run_on(Command::new("spirv-dis").arg("--no-color"), words)
        .expect("spirv-dis reads the module");
    String::from_utf8_lossy(&text).into_owned()
}

/// The module that spirv-as makes of a text, for a version such as `spv1.5`.
pub fn assemble(text: &str, version: &str) -> Vec<u32> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    let mut command = Command::new("spirv-as");
    command.args(["--target-env", version, "-o", "-"]).arg(file.path());
    words_of(&run(&mut command).unwrap_or_else(|message| panic!("spirv-as says {message}")))
}

/// Compiles source text with glslc. `name` gives the stage by its ending. The error is glslc's
/// messages.
pub fn glslc(name: &str, source: &str, flags: &[&str]) -> Result<Vec<u32>, String> {
    glslc_many(&[(name, source)], flags).map(|mut modules| modules.remove(0))
}

/// Compiles pairs of a name and a source in one call, since glslc takes far longer to start than to
/// compile.
pub fn glslc_many(shaders: &[(&str, &str)], flags: &[&str]) -> Result<Vec<Vec<u32>>, String> {
    let folder = tempdir().unwrap();
    let mut command = Command::new("glslc");
    command.current_dir(&folder).args(flags).arg("-c");
    for (name, source) in shaders {
        let file = Path::new(name).file_name().unwrap();
        fs::write(folder.path().join(file), source).unwrap();
        command.arg(file);
    }
    run(&mut command)?;
    let module =
        |name: &str| folder.path().join(Path::new(&format!("{name}.spv")).file_name().unwrap());
    Ok(shaders.iter().map(|(name, _)| words_of(&fs::read(module(name)).unwrap())).collect())
}

/// Compiles a file with glslc, so that its relative `#include` lines work. The error is glslc's
/// messages.
pub fn glslc_file(path: &Path, flags: &[&str]) -> Result<Vec<u32>, String> {
    run(Command::new("glslc").args(flags).arg(path).args(["-o", "-"])).map(|bytes| words_of(&bytes))
}

/// Compiles a file with glslang, which has flags that glslc lacks. It prints its messages to
/// standard output, so the error does not have them.
pub fn glslang_file(path: &Path, flags: &[&str]) -> Result<Vec<u32>, String> {
    let output = NamedTempFile::new().unwrap();
    run(Command::new("glslang").args(flags).arg(path).arg("-o").arg(output.path()))?;
    Ok(words_of(&fs::read(output).unwrap()))
}

/// The words of a SPIR-V file.
pub fn words_of(bytes: &[u8]) -> Vec<u32> {
    bytemuck::pod_collect_to_vec(bytes)
}

fn run_on(command: &mut Command, words: &[u32]) -> Result<Vec<u8>, String> {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, bytemuck::cast_slice(words)).unwrap();
    run(command.arg(file.path()))
}

fn run(command: &mut Command) -> Result<Vec<u8>, String> {
    let tool = command.get_program().display().to_string();
    let output = command
        .output()
        .unwrap_or_else(|error| panic!("cannot run {tool} ({error}); tests/run provides it"));
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into_owned())
    }
}

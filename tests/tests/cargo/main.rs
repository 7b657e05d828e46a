//! `shader_build::build()` as Cargo really runs it, in scratch crates.

mod check;
mod diagnostics;
mod discovery;
mod distribution;
mod inline;
mod libraries;
mod rebuilds;
mod settings;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use shader_tests::scratch::Scratch;

const SETTINGS: &str = "\n[package.metadata.shaders]\n";

/// A shader that is valid in any stage, with `lines` above its `main`.
fn shader(lines: &str) -> String {
    format!("#version 450\n{lines}\nvoid main() {{}}\n")
}

/// A compute shader whose workgroup is `width` wide.
fn compute(lines: &str, width: &str) -> String {
    shader(&format!("{lines}\nlayout(local_size_x = {width}) in;"))
}

/// A `main` that prints the workgroup width of each compute shader, read from its SPIR-V.
fn print_widths(shaders: &[&str]) -> String {
    let words: String = shaders
        .iter()
        .map(|path| format!("shader_macros::include_shader!({path:?}).words,"))
        .collect();
    let local_size =
        "|words: &[u32]| words.windows(4).find(|w| w[0] == 0x6_0010 && w[2] == 17).unwrap()[3]";
    format!("fn main() {{ print!(\"{{:?}}\", [{words}].map({local_size})); }}")
}

/// The OUT_DIR of the project's last build script.
fn out_dir(project: &Scratch) -> PathBuf {
    let messages = project.cargo(&["build", "--message-format=json"]).success().stdout;
    let rest = messages.rsplit_once("\"out_dir\":\"").unwrap().1;
    rest.split_once('"').unwrap().0.replace("\\\\", "\\").into()
}

/// The generated files, by name.
fn outputs(project: &Scratch) -> BTreeMap<String, Vec<u8>> {
    let files = generated_files(project).into_iter();
    files
        .map(|path| {
            (path.file_name().unwrap().to_str().unwrap().to_owned(), fs::read(path).unwrap())
        })
        .collect()
}

fn generated_files(project: &Scratch) -> Vec<PathBuf> {
    fs::read_dir(out_dir(project).join("shaders"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect()
}

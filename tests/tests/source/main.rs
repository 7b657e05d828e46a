//! How shaders are read: the preprocessor, the grammar, their errors and limits, and the binary
//! around them.

mod command_line;
mod extensions;
mod grammar;
mod heaps;
mod limits;
mod lowering;
mod manual;
mod messages;
mod modules;
mod optimiser;
mod preprocessor;
mod saved_files;
mod scale;
mod syntax_errors;

use shader_build::{Compiled, Diagnostic, Error, Include, IncludeRequest, Options};

type Files<'a> = &'a [(&'a str, &'a str)];

fn resolver(files: Files<'_>) -> impl FnMut(&IncludeRequest<'_>) -> Result<Include, String> {
    let files: Vec<_> =
        files.iter().map(|&(name, text)| (name, Include::new(name, text))).collect();
    move |request| {
        files
            .iter()
            .find(|file| file.0 == request.path)
            .map(|file| file.1.clone())
            .ok_or("not found".into())
    }
}

/// Compiles `source` as `a.frag`, which may include `files`.
fn compile(source: &str, files: Files<'_>) -> Result<Compiled, Error> {
    shader_build::compile("a.frag", source, &Options::new(), resolver(files))
}

/// Each diagnostic as `line:column message`.
fn summary(diagnostics: &[Diagnostic]) -> Vec<String> {
    diagnostics
        .iter()
        .map(|d| format!("{}:{} {}", d.line().unwrap_or(0), d.column().unwrap_or(0), d.message()))
        .collect()
}

/// Checks all that is reported of `text`, which starts on line 2 of a shader.
#[track_caller]
fn refused(text: &str, expected: &[&str]) {
    let error = compile(&format!("#version 450\n{text}"), &[]).expect_err("the shader compiles");
    assert_eq!(summary(error.diagnostics()), expected, "\n{error}");
}

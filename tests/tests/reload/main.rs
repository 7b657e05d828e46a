//! Reloading, in real programs that keep running while their shaders are edited.

mod edits;
mod facts;
mod random_edits;
mod settings;
mod watching;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use shader_tests::fixture;
use shader_tests::scratch::{Scratch, repository, target_dir};

/// A package with the feature `reload` and the program in `fixtures/reload`. Its manifest ends
/// inside `[package.metadata.shaders]`.
fn project(name: &str) -> Scratch {
    let project = Scratch::new(name);
    let offscreen = repository().join("example-app/offscreen");
    let features = "shader-macros = { features = [\"inline\", \"reload\"],";
    project.replace("Cargo.toml", "shader-macros = {", features).append(
        "Cargo.toml",
        &format!(
            "ash = \"0.38\"\noffscreen = {{ path = {offscreen:?} }}\n[package.metadata.shaders]\n"
        ),
    );
    project.write("src/main.rs", fs::read(fixture("reload/main.rs")).unwrap());
    project
}

/// The program of a [`project`], running.
struct Guest {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Guest {
    /// `subjects` are names with Rust expressions, in which `all` is the shader root's module.
    /// `items` are further Rust.
    fn start(project: &Scratch, name: &str, subjects: &[(&str, &str)], items: &str) -> Self {
        let entry = |(name, value): &(&str, &str)| {
            let kind = if value.ends_with("PROGRAM") { "Linked" } else { "One" };
            format!("({name:?}, crate::Subject::{kind}({value})),")
        };
        let list: String = subjects.iter().map(entry).collect();
        let pushed = if items.contains("fn pushed") { "" } else { NOTHING_PUSHED };
        let source = format!(
            "shader_macros::include_shader!(mod all = \".\");\n{items}\n{pushed}\n\
             pub fn all() -> Vec<(&'static str, crate::Subject)> {{ vec![{list}] }}"
        );
        project.write("src/subjects.rs", source).build();
        let mut command = Command::new(target_dir().join("debug").join(name));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { answers: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn ask(&mut self, line: &str) -> String {
        writeln!(self.child.stdin.as_mut().unwrap(), "{line}").unwrap();
        let mut answer = Vec::new();
        self.answers.read_until(0, &mut answer).unwrap();
        assert_eq!(answer.pop(), Some(0), "the program has ended");
        String::from_utf8(answer).unwrap().trim_start().to_owned()
    }

    /// The modules of the last good value of a subject.
    fn modules(&mut self, name: &str) -> Vec<Vec<u32>> {
        let numbers = |line: &str| {
            let digits = line.split(|it: char| !it.is_ascii_digit());
            digits.filter_map(|it| it.parse().ok()).collect()
        };
        self.ask(&format!("words {name}")).lines().map(numbers).collect()
    }
}

const NOTHING_PUSHED: &str = "pub fn pushed() -> Vec<u8> { Vec::new() }";

impl Drop for Guest {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

/// Replaces text in a file as editors do that save by renaming, so that it is never half written.
#[track_caller]
fn edit(project: &Scratch, path: &str, old: &str, new: &str) {
    let text = project.read(path);
    assert!(text.contains(old), "no {old:?} in {path}");
    save(project, path, &text.replace(old, new));
}

fn save(project: &Scratch, path: &str, text: &str) {
    let temporary = format!("{path}~");
    project.write(&temporary, text);
    fs::rename(project.path(&temporary), project.path(path)).unwrap();
}

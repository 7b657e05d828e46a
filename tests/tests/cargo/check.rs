//! `shader-build check`.

use std::fs;
use std::process::Command;

use cargo_metadata::Message;
use cargo_metadata::diagnostic::DiagnosticLevel;
use shader_tests::scratch::{BINARY, Run, Scratch, assert_contains};

use crate::{SETTINGS, shader};

fn check(project: &Scratch, folder: &str, line: &str) -> Run {
    let mut command = Command::new(&*BINARY);
    Run::of(command.current_dir(project.path(folder)).arg("check").args(line.split_whitespace()))
}

/// Two members with shaders, and one without.
fn workspace() -> Scratch {
    let project = Scratch::empty();
    fs::remove_file(project.path("Cargo.lock")).unwrap();
    let manifest = "[workspace]\nresolver = \"3\"\nmembers = [\"game\", \"tool\", \"plain\"]\n\
                    [workspace.metadata.shaders]\ndefines.WIDTH = 4";
    project.write("Cargo.toml", manifest).package("game", "game").package("tool", "tool");
    project.write("plain/Cargo.toml", "[package]\nname = \"plain\"\nedition = \"2024\"");
    project.write("plain/src/lib.rs", "");
    project.write("game/shaders/a.vert", shader("layout(location = 0) out vec2 uv[WIDTH];"));
    project.write("game/shaders/a.frag", shader("layout(location = 0) in vec2 uv[4];"));
    project.write("tool/shaders/b.comp", shader(""));
    project
}

#[test]
fn it_checks_what_cargo_would_select_and_writes_nothing() {
    let project = workspace();
    let features = "[features]\ndefault = [\"sound\"]\nsound = []\nall = [\"broken\"]\nbroken = []";
    project.append("tool/Cargo.toml", features);
    let guards = "#if !CARGO_FEATURE_SOUND || CARGO_FEATURE_BROKEN\n#error wrong features\n#endif";
    project.write("tool/shaders/b.comp", shader(guards));
    let says = |folder: &str, line: &str| check(&project, folder, line).stderr;
    assert_contains(&says(".", ""), &["Checked 3 shaders: 0 errors", "cannot see what `Builder`"]);
    assert_contains(&says("game/src", ""), &["Checked 2 shaders"]);
    assert_contains(&says("game", "--workspace"), &["Checked 3 shaders"]);
    assert_contains(&says("game", "--manifest-path=../tool/Cargo.toml"), &["Checked 1 shader:"]);
    for line in ["-F all", "--features=tool/broken", "--all-features", "--no-default-features"] {
        assert_contains(&says(".", &format!("-p tool {line}")), &["wrong features", "1 error"]);
    }
    for (line, error) in [
        ("-p plain", "no selected package has shaders"),
        ("-p nobody", "no package `nobody`"),
        ("-F fast", "has the feature `fast`"),
        ("--release", "does not take `--release`"),
    ] {
        let run = check(&project, ".", line);
        assert!(!run.succeeded && run.stderr.contains(error), "{line}: {}", run.stderr);
    }
    assert!(check(&project, ".", "").succeeded);
    assert_eq!(fs::read_dir(project.path(".")).unwrap().count(), 4, "no lock file, no target");

    project.write("check", shader("#pragma shader_stage(compute)"));
    check(&project, ".", "-o a.spv").success();
    assert!(project.path("a.spv").exists(), "with glslc's flags the word is a file's name");
}

#[test]
fn its_records_are_those_of_cargo_with_spans_in_the_glsl() {
    let project = workspace();
    project.replace("game/shaders/a.frag", "vec2", "vec3");
    let include = "// é\r\n/* é */ float x = nothing;";
    project.write("tool/shaders/b.comp", shader("#include \"lib.glsl\""));
    project.write("tool/shaders/lib.glsl", include);
    project.write("tool/shaders/c.comp", shader("#extension GL_NO_such : enable"));
    let run = check(&project, "tool", "--workspace --message-format=json");
    assert!(!run.succeeded);
    let mut found = Vec::new();
    for message in Message::parse_stream(run.stdout.as_bytes()) {
        match message.unwrap() {
            Message::CompilerMessage(record) => found.push(record),
            Message::BuildFinished(end) => assert!(!end.success),
            other => panic!("{other:?}"),
        }
    }
    let [mismatch, undeclared, warning] = &found[..] else { panic!("{}", run.stdout) };

    assert!(mismatch.package_id.repr.contains("game") && mismatch.target.is_custom_build());
    assert_eq!(mismatch.message.spans[0].file_name, "game/shaders/a.frag");
    let mut related = mismatch.message.children.iter().flat_map(|child| &child.spans);
    assert_eq!(related.next().unwrap().file_name, "game/shaders/a.vert");

    let span = &undeclared.message.spans[0];
    assert_eq!(span.file_name, "tool/shaders/lib.glsl");
    assert_eq!([span.line_start, span.column_start, span.column_end], [2, 19, 26]);
    assert_eq!(&include[span.byte_start as usize..span.byte_end as usize], "nothing");
    assert_eq!(span.text[0].text, "/* é */ float x = nothing;");
    assert_contains(undeclared.message.rendered.as_ref().unwrap(), &["error: ", "included from"]);
    assert_eq!(warning.message.level, DiagnosticLevel::Warning);

    project.append("tool/Cargo.toml", &format!("{SETTINGS}tagret = \"wgpu\""));
    let run = check(&project, "tool", "--message-format json");
    assert_contains(&run.stdout, &["unknown setting `tagret`", r#""file_name":"tool/Cargo.toml""#]);
}

//! Errors and warnings as they reach the terminal.

use shader_tests::scratch::{Scratch, assert_contains};

use crate::{SETTINGS, compute, print_widths, shader};

#[test]
fn one_build_shows_every_error_once_and_no_directive() {
    let project = Scratch::new("errors");
    project
        .write("shaders/lib.glsl", "float f() { return missing; }")
        .write("shaders/good.frag", shader(""));
    for name in ["shaders/a.frag", "shaders/b.vert"] {
        project.write(name, shader("#include \"lib.glsl\""));
    }
    project.write("shaders/post/c.frag", shader("float g() { return absent; }"));
    project.write("shaders/d.frag", shader("#include \"lbi.glsl\""));
    let shown = project.failure();
    assert_eq!(shown.matches("--> shaders/lib.glsl:1:20").count(), 1, "{shown}");
    assert_contains(
        &shown,
        &["--> shaders/post/c.frag:2:20", "float g() { return absent; }", "^^^^^^"],
    );
    assert_contains(
        &shown,
        &["--> shaders/d.frag:2:", "did you mean `lib.glsl`?", "due to 3 previous errors"],
    );
    assert!(
        !shown.contains("cargo:") && !shown.contains("--- stdout") && !shown.contains("panicked"),
        "{shown}"
    );
}

#[test]
fn warnings_are_shown_until_mended_and_can_be_denied() {
    let project = Scratch::new("warnings");
    project.write("shaders/old.glsl", "#extension GL_EXT_unheard_of : enable");
    for name in ["shaders/a.frag", "shaders/b.frag"] {
        project.write(name, shader("#include \"old.glsl\""));
    }
    let warnings =
        || project.cargo(&["build"]).success().stderr.matches("--> shaders/old.glsl:1:").count();
    assert_eq!(warnings(), 1);
    project.write("shaders/c.frag", shader(""));
    assert_eq!(warnings(), 1, "a shader that is not compiled again still warns");

    let shown = project.append("Cargo.toml", &format!("{SETTINGS}deny-warnings = true")).failure();
    assert_contains(
        &shown,
        &["--> shaders/old.glsl:1:", "an error under `deny-warnings`", "1 previous error"],
    );
    project.write("shaders/old.glsl", "in vec2 uv;");
    assert_eq!(warnings(), 0);
}

#[test]
fn a_failure_that_build_rs_ignores_embeds_no_old_shader() {
    let project = Scratch::new("try-build");
    let script = r#"fn main() {
        if let Err(error) = shader_build::Builder::new().try_build() {
            println!("cargo:warning=caught in {}", error.diagnostics()[0].file().unwrap());
        }
    }"#;
    project.write("build.rs", script).write("src/main.rs", print_widths(&["a.comp"]));
    assert_eq!(project.write("shaders/a.comp", compute("", "2")).run(), "[2]");
    let shown = project.write("shaders/a.comp", compute("", "oops")).failure();
    assert_contains(&shown, &["caught in shaders/a.comp", "src/main.rs"]);
    assert_eq!(project.write("shaders/a.comp", compute("", "2")).run(), "[2]");
}

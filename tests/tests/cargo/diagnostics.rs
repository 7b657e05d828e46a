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

#[test]
fn a_root_without_shaders_says_why_its_files_are_none() {
    let project = Scratch::new("no-shaders");
    project.append("Cargo.toml", &format!("{SETTINGS}exclude = [\"old\"]"));
    project.write("shaders/vert.glsl", shader("")).write("shaders/old/a.frag", shader(""));
    let warnings = || project.cargo(&["build"]).success().stderr;
    let expected = [
        "there are no shaders in `shaders`",
        "`vert.glsl` is no shader: neither its ending nor a `#pragma` gives its stage",
        "`exclude` matches `old/a.frag`",
        "`#pragma shader_stage(vertex)`",
    ];
    assert_contains(&warnings(), &expected);
    project.write("shaders/vert.glsl", shader("#pragma shader_stage(vertex)"));
    assert!(!warnings().contains("warning"));
}

#[test]
fn a_second_build_warns_unless_the_first_failed() {
    let project = Scratch::new("two-builds");
    project.write("shaders/a.comp", compute("", "2")).write("more/b.comp", shader(""));
    let script = r#"fn main() {
        drop(shader_build::Builder::new().root("more").try_build());
        shader_build::build();
    }"#;
    project.write("build.rs", script).write("src/main.rs", print_widths(&["a.comp"]));
    let run = project.cargo(&["run"]).success();
    assert_contains(&run.stderr, &["the second build replaces the first"]);
    assert_eq!(run.stdout, "[2]");
    let run = project.write("more/b.comp", "oops").cargo(&["run"]).success();
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}

#[test]
fn an_error_that_a_setting_would_mend_names_the_setting() {
    let project = Scratch::empty();
    project.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"app\"]");
    project.package("app", "layout-hints");
    project.write("app/shaders/parts/size.comp", "#define N 2");
    project.write("app/shaders/lib/math/pi.glsl", "").write("app/shaders/near.glsl", "");
    let includes = "#include \"parts/size.comp\"\n#include <math/pi.glsl>";
    project.write("app/shaders/a.comp", compute(includes, "N"));
    project.write("app/shaders/b.comp", shader("#include <near.glsl>"));
    let shown = project.failure();
    let expected = [
        "help: if the file is only ever included, add \"parts/size.comp\" to `exclude`",
        "help: to reach `app/shaders/lib/math/pi.glsl`, add \"shaders/lib\" to `include-dirs`",
        "help: write `\"near.glsl\"`, which looks beside the including file",
        "add \"shaders\" to `include-dirs`",
    ];
    assert_contains(&shown, &expected);
    assert_eq!(shown.matches("`exclude`").count(), 1, "{shown}");

    let settings = "exclude = [\"parts/size.comp\"]\ninclude-dirs = [\"shaders/lib\", \"shaders\"]";
    project.append("app/Cargo.toml", &format!("{SETTINGS}{settings}"));
    assert_eq!(project.write("app/src/main.rs", print_widths(&["a.comp"])).run(), "[2]");
}

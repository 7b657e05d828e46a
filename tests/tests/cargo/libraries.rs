//! Shader libraries that are path dependencies, or patched to be. Those from git and registries are
//! in `distribution`.

use shader_tests::scratch::{Scratch, assert_contains};

use crate::{SETTINGS, compute, print_widths};

/// Writes a crate that exports `glsl/`. Its manifest ends inside its settings.
pub fn library(project: &Scratch, folder: &str, name: &str, dependencies: &str) {
    let package =
        format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    let manifest = format!("{package}[dependencies]\n{dependencies}{SETTINGS}export = \"glsl\"\n");
    project
        .write(&format!("{folder}/Cargo.toml"), manifest)
        .write(&format!("{folder}/src/lib.rs"), "");
}

#[test]
fn a_library_can_be_renamed_and_use_other_libraries() {
    let project = Scratch::new("path-libraries");
    library(&project, "hash", "hash-glsl", "");
    library(&project, "noise", "noise-glsl", "hash-glsl.path = \"../hash\"");
    project
        .append("noise/Cargo.toml", "libraries = [\"hash-glsl\"]")
        .write("hash/glsl/seed.glsl", "#define SEED 2");
    project.write(
        "noise/glsl/simplex.glsl",
        "#include <hash-glsl/seed.glsl>\n#include <noise-glsl/more/n.glsl>",
    );
    project.write("noise/glsl/more/n.glsl", "#define N (SEED + 1)");
    let dependency = "noise.workspace = true\n[workspace.dependencies]\n\
                      noise = { package = \"noise-glsl\", path = \"noise\" }";
    project.append("Cargo.toml", &format!("{dependency}{SETTINGS}libraries = [\"noise\"]"));
    project.write("shaders/a.comp", compute("#include <noise/simplex.glsl>", "N"));
    project
        .write("shaders/b.comp", compute("", "1"))
        .write("src/main.rs", print_widths(&["a.comp"]));
    assert_eq!(project.run(), "[3]");
    assert!(project.build().was_fresh());
    assert_eq!(
        project.write("hash/glsl/seed.glsl", "#define SEED 5").build().compiled(),
        ["a.comp"]
    );
    assert_eq!(project.run(), "[6]");

    assert_contains(
        &project.write("hash/glsl/seed.glsl", "#error").failure(),
        &["--> hash/glsl/seed.glsl:1:"],
    );
    let shown = project.replace("hash/Cargo.toml", "export = \"glsl\"", "").failure();
    assert_contains(&shown, &["`hash-glsl` exports no shaders", "--> noise/Cargo.toml:"]);
    let shown = project.replace("Cargo.toml", "[\"noise\"]", "[\"nosie\"]").failure();
    assert_contains(
        &shown,
        &["`nosie` is not a dependency of `path-libraries`", "did you mean `noise`?"],
    );
}

#[test]
fn a_patched_library_is_the_one_that_cargo_builds() {
    let project = Scratch::new("patched-library");
    library(&project, "fork", "noise-glsl", "");
    let dependency = "noise-glsl = \"0.1\"\n[patch.crates-io]\nnoise-glsl.path = \"fork\"";
    project.append("Cargo.toml", &format!("{dependency}{SETTINGS}libraries = [\"noise-glsl\"]"));
    project.write("shaders/a.comp", compute("#include <noise-glsl/n.glsl>", "N"));
    project.write("src/main.rs", print_widths(&["a.comp"]));
    assert_eq!(project.write("fork/glsl/n.glsl", "#define N 4").run(), "[4]");
    assert!(project.build().was_fresh());
    assert_eq!(project.write("fork/glsl/n.glsl", "#define N 5").run(), "[5]");

    let file = project.write("fork/glsl/n.glsl", "#error").path("fork").join("glsl").join("n.glsl");
    assert_contains(&project.failure(), &[&format!("{}:1:", file.display())]);
}

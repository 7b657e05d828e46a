//! `inline_shader!`, in crates without a build script.

use std::fs;

use shader_tests::scratch::{Scratch, assert_contains};

use crate::SETTINGS;
use crate::libraries::library;

/// Its manifest ends inside `[dependencies]`.
fn project(name: &str) -> Scratch {
    let project = Scratch::new(name);
    fs::remove_file(project.path("build.rs")).unwrap();
    project.replace("Cargo.toml", "shader-build = {", "# {");
    project.replace(
        "Cargo.toml",
        "shader-macros = {",
        "shader-macros = { features = [\"inline\"],",
    );
    project
}

const PAIR: &str = r##"#![forbid(unsafe_code)]
#![deny(warnings)]
shader_macros::inline_shader!(
    /// Both stages.
    pub mod pair {
        fragment: r#"#version 450
            uniform sampler2D albedo;
            uniform Sun { vec3 direction; float power; } sun;
            in vec3 normal; in vec2 uv;
            layout(location = 0) out vec4 color;
            void main() { color = texture(albedo, uv) * dot(normal, sun.direction); }"#,
        vert: "#version 450\nout vec2 uv; out vec3 normal;\nvoid main() {}",
    }
);
fn main() {
    shader_macros::inline_shader! { mod cs {
        comp: "#version 450\nconst int N = 3; void main() {}"
    } }
    let sun = pair::Sun { direction: [0.0; 3], power: 1.0 };
    print!("{} {} ", size_of_val(&sun), pair::frag::INPUTS.normal.location);
    print!("{:?} {} {:#x}", pair::PROGRAM.shaders[0].path, cs::N, cs::WORDS[0]);
}"##;

#[test]
fn a_shader_and_a_program_get_the_usual_items() {
    let project = project("inline-items");
    assert_eq!(project.write("src/main.rs", PAIR).run(), "16 1 \"<inline>/pair.vert\" 3 0x7230203");
    project.replace("Cargo.toml", "2024", "2018").cargo(&["clippy"]).success();
}

#[test]
fn settings_features_and_includes_apply_and_are_watched() {
    let project = project("inline-settings");
    library(&project, "noise", "noise-glsl", "");
    let settings = r#"version = 460
libraries = ["noise-glsl"]
defines.A = 1
overrides."<inline>/cs.comp".defines.B = 2
overrides."*.frag".defines.B = 9
variants."<inline>/cs.comp".DEEP = [false, true]
[features]
fast-path = []
"#;
    project.append("Cargo.toml", &format!("noise-glsl.path = \"noise\"{SETTINGS}{settings}"));
    project.write("noise/glsl/n.glsl", "#define N 3").write("shaders/lib/root.glsl", "#define R 4");
    project.write("src/beside.glsl", "#define S 5");
    let main = r##"shader_macros::inline_shader!(mod cs { comp: r#"
            #include <noise-glsl/n.glsl>
            #include "lib/root.glsl"
            #include "beside.glsl"
            #ifndef CARGO_FEATURE_FAST_PATH
            #define CARGO_FEATURE_FAST_PATH 0
            #endif
            const int DIGITS = (((A * 10 + B) * 10 + N) * 10 + R) * 10 + S;
            const int ALL = DIGITS * 10 + CARGO_FEATURE_FAST_PATH;
            void main() {}"# });
        fn main() { print!("{} {}", cs::ALL, cs::Variant::all().count()); }"##;
    assert_eq!(project.write("src/main.rs", main).run(), "123450 2");
    assert!(project.build().was_fresh());
    assert_eq!(project.replace("shaders/lib/root.glsl", "4", "7").run(), "123750 2");
    assert_eq!(project.replace("Cargo.toml", "A = 1", "A = 8").run(), "823750 2");
    assert_eq!(project.cargo(&["run", "--features=fast-path"]).success().stdout, "823751 2");

    project.replace("Cargo.toml", "# {", "shader-build = {");
    project.write("build.rs", "fn main() { shader_build::build(); }");
    project.write("shaders/a.frag", "void main() {}");
    assert_eq!(project.run(), "823750 2", "a build script passes over what is set for inline ones");
}

#[test]
fn a_release_is_known_by_its_lack_of_debug_assertions() {
    let project = project("inline-release");
    let main = r##"shader_macros::inline_shader!(mod cs {
            comp: "#version 450\nvoid main() { int unused = 1; }"
        });
        fn main() { print!("{}", cs::WORDS.len()); }"##;
    project.append("Cargo.toml", &format!("{SETTINGS}optimize = \"release\"\n"));
    let plain: u32 = project.write("src/main.rs", main).run().parse().unwrap();
    project.append("Cargo.toml", "[profile.dev.package.inline-release]\ndebug-assertions = false");
    assert!(project.run().parse::<u32>().unwrap() < plain);
}

#[test]
fn errors_and_warnings_have_their_lines_in_the_rust_file() {
    let project = project("inline-errors");
    let main = r##"shader_macros::inline_shader!(mod raw { frag: r"
    #version 450
    void main() { float x = missing; }
"});
shader_macros::inline_shader!(mod escaped { comp: "#version 450\n\
    #include \"bad.glsl\"\nvoid main() {}" });
shader_macros::inline_shader!(mod pair {
    vert: "#version 450\nlayout(location = 0) out vec2 uv; void main() {}",
    frag: "#version 450\nlayout(location = 0) in vec3 uv; out vec3 c; void main() { c = uv; }",
});
shader_macros::inline_shader!(mod typo { frog: "" });
fn main() { let _ = pair::PROGRAM; }"##;
    project.write("src/main.rs", main).write("src/bad.glsl", "#error no good");
    let errors = project.failure();
    assert_contains(
        &errors,
        &[
            "src/main.rs:3:29",
            "3 |     void main() { float x = missing; }",
            "src/bad.glsl:1:",
            "included from src/main.rs:6:14",
            "src/main.rs:9:55",
            "src/main.rs:8:56",
            "unknown stage `frog`",
            "did you mean `frag`?",
            "due to 4 previous errors",
        ],
    );
    assert!(!errors.contains("main.rs#"), "{errors}");

    let warned = "shader_macros::inline_shader!(mod cs { comp: \"#version 450\n\
                  #extension GL_NO_such : enable\nvoid main() {}\" });\nfn main() {}";
    let warnings = project.write("src/main.rs", warned).cargo(&["build"]).success().stderr;
    assert_contains(&warnings, &["warning", "GL_NO_such", "src/main.rs:2:"]);
    project.append("Cargo.toml", &format!("{SETTINGS}deny-warnings = true"));
    assert_contains(&project.failure(), &["an error under `deny-warnings`"]);
    project.replace("Cargo.toml", "features = [\"inline\"],", "");
    assert_contains(&project.failure(), &["needs the feature `inline`"]);
}

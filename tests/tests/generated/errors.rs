//! What rustc says when the Rust and the shaders disagree, or the stages do.

use std::fs;

use shader_tests::scratch::{Scratch, assert_contains};

use crate::{project, switch_ash_on};

/// Expects the build to fail with exactly one error, which holds each of `parts`.
#[track_caller]
fn assert_one_error(scratch: &Scratch, parts: &[&str]) {
    let output = scratch.failure();
    assert_contains(&output, parts);
    assert_contains(&output, &["due to 1 previous error"]);
}

fn write_main(scratch: &Scratch, items: &str, body: &str) {
    scratch.write(
        "src/main.rs",
        format!("use shader_macros::include_shader;\n{items}\nfn main() {{\n{body}\n}}\n"),
    );
}

#[test]
fn a_renamed_binding_breaks_the_line_that_used_it() {
    let scratch = project("error-renamed", "programs");
    write_main(
        &scratch,
        "include_shader!(mod lit = \"scene.frag\");",
        "let _ = lit::BINDINGS.albedo_map.set;",
    );
    scratch.build();
    scratch.replace("shaders/scene.frag", "albedoMap", "colorMap");
    assert_one_error(
        &scratch,
        &["no field `albedo_map` on type `Bindings`", "src/main.rs:4:", "color_map"],
    );
}

#[test]
fn a_forgotten_field_is_named() {
    let scratch = project("error-field", "programs");
    write_main(
        &scratch,
        "include_shader!(mod scene = \"scene\");",
        "let _ = scene::Camera { view: [[0.0; 4]; 4] };",
    );
    assert_one_error(
        &scratch,
        &["missing field `eye` in initializer of `Camera`", "src/main.rs:4:"],
    );
}

#[test]
fn a_wrong_path_suggests_the_nearest() {
    let scratch = project("error-path", "programs");
    write_main(&scratch, "", "let _ = include_shader!(\"post/blru.comp\").words.len();");
    let message =
        "no shader \"post/blru.comp\" under the shader root; did you mean \"post/blur.comp\"?";
    assert_one_error(&scratch, &[message, "src/main.rs:4:25"]);
    write_main(
        &scratch,
        "include_shader!(mod scene = \"scnee\");",
        "let _ = (scene::BINDINGS.camera, scene::vert::WORDS);",
    );
    assert_one_error(&scratch, &["did you mean \"scene\"?", "src/main.rs:2:29"]);
}

#[test]
fn a_missing_build_script_says_what_to_add() {
    let scratch = project("error-no-script", "programs");
    write_main(
        &scratch,
        "include_shader!(mod lit = \"scene.frag\");",
        "let _: lit::Camera = todo!(\"{:?}\", lit::WORDS);",
    );
    fs::remove_file(scratch.path("build.rs")).unwrap();
    assert_one_error(
        &scratch,
        &["[build-dependencies]", "fn main() { shader_build::build(); }", "src/main.rs:2:27"],
    );
}

/// Declarations for a vertex shader, a declaration and an expression for a fragment shader, and the
/// error.
const MISMATCHES: [(&str, &str, &str, &str); 7] = [
    (
        "layout(location = 0) out vec3 uv;",
        "layout(location = 0) in vec2 uv;",
        "uv.x",
        "at location 0 the fragment shader reads `vec2 uv`, but the vertex shader writes `vec3 uv`",
    ),
    (
        "layout(location = 0) out vec2 uv;",
        "layout(location = 1) in vec2 uv;",
        "uv.x",
        "at location 1 the fragment shader reads `vec2 uv`, but the vertex shader writes nothing",
    ),
    (
        "out vec2 outUv;",
        "in vec2 inUv;",
        "inUv.x",
        "an input without a `location` is matched by name",
    ),
    (
        "layout(location = 0) out Data { vec2 a; vec2 b; } data;",
        "layout(location = 0) in Data { vec2 a; vec4 b; } data;",
        "data.b.x",
        "at location 1 the fragment shader reads `vec4 b`, but the vertex shader writes `vec2 b`",
    ),
    (
        "layout(binding = 1) uniform Camera { mat4 view; };",
        "layout(binding = 1) uniform sampler2D map;",
        "texture(map, vec2(0)).x",
        "set 0, binding 1 is `uniform sampler2D map` in the fragment shader, \
         but `uniform Camera { ... }` in the vertex",
    ),
    (
        "layout(binding = 0) uniform Camera { mat4 view; mat4 lens; };",
        "layout(binding = 0) uniform Camera { mat4 lens; mat4 view; };",
        "lens[0].x",
        "the fragment shader has `mat4 lens` at offset 0, \
         but the vertex shader has `mat4 lens` at offset 64",
    ),
    (
        "layout(push_constant) uniform Push { int scale; };",
        "layout(push_constant) uniform Push { float scale; };",
        "scale",
        "in the push constants the fragment shader has `float scale` at offset 0, \
         but the vertex shader has `int scale`",
    ),
];

fn write_stages(scratch: &Scratch, (vertex, fragment, expression, _): (&str, &str, &str, &str)) {
    scratch.write("shaders/a.vert", format!("#version 450\n{vertex}\nvoid main() {{}}\n"));
    let main = format!(
        "layout(location = 0) out float result;\nvoid main() {{ result = {expression}; }}\n"
    );
    scratch.write("shaders/a.frag", format!("#version 450\n\n{fragment}\n{main}"));
}

#[test]
fn a_stage_mismatch_shows_both_files_lines() {
    let scratch = Scratch::new("error-stages");
    write_main(
        &scratch,
        "include_shader!(mod a = \"a\");",
        "let _ = (a::BINDINGS, a::vert::WORDS);",
    );
    for case in MISMATCHES {
        write_stages(&scratch, case);
        let heading = "the stages of the program \"a\" disagree";
        assert_one_error(&scratch, &[heading, case.3, "a.vert:2:", case.0, "a.frag:3:", case.1]);
    }
}

#[test]
fn files_that_share_a_stem_by_chance_fail_only_as_a_program() {
    let scratch = Scratch::new("error-chance");
    write_stages(&scratch, MISMATCHES[0]);
    let items = "include_shader!(mod all = \".\");\ninclude_shader!(mod one = \"a.vert\");";
    write_main(&scratch, items, "let _ = (all::a_frag::WORDS, one::WORDS);");
    scratch
        .write("src/main.rs", "#![deny(warnings)]\n".to_owned() + &scratch.read("src/main.rs"))
        .build();

    write_main(&scratch, items, "let _ = all::a::frag::WORDS.len();");
    assert_one_error(&scratch, &[MISMATCHES[0].3, "a.vert:2:", "a.frag:3:"]);

    write_main(&scratch, items, "");
    scratch.append(
        "Cargo.toml",
        "[package.metadata.shaders]\nprograms = { meant = [\"a.vert\", \"a.frag\"] }\n",
    );
    assert_one_error(&scratch, &["the stages of the program \"meant\" disagree"]);
}

#[test]
fn what_only_some_variants_have_needs_the_variants_module() {
    let scratch = project("error-variant", "variants");
    write_main(
        &scratch,
        "include_shader!(mod lit = \"lit.vert\");",
        "let _ = lit::BINDINGS.bones;",
    );
    assert_one_error(&scratch, &["no field `bones`"]);

    write_main(&scratch, "include_shader!(mod copying = \"copying\");", "let _ = copying::SETS;");
    assert_one_error(&scratch, &["cannot find value `SETS`"]);

    write_main(&scratch, "include_shader!(mod lit = \"lit\");", "");
    scratch.replace("shaders/lit.vert", "out float weight", "out vec2 weight");
    scratch.replace("shaders/lit.vert", "weight = 1.0", "weight = vec2(1)");
    assert_one_error(&scratch, &["writes `vec2 weight`", "lit.vert has SKINNED = true"]);
}

#[test]
fn a_forgotten_or_misplaced_resource_does_not_compile() {
    let scratch = Scratch::new("error-resources");
    switch_ash_on(&scratch);
    let resources = "uniform Camera { mat4 view; } camera;\nuniform sampler2D albedo;";
    scratch.write("shaders/a.frag", format!("#version 450\n{resources}\nvoid main() {{}}\n"));
    let with_fields = |fields: &str| {
        let body =
            format!("let _ = |camera: shader_macros::ash::Buffer| a::AshSet0 {{ {fields} }};");
        write_main(&scratch, "include_shader!(mod a = \"a.frag\");", &body);
    };
    with_fields("camera");
    assert_one_error(&scratch, &["missing field `albedo`", "AshSet0", "src/main.rs:4:"]);
    with_fields("camera, albedo: camera");
    assert_one_error(&scratch, &["expected `Texture`, found `Buffer`", "src/main.rs:4:"]);
}

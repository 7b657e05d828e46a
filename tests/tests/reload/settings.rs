//! A shader is compiled again exactly as the build compiled it.

use std::fs;

use shader_tests::compilers::compile;
use shader_tests::scratch::{Scratch, assert_contains};

use crate::{Guest, edit, project};

const BUILD: &str = r##"fn main() {
    let out_dir = std::env::var("OUT_DIR").unwrap();
    std::fs::write(format!("{out_dir}/made.glsl"), "#define MADE 5.0").unwrap();
    shader_build::Builder::new()
        .define("FROM_BUILDER", 3)
        .include_dir(out_dir)
        .source("supplied.glsl", "#define SUPPLIED 7.0")
        .build();
}"##;

const VERT: &str = "#version 450
uniform Camera { mat4 view; };
out vec2 uv; out vec3 normal;
void main() { gl_Position = view[0]; uv = vec2(1); normal = vec3(2); }";

/// Compiled alone, it would number its resources and its inputs the other way round.
const FRAG: &str = "#include <noise/n.glsl>
#include <made.glsl>
#include <supplied.glsl>
uniform sampler2D albedo;
uniform Camera { mat4 view; };
in vec3 normal; in vec2 uv; in float never_written;
layout(location = 0) out vec4 color;
void main() {
    color = texture(albedo, uv) * view[1] * normal.x * (NOISE + MADE + SUPPLIED);
    color *= FROM_BUILDER * FROM_MANIFEST * CARGO_FEATURE_GLOW * QUALITY;
}";

#[test]
fn unchanged_files_give_the_built_shaders_with_every_setting() {
    let project = project("reload-settings");
    let settings = r#"libraries = ["noise"]
version = 460
debug = true
defines.FROM_MANIFEST = 2
variants."lit.frag".QUALITY = [1, 2]
[dependencies.noise]
path = "noise"
[features]
default = ["glow"]
glow = []
"#;
    let library = "[package]\nname = \"noise\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\
                   [package.metadata.shaders]\nexport = \"glsl\"";
    project.append("Cargo.toml", settings).write("build.rs", BUILD);
    project.write("noise/Cargo.toml", library).write("noise/src/lib.rs", "");
    project.write("noise/glsl/n.glsl", "#define NOISE 11.0");
    project.write("shaders/lit.vert", VERT).write("shaders/lit.frag", FRAG);
    let inline = r##"shader_macros::inline_shader!(mod cs {
        comp: "#include <noise/n.glsl>\nbuffer B { float x; }; void main() { x = NOISE; }"
    });"##;
    let subjects = [
        ("program", "all::lit::PROGRAM"),
        ("vert", "all::lit_vert::SHADER"),
        ("value", "shader_macros::include_shader!(\"lit.frag\")"),
        ("second", "all::lit_frag::quality_2::SHADER"),
        ("inline", "cs::SHADER"),
    ];
    let mut guest = Guest::start(&project, "reload-settings", &subjects, inline);
    let mut reload_all = || subjects.map(|(name, _)| guest.ask(&format!("reload {name}")));
    assert_eq!(reload_all(), ["as built"; 5]);

    edit(&project, "noise/glsl/n.glsl", "11", "13");
    assert_eq!(reload_all(), ["changed", "as built", "changed", "changed", "changed"]);
    edit(&project, "noise/glsl/n.glsl", "13", "11");
    assert_eq!(reload_all(), ["as built"; 5], "though each starts from a reloaded value");

    edit(&project, "shaders/lit.frag", "* QUALITY", "* QUALITY * oops");
    let error = guest.ask("reload second");
    assert_contains(&error, &["shaders/lit.frag:10:", "`oops`", "with QUALITY=2"]);

    fs::remove_dir_all(project.path("shaders")).unwrap();
    assert_contains(&guest.ask("reload vert"), &["cannot reload `lit.vert`", "is absent"]);
}

#[test]
fn what_linking_mended_for_wgpu_stays_mended() {
    let project = project("reload-wgpu");
    let vert = "#version 450
        layout(location = 0) out float level;
        void main() { level = 1.0; gl_Position = vec4(0); }";
    let frag = "#version 450
        layout(push_constant) uniform Push { layout(offset = 16) vec4 tint; };
        layout(location = 0) flat in float level;
        layout(location = 0) out vec4 color;
        void main() { color = tint * level * 2.0; }";
    project.append("Cargo.toml", "target = \"wgpu\"");
    project.write("shaders/a.vert", vert).write("shaders/a.frag", frag);
    let subjects = [
        ("a", "all::a::PROGRAM"),
        ("vert", "all::a_vert::SHADER"),
        ("frag", "all::a_frag::SHADER"),
    ];
    let mut guest = Guest::start(&project, "reload-wgpu", &subjects, "");
    assert_eq!(subjects.map(|(name, _)| guest.ask(&format!("reload {name}"))), ["as built"; 3]);

    let is_flat = |words: &[u32]| shader_build::disassemble(words).unwrap().contains("Flat");
    edit(&project, "shaders/a.vert", "1.0", "3.0");
    assert_eq!(guest.ask("reload vert"), "changed");
    assert!(is_flat(&guest.modules("vert")[0]));

    edit(&project, "shaders/a.frag", "flat ", "");
    assert_contains(&guest.ask("reload frag"), &["does not interpolate `level` in this way"]);
    assert_eq!(guest.ask("reload a"), "changed");
    assert!(!is_flat(&guest.modules("a")[0]));
}

#[test]
fn a_module_from_another_compiler_is_read_again() {
    let project = project("reload-spirv");
    let save = |source: &str| {
        let words = compile("a.vert", source, shader_build::Target::Auto).unwrap();
        project.write("shaders/a.vert.spv", bytemuck::cast_slice(&words));
        words
    };
    let vert = "#version 450
        layout(binding = 2) uniform Scene { float scale; };
        layout(location = 1) out float level;
        void main() { level = scale; }";
    let frag = "#version 450
        in float level;
        layout(location = 0) out float color;
        void main() { color = level * 2.0; }";
    save(vert);
    project.append("Cargo.toml", "spirv = [\"*.spv\"]").write("shaders/a.frag", frag);
    let mut guest = Guest::start(&project, "reload-spirv", &[("a", "all::a::PROGRAM")], "");
    assert_eq!(guest.ask("reload a"), "as built");

    let words = save(&vert.replace("= scale", "= -scale"));
    edit(&project, "shaders/a.frag", "2.0", "3.0");
    assert_eq!(guest.ask("reload a"), "changed");
    assert_eq!(guest.modules("a")[0], words);

    save(&vert.replace("float scale", "int scale"));
    assert_contains(&guest.ask("reload a"), &["is now `int scale`", "in `shaders/a.vert.spv`"]);
    project.write("shaders/a.vert.spv", "");
    assert_contains(&guest.ask("reload a"), &["cannot use `shaders/a.vert.spv` as SPIR-V"]);
}

#[test]
fn a_thousand_reloads_keep_no_more_than_the_distinct_modules() {
    let project = project("reload-memory");
    let source =
        |number| format!("#version 450\nbuffer B {{ int x; }}; void main() {{ x = {number}; }}");
    project.write("shaders/a.comp", source(0));
    let mut guest = Guest::start(&project, "reload-memory", &[("a", "all::a_comp::SHADER")], "");
    let mut live_bytes = |round: i32| {
        project.write("shaders/a.comp", source(round % 3));
        guest.ask("memory a").parse::<usize>().unwrap()
    };
    let all = Vec::from_iter((0..1000).map(&mut live_bytes));
    // Anything that was kept for each round would come to at least a byte for each.
    assert!(all[999] < all[9] + 990, "from {} to {} bytes", all[9], all[999]);
}

#[test]
fn without_the_feature_nothing_is_embedded() {
    let project = Scratch::new("reload-off");
    project.append("Cargo.toml", "[package.metadata.shaders]\ndefines.SECRET_SAUCE = 1");
    project.write("shaders/a.comp", "#version 450\nvoid main() {}");
    let main = "fn main() { print!(\"{:?}\", shader_macros::include_shader!(\"a.comp\")); }";
    assert_contains(&project.write("src/main.rs", main).run(), &["a.comp"]);
    let program = fs::read(shader_tests::scratch::target_dir().join("debug/reload-off")).unwrap();
    assert!(!program.windows(12).any(|bytes| bytes == b"SECRET_SAUCE"));
    let tree = project.cargo(&["tree", "--edges", "normal"]).success().stdout;
    assert!(!tree.contains("shader-build") && !tree.contains("notify"), "{tree}");
}

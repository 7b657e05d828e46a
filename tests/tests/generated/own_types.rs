//! The setting `types`.

use std::fs;

use shader_tests::scratch::{Scratch, assert_contains};
use shader_tests::tools;
use shader_tests::vulkan::{Buffer, Dispatch, Vulkan};

use crate::project;

#[test]
fn vertices_and_defaults_have_the_users_types() {
    let run = project("own-types", "own").cargo(&["run"]).success();
    assert_eq!(run.stdout, "ok\n");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn the_gpu_computes_with_them_what_glam_does() {
    let scratch = project("own-types-on-the-gpu", "own");
    let vulkan = Vulkan::open();
    let round_trip = || {
        scratch.cargo(&["run", "--", "fill"]).success();
        let read = |name| fs::read(scratch.path(name)).unwrap();
        let words = tools::words_of(&read("words"));
        let dispatch = Dispatch { push_constants: &read("push"), ..Dispatch::of(&words) };
        let buffers = [Buffer::uniform(0, &read("scene")), Buffer::storage(1, &read("results"))];
        scratch.write("results", &vulkan.compute(dispatch, &buffers)[1].bytes);
        assert_eq!(scratch.cargo(&["run", "--", "check"]).success().stdout, "ok\n");
    };
    round_trip();
    // Its columns are 16 bytes apart, so that other fields are `Padded` now.
    scratch.replace(
        "build.rs",
        "::build(",
        r#"::Builder::new().map_type("mat3", "glam::Mat3A").build("#,
    );
    scratch.replace("src/main.rs", "Normal = Mat3", "Normal = glam::Mat3A");
    round_trip();
}

#[test]
fn inline_shaders_obey_the_settings() {
    let scratch = Scratch::new("own-types-inline");
    fs::remove_file(scratch.path("build.rs")).unwrap();
    scratch.replace("Cargo.toml", "macros = {", "macros = { features = [\"inline\"],");
    let settings = "derives = [\"Default\"]\ntypes.uvec2 = \"crate::Id\"\n";
    scratch.append("Cargo.toml", "[package.metadata.shaders]\n").append("Cargo.toml", settings);
    let main = r##"type Id = u64;
        shader_macros::inline_shader!(mod cs { comp: "#version 450
            /// A [flag].
            #define FLAG (1u << 3)
            buffer Ids { uvec2 id; };
            void main() {}" });
        fn main() { print!("{:?} {}", cs::Ids::default(), cs::FLAG); }"##;
    assert_eq!(scratch.write("src/main.rs", main).run(), "Ids { id: 0 } 8");
}

const MISFITS: &str = r#"
use shader_macros::bytemuck::{Pod, Zeroable};

macro_rules! types {
    ($($(#[$attribute:meta])* $name:ident $fields:tt)*) => {$(
        #[derive(Clone, Copy, PartialEq, Debug)]
        #[repr(C)]
        $(#[$attribute])*
        pub struct $name $fields
        unsafe impl Zeroable for $name {}
        unsafe impl Pod for $name {}
    )*};
}

types! {
    #[repr(align(64))] Wide { all: [f32; 16] }
    Late { a: [f32; 3], b: [f32; 3], gap: [f32; 2] }
    Word { bits: u32 }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Opaque([f32; 2]);

shader_macros::include_shader!(mod a = "a.comp");
fn main() {}
"#;

#[test]
fn a_type_that_does_not_fit_is_an_error_that_names_both() {
    let scratch = Scratch::new("own-types-misfits");
    let shader = "#version 450
        struct Gaps { vec3 a; vec3 b; };
        struct Two { uint a, b; };
        struct Bone { mat4 pose; };
        layout(binding = 0) buffer All {
            vec3 a; mat4 b; mat2x4 c; ivec4 d; vec2 e; mat3 f; Gaps g; Two h;
            layout(row_major) Bone i;
        };
        layout(binding = 1) buffer Open { uint count; float rest[]; };
        void main() {}";
    let settings = r#"[package.metadata.shaders.types]
        vec3 = "[f32; 4]"
        mat4 = "crate::Wide"
        mat2x4 = "[[f32; 2]; 4]"
        ivec4 = "[f32; 4]"
        vec2 = "crate::Opaque"
        mat3 = "[f32; 16]"
        Gaps = "crate::Late"
        Two = "crate::Word"
        Bone = "[f32; 16]"
        Open = "crate::Word"
        "#;
    scratch.write("shaders/a.comp", shader).append("Cargo.toml", settings);
    assert_contains(
        &scratch.write("src/main.rs", MISFITS).failure().replace("cannot stand for", "for"),
        &[
            "panicked: `[f32; 4]` for the GLSL type `vec3`: its size must be 12 bytes",
            "panicked: `crate::Wide` for the GLSL type `mat4`: its alignment must be at most 16",
            "panicked: `[[f32; 2]; 4]` for the GLSL type `mat2x4`: it converts from",
            "panicked: `[f32; 4]` for the GLSL type `ivec4`: it converts from `[f32; 4]`",
            "`Opaque` for a GLSL type, because it is not `bytemuck::Pod`",
            "panicked: `[f32; 16]` for the GLSL type `mat3`: its size must be 36 or 48 bytes",
            "panicked: `crate::Late` for the GLSL struct `Gaps`: it must have a field `b` at",
            "panicked: `crate::Word` for the GLSL struct `Two`: its size must be 8 bytes",
            "error: `[f32; 16]` for the GLSL struct `Bone`: it holds a `row_major` matrix",
            "error: `crate::Word` for the GLSL block `Open`: the length of `rest` is not fixed",
        ],
    );
}

#[test]
fn only_types_and_paths_get_into_generated_code() {
    let scratch = Scratch::new("own-types-settings");
    let settings = r#"[package.metadata.shaders]
        derives = ["Eq, Hash", "super::Mine"]
        types = { sampler2D = "u32", vec2 = "u64, pub more: u8", vec3 = "Vec3", vec4 = 4 }
        "#;
    scratch.write("shaders/a.comp", "#version 450\nvoid main() {}").append("Cargo.toml", settings);
    assert_contains(
        &scratch.failure(),
        &[
            "`Eq, Hash` is not the path of a derive macro",
            "generated code cannot find `super::Mine`",
            "`types` cannot map `sampler2D`",
            "`u64, pub more: u8` is not a Rust type",
            "generated code cannot find `Vec3`",
            "wrong value for `vec4`",
            "Cargo.toml:13:",
        ],
    );
}

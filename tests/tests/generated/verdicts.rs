//! Which stages make a program, and what is said of those that do not.

use std::fs;

use shader_tests::scratch::{Scratch, assert_contains, repository};

use crate::stages::{Stage, write_program};

/// The stages of a program, and a part of its error. Without one it must link.
type Case = (&'static [Stage<'static>], Option<&'static str>);

#[rustfmt::skip]
const BLOCKS: &[Case] = &[
    (&[("vert", "uniform U { mat4 mvp; vec4 tint; };", ""),
       ("frag", "uniform U { mat4 mvp; vec4 fog; vec4 tint; };", "")],
     Some("has `vec4 tint` at offset 80, but the vertex shader has `vec4 tint` at offset 64")),
    (&[("vert", "uniform U { mat4 mvp; vec4 fog; vec4 tint; };", ""),
       ("frag", "uniform U { mat4 mvp; vec4 tint; };", "")],
     Some("has `vec4 tint` at offset 64, but the vertex shader has `vec4 tint` at offset 80")),
    (&[("vert", "layout(push_constant) uniform P { vec4 tint; };", ""),
       ("frag", "layout(push_constant) uniform P { layout(offset = 16) vec4 tint; };", "")],
     Some("in the push constants the fragment shader has `vec4 tint` at offset 16")),
    (&[("vert", "readonly buffer B { float x[2]; int y; };", ""),
       ("frag", "readonly buffer B { float x[]; };", "")],
     Some("has `float x[]` at offset 0, but the vertex shader has `int y` at offset 8")),
    (&[("vert", "uniform U { vec4 a; };", ""),
       ("frag", "uniform U { layout(offset = 8) float b; };", "")],
     Some("has `float b` at offset 8, but the vertex shader has `vec4 a` at offset 0")),
    (&[("vert", "struct S { float a, b; }; uniform U { S s; };", ""),
       ("frag", "struct S { float b, a; }; uniform U { S s; };", "")],
     Some("the two differ in their strides or their structs' members")),
    (&[("vert", "uniform U { vec4 a; };", ""),
       ("geom", "uniform U { layout(offset = 16) vec4 b; };", ""),
       ("frag", "uniform U { ivec4 c; };", "")],
     Some("has `ivec4 c` at offset 0, but the vertex shader has `vec4 a` at offset 0")),
    (&[("vert", "uniform U { mat4 mvp; vec4 tint; };", ""),
       ("frag", "uniform U { layout(offset = 64) vec4 color; vec4 fog; };", "")],
     None),
    (&[("vert", "readonly buffer B { float x[]; }; readonly buffer C { int y[]; };", ""),
       ("frag", "readonly buffer B { float x[8]; };", "")],
     None),
];

#[rustfmt::skip]
const VARYINGS: &[Case] = &[
    (&[("vert", "out D { layout(location = 0, component = 2) vec2 a; } d;", ""),
       ("frag", "layout(location = 0, component = 2) in vec2 a;", "result = a.x;")],
     None),
    (&[("vert", "out D { layout(location = 0) float a; \
                         layout(location = 0, component = 1) vec2 b; };", ""),
       ("frag", "in D { layout(location = 0, component = 1) vec2 b; };", "result = b.x;")],
     None),
    (&[("vert", "out D { layout(location = 0, component = 0) vec2 a; } d;", ""),
       ("frag", "in D { layout(location = 0, component = 2) vec2 a; } d;", "result = d.a.x;")],
     Some("at location 0, component 2 the fragment shader reads `vec2 a`, \
           but the vertex shader writes nothing")),
    (&[("vert", "layout(location = 0) out vec2 b; \
                 layout(location = 0, component = 2) out vec2 a;", ""),
       ("frag", "in vec2 a;", "result = a.x;")],
     Some("the fragment shader reads `vec2 a`, but the vertex shader writes `b`")),
    (&[("vert", "out D { vec2 a; vec2 b; };", ""),
       ("frag", "in D { vec2 b; vec2 a; };", "result = a.x;")],
     Some("reads `vec2 a` at location 1, but the vertex shader writes it at location 0")),
    (&[("vert", "out D { vec2 a; vec2 b; };", ""),
       ("frag", "in D { vec2 c; vec2 d; };", "result = c.x;")],
     None),
    (&[("tesc", "layout(location = 0) patch out D { float a; };", ""),
       ("tese", "layout(location = 0) in float a[];", "gl_Position.x = a[0];")],
     Some("reads `float a`, but the tessellation control shader writes `patch float a`")),
    (&[("vert", "", ""), ("frag", "sample in vec2 uv;", "")],
     Some("`sample` has an effect even if nothing reads the input")),
    (&[("vert", "out gl_PerVertex { vec4 gl_Position; };", "gl_Position = vec4(0);"),
       ("geom", "", "gl_Position = gl_in[0].gl_Position;")],
     Some("but `gl_Position` in the vertex shader")),
    (&[("vert", "out gl_PerVertex { vec4 gl_Position; };", "gl_Position = vec4(0);"),
       ("geom", "in gl_PerVertex { vec4 gl_Position; } gl_in[];",
                "gl_Position = gl_in[0].gl_Position;"),
       ("frag", "", "")],
     None),
];

#[rustfmt::skip]
const ARRAYS: &[Case] = &[
    (&[("vert", "uniform sampler2D maps[];", "textureSize(maps[0], 0);"),
       ("frag", "uniform sampler2D maps[];", "textureSize(maps[3], 0);")],
     None),
    (&[("vert", "uniform sampler2D maps[];", "textureSize(maps[7], 0);"),
       ("frag", "uniform sampler2D maps[8];", "")],
     None),
    (&[("vert", "uniform sampler2D maps[];", "textureSize(maps[8], 0);"),
       ("frag", "uniform sampler2D maps[8];", "")],
     Some("has a constant index that lies past the end of the other")),
    (&[("vert", "uniform sampler2D maps[];", "textureSize(maps[0], 0);"),
       ("frag", "uniform sampler2D maps;", "")],
     None),
    (&[("vert", "uniform sampler2D maps[];", "textureSize(maps[1], 0);"),
       ("frag", "uniform sampler2D maps;", "")],
     Some("`uniform sampler2D maps` in the fragment shader, but `uniform sampler2D maps[]`")),
    (&[("vert", "uniform sampler2D maps[4];", ""), ("frag", "uniform sampler2D maps[8];", "")],
     Some("`uniform sampler2D maps[8]` in the fragment shader, but `uniform sampler2D maps[4]`")),
];

/// Includes each of the programs `p0`, `p1` and so on, and holds rustc's errors to `expected`.
fn assert_verdicts(scratch: &Scratch, expected: &[Option<&str>]) {
    let include = |index| format!("shader_macros::include_shader!(mod p{index} = \"p{index}\");\n");
    let includes: String = (0..expected.len()).map(include).collect();
    let output = scratch.write("src/main.rs", includes + "fn main() {}\n").failure();
    let errors: Vec<&str> = output.split("the stages of the program ").collect();
    for (index, expected) in expected.iter().enumerate() {
        let error = errors.iter().find(|error| error.starts_with(&format!("\"p{index}\"")));
        match (error, expected) {
            (Some(error), Some(part)) => assert_contains(error, &[part]),
            (None, None) => {}
            _ => panic!("expected {expected:?} of p{index}:\n{output}"),
        }
    }
    assert_contains(&output, &[&format!("due to {} previous", expected.iter().flatten().count())]);
}

#[test]
fn each_pair_of_declarations_links_or_says_why_not() {
    let scratch = Scratch::new("verdicts");
    let cases = [BLOCKS, VARYINGS, ARRAYS].concat();
    for (index, (stages, _)) in cases.iter().enumerate() {
        write_program(&scratch, &format!("p{index}"), stages);
    }
    assert_verdicts(&scratch, &Vec::from_iter(cases.iter().map(|case| case.1)));
}

#[test]
fn variants_are_checked_only_against_those_that_they_can_meet() {
    let scratch = Scratch::new("verdicts-variants");
    let shared = "uniform U { vec4 lights[N]; vec4 fog; };";
    let vertex = format!("{shared}\n#if N == 2\nout float extra;\n#endif");
    let fragment = |resources| format!("{resources}\n#if N == 2\nin float extra;\n#endif");
    let reads = "\n#if N == 2\nresult = extra;\n#endif\n";
    let cases = [
        ("N = [3, 1, 2]", shared, None),
        ("N = [1, 3]", shared, Some("p1.vert has N = 2")),
        ("N = [1, 2]", "", Some("reads `float extra`, but the vertex shader writes nothing")),
        ("N = [1, 3], M = [1, 2]", "uniform U { vec4 lights[3]; };", Some("p3.vert has N = 1")),
    ];
    scratch.append("Cargo.toml", "[package.metadata.shaders.variants]\n");
    for (index, (axes, resources, _)) in cases.into_iter().enumerate() {
        let stages = [("vert", &*vertex, ""), ("frag", &fragment(resources), reads)];
        write_program(&scratch, &format!("p{index}"), &stages);
        scratch.append("Cargo.toml", &format!("\"p{index}.vert\" = {{ N = [1, 2, 3] }}\n"));
        scratch.append("Cargo.toml", &format!("\"p{index}.frag\" = {{ {axes} }}\n"));
    }
    assert_verdicts(&scratch, &cases.map(|case| case.2));
}

/// tests/apis shows that wgpu refuses each of these programs.
#[test]
fn what_wgpu_would_refuse_does_not_link_for_it() {
    let cases = [
        ("compared", "is for depth comparison in the fragment shader but not in the vertex shader"),
        ("sampler", "is for depth comparison in the fragment shader but not in the vertex shader"),
        ("buffer", "binding 0 is writable in the fragment shader but not in the vertex shader"),
        ("image", "binding 0 is writable in the fragment shader but not in the vertex shader"),
        ("crowded", "set 0 has the array `maps` and the block `uniform Camera { ... }`"),
        ("contested", "`a` at location 0 is `flat` here, but another fragment shader or variant"),
    ];
    let scratch = Scratch::new("verdicts-wgpu");
    let read = |path: &str| fs::read(repository().join("tests/apis/shaders/wgpu").join(path));
    scratch.write("shaders/cover.glsl", read("cover.glsl").unwrap());
    let mut programs = String::new();
    for (index, (name, _)) in cases.iter().enumerate() {
        let paths = ["vert", "frag"].map(|ending| format!("unlinkable/{name}.{ending}"));
        for path in &paths {
            scratch.write(&format!("shaders/{path}"), read(path).unwrap());
        }
        programs += &format!("programs.p{index} = {paths:?}\n");
    }
    let variants = "variants.\"unlinkable/contested.frag\".FLAT = [false, true]\n";
    let settings = format!("[package.metadata.shaders]\n{programs}{variants}");
    scratch.append("Cargo.toml", &format!("{settings}target = \"wgpu\"\n"));
    assert_verdicts(&scratch, &cases.map(|case| Some(case.1)));
    scratch.replace("Cargo.toml", "target = \"wgpu\"", "").cargo(&["check"]).success();
}

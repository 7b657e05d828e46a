//! Valid shaders whose modules are easy to get subtly wrong.

use shader_build::{Compiled, Options, Target, disassemble};

fn compile(name: &str, text: &str, target: Target) -> Compiled {
    let source = format!("#version 460\n{text}");
    let options = Options::new().target(target);
    shader_build::compile(name, &source, &options, |_| Err("no includes".into()))
        .unwrap_or_else(|error| panic!("{error}"))
}

fn count(compiled: &Compiled, piece: &str) -> usize {
    disassemble(&compiled.words).unwrap().matches(piece).count()
}

#[test]
fn precise_reaches_back_through_any_memory() {
    let globals = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Cell { float x; };
        struct Inner { precise float x; };
        struct Outer { Inner inner; };
        layout(binding = 0) buffer Data { Cell cell, same; float a, b, c; };";
    let cases = [
        ("cell.x = a * b + c; a = cell.x;", 0),
        ("cell.x = a * b + c; precise float y = cell.x; a = y;", 2),
        ("cell.x = a * b + c; precise float y = same.x; a = y;", 2),
        ("precise Cell held = cell; held.x = a * b + c;", 2),
        ("Outer whole = Outer(Inner(a * b + c)); a = whole.inner.x;", 2),
        ("float whole; modf(a * b + c, whole); precise float y = whole; a = y;", 2),
    ];
    for (body, expected) in cases {
        let shader =
            compile("a.comp", &format!("{globals} void main() {{ {body} }}"), Target::Auto);
        assert_eq!(count(&shader, "NoContraction"), expected, "{body}");
    }
}

#[test]
fn a_nonuniform_descriptor_needs_its_capability_however_it_is_spelled() {
    let globals = "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform texture2D t[4];
        layout(binding = 1) uniform sampler s[4];
        layout(binding = 2) uniform sampler2D c[4];
        layout(binding = 3) buffer B { vec4 v[4]; } b[4];
        layout(binding = 4) uniform U { vec4 v[4]; } u[4];
        layout(binding = 5, rgba8) uniform image2D m[4];
        layout(location = 0) flat in int i;
        layout(location = 0) out vec4 o;
        vec4 tap(sampler2D map) { return texture(nonuniformEXT(map), vec2(0)); }";
    let cases = [
        ("texture(nonuniformEXT(sampler2D(t[i], s[0])), vec2(0))", "SampledImage"),
        ("texture(sampler2D(nonuniformEXT(t[i]), s[0]), vec2(0))", "SampledImage"),
        ("texture(sampler2D(t[0], s[nonuniformEXT(i)]), vec2(0))", "SampledImage"),
        ("texture(nonuniformEXT(c[i]), vec2(0))", "SampledImage"),
        ("tap(c[i])", "SampledImage"),
        ("imageLoad(nonuniformEXT(m[i]), ivec2(0))", "StorageImage"),
        ("nonuniformEXT(b[i]).v[0]", "StorageBuffer"),
        ("nonuniformEXT(b)[i].v[0]", "StorageBuffer"),
        ("nonuniformEXT(u[i]).v[0]", "UniformBuffer"),
        ("texture(nonuniformEXT(c[1]), vec2(0))", ""),
        ("nonuniformEXT(b[1]).v[0]", ""),
        ("b[i].v[nonuniformEXT(i)]", ""),
    ];
    for (value, expected) in cases {
        let text = format!("{globals} void main() {{ o = {value}; }}");
        let capabilities = compile("a.frag", &text, Target::Auto).reflection.capabilities;
        let kinds = capabilities.iter().filter_map(|it| it.strip_suffix("ArrayNonUniformIndexing"));
        assert_eq!(String::from_iter(kinds), expected, "{value}");
    }
}

#[test]
fn a_constant_index_is_passed_unless_that_costs_a_capability() {
    let functions = |kind: &str, read: &str, target| {
        let calls = String::from_iter((0..500).map(|index| format!("o += tap(maps[{index}]);")));
        let text = format!(
            "layout(binding = 0) uniform {kind} maps[500];
            layout(location = 0) out vec4 o;
            vec4 tap({kind} map) {{ return {read}; }}
            void main() {{ {calls} }}"
        );
        count(&compile("a.frag", &text, target), "OpFunctionEnd")
    };
    assert_eq!(functions("sampler2D", "texture(map, vec2(0))", Target::Auto), 2);
    assert_eq!(functions("sampler2D", "texture(map, vec2(0))", Target::Wgpu), 501);
    assert_eq!(functions("samplerBuffer", "texelFetch(map, 0)", Target::Auto), 501);
}

#[test]
fn discard_terminates_unless_it_is_spelled_as_demote() {
    let main = "void main() { if (gl_FragCoord.x < 1.0) discard; }";
    let demoting =
        "#extension GL_EXT_demote_to_helper_invocation : require\n#define discard demote\n";
    for (head, expected) in [("", [1, 0]), (demoting, [0, 1])] {
        let shader = compile("a.frag", &format!("{head}{main}"), Target::Vulkan1_3);
        let found = ["OpTerminateInvocation", "OpDemoteToHelper"].map(|op| count(&shader, op));
        assert_eq!(found, expected);
    }
}

#[test]
fn bits_that_are_moved_to_the_top_of_a_word_are_not_relaxed() {
    let text = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(binding = 0) buffer Data { mediump int given; int reversed; };
        void main() { reversed = bitfieldReverse(int8_t(given)); }";
    let listing = disassemble(&compile("a.comp", text, Target::Auto).words).unwrap();
    for op in ["OpShiftLeftLogical", "OpBitReverse"] {
        let line = listing.lines().find(|line| line.contains(op)).unwrap();
        let id = line.split_whitespace().next().unwrap();
        assert!(!listing.contains(&format!("OpDecorate {id} RelaxedPrecision")), "{listing}");
    }
}

//! What a module holds beside the code: unused declarations, debug information, and what `target =
//! "wgpu"` changes.

use shader_build::reflect::ResourceKind::{SampledImage, Sampler};
use shader_build::{Compiled, Error, Include, Options, Target, disassemble};
use shader_tests::tools::assert_valid;

fn compile(name: &str, text: &str, options: &Options) -> Result<Compiled, Error> {
    let include = |_: &shader_build::IncludeRequest<'_>| {
        Ok(Include::new("lib.glsl", "float half_of(float x) {\nreturn x / 2.0; }"))
    };
    shader_build::compile(name, &format!("#version 450\n{text}"), options, include)
}

fn listing(name: &str, text: &str, options: &Options) -> String {
    disassemble(&compile(name, text, options).unwrap().words).unwrap()
}

fn wgpu() -> Options {
    Options::new().target(Target::Wgpu)
}

const VIEWS: &str = "#extension GL_EXT_shader_16bit_storage : require
    layout(binding = 0) buffer A { float a[]; };
    layout(binding = 0) buffer B { float16_t b[]; };
    layout(binding = 1) uniform sampler2D plain;
    layout(binding = 2) uniform sampler1D costly;
    float unreachable() { return texture(costly, 0.0).x; }
    void main() { a[0] = 1.0; }";

#[test]
fn unused_resources_stay_unless_they_cost_a_capability() {
    let text = listing("a.comp", VIEWS, &Options::new());
    assert_eq!(
        ["\"B\"", "\"plain\"", "\"costly\"", "\"unreachable\""].map(|name| text.contains(name)),
        [true, true, false, false]
    );
    let reflection = compile("a.comp", VIEWS, &Options::new()).unwrap().reflection;
    assert_eq!(
        Vec::from_iter(reflection.resources.iter().map(|it| it.used)),
        [true, false, false, false]
    );
}

#[test]
fn stripping_drops_names_and_unused_resources() {
    let text = listing("a.comp", VIEWS, &Options::new().strip(true));
    assert_eq!(
        (text.contains("OpName"), text.matches("Binding").count(), text.contains("16Bit")),
        (false, 1, false)
    );
}

#[test]
fn an_id_that_a_workgroup_size_shares_is_listed_once() {
    let text = "layout(local_size_x_id = 0, local_size_y_id = 1) in; \
        layout(constant_id = 0) const uint WIDTH = 32; void main() {}";
    let constants = compile("a.comp", text, &Options::new()).unwrap().reflection.spec_constants;
    assert_eq!(
        Vec::from_iter(constants.iter().map(|it| (it.id, &*it.default.name))),
        [(1, "local_size_y"), (0, "WIDTH")]
    );
}

const INCLUDING: &str = "#include \"lib.glsl\"\nlayout(location = 0) out float o;\n\
    void main() {\no = half_of(gl_FragCoord.x); }";

#[test]
fn debug_information_has_every_file_and_its_lines() {
    let text = listing("a.frag", INCLUDING, &Options::new().debug(true));
    let id_of = |name: &str| {
        text.lines()
            .find(|line| line.ends_with(&format!("OpString \"{name}\"")))
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
    };
    assert!(
        text.contains(&format!("OpLine {} 5 ", id_of("a.frag")))
            && text.contains(&format!("OpLine {} 2 ", id_of("lib.glsl"))),
        "{text}"
    );
    assert!(text.contains("float half_of(float x)") && text.contains("void main()"));
}

const SAMPLING: &str = "
    layout(binding = 0) uniform sampler2D albedo;
    layout(binding = 1) uniform sampler2DShadow shadow;
    layout(binding = 2, std140) uniform U { mat2 turn; layout(row_major) mat3x2 shift; };
    layout(constant_id = 0) const int TAPS = 4;
    const int PAIRS = TAPS / 2;
    layout(location = 0) in Inputs { vec2 uv; flat int layer; mat2 frame; };
    layout(location = 0) out vec4 color;
    vec4 tap(sampler2D map, vec2 at) { return texture(map, at); }
    void main() {
        color = tap(albedo, frame * turn * uv + shift[layer]) * texture(shadow, vec3(uv, PAIRS));
        color.a = min(color.a, 1.0 / 0.0);
    }";

#[test]
fn wgpu_gets_separate_samplers() {
    let resources = compile("a.frag", SAMPLING, &wgpu()).unwrap().reflection.resources;
    let found = Vec::from_iter(
        resources.iter().take(4).map(|it| (&*it.name, it.binding, it.kind, it.comparison)),
    );
    let expected = [
        ("albedo", 0, SampledImage, false),
        ("albedo_sampler", 3, Sampler, false),
        ("shadow", 1, SampledImage, true),
        ("shadow_sampler", 4, Sampler, true),
    ];
    assert_eq!(found, expected);
}

#[test]
fn wgpu_gets_only_what_it_reads() {
    let text = listing("a.frag", SAMPLING, &wgpu());
    assert!(
        ["OpSpecConstantOp", "RowMajor", "MatrixStride", "0x1.000000p+128"]
            .iter()
            .all(|word| !text.contains(word)),
        "{text}"
    );
    assert_eq!(text.matches(" Location ").count(), 5);
}

#[test]
#[ignore = "needs spirv-val"]
fn these_modules_are_valid() {
    let long_comment = format!("{INCLUDING}\n// {}", "é".repeat(200_000));
    for (text, options) in [(SAMPLING, wgpu()), (&long_comment, Options::new().debug(true))] {
        assert_valid("a.frag", &compile("a.frag", text, &options).unwrap().words);
    }
}

#[test]
fn what_wgpu_lacks_is_refused_at_its_line() {
    let cases = [
        (
            "a.frag",
            "layout(input_attachment_index = 0) uniform subpassInput s;\n\
             void main() { subpassLoad(s); }",
            "input attachments",
        ),
        (
            "a.frag",
            "uniform sampler2DShadow s;\nvoid main() { textureLod(s, vec3(0), 1.0); }",
            "a level other than 0",
        ),
        (
            "a.frag",
            "uniform usampler2D s;\nvoid main() { texture(s, vec2(0)); }",
            "an integer texture",
        ),
        (
            "a.frag",
            "uniform sampler2D s;\n\
             void main() { textureGatherOffset(s, vec2(0), ivec2(gl_FragCoord)); }",
            "texel offsets",
        ),
        ("a.frag", "out int o;\nvoid main() { o = gl_Layer; }", "`gl_Layer`"),
        (
            "a.comp",
            "layout(r32ui) uniform uimage2D i;\nvoid main() { imageAtomicAdd(i, ivec2(0), 1); }",
            "`imageAtomicAdd`",
        ),
        (
            "a.comp",
            "layout(constant_id = 0) const int N = 2;\nshared int a[N]; void main() { a[0] = 1; }",
            "arrays sized by",
        ),
        ("a.comp", "\nlayout(local_size_x_id = 0) in; void main() {}", "workgroup size"),
        (
            "a.comp",
            "\nlayout(constant_id = 0) const float FAR = 1.0 / 0.0; void main() {}",
            "infinity",
        ),
        ("a.frag", "\nvoid main() { memoryBarrier(); }", "barriers in fragment shaders"),
        (
            "a.frag",
            "uniform sampler2DArray s;\nvoid main() { int n = textureSize(s, 0).z; }",
            "number of layers",
        ),
        (
            "a.frag",
            "uniform sampler2D s[2];\nvoid main() { texelFetch(s[1], ivec2(0), 0); }",
            "fetching from an array",
        ),
        (
            "a.comp",
            "layout(r32f) uniform image2D m[2];\nvoid main() { imageLoad(m[1], ivec2(0)); }",
            "arrays of storage images",
        ),
        (
            "a.frag",
            "uniform texture2D t;\nuniform samplerShadow s[2]; \
             void main() { texture(sampler2DShadow(t, s[1]), vec3(0)); }",
            "an array of samplers",
        ),
        (
            "a.comp",
            "#extension GL_EXT_scalar_block_layout : require\n\
             layout(scalar) uniform U { float w[2]; }; shared float x; void main() { x = w[1]; }",
            "use `std140`",
        ),
        (
            "a.comp",
            "#extension GL_KHR_shader_subgroup_basic : require\nlayout(local_size_y = 2) in; \
             shared uint x; void main() { x = gl_SubgroupID; }",
            "more than one dimension",
        ),
        (
            "a.vert",
            "\nvoid main() { gl_Position = vec4(0); gl_CullDistance[0] = 1.0; }",
            "`gl_CullDistance`",
        ),
        ("a.vert", "\nvoid main() {}", "does not write `gl_Position`"),
        (
            "a.geom",
            "layout(points) in; layout(points, max_vertices = 1) out;\nvoid main() {}",
            "geometry shaders",
        ),
    ];
    for (name, text, reason) in cases {
        let error = compile(name, text, &wgpu()).expect_err(reason);
        let first = &error.diagnostics()[0];
        assert!(first.message().contains(reason) && first.line() == Some(3), "{error}");
    }
}

#[test]
fn what_wgpu_cannot_keep_everywhere_is_a_warning_at_its_line() {
    let cases = [
        (
            "a.vert",
            "\nvoid main() { gl_Position = vec4(0); gl_PointSize = 2.0; }",
            "D3D12 or the web",
        ),
        ("a.frag", "out vec2 o;\nvoid main() { o = gl_PointCoord; }", "D3D12 or the web"),
        (
            "a.frag",
            "in float x; out float o;\nvoid main() { precise float y = x * x + x; o = y; }",
            "`precise`",
        ),
        ("a.frag", "out float o;\ncentroid in float x; void main() { o = x; }", "`centroid`"),
        (
            "a.frag",
            "uniform U { vec2 at; }; out vec4 o;\nuniform sampler2D s[2]; \
             void main() { o = texture(s[1], at); }",
            "bind group",
        ),
    ];
    for (name, text, reason) in cases {
        let warnings = compile(name, text, &wgpu()).unwrap().warnings;
        let found =
            Vec::from_iter(warnings.iter().map(|it| (it.line(), it.message().contains(reason))));
        assert_eq!(found, [(Some(3), true)], "{text}");
        assert!(compile(name, text, &Options::new()).unwrap().warnings.is_empty());
    }
}

#[test]
fn wgpu_gets_the_same_small_id_for_a_large_one_in_every_shader() {
    let ids = |others: &str| {
        let text =
            format!("{others} layout(constant_id = 70000) const int LARGE = 1; void main() {{}}");
        let constants = compile("a.comp", &text, &wgpu()).unwrap().reflection.spec_constants;
        Vec::from_iter(constants.iter().map(|it| it.id))
    };
    assert_eq!(ids(""), [61_071]);
    assert_eq!(ids("layout(constant_id = 65535) const int TOP = 1;"), [65_535, 61_071]);
}

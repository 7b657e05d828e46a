//! Macros, conditionals, includes and the other directives.

use shader_build::{Options, Stage, expand};

use crate::{Files, compile, refused, resolver, summary};

/// The listing without its directives, on one line.
#[track_caller]
fn tokens(source: &str, options: &Options, files: Files<'_>) -> String {
    let text = expand("a.frag", source, options, resolver(files)).unwrap().text;
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn warnings(source: &str) -> Vec<String> {
    summary(&expand("a.frag", source, &Options::new(), resolver(&[])).unwrap().warnings)
}

/// `text` starts on line 2 of a shader.
#[track_caller]
fn expands(text: &str, expected: &str) {
    assert_eq!(tokens(&format!("#version 450\n{text}"), &Options::new(), &[]), expected);
}

#[test]
fn macros_are_replaced_and_rescanned() {
    expands("#define A B\n#define B 1\nA\n#undef B\nA", "1 B");
    expands("#define F(a, b) [a|b]\nF((1, 2), F(,))\nF\n(x,\ny) F;", "[(1, 2)|[|]] [ x| y] F;");
    expands("#define F() 1\n#define G (x)\nF() G", "1 (x)");
    expands("#define F(x) x+1\n#define G F\n#define OPEN F(\nG(2) OPEN 3)", "2+1 3+1");
    expands("#define UNUSED(x)\n#define F(a) a\nUNUSED(F(1, 2)) ok", "ok");
    expands("#define A  1 + 2\n#define A 1  +/**/2\nA", "1 + 2");
}

#[test]
fn a_macro_does_not_expand_inside_itself() {
    expands("#define a (a + b)\n#define b (b * a)\n#define ID(x) x\nID(ID(a))", "(a + (b * a))");
    expands("#define f(x) x*g\n#define g(x) f(x)\nf(2)(9)", "2*9*g");
    expands("#define ID(x) x\nID(ID)(1)", "ID(1)");
    expands("#define h g(h\n#define g(x) x\nh)", "h");
}

#[test]
fn pasting_takes_its_operands_as_written() {
    let glue =
        "#define GLUE(a, b) a##b\n#define JOIN(a, b) GLUE(a, b)\n#define N 2\n#define vN 7\n";
    expands(
        &format!("{glue}GLUE(v, N) JOIN(v, N) GLUE(<<, =) GLUE(1, .5) JOIN(image, 2D)"),
        "7 v2 <<= 1.5 image2D",
    );
    expands(&format!("{glue}GLUE(, N) GLUE(x, ) [GLUE(,)] GLUE(a b, c d)"), "2 x [] a bc d");
    expands("#define T(a, b, c) x a##b##c\nT(1,,3) T(,,3) T(,,)", "x 13 x 3 x");
    expands("#define N 2\n#define S(x) #x\nS( N  + \"q\" )", r#""N + \"q\"""#);
}

#[test]
fn pasting_crosses_a_space_only_to_complete_a_type() {
    let source = "#version 450\n#define GLUE(a, b) a##b\nGLUE(imag, e1 D) GLUE(mat, 2 x2)";
    assert_eq!(tokens(source, &Options::new(), &[]), "image1D mat2 x2");
    assert_eq!(warnings(source), ["3:1 `##` makes `image1D` across a space"]);
}

#[test]
fn a_doubled_hash_starts_a_directive_only_in_skipped_text() {
    let source = "#version 450\n#if 0\n## title\n##if 1\n#endif\n##else\na\n#endif";
    assert_eq!(tokens(source, &Options::new(), &[]), "a");
    assert_eq!(warnings(source), ["4:3 this is taken for `#if`", "6:3 this is taken for `#else`"]);
    refused("#if 1\n##else\n#endif", &["3:2 expected the name of a directive, found `#`"]);
}

#[test]
fn neighbours_stay_separate_tokens() {
    expands("#define M -\n#define ID(x) x\n-M a ID(b)ID(c) ID(/)/ 1", "- - a b c / / 1");
    expands("#define x 5\n#define e 6\n1.0.x 0xe+e 1e+2", "1.0. 5 0xe+6 1e+2");
}

#[test]
fn conditionals_take_the_first_true_branch() {
    expands("#if 0\na\n#elif 1\nb\n#elif 1/0\nc\n#else\nd\n#endif", "b");
    expands("#if 0\n#if (\n#else\na\n#endif\n#nonsense 'é\n#else\nb\n#endif", "b");
    expands(
        "#define A\n#if defined A && !defined(B) && B == 0\na\n#endif\n#ifndef A\nb\n#endif",
        "a",
    );
    expands("#if 1 || 1/0\na\n#endif\n#if 0 && 1%0\nb\n#endif", "a");
    for truth in [
        "2+3*4 == 14",
        "10-3-2 == 5",
        "-7/2 == -3",
        "1<<4|1 == 17",
        "010+0x10 == 24",
        "~0 < 0",
        "(6&3^1) == 3",
    ] {
        expands(&format!("#if {truth}\nyes\n#endif"), "yes");
    }
}

#[test]
fn predefined_macros_follow_version_stage_and_line() {
    let names = "VULKAN __VERSION__ GL_ES GL_core_profile GL_FRAGMENT_SHADER GL_VERTEX_SHADER \
                 GL_ARB_gpu_shader5 GL_NV_x";
    expands(names, "100 450 GL_ES 1 1 GL_VERTEX_SHADER 1 GL_NV_x");
    let es = tokens(
        "#version 310 es\nGL_ES GL_ARB_gpu_shader5 GL_EXT_gpu_shader5",
        &Options::new(),
        &[],
    );
    assert_eq!(es, "1 GL_ARB_gpu_shader5 1");
    expands(
        "#define L __LINE__\nL __FILE__\n#line 20 7\nL __FILE__\n#line 5 \"b\"\n\nL __FILE__",
        "3 \"a.frag\" 20 7 6 \"b\"",
    );
    assert_eq!(tokens("#version 150\n#line 20\n__LINE__", &Options::new(), &[]), "21");
}

#[test]
fn options_define_macros_one_line_each() {
    let options = Options::new().define("A", "1\n#error").define("B", "x\\").define("F(x)", "x*x");
    assert_eq!(tokens("#version 450\nF(2) A", &options, &[]), "2*2 1 #error");
}

#[test]
fn includes_nest_and_repeat_unless_once() {
    let files = [
        ("once", "#pragma once\no"),
        ("dir/twice", "t\n#include <once>"),
        ("m", "#define M __FILE__"),
    ];
    let source = "#version 450\n#include \"dir\\twice\"\n#define P \"dir/twice\"\n#include P\n\
                  #include <m> // c\nM";
    assert_eq!(tokens(source, &Options::new(), &files), "t o t \"a.frag\"");
    assert_eq!(
        expand("a.frag", source, &Options::new(), resolver(&files)).unwrap().files,
        ["a.frag", "dir/twice", "once", "m"]
    );
}

#[test]
fn shaders_with_different_names_share_one_include() {
    let mut shared = resolver(&[("lib", "#if N > 1\nmany(N)\n#else\none\n#endif")]);
    for (head, expected) in [("#define N 1", "one"), ("other names\n#define N 3", "many(3)")] {
        let source = format!("#version 450\n{head}\n#include <lib>");
        assert!(
            expand("a.frag", &source, &Options::new(), &mut shared)
                .unwrap()
                .text
                .trim_end()
                .ends_with(expected)
        );
    }
}

#[test]
fn a_variant_compiles_alike_alone_and_after_others() {
    let lib = "#define GLUE(a, b) a##b\n#define TWICE(x) (x + x)\n\
               #define SUM(v) TWICE(GLUE(v, N)) + TWICE(TWICE(N))\n\
               #if V == 1\n#define N 1\n#elif V == 2\n#define N 2\n#elif V == 3\n#define N 1 *\n\
               #elif V == 4\n#define N __LINE__\n#endif\n\
               layout(location = 0) out float color;\n\
               float sum(float aN) { return SUM(\na); }\n";
    let files = [("lib", lib)];
    let mut shared = resolver(&files);
    let heads = [
        "#define V 1",
        "#define V 2",
        "#define V 3",
        "#define V 4",
        "int before;\n#define V 1",
        "#define V 1\n#define aN b",
        "#define N 5",
        "#define N 6",
        "const float N = 7;",
        "",
    ];
    let options = Options::new().debug(true);
    for head in heads.iter().cycle().take(3 * heads.len()) {
        let source =
            format!("#version 450\n{head}\n#include <lib>\nvoid main() {{ color = sum(1); }}");
        let after_others = shader_build::compile("a.frag", &source, &options, &mut shared);
        let alone = shader_build::compile("a.frag", &source, &options, resolver(&files));
        let [after_others, alone] = [after_others, alone]
            .map(|it| it.map(|compiled| compiled.words).map_err(|error| error.to_string()));
        assert_eq!(after_others, alone, "{head}");
    }
}

#[test]
fn the_listing_compiles_to_the_same_module() {
    let files = [(
        "lib",
        "#extension GL_EXT_control_flow_attributes : require\n#define NEG(x) -x\n\
         layout(location = 0) out int n;",
    )];
    let source = "// hello\n#version 450\n#include <lib>\n\
                  void main() { [[flatten]] if (n > 0) n = -NEG(\nn); }";
    let listing = expand("a.frag", source, &Options::new(), resolver(&files)).unwrap().text;
    assert_eq!(compile(&listing, &[]).unwrap().words, compile(source, &files).unwrap().words);
}

#[test]
fn the_stage_comes_from_options_then_pragma_then_name() {
    let source = "#version 450\n#pragma shader_stage(vertex)\nvoid main() {}";
    assert_eq!(compile(source, &[]).unwrap().reflection.stage, Stage::Vertex);
    let forced = shader_build::compile(
        "a.frag",
        source,
        &Options::new().stage(Stage::Compute),
        resolver(&[]),
    );
    assert_eq!(forced.unwrap().reflection.stage, Stage::Compute);
    let unknown = shader_build::compile("a.glsl", "#version 450", &Options::new(), resolver(&[]));
    assert_eq!(
        summary(unknown.unwrap_err().diagnostics()),
        ["1:1 the shader's stage is not known"]
    );
}

#[test]
fn only_vulkans_versions_are_taken() {
    for (source, expected) in [
        ("", "1:1 the shader has no `#version` line"),
        ("#version 130", "1:10 `#version 130` cannot be compiled for Vulkan"),
        ("#version 300 es", "1:10 `#version 300 es` cannot be compiled for Vulkan"),
        ("#version 450 compatibility", "1:14 Vulkan has no compatibility profile"),
        ("#version", "1:9 expected a version number such as 450, found the end of the line"),
        ("int a;\n#version 450", "2:2 only comments may come before `#version`"),
        (
            "#version 310 es\n#if A\n#endif",
            "2:5 the macro `A` is not defined, and GLSL ES does not take that for 0",
        ),
    ] {
        assert_eq!(summary(compile(source, &[]).unwrap_err().diagnostics()), [expected]);
    }
}

#[test]
fn a_continued_comment_never_hides_code_that_an_old_version_would_run() {
    expands("a // b \\\nc\nd", "a d");
    let old = |text: &str| {
        expand("a.frag", &format!("#version 330\n{text}"), &Options::new(), resolver(&[]))
    };
    let expected =
        ["2:3 this comment ends with `\\`, which hides the next line only from `#version 420` on"];
    assert_eq!(summary(old("a // b \\\nc").unwrap_err().diagnostics()), expected);
    assert!(old("// /\\\n  // \\\n\na").is_ok());
    assert!(old("#extension GL_ARB_shading_language_420pack : enable\n// b \\\nc").is_ok());
}

#[test]
fn an_unknown_extension_is_an_error_only_if_required() {
    refused("#extension GL_NV_x : require", &["2:12 extension not supported: GL_NV_x"]);
    let enabled = warnings("#version 450\n#extension GL_NV_x : enable");
    assert_eq!(enabled, ["2:12 extension not supported: GL_NV_x"]);
}

#[test]
fn mistakes_in_directives_are_each_reported_once() {
    refused(
        "#error don't  go\n#defin A\n#else",
        &["2:2 #error don't go", "3:2 unknown directive `#defin`", "4:2 `#else` without `#if`"],
    );
    refused(
        "#if 1 +\n#error a\n#else\n#error b\n#endif",
        &["2:8 expected an integer expression, found the end of the line"],
    );
    refused("#ifdef A\n", &["2:2 this `#ifdef` has no `#endif` in its file"]);
    refused(
        "#if 0\n#else\n#elif 1\n#endif x",
        &["4:2 `#elif` after `#else`", "5:8 expected the end of the directive, found `x`"],
    );
    refused("#if 1/0\n#endif", &["2:6 division by zero"]);
    refused("#define A 1\n#define A 2", &["3:9 the macro `A` is already defined differently"]);
    refused(
        "#define GL_A",
        &["2:9 `GL_A` cannot be defined or undefined: names that start with `GL_` are reserved"],
    );
    refused(
        "#define F(a, a)\n#define G(a\n#define H a##",
        &[
            "2:14 `a` is already a parameter",
            "3:12 expected `,` or `)`, found the end of the line",
            "4:12 `##` needs a token on each side",
        ],
    );
    refused(
        "#define F(a) a\nF(1, 2) F(",
        &[
            "3:1 the macro `F` takes 1 argument, not 2",
            "3:9 the arguments of the macro `F` have no closing `)`",
        ],
    );
    refused("#define P a ## +\nP", &["3:1 `##` cannot make one token of `a` and `+`"]);
    refused("#include \"gone\"\n#error", &["2:10 cannot include \"gone\": not found"]);
    refused("#extension all : enable", &["2:18 `#extension all` takes only `warn` or `disable`"]);
    refused("int a; /* b\n", &["2:8 this comment is never closed with `*/`"]);
}

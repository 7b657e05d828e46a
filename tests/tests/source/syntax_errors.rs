//! What is said of code that does not parse.

use std::fs;

use shader_build::Options;
use shader_tests::fixture;

use crate::{refused, resolver};

/// `body` starts on line 3.
#[track_caller]
fn in_main(body: &str, expected: &[&str]) {
    refused(&format!("void main() {{\n{body}\n}}\n"), expected);
}

#[test]
fn errors_say_what_was_expected() {
    in_main("a = 1\nb = 2;", &["3:5 expected `;` after `1`"]);
    in_main("a = b + ;", &["3:9 expected an expression, found `;`"]);
    in_main("int a = ;", &["3:9 expected an expression, found `;`"]);
    in_main("f(1 2);", &["3:5 expected `,` or `)`, found `2`"]);
    in_main("f(1, );", &["3:6 expected an expression, found `)`"]);
    in_main("a = (b;", &["3:7 expected `)`, found `;`"]);
    in_main("a[1 = 2;", &["3:8 expected `]`, found `;`"]);
    in_main("a = b ? c;", &["3:10 expected `:`, found `;`"]);
    in_main("a = b.;", &["3:7 expected a name, found `;`"]);
    in_main("if a > 0 { }", &["3:4 expected `(`, found `a`"]);
    in_main("if (a) b; else if (c d) e;", &["3:22 expected `)`, found `d`"]);
    in_main("else a;", &["3:1 expected a statement, found `else`"]);
    in_main("do a; until (b);", &["3:7 expected `while`, found `until`"]);
    in_main("for (int i = 0, i < 2; i++) { }", &["3:19 expected `;`, found `<`"]);
    in_main("int a[] = { 1 2 };", &["3:15 expected `,` or `}`, found `2`"]);
    refused("struct S { int a; }\nvoid main() {}", &["2:19 expected `;` after `}`"]);
    refused("uniform B { int a } b;", &["2:19 expected `;`, found `}`"]);
    refused("uniform B { };", &["2:13 expected a member, found `}`"]);
    refused("layout(location = 0 in vec2 uv;", &["2:21 expected `,` or `)`, found `in`"]);
    refused("void f(int a,) {}", &["2:14 expected a type, found `)`"]);
    refused("void f()\nint a;", &["3:1 expected `{` or `;`, found `int`"]);
    refused("precision float;", &["2:11 expected `lowp`, `mediump` or `highp`, found `float`"]);
    refused("uniform = 1;", &["2:9 expected a type, found `=`"]);
    refused("return;", &["2:1 expected a declaration, found `return`"]);
}

#[test]
fn unpaired_braces_are_one_error() {
    refused("void main() {\nif (a) {\n}", &["2:13 this `{` is never closed"]);
    refused("void f() {\nvoid main() {\n}", &["2:10 this `{` is never closed"]);
    refused("void f() {\nvoid main() {\n}\n}", &["3:13 expected `;`, found `{`"]);
    refused("void main() {\n}\n}\n}", &["4:1 expected a declaration, found `}`"]);
}

#[test]
fn separate_mistakes_are_all_reported() {
    in_main(
        "a = ;\nb = 1;\nif (b) c d e; else f;\n",
        &["3:5 expected an expression, found `;`", "5:12 expected `;`, found `e`"],
    );
    refused(
        "int a = ;\nvoid f() { for (a b c; d; e) { } }\nstruct S { int 1; int b; };\n\
         void main() { g(; }",
        &[
            "2:9 expected an expression, found `;`",
            "3:21 expected `;`, found `c`",
            "4:16 expected a name, found `1`",
            "5:17 expected an expression, found `;`",
        ],
    );
}

#[test]
fn keywords_and_reserved_words_are_not_names() {
    in_main("vec4 sample = a;", &["3:6 `sample` is a keyword, and cannot be a name"]);
    in_main(
        "int input, filter;",
        &["3:5 `input` is a reserved word", "3:12 `filter` is a reserved word"],
    );
}

#[test]
fn a_keyword_without_its_extension_names_the_line_to_add() {
    refused(
        "layout(location = 0) rayPayloadEXT vec3 hit;",
        &["2:22 `rayPayloadEXT` needs `#extension GL_EXT_ray_tracing : require`"],
    );
    in_main(
        "coopmat<float, 3, 16, 16, 0> m;",
        &["3:1 `coopmat` needs `#extension GL_KHR_cooperative_matrix : require`"],
    );
    in_main(
        "if (a) { } demote;",
        &["3:12 `demote` needs `#extension GL_EXT_demote_to_helper_invocation : require`"],
    );
    in_main(
        "a[nonuniformEXT(b)] = nonuniformEXT(c);",
        &["3:3 `nonuniformEXT` needs `#extension GL_EXT_nonuniform_qualifier : require`"],
    );
    // Where the shader declares the word, it is a name like any other.
    in_main(
        "struct { int a; } demote; demote; int coopmat; coopmat < 1 1;",
        &["3:60 expected `;`, found `1`"],
    );
    let switched =
        "int a, demote;\n#extension GL_EXT_demote_to_helper_invocation : enable\nint demote;";
    refused(switched, &["4:5 `demote` is a keyword, and cannot be a name"]);
}

#[test]
fn malformed_literals_and_calls_are_explained() {
    in_main(
        "a = 1f + 08;",
        &[
            "3:5 `1f` needs a decimal point: `1.0f`",
            "3:10 `08` starts with 0, which makes it octal, but has the digit 8 or 9",
        ],
    );
    in_main(
        "a = 0x + 1e + 1.5q;",
        &["3:5 `0x` has no digits", "3:10 `1e` is not a number", "3:15 `1.5q` is not a number"],
    );
    in_main(
        "a = 18446744073709551616ul;",
        &["3:5 `18446744073709551616ul` does not fit in 64 bits"],
    );
    in_main(
        "a = 2(b) + c[];",
        &[
            "3:5 only a function or a type can be called",
            "3:13 expected an index between the brackets",
        ],
    );
    refused("void main() {};", &["2:15 this `;` ends no declaration"]);
}

/// Checks that `broken`, on line 2, gets `error`, and that `main` with `uses` gets one more error:
/// for the one name that nothing may have declared.
#[track_caller]
fn hides_nothing(broken: &str, error: &str, uses: &str) {
    let text = format!("{broken}\nvoid main() {{ missing; {uses} }}");
    let line = broken.lines().count() + 2;
    refused(&text, &[error, &format!("{line}:15 cannot find the variable `missing`")]);
}

#[test]
fn a_function_whose_body_is_faulty_is_still_declared() {
    let uses = "float x = f(1);";
    hides_nothing("float f(int a) { a +; }", "2:21 expected an expression, found `;`", uses);
    hides_nothing("float f(int a) { return 0x; }", "2:25 `0x` has no digits", uses);
    hides_nothing("float f(int a) { @ }", "2:18 found the character `@` in code", uses);
    hides_nothing("float f(int a) { if (a) { }", "2:16 this `{` is never closed", uses);
    hides_nothing(
        "float f(int a) { if (a) } int b = a; }",
        "2:25 expected a statement, found `}`",
        uses,
    );
    refused(
        "float f(int a) { int local = ; }\nvoid main() { local; f(); }",
        &[
            "2:30 expected an expression, found `;`",
            "3:15 cannot find the variable `local`",
            "3:22 no overload matches `f()`",
        ],
    );
}

#[test]
fn what_a_faulty_declaration_may_have_declared_gives_no_error() {
    hides_nothing("float a = , b;", "2:11 expected an expression, found `,`", "a + b;");
    hides_nothing("struct S { int a; }", "2:19 expected `;` after `}`", "S s; s.a;");
    hides_nothing("uniform B { int a int b; };", "2:19 expected `;`, found `int`", "a + b;");
    hides_nothing("void f(int a; int b) {}", "2:13 expected `,` or `)`, found `;`", "f(1, 2);");
    hides_nothing(
        "const int a = 08;",
        "2:15 `08` starts with 0, which makes it octal, but has the digit 8 or 9",
        "int b[a];",
    );
    hides_nothing(
        "void f() {} void f(int a,) {} void f(bool b) { f(1); }",
        "2:26 expected a type, found `)`",
        "f(1);",
    );
    hides_nothing(
        "rayPayloadEXT int a; rayPayloadEXT int b;",
        "2:1 `rayPayloadEXT` needs `#extension GL_EXT_ray_tracing : require`",
        "a + b;",
    );
}

#[test]
fn a_stray_token_is_one_error() {
    hides_nothing("uniform B [ { int a; } b;", "2:13 expected an expression, found `{`", "b.a;");
    hides_nothing("void f() { f(1, ; 2); }", "2:17 expected an expression, found `;`", "f();");
}

#[test]
fn errors_of_syntax_and_of_meaning_come_in_the_order_of_the_source() {
    refused(
        "int a = b;\nint c = ;\nint d = e;",
        &[
            "2:9 cannot find the variable `b`",
            "3:9 expected an expression, found `;`",
            "4:9 cannot find the variable `e`",
        ],
    );
}

#[test]
fn a_faulty_setting_of_the_whole_shader_is_one_error() {
    for (name, source) in [
        ("a.comp", "450\nlayout(local_size_x = ) in;\nshared int a[gl_WorkGroupSize.x];"),
        ("a.geom", "450\nlayout(points in;\nvoid main() { gl_in.length(); }"),
        ("a.frag", "310 es\nprecision highp;\nvoid main() { float a; }"),
    ] {
        let source = format!("#version {source}");
        let error =
            shader_build::compile(name, &source, &Options::new(), resolver(&[])).unwrap_err();
        assert!(matches!(error.diagnostics(), [only] if only.line() == Some(2)), "{error}");
    }
}

#[test]
fn one_missing_mark_in_a_valid_shader_is_one_syntax_error() {
    let mut tried = 0;
    for entry in fs::read_dir(fixture("language/valid")).unwrap() {
        let path = entry.unwrap().path();
        let source = fs::read_to_string(&path).unwrap();
        for (at, _) in source.match_indices([';', ')', ']', '}']).step_by(3) {
            let mutant = format!("{} {}", &source[..at], &source[at + 1..]);
            let name = path.to_str().unwrap();
            let result = shader_build::compile(name, &mutant, &Options::new(), resolver(&[]));
            let Err(error) = result else { continue };
            let errors: Vec<_> = error.diagnostics().iter().filter(|it| it.is_error()).collect();
            // What is left may parse, and mean something else.
            if errors.iter().any(|it| it.message().starts_with("expected ")) {
                assert_eq!(errors.len(), 1, "{error}");
                tried += 1;
            }
        }
    }
    assert!(tried > 100, "only {tried} mutants had a syntax error");
}

//! Shaders that are long, but ordinary. A test compiles them, and the benchmark measures how their cost grows.

/// A name, the size that must compile, and the shader of a given size.
pub type Shape = (&'static str, usize, fn(usize) -> String);

/// The lines for 0 to `count - 1`, joined.
pub fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

/// A compute shader with a buffer that holds `float x` and `int i`.
pub fn shader(globals: &str, body: &str) -> String {
    format!(
        "#version 450\nlayout(binding = 0) buffer Data {{ float x; int i; }};\n{globals}\nvoid main() {{\n{body}\n}}\n"
    )
}

pub const SHAPES: [Shape; 10] = [
    ("statements", 50_000, |n| shader("", &each(n, |k| format!("x = x * 0.5 + {k}.0;\n")))),
    ("local variables", 50_000, |n| shader("", &each(n, |k| format!("float v{k} = x;\n")))),
    ("terms of a sum", 10_000, |n| shader("", &format!("x = x{};", " + x".repeat(n)))),
    ("`else if`s", 1_000, |n| {
        shader("", &(each(n, |k| format!("if (i == {k}) x = {k}.0; else ")) + "x = -1.0;"))
    }),
    ("cases", 10_000, |n| {
        shader(
            "",
            &format!("switch (i) {{ {} }}", each(n, |k| format!("case {k}: x = {k}.0; break;\n"))),
        )
    }),
    ("functions, each calling the last", 10_000, |n| {
        let functions =
            each(n, |k| format!("float f{}(float a) {{ return f{k}(a) + 1.0; }}\n", k + 1));
        shader(&format!("float f0(float a) {{ return a; }}\n{functions}"), &format!("x = f{n}(x);"))
    }),
    ("structs", 10_000, |n| {
        shader(
            &each(n, |k| format!("struct S{k} {{ float a; int b[2]; }};\n")),
            &each(n, |k| format!("S{k} s{k}; s{k}.a = x;\n")),
        )
    }),
    ("floats in a table", 60_000, |n| {
        shader(
            &format!("const float TABLE[] = {{ {} }};", each(n, |k| format!("{k}.5, "))),
            "x = TABLE[i];",
        )
    }),
    ("specialization constants, each from the last", 10_000, |n| {
        let chain = each(n, |k| format!("const int C{} = C{k} + 1;\n", k + 1));
        shader(
            &format!("layout(constant_id = 0) const int C0 = 1;\n{chain}"),
            &format!("i = C{n};"),
        )
    }),
    ("buffer references, each to the last", 10_000, |n| {
        let chain = each(n, |k| {
            format!("layout(buffer_reference) buffer R{} {{ R{k} next; int a; }};\n", k + 1)
        });
        let globals = format!(
            "layout(buffer_reference) buffer R0 {{ int a; }};\n{chain}layout(push_constant) uniform P {{ R{n} r; }};"
        );
        shader(&format!("#extension GL_EXT_buffer_reference : require\n{globals}"), "i = r.a;")
    }),
];

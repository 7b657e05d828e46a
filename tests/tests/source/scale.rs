//! The limits of types, constants and SPIR-V itself, and long programs that stay within them.

use shader_build::{Compiled, Options, Target};
use shader_tests::long::{SHAPES, each, shader};
use shader_tests::tools::assert_valid;

/// Compiles on as little stack as a main thread has on Windows. The error is the first message.
fn compile(source: &str) -> Result<Compiled, String> {
    compile_with(source, &Options::new().target(Target::Auto))
}

fn compile_with(source: &str, options: &Options) -> Result<Compiled, String> {
    let compile = || shader_build::compile("a.comp", source, options, |_| Err(String::new()));
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    let outcome =
        std::thread::scope(|scope| thread.spawn_scoped(scope, compile).unwrap().join().unwrap());
    outcome.map_err(|error| error.diagnostics()[0].message().to_owned())
}

/// `S0` to `S{depth}`, each holding the one before it `copies` times.
fn nested_structs(depth: usize, copies: usize) -> String {
    let members = each(copies, |m| format!(", m{m}"));
    "struct S0 { bool m0; };\n".to_owned()
        + &each(depth, |k| format!("struct S{} {{ S{k} {}; }};\n", k + 1, &members[2..]))
}

#[test]
fn long_shaders_compile() {
    for (name, size, source) in SHAPES {
        let words = compile(&source(size))
            .unwrap_or_else(|message| panic!("{size} {name}: {message}"))
            .words;
        assert!(
            (size..size * 100).contains(&words.len()),
            "{size} {name} make {} words",
            words.len()
        );
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn a_tenth_of_each_long_shader_is_valid() {
    for (name, size, source) in SHAPES {
        for optimize in [false, true] {
            let options = Options::new().optimize(optimize);
            assert_valid(name, &compile_with(&source(size / 10), &options).unwrap().words);
        }
    }
}

fn large_array_uses() -> String {
    let globals = "struct Cell { bool on; mat2 m; };
        layout(binding = 1, std140) uniform Wide { Cell wide[1000][300]; };
        layout(binding = 2, std430) buffer Tight { Cell tight[1000][300]; };";
    shader(globals, "tight = wide; i = int(tight == wide);")
}

#[test]
fn large_arrays_are_copied_and_compared_in_loops() {
    assert!(compile(&large_array_uses()).unwrap().words.len() < 3000);
}

#[test]
#[ignore = "needs spirv-val"]
fn the_loops_over_large_arrays_are_valid() {
    assert_valid("large arrays", &compile(&large_array_uses()).unwrap().words);
}

#[test]
fn the_deepest_type_can_be_used() {
    let globals = nested_structs(248, 1) + "layout(binding = 1) buffer B { S248 a, b; };";
    let body = format!("S248 copy = a; b = copy; i = int(a == b && a{});", ".m0".repeat(249));
    assert!(compile(&shader(&globals, &body)).unwrap().reflection.structs.len() > 248);
}

#[test]
fn each_limit_is_refused_by_name() {
    let doubled = each(26, |k| format!("const S{0} C{0} = S{0}(C{k}, C{k});\n", k + 1));
    let samplers = each(17, |k| format!("struct T{} {{ T{k} a, b; }};\n", k + 1));
    let cases = [
        (shader(&nested_structs(300, 1), ""), "nest deeper than the limit of 250"),
        (shader("float a[100000][100000];", ""), "limit of 268435456 scalars"),
        (
            shader("layout(binding = 1) uniform B { float a[200000000]; };", ""),
            "limit of 2147483647 bytes",
        ),
        (
            shader(&format!("{} const S0 C0 = S0(true); {doubled}", nested_structs(26, 2)), ""),
            "limit of 16777216 scalars",
        ),
        (shader(&format!("const int A[] = {{ {} }};", "1,".repeat(65_533)), ""), "limit of 65532"),
        (
            shader(&format!("struct S {{ int m{}; }};", each(16_383, |k| format!(", m{k}"))), ""),
            "limit of 16383",
        ),
        (shader(&format!("void f(int{}) {{}}", ", int".repeat(255)), ""), "limit of 255"),
        (
            shader(
                "",
                &format!("switch (i) {{ {} break; }}", each(16_384, |k| format!("case {k}:"))),
            ),
            "limit of 16383",
        ),
        (shader("", &("if (i == 0) x++; else ".repeat(1024) + ";")), "limit of 1023 levels"),
        (
            shader(&each(65_536, |k| format!("int g{k};")), &each(65_536, |k| format!("g{k}++;"))),
            "limit of 65535 global",
        ),
        (
            shader(&format!("struct T0 {{ sampler s; }}; {samplers} uniform T17 t;"), ""),
            "opaque members than the limit",
        ),
        (
            shader(&(nested_structs(26, 2) + "S26 a, b;"), "i = int(a == b);"),
            "limit of 2097152 ids",
        ),
    ];
    for (source, limit) in cases {
        let message = compile(&source).expect_err(limit);
        assert!(message.contains(limit), "expected `{limit}`, found `{message}`");
    }
}

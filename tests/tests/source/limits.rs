//! Deep input is refused by name, long input is not, and neither overflows a small stack.

use crate::{Files, compile};

/// The messages of the errors, from a thread with as little stack as a main thread has on Windows.
fn errors(text: &str, files: Files<'_>) -> Vec<String> {
    let errors = || match compile(&format!("#version 450\n{text}"), files) {
        Ok(_) => Vec::new(),
        Err(error) => {
            error.diagnostics().iter().map(|diagnostic| diagnostic.message().to_owned()).collect()
        }
    };
    let thread = std::thread::Builder::new().stack_size(1 << 20);
    std::thread::scope(|scope| thread.spawn_scoped(scope, errors).unwrap().join().unwrap())
}

#[track_caller]
fn hits(text: &str, files: Files<'_>, limit: &str) {
    let errors = errors(text, files);
    assert!(errors.len() == 1 && errors[0].contains(limit), "{errors:?}");
}

fn shader(body: &str) -> String {
    format!("layout(location = 0) out float x; bool b; int i, a[2];\nvoid main() {{ {body} }}")
}

/// The start, what is repeated before the middle, the middle, what is repeated after it, and the
/// end.
const NESTS: [(&str, &str, &str, &str, &str); 14] = [
    ("x = ", "(", "x", ")", ";"),
    ("x = ", "sin(", "x", ")", ";"),
    ("x = ", "x + (", "x", ")", ";"),
    ("x = ", "- ", "x", "", ";"),
    ("x = ", "", "x", ".x", ";"),
    ("i = ", "a[", "i", "]", ";"),
    ("", "x = ", "x", "", ";"),
    ("x = ", "b ? x : ", "x", "", ";"),
    ("x = ", "b ? ", "x", " : x", ";"),
    ("", "{", "x++;", "}", ""),
    ("", "if (b) ", "x++;", "", ""),
    ("", "while (b) ", "x++;", "", ""),
    ("", "do ", "x++;", " while (b);", ""),
    ("", "if (b) int c[] = {1}; else [[flatten]] ", "if (b) x++;", "", ""),
];

/// `mistake` goes before the middle.
fn nested(depth: usize, mistake: &str) -> impl Iterator<Item = String> {
    NESTS.into_iter().map(move |(start, before, middle, after, end)| {
        let body =
            [start, &before.repeat(depth), mistake, middle, &after.repeat(depth), end].concat();
        format!("#extension GL_EXT_control_flow_attributes : require\n{}", shader(&body))
    })
}

#[test]
fn nesting_within_the_limit_compiles() {
    for text in [18, 36, 990].into_iter().flat_map(|depth| nested(depth, "")) {
        assert_eq!(errors(&text, &[]), [""; 0], "{:.200}", text);
    }
}

#[test]
fn deeper_nesting_is_refused() {
    for text in [1010, 20_000].into_iter().flat_map(|depth| nested(depth, "")) {
        hits(&text, &[], "nested deeper than the limit of 1000");
    }
    hits(
        &shader(&format!("x = {}x{};", "(".repeat(200), ".x.x.x.x.x.x)".repeat(200))),
        &[],
        "limit of 1000",
    );
    hits(&format!("float c{};", "[1]".repeat(2000)), &[], "limit of 1000");
}

#[test]
fn long_is_not_deep() {
    for body in [
        format!("x = x{};", " + x * -x".repeat(10_000)),
        format!("{} x++;", "if (b) for (; b;) x++; else ".repeat(1000)),
        format!("x++{};", ", x = b ? x : x".repeat(2000)),
        "if (b) x++; do x++; while (b); while (b) { x++; } ".repeat(2000),
        format!(
            "switch (i) {{ {} }}",
            (0..2000).map(|n| format!("case {n}: if (b) break; ")).collect::<String>()
        ),
    ] {
        assert_eq!(errors(&shader(&body), &[]), [""; 0], "{:.200}", body);
    }
}

#[test]
fn a_mistake_deep_inside_does_not_multiply_backtracking() {
    for text in nested(300, "1 1 ") {
        hits(&text, &[], "found `1`");
    }
}

#[test]
fn macros_are_bounded() {
    let calls = |depth: usize| {
        format!(
            "#define F(a) a\n{}",
            shader(&format!("{}x++;{}", "F(".repeat(depth), ")".repeat(depth)))
        )
    };
    assert_eq!(errors(&calls(200), &[]), [""; 0]);
    hits(&calls(201), &[], "limit of 200");
    hits(&format!("#if {}1\n#endif", "(".repeat(5000)), &[], "limit of 200");
    let doubling: String = (0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)).collect();
    hits(&format!("{doubling}M0"), &[], "limit of 4000000 tokens");
    hits(
        &format!("#define P(a) a##a\n#define Q(a) P(a)\n{}x{}", "Q(".repeat(20), ")".repeat(20)),
        &[],
        "limit of 1024",
    );
    let chain: String = (0..5000).map(|n| format!("#define M{n} M{}\n", n + 1)).collect();
    assert_eq!(errors(&format!("{chain}#define M5000 x++;\n{}", shader("M0")), &[]), [""; 0]);
}

#[test]
fn includes_are_bounded() {
    hits("#include <self>", &[("self", "#include <self>")], "limit of 100");
    let deep_call = format!("#define F(a) a\n{}{}", "F(".repeat(200), ")".repeat(200));
    let chain: Vec<_> =
        (1..100).map(|n| (n.to_string(), format!("#include <{}>", n + 1))).collect();
    let files: Vec<_> =
        chain.iter().map(|file| (&*file.0, &*file.1)).chain([("100", &*deep_call)]).collect();
    hits("#include <1>\n#error reached", &files, "reached");
    let doubling: Vec<_> =
        (0..40).map(|n| (n.to_string(), format!("#include <{}>\n", n + 1).repeat(2))).collect();
    let files: Vec<_> =
        doubling.iter().map(|file| (&*file.0, &*file.1)).chain([("40", "")]).collect();
    hits("#include <0>", &files, "limit of 65536 includes");
    hits(
        &"#include <big>\n".repeat(100),
        &[("big", &";".repeat(100_000))],
        "limit of 2000000 tokens",
    );
}

#[test]
fn sizes_are_bounded() {
    hits(&" ".repeat(17 << 20), &[], "limit of 16 MiB");
    hits(&"x".repeat(1025), &[], "limit of 1024");
    hits(
        &format!("#define S {:?}\n{}", "s".repeat(30_000), "S ".repeat(3000)),
        &[],
        "limit of 64 MiB",
    );
    hits(
        &format!("#line 1 {:?}\n{}", "s".repeat(30_000), "__FILE__ ".repeat(3000)),
        &[],
        "limit of 4000000",
    );
    let many = errors(&"$".repeat(5000), &[]);
    assert_eq!((many.len(), &*many[100]), (101, "a.frag has more errors than the 100 shown"));
}

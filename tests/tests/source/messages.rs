//! How a diagnostic leads back through macros and includes.

use crate::compile;

const LIBRARY: [(&str, &str); 2] = [
    ("outer.glsl", "\n#include \"inner.glsl\""),
    (
        "inner.glsl",
        "#define HALF(x) (x / )\n#define QUARTER(x) HALF(HALF(x))\nfloat a = QUARTER(1.0);",
    ),
];

#[test]
fn an_error_shows_its_macros_and_its_include_chain() {
    let error = compile("#version 450\n#include \"outer.glsl\"", &LIBRARY).unwrap_err();
    let expected = "\
error: expected an expression, found `)`
 --> inner.glsl:3:11
  |
3 | float a = QUARTER(1.0);
  |           ^^^^^^^
  |
  = note: included from outer.glsl:2:10
  = note: included from a.frag:2:10
note: in the expansion of the macro `HALF`
 --> inner.glsl:1:22
  |
1 | #define HALF(x) (x / )
  |                      ^
note: in the expansion of the macro `QUARTER`
 --> inner.glsl:2:25
  |
2 | #define QUARTER(x) HALF(HALF(x))
  |                         ^^^^";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn an_error_in_a_shared_include_is_the_same_error_for_every_shader() {
    let [near, far] = ["inner", "outer"]
        .map(|file| compile(&format!("#version 450\n#include <{file}.glsl>"), &LIBRARY));
    assert_eq!(near.unwrap_err().diagnostics(), far.unwrap_err().diagnostics());
}

#[test]
fn a_renumbered_line_is_shown_under_both_names() {
    let error = compile("#version 450\n#line 70 \"template.in\"\n\nint a = ;", &[])
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("--> a.frag:4:9")
            && error.contains("`#line` calls this place template.in:71"),
        "{error}"
    );
}

//! The parts of a diagnostic, and how it leads back through macros and includes.

use shader_build::{IncludeRequest, Options};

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

#[test]
fn each_part_of_a_diagnostic_can_be_read() {
    let files = [("lib.glsl", "\n#define SIZE 2")];
    let error = compile("#version 450\n#define SIZE 1\n#include <lib.glsl>", &files).unwrap_err();
    let [twice] = error.diagnostics() else { panic!("{error}") };
    assert_eq!((twice.file(), twice.range()), (Some("lib.glsl"), Some((2, 9)..(2, 13))));
    assert_eq!(twice.notes(), ["included from a.frag:3:10"]);
    assert_eq!(twice.helps(), ["put `#undef SIZE` before this line, or `#ifndef SIZE` around it"]);
    let [earlier] = twice.related_places() else { panic!("{error}") };
    assert_eq!((earlier.file(), earlier.range()), (Some("a.frag"), Some((2, 9)..(2, 13))));
    assert_eq!(earlier.message(), "the earlier definition");
}

#[test]
fn a_range_counts_characters_and_may_span_lines() {
    let error = compile("#version 450\n/* é */ int a = 1.0 +\r\n/* éé */ 2.0;", &[]).unwrap_err();
    assert_eq!(error.diagnostics()[0].range(), Some((2, 17)..(3, 13)), "{error}");
}

#[test]
fn the_include_callback_can_give_help() {
    let refuse = |_: &IncludeRequest<'_>| Err("not found\nhelp: look again".to_owned());
    let source = "#version 450\n#include <x>";
    let error = shader_build::compile("a.frag", source, &Options::new(), refuse).unwrap_err();
    assert_eq!(error.diagnostics()[0].message(), "cannot include <x>: not found");
    assert_eq!(error.diagnostics()[0].helps(), ["look again"]);
}

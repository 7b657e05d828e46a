//! The committed parser is the one that the grammar generates.

use std::fs;
use std::path::Path;

#[test]
fn the_parser_is_generated_from_the_grammar() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shader-build/src/syntax");
    let expected = generate(&fs::read_to_string(folder.join("glsl.pest")).unwrap());
    if std::env::var_os("UPDATE_EXPECTED").is_some() {
        fs::write(folder.join("parser.rs"), &expected).unwrap();
    }
    let committed = fs::read_to_string(folder.join("parser.rs")).unwrap();
    assert!(
        committed.lines().eq(expected.lines()),
        "parser.rs is stale: run this test with UPDATE_EXPECTED=1"
    );
}

fn generate(grammar: &str) -> String {
    let item = format!("#[grammar_inline = {grammar:?}] struct Glsl;");
    let code = pest_generator::derive_parser(item.parse().unwrap(), false).to_string();
    // The grammar has no white space, and a call that skips none costs an unoptimised build.
    let code = code.replace(" . and_then (| state | { super :: hidden :: skip (state) })", "");
    // One rule a line keeps the diffs small.
    let code = code.replace(":: alloc ::", ":: std ::").replace(" # [inline]", "\n# [inline]");
    format!("// @generated from glsl.pest by tests/tests/source/grammar.rs. Do not edit.\n{code}\n")
}

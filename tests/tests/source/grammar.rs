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
    let code = guard_sequences(&code, grammar);
    // One rule a line keeps the diffs small.
    let code = code.replace(":: alloc ::", ":: std ::").replace(" # [inline]", "\n# [inline]");
    format!("// @generated from glsl.pest by tests/tests/source/grammar.rs. Do not edit.\n{code}\n")
}

/// Most sequences fail at their first token, after pest has saved its state. Those that start with
/// a literal or a token class go through `sequence_from`, which looks at that token first.
fn guard_sequences(code: &str, grammar: &str) -> String {
    let mut parts = code.split("state . sequence (");
    let mut guarded = parts.next().unwrap().to_owned();
    for part in parts {
        let words = Vec::from_iter(part.split(' ').skip(4).take(6));
        let first = match words[..] {
            ["state", ".", "match_string", literal, ".", "and_then"] => {
                Some(1 << literal.as_bytes()[2])
            }
            ["self", "::", rule, "(state)", ".", "and_then"] => first_of(&rule[2..], grammar),
            _ => None,
        };
        guarded += &match first {
            Some(first) => format!("super :: super :: sequence_from (state , {first:#x} , {part}"),
            None => format!("state . sequence ({part}"),
        };
    }
    guarded
}

/// A bit for each character that a rule can start with, if it is a silent one of only literals and
/// ranges.
fn first_of(rule: &str, grammar: &str) -> Option<u128> {
    let line = grammar.lines().find(|line| line.split(' ').next() == Some(rule))?;
    let choices = line.split_once("= _{ ")?.1.split_once(" }")?.0;
    choices.split(" | ").try_fold(0, |first, choice| match *choice.as_bytes() {
        [b'"', only, .., b'"'] if !choice.contains(' ') => Some(first | 1 << only),
        [b'\'', low, b'\'', b'.', b'.', b'\'', high, b'\''] => {
            Some((low..=high).fold(first, |first, it| first | 1 << it))
        }
        _ => None,
    })
}

//! Files as people save them.

use crate::{compile, refused, summary};

const SHADER: &str = "#version 450\n#define TWO \\\n 2.0 // é\n\
                      layout(location = 0) out float x; /* a\nb */\nvoid main() { x = TWO; }\n";

fn saved(text: &str) -> [String; 6] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.trim_end().to_owned(),
        text.replace(' ', "\t"),
        text.replace('é', "\u{fffd}"),
    ]
}

#[test]
fn every_way_of_saving_gives_the_same_words() {
    let expected = compile(SHADER, &[]).unwrap().words;
    let others =
        [format!("// Copyright\n\n/* more */\n{SHADER}"), SHADER.replace("float", "fl\\\noat")];
    for text in saved(SHADER).into_iter().chain(others) {
        assert_eq!(compile(&text, &[]).unwrap().words, expected, "{text:?}");
    }
}

#[test]
fn every_way_of_saving_gives_the_same_places() {
    for text in saved(&SHADER.replace("x = TWO", "x = \\\n TWO TWO")) {
        assert_eq!(
            summary(compile(&text, &[]).unwrap_err().diagnostics()),
            ["7:6 expected `;`, found `2.0`"],
            "{text:?}"
        );
    }
}

#[test]
fn characters_from_word_processors_are_named() {
    refused(
        "int\u{a0}a = \u{2212}1;",
        &[
            "2:4 found a non-breaking space (U+00A0) in code",
            "2:9 found the typographic dash `−` (U+2212) in code",
        ],
    );
    refused(
        "#include “a.glsl”",
        &["2:10 expected a path in `\"\"` or `<>`, found the curly quote `“` (U+201C)"],
    );
    refused(
        "int a\u{200b}; $",
        &[
            "2:6 found a zero-width character (U+200B) in code",
            "2:9 found the character `$` in code",
        ],
    );
    refused("int a = \"b;", &["2:9 found a `\"` that is not closed on its line in code"]);
}

#[test]
fn an_origin_counts_characters() {
    let source = "\u{feff}#version 450 // é\n/* größer € */ in vec4 a; in vec4 b;\nin vec4 c;\n\
                  void main() {}";
    let inputs = compile(source, &[]).unwrap().reflection.inputs;
    let origins: Vec<_> = inputs.iter().map(|it| (it.origin.line, it.origin.column)).collect();
    assert_eq!(origins, [(2, 24), (2, 35), (3, 9)]);
}

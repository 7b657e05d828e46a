//! GLSL names and file names as Rust identifiers.

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use std::collections::BTreeSet;

/// The keywords of every edition that can be written as raw identifiers, sorted.
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn", "else", "enum",
    "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match", "mod", "move",
    "mut", "override", "priv", "pub", "ref", "return", "static", "struct", "trait", "true", "try", "type", "typeof",
    "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Case {
    /// Fields and modules.
    Snake,
    /// Types and enum variants.
    Camel,
    /// Constants.
    Upper,
}

/// The identifier for a name, which never starts with two underscores: those are the generator's own.
pub(super) fn identifier(name: &str, case: Case) -> String {
    if !name.is_ascii() {
        // rustc has crate-wide lints against some letters, which no attribute on our module could silence.
        let spell = |c: char| if c.is_ascii() { c.to_string() } else { format!("_u{:x}_", c as u32) };
        return identifier(&name.chars().map(spell).collect::<String>(), case);
    }
    let word = match case {
        Case::Snake => name.to_snake_case(),
        Case::Camel => name.to_upper_camel_case(),
        Case::Upper => name.to_shouty_snake_case(),
    };
    match word.as_str() {
        "" => identifier("unnamed", case),
        "self" | "Self" | "super" | "crate" => word + "_",
        _ if word.as_bytes()[0].is_ascii_digit() => format!("_{word}"),
        _ if case == Case::Snake && KEYWORDS.binary_search(&word.as_str()).is_ok() => format!("r#{word}"),
        _ => word,
    }
}

/// Distinct identifiers for `names`, none of them in `reserved`.
///
/// Of names that collide, one that needed no change keeps its identifier, or else the first. The others are numbered.
pub(super) fn distinct<S: AsRef<str>>(names: &[S], case: Case, reserved: &[&str]) -> Vec<String> {
    let mut taken: BTreeSet<String> = reserved.iter().map(|&name| name.to_owned()).collect();
    let mut wishes: Vec<(String, bool)> = names.iter().map(|name| (identifier(name.as_ref(), case), false)).collect();
    for unchanged in [true, false] {
        for ((wish, is_granted), name) in wishes.iter_mut().zip(names) {
            if (wish.trim_start_matches("r#") == name.as_ref()) == unchanged {
                *is_granted = taken.insert(wish.clone());
            }
        }
    }
    let separator = if case == Case::Camel { "" } else { "_" };
    let mut numbered = |wish: &str| {
        let stem = wish.trim_start_matches("r#").trim_end_matches('_');
        (2..).map(|number| format!("{stem}{separator}{number}")).find(|name| taken.insert(name.clone()))
    };
    wishes.into_iter().filter_map(|(wish, is_granted)| if is_granted { Some(wish) } else { numbered(&wish) }).collect()
}

/// The last part of a path.
pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_becomes_an_identifier() {
        let names = ["inUV", "type", "self", "2d blur.frag", "é", "_", "__types"];
        let expected = ["in_uv", "r#type", "self_", "_2d_blur_frag", "ue9", "unnamed", "types"];
        assert_eq!(names.map(|name| identifier(name, Case::Snake)), expected);
        assert!(KEYWORDS.is_sorted());
    }

    #[test]
    fn collisions_are_numbered() {
        let fields = distinct(&["myTex", "my_tex", "my_tex_2", "Type", "type"], Case::Snake, &[]);
        assert_eq!(fields, ["my_tex_3", "my_tex", "my_tex_2", "type_2", "r#type"]);
        assert_eq!(distinct(&["Bindings", "UBO", "ubo"], Case::Camel, &["Bindings"]), ["Bindings2", "Ubo", "Ubo2"]);
    }
}

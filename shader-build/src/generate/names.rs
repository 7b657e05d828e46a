//! GLSL names and file names as Rust identifiers.

use std::collections::{BTreeMap, BTreeSet};

/// The keywords of every edition that can be written as raw identifiers, sorted.
const KEYWORDS: [&str; 48] = [
    "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let",
    "loop", "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return",
    "static", "struct", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use",
    "virtual", "where", "while", "yield",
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

/// The identifier for a name, which never starts with two underscores: those are the generator's
/// own.
pub(super) fn identifier(name: &str, case: Case) -> String {
    if !name.is_ascii() {
        // rustc has crate-wide lints against some letters, which no attribute on our module could
        // silence.
        let spell =
            |c: char| if c.is_ascii() { c.to_string() } else { format!("_u{:x}_", c as u32) };
        return identifier(&name.chars().map(spell).collect::<String>(), case);
    }
    let word = recase(name.as_bytes(), case);
    match word.as_str() {
        "" => identifier("unnamed", case),
        "self" | "Self" | "super" | "crate" => word + "_",
        _ if word.as_bytes()[0].is_ascii_digit() => format!("_{word}"),
        _ if case == Case::Snake && KEYWORDS.binary_search(&word.as_str()).is_ok() => {
            format!("r#{word}")
        }
        _ => word,
    }
}

/// Words end at anything but a letter or digit, before a capital that follows a small letter
/// (`in|UV`), and before the last capital of several if a small letter follows it (`UBO|Scene`).
/// Digits continue the word before them.
// A loop over bytes, because unoptimised iterators over characters cost more than checking the
// shaders does.
fn recase(name: &[u8], case: Case) -> String {
    let mut out = String::with_capacity(2 * name.len());
    // Whether the word's last letter was a capital; `None` before its first letter.
    let mut capital = None;
    let mut in_word = false;
    let mut at = 0;
    while at < name.len() {
        let byte = name[at];
        at += 1;
        let is_upper = byte.is_ascii_uppercase();
        let is_lower = byte.is_ascii_lowercase();
        if !is_upper && !is_lower && !byte.is_ascii_digit() {
            capital = None;
            in_word = false;
            continue;
        }
        let starts_word = match capital {
            Some(true) => is_upper && at < name.len() && name[at].is_ascii_lowercase(),
            Some(false) => is_upper,
            None => !in_word,
        };
        if starts_word && !out.is_empty() && !matches!(case, Case::Camel) {
            out.push('_');
        }
        let raise = matches!((case, starts_word), (Case::Upper, _) | (Case::Camel, true));
        out.push(if raise { byte.to_ascii_uppercase() } else { byte.to_ascii_lowercase() } as char);
        if is_upper || is_lower {
            capital = Some(is_upper);
        }
        in_word = true;
    }
    out
}

/// Distinct identifiers for `names`, none of them in `reserved`.
///
/// Of names that collide, one that needed no change keeps its identifier, or else the first. The
/// others are numbered.
pub(super) fn distinct<S: AsRef<str>>(names: &[S], case: Case, reserved: &[&str]) -> Vec<String> {
    let mut taken: BTreeSet<String> = reserved.iter().map(|&name| name.to_owned()).collect();
    let mut wishes: Vec<(String, bool)> =
        names.iter().map(|name| (identifier(name.as_ref(), case), false)).collect();
    // The names that are identifiers already choose first.
    for unchanged in [true, false] {
        for ((wish, is_granted), name) in wishes.iter_mut().zip(names) {
            if (wish.strip_prefix("r#").unwrap_or(wish) == name.as_ref()) == unchanged {
                *is_granted = taken.insert(wish.clone());
            }
        }
    }
    let separator = if case == Case::Camel { "" } else { "_" };
    let mut untried = BTreeMap::new();
    let mut numbered = |wish: &str| {
        let stem = wish.trim_start_matches("r#").trim_end_matches('_');
        let numbers = untried.entry(stem.to_owned()).or_insert(2..);
        numbers
            .map(|number| format!("{stem}{separator}{number}"))
            .find(|name| taken.insert(name.clone()))
    };
    wishes
        .into_iter()
        .filter_map(|(wish, is_granted)| if is_granted { Some(wish) } else { numbered(&wish) })
        .collect()
}

/// The folder of a path. The root's is empty.
pub(super) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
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
    fn words_are_found_in_any_case() {
        let names = ["UBOScene", "samplerSSAOBlur", "tex2D", "MAX_LIGHTS", "in_uv0"];
        let snake = ["ubo_scene", "sampler_ssao_blur", "tex2_d", "max_lights", "in_uv0"];
        assert_eq!(names.map(|name| identifier(name, Case::Snake)), snake);
        assert_eq!(
            names.map(|name| identifier(name, Case::Camel)),
            ["UboScene", "SamplerSsaoBlur", "Tex2D", "MaxLights", "InUv0"]
        );
        assert_eq!(names.map(|name| identifier(name, Case::Upper)), snake.map(str::to_uppercase));
    }

    #[test]
    fn collisions_are_numbered() {
        let fields = distinct(&["myTex", "my_tex", "my_tex_2", "Type", "type"], Case::Snake, &[]);
        assert_eq!(fields, ["my_tex_3", "my_tex", "my_tex_2", "type_2", "r#type"]);
        assert_eq!(
            distinct(&["Bindings", "UBO", "ubo"], Case::Camel, &["Bindings"]),
            ["Bindings2", "Ubo", "Ubo2"]
        );
    }
}

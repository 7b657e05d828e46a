//! The value of a string literal, which `proc_macro` gives only as source text.

/// The value of a literal, and how it is spelled.
pub(crate) struct Text {
    pub value: String,
    /// The offsets in the value and in the source at which each run without escapes starts.
    pub runs: Vec<(usize, usize)>,
}

/// `None` for any other token. rustc has checked the escapes already.
pub(crate) fn text(source: &str) -> Option<Text> {
    let (prefix, quoted) = source.split_once('"')?;
    let mut rest = quoted.trim_end_matches('#').strip_suffix('"')?;
    let mut text = Text { value: String::new(), runs: vec![(0, prefix.len() + 1)] };
    match prefix.trim_end_matches('#') {
        "r" => {}
        "" => {
            while let Some((plain, escape)) = rest.split_once('\\') {
                let (character, after) = unescape(escape)?;
                text.value.push_str(plain);
                text.value.extend(character);
                rest = after;
                text.runs.push((text.value.len(), source.len() - 1 - rest.len()));
            }
        }
        _ => return None,
    }
    text.value.push_str(rest);
    Some(text)
}

/// What the text after a backslash stands for, and what follows it.
fn unescape(escape: &str) -> Option<(Option<char>, &str)> {
    let (kind, rest) = escape.split_at_checked(1)?;
    let (digits, rest) = match kind {
        "x" => rest.split_at_checked(2)?,
        "u" => rest.strip_prefix('{')?.split_once('}')?,
        "\n" => return Some((None, rest.trim_start())),
        "n" => return Some((Some('\n'), rest)),
        "r" => return Some((Some('\r'), rest)),
        "t" => return Some((Some('\t'), rest)),
        "0" => return Some((Some('\0'), rest)),
        _ => return Some((kind.chars().next(), rest)),
    };
    Some((char::from_u32(u32::from_str_radix(&digits.replace('_', ""), 16).ok()?), rest))
}

#[cfg(test)]
mod tests {
    fn text(source: &str) -> Option<String> {
        super::text(source).map(|text| text.value)
    }

    #[test]
    fn knows_where_each_run_is_spelled() {
        assert_eq!(super::text(r#""a\nbc\u{e9}d""#).unwrap().runs, [(0, 1), (2, 4), (6, 12)]);
        assert_eq!(super::text(r##"r#"a\n"#"##).unwrap().runs, [(0, 3)]);
    }

    #[test]
    fn reads_plain_escaped_and_raw_strings() {
        assert_eq!(text(r#""a \"b\"\\\x41\u{e9}.frag""#).unwrap(), "a \"b\"\\Aé.frag");
        assert_eq!(text(r##"r#"a"\n"#"##).unwrap(), "a\"\\n");
        assert_eq!(text("\"a\\\n   b\"").unwrap(), "ab");
        assert_eq!(text("b\"a\""), None);
        assert_eq!(text("12"), None);
    }
}

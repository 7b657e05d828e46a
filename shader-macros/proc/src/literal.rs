//! The value of a string literal, which `proc_macro` gives only as source text.

/// `None` for any other token. rustc has checked the escapes already.
pub(crate) fn text(source: &str) -> Option<String> {
    if let Some(raw) = source.strip_prefix('r') {
        return Some(raw.trim_matches('#').strip_prefix('"')?.strip_suffix('"')?.to_owned());
    }
    let mut rest = source.strip_prefix('"')?.strip_suffix('"')?;
    let mut text = String::new();
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let (character, after) = unescape(escape)?;
        text.extend(character);
        rest = after;
    }
    Some(text + rest)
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
    use super::text;

    #[test]
    fn reads_plain_escaped_and_raw_strings() {
        assert_eq!(text(r#""a \"b\"\\\x41\u{e9}.frag""#).unwrap(), "a \"b\"\\Aé.frag");
        assert_eq!(text(r##"r#"a"\n"#"##).unwrap(), "a\"\\n");
        assert_eq!(text("\"a\\\n   b\"").unwrap(), "ab");
        assert_eq!(text("b\"a\""), None);
        assert_eq!(text("12"), None);
    }
}

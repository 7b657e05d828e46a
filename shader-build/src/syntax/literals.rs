//! The values of numbers and strings.

use super::ast::{ExprKind, Scalar};

pub(super) fn number(text: &str) -> Result<ExprKind, String> {
    let bytes = text.as_bytes();
    if let [b'0', b'x' | b'X', ..] = bytes {
        let end = 2 + bytes[2..].iter().take_while(|byte| byte.is_ascii_hexdigit()).count();
        return integer(text, &text[2..end], 16, &bytes[end..]);
    }
    let mut end = 0;
    let mut is_float = false;
    while end < bytes.len() {
        match bytes[end] {
            b'0'..=b'9' => {}
            b'.' | b'e' | b'E' | b'+' | b'-' => is_float = true,
            _ => break,
        }
        end += 1;
    }
    let (digits, suffix) = text.split_at(end);
    if is_float {
        return float(text, digits, suffix.as_bytes());
    }
    integer(text, digits, if bytes[0] == b'0' && end > 1 { 8 } else { 10 }, suffix.as_bytes())
}

fn integer(text: &str, digits: &str, radix: u32, suffix: &[u8]) -> Result<ExprKind, String> {
    let (unsigned, size) = match suffix {
        [b'u' | b'U', size @ ..] => (true, size),
        size => (false, size),
    };
    let bits = match size {
        [] => 32,
        [b'l' | b'L'] => 64,
        [b's' | b'S'] => 16,
        _ if radix != 16 && float_type(suffix).is_some() => {
            return Err(format!(
                "`{text}` needs a decimal point: `{digits}.0{}`",
                &text[digits.len()..]
            ));
        }
        _ => return Err(format!("`{text}` is not a number")),
    };
    match u64::from_str_radix(digits, radix) {
        Ok(value) => Ok(ExprKind::Integer { value, unsigned, bits }),
        Err(_) if digits.is_empty() => Err(format!("`{text}` has no digits")),
        Err(_) if radix == 8 && digits.contains(['8', '9']) => {
            Err(format!("`{text}` starts with 0, which makes it octal, but has the digit 8 or 9"))
        }
        Err(_) => Err(format!("`{text}` does not fit in 64 bits")),
    }
}

fn float(text: &str, digits: &str, suffix: &[u8]) -> Result<ExprKind, String> {
    let scalar = float_type(suffix);
    let value = if let Some(Scalar::F32) = scalar {
        digits.parse::<f32>().map(f64::from)
    } else {
        digits.parse()
    };
    match (value, scalar) {
        (Ok(value), Some(scalar)) => Ok(ExprKind::Float { value, scalar }),
        _ => Err(format!("`{text}` is not a number")),
    }
}

fn float_type(suffix: &[u8]) -> Option<Scalar> {
    match suffix {
        [] | [b'f' | b'F'] => Some(Scalar::F32),
        [b'l' | b'L', b'f' | b'F'] => Some(Scalar::F64),
        [b'h' | b'H', b'f' | b'F'] => Some(Scalar::F16),
        // That of a microscaling type is the prefix of its vectors.
        _ => Scalar::ALL.into_iter().find(|it| {
            it.encoding().is_some_and(|row| row.is_microscaling())
                && it.spelling().1.as_bytes().eq_ignore_ascii_case(suffix)
        }),
    }
}

/// Resolves C's escapes. `text` has its quotes.
pub(super) fn string(text: &str) -> Result<ExprKind, String> {
    let mut value = String::new();
    let mut rest = &text[1..text.len() - 1];
    while let Some((before, after)) = rest.split_once('\\') {
        let (character, length) =
            escape(after).ok_or_else(|| format!("{text} has an escape that is no character"))?;
        value.push_str(before);
        value.push(character);
        rest = &after[length..];
    }
    value.push_str(rest);
    if value.contains('\0') {
        return Err("a string cannot hold the character 0".to_owned());
    }
    Ok(ExprKind::String(value.into()))
}

/// The character that the escape at the start of `text` stands for, and the escape's length,
/// without its backslash.
fn escape(text: &str) -> Option<(char, usize)> {
    let code = |skip: usize, most: usize, radix: u32| {
        let end = skip
            + text[skip..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        Some((u8::from_str_radix(&text[skip..end], radix).ok()?.into(), end))
    };
    let character = match text.chars().next()? {
        'x' => return code(1, usize::MAX, 16),
        '0'..='7' => return code(0, 3, 8),
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        other => return Some((other, other.len_utf8())),
    };
    Some((character, 1))
}

//! Small pieces of Rust source that every part of the generator writes.

/// `writeln!` to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
        $out.push('\n');
    }};
}
pub(super) use put;

/// `head { body }`, with the body indented.
pub(super) fn block(head: &str, body: &str) -> String {
    let mut out = format!("{head} {{\n");
    for line in body.trim_end().lines() {
        out.push_str(if line.is_empty() { "" } else { "    " });
        out.push_str(line);
        out.push('\n');
    }
    out + "}\n"
}

/// A user's text as code in a doc comment. It can end neither the comment nor the code span.
pub(super) fn quoted(text: &str) -> String {
    let mut rest = text.as_bytes();
    while let [b' '..=b'[' | b'_' | b'a'..=b'z', others @ ..] = rest {
        rest = others;
    }
    if rest.is_empty() {
        return format!("`{text}`");
    }
    format!("`{}`", text.escape_debug().to_string().replace('`', "\\x60"))
}

/// 64-bit FNV-1a. Names in generated code come from it, so it must be the same on every machine and toolchain.
pub(super) fn fingerprint(text: &str) -> u64 {
    let (bytes, mut hash, mut at) = (text.as_bytes(), 0xcbf2_9ce4_8422_2325_u64, 0);
    while at < bytes.len() {
        hash = (hash ^ bytes[at] as u64).wrapping_mul(0x0100_0000_01b3);
        at += 1;
    }
    hash
}

/// The start of the names of the files for a shader (`s`), program (`p`) or folder (`f`).
pub(super) fn file_stem(kind: char, path: &str) -> String {
    let name = super::names::file_name(path);
    let legible: String =
        name.chars().take(32).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    format!("{kind}-{legible}-{:016x}", fingerprint(path))
}

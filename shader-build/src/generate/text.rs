//! Small pieces of Rust source that every part of the generator writes.

use std::fmt::{Display, Write};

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

/// `Default` for a type that has a constant `DEFAULT`.
pub(super) fn default_impl(name: &str) -> String {
    block(&format!("impl sm::Default for {name}"), &block("fn default() -> Self", "Self::DEFAULT"))
}

/// A call of one of shader-macros' `new` functions, and of the setters for what differs from it.
pub(super) struct Setters {
    text: String,
    separator: &'static str,
}

impl Setters {
    /// `separator` stands before each setter.
    pub fn new(call: String, separator: &'static str) -> Self {
        Self { text: call, separator }
    }

    /// Adds `.with_FIELD(arguments)`, if there are any.
    pub fn with(mut self, field: &str, arguments: Option<impl Display>) -> Self {
        if let Some(arguments) = arguments {
            let _ = write!(self.text, "{}.with_{field}({arguments})", self.separator);
        }
        self
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// A user's text as code in a doc comment. It can end neither the comment nor the code span.
pub(super) fn quoted(text: &str) -> String {
    // Most text needs no escape, which this loop finds out faster than `escape_debug` does.
    let mut rest = text.as_bytes();
    while let [b' '..=b'[' | b'_' | b'a'..=b'z', others @ ..] = rest {
        rest = others;
    }
    if rest.is_empty() {
        return format!("`{text}`");
    }
    format!("`{}`", text.escape_debug().to_string().replace('`', "\\x60"))
}

/// 64-bit FNV-1a. Names in generated code come from it, so it must be the same on every machine and
/// toolchain.
pub(super) fn fingerprint(text: &str) -> u64 {
    let bytes = text.as_bytes();
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut at = 0;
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

//! GLSL's `///` comments as documentation.
//!
//! Their authors did not write for rustdoc, so paragraphs, lists, code spans and fenced code carry
//! over, and all else stays text: nothing becomes a doctest, a link to an item, or HTML.
//!
//! Each line is a `#[doc]` attribute, which the generator writes for nothing else. So [`without`]
//! can take them out again wherever two items are compared, and a comment never tells two apart.

use std::borrow::Cow;

use super::text::put;
use crate::interface::reflect::{Origin, Reflection};

const START: &str = "#[doc = ";

/// The [`attributes`] of a declaration.
pub(super) fn of(reflection: &Reflection, origin: Origin, name: &str) -> String {
    attributes(reflection.annotations.comment(origin, name))
}

/// Whole lines, to stand before the item's own documentation.
pub(super) fn attributes(comment: Option<&str>) -> String {
    let mut out = String::new();
    for line in comment.map(markdown).unwrap_or_default() {
        put!(out, "{START}{line:?}]");
    }
    out
}

/// Generated source without the lines that [`attributes`] wrote.
pub(super) fn without(source: &str) -> Cow<'_, str> {
    if !source.split('#').any(|rest| rest.starts_with(&START[1..])) {
        return source.into();
    }
    source.split_inclusive('\n').filter(|line| !line.trim_start().starts_with(START)).collect()
}

/// Ends with an empty line.
fn markdown(comment: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut is_fenced = false;
    for line in comment.lines() {
        let start = line.trim_start();
        // "```a```" is a code span, but could be taken for the end of a block.
        let is_fence = start.starts_with("```") || start.starts_with("~~~");
        let is_span = start.trim_start_matches('`').contains('`');
        if is_fence && (is_fenced || !is_span) {
            lines.push(if is_fenced { "```" } else { "```text" }.to_owned());
            is_fenced = !is_fenced;
        } else {
            lines.push(if is_fenced { line.to_owned() } else { prose(line) });
        }
    }
    lines.extend(is_fenced.then(|| "```".to_owned()));
    lines.push(String::new());
    lines
}

fn prose(line: &str) -> String {
    // Four spaces would start a block of code, also after the mark of a list.
    let line = Vec::from_iter(line.split_whitespace()).join(" ");
    let has_spans = line.matches('`').count().is_multiple_of(2) && !line.contains("``");
    let mut out = String::new();
    let mut rest = line.as_str();
    if let Some(item) = rest.strip_prefix("* ").or(rest.strip_prefix("- ")) {
        out.push_str("- ");
        rest = item;
    }
    if rest.starts_with(['#', '>', '=', '-', '+']) {
        out.push('\\');
    }
    let mut previous = ' ';
    while let Some(character) = rest.chars().next() {
        let mut length = character.len_utf8();
        let is_in_word =
            previous.is_alphanumeric() && rest[length..].starts_with(char::is_alphanumeric);
        if character == '`' && has_spans {
            length = rest[1..].find('`').map_or(rest.len(), |end| end + 2);
            out.push_str(&rest[..length]);
        } else if let Some(address) = web_address(rest) {
            length = address.len();
            out += &format!("<{address}>");
        } else {
            if "\\`*[]<&~|".contains(character) || character == '_' && !is_in_word {
                out.push('\\');
            }
            out.push(character);
        }
        previous = character;
        rest = &rest[length..];
    }
    out
}

/// The address that `text` starts with. rustdoc warns of one that is not marked as a link.
fn web_address(text: &str) -> Option<&str> {
    let rest = text.strip_prefix("https://").or(text.strip_prefix("http://"))?;
    let end = rest.find(|c: char| !c.is_ascii_graphic() || "<>`\"".contains(c));
    let name = rest[..end.unwrap_or(rest.len())].trim_end_matches(['.', ',', ';', ':', ')']);
    Some(&text[..text.len() - rest.len() + name.len()])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_that_rustdoc_acts_on_stays_text() {
        let cases = [
            ("Plain, with `a[0] < b` and snake_case.", "Plain, with `a[0] < b` and snake_case."),
            ("In [0, 1], <T> & 2*a*b, _x_", r"In \[0, 1\], \<T> \& 2\*a\*b, \_x\_"),
            ("one ` tick", r"one \` tick"),
            ("\t    indented();", "indented();"),
            ("*      item", "- item"),
            ("# 1", r"\# 1"),
            ("See (https://example.org/a_b).", "See (<https://example.org/a_b>)."),
            ("```a()```", r"\`\`\`a()\`\`\`"),
            ("~~~rust\n  a[0];\n~~~\n```\nopen", "```text\n  a[0];\n```\n```text\nopen\n```"),
        ];
        for (comment, expected) in cases {
            assert_eq!(markdown(comment).join("\n").trim_end(), expected);
        }
    }

    #[test]
    fn comments_can_be_taken_out_again() {
        let item = "/// `int a`\npub a: i32,\n";
        assert_eq!(without(&(attributes(Some("\"one\"\n#[doc = 2]")) + item)), item);
    }
}

//! Places in files, cut loose from the files' texts.

use std::ops::Range;

/// A longer line was written by a program, and is not worth a copy in each diagnostic.
const LONGEST_EXCERPT: usize = 4096;

/// A stretch of a file. Lines and columns count from 1, and columns count characters.
#[derive(Clone, Debug)]
pub(crate) struct Place {
    pub file: String,
    pub line: u32,
    pub column: u32,
    /// The line and the column just after it.
    pub end: (u32, u32),
    /// The whole of its first line, and the bytes of it to underline.
    pub(super) excerpt: Option<(String, Range<usize>)>,
}

impl Place {
    /// The bytes `range` of `text`.
    pub fn new(file: &str, text: &str, range: Range<usize>) -> Self {
        Self::with_lines(file, text, &Lines::new(text), range)
    }

    /// The word at a line and a column in characters, both from 1.
    pub fn at_line(file: &str, text: &str, line: u32, column: u32) -> Self {
        let lines = Lines::new(text);
        let start = lines.offset(text, line, column);
        let length = text[start..]
            .find(|c: char| !c.is_alphanumeric() && c != '_')
            .unwrap_or(text.len() - start);
        Self::with_lines(file, text, &lines, start..start + length)
    }

    pub fn with_lines(file: &str, text: &str, lines: &Lines, range: Range<usize>) -> Self {
        let start = boundary(text, range.start);
        let end = boundary(text, range.end).max(start);
        let (line, column) = lines.position(text, start);
        let line_start = lines.start(text, line).min(start);
        let line_end = text[start..].find(['\n', '\r']).map_or(text.len(), |length| start + length);
        let underlined = start - line_start..end.min(line_end) - line_start;
        let excerpt = (line_end - line_start <= LONGEST_EXCERPT)
            .then(|| (text[line_start..line_end].to_owned(), underlined));
        Self { file: file.to_owned(), line, column, end: lines.position(text, end), excerpt }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// The last character boundary that is not after `offset`.
fn boundary(text: &str, offset: usize) -> usize {
    (0..=offset.min(text.len())).rfind(|&offset| text.is_char_boundary(offset)).unwrap_or(0)
}

/// Where each line of a text starts. A line ends at LF, CR or CRLF.
pub(crate) struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Self {
        let mut starts = vec![text.len() - text.trim_start_matches('\u{feff}').len()];
        let bytes = text.as_bytes();
        let mut at = 0;
        while at < bytes.len() {
            let byte = bytes[at];
            at += 1;
            if byte == b'\n' || byte == b'\r' && bytes.get(at) != Some(&b'\n') {
                starts.push(at);
            }
        }
        Self(starts)
    }

    /// The line and the column of the character at `offset`.
    fn position(&self, text: &str, offset: usize) -> (u32, u32) {
        let line = self.0.partition_point(|&start| start <= offset).max(1) as u32;
        let before = &text[self.start(text, line).min(offset)..offset];
        (line, before.chars().count() as u32 + 1)
    }

    /// The offset of the character at a line and a column.
    pub fn offset(&self, text: &str, line: u32, column: u32) -> usize {
        let start = self.start(text, line);
        let found = text[start..].char_indices().nth(column.saturating_sub(1) as usize);
        found.map_or(text.len(), |found| start + found.0)
    }

    /// The offset of a line's first byte.
    pub fn start(&self, text: &str, line: u32) -> usize {
        self.0.get(line.saturating_sub(1) as usize).copied().unwrap_or(text.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_end_as_any_editor_ends_them() {
        for text in ["\u{feff}a\nb\n\té x", "a\rb\r\té x\r", "a\r\nb\r\n\té x\r\n"] {
            let start = text.find('x').unwrap();
            assert_eq!(Place::new("f", text, start..start + 1).to_string(), "f:3:4");
            assert_eq!(Place::at_line("f", text, 3, 4).excerpt, Some(("\té x".to_owned(), 4..5)));
        }
    }

    #[test]
    fn a_place_outside_the_text_is_its_end() {
        assert_eq!(Place::new("f", "ab", 7..9).to_string(), "f:1:3");
        assert_eq!(Place::at_line("f", "", 4, 4).to_string(), "f:1:1");
    }
}

//! Patterns over paths in the shader root.

use glob::{MatchOptions, Pattern};

use crate::Diagnostic;

#[derive(Clone, Debug)]
pub(crate) struct Glob {
    pattern: Pattern,
    /// A wildcard with no folder, such as `*.comp`, applies at any depth.
    anywhere: bool,
}

impl Glob {
    pub fn new(text: &str) -> Result<Self, Diagnostic> {
        let invalid = |error: glob::PatternError| {
            Diagnostic::error(format!("`{text}` is not a glob: {}", error.msg))
        };
        let text = text.replace('\\', "/");
        let pattern =
            Pattern::new(text.trim_start_matches("./").trim_end_matches('/')).map_err(invalid)?;
        Ok(Self { pattern, anywhere: !text.contains('/') && text.contains(['*', '?', '[']) })
    }

    pub fn as_str(&self) -> &str {
        self.pattern.as_str()
    }

    /// Whether it matches `path` or a folder above it.
    pub fn matches(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        self.matches_file(path) || folders.any(|folder| self.matches_file(folder))
    }

    /// Whether it matches `path` itself.
    pub fn matches_file(&self, path: &str) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        let name = path.rsplit_once('/').filter(|_| self.anywhere).map_or(path, |parts| parts.1);
        self.pattern.matches_with(name, options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_files_and_their_folders() {
        let matching = |glob| {
            let paths = ["a.comp", "post/a.comp", "post/old/b.frag", "poster.frag"];
            paths.map(|path| u8::from(Glob::new(glob).unwrap().matches(path)))
        };
        assert_eq!(matching("*.comp"), [1, 1, 0, 0]);
        assert_eq!(matching("a.comp"), [1, 0, 0, 0]);
        assert_eq!(matching("./*.comp"), [1, 0, 0, 0]);
        assert_eq!(matching("post"), [0, 1, 1, 0]);
        assert_eq!(matching("post/**"), [0, 1, 1, 0]);
        assert_eq!(matching("post\\*.comp"), [0, 1, 0, 0]);
        assert_eq!(matching("post/*.frag"), [0, 0, 0, 0]);
        assert_eq!(matching("**/*.frag"), [0, 0, 1, 1]);
    }
}

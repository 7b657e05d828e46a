//! Which files in the root are shaders.

use std::fs;
use std::path::{Path, PathBuf};

use super::SourceFiles;
use super::settings::Glob;
use crate::{Diagnostic, Stage};

/// GLSL files with these endings are shaders if they have a `#pragma shader_stage`. A README may have one too.
const OTHER_ENDINGS: [&str; 12] =
    ["glsl", "glslv", "glslf", "shader", "vs", "fs", "gs", "cs", "vsh", "fsh", "gsh", "csh"];

/// The paths of the shaders in the folder named `root`, sorted.
pub(super) fn shaders(
    files: &SourceFiles,
    root: &str,
    exclude: &[Glob],
) -> Result<Vec<String>, Diagnostic> {
    let mut walk = Walk { files, root, exclude, shaders: Vec::new() };
    walk.folder(&files.path(root), "", &mut Vec::new())?;
    walk.shaders.sort_unstable();
    Ok(walk.shaders)
}

/// Whether Cargo builds into this folder.
pub(super) fn is_target_folder(folder: &Path) -> bool {
    folder.join("CACHEDIR.TAG").exists() || folder.join(".rustc_info.json").exists()
}

struct Walk<'a> {
    files: &'a SourceFiles,
    root: &'a str,
    exclude: &'a [Glob],
    shaders: Vec<String>,
}

impl Walk<'_> {
    /// `prefix` is the folder's path in the root, with its slash. `links` are where the symbolic links on the way are.
    fn folder(
        &mut self,
        folder: &Path,
        prefix: &str,
        links: &mut Vec<PathBuf>,
    ) -> Result<(), Diagnostic> {
        let unreadable = |error| {
            Diagnostic::error(format!("cannot read the folder `{}`: {error}", folder.display()))
        };
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let file_name = entry.file_name();
            let name = file_name.to_string_lossy();
            let path = [prefix, &name].concat();
            // Other backup files lose their ending: `a.frag~`, `a.frag.bak`.
            if matches!(name.as_bytes()[0], b'.' | b'#')
                || self.exclude.iter().any(|glob| glob.matches(&path))
            {
                continue;
            }
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_dir() || kind.is_symlink() && entry.path().is_dir() {
                let depth = links.len();
                if kind.is_symlink() {
                    links.push(fs::canonicalize(folder).map_err(unreadable)?);
                }
                if !is_target_folder(&entry.path()) && !leads_back(&entry.path(), links) {
                    self.folder(&entry.path(), &(path + "/"), links)?;
                }
                links.truncate(depth);
            } else if Stage::from_file_name(&name).is_some() || self.declares_stage(&path) {
                if file_name.to_str().is_none() {
                    let message = format!(
                        "the name of `{path}` is not Unicode, so Rust code cannot refer to it"
                    );
                    return Err(Diagnostic::error(message));
                }
                self.shaders.push(path);
            }
        }
        Ok(())
    }

    fn declares_stage(&self, path: &str) -> bool {
        let ending = path.rsplit_once('.').map_or("", |parts| parts.1);
        if !OTHER_ENDINGS.iter().any(|other| ending.eq_ignore_ascii_case(other)) {
            return false;
        }
        let name = self.files.join(self.root, path);
        self.files
            .file(&name)
            .and_then(|file| file.text(&name).ok())
            .is_some_and(|text| has_stage_pragma(&text))
    }
}

/// Whether `folder` holds one of the links by which it was reached.
fn leads_back(folder: &Path, links: &[PathBuf]) -> bool {
    !links.is_empty()
        && fs::canonicalize(folder)
            .is_ok_and(|folder| links.iter().any(|link| link.starts_with(&folder)))
}

fn has_stage_pragma(text: &str) -> bool {
    let is_pragma = |line: &str| {
        let directive = line
            .trim_start()
            .strip_prefix('#')
            .and_then(|rest| rest.trim_start().strip_prefix("pragma"));
        directive.is_some_and(|rest| rest.trim_start().starts_with("shader_stage"))
    };
    text.contains("shader_stage") && without_comments(text).split(['\n', '\r']).any(is_pragma)
}

fn without_comments(mut text: &str) -> String {
    let mut code = String::new();
    while let Some((before, after)) = text.split_once('/') {
        code += before;
        text = if let Some(comment) = after.strip_prefix('*') {
            comment.split_once("*/").map_or("", |parts| parts.1)
        } else if after.starts_with('/') {
            after.trim_start_matches(|c| c != '\n' && c != '\r')
        } else {
            after
        };
    }
    code + text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pragma_in_a_comment_is_none() {
        assert!(has_stage_pragma("// a /* b\r/* c */ # pragma  shader_stage(vertex)"));
        assert!(!has_stage_pragma("// #pragma shader_stage(vertex)\n"));
        assert!(!has_stage_pragma("/*\n#pragma shader_stage(vertex)\n*/"));
        assert!(!has_stage_pragma("int shader_stage;"));
    }
}

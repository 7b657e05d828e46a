//! Which files in the root are shaders.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::settings::{Glob, Settings};
use super::{SourceFiles, foreign};
use crate::source::Order;
use crate::{Diagnostic, Error, Stage};

/// GLSL files with these endings are shaders if they have a `#pragma shader_stage`. A README may
/// have one too.
const OTHER_ENDINGS: [&str; 12] =
    ["glsl", "glslv", "glslf", "shader", "vs", "fs", "gs", "cs", "vsh", "fsh", "gsh", "csh"];

/// A shader in the root.
pub(super) struct Found {
    /// What Rust and the settings call it: its file's path, and then `.vert` or the like if the
    /// file serves several stages.
    pub path: String,
    pub file: String,
    /// Its file's name in messages.
    pub name: String,
    /// Its stage, if the settings give it.
    pub stage: Option<Stage>,
    /// If it is an entry point of a SPIR-V file.
    pub foreign: Option<Box<foreign::EntryPoint>>,
}

/// The shaders in the folder named `root` and among those that build.rs supplies, sorted by path.
pub(super) fn shaders(
    files: &SourceFiles,
    root: &str,
    settings: &Settings,
) -> Result<Vec<Found>, Error> {
    let exclude = settings.exclude.as_deref().unwrap_or_default();
    let folder = files.path(root);
    let mut all = if folder.is_dir() { entries(&folder, exclude)? } else { Vec::new() };
    all.retain(|entry| !settings.sources.contains_key(&entry.path));
    let supplied =
        settings.sources.keys().filter(|it| !exclude.iter().any(|glob| glob.matches(it)));
    all.extend(supplied.map(|path| Entry { path: path.clone(), is_unicode: true }));
    let mut shaders = Vec::new();
    let mut modules = Vec::new();
    for Entry { path: file, is_unicode } in all {
        let is_glsl = Stage::from_file_name(&file).is_some() || has_other_ending(&file);
        let stages = BTreeSet::from_iter(settings.stages(&file, is_glsl));
        let is_module = foreign::is_module(settings, &file);
        if stages.is_empty() && !is_module && !is_shader(files, root, &file) {
            continue;
        }
        if !is_unicode {
            let message =
                format!("the name of `{file}` is not Unicode, so Rust code cannot refer to it");
            return Err(Diagnostic::error(message).into());
        }
        if is_module {
            modules.push(file);
            continue;
        }
        let name = files.join(root, &file);
        if stages.len() <= 1 {
            let stage = stages.first().map(|it| **it);
            shaders.push(Found { path: file.clone(), file, name, stage, foreign: None });
            continue;
        }
        for &stage in stages {
            let path = format!("{file}.{}", stage.ending());
            shaders.push(Found {
                path,
                file: file.clone(),
                name: name.clone(),
                stage: Some(stage),
                foreign: None,
            });
        }
    }
    shaders.extend(foreign::shaders(files, root, settings, &modules)?);
    shaders.order_by(|a, b| a.path.cmp(&b.path));
    match shaders.windows(2).find(|pair| pair[0].path == pair[1].path) {
        Some([one, other]) => Err(Diagnostic::error(format!(
            "`{}` and `{}` both give a shader called `{}`",
            one.file, other.file, one.path
        ))
        .into()),
        _ => Ok(shaders),
    }
}

/// A file under the root.
pub(super) struct Entry {
    /// From the root, with forward slashes.
    pub path: String,
    is_unicode: bool,
}

/// The files under `root` that are neither hidden nor excluded, sorted.
pub(super) fn entries(root: &Path, exclude: &[Glob]) -> Result<Vec<Entry>, Diagnostic> {
    let mut walk = Walk { exclude, links: Vec::new(), entries: Vec::new() };
    walk.folder(root, "")?;
    walk.entries.order_by(|a, b| a.path.cmp(&b.path));
    Ok(walk.entries)
}

/// Whether Cargo builds into this folder, or into it for one profile.
pub(super) fn is_target_folder(folder: &Path) -> bool {
    ["CACHEDIR.TAG", ".rustc_info.json", ".cargo-lock"]
        .iter()
        .any(|mark| folder.join(mark).exists())
}

struct Walk<'a> {
    exclude: &'a [Glob],
    /// The real folders that hold the symbolic links on the way to the current folder.
    links: Vec<PathBuf>,
    entries: Vec<Entry>,
}

impl Walk<'_> {
    /// `prefix` is the folder's path in the root, with its slash.
    fn folder(&mut self, folder: &Path, prefix: &str) -> Result<(), Diagnostic> {
        let unreadable = |error| {
            Diagnostic::error(format!("cannot read the folder `{}`: {error}", folder.display()))
        };
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let file_name = entry.file_name();
            let name = file_name.to_string_lossy();
            let path = [prefix, &name].concat();
            // Editors' backups start so, or else lose their ending: `a.frag~`, `a.frag.bak`.
            if matches!(name.as_bytes()[0], b'.' | b'#')
                || self.exclude.iter().any(|glob| glob.matches(&path))
            {
                continue;
            }
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_dir() || kind.is_symlink() && entry.path().is_dir() {
                let depth = self.links.len();
                if kind.is_symlink() {
                    self.links.push(fs::canonicalize(folder).map_err(unreadable)?);
                }
                if !is_target_folder(&entry.path()) && !leads_back(&entry.path(), &self.links) {
                    self.folder(&entry.path(), &(path + "/"))?;
                }
                self.links.truncate(depth);
            } else {
                self.entries.push(Entry { path, is_unicode: file_name.to_str().is_some() });
            }
        }
        Ok(())
    }
}

/// Whether the file's ending is one of GLSL that names no stage.
pub(super) fn has_other_ending(path: &str) -> bool {
    let ending = path.rsplit_once('.').map_or("", |parts| parts.1);
    OTHER_ENDINGS.iter().any(|other| ending.eq_ignore_ascii_case(other))
}

/// Whether the name or a `#pragma` gives a stage to the file at `path` in the folder named `root`.
pub(super) fn is_shader(files: &SourceFiles, root: &str, path: &str) -> bool {
    Stage::from_file_name(path).is_some()
        || has_other_ending(path)
            && files.text(&files.join(root, path)).is_some_and(|text| has_stage_pragma(&text))
}

/// Whether `folder` holds one of the links by which it was reached.
fn leads_back(folder: &Path, links: &[PathBuf]) -> bool {
    !links.is_empty()
        && fs::canonicalize(folder)
            .is_ok_and(|folder| links.iter().any(|link| link.starts_with(&folder)))
}

fn has_stage_pragma(text: &str) -> bool {
    text.contains("shader_stage") && has_directive(text, &["pragma", "shader_stage"])
}

/// Whether a line outside comments has a `#`, and then starts with these words.
pub(super) fn has_directive(text: &str, words: &[&str]) -> bool {
    without_comments(text).split(['\n', '\r']).any(|line| {
        let mut expected = ["#"].iter().chain(words);
        expected.try_fold(line, |rest, word| rest.trim_start().strip_prefix(word)).is_some()
    })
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

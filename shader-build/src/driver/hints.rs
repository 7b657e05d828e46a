//! Advice on mistakes in a project's layout, of which the compiler sees only the effects.

use std::path::Path;
use std::sync::OnceLock;

use super::discovery::{self, Entry};
use super::{SourceFiles, paths};
use crate::{Diagnostic, IncludeRequest};

const TABLE: &str = "under `[package.metadata.shaders]`";
/// How many files a warning explains.
const SHOWN_FILES: usize = 5;

pub(super) struct Hints<'a> {
    files: &'a SourceFiles,
    /// The name of the shader root.
    pub root: &'a str,
    pub package: &'a Path,
    entries: OnceLock<Vec<Entry>>,
}

impl<'a> Hints<'a> {
    pub fn new(files: &'a SourceFiles, root: &'a str, package: &'a Path) -> Self {
        Self { files, root, package, entries: OnceLock::new() }
    }

    /// The path of every file in the root, the excluded ones too.
    fn paths(&self) -> impl Iterator<Item = &str> {
        let list = || discovery::entries(&self.files.path(self.root), &[]).unwrap_or_default();
        self.entries.get_or_init(list).iter().map(|entry| entry.path.as_str())
    }

    /// Adds to the reason why an include failed, if some folder in the root has such a file.
    pub fn missing_include(&self, request: &IncludeRequest<'_>, reason: String) -> String {
        let mut folders = self.paths().filter_map(|path| path.strip_suffix(request.path));
        let Some(folder) = folders.find(|folder| folder.is_empty() || folder.ends_with('/')) else {
            return reason;
        };
        let folder = self.files.join(self.root, folder);
        if self.files.include_dirs.contains(&folder) {
            return reason;
        }
        let file = self.files.join(&folder, request.path);
        let folder = paths::relative(self.package, &paths::normalize(&self.files.path(&folder)));
        let folder = if folder.is_empty() { "." } else { &folder };
        format!("{reason}\nhelp: to reach `{file}`, add {folder:?} to `include-dirs` {TABLE}")
    }

    /// Adds to an error in the shader at `path`, if that looks like a part of other shaders.
    pub fn failed_shader(&self, path: &str, error: Diagnostic) -> Diagnostic {
        let Some(text) = self.files.text(&self.files.join(self.root, path)) else { return error };
        let may_have_main = text.contains("main") || discovery::has_directive(&text, &["include"]);
        if may_have_main && discovery::has_directive(&text, &["version"]) {
            return error;
        }
        error.help(format!("if the file is only ever included, add {path:?} to `exclude` {TABLE}"))
    }

    /// The warning for a root in which no shader was found.
    pub fn no_shaders(&self) -> Diagnostic {
        let root = if self.root.is_empty() { "." } else { self.root };
        let mut warning = Diagnostic::warning(format!("there are no shaders in `{root}`"));
        for reason in self.paths().filter_map(|path| self.why_no_shader(path)).take(SHOWN_FILES) {
            warning = warning.note(reason);
        }
        warning.help(
            "a shader's name ends in its stage, as `lit.vert` and `lit.frag.glsl` do, or else it \
             has a line such as `#pragma shader_stage(vertex)`, or `overrides` gives it a `stage`",
        )
    }

    /// `None` for a file that nobody would take for a shader.
    fn why_no_shader(&self, path: &str) -> Option<String> {
        if discovery::is_shader(self.files, self.root, path) {
            return Some(format!("`exclude` matches `{path}`"));
        }
        if path.ends_with(".spv") {
            return Some(format!("`{path}` counts only if `spirv` {TABLE} names it"));
        }
        discovery::has_other_ending(path).then(|| {
            format!("`{path}` is no shader: neither its ending nor a `#pragma` gives its stage")
        })
    }
}

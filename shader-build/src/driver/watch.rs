//! Which paths Cargo must watch, so that every change that matters runs the build script and nothing else does.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::discovery::is_target_folder;
use super::manifest::Package;
use super::{SourceFiles, paths};

pub(super) struct Watch {
    out_dir: PathBuf,
    /// OUT_DIR with its links followed.
    real_out_dir: PathBuf,
    paths: BTreeSet<PathBuf>,
}

impl Watch {
    pub fn new(out_dir: &Path) -> Self {
        let real_out_dir = fs::canonicalize(out_dir).unwrap_or_else(|_| out_dir.to_owned());
        Self { out_dir: out_dir.to_owned(), real_out_dir, paths: BTreeSet::new() }
    }

    pub fn manifests(&mut self, package: &Package) {
        for manifest in package.workspace.iter().chain([&package.manifest]) {
            self.add(&manifest.path());
        }
    }

    /// Watches a file, or a folder with all that is in it.
    ///
    /// Cargo would rerun on every build for a missing path, for what the build script itself writes to OUT_DIR, and for
    /// a folder that holds the target folder. Such a folder's entries are watched in its place.
    pub fn add(&mut self, path: &Path) {
        if path.starts_with(&self.out_dir) || !path.exists() {
            return;
        }
        if !self.holds_out_dir(path) {
            self.paths.insert(path.to_owned());
        } else if !is_target_folder(path) {
            for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                let leads_back = entry.path().is_symlink() && self.holds_out_dir(&entry.path());
                if !entry.file_name().as_encoded_bytes().starts_with(b".") && !leads_back {
                    self.add(&entry.path());
                }
            }
        }
    }

    /// `target` is often a link to another disk.
    fn holds_out_dir(&self, path: &Path) -> bool {
        let holds = |path: &Path| {
            fs::canonicalize(path).is_ok_and(|path| self.real_out_dir.starts_with(path))
        };
        holds(path) || holds(&path.join("target"))
    }

    /// Watches the folders that were searched, and whatever `#include` lines led to outside them.
    pub fn sources(&mut self, files: &SourceFiles, root: &str) {
        let libraries = files.libraries.iter().map(|row| row.1.as_str());
        let folders: Vec<&str> =
            files.include_dirs.iter().map(String::as_str).chain(libraries).chain([root]).collect();
        folders.iter().for_each(|folder| self.add(&files.path(folder)));

        let whole = folders.iter().filter(|folder| self.paths.contains(&files.path(folder)));
        let prefixes: Vec<String> = whole.map(|folder| format!("{folder}/")).collect();
        let is_inside = |name: &str| {
            prefixes.iter().any(|it| name.strip_prefix(it).is_some_and(|it| !it.contains("..")))
        };
        let outside: Vec<_> =
            files.looked_at().into_iter().filter(|row| !is_inside(&row.0)).collect();
        let used: BTreeSet<_> = outside
            .iter()
            .filter(|row| row.1)
            .map(|row| files.path(paths::parent(&row.0)))
            .collect();
        for (name, found) in &outside {
            let path = files.path(name);
            if *found {
                self.add(&path);
            } else if let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir()) {
                // A file that appears here would shadow an include. Other folders may be anything, and of any size.
                let is_ours =
                    used.contains(folder) || paths::normalize(folder).starts_with(&files.base);
                if is_ours && !self.holds_out_dir(folder) {
                    self.add(folder);
                }
            }
        }
    }

    /// The `rerun-if-changed` lines for the package in `package`.
    pub fn directives(&self, package: &Path) -> String {
        let mut lines = String::new();
        let mut last: Option<&Path> = None;
        for path in &self.paths {
            if last
                .and_then(|folder| path.strip_prefix(folder).ok())
                .is_some_and(|rest| rest.iter().all(|part| part != ".."))
            {
                continue;
            }
            last = Some(path);
            // A directive is one line of UTF-8, and Cargo trims it. A path that cannot be one is covered by its folder.
            let mut texts =
                path.strip_prefix(package).unwrap_or(path).ancestors().filter_map(Path::to_str);
            let text = texts
                .find(|text| !text.contains(['\n', '\r']) && text.trim() == *text)
                .unwrap_or_default();
            lines +=
                &format!("cargo:rerun-if-changed={}\n", if text.is_empty() { "." } else { text });
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_never_more_than_one_directive() {
        let paths =
            ["/app/lib/a\ncargo:rustc-cfg=x", "/app/shaders", "/app/shaders/a.frag", "/glsl"];
        let watch =
            Watch { paths: paths.map(PathBuf::from).into(), ..Watch::new(Path::new("/out")) };
        let expected = "cargo:rerun-if-changed=lib\ncargo:rerun-if-changed=shaders\ncargo:rerun-if-changed=/glsl\n";
        assert_eq!(watch.directives(Path::new("/app")), expected);
    }
}

//! Which paths Cargo must watch, so that every change that matters runs the build script.
//!
//! Cargo runs it when a watched path is missing, or newer than the start of the last run. Of a file
//! it sees only the time, and of a link to a file only the file's. Of a folder it sees the time of
//! everything below: files, folders and the links themselves. So only by watching a folder does it
//! notice a new file, an older file that takes the place of another, or a link that is pointed
//! elsewhere. But a folder that Cargo builds into is always new, and neither it nor any folder
//! above it can be watched.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, DirEntry};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::discovery::is_target_folder;
use super::{SourceFiles, paths};

/// Cargo lists a watched folder in every build. One that no setting names may be of any size, and
/// is watched only up to so many entries.
const MOST_ENTRIES: usize = 1000;

pub(super) struct Watch {
    package: PathBuf,
    out_dir: PathBuf,
    /// OUT_DIR with its links followed.
    real_out_dir: PathBuf,
    /// The target folders that were found near the package. With Cargo's `build-dir` set, OUT_DIR
    /// is in none of them.
    target_folders: Vec<PathBuf>,
    /// The paths that [`Self::replacements`] has been through.
    followed: FxHashSet<OsString>,
    paths: BTreeSet<PathBuf>,
}

impl Watch {
    pub fn new(package: &Path, out_dir: &Path) -> Self {
        Self {
            package: package.to_owned(),
            out_dir: out_dir.to_owned(),
            real_out_dir: real(out_dir),
            target_folders: Vec::new(),
            followed: FxHashSet::default(),
            paths: BTreeSet::new(),
        }
    }

    /// Watches a file in OUT_DIR that is older than this run.
    pub fn output(&mut self, path: PathBuf) {
        if path.to_str().is_some_and(fits_directive) {
            self.paths.insert(path);
        }
    }

    /// Watches a file, or as much of a folder as can be watched.
    pub fn add(&mut self, path: &Path) {
        self.find_target_folders_if_above_package(path);
        self.add_around_outputs(path);
    }

    /// Watches the entries of a folder in its place, if Cargo builds into one of them.
    fn add_around_outputs(&mut self, path: &Path) {
        if !path.exists() || self.is_in_out_dir(path) {
            return;
        }
        if !self.holds_outputs(path) {
            self.paths.insert(path.to_owned());
        } else if !is_target_folder(path) {
            for entry in entries(path).filter(|entry| !is_hidden(entry)) {
                let path = entry.path();
                let leads_back = path.is_symlink() && self.holds_outputs(&path);
                if !leads_back {
                    self.add_around_outputs(&path);
                }
            }
        }
    }

    fn is_in_out_dir(&self, path: &Path) -> bool {
        path.starts_with(&self.out_dir) || real(path).starts_with(&self.real_out_dir)
    }

    fn holds_outputs(&self, path: &Path) -> bool {
        let holds_out_dir = |path: &Path| self.real_out_dir.starts_with(real(path));
        self.target_folders.iter().any(|folder| folder.starts_with(path))
            || holds_out_dir(path)
            // `target` is often a link to another disk.
            || holds_out_dir(&path.join("target"))
    }

    /// Elsewhere a target folder is another project's, and changes too seldom to split a folder
    /// for.
    fn find_target_folders_if_above_package(&mut self, path: &Path) {
        if !self.package.starts_with(paths::normalize(path)) {
            return;
        }
        let mut pending = vec![path.to_owned()];
        while let Some(folder) = pending.pop() {
            for entry in entries(&folder) {
                let path = entry.path();
                if path.is_dir() && is_target_folder(&path) {
                    self.target_folders.push(path);
                } else if is_real_folder(&entry) && !is_hidden(&entry) {
                    pending.push(path);
                }
            }
        }
    }

    /// Watches the folders that were searched, and whatever `#include` lines and links led to.
    pub fn sources(&mut self, files: &SourceFiles, root: &str) {
        let libraries = files.libraries.iter().map(|(_, folder)| folder);
        let searched = files.include_dirs.iter().chain(libraries).map(String::as_str);
        for folder in searched.chain([root]) {
            self.add(&files.path(folder));
        }
        let mut missing = Vec::new();
        let mut used_folders = BTreeSet::new();
        // The watched folder of the last file. Other plain files in there add nothing.
        let mut covered = None;
        let looked_at = files.looked_at();
        for (name, file) in &looked_at {
            let Some(file) = file else {
                missing.push(name);
                continue;
            };
            let folder = paths::parent(name);
            if !file.is_link && covered == Some(folder) {
                continue;
            }
            let path = files.path(name);
            if self.is_in_watched_folder(&path) {
                covered = Some(folder);
            } else if !self.paths.contains(&path) {
                self.add(&path);
                used_folders.insert(files.path(folder));
            }
            self.replacements(&path);
        }
        for name in missing {
            // A file that appears here would take the place of one that was found later on.
            let path = files.path(name);
            let Some(folder) = path.ancestors().skip(1).find(|folder| folder.is_dir()) else {
                continue;
            };
            let is_ours =
                used_folders.contains(folder) || paths::normalize(folder).starts_with(&files.base);
            if is_ours && !self.is_watched(folder) {
                self.find_target_folders_if_above_package(folder);
                if !self.holds_outputs(folder) {
                    self.add_around_outputs(folder);
                }
            }
        }
    }

    /// Watches the folders that show when `path` comes to mean another file: the file's own folder,
    /// each link to a folder on the way, and the same for whatever a link points to.
    fn replacements(&mut self, path: &Path) {
        for step in path.ancestors() {
            let Some(parent) = step.parent() else { return };
            if !self.followed.insert(step.into()) {
                return;
            }
            let destination = fs::read_link(step);
            if step == path && !step.is_dir() {
                self.add_if_quiet(parent);
            } else if destination.is_ok() {
                self.add_if_quiet(step);
            }
            if let Ok(destination) = destination {
                self.replacements(&paths::normalize(&parent.join(destination)));
            }
        }
    }

    fn add_if_quiet(&mut self, folder: &Path) {
        let can_be_watched = || !self.is_in_out_dir(folder) && !self.holds_outputs(folder);
        if !self.is_watched(folder) && can_be_watched() && is_quiet(folder) {
            self.paths.insert(folder.to_owned());
        }
    }

    /// Whether `path` or a folder above it is watched.
    fn is_watched(&self, path: &Path) -> bool {
        self.paths.contains(path) || self.is_in_watched_folder(path)
    }

    fn is_in_watched_folder(&self, path: &Path) -> bool {
        // A path that ends in `..` has no file name, and is not inside what stands before that.
        path.file_name().is_some() && path.parent().is_some_and(|parent| self.is_watched(parent))
    }

    /// The `rerun-if-changed` lines.
    pub fn directives(&self) -> String {
        let mut lines = String::new();
        for path in self.paths.iter().filter(|path| !self.is_in_watched_folder(path)) {
            // A path that does not fit a directive is covered by a folder above it.
            let above = path.strip_prefix(&self.package).unwrap_or(path).ancestors();
            let text = above.filter_map(Path::to_str).find(|text| fits_directive(text));
            let text = text.filter(|text| !text.is_empty()).unwrap_or(".");
            lines += &format!("cargo:rerun-if-changed={text}\n");
        }
        lines
    }
}

/// A directive is one line, and Cargo trims it.
fn fits_directive(path: &str) -> bool {
    !path.contains(['\n', '\r']) && path.trim() == path
}

/// Whether a folder is small, and holds nothing that tools write to: `.git`, a target folder and
/// the like.
fn is_quiet(folder: &Path) -> bool {
    let mut pending = vec![folder.to_owned()];
    let mut count = 0;
    while let Some(folder) = pending.pop() {
        if is_target_folder(&folder) {
            return false;
        }
        for entry in entries(&folder) {
            let is_folder = entry.path().is_dir();
            count += 1;
            if count > MOST_ENTRIES || is_folder && is_hidden(&entry) {
                return false;
            }
            if is_folder {
                pending.push(entry.path());
            }
        }
    }
    true
}

/// The path with its links followed, if it exists.
fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

/// What cannot be listed cannot be watched either, and is left out.
fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

/// False for a link to a folder.
fn is_real_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_ok_and(|kind| kind.is_dir())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_never_more_than_one_directive() {
        let paths = [
            "/app/lib/a\ncargo:rustc-cfg=x",
            "/app/shaders",
            "/app/shaders/../b.glsl",
            "/app/shaders/a.frag",
            "/glsl",
        ];
        let mut watch = Watch::new(Path::new("/app"), Path::new("/out"));
        watch.paths = paths.map(PathBuf::from).into();
        let watched = ["lib", "shaders", "shaders/../b.glsl", "/glsl"];
        let expected = watched.map(|path| format!("cargo:rerun-if-changed={path}\n"));
        assert_eq!(watch.directives(), expected.concat());
    }
}

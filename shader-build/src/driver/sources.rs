//! Shaders and their includes on disk.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::{fmt, fs, io};

use super::cache::checksum;
use super::paths;
use crate::source::Order;
use crate::source::diagnostic::nearest;
use crate::{Compiled, Diagnostic, Error, Include, IncludeRequest, Options};

/// Compiles files on disk, and finds their `#include`s there.
///
/// `#include "file"` looks beside the including file and then in the include folders;
/// `#include <file>` looks in the include folders alone. Each included file is read once, however
/// many shaders and threads use it, until [`refresh`](Self::refresh) is called.
///
/// ```no_run
/// use shader_build::{Options, SourceFiles};
///
/// let files = SourceFiles::new().include_dir("shaders/lib");
/// let lit = files.compile_file("shaders/lit.frag", &Options::new())?;
/// println!("{} words", lit.words.len());
/// # Ok::<(), shader_build::Error>(())
/// ```
#[derive(Default)]
pub struct SourceFiles {
    /// What relative names start from. Empty for the current folder.
    pub(super) base: PathBuf,
    pub(super) include_dirs: Vec<String>,
    /// The first part of an include path, and the name of the folder that it stands for.
    pub(super) libraries: Vec<(String, String)>,
    /// Names for folders whose place differs from one machine to the next, and must stay out of the
    /// output.
    pub(super) aliases: Vec<(String, PathBuf)>,
    /// The name of the folder in which `supplied` texts count as lying.
    pub(super) supplied_folder: String,
    /// Texts that take the place of files, by name.
    pub(super) supplied: BTreeMap<String, String>,
    files: Mutex<BTreeMap<String, Slot>>,
    /// What to suggest for a missing file. A search lists a folder, and every shader in it may miss
    /// the same file.
    suggestions: Mutex<BTreeMap<String, Option<String>>>,
}

/// A file's entry in the map. It is filled outside the map's lock, so that threads read different
/// files at once.
type Slot = Arc<OnceLock<Option<Arc<File>>>>;

/// A file as it was when it was first looked at.
pub(super) struct File {
    bytes: io::Result<Vec<u8>>,
    pub checksum: u64,
    path: PathBuf,
    pub is_link: bool,
    identity: OnceLock<String>,
    include: OnceLock<Include>,
}

impl File {
    pub fn bytes(&self, name: &str) -> Result<&[u8], String> {
        self.bytes.as_deref().map_err(|error| format!("cannot read `{name}`: {error}"))
    }

    pub fn text(&self, name: &str) -> Result<String, String> {
        self.bytes(name).map(decode)
    }

    /// The same for every name of the file, whatever its letter case and the links on its way.
    pub fn identity(&self) -> &str {
        self.identity.get_or_init(|| {
            let real = fs::canonicalize(&self.path);
            real.as_ref().unwrap_or(&self.path).to_string_lossy().into_owned()
        })
    }
}

impl SourceFiles {
    /// Starts with no include folders.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a folder to search, after those added before.
    pub fn include_dir(mut self, folder: impl AsRef<Path>) -> Self {
        self.include_dirs.push(folder.as_ref().to_string_lossy().into_owned());
        self
    }

    /// Forgets the files that were read or missed, so that the next compilation sees edits.
    pub fn refresh(&self) {
        self.files.lock().unwrap_or_else(PoisonError::into_inner).clear();
        self.suggestions.lock().unwrap_or_else(PoisonError::into_inner).clear();
    }

    /// The text of a file: UTF-8, or UTF-16 if its byte-order mark says so. Other bytes become
    /// U+FFFD.
    pub fn read(path: impl AsRef<Path>) -> Result<String, Error> {
        let path = path.as_ref();
        let unreadable =
            |error| Diagnostic::error(format!("cannot read `{}`: {error}", path.display()));
        Ok(decode(&fs::read(path).map_err(unreadable)?))
    }

    /// Reads a shader and compiles it.
    pub fn compile_file(
        &self,
        path: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Compiled, Error> {
        self.compile(&path.as_ref().to_string_lossy(), &Self::read(&path)?, options)
    }

    /// Compiles `source` as if it were the file `name`. A panic in the compiler becomes an error
    /// that says so.
    pub fn compile(&self, name: &str, source: &str, options: &Options) -> Result<Compiled, Error> {
        guarded(name, || crate::compile(name, source, options, |request| self.include(request)))
    }

    /// Only preprocesses `source`, as if it were the file `name`.
    pub fn expand(
        &self,
        name: &str,
        source: &str,
        options: &Options,
    ) -> Result<crate::Expanded, Error> {
        guarded(name, || crate::expand(name, source, options, |request| self.include(request)))
    }

    /// Finds the file of an `#include` line: the callback for [`compile`](crate::compile()).
    pub fn include(&self, request: &IncludeRequest<'_>) -> Result<Include, String> {
        self.search(request, &mut Vec::new())
    }

    /// Does what [`Self::include`] does, and adds every name that decided the answer to
    /// `looked_at`, the missing ones too.
    pub(super) fn search(
        &self,
        request: &IncludeRequest<'_>,
        looked_at: &mut Vec<String>,
    ) -> Result<Include, String> {
        let places = self.places(request);
        for (folder, path) in &places {
            let name = self.join(folder, path);
            looked_at.push(name.clone());
            if let Some(file) = self.file(&name) {
                if let Some(include) = file.include.get() {
                    return Ok(include.clone());
                }
                let text = file.text(&name)?;
                let include = || Include::with_identity(&name, file.identity(), &text);
                return Ok(file.include.get_or_init(include).clone());
            }
        }
        Err(self.not_found(request, &places))
    }

    /// Makes each of `texts` the file at its path in the folder named `folder`. An `#include` line
    /// that finds nothing else finds them from anywhere.
    pub(super) fn supply(&mut self, folder: &str, texts: &BTreeMap<String, String>) {
        let named = texts.iter().map(|(path, text)| (self.join(folder, path), text.clone()));
        self.supplied = named.collect();
        self.supplied_folder = folder.to_owned();
    }

    /// Each folder to search, in order, with the path to look for in it.
    fn places<'a>(&'a self, request: &IncludeRequest<'a>) -> Vec<(&'a str, &'a str)> {
        let mut places = Vec::new();
        if request.quoted || Path::new(request.path).has_root() {
            places.push((paths::parent(request.from), request.path));
        }
        places.extend(self.include_dirs.iter().map(|folder| (folder.as_str(), request.path)));
        if let Some((first, rest)) = request.path.split_once('/') {
            places.extend(
                self.libraries
                    .iter()
                    .find(|(name, _)| name == first)
                    .map(|(_, folder)| (folder.as_str(), rest)),
            );
        }
        if !self.supplied.is_empty()
            && self.supplied.contains_key(&self.join(&self.supplied_folder, request.path))
        {
            places.push((&self.supplied_folder, request.path));
        }
        places
    }

    fn not_found(&self, request: &IncludeRequest<'_>, places: &[(&str, &str)]) -> String {
        let shown =
            |place: &(&str, &str)| format!("`{}`", if place.0.is_empty() { "." } else { place.0 });
        let mut reason = match places {
            [] => "`<...>` searches only include folders, and there are none".to_owned(),
            _ => format!(
                "there is no such file in {}",
                places.iter().map(shown).collect::<Vec<_>>().join(", ")
            ),
        };
        let mut suggestions = self.suggestions.lock().unwrap_or_else(PoisonError::into_inner);
        let mut similar =
            |name| suggestions.entry(name).or_insert_with_key(|name| self.similar(name)).clone();
        if let Some(similar) =
            places.iter().find_map(|(folder, path)| similar(self.join(folder, path)))
        {
            let path = paths::join(paths::parent(request.path), &similar, &|_| false);
            reason += &format!("\nhelp: did you mean `{path}`?");
        }
        let beside = self.join(paths::parent(request.from), request.path);
        if !request.quoted && self.path(&beside).is_file() {
            let path = request.path;
            reason += &format!("\nhelp: write `\"{path}\"`, which looks beside the including file");
        }
        reason
    }

    /// A file beside the missing `name` that is spelled nearly the same.
    fn similar(&self, name: &str) -> Option<String> {
        let path = Path::new(".").join(self.path(name));
        let entries = fs::read_dir(path.parent()?).ok()?.flatten();
        let mut names: Vec<String> =
            entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.order();
        nearest(path.file_name()?.to_str()?, names.iter().map(String::as_str)).map(str::to_owned)
    }

    pub(super) fn join(&self, folder: &str, path: &str) -> String {
        let is_alias = |name: &str| self.aliases.iter().any(|(alias, _)| alias == name);
        paths::join(folder, path, &|name| !is_alias(name) && !self.path(name).is_symlink())
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.aliased(name).unwrap_or_else(|| self.base.join(name))
    }

    /// The name of an absolute path.
    pub(super) fn name(&self, path: &Path) -> String {
        match self.aliases.iter().find(|(_, folder)| path.starts_with(folder)) {
            Some((alias, folder)) => self.join(alias, &paths::relative(folder, path)),
            None => paths::relative(&self.base, path),
        }
    }

    /// Every name that was looked for on disk, sorted, with its file if there is one.
    pub(super) fn looked_at(&self) -> Vec<(String, Option<Arc<File>>)> {
        let files = self.files.lock().unwrap_or_else(PoisonError::into_inner);
        files
            .iter()
            .filter(|(name, _)| !self.supplied.contains_key(*name))
            .map(|(name, slot)| (name.clone(), slot.get().cloned().flatten()))
            .collect()
    }

    /// The path of a file whose name starts with an alias.
    pub(super) fn aliased(&self, name: &str) -> Option<PathBuf> {
        let (alias, folder) = self.aliases.iter().find(|(alias, _)| name.starts_with(alias))?;
        Some(folder.join(name[alias.len()..].trim_start_matches('/')))
    }

    /// The text of the file of that name, if there is one that can be read.
    pub(super) fn text(&self, name: &str) -> Option<String> {
        self.file(name)?.text(name).ok()
    }

    /// The file of that name, if there is one. Every call for a name gives the same answer.
    pub(super) fn file(&self, name: &str) -> Option<Arc<File>> {
        let slot = self
            .files
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(name.to_owned())
            .or_default()
            .clone();
        let load = || {
            let path = self.path(name);
            let (bytes, is_link) = match self.supplied.get(name) {
                Some(text) => (Ok(text.clone().into_bytes()), false),
                None => {
                    let entry = fs::symlink_metadata(&path).ok()?;
                    // Reading a device or a pipe might never end.
                    let is_file = entry.is_file() || entry.is_symlink() && path.is_file();
                    (is_file.then(|| fs::read(&path))?, entry.is_symlink())
                }
            };
            let checksum = bytes.as_deref().map_or(0, checksum);
            Some(Arc::new(File {
                bytes,
                checksum,
                path,
                is_link,
                identity: OnceLock::new(),
                include: OnceLock::new(),
            }))
        };
        slot.get_or_init(load).clone()
    }
}

impl fmt::Debug for SourceFiles {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceFiles")
            .field("include_dirs", &self.include_dirs)
            .finish_non_exhaustive()
    }
}

fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// Runs `work` on the file `name`, so that a bug of ours costs one shader and not the whole report.
pub(super) fn guarded<T>(name: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no cause is known");
        Err(Diagnostic::error(format!("internal compiler error in `{name}`: {cause}"))
            .note("this is a bug in shader-build, not a mistake in your shader")
            .help("please report it, with the shader and the files that it includes")
            .into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_names_the_shader_and_takes_the_blame() {
        let error = guarded::<()>("lit.frag", || panic!("index {} is out of range", 7))
            .unwrap_err()
            .to_string();
        assert!(
            error.contains("internal compiler error in `lit.frag`: index 7 is out of range"),
            "{error}"
        );
        assert!(error.contains("a bug in shader-build"), "{error}");
    }
}

//! File events, for the folders in which shaders and their includes lie or are missed.
//!
//! Folders are watched and not files, because many editors save by putting a new file in the old
//! one's place.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::vec::Vec;

use notify::event::{AccessKind, AccessMode, ModifyKind};
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

pub(super) struct Folders {
    watcher: RecommendedWatcher,
    watched: BTreeSet<PathBuf>,
}

impl Folders {
    /// Calls `changed`, on another thread, whenever a file may have changed. It is given the paths
    /// that were removed or renamed.
    pub fn new(changed: impl Fn(Vec<PathBuf>) + Send + 'static) -> notify::Result<Self> {
        let handle = move |event: notify::Result<Event>| {
            let Event { kind, paths, .. } = event.unwrap_or_default();
            match kind {
                EventKind::Access(AccessKind::Close(AccessMode::Write)) => changed(Vec::new()),
                // Reloading reads the files, which must not set it off again.
                EventKind::Access(_) => {}
                EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => changed(paths),
                _ => changed(Vec::new()),
            }
        };
        Ok(Self { watcher: notify::recommended_watcher(handle)?, watched: BTreeSet::new() })
    }

    /// Stops watching what is at or under `gone`. A folder that takes its place is another folder.
    pub fn forget(&mut self, gone: &Path) {
        self.keep_only(|folder| !folder.starts_with(gone));
    }

    /// Watches the folders that show changes to `files`, and no others. Says whether any is new, in
    /// which case a change may have been missed.
    pub fn follow<'a>(&mut self, files: impl Iterator<Item = &'a Path>) -> notify::Result<bool> {
        let mut wanted = BTreeSet::new();
        for file in BTreeSet::from_iter(files) {
            wanted.extend(file.ancestors().skip(1).find_map(|it| fs::canonicalize(it).ok()));
            if file.is_symlink() {
                wanted.extend(fs::canonicalize(file).ok().and_then(|it| Some(it.parent()?.into())));
            }
        }
        self.keep_only(|folder| wanted.contains(folder));
        let mut is_any_new = false;
        for folder in &wanted - &self.watched {
            match self.watcher.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => drop(self.watched.insert(folder)),
                Err(error) if folder.exists() => return Err(error),
                // It has just gone, so the next round takes the folder above.
                Err(_) => {}
            }
            is_any_new = true;
        }
        Ok(is_any_new)
    }

    fn keep_only(&mut self, is_kept: impl Fn(&Path) -> bool) {
        for folder in self.watched.iter().filter(|folder| !is_kept(folder)) {
            // The system has dropped the watch of a removed folder already.
            drop(self.watcher.unwatch(folder));
        }
        self.watched.retain(|folder| is_kept(folder));
    }
}

//! Shader libraries: the folders that dependencies export.

use std::fs;
use std::path::PathBuf;

use super::cache::{self, Cache, Record};
use super::manifest::{Manifest, Package, Value, entries};
use super::paths;
use super::probe::Probe;
use super::settings::Setting;
use crate::{Diagnostic, Error};

const EXPORT: [&str; 4] = ["package", "metadata", "shaders", "export"];

pub(super) struct Library {
    /// What `#include` lines call it.
    pub name: String,
    pub folder: PathBuf,
    /// Whether Cargo chose its place, in a registry's cache, a git checkout or a vendor folder.
    pub downloaded: bool,
}

pub(super) struct Finder<'a> {
    pub package: &'a Package,
    /// A folder that may be made and removed again.
    pub scratch: PathBuf,
    pub cache: &'a mut Cache,
    /// The cache's records that are in use.
    pub keys: &'a mut Vec<u64>,
    /// The manifests and lock files that were read.
    pub inputs: &'a mut Vec<PathBuf>,
}

impl Finder<'_> {
    /// The package's own export, the libraries that it lists, and those that they list.
    pub fn find(&mut self, listed: &[Setting<String>]) -> Result<Vec<Library>, Error> {
        let package = self.package;
        let mut libraries = Vec::new();
        if let Some(folder) = package.manifest.string(&EXPORT) {
            let folder = paths::normalize(&package.manifest.folder.join(folder));
            libraries.push(Library { name: package.name().to_owned(), folder, downloaded: false });
        }
        self.add_all(package, listed, false, &mut libraries)?;
        Ok(libraries)
    }

    fn add_all(
        &mut self,
        user: &Package,
        listed: &[Setting<String>],
        downloaded: bool,
        libraries: &mut Vec<Library>,
    ) -> Result<(), Error> {
        let mut added = Vec::new();
        for name in listed {
            if libraries.iter().any(|library| library.name == name.value) {
                continue;
            }
            let Some((package, probed)) = self.dependency(user, name)? else { continue };
            let folder = export(&package, name)?;
            let downloaded = downloaded || probed;
            // A renamed library still refers to itself by its own name.
            for name in [&name.value, package.name()] {
                libraries.push(Library {
                    name: name.to_owned(),
                    folder: folder.clone(),
                    downloaded,
                });
            }
            added.push((package, downloaded));
        }
        for (package, downloaded) in added {
            self.inputs.extend(package.manifest_paths());
            self.add_all(&package, &self.listed_by(&package), downloaded, libraries)?;
        }
        Ok(())
    }

    /// A library's other settings are not read: they may be those of a later shader-build.
    fn listed_by(&self, library: &Package) -> Vec<Setting<String>> {
        let mut listed = Vec::new();
        for (manifest, section) in
            [(Some(&library.manifest), "package"), (library.workspace.as_ref(), "workspace")]
        {
            let Some(manifest) = manifest else { continue };
            for name in manifest.strings(&[section, "metadata", "shaders", "libraries"]) {
                let place = Some(manifest.place(self.package.base(), name.span()));
                listed.push(Setting {
                    value: name.into_inner().to_owned(),
                    place,
                    inherited: section == "workspace",
                });
            }
        }
        listed
    }

    /// The package that `user` calls `name`, and whether Cargo had to be asked for it. `None` if it
    /// is missing but need not be there: an optional dependency, or a library that the workspace
    /// lists.
    fn dependency(
        &mut self,
        user: &Package,
        name: &Setting<String>,
    ) -> Result<Option<(Package, bool)>, Error> {
        let declared = dependencies(&user.manifest);
        let Some(&(_, entry)) = declared.iter().find(|&&(key, _)| key == name.value) else {
            let message = format!("`{}` is not a dependency of `{}`", name.value, user.name());
            let error = Diagnostic::error(message)
                .note("a shader library must be under `[dependencies]` too")
                .suggest(&name.value, declared.iter().map(|&(name, _)| name));
            return if name.inherited { Ok(None) } else { Err(name.blame(error).into()) };
        };
        let workspace =
            user.workspace.as_ref().filter(|_| entry.get_ref().get("workspace").is_some());
        let inherited = workspace
            .and_then(|it| Some((it, it.get(&["workspace", "dependencies", &name.value])?)));
        let (manifest, source) = inherited.unwrap_or((&user.manifest, entry));
        let text = |key: &str| source.get_ref().get(key).and_then(|value| value.get_ref().as_str());
        let package = text("package").unwrap_or(&name.value);
        if let Some(path) = text("path") {
            // Vendoring keeps the paths between the crates of a git repository, but lays the crates
            // side by side.
            let folders = [path, &format!("../{package}")]
                .map(|path| paths::normalize(&manifest.folder.join(path)));
            let mut packages = folders.iter().filter_map(|folder| Package::read(folder).ok());
            if let Some(found) = packages.find(|found| found.name() == package) {
                return Ok(Some((found, false)));
            }
        }
        let optional = entry.get_ref().get("optional").and_then(|value| value.get_ref().as_bool())
            == Some(true);
        match self.ask_cargo(&name.value, source) {
            Ok(folder) => Ok(Some((Package::read(&folder)?, true))),
            Err(_) if optional => Ok(None),
            Err(reason) => {
                let error = Diagnostic::error(format!(
                    "cannot find the files of the library `{}`",
                    name.value
                ));
                Err(name.blame(error.note(reason.trim_end())).into())
            }
        }
    }

    fn ask_cargo(&mut self, name: &str, source: &Value) -> Result<PathBuf, String> {
        let probe = Probe::new(self.package, &self.scratch, name, source);
        self.inputs.extend(probe.inputs());
        let key = cache::key(("library", &probe));
        self.keys.push(key);
        if let Some(folder) =
            self.cache.get::<&str>(key).map(PathBuf::from).filter(|folder| folder.is_dir())
        {
            return Ok(folder);
        }
        let folder = probe.run(&self.scratch);
        drop(fs::remove_dir_all(&self.scratch));
        self.cache.insert(&Record::new(key, folder.as_ref()?));
        folder.map(PathBuf::from)
    }
}

/// Every dependency of every kind and platform, by the name that the manifest gives it.
pub(super) fn dependencies(manifest: &Manifest) -> Vec<(&str, &Value)> {
    let mut all = Vec::new();
    for kind in ["dependencies", "build-dependencies", "dev-dependencies"] {
        all.extend(entries(manifest.get(&[kind])));
        for (_, platform) in entries(manifest.get(&["target"])) {
            all.extend(entries(platform.get_ref().get(kind)));
        }
    }
    all.into_iter().map(|(name, entry)| (name.get_ref().as_ref(), entry)).collect()
}

fn export(library: &Package, name: &Setting<String>) -> Result<PathBuf, Diagnostic> {
    let Some(folder) = library.manifest.string(&EXPORT) else {
        let manifest = library.manifest.path();
        let help = format!(
            "add `export = \"FOLDER\"` under `[package.metadata.shaders]` in {}",
            manifest.display()
        );
        return Err(name
            .blame(Diagnostic::error(format!("`{}` exports no shaders", name.value)).help(help)));
    };
    let folder = paths::normalize(&library.manifest.folder.join(folder));
    if !folder.is_dir() {
        let message =
            format!("`{}` exports `{}`, which is not a folder", name.value, folder.display());
        return Err(name.blame(Diagnostic::error(message)));
    }
    Ok(folder)
}

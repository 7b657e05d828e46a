//! Asks Cargo where a dependency from a registry or from git has been unpacked.
//!
//! `cargo metadata` on the user's own package would need all its dev-dependencies downloaded,
//! refuse a vendored package, and write a lock file among a dependency's sources. So the question
//! is put about a scratch package that has that one dependency, and the lock file, patches and
//! configuration of the build that is running.

use std::path::{Path, PathBuf};
use std::{env, fs};

use cargo_metadata::MetadataCommand;

use super::manifest::{Manifest, Package, Value, entries};

const PACKAGE: &str = r#"[package]
name = "shader-build-probe"
version = "0.0.0"
[lib]
path = "lib.rs"
[workspace]
"#;
const SOURCE_KEYS: [&str; 8] =
    ["package", "version", "registry", "registry-index", "git", "branch", "tag", "rev"];

#[derive(Hash)]
pub(super) struct Probe {
    /// Where Cargo finds its configuration, which may replace a registry with a vendor folder.
    project: PathBuf,
    manifest: String,
    lock: Option<String>,
}

impl Probe {
    /// `source` is the entry of the dependency `name` in a manifest.
    pub fn new(package: &Package, scratch: &Path, name: &str, source: &Value) -> Self {
        let (project, lock) = running_project(package, scratch).unzip();
        let project = project.unwrap_or(&package.manifest.folder).to_owned();
        let mut manifest =
            format!("{PACKAGE}[dependencies.{}]\ndefault-features = false\n", quote(name));
        manifest += &source_lines(source);
        let root = Manifest::read(&project).ok();
        for (registry, patches) in entries(root.as_ref().and_then(|root| root.get(&["patch"]))) {
            for (name, source) in entries(Some(patches)) {
                manifest +=
                    &format!("[patch.{}.{}]\n", quote(registry.get_ref()), quote(name.get_ref()));
                manifest += &source_lines(source);
                if let Some(path) =
                    source.get_ref().get("path").and_then(|path| path.get_ref().as_str())
                {
                    manifest +=
                        &format!("path = {}\n", quote(&project.join(path).to_string_lossy()));
                }
            }
        }
        Self { project, manifest, lock }
    }

    /// The files that decide the answer.
    pub fn inputs(&self) -> [PathBuf; 2] {
        ["Cargo.toml", "Cargo.lock"].map(|name| self.project.join(name))
    }

    /// The dependency's folder, or what Cargo says instead.
    pub fn run(&self, scratch: &Path) -> Result<String, String> {
        let manifest = scratch.join("Cargo.toml");
        fs::create_dir_all(scratch)
            .and_then(|()| fs::write(&manifest, &self.manifest))
            .and_then(|()| {
                self.lock.iter().try_for_each(|lock| fs::write(scratch.join("Cargo.lock"), lock))
            })
            .map_err(|error| format!("cannot write to `{}`: {error}", scratch.display()))?;
        let mut options = vec!["--offline".to_owned()];
        options.extend(env::var("TARGET").map(|target| format!("--filter-platform={target}")));
        let metadata = MetadataCommand::new()
            .manifest_path(manifest)
            .current_dir(&self.project)
            .other_options(options)
            .exec();
        let metadata = metadata.map_err(|error| error.to_string())?;
        let resolve = metadata.resolve.as_ref();
        let dependency =
            resolve.and_then(|resolve| resolve[resolve.root.as_ref()?].dependencies.first());
        let folder = dependency.and_then(|id| metadata[id].manifest_path.parent());
        folder
            .map(ToString::to_string)
            .ok_or_else(|| "it has no library target, so Cargo ignores it".to_owned())
    }
}

/// The folder and lock file of the build that is running. Cargo does not tell, so it is the nearest
/// one above `scratch` or the package that lists the package, and did not come with a download.
fn running_project<'a>(package: &'a Package, scratch: &'a Path) -> Option<(&'a Path, String)> {
    let line = format!("name = {}", quote(package.name()));
    let is_download = |folder: &Path| {
        [".cargo-ok", ".cargo-checksum.json"].iter().any(|it| folder.join(it).exists())
    };
    scratch.ancestors().skip(1).chain(package.base().ancestors()).find_map(|folder| {
        let lock = fs::read_to_string(folder.join("Cargo.lock")).ok()?;
        (!is_download(folder) && lock.contains(&line)).then_some((folder, lock))
    })
}

fn source_lines(source: &Value) -> String {
    let source = source.get_ref();
    let text = |key: &str| {
        source
            .get(key)
            .map_or(source.as_str().filter(|_| key == "version"), |it| it.get_ref().as_str())
    };
    SOURCE_KEYS.iter().filter_map(|key| Some(format!("{key} = {}\n", quote(text(key)?)))).collect()
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

//! From settings and the files in the root to the list of modules that must exist.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::discovery::Found;
use super::libraries::Library;
use super::manifest::Package;
use super::settings::{Setting, Settings, ShaderSettings, check_axes, define_variant};
use super::{SourceFiles, cache, discovery, foreign, paths};
use crate::interface::link::{self, Axis, Binary, Shader, Unit};
use crate::{Compiled, Diagnostic, Error, generate};

/// What names call the build script's output folder.
pub(super) const OUT_DIR: &str = "<OUT_DIR>";
/// The folder that the shaders of `inline_shader!` count as lying in.
pub(super) const INLINE: &str = "<inline>";

/// One shader.
pub(super) struct Source {
    /// See [`Found::path`].
    pub path: String,
    /// Its file's name in messages.
    pub name: String,
    pub axes: Vec<Axis>,
    /// Its variants in [`Plan::tasks`].
    pub tasks: Range<usize>,
    /// If it is an entry point of a SPIR-V file. It then has no tasks.
    pub foreign: Option<Box<foreign::EntryPoint>>,
}

impl Source {
    /// `modules` has one for each of its tasks.
    pub fn to_shader(&self, modules: Vec<Compiled>) -> Shader {
        if let Some(entry_point) = &self.foreign {
            return entry_point.to_shader(&self.path);
        }
        let binary = |Compiled { words, reflection, .. }| Binary { words, reflection };
        let variants = modules.into_iter().map(binary).collect();
        Shader { path: self.path.clone(), axes: self.axes.clone(), variants, foreign: None }
    }
}

/// One variant of one shader.
pub(super) struct Task {
    /// An index into [`Plan::sources`].
    pub source: usize,
    /// Its macros in words, if the shader has variants.
    pub variant: String,
    pub settings: ShaderSettings,
    /// Tells it from every other task, in this build and the last.
    pub key: u64,
}

pub(super) struct Plan {
    pub sources: Vec<Source>,
    pub tasks: Vec<Task>,
    pub units: Vec<Unit>,
    pub deny_warnings: bool,
    pub rust: generate::Settings,
}

/// The files that the settings put within reach, and the name of the root.
pub(super) fn folders(
    package: &Package,
    settings: &Settings,
    libraries: Vec<Library>,
    out_dir: Option<&Path>,
) -> Result<(SourceFiles, String), Error> {
    let mut files = SourceFiles::new();
    files.base = package.base().to_owned();
    files.aliases.extend(out_dir.map(|folder| (OUT_DIR.to_owned(), folder.to_owned())));
    for Library { name, folder, downloaded } in libraries {
        if downloaded {
            files.aliases.push((format!("<{name}>"), folder.clone()));
        }
        files.libraries.push((name, files.name(&folder)));
    }
    let mut errors = Vec::new();
    let mut name = |setting: &Setting<PathBuf>, what: &str| {
        let path = paths::normalize(&package.manifest.folder.join(&setting.value));
        if !path.is_dir() {
            errors.push(setting.blame(missing_folder(what, &path)));
        }
        files.name(&path)
    };
    let include_dirs =
        settings.include_dirs.iter().map(|folder| name(folder, "include folder")).collect();
    let root = settings.root.as_ref().map(|root| name(root, "shader root"));
    let root = root.unwrap_or_else(|| files.name(&package.manifest.folder.join("shaders")));
    files.include_dirs = include_dirs;
    files.supply(&root, &settings.sources);
    if errors.is_empty() { Ok((files, root)) } else { Err(Error::new(errors)) }
}

fn missing_folder(what: &str, path: &Path) -> Diagnostic {
    Diagnostic::error(format!("cannot find the {what}: there is no folder `{}`", path.display()))
}

impl Plan {
    pub fn new(settings: &Settings, files: &SourceFiles, root: &str) -> Result<Self, Error> {
        if !files.path(root).is_dir() && settings.sources.is_empty() {
            let help = "create it, or set `root = \"FOLDER\"` under `[package.metadata.shaders]` \
                        in Cargo.toml";
            return Err(missing_folder("shader root", &files.path(root)).help(help).into());
        }
        Self::of(discovery::shaders(files, root, settings)?, settings, files, root)
    }

    /// For shaders that are sorted by path.
    pub fn of(
        shaders: Vec<Found>,
        settings: &Settings,
        files: &SourceFiles,
        root: &str,
    ) -> Result<Self, Error> {
        let mut lookup = Lookup::new(&shaders, root);
        let mut programs = lookup.programs(settings);
        programs.extend(foreign::programs(&shaders, settings));
        let axes = lookup.axes(settings);
        lookup.check_overrides(settings);
        if !lookup.errors.is_empty() {
            return Err(Error::new(lookup.errors));
        }
        let paths = Vec::from_iter(shaders.iter().map(|shader| shader.path.as_str()));
        let units = link::units(&paths, &programs);
        let deny_warnings = settings.deny_warnings.unwrap_or(false);
        let rust = settings.rust.clone();
        let mut plan = Self { sources: Vec::new(), tasks: Vec::new(), units, deny_warnings, rust };
        // Which file an `#include` line finds depends on these, and not only on the files that were
        // looked at.
        let supplied = Vec::from_iter(files.supplied.keys());
        let search = cache::key((&files.include_dirs, &files.libraries, supplied));
        for (Found { path, file, name, stage, foreign }, axes) in shaders.into_iter().zip(axes) {
            let mut common = settings.of_shader(&[&file, &path]);
            match stage {
                Some(stage) if path != file => common.narrow_to(stage),
                _ => common.stages = Vec::from_iter(stage),
            }
            let first = plan.tasks.len();
            let count = axes.iter().map(|axis| axis.values.len()).product();
            for index in (0..count).filter(|_| foreign.is_none()) {
                let mut settings = common.clone();
                let variant = define_variant(&mut settings.defines, &axes, index);
                let key = cache::key((search, &name, &settings));
                plan.tasks.push(Task { source: plan.sources.len(), variant, settings, key });
            }
            plan.sources.push(Source { path, name, axes, tasks: first..plan.tasks.len(), foreign });
        }
        Ok(plan)
    }
}

/// A workspace's setting may be for another member, and no plan has all the inline shaders.
fn may_be_absent<T>(path: &str, setting: &Setting<T>) -> bool {
    setting.inherited || path.starts_with(INLINE)
}

/// Finds the shaders that settings refer to.
struct Lookup<'a> {
    count: usize,
    /// The indices of the shaders that a path stands for: one, or all that a file gives.
    paths: BTreeMap<&'a str, Vec<usize>>,
    root: &'a str,
    errors: Vec<Diagnostic>,
}

impl<'a> Lookup<'a> {
    fn new(shaders: &'a [Found], root: &'a str) -> Self {
        let mut paths: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (index, Found { path, file, .. }) in shaders.iter().enumerate() {
            paths.entry(path).or_default().push(index);
            if file != path {
                paths.entry(file).or_default().push(index);
            }
        }
        Self { count: shaders.len(), paths, root, errors: Vec::new() }
    }

    fn programs(&mut self, settings: &Settings) -> Vec<(String, Vec<usize>)> {
        let mut programs = Vec::new();
        for (name, files) in &settings.programs {
            let shaders = Vec::from_iter(files.iter().map(|file| self.shaders(&file.value, file)));
            if shaders.iter().all(|found| !found.is_empty()) {
                programs.push((name.clone(), shaders.concat()));
            }
        }
        programs
    }

    /// The axes of each shader.
    fn axes(&mut self, settings: &Settings) -> Vec<Vec<Axis>> {
        let mut all = vec![Vec::new(); self.count];
        for (path, axes) in &settings.variants {
            self.errors.extend(check_axes(path, &axes.value).err().map(|error| axes.blame(error)));
            for shader in self.shaders(path, axes) {
                all[shader] = axes.value.clone();
            }
        }
        all
    }

    fn check_overrides(&mut self, settings: &Settings) {
        for (glob, _) in &settings.overrides {
            let text = glob.value.as_str();
            if !may_be_absent(text, glob) && !self.paths.keys().any(|it| glob.value.matches(it)) {
                self.unknown(format!("`{text}` matches no shader"), text, glob);
            }
        }
    }

    fn shaders<T>(&mut self, path: &str, setting: &Setting<T>) -> Vec<usize> {
        let found = self.paths.get(path.replace('\\', "/").trim_start_matches("./")).cloned();
        if found.is_none() && !may_be_absent(path, setting) {
            self.unknown(format!("there is no shader `{path}`"), path, setting);
        }
        found.unwrap_or_default()
    }

    fn unknown<T>(&mut self, message: String, path: &str, setting: &Setting<T>) {
        let note = format!(
            "paths start at the shader root, `{}/`, and leave out what `exclude` matches",
            self.root
        );
        let error = Diagnostic::error(message).note(note).suggest(path, self.paths.keys().copied());
        self.errors.push(setting.blame(error));
    }
}

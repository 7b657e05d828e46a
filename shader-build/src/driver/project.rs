//! A package's shaders outside its build script, compiled and linked in memory.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::cache::{self, Cache};
use super::jobs::Jobs;
use super::libraries::Finder;
use super::manifest::Package;
use super::modules::Compiler;
use super::settings::{self, Configuration, Settings};
use super::sources::guarded;
use super::{SourceFiles, plan};
use crate::interface::link::{self, Linked, Unit};
use crate::{Diagnostic, Error};

/// A package with the settings of its manifests.
pub(super) struct Project {
    pub package: Package,
    pub settings: Settings,
    pub files: SourceFiles,
    /// The name of the shader root.
    pub root: String,
    /// The manifests and lock files that decided all this.
    pub manifests: Vec<PathBuf>,
}

impl Project {
    pub fn open(folder: &Path, configuration: &Configuration) -> Result<Self, Error> {
        /// Cargo's answers about libraries, since every `inline_shader!` asks the same.
        static ANSWERS: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);

        let package = Package::read(&super::paths::plain(folder))?;
        let mut errors = Vec::new();
        let settings = settings::read(&package, configuration, &mut errors);
        if !errors.is_empty() {
            return Err(Error::new(errors));
        }
        let mut manifests = package.manifest_paths();
        let random = RandomState::new().hash_one(folder);
        let mut finder = Finder {
            package: &package,
            scratch: std::env::temp_dir().join(format!("shader-build-{random:x}")),
            cache: &mut ANSWERS.lock().unwrap_or_else(PoisonError::into_inner),
            keys: &mut Vec::new(),
            inputs: &mut manifests,
        };
        let libraries = finder.find(&settings.libraries)?;
        let (files, root) = plan::folders(&package, &settings, libraries, None)?;
        Ok(Self { package, settings, files, root, manifests })
    }
}

/// Gives each unit of the plan whose shaders all compile, and adds every error and warning to
/// `diagnostics`, once. The mismatches of programs stay in the units.
pub(super) fn compile_and_link<'a>(
    compiler: &Compiler<'a>,
    jobs: &mut Jobs,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(&'a Unit, Linked)> {
    let plan = compiler.plan;
    let mut seen = HashSet::new();
    let mut report = |found: &[Diagnostic]| {
        diagnostics.extend(found.iter().filter(|it| seen.insert(cache::key(it))).cloned());
    };
    let mut modules = Vec::new();
    for result in jobs.map(plan.tasks.len(), |task| compiler.afresh(&plan.tasks[task])) {
        report(result.as_ref().map_or_else(Error::diagnostics, |it| &it.warnings));
        modules.push(result.ok());
    }
    let mut units = Vec::new();
    for unit in &plan.units {
        let shader = |&index: &usize| {
            let source = &plan.sources[index];
            let modules = modules[source.tasks.clone()].iter_mut().map(Option::take);
            Some(source.to_shader(modules.collect::<Option<_>>()?))
        };
        let Some(shaders) = unit.shaders.iter().map(shader).collect() else { continue };
        let text = |name: &str| compiler.files.text(name);
        let first = &plan.sources[unit.shaders[0]].name;
        match guarded(first, || Ok(link::link(shaders, &unit.programs, &text))) {
            Ok(linked) => units.push((unit, linked)),
            Err(error) => report(error.diagnostics()),
        }
    }
    units
}

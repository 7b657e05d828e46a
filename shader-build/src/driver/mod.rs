//! The build script's side: settings, discovery, the cache, jobs and Cargo's directives. Only this
//! module knows Cargo.
//!
//! A run reads the settings, plans one task for each variant of each shader, brings their modules
//! up to date, then the generated files, and only then prints to Cargo. Sources are compared by
//! content, never by time.
//!
//! `inline_shader!`, `shader-build check` and reloading plan and compile in the same way, but
//! neither read the cache nor write a file.

mod builder;
mod cache;
mod check;
mod discovery;
mod foreign;
mod hints;
mod inline;
mod jobs;
mod libraries;
mod manifest;
mod modules;
mod outputs;
mod overrides;
mod paths;
mod plan;
pub mod private;
mod probe;
mod project;
mod recipe;
mod reload;
mod settings;
mod sources;
mod watch;

use std::collections::BTreeSet;
use std::env;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

pub use builder::{Builder, build};
#[cfg(feature = "self-checks")]
pub use foreign::try_spirv;
pub use overrides::Overrides;
pub use sources::SourceFiles;

use crate::{Diagnostic, Error, generate};
use cache::Cache;
use hints::Hints;
use jobs::Jobs;
use libraries::Finder;
use manifest::Package;
use modules::{Compiler, Module};
use outputs::Outputs;
use plan::Plan;
use settings::{Configuration, Settings};
use watch::Watch;

/// One run of a build script.
struct Run {
    package: Package,
    out_dir: PathBuf,
    watch: Watch,
}

impl Run {
    fn from_cargo() -> Result<Self, Error> {
        let folder = |name: &str| {
            let outside =
                || Diagnostic::error(format!("`{name}` is not set, so this is not a build script"));
            let help = "call `shader_build::build` from build.rs; elsewhere, use \
                        `shader_build::SourceFiles`";
            env::var_os(name)
                .and_then(|path| std::path::absolute(path).ok())
                .map(|path| paths::plain(&path))
                .ok_or_else(|| outside().help(help))
        };
        let out_dir = folder("OUT_DIR")?;
        let package = Package::read(&folder("CARGO_MANIFEST_DIR")?)?;
        let watch = Watch::new(&package.manifest.folder, &out_dir);
        Ok(Self { package, out_dir, watch })
    }

    fn settings(&self, errors: &mut Vec<Diagnostic>) -> Settings {
        let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
        let configuration = Configuration {
            features: features.split_terminator(',').map(str::to_owned).collect(),
            is_release: env::var("PROFILE").is_ok_and(|profile| profile == "release"),
        };
        settings::read(&self.package, &configuration, errors)
    }

    fn build(&mut self, settings: &Settings) -> Result<(), Error> {
        let Self { package, out_dir, watch } = self;
        let mut cache = Cache::load(out_dir);
        let mut keys = Vec::new();
        let mut inputs = package.manifest_paths();
        let scratch = out_dir.join("shader-build-probe");
        let mut finder =
            Finder { package, scratch, cache: &mut cache, keys: &mut keys, inputs: &mut inputs };
        let libraries = finder.find(&settings.libraries)?;
        inputs.iter().for_each(|path| watch.add(path));
        let (files, root) = plan::folders(package, settings, libraries, Some(out_dir))?;
        let hints = Hints::new(&files, &root, &self.package.manifest.folder);
        let report = Plan::new(settings, &files, &root).and_then(|plan| {
            let compiler = Compiler { plan: &plan, files: &files, hints: &hints };
            self.update(&compiler, &mut cache, &mut keys)
        });
        cache.save(report.is_ok().then_some(&keys));
        let report = report?;
        self.watch.sources(&files, &root);
        if let Ok(sentinel) = outputs::sentinel(&self.out_dir) {
            self.watch.output(sentinel);
        }
        print!("{}{report}", self.watch.directives());
        Ok(())
    }

    /// Compiles and generates what is out of date, adds the records in use to `keys`, and gives the
    /// lines for Cargo.
    fn update(
        &self,
        compiler: &Compiler<'_>,
        cache: &mut Cache,
        keys: &mut Vec<u64>,
    ) -> Result<String, Error> {
        let plan = compiler.plan;
        let mut jobs = Jobs::from_cargo();
        let modules = compiler.modules(cache, &mut jobs)?;
        cache.withdraw();
        let outputs =
            Outputs { folder: self.out_dir.join(generate::FOLDER), compiler, modules: &modules };
        keys.extend(outputs.update(cache, &mut jobs)?);
        keys.extend(
            plan.tasks
                .iter()
                .zip(&modules)
                .flat_map(|(task, module)| [task.key, module.receipt.module]),
        );
        let mut warnings = compiler.warnings(&modules);
        if plan.sources.is_empty() {
            warnings.push(compiler.hints.no_shaders().to_string());
        }
        warnings.extend(self.replacement_warning().map(|warning| warning.to_string()));
        Ok(progress(plan, &modules) + &warning_directives(&warnings))
    }

    /// Notes that this run has filled OUT_DIR, and warns if the same process had done so before.
    fn replacement_warning(&self) -> Option<Diagnostic> {
        static FILLED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
        if FILLED.lock().unwrap_or_else(PoisonError::into_inner).insert(self.out_dir.clone()) {
            return None;
        }
        let message = "build.rs builds the shaders twice, and the second build replaces the first";
        let help = "build once, with a `root` that holds all shaders and `overrides` for those \
                    whose settings differ";
        Some(Diagnostic::warning(message).help(help))
    }

    /// Leaves things safe for a build script that carries on after a failure.
    fn abandon(&self) {
        outputs::hide(&self.out_dir);
        // A missing path makes Cargo run the script again on every build, as it does after one that
        // fails.
        println!("cargo:rerun-if-changed=shader-build-failed");
    }
}

/// A line for each module that was compiled, which `cargo build -vv` shows.
fn progress(plan: &Plan, modules: &[Module]) -> String {
    let mut lines = String::new();
    for (task, _) in plan.tasks.iter().zip(modules).filter(|(_, module)| module.compiled.is_some())
    {
        let variant =
            if task.variant.is_empty() { String::new() } else { format!(" [{}]", task.variant) };
        lines += &format!(
            "compiled {}{variant}\n",
            plan.sources[task.source].path.replace(['\n', '\r'], " ")
        );
    }
    lines
}

/// Cargo puts `warning:` before each line. The one-colon form works whatever `rust-version` the
/// package states.
fn warning_directives(warnings: &[String]) -> String {
    let lines = warnings
        .iter()
        .flat_map(|warning| warning.trim_start_matches("warning: ").split(['\n', '\r']));
    lines.map(|line| format!("cargo:warning={line}\n")).collect()
}

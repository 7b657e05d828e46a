//! What build.rs calls.

use std::path::PathBuf;
use std::process;

use super::Run;
use super::settings::{Glob, Setting, Settings, check_define, switch};
use crate::interface::link::Axis;
use crate::{Diagnostic, Error, Target};

/// Compiles every shader of the package for `include_shader!`. Call it once, from build.rs.
///
/// The shaders are those under `shaders/`, unless `[package.metadata.shaders]` in Cargo.toml says
/// otherwise. If any has an error, this prints all errors and ends the build script with a failure.
///
/// ```no_run
/// // In the `main` of build.rs:
/// shader_build::build();
/// ```
pub fn build() {
    Builder::new().build();
}

/// [`build`] with settings that build.rs works out. They go over those in Cargo.toml.
///
/// Folders are relative to the package, and shaders to the shader root.
///
/// ```no_run
/// use shader_build::{Builder, Target};
///
/// let release = std::env::var("PROFILE").is_ok_and(|profile| profile == "release");
/// let builder = Builder::new().target(Target::Vulkan1_2).define("MAX_LIGHTS", 8);
/// builder.debug(!release).strip(release).build();
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "nothing is compiled until `build` or `try_build` is called"]
pub struct Builder {
    settings: Settings,
    /// Kept apart from `settings`, because these globs add to the manifest's and do not replace
    /// them.
    exclude: Vec<Glob>,
    errors: Vec<Diagnostic>,
}

impl Builder {
    /// Starts from the settings in Cargo.toml.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the folder that holds the shaders.
    pub fn root(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.root = Some(Setting::built(folder.into()));
        self
    }

    /// Leaves out the shaders that a glob matches. They can still be included by others.
    pub fn exclude(mut self, glob: &str) -> Self {
        match Glob::new(glob) {
            Ok(glob) => self.exclude.push(glob),
            Err(error) => self.errors.push(error),
        }
        self
    }

    /// Adds a folder for `#include` to search, before those in Cargo.toml. It may be one that
    /// build.rs has filled.
    pub fn include_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings.include_dirs.push(Setting::built(folder.into()));
        self
    }

    /// Makes the folder that a dependency exports available to `#include <name/file.glsl>`.
    pub fn library(mut self, name: &str) -> Self {
        self.settings.libraries.push(Setting::built(name.to_owned()));
        self
    }

    /// Sets the environment to write SPIR-V for.
    pub fn target(mut self, target: Target) -> Self {
        self.settings.shaders.target = Some(target);
        self
    }

    /// Defines a macro in every shader. `true` defines it as 1, and `false` leaves it undefined.
    pub fn define(mut self, name: &str, value: impl ToString) -> Self {
        let value = value.to_string();
        self.errors.extend(check_define(name, &value).err());
        self.settings.shaders.defines.insert(name.to_owned(), switch(&value));
        self
    }

    /// Links shaders that do not share a stem as the program `name`.
    pub fn program(
        mut self,
        name: &str,
        shaders: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let shaders = shaders.into_iter().map(|shader| Setting::built(shader.into()));
        self.settings.programs.insert(name.to_owned(), shaders.collect());
        self
    }

    /// Compiles `shader` once for each value of the macro `name`. Calls with other macros multiply
    /// the variants, and together they replace the shader's table in Cargo.toml.
    ///
    /// ```no_run
    /// shader_build::Builder::new()
    ///     .variants("lit.frag", "SKINNED", [false, true])
    ///     .variants("lit.frag", "QUALITY", ["LOW", "HIGH"])
    ///     .build();
    /// ```
    pub fn variants(
        mut self,
        shader: &str,
        name: &str,
        values: impl IntoIterator<Item = impl ToString>,
    ) -> Self {
        let axes = &mut self
            .settings
            .variants
            .entry(shader.to_owned())
            .or_insert(Setting::built(Vec::new()))
            .value;
        axes.retain(|axis| axis.name != name);
        axes.push(Axis {
            name: name.to_owned(),
            values: values.into_iter().map(|it| it.to_string()).collect(),
        });
        self
    }

    /// Embeds the source text and line numbers, for RenderDoc and the validation layer.
    pub fn debug(mut self, debug: bool) -> Self {
        self.settings.shaders.debug = Some(debug);
        self
    }

    /// Leaves names out of the modules. Reflection keeps them.
    pub fn strip(mut self, strip: bool) -> Self {
        self.settings.shaders.strip = Some(strip);
        self
    }

    /// Makes the compiler's warnings errors.
    pub fn deny_warnings(mut self, deny: bool) -> Self {
        self.settings.deny_warnings = Some(deny);
        self
    }

    /// Compiles the shaders. On failure, prints all errors and ends the build script.
    pub fn build(self) {
        let result = Run::from_cargo().and_then(|mut run| self.run(&mut run));
        // Cargo shows a failed build script's whole output, so the errors are all that is printed.
        if let Err(error) = result {
            let count =
                error.diagnostics().iter().filter(|diagnostic| diagnostic.is_error()).count();
            let plural = if count == 1 { "" } else { "s" };
            eprintln!("{error}\n");
            eprintln!("error: could not build the shaders due to {count} previous error{plural}");
            process::exit(1);
        }
    }

    /// Compiles the shaders, and returns the errors for build.rs to handle.
    ///
    /// After a failure `include_shader!` finds no shaders, so a build script that carries on cannot
    /// embed old ones.
    ///
    /// ```no_run
    /// if let Err(error) = shader_build::Builder::new().try_build() {
    ///     for diagnostic in error.diagnostics() {
    ///         let file = diagnostic.file().unwrap_or("shaders");
    ///         println!("cargo::error={file}: {}", diagnostic.message());
    ///     }
    /// }
    /// ```
    pub fn try_build(self) -> Result<(), Error> {
        let mut run = Run::from_cargo()?;
        self.run(&mut run).inspect_err(|_| run.abandon())
    }

    fn run(self, run: &mut Run) -> Result<(), Error> {
        let mut errors: Vec<_> =
            self.errors.into_iter().map(|error| Setting::built(()).blame(error)).collect();
        let mut settings = run.settings(&mut errors);
        if !errors.is_empty() {
            return Err(Error::new(errors));
        }
        settings.overlay(self.settings);
        settings.exclude.get_or_insert_default().extend(self.exclude);
        run.build(&settings)
    }
}

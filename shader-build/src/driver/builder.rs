//! What build.rs calls.

use std::path::{Path, PathBuf};
use std::process;

use super::overrides::{Overrides, shader_setters};
use super::settings::{Glob, Setting, Settings, ShaderSettings};
use super::{Run, paths};
use crate::interface::link::Axis;
use crate::{Diagnostic, Error};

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
    /// What becomes `settings.shaders`.
    shaders: ShaderSettings,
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

    /// Takes the `.spv` files that a glob matches as shaders that another compiler wrote. Their
    /// words are embedded as they are, with the Rust that any other shader gets.
    pub fn spirv(mut self, glob: &str) -> Self {
        match Glob::new(glob) {
            Ok(glob) => self.settings.spirv.push(Setting::built(glob)),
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

    /// Supplies a file from memory, as if it lay at `path` in the shader root. It is a shader if
    /// such a file would be one, and any shader can `#include` it by that path.
    ///
    /// ```no_run
    /// let weights = "const float WEIGHTS[] = { 0.25, 0.5, 0.25 };";
    /// shader_build::Builder::new().source("weights.glsl", weights).build();
    /// ```
    pub fn source(mut self, path: &str, text: impl Into<String>) -> Self {
        let name = paths::join("", &path.replace('\\', "/"), &|_| true);
        if name.is_empty() || Path::new(&name).has_root() || name.split('/').any(|it| it == "..") {
            let message = format!("`{}` is not a path in the shader root", path.escape_debug());
            self.errors.push(Diagnostic::error(message));
        }
        self.settings.sources.insert(name, text.into());
        self
    }

    shader_setters!();

    /// Gives the shaders that a glob matches settings of their own.
    pub fn overrides(mut self, glob: &str, overrides: Overrides) -> Self {
        self.errors.extend(overrides.errors);
        match Glob::new(glob) {
            Ok(glob) => self.settings.overrides.push((Setting::built(glob), overrides.shaders)),
            Err(error) => self.errors.push(error),
        }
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

    /// Gives the fields of a GLSL type or struct a Rust type of your own, which must be `Pod`.
    ///
    /// ```no_run
    /// shader_build::Builder::new()
    ///     .map_type("mat4", "glam::Mat4")
    ///     .map_type("Handle", "crate::Handle")
    ///     .build();
    /// ```
    pub fn map_type(mut self, glsl: &str, rust: &str) -> Self {
        self.errors.extend(self.settings.rust.map_type(glsl, rust).err());
        self
    }

    /// Adds a trait to the generated types, by the path of its derive: `Default`,
    /// `serde::Serialize`.
    pub fn derive(mut self, path: &str) -> Self {
        self.errors.extend(self.settings.rust.derive(path).err());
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
        settings.overlay(Settings { shaders: self.shaders, ..self.settings });
        settings.exclude.get_or_insert_default().extend(self.exclude);
        run.build(&settings)
    }
}

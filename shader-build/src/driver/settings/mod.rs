//! What the workspace, the package and the builder ask for, and what that comes to for one shader.

mod glob;
mod macros;
mod shader;
mod table;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub(super) use self::glob::Glob;
pub(super) use self::macros::{Macros, check_axes, check_define, define_variant, switch};
pub(super) use self::shader::{ShaderSettings, check_extension, parse_version};
pub(super) use self::table::read;
use crate::interface::link::Axis;
use crate::source::diagnostic::Place;
use crate::{Diagnostic, Stage, generate};

/// How Cargo is building the package.
pub struct Configuration {
    /// The features that are on.
    pub features: Vec<String>,
    /// Whether the profile is `release`, or inherits from it.
    pub is_release: bool,
}

/// A value with the place to blame if it proves wrong.
#[derive(Clone, Debug)]
pub(super) struct Setting<T> {
    pub value: T,
    /// None for what the builder set.
    pub place: Option<Place>,
    /// Whether the workspace set it. What it names may then be missing from this member.
    pub inherited: bool,
}

impl<T> Setting<T> {
    pub fn built(value: T) -> Self {
        Self { value, place: None, inherited: false }
    }

    pub fn blame(&self, diagnostic: Diagnostic) -> Diagnostic {
        match &self.place {
            Some(place) => diagnostic.at(place.clone()),
            None => diagnostic.note("this is set in build.rs"),
        }
    }
}

/// One layer of settings, or several laid over each other. Folders are absolute, or else start at
/// the package.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings {
    pub root: Option<Setting<PathBuf>>,
    pub exclude: Option<Vec<Glob>>,
    /// The files that are modules from another compiler.
    pub spirv: Vec<Setting<Glob>>,
    pub include_dirs: Vec<Setting<PathBuf>>,
    pub libraries: Vec<Setting<String>>,
    pub deny_warnings: Option<bool>,
    pub shaders: ShaderSettings,
    pub rust: generate::Settings,
    pub overrides: Vec<(Setting<Glob>, ShaderSettings)>,
    pub programs: BTreeMap<String, Vec<Setting<String>>>,
    pub variants: BTreeMap<String, Setting<Vec<Axis>>>,
    /// The texts that build.rs supplies, by their paths in the root.
    pub sources: BTreeMap<String, String>,
}

impl Settings {
    pub fn overlay(&mut self, upper: Self) {
        self.root = upper.root.or(self.root.take());
        self.exclude = upper.exclude.or(self.exclude.take());
        self.spirv.extend(upper.spirv);
        self.include_dirs.splice(0..0, upper.include_dirs);
        self.libraries.splice(0..0, upper.libraries);
        self.deny_warnings = upper.deny_warnings.or(self.deny_warnings);
        self.shaders.overlay(upper.shaders);
        self.rust.overlay(upper.rust);
        self.overrides.extend(upper.overrides);
        self.programs.extend(upper.programs);
        self.variants.extend(upper.variants);
        self.sources.extend(upper.sources);
    }

    /// The settings of a shader that goes by these paths: its own, and its file's.
    pub fn of_shader(&self, paths: &[&str]) -> ShaderSettings {
        let mut settings = self.shaders.clone();
        for (glob, special) in &self.overrides {
            if paths.iter().any(|path| glob.value.matches(path)) {
                settings.overlay(special.clone());
            }
        }
        settings
    }

    /// The stages that `overrides` give to the file at `path`. A glob that matches only a folder
    /// above it counts if `is_glsl`, since a folder has other files too.
    pub fn stages(&self, path: &str, is_glsl: bool) -> &[Stage] {
        let applies = |glob: &Glob| glob.matches_file(path) || is_glsl && glob.matches(path);
        let mut overrides = self.overrides.iter().rev();
        let last = overrides.find(|(glob, it)| !it.stages.is_empty() && applies(&glob.value));
        last.map_or(&[], |(_, settings)| &settings.stages)
    }
}

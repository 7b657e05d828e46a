//! What the workspace, the package and the builder ask for, and what that comes to for one shader.

mod glob;
mod macros;
mod table;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub(super) use self::glob::Glob;
pub(super) use self::macros::{
    Macros, check_axes, check_define, define_variant, feature_macro, switch,
};
pub(super) use self::table::read;
use crate::interface::link::Axis;
use crate::source::diagnostic::Place;
use crate::{Diagnostic, Options, Target};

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

/// The settings that can differ from one shader to the next.
#[derive(Clone, Debug, Default, Hash)]
pub(super) struct ShaderSettings {
    pub target: Option<Target>,
    pub defines: Macros,
    pub debug: Option<bool>,
    pub strip: Option<bool>,
}

impl ShaderSettings {
    fn overlay(&mut self, upper: Self) {
        self.target = upper.target.or(self.target);
        self.defines.extend(upper.defines);
        self.debug = upper.debug.or(self.debug);
        self.strip = upper.strip.or(self.strip);
    }

    pub fn into_options(self) -> Options {
        let options = Options::new().target(self.target.unwrap_or_default());
        let options = options.debug(self.debug.unwrap_or(false)).strip(self.strip.unwrap_or(false));
        let defined = self.defines.into_iter().filter_map(|(name, value)| Some((name, value?)));
        defined.fold(options, |options, (name, value)| options.define(name, value))
    }
}

/// One layer of settings, or several laid over each other. Folders are absolute, or else start at
/// the package.
#[derive(Clone, Debug, Default)]
pub(super) struct Settings {
    pub root: Option<Setting<PathBuf>>,
    pub exclude: Option<Vec<Glob>>,
    pub include_dirs: Vec<Setting<PathBuf>>,
    pub libraries: Vec<Setting<String>>,
    pub deny_warnings: Option<bool>,
    pub shaders: ShaderSettings,
    pub overrides: Vec<(Setting<Glob>, ShaderSettings)>,
    pub programs: BTreeMap<String, Vec<Setting<String>>>,
    pub variants: BTreeMap<String, Setting<Vec<Axis>>>,
}

impl Settings {
    pub fn overlay(&mut self, upper: Self) {
        self.root = upper.root.or(self.root.take());
        self.exclude = upper.exclude.or(self.exclude.take());
        self.include_dirs.splice(0..0, upper.include_dirs);
        self.libraries.splice(0..0, upper.libraries);
        self.deny_warnings = upper.deny_warnings.or(self.deny_warnings);
        self.shaders.overlay(upper.shaders);
        self.overrides.extend(upper.overrides);
        self.programs.extend(upper.programs);
        self.variants.extend(upper.variants);
    }

    /// The settings of the shader at this path in the root.
    pub fn of_shader(&self, path: &str) -> ShaderSettings {
        let mut settings = self.shaders.clone();
        for (glob, special) in &self.overrides {
            if glob.value.matches(path) {
                settings.overlay(special.clone());
            }
        }
        settings
    }
}

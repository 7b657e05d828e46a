//! The `metadata.shaders` tables of manifests. Reading goes on after a mistake, so one build
//! reports them all.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

use super::macros::feature_macro;
use super::{
    Configuration, Glob, Setting, Settings, ShaderSettings, check_define, parse_version, switch,
};
use crate::driver::manifest::{Key, Manifest, Package, Value, entries};
use crate::interface::link::Axis;
use crate::language::{Stages, Version};
use crate::{DebugInfo, Diagnostic, Stage, Target};

const SHADER_KEYS: &[&str] =
    &["version", "target", "defines", "disable-extensions", "debug", "optimize", "strip"];
const PACKAGE_KEYS: [&str; 12] = [
    "root",
    "exclude",
    "include-dirs",
    "libraries",
    "export",
    "deny-warnings",
    "overrides",
    "programs",
    "variants",
    "spirv",
    "types",
    "derives",
];

/// The package's settings over those of its workspace, and those over the macros of the features.
pub(in crate::driver) fn read(
    package: &Package,
    configuration: &Configuration,
    errors: &mut Vec<Diagnostic>,
) -> Settings {
    let mut settings = Settings::default();
    let &Configuration { ref features, is_release } = configuration;
    let macros = features.iter().map(|feature| (feature_macro(feature), switch("true")));
    settings.shaders.defines.extend(macros);
    for (manifest, section) in
        [(package.workspace.as_ref(), "workspace"), (Some(&package.manifest), "package")]
    {
        let Some(manifest) = manifest else { continue };
        let inherited = section == "workspace";
        let mut reader = Reader { manifest, base: package.base(), inherited, is_release, errors };
        match manifest.get(&[section, "metadata", "shaders"]) {
            Some(table) => settings.overlay(reader.settings(table)),
            None => reader.misnamed_tables(section),
        }
    }
    settings
}

struct Reader<'a> {
    manifest: &'a Manifest,
    base: &'a Path,
    inherited: bool,
    is_release: bool,
    errors: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    fn settings(&mut self, table: &Value) -> Settings {
        let mut settings = Settings::default();
        for (key, value) in self.table("shaders", table) {
            let name: &str = key.get_ref();
            match name {
                "root" => settings.root = self.string(name, value).map(|root| self.folder(root)),
                "exclude" => {
                    let globs = self.strings(name, value);
                    let globs =
                        globs.iter().filter_map(|glob| self.glob(glob.get_ref(), glob.span()));
                    settings.exclude = Some(globs.collect());
                }
                "spirv" => {
                    for text in self.strings(name, value) {
                        let glob = self.glob(text.get_ref(), text.span());
                        settings.spirv.extend(glob.map(|glob| self.setting(glob, text.span())));
                    }
                }
                "include-dirs" => {
                    settings.include_dirs =
                        self.strings(name, value).into_iter().map(|it| self.folder(it)).collect();
                }
                "libraries" => settings.libraries = self.names(name, value),
                "export" => drop(self.string(name, value)),
                "deny-warnings" => settings.deny_warnings = self.typed(name, value),
                "overrides" => settings.overrides = self.overrides(value),
                "programs" => {
                    for (program, files) in self.table(name, value) {
                        settings.programs.insert(
                            program.get_ref().to_string(),
                            self.names(program.get_ref(), files),
                        );
                    }
                }
                "variants" => {
                    for (shader, axes) in self.table(name, value) {
                        let axes = self.axes(shader.get_ref(), axes);
                        settings.variants.insert(
                            shader.get_ref().to_string(),
                            self.setting(axes, shader.span()),
                        );
                    }
                }
                "types" => {
                    for (glsl, rust) in self.table(name, value) {
                        let Some(text) = self.string(glsl.get_ref(), rust) else { continue };
                        if let Err(error) = settings.rust.map_type(glsl.get_ref(), text.get_ref()) {
                            self.report(error, glsl.span().start..rust.span().end);
                        }
                    }
                }
                "derives" => {
                    for path in self.strings(name, value) {
                        if let Err(error) = settings.rust.derive(path.get_ref()) {
                            self.report(error, path.span());
                        }
                    }
                }
                "stage" => {
                    let help = "write `overrides.\"FILE\" = { stage = \"vert\" }`";
                    let error = Diagnostic::error("a `stage` is for some files, not for all");
                    self.report(error.help(help), key.span());
                }
                _ => self.shader_key(&mut settings.shaders, key, value, &PACKAGE_KEYS),
            }
        }
        settings
    }

    /// Other tools have tables here too, so one is taken for ours only by both its name and its
    /// keys.
    fn misnamed_tables(&mut self, section: &str) {
        for (name, table) in entries(self.manifest.get(&[section, "metadata"])) {
            let has_our_keys = PACKAGE_KEYS
                .iter()
                .chain(SHADER_KEYS)
                .any(|key| table.get_ref().get(*key).is_some());
            if has_our_keys
                && matches!(name.get_ref().as_ref(), "shader" | "shader-build" | "shader_build")
            {
                let error = Diagnostic::error(format!(
                    "unknown table `{section}.metadata.{}`",
                    name.get_ref()
                ));
                self.report(
                    error.help(format!("did you mean `{section}.metadata.shaders`?")),
                    name.span(),
                );
            }
        }
    }

    /// Reads one of [`SHADER_KEYS`]. `other_keys` are those that its table takes besides.
    fn shader_key(
        &mut self,
        settings: &mut ShaderSettings,
        key: &Key,
        value: &Value,
        other_keys: &[&str],
    ) {
        let name: &str = key.get_ref();
        match name {
            "version" => settings.version = self.version(value),
            "target" => settings.target = self.target(value),
            "debug" => settings.debug = self.debug(value),
            "optimize" => settings.optimize = self.optimize(value),
            "strip" => settings.strip = self.typed(name, value),
            "disable-extensions" => {
                for extension in self.strings(name, value) {
                    if let Err(error) = super::check_extension(extension.get_ref()) {
                        self.report(error, extension.span());
                    }
                    settings.disabled_extensions.push(extension.into_inner());
                }
            }
            "defines" => {
                for (key, value) in self.table(name, value) {
                    let Some(text) = self.macro_value(key.get_ref(), value) else { continue };
                    if let Err(error) = check_define(key.get_ref(), &text) {
                        self.report(error, key.span());
                    }
                    let text = if value.get_ref().is_bool() { switch(&text) } else { Some(text) };
                    settings.defines.insert(key.get_ref().to_string(), text);
                }
            }
            _ => self.unknown("setting", name, key.span(), &[other_keys, SHADER_KEYS].concat()),
        }
    }

    /// A bool, or `"release"` for Cargo's release profile and those that inherit from it.
    fn optimize(&mut self, value: &Value) -> Option<bool> {
        match value.get_ref().as_str() {
            Some("release") => Some(self.is_release),
            Some(other) => {
                self.unknown("profile", other, value.span(), &["release"]);
                None
            }
            None => self.typed("optimize", value),
        }
    }

    fn version(&mut self, value: &Value) -> Option<Version> {
        let text = match value.get_ref().as_str() {
            Some(text) => text.to_owned(),
            None => self.typed::<u16>("version", value)?.to_string(),
        };
        parse_version(&text).map_err(|error| self.report(error, value.span())).ok()
    }

    fn debug(&mut self, value: &Value) -> Option<DebugInfo> {
        match value.get_ref().as_str() {
            None => return self.typed("debug", value).map(DebugInfo::lines_if),
            Some("full") => return Some(DebugInfo::Full),
            Some(text) => {
                let message = format!(
                    "wrong value for `debug`: string {text:?}, expected a boolean or \"full\""
                );
                self.report(Diagnostic::error(message), value.span());
            }
        }
        None
    }

    /// One name, or an array of them.
    fn stages(&mut self, value: &Value) -> Vec<Stage> {
        let names = match value.get_ref().as_array() {
            Some(_) => self.strings("stage", value),
            None => Vec::from_iter(self.string("stage", value)),
        };
        let mut stages = Vec::new();
        for name in names {
            match Stage::from_name(name.get_ref()) {
                Some(stage) => stages.push(stage),
                None => {
                    let known = Vec::from_iter(Stages::ALL.iter().map(Stage::ending));
                    self.unknown("stage", name.get_ref(), name.span(), &known);
                }
            }
        }
        stages
    }

    fn target(&mut self, value: &Value) -> Option<Target> {
        let name = self.string("target", value)?;
        let target = Target::from_name(name.get_ref());
        if target.is_none() {
            self.unknown("target", name.get_ref(), name.span(), &Target::NAMES.map(|row| row.0));
        }
        target
    }

    fn overrides(&mut self, table: &Value) -> Vec<(Setting<Glob>, ShaderSettings)> {
        let mut overrides = Vec::new();
        for (pattern, table) in self.table("overrides", table) {
            let mut settings = ShaderSettings::default();
            for (key, value) in self.table(pattern.get_ref(), table) {
                match key.get_ref().as_ref() {
                    "stage" => settings.stages = self.stages(value),
                    _ => self.shader_key(&mut settings, key, value, &["stage"]),
                }
            }
            let glob = self.glob(pattern.get_ref(), pattern.span());
            overrides.extend(glob.map(|glob| (self.setting(glob, pattern.span()), settings)));
        }
        overrides
    }

    fn axes(&mut self, shader: &str, table: &Value) -> Vec<Axis> {
        let mut axes = Vec::new();
        for (key, list) in self.table(shader, table) {
            let name = key.get_ref().to_string();
            if let Some(items) = list.get_ref().as_array() {
                let values: Option<_> =
                    items.iter().map(|item| self.macro_value(&name, item)).collect();
                axes.extend(values.map(|values| Axis { name, values }));
                continue;
            }
            let mut error = wrong_type(&name, list, "an array of values, such as `[false, true]`");
            if list.get_ref().is_table() {
                error =
                    error.help(format!("a file name needs quotes: `variants.\"{shader}.{name}\"`"));
            }
            self.report(error, key.span());
        }
        axes
    }

    fn macro_value(&mut self, name: &str, value: &Value) -> Option<String> {
        match value.get_ref() {
            DeValue::String(text) => Some(text.to_string()),
            DeValue::Boolean(truth) => Some(truth.to_string()),
            DeValue::Integer(_) => self.typed::<i64>(name, value).map(|number| number.to_string()),
            DeValue::Float(number) if !number.as_str().ends_with(['f', 'n']) => {
                Some(number.as_str().to_owned())
            }
            _ => {
                self.report(
                    wrong_type(name, value, "a string, a finite number or a boolean"),
                    value.span(),
                );
                None
            }
        }
    }

    fn table<'v>(&mut self, name: &str, value: &'v Value) -> Vec<(&'v Key, &'v Value)> {
        if !value.get_ref().is_table() {
            self.report(wrong_type(name, value, "a table"), value.span());
        }
        entries(Some(value))
    }

    fn typed<T: DeserializeOwned>(&mut self, name: &str, value: &Value) -> Option<T> {
        let wrong = |error: toml::de::Error| {
            let message = format!(
                "wrong value for `{name}`: {}",
                error.message().trim_start_matches("invalid type: ")
            );
            self.report(Diagnostic::error(message), value.span());
        };
        T::deserialize(ValueDeserializer::from(value.clone())).map_err(wrong).ok()
    }

    fn string(&mut self, name: &str, value: &Value) -> Option<Spanned<String>> {
        self.typed(name, value).map(|text| Spanned::new(value.span(), text))
    }

    fn strings(&mut self, name: &str, value: &Value) -> Vec<Spanned<String>> {
        if let Some(items) = value.get_ref().as_array() {
            return items.iter().filter_map(|item| self.string(name, item)).collect();
        }
        let mut error = wrong_type(name, value, "an array of strings");
        if let Some(text) = value.get_ref().as_str() {
            error = error.help(format!("write `[{text:?}]`"));
        }
        self.report(error, value.span());
        Vec::new()
    }

    fn names(&mut self, name: &str, value: &Value) -> Vec<Setting<String>> {
        self.strings(name, value)
            .iter()
            .map(|text| self.setting(text.get_ref().clone(), text.span()))
            .collect()
    }

    fn folder(&self, path: Spanned<String>) -> Setting<PathBuf> {
        self.setting(self.manifest.folder.join(path.get_ref().replace('\\', "/")), path.span())
    }

    fn glob(&mut self, text: &str, span: Range<usize>) -> Option<Glob> {
        Glob::new(text).map_err(|error| self.report(error, span)).ok()
    }

    fn setting<T>(&self, value: T, span: Range<usize>) -> Setting<T> {
        Setting {
            value,
            place: Some(self.manifest.place(self.base, span)),
            inherited: self.inherited,
        }
    }

    fn unknown(&mut self, what: &str, name: &str, span: Range<usize>, known: &[&str]) {
        let error = Diagnostic::error(format!("unknown {what} `{name}`"))
            .note(format!("the {what}s here are {}", known.join(", ")))
            .suggest(name, known.iter().copied());
        self.report(error, span);
    }

    fn report(&mut self, error: Diagnostic, span: Range<usize>) {
        self.errors.push(error.at(self.manifest.place(self.base, span)));
    }
}

fn wrong_type(name: &str, value: &Value, expected: &str) -> Diagnostic {
    Diagnostic::error(format!(
        "wrong value for `{name}`: {}, expected {expected}",
        value.get_ref().type_str()
    ))
}

//! The settings that can differ from one shader to the next.

use serde::{Deserialize, Serialize};

use super::Macros;
use crate::language::Version;
use crate::{DebugInfo, Diagnostic, Options, Stage, Target};

/// One layer of them, or several laid over each other.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(in crate::driver) struct ShaderSettings {
    /// A file with several stages is a shader for each. Without any, the file itself must tell.
    pub stages: Vec<Stage>,
    /// For a shader without a `#version` line.
    pub version: Option<Version>,
    pub target: Option<Target>,
    pub defines: Macros,
    pub disabled_extensions: Vec<String>,
    pub debug: Option<DebugInfo>,
    pub optimize: Option<bool>,
    pub strip: Option<bool>,
}

impl ShaderSettings {
    pub fn overlay(&mut self, upper: Self) {
        if !upper.stages.is_empty() {
            self.stages = upper.stages;
        }
        self.version = upper.version.or(self.version);
        self.target = upper.target.or(self.target);
        self.defines.extend(upper.defines);
        self.disabled_extensions.extend(upper.disabled_extensions);
        self.debug = upper.debug.or(self.debug);
        self.optimize = upper.optimize.or(self.optimize);
        self.strip = upper.strip.or(self.strip);
    }

    /// Picks one of the stages that a file serves, and tells the file which by a macro.
    pub fn narrow_to(&mut self, stage: Stage) {
        self.stages = vec![stage];
        let name = stage.to_string().to_uppercase().replace([' ', '-'], "_");
        self.defines.entry(name).or_insert(Some("1".to_owned()));
    }

    pub fn to_options(&self) -> Options {
        let defined =
            |(name, value): (&String, &Option<String>)| Some((name.clone(), value.clone()?));
        Options {
            stage: self.stages.first().copied(),
            default_version: self.version,
            target: self.target.unwrap_or_default(),
            defines: self.defines.iter().filter_map(defined).collect(),
            disabled_extensions: self.disabled_extensions.clone(),
            debug: self.debug.unwrap_or_default(),
            optimize: self.optimize.unwrap_or(false),
            strip: self.strip.unwrap_or(false),
            annotate: true,
            ..Options::new()
        }
    }
}

/// A name that this version does not know is allowed: it is off already, and stays so later.
pub(in crate::driver) fn check_extension(name: &str) -> Result<(), Diagnostic> {
    match name.strip_prefix("GL_") {
        Some(rest) if rest.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') => Ok(()),
        _ => {
            let message = format!("`{}` is not the name of an extension", name.escape_debug());
            Err(Diagnostic::error(message).help("write it in full, as in `GL_EXT_bfloat16`"))
        }
    }
}

/// Reads what would follow `#version`.
pub(in crate::driver) fn parse_version(text: &str) -> Result<Version, Diagnostic> {
    let text = text.trim();
    let digits = text.trim_end_matches(|c: char| !c.is_ascii_digit());
    let profile = text[digits.len()..].trim_start();
    let version = digits.parse().ok().map(|number| Version { number, es: profile == "es" });
    match version {
        Some(version) if version.is_for_vulkan() && matches!(profile, "" | "core" | "es") => {
            Ok(version)
        }
        _ => {
            let message = format!("`{}` is not a GLSL version for Vulkan", text.escape_debug());
            Err(Diagnostic::error(message).help(Version::FOR_VULKAN))
        }
    }
}

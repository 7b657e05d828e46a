//! The condition under which a feature exists: versions, extensions, stages and the SPIR-V that it
//! needs.

use super::{Dialect, Extension, Stages};

const NEVER: u16 = u16::MAX;

/// A feature exists in its `stages`, from its profile's version on or with any one of its
/// `extensions`.
#[derive(Clone, Copy)]
pub(crate) struct Gate {
    desktop: u16,
    es: u16,
    pub extensions: &'static [Extension],
    pub stages: Stages,
    /// The lowest minor version of SPIR-V 1 that can express the feature.
    pub spirv: u8,
}

impl Gate {
    pub const ALWAYS: Self = Self::since(0, 0);
    pub const NEVER: Self = Self::since(NEVER, NEVER);
    /// Every version of desktop GLSL.
    pub const DESKTOP: Self = Self::since(0, NEVER);
    /// Every version of GLSL ES.
    pub const ES: Self = Self::since(NEVER, 0);

    pub const fn since(desktop: u16, es: u16) -> Self {
        Self { desktop, es, extensions: &[], stages: Stages::ALL, spirv: 0 }
    }

    /// Core in desktop GLSL only.
    pub const fn desktop(version: u16) -> Self {
        Self::since(version, NEVER)
    }

    /// Core in no version.
    pub const fn extension(any_of: &'static [Extension]) -> Self {
        Self::NEVER.or(any_of)
    }

    pub const fn or(self, extensions: &'static [Extension]) -> Self {
        Self { extensions, ..self }
    }

    pub const fn only(self, stages: Stages) -> Self {
        Self { stages, ..self }
    }

    pub const fn spirv(self, spirv: u8) -> Self {
        Self { spirv, ..self }
    }

    pub fn is_core(&self, dialect: &Dialect) -> bool {
        dialect.since(self.desktop, self.es)
    }

    /// Whether the version or an extension provides the feature, whatever the stage.
    pub fn is_provided(&self, dialect: &Dialect) -> bool {
        let mut rest = self.extensions;
        while let [extension, later @ ..] = rest {
            if dialect.has(*extension) {
                return true;
            }
            rest = later;
        }
        self.is_core(dialect)
    }

    pub fn is_open(&self, dialect: &Dialect) -> bool {
        self.stages.has(dialect.stage) && self.is_provided(dialect)
    }

    /// Why the gate is closed, as the end of a sentence whose subject is the feature.
    pub fn obstacle(&self, dialect: &Dialect) -> String {
        if !self.stages.has(dialect.stage) {
            let stages: Vec<String> = self.stages.iter().map(|stage| stage.to_string()).collect();
            return format!(
                "is not available in {} shaders (only in: {})",
                dialect.stage,
                stages.join(", ")
            );
        }
        let (version, suffix) =
            if dialect.version.es { (self.es, " es") } else { (self.desktop, "") };
        let extension =
            self.extensions.iter().find(|extension| extension.exists_in(dialect.version));
        match (version, extension.or(self.extensions.first().filter(|_| version == NEVER))) {
            (NEVER, None) => format!(
                "is not part of {}",
                if dialect.version.es { "GLSL ES" } else { "desktop GLSL" }
            ),
            (NEVER, Some(extension)) => {
                format!("needs `#extension {} : require`", extension.name())
            }
            (_, None) => format!("needs `#version {version}{suffix}` or later"),
            (_, Some(extension)) => {
                format!(
                    "needs `#version {version}{suffix}` or `#extension {} : require`",
                    extension.name()
                )
            }
        }
    }
}

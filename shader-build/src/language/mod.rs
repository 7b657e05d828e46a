//! Which GLSL a shader is written in (stage, version, extensions), and which features that admits.

mod extensions;
mod gate;
mod stage;

pub(crate) use extensions::{Behavior, Extension};
pub(crate) use gate::Gate;
pub use stage::Stage;
pub(crate) use stage::Stages;

/// What a `#version` line says.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) struct Version {
    pub number: u16,
    pub es: bool,
}

/// The language in force at one point of a shader. `#extension` changes it on the way.
#[derive(Clone)]
pub(crate) struct Dialect {
    pub stage: Stage,
    pub version: Version,
    behaviors: [Behavior; Extension::COUNT],
}

impl Dialect {
    pub fn new(stage: Stage, version: Version) -> Self {
        Self { stage, version, behaviors: [Behavior::Disable; Extension::COUNT] }
    }

    /// Obeys one `#extension` line, where `None` stands for `all`.
    pub fn set(&mut self, extension: Option<Extension>, behavior: Behavior) {
        let Some(extension) = extension else {
            self.behaviors = [behavior; Extension::COUNT];
            return;
        };
        self.behaviors[extension as usize] = behavior;
        for &implied in extension.implies() {
            self.set(Some(implied), behavior);
        }
    }

    pub fn behavior(&self, extension: Extension) -> Behavior {
        self.behaviors[extension as usize]
    }

    pub fn has(&self, extension: Extension) -> bool {
        !matches!(self.behaviors[extension as usize], Behavior::Disable)
    }

    /// Whether the version is at least the one given for its profile.
    pub fn since(&self, desktop: u16, es: u16) -> bool {
        self.version.number >= if self.version.es { es } else { desktop }
    }
}

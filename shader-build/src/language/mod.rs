//! GLSL as static data: stages, versions, extensions, types, operators, keywords and built-ins.
//!
//! Nothing here knows any one shader, and nothing is built at run time. A [`Dialect`] says which
//! GLSL a shader is written in, and each feature's [`Gate`] says which dialects have it.

pub(crate) mod attributes;
pub(crate) mod builtins;
mod encodings;
mod extensions;
mod gate;
pub(crate) mod half;
mod image;
mod intrinsics;
mod jumps;
mod keywords;
pub(crate) mod layout_qualifiers;
mod modes;
pub(crate) mod needs;
mod opaque_types;
mod operators;
mod scalar;
mod stage;
mod storage;
mod templates;
mod types;
mod words;

pub(crate) use extensions::{Behavior, Extension};
pub(crate) use gate::Gate;
pub(crate) use image::{Dim, FORMATS, Format, FormatTier, Image, ImageClass};
pub(crate) use intrinsics::{INTRINSICS, IntrinsicKind};
pub(crate) use jumps::{Jump, JumpKind};
pub(crate) use keywords::{Keyword, KeywordKind, Keywords, Precision, STRUCTURED_HEAPS};
pub(crate) use modes::{ModeGroup, ModeRow};
pub(crate) use needs::Need;
pub(crate) use opaque_types::OpaqueType;
pub(crate) use operators::{BinaryOp, UnaryOp};
pub use scalar::Scalar;
pub(crate) use scalar::{Bits, Contents};
pub use stage::Stage;
pub(crate) use stage::Stages;
pub(crate) use storage::{Direction, Storage};
pub(crate) use templates::Template;
pub use types::Packing;
pub(crate) use types::{ArrayId, CooperativeId, IntrinsicId, LongId, StructId, TensorId, Type};

/// What a `#version` line says.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Version {
    pub number: u16,
    pub es: bool,
}

impl Version {
    /// [`Self::is_for_vulkan`] in words.
    pub const FOR_VULKAN: &str = "Vulkan takes 140, 150, 330, 400 to 460, `310 es` and `320 es`";

    pub fn is_for_vulkan(self) -> bool {
        let desktop = [140, 150, 330, 400, 410, 420, 430, 440, 450, 460];
        if self.es { [310, 320].contains(&self.number) } else { desktop.contains(&self.number) }
    }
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

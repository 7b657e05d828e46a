//! Pipeline stages and sets of them.

use core::fmt;
use core::ops::BitOr;

/// Declares each stage once, for the enum and for its constant in [`Stages`].
macro_rules! stages {
    ($($name:ident $constant:ident $bit:literal $ending:literal,)*) => {
        mirrored! {
            /// The pipeline stage that a shader runs in.
            #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
            #[non_exhaustive]
            pub enum Stage {
                $(#[doc = $ending] $name = $bit,)*
            }
        }

        impl Stages {
            $(#[doc = $ending] pub const $constant: Self = Self($bit);)*
        }
    };
}

stages! {
    Vertex VERTEX 0x1 "`.vert`",
    TessellationControl TESSELLATION_CONTROL 0x2 "`.tesc`",
    TessellationEvaluation TESSELLATION_EVALUATION 0x4 "`.tese`",
    Geometry GEOMETRY 0x8 "`.geom`",
    Task TASK 0x40 "`.task`",
    Mesh MESH 0x80 "`.mesh`",
    Fragment FRAGMENT 0x10 "`.frag`",
    Compute COMPUTE 0x20 "`.comp`",
    RayGeneration RAY_GENERATION 0x100 "`.rgen`",
    Intersection INTERSECTION 0x1000 "`.rint`",
    AnyHit ANY_HIT 0x200 "`.rahit`",
    ClosestHit CLOSEST_HIT 0x400 "`.rchit`",
    Miss MISS 0x800 "`.rmiss`",
    Callable CALLABLE 0x2000 "`.rcall`",
}

impl Stage {
    /// Its `VkShaderStageFlagBits`.
    pub const fn as_raw(self) -> u32 {
        self as u32
    }
}

/// A set of stages.
///
/// ```
/// use shader_macros::{Stage, Stages};
///
/// let stages = Stages::VERTEX | Stages::FRAGMENT;
/// assert!(stages.contains(Stage::Fragment));
/// assert_eq!(stages.as_raw(), 0x11);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub struct Stages(u32);

impl Stages {
    /// The empty set.
    pub const NONE: Self = Self(0);

    /// Its `VkShaderStageFlags`.
    pub const fn as_raw(self) -> u32 {
        self.0
    }

    /// Whether `stage` is in the set.
    pub const fn contains(self, stage: Stage) -> bool {
        self.0 & stage.as_raw() != 0
    }

    /// The same as `|`, for constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The stages, in pipeline order.
    pub fn iter(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.iter().copied().filter(move |&stage| self.contains(stage))
    }
}

impl From<Stage> for Stages {
    fn from(stage: Stage) -> Self {
        Self(stage.as_raw())
    }
}

impl BitOr for Stages {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl fmt::Debug for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

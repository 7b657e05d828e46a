//! The keywords that qualify a declaration, sets of them, and the keywords that jump.

/// The qualifier keywords. One that the shader's version and extensions lack is an ordinary name.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Keyword {
    Const,
    In,
    Out,
    InOut,
    Attribute,
    Varying,
    Uniform,
    Buffer,
    Shared,
    RayPayload,
    RayPayloadIn,
    HitAttribute,
    CallableData,
    CallableDataIn,
    TaskPayloadShared,
    Centroid,
    Sample,
    Patch,
    PerPrimitive,
    PerVertex,
    Smooth,
    Flat,
    NoPerspective,
    Invariant,
    Precise,
    NonUniform,
    Coherent,
    DeviceCoherent,
    QueueFamilyCoherent,
    WorkgroupCoherent,
    SubgroupCoherent,
    ShaderCallCoherent,
    NonPrivate,
    Volatile,
    Restrict,
    ReadOnly,
    WriteOnly,
    LowP,
    MediumP,
    HighP,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Keywords(u64);

impl Keywords {
    pub const NONE: Self = Self(0);
    pub const INTERPOLATION: Self =
        Self::of(&[Keyword::Smooth, Keyword::Flat, Keyword::NoPerspective, Keyword::PerVertex]);
    pub const AUXILIARY: Self = Self::of(&[Keyword::Centroid, Keyword::Sample, Keyword::Patch]);
    /// What only an input or output can have.
    pub const VARYING: Self = Self::INTERPOLATION.or(Self::AUXILIARY).with(Keyword::PerPrimitive);
    pub const COHERENCE: Self = Self::of(&[
        Keyword::Coherent,
        Keyword::DeviceCoherent,
        Keyword::QueueFamilyCoherent,
        Keyword::WorkgroupCoherent,
        Keyword::SubgroupCoherent,
        Keyword::ShaderCallCoherent,
    ]);
    pub const MEMORY: Self = Self::COHERENCE.or(Self::of(&[
        Keyword::NonPrivate,
        Keyword::Volatile,
        Keyword::Restrict,
        Keyword::ReadOnly,
        Keyword::WriteOnly,
    ]));

    pub const fn of(keywords: &[Keyword]) -> Self {
        match keywords {
            [] => Self::NONE,
            [first, rest @ ..] => Self::of(rest).with(*first),
        }
    }

    #[inline(always)]
    pub const fn with(self, keyword: Keyword) -> Self {
        Self(self.0 | 1 << keyword as u64)
    }

    #[inline(always)]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    pub const fn has(self, keyword: Keyword) -> bool {
        self.0 & 1 << keyword as u64 != 0
    }

    #[inline(always)]
    pub const fn any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Jump {
    Break,
    Continue,
    Discard,
    Demote,
    TerminateInvocation,
    IgnoreIntersection,
    TerminateRay,
}

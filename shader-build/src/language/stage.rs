//! Pipeline stages and sets of them.

/// The pipeline stage that a shader runs in. Graphics stages are ordered as data flows through
/// them.
#[derive(
    Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, serde::Serialize, serde::Deserialize,
)]
#[non_exhaustive]
pub enum Stage {
    /// `.vert`
    Vertex,
    /// `.tesc`
    TessellationControl,
    /// `.tese`
    TessellationEvaluation,
    /// `.geom`
    Geometry,
    /// `.task`
    Task,
    /// `.mesh`
    Mesh,
    /// `.frag`
    Fragment,
    /// `.comp`
    Compute,
    /// `.rgen`
    RayGeneration,
    /// `.rint`
    Intersection,
    /// `.rahit`
    AnyHit,
    /// `.rchit`
    ClosestHit,
    /// `.rmiss`
    Miss,
    /// `.rcall`
    Callable,
}

/// Each stage with its file ending, its word in `#pragma shader_stage`, and its name in prose; in
/// the enum's order.
const SPELLINGS: [(Stage, &str, &str, &str); 14] = [
    (Stage::Vertex, "vert", "vertex", "vertex"),
    (Stage::TessellationControl, "tesc", "tesscontrol", "tessellation control"),
    (Stage::TessellationEvaluation, "tese", "tesseval", "tessellation evaluation"),
    (Stage::Geometry, "geom", "geometry", "geometry"),
    (Stage::Task, "task", "task", "task"),
    (Stage::Mesh, "mesh", "mesh", "mesh"),
    (Stage::Fragment, "frag", "fragment", "fragment"),
    (Stage::Compute, "comp", "compute", "compute"),
    (Stage::RayGeneration, "rgen", "raygen", "ray generation"),
    (Stage::Intersection, "rint", "intersect", "intersection"),
    (Stage::AnyHit, "rahit", "anyhit", "any-hit"),
    (Stage::ClosestHit, "rchit", "closest", "closest-hit"),
    (Stage::Miss, "rmiss", "miss", "miss"),
    (Stage::Callable, "rcall", "callable", "callable"),
];

impl Stage {
    /// The stage with this file ending (`frag`) or `#pragma shader_stage` word (`fragment`), in any
    /// letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let row = SPELLINGS
            .iter()
            .find(|row| name.eq_ignore_ascii_case(row.1) || name.eq_ignore_ascii_case(row.2));
        row.map(|row| row.0)
    }

    /// The stage that a file name such as `lit.frag` or `lit.frag.glsl` declares.
    pub(crate) fn from_file_name(name: &str) -> Option<Self> {
        let (stem, mut ending) = name.rsplit_once('.')?;
        if ending.eq_ignore_ascii_case("glsl") {
            ending = stem.rsplit_once('.')?.1;
        }
        SPELLINGS.iter().find(|row| ending.eq_ignore_ascii_case(row.1)).map(|row| row.0)
    }

    pub(crate) fn ending(self) -> &'static str {
        SPELLINGS[self as usize].1
    }
}

impl Stage {
    /// "a vertex shader", or "an any-hit shader".
    pub(crate) fn with_article(self) -> String {
        let article = if matches!(self, Self::Intersection | Self::AnyHit) { "an" } else { "a" };
        format!("{article} {self} shader")
    }
}

impl std::fmt::Display for Stage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(SPELLINGS[*self as usize].3)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Stages(u16);

impl Stages {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(!0);

    pub const fn of(stages: &[Stage]) -> Self {
        match stages {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u16).or(Self::of(rest)),
        }
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has(self, stage: Stage) -> bool {
        self.0 & 1 << stage as u16 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Stage> {
        SPELLINGS.iter().map(|row| row.0).filter(move |&stage| self.has(stage))
    }
}

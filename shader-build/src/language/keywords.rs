//! The rows of the keywords that qualify a declaration, and sets of them.

use spirv::{Capability, Decoration, Scope};

use super::Extension::*;
use super::Stage::*;
use super::needs::{self, Need, capability};
use super::words::words;
use super::{Direction, Gate, INTRINSICS, Stages, Storage};

pub(crate) struct KeywordRow {
    pub kind: KeywordKind,
    /// Where the word is a keyword. Elsewhere it is an ordinary name, unless it is `reserved`.
    pub gate: Gate,
    pub reserved: Gate,
    /// What using the keyword needs besides. A storage qualifier takes its storage's stages.
    pub usage: Gate,
    pub decoration: Option<Decoration>,
    /// What a variable or a member needs in order to have it.
    pub needs: &'static [Need],
    /// Under the Vulkan memory model, the scope in which it makes an access coherent.
    pub scope: Option<Scope>,
}

#[derive(Clone, Copy)]
pub(crate) enum KeywordKind {
    Storage(Storage),
    /// A storage qualifier of old GLSL, which means `in` or `out` by the stage.
    Legacy,
    Precision(Precision),
    Interpolation,
    Auxiliary,
    /// Any other that only an input or output can have.
    Varying,
    Coherence,
    /// Any other that only an image or a buffer can have.
    Memory,
    Other,
}

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub(crate) enum Precision {
    /// Literals and bools have none. An operation takes its precision from its other operands.
    #[default]
    None,
    Low,
    Medium,
    High,
}

impl Precision {
    pub fn is_relaxed(self) -> bool {
        matches!(self, Self::Low | Self::Medium)
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        if other as u8 > self as u8 { other } else { self }
    }
}

const IMAGES: Gate =
    Gate::since(420, 310).or(&[ARB_shader_image_load_store, ARB_shader_storage_buffer_object]);
const BUFFERS: Gate = Gate::since(430, 310).or(&[ARB_shader_storage_buffer_object]);
const RAYS: Gate = Gate::extension(&[EXT_ray_tracing]);
const MESHES_NV: Gate = Gate::extension(&[NV_mesh_shader]);
const RAYS_NV: Gate = Gate::extension(&[NV_ray_tracing]);
const MESHES: Gate = Gate::extension(&[EXT_mesh_shader]);
pub(crate) const STRUCTURED_HEAPS: Gate = Gate::extension(&[EXT_structured_descriptor_heap]);
const SCOPES: Gate = Gate::extension(&[KHR_memory_scope_semantics]);
const PATCH: Gate = Gate::since(400, 320).or(&[
    ARB_tessellation_shader,
    EXT_tessellation_shader,
    OES_tessellation_shader,
]);
const SAMPLE: Gate =
    Gate::since(400, 320).or(&[ARB_gpu_shader5, OES_shader_multisample_interpolation]);
const PRECISE: Gate =
    Gate::since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]);
const PER_SAMPLE: Need = capability(Capability::SampleRateShading);

const fn keyword(kind: KeywordKind) -> KeywordRow {
    KeywordRow {
        kind,
        gate: Gate::ALWAYS,
        reserved: Gate::NEVER,
        usage: Gate::ALWAYS,
        decoration: None,
        needs: &[],
        scope: None,
    }
}

const fn storage(storage: Storage) -> KeywordRow {
    keyword(KeywordKind::Storage(storage)).usable(Gate::ALWAYS.only(storage.row().stages))
}

const fn precision(precision: Precision) -> KeywordRow {
    keyword(KeywordKind::Precision(precision))
}

const fn decorates(kind: KeywordKind, decoration: Decoration) -> KeywordRow {
    KeywordRow { decoration: Some(decoration), ..keyword(kind) }
}

const fn coherence(scope: Scope) -> KeywordRow {
    keyword(KeywordKind::Coherence).in_scope(scope)
}

impl KeywordRow {
    const fn when(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }

    const fn reserved(self, reserved: Gate) -> Self {
        Self { reserved, ..self }
    }

    const fn usable(self, usage: Gate) -> Self {
        Self { usage, ..self }
    }

    const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    const fn in_scope(self, scope: Scope) -> Self {
        Self { scope: Some(scope), ..self }
    }
}

words! {
    /// A qualifier keyword. Decorations are written in this order, and the first scope counts.
    enum Keyword: KeywordRow {
        Const b"const" => storage(Storage::Constant),
        In b"in" => storage(Storage::Input),
        Out b"out" => storage(Storage::Output),
        InOut b"inout" => storage(Storage::Parameter(Direction::InOut)),
        Attribute b"attribute" => keyword(KeywordKind::Legacy).when(Gate::DESKTOP)
            .reserved(Gate::ES),
        Varying b"varying" => keyword(KeywordKind::Legacy).when(Gate::DESKTOP).reserved(Gate::ES),
        Uniform b"uniform" => storage(Storage::Uniform),
        Buffer b"buffer" => storage(Storage::Buffer).when(BUFFERS),
        Shared b"shared" => storage(Storage::Shared),
        RayPayload b"rayPayloadEXT" => storage(Storage::RayPayload)
            .when(Gate::extension(&[EXT_ray_tracing, EXT_ray_query])),
        RayPayloadIn b"rayPayloadInEXT" => storage(Storage::RayPayloadIn).when(RAYS),
        HitAttribute b"hitAttributeEXT" => storage(Storage::HitAttribute).when(RAYS),
        CallableData b"callableDataEXT" => storage(Storage::CallableData).when(RAYS),
        CallableDataIn b"callableDataInEXT" => storage(Storage::CallableDataIn).when(RAYS),
        TaskPayloadShared b"taskPayloadSharedEXT" => storage(Storage::TaskPayload).when(MESHES),

        HitObjectAttribute b"hitObjectAttributeEXT" => storage(Storage::HitObjectAttribute)
            .when(Gate::extension(&[EXT_shader_invocation_reorder])),
        HitObjectAttributeNV b"hitObjectAttributeNV" => storage(Storage::HitObjectAttributeNV)
            .when(Gate::extension(&[NV_shader_invocation_reorder])),
        RayPayloadNV b"rayPayloadNV" => storage(Storage::RayPayload).when(RAYS_NV),
        RayPayloadInNV b"rayPayloadInNV" => storage(Storage::RayPayloadIn).when(RAYS_NV),
        HitAttributeNV b"hitAttributeNV" => storage(Storage::HitAttribute).when(RAYS_NV),
        CallableDataNV b"callableDataNV" => storage(Storage::CallableData).when(RAYS_NV),
        CallableDataInNV b"callableDataInNV" => storage(Storage::CallableDataIn).when(RAYS_NV),
        TileImage b"tileImageEXT" => storage(Storage::TileImage)
            .when(Gate::extension(&[EXT_shader_tile_image])),
        ResourceHeap b"resourceheap" => storage(Storage::ResourceHeap).when(STRUCTURED_HEAPS),
        SamplerHeap b"samplerheap" => storage(Storage::SamplerHeap).when(STRUCTURED_HEAPS),

        Smooth b"smooth" => keyword(KeywordKind::Interpolation),
        Flat b"flat" => decorates(KeywordKind::Interpolation, Decoration::Flat),
        NoPerspective b"noperspective" =>
            decorates(KeywordKind::Interpolation, Decoration::NoPerspective)
                .when(Gate::DESKTOP.or(&[NV_shader_noperspective_interpolation]))
                .reserved(Gate::ES),
        ExplicitInterpolation b"__explicitInterpAMD" =>
            decorates(KeywordKind::Interpolation, Decoration::ExplicitInterpAMD)
                .when(Gate::extension(&[AMD_shader_explicit_vertex_parameter]))
                .needs(const { &[needs::extension(needs::EXPLICIT_VERTICES)] }),
        Centroid b"centroid" => decorates(KeywordKind::Auxiliary, Decoration::Centroid),
        Sample b"sample" => decorates(KeywordKind::Auxiliary, Decoration::Sample)
            .when(SAMPLE).reserved(Gate::ES)
            .needs(&[PER_SAMPLE]),
        Patch b"patch" => decorates(KeywordKind::Auxiliary, Decoration::Patch)
            .when(PATCH).reserved(Gate::ES)
            .usable(Gate::ALWAYS.only(Stages::of(&[TessellationControl, TessellationEvaluation]))),
        PerPrimitive b"perprimitiveEXT" =>
            decorates(KeywordKind::Varying, Decoration::PerPrimitiveEXT)
            .when(MESHES).usable(MESHES.only(Stages::of(&[Mesh, Fragment])).spirv(4))
            .needs(&[needs::MESH_SHADING]),
        PerVertex b"pervertexEXT" => decorates(KeywordKind::Varying, Decoration::PerVertexKHR)
            .when(Gate::extension(&[EXT_fragment_shader_barycentric]))
            .usable(Gate::ALWAYS.only(Stages::of(&[Fragment]))).needs(&[needs::BARYCENTRICS]),

        PerPrimitiveNV b"perprimitiveNV" => keyword(KeywordKind::Varying).when(MESHES_NV)
            .usable(Gate::ALWAYS.only(Stages::of(&[Mesh, Fragment]))),
        PerView b"perviewNV" => decorates(KeywordKind::Varying, Decoration::PerViewNV)
            .when(MESHES_NV).usable(Gate::ALWAYS.only(Stages::of(&[Mesh]))),
        Task b"taskNV" => decorates(KeywordKind::Other, Decoration::PerTaskNV).when(MESHES_NV),
        PerVertexNV b"pervertexNV" => keyword(KeywordKind::Varying)
            .when(Gate::extension(&[NV_fragment_shader_barycentric]))
            .usable(Gate::ALWAYS.only(Stages::of(&[Fragment]))),

        ByReference b"spirv_by_reference" => keyword(KeywordKind::Other).when(INTRINSICS),
        Literal b"spirv_literal" => keyword(KeywordKind::Other).when(INTRINSICS),
        Invariant b"invariant" => decorates(KeywordKind::Other, Decoration::Invariant),
        Precise b"precise" => keyword(KeywordKind::Other).when(PRECISE).reserved(Gate::ES),
        NonUniform b"nonuniformEXT" => keyword(KeywordKind::Other)
            .when(Gate::extension(&[EXT_nonuniform_qualifier])),

        Volatile b"volatile" => keyword(KeywordKind::Memory).in_scope(Scope::QueueFamily)
            .when(IMAGES).reserved(Gate::ALWAYS),
        Coherent b"coherent" => coherence(Scope::QueueFamily).when(IMAGES),
        DeviceCoherent b"devicecoherent" => coherence(Scope::Device).when(SCOPES),
        QueueFamilyCoherent b"queuefamilycoherent" => coherence(Scope::QueueFamily).when(SCOPES),
        WorkgroupCoherent b"workgroupcoherent" => coherence(Scope::Workgroup).when(SCOPES),
        SubgroupCoherent b"subgroupcoherent" => coherence(Scope::Subgroup).when(SCOPES),
        ShaderCallCoherent b"shadercallcoherent" => coherence(Scope::ShaderCallKHR).when(RAYS),
        NonPrivate b"nonprivate" => keyword(KeywordKind::Memory).when(SCOPES),
        Nontemporal b"nontemporal" => keyword(KeywordKind::Memory)
            .when(Gate::extension(&[EXT_nontemporal_keyword])),
        Restrict b"restrict" => decorates(KeywordKind::Memory, Decoration::Restrict).when(IMAGES),
        ReadOnly b"readonly" => decorates(KeywordKind::Memory, Decoration::NonWritable)
            .when(IMAGES),
        WriteOnly b"writeonly" => decorates(KeywordKind::Memory, Decoration::NonReadable)
            .when(IMAGES),

        // Layout qualifiers that are only there or not. No token has their spelling.
        Passthrough b"layout(passthrough)" =>
            decorates(KeywordKind::Other, Decoration::PassthroughNV)
                .needs(const { &[capability(Capability::GeometryShaderPassthroughNV)
                    .of("SPV_NV_geometry_shader_passthrough")] }),
        OverrideCoverage b"layout(override_coverage)" =>
            decorates(KeywordKind::Other, Decoration::OverrideCoverageNV)
                .needs(const { &[capability(Capability::SampleMaskOverrideCoverageNV)
                    .of("SPV_NV_sample_mask_override_coverage")] }),
        ViewportRelative b"layout(viewport_relative)" =>
            decorates(KeywordKind::Other, Decoration::ViewportRelativeNV)
                .needs(&[needs::VIEWPORT_MASKS]),
        TileAttachment b"layout(tile_attachmentQCOM)" => keyword(KeywordKind::Other)
            .needs(&[needs::TILE_SHADING]),
        BufferType b"layout(buffer_type)" => keyword(KeywordKind::Other),

        LowP b"lowp" => precision(Precision::Low),
        MediumP b"mediump" => precision(Precision::Medium),
        HighP b"highp" => precision(Precision::High),
    }
}

impl Keyword {
    /// The keyword that it is a vendor's older spelling of, or else itself.
    #[inline(always)]
    pub fn meaning(self) -> Self {
        match self {
            Self::PerVertexNV => Self::PerVertex,
            Self::PerPrimitiveNV => Self::PerPrimitive,
            other => other,
        }
    }

    /// The precision that it names, if it is a precision qualifier.
    pub fn precision(self) -> Precision {
        if let KeywordKind::Precision(precision) = self.row().kind {
            precision
        } else {
            Precision::None
        }
    }

    /// The first keyword that gives a variable this storage.
    pub fn of_storage(storage: Storage) -> Option<Self> {
        let gives =
            |it: &Self| matches!(it.row().kind, KeywordKind::Storage(own) if own == storage);
        Self::ALL.iter().copied().find(gives)
    }
}

/// A set of keywords, with one bit for each. Every expression has one, and the alignment of a
/// `u128` would pad them all.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(C, packed(8))]
pub(crate) struct Keywords(u128);

const _: () = assert!(Keyword::ALL.len() <= u128::BITS as usize);

/// The keywords whose kind matches a pattern.
macro_rules! of_kind {
    ($kind:pat) => {{
        let mut found = Keywords::NONE;
        let mut rest = Keyword::ALL;
        while let [keyword, later @ ..] = rest {
            if matches!(keyword.row().kind, $kind) {
                found = found.with(*keyword);
            }
            rest = later;
        }
        found
    }};
}

impl Keywords {
    pub const NONE: Self = Self(0);
    pub const STORAGE: Self = of_kind!(KeywordKind::Storage(_) | KeywordKind::Legacy);
    pub const PRECISION: Self = of_kind!(KeywordKind::Precision(_));
    pub const INTERPOLATION: Self = of_kind!(KeywordKind::Interpolation);
    pub const AUXILIARY: Self = of_kind!(KeywordKind::Auxiliary);
    /// What only an input or output can have.
    pub const VARYING: Self =
        Self::INTERPOLATION.or(Self::AUXILIARY).or(of_kind!(KeywordKind::Varying));
    pub const COHERENCE: Self = of_kind!(KeywordKind::Coherence);
    /// What only an image or a buffer can have.
    pub const MEMORY: Self = Self::COHERENCE.or(of_kind!(KeywordKind::Memory));

    pub const fn of(keywords: &[Keyword]) -> Self {
        match keywords {
            [] => Self::NONE,
            [first, rest @ ..] => Self::of(rest).with(*first),
        }
    }

    #[inline(always)]
    pub const fn with(self, keyword: Keyword) -> Self {
        Self(self.0 | 1 << keyword as u32)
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
        self.0 & 1 << keyword as u32 != 0
    }

    #[inline(always)]
    pub const fn any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// In the order of the table.
    pub fn iter(mut self) -> impl Iterator<Item = Keyword> {
        std::iter::from_fn(move || {
            let lowest = *Keyword::ALL.get(self.0.trailing_zeros() as usize)?;
            self.0 &= self.0 - 1;
            Some(lowest)
        })
    }
}

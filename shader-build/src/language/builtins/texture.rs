//! Texture and image functions. A texture function's parameters follow from its form and its
//! sampler's type.

use super::FRAGMENT;
use super::row::*;
use super::stage::DERIVATIVE_STAGES;
use crate::language::{Dim, Image};

/// The words that a texture function's name is made of.
#[derive(Clone, Copy)]
pub(crate) struct Form(pub(super) u16);

pub(crate) const PROJ: u16 = 1;
pub(crate) const LOD: u16 = 1 << 1;
pub(crate) const GRAD: u16 = 1 << 2;
pub(crate) const OFFSET: u16 = 1 << 3;
pub(crate) const OFFSETS: u16 = 1 << 4;
pub(crate) const FETCH: u16 = 1 << 5;
pub(crate) const GATHER: u16 = 1 << 6;
pub(crate) const CLAMP: u16 = 1 << 7;
pub(crate) const SPARSE: u16 = 1 << 8;
/// A gather that takes a bias after its component.
pub(crate) const BIASED: u16 = 1 << 9;
/// A gather of another pattern than two by two. The two bits above this say which.
pub(crate) const PATTERNED: u16 = 1 << 10;

/// What an argument after the sampler means.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Coordinate,
    Reference,
    Lod,
    Sample,
    Gradient,
    Offset,
    Offsets,
    MinLod,
    Texel,
    Bias,
    Component,
}

/// Whether a depth reference leaves no room in a four-component coordinate. Core GLSL lacks
/// some forms for such samplers.
pub(crate) fn fills_coordinate(image: Image) -> bool {
    image.shadow && image.axes() + u8::from(image.arrayed) >= 3
}

impl Form {
    #[inline(always)]
    pub fn has(self, words: u16) -> bool {
        self.0 & words != 0
    }

    /// The number that SPIR-V has for the pattern of a gather.
    pub fn pattern(self) -> u32 {
        u32::from(self.0 / (2 * PATTERNED))
    }

    pub fn accepts(self, image: Image) -> bool {
        let is = |dim: Dim| image.dim as u8 == dim as u8;
        let sampled = match image.class {
            ImageClass::Combined => true,
            ImageClass::Texture => self.has(FETCH),
            ImageClass::Storage | ImageClass::Subpass | ImageClass::Tile => false,
        };
        let forbidden = (image.multisampled || is(Dim::Buffer))
            && (!self.has(FETCH) || self.has(OFFSET))
            || self.has(FETCH) && (image.shadow || is(Dim::Cube))
            || self.has(PROJ) && (image.arrayed || is(Dim::Cube))
            || self.has(OFFSET | OFFSETS) && is(Dim::Cube)
            || self.has(LOD | CLAMP) && is(Dim::Rect)
            || self.has(GRAD) && image.shadow && image.arrayed && is(Dim::Cube)
            || self.has(GATHER) && (is(Dim::D1) || is(Dim::D3))
            || self.has(GATHER) && self.has(LOD | BIASED) && (image.shadow || is(Dim::Rect))
            || self.has(PATTERNED) && (image.shadow || !is(Dim::D2))
            || self.has(SPARSE)
                && (!image.can_be_sparse() || self.has(LOD) && fills_coordinate(image));
        sampled && !forbidden
    }

    /// Whether the depth reference is an argument of its own rather than part of the coordinate.
    pub fn has_separate_reference(self, image: Image) -> bool {
        image.shadow && (self.has(GATHER) || image.axes() + u8::from(image.arrayed) == 4)
    }

    /// The roles of the arguments after the sampler. A last `Bias` or `Component` may be left out.
    pub fn roles(self, image: Image) -> Vec<Role> {
        let mut roles = Vec::with_capacity(8);
        let mut add = |present: bool, role: Role| {
            if present {
                roles.push(role);
            }
        };
        add(true, Role::Coordinate);
        add(self.has_separate_reference(image), Role::Reference);
        add(self.has(LOD) || self.has(FETCH) && image.has_levels(), Role::Lod);
        add(image.multisampled, Role::Sample);
        add(self.has(GRAD), Role::Gradient);
        add(self.has(GRAD), Role::Gradient);
        add(self.has(OFFSET), Role::Offset);
        add(self.has(OFFSETS), Role::Offsets);
        add(self.has(CLAMP), Role::MinLod);
        add(self.has(SPARSE), Role::Texel);
        let is_unbiased = self.has(LOD | GRAD | FETCH | GATHER)
            || self.has(SPARSE | CLAMP) && image.arrayed && fills_coordinate(image);
        add(!is_unbiased && image.has_levels(), Role::Bias);
        add(self.has(GATHER) && !image.shadow, Role::Component);
        add(self.has(BIASED), Role::Bias);
        roles
    }

    /// The type of what the function reads.
    pub fn texel(self, image: Image) -> Type {
        Type::Vector(image.scalar, if image.shadow && !self.has(GATHER) { 1 } else { 4 })
    }
}

const fn derived(name: &'static str, lowering: Lowering) -> BuiltInFunction {
    single(name, &[], VOID, lowering)
}

const fn texture(name: &'static str, words: u16) -> BuiltInFunction {
    let row = derived(name, Lowering::Texture(Form(words)));
    match (words & SPARSE != 0, words & CLAMP != 0) {
        (false, false) => row,
        (true, false) => row.when(SPARSE_TEXTURE).needs(&[SPARSE_RESIDENCY]).highp(),
        (false, true) => row.when(TEXTURE_CLAMP).needs(&[MIN_LOD]),
        (true, true) => row.when(TEXTURE_CLAMP).needs(&[SPARSE_RESIDENCY, MIN_LOD]).highp(),
    }
}

const fn query(
    name: &'static str,
    image_classes: &'static [ImageClass],
    op: Op,
) -> BuiltInFunction {
    let row = derived(name, Lowering::Query(op)).needs(&[IMAGE_QUERY]).highp();
    BuiltInFunction { image_classes, ..row }
}

const fn query_lod(name: &'static str) -> BuiltInFunction {
    query(name, &[ImageClass::Combined], Op::ImageQueryLod)
        .obeys(Rule::DerivativeIfReached)
        .when(Gate::desktop(400).or(&[ARB_texture_query_lod]).only(DERIVATIVE_STAGES))
}

pub(super) const SPARSE_RESIDENCY: Need = capability(Capability::SparseResidency);
pub(super) const MIN_LOD: Need = capability(Capability::MinLod);
const IMAGE_QUERY: Need = capability(Capability::ImageQuery);
const SAMPLED: &[ImageClass] = &[ImageClass::Combined, ImageClass::Texture];
const STORAGE: &[ImageClass] = &[ImageClass::Storage];
const SPARSE_TEXTURE: Gate = Gate::extension(&[ARB_sparse_texture2, ARB_sparse_texture_clamp]);
const TEXTURE_CLAMP: Gate = Gate::extension(&[ARB_sparse_texture_clamp]);
const GATHERING: Gate = Gate::since(400, 310).or(&[ARB_texture_gather, ARB_gpu_shader5]);
pub(crate) const DYNAMIC_GATHER: Gate =
    Gate::since(400, 320).or(&[ARB_gpu_shader5, EXT_gpu_shader5, OES_gpu_shader5]);
const SAMPLES: Gate = Gate::desktop(450).or(&[ARB_shader_texture_image_samples]);
pub(super) const IMAGES: Gate = Gate::since(420, 310).or(&[ARB_shader_image_load_store]);
pub(super) const TEXELS: Family = scalars(&[F32, I32, U32, I64, U64]);
pub(super) const IMAGE_AT: Parameter = of(Pattern::ImageAt);
pub(super) const TEXEL: Parameter = of(Pattern::Texel);

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    query("textureSize", SAMPLED, Op::ImageQuerySizeLod),
    query_lod("textureQueryLod"),
    query_lod("textureQueryLOD"),
    query("textureQueryLevels", SAMPLED, Op::ImageQueryLevels)
        .when(Gate::desktop(430).or(&[ARB_texture_query_levels])),
    query("textureSamples", SAMPLED, Op::ImageQuerySamples).when(SAMPLES),
    query("imageSize", STORAGE, Op::ImageQuerySize)
        .when(Gate::since(420, 310).or(&[ARB_shader_image_size, ARB_shader_image_load_store])),
    query("imageSamples", STORAGE, Op::ImageQuerySamples).when(SAMPLES),

    texture("texture", 0),
    texture("textureProj", PROJ),
    texture("textureLod", LOD),
    texture("textureOffset", OFFSET),
    texture("texelFetch", FETCH),
    texture("texelFetchOffset", FETCH | OFFSET),
    texture("textureProjOffset", PROJ | OFFSET),
    texture("textureLodOffset", LOD | OFFSET),
    texture("textureProjLod", PROJ | LOD),
    texture("textureProjLodOffset", PROJ | LOD | OFFSET),
    texture("textureGrad", GRAD),
    texture("textureGradOffset", GRAD | OFFSET),
    texture("textureProjGrad", PROJ | GRAD),
    texture("textureProjGradOffset", PROJ | GRAD | OFFSET),
    texture("textureGather", GATHER).when(GATHERING),
    texture("textureGatherOffset", GATHER | OFFSET).when(GATHERING),
    texture("textureGatherOffsets", GATHER | OFFSETS).when(DYNAMIC_GATHER),

    texture("sparseTextureARB", SPARSE),
    texture("sparseTextureLodARB", SPARSE | LOD),
    texture("sparseTextureOffsetARB", SPARSE | OFFSET),
    texture("sparseTexelFetchARB", SPARSE | FETCH),
    texture("sparseTexelFetchOffsetARB", SPARSE | FETCH | OFFSET),
    texture("sparseTextureLodOffsetARB", SPARSE | LOD | OFFSET),
    texture("sparseTextureGradARB", SPARSE | GRAD),
    texture("sparseTextureGradOffsetARB", SPARSE | GRAD | OFFSET),
    texture("sparseTextureGatherARB", SPARSE | GATHER),
    texture("sparseTextureGatherOffsetARB", SPARSE | GATHER | OFFSET),
    texture("sparseTextureGatherOffsetsARB", SPARSE | GATHER | OFFSETS),
    texture("sparseTextureClampARB", SPARSE | CLAMP),
    texture("sparseTextureOffsetClampARB", SPARSE | OFFSET | CLAMP),
    texture("sparseTextureGradClampARB", SPARSE | GRAD | CLAMP),
    texture("sparseTextureGradOffsetClampARB", SPARSE | GRAD | OFFSET | CLAMP),
    texture("textureClampARB", CLAMP),
    texture("textureOffsetClampARB", OFFSET | CLAMP),
    texture("textureGradClampARB", GRAD | CLAMP),
    texture("textureGradOffsetClampARB", GRAD | OFFSET | CLAMP),
    single("sparseTexelsResidentARB", &[INT], BOOL, op(Op::ImageSparseTexelsResident))
        .when(SPARSE_TEXTURE).needs(&[SPARSE_RESIDENCY]),

    row("imageLoad", TEXELS, &[IMAGE_AT], TEXEL, Lowering::ImageRead { sparse: false })
        .when(IMAGES),
    row("imageStore", TEXELS, &[IMAGE_AT, TEXEL], VOID, Lowering::ImageWrite).when(IMAGES),
    row("sparseImageLoadARB", TEXELS, &[IMAGE_AT, TEXEL.out()], INT,
        Lowering::ImageRead { sparse: true })
        .when(SPARSE_TEXTURE).needs(&[SPARSE_RESIDENCY]).highp(),
    derived("subpassLoad", Lowering::SubpassLoad).when(Gate::ALWAYS.only(FRAGMENT)),
];

//! The functions of AMD's, Intel's and Qualcomm's extensions.

use GroupOperation::{ExclusiveScan, InclusiveScan, Reduce};
use spirv::Decoration::{BlockMatchSamplerQCOM, BlockMatchTextureQCOM, WeightTextureQCOM};

use super::FRAGMENT;
use super::row::*;
use super::texture::{
    BIASED, Form, GATHER, IMAGE_AT, LOD, OFFSET, OFFSETS, PATTERNED, SPARSE, SPARSE_RESIDENCY,
    TEXEL, TEXELS,
};
use crate::language::needs::{Newer, newer};
use crate::language::{Dim, Image};

const TRINARY: &str = "SPV_AMD_shader_trinary_minmax";
const GCN: &str = "SPV_AMD_gcn_shader";
const BALLOT: &str = "SPV_AMD_shader_ballot";
const WORDS: Family = generic(&[F32, I32, U32]);
const LEVEL: Parameter = of(Pattern::Level);
const VEC4: Parameter = vector(F32, 4);

/// `numbers` are those of the instructions for floats, signed integers and unsigned ones.
const fn trinary(name: &'static str, numbers: [u32; 3]) -> BuiltInFunction {
    row(name, generic(&[F16, F32, I16, U16, I32, U32]), &[T, T, T], T, extended(TRINARY, numbers))
        .when(Gate::extension(&[AMD_shader_trinary_minmax]))
        .needs(const { &[extension(TRINARY)] })
}

const fn gcn(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
    number: u32,
) -> BuiltInFunction {
    single(name, parameters, result, extended(GCN, [number; 3]))
        .when(Gate::extension(&[AMD_gcn_shader]))
        .needs(const { &[extension(GCN)] })
}

const fn ballot(
    name: &'static str,
    family: Family,
    parameters: &'static [Parameter],
    number: u32,
) -> BuiltInFunction {
    row(name, family, parameters, T, extended(BALLOT, [number; 3]))
        .when(Gate::extension(&[AMD_shader_ballot]))
        .needs(const { &[extension(BALLOT)] })
}

const fn across(
    name: &'static str,
    [float, signed, unsigned]: [Op; 3],
    kind: GroupOperation,
) -> BuiltInFunction {
    let lowering = Lowering::ScopedPerComponent([float, signed, unsigned, Op::Nop], kind);
    row(name, generic(&[F16, F32, F64, I16, U16, I32, U32, I64, U64]), &[T], T, lowering)
        .when(Gate::extension(&[AMD_shader_ballot]))
        .needs(const { &[capability(Capability::Groups), extension(BALLOT)] })
}

const MIN: [Op; 3] = [Op::GroupFMin, Op::GroupSMin, Op::GroupUMin];
const MAX: [Op; 3] = [Op::GroupFMax, Op::GroupSMax, Op::GroupUMax];
const ADD: [Op; 3] = [Op::GroupFAdd, Op::GroupIAdd, Op::GroupIAdd];
const ACTIVE_MIN: [Op; 3] =
    [Op::GroupFMinNonUniformAMD, Op::GroupSMinNonUniformAMD, Op::GroupUMinNonUniformAMD];
const ACTIVE_MAX: [Op; 3] =
    [Op::GroupFMaxNonUniformAMD, Op::GroupSMaxNonUniformAMD, Op::GroupUMaxNonUniformAMD];
const ACTIVE_ADD: [Op; 3] =
    [Op::GroupFAddNonUniformAMD, Op::GroupIAddNonUniformAMD, Op::GroupIAddNonUniformAMD];

const GATHERING: Need =
    capability(Capability::ImageGatherBiasLodAMD).of("SPV_AMD_texture_gather_bias_lod");
const LEVELS: Need =
    capability(Capability::ImageReadWriteLodAMD).of("SPV_AMD_shader_image_load_store_lod");

const fn gather(name: &'static str, words: u16) -> BuiltInFunction {
    let stages = if words & BIASED != 0 { FRAGMENT } else { Stages::ALL };
    single(name, &[], VOID, Lowering::Texture(Form(GATHER | words)))
        .when(Gate::extension(&[AMD_texture_gather_bias_lod]).only(stages))
        .needs(if words & SPARSE != 0 { &[GATHERING, SPARSE_RESIDENCY] } else { &[GATHERING] })
}

const fn at_level(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
    lowering: Lowering,
) -> BuiltInFunction {
    row(name, TEXELS, parameters, result, lowering)
        .when(Gate::extension(&[AMD_shader_image_load_store_lod]))
        .needs(&[LEVELS])
}

const fn fragments(name: &'static str, with: Op) -> BuiltInFunction {
    single(name, &[], VOID, Lowering::FragmentFetch(with))
        .when(Gate::extension(&[AMD_shader_fragment_mask]))
        .needs(
            const { &[capability(Capability::FragmentMaskAMD).of("SPV_AMD_shader_fragment_mask")] },
        )
}

const fn sampler(dim: Dim, arrayed: bool) -> Parameter {
    let class = ImageClass::Combined;
    exact(Type::Image(Image {
        class,
        scalar: F32,
        dim,
        arrayed,
        multisampled: false,
        shadow: false,
    }))
}

const PICTURE: Parameter = sampler(Dim::D2, false);
const PROCESSING: &str = "SPV_QCOM_image_processing";
const BLOCK_MATCH: Need = capability(Capability::TextureBlockMatchQCOM).of(PROCESSING);
const BLOCK_MATCH_2: Need =
    capability(Capability::TextureBlockMatch2QCOM).of("SPV_QCOM_image_processing2");

const fn weighted(parameters: &'static [Parameter]) -> BuiltInFunction {
    let lowering =
        Lowering::Processing(Op::ImageSampleWeightedQCOM, [None, Some(WeightTextureQCOM)], None);
    single("textureWeightedQCOM", parameters, VEC4, lowering)
        .when(Gate::extension(&[QCOM_image_processing]))
        .needs(const { &[capability(Capability::TextureSampleWeightedQCOM).of(PROCESSING)] })
}

const fn block_match(
    name: &'static str,
    with: Op,
    sampler: Option<spirv::Decoration>,
) -> BuiltInFunction {
    let lowering = Lowering::Processing(with, [Some(BlockMatchTextureQCOM); 2], sampler);
    single(name, &[PICTURE, UVEC2, PICTURE, UVEC2, UVEC2], VEC4, lowering)
        .when(Gate::extension(&[QCOM_image_processing]))
        .needs(&[BLOCK_MATCH])
}

const fn block_match_2(
    name: &'static str,
    with: Op,
    sampler: Option<spirv::Decoration>,
) -> BuiltInFunction {
    block_match(name, with, sampler)
        .when(Gate::extension(&[QCOM_image_processing2]))
        .needs(&[BLOCK_MATCH, BLOCK_MATCH_2])
}

const PATTERNS: &str = "SPV_QCOM_image_processing3";

const fn patterned(name: &'static str, pattern: u16, words: u16) -> BuiltInFunction {
    let form = Form(GATHER | PATTERNED | words | (pattern * 2 * PATTERNED));
    single(name, &[], VOID, Lowering::Texture(form))
        .when(Gate::extension(&[QCOM_image_processing3]))
        .needs(match pattern {
            0 => const { &[newer(Newer::ImageGatherLinearQCOM).of(PATTERNS)] },
            _ => const { &[newer(Newer::ImageGatherExtendedModesQCOM).of(PATTERNS)] },
        })
}

const fn integers(
    name: &'static str,
    family: Family,
    parameters: &'static [Parameter],
    [signed, unsigned]: [Op; 2],
) -> BuiltInFunction {
    const NEED: Need =
        capability(Capability::IntegerFunctions2INTEL).of("SPV_INTEL_shader_integer_functions2");
    row(name, family, parameters, T, ops(Op::Nop, signed, unsigned, Op::Nop))
        .when(Gate::extension(&[INTEL_shader_integer_functions2]))
        .needs(&[NEED])
}

const fn two_integers(name: &'static str, choices: [Op; 2]) -> BuiltInFunction {
    integers(name, generic(&[I16, U16, I32, U32, I64, U64]), &[T, T], choices)
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    trinary("min3", [1, 3, 2]),
    trinary("max3", [4, 6, 5]),
    trinary("mid3", [7, 9, 8]),
    gcn("cubeFaceIndexAMD", &[VEC3], FLOAT, 1),
    gcn("cubeFaceCoordAMD", &[VEC3], VEC2, 2),
    gcn("timeAMD", &[], scalar(U64), 3),
    // Vulkan wants every integer input flat, so none can be read at a vertex.
    row("interpolateAtVertexAMD", generic(&[F16, F32]),
        &[T.by(Passing::Interpolant), UINT.by(Passing::Constant)], T,
        extended(needs::EXPLICIT_VERTICES, [1; 3]))
        .when(Gate::extension(&[AMD_shader_explicit_vertex_parameter]).only(FRAGMENT))
        .needs(&[extension(needs::EXPLICIT_VERTICES)]),

    ballot("swizzleInvocationsAMD", WORDS, &[T, UVEC4.by(Passing::Constant)], 1),
    ballot("swizzleInvocationsMaskedAMD", WORDS, &[T, vector(U32, 3).by(Passing::Constant)], 2),
    ballot("writeInvocationAMD", WORDS, &[T, T, UINT], 3),
    ballot("mbcntAMD", scalars(&[U32]), &[scalar(U64)], 4),
    across("minInvocationsAMD", MIN, Reduce),
    across("maxInvocationsAMD", MAX, Reduce),
    across("addInvocationsAMD", ADD, Reduce),
    across("minInvocationsInclusiveScanAMD", MIN, InclusiveScan),
    across("maxInvocationsInclusiveScanAMD", MAX, InclusiveScan),
    across("addInvocationsInclusiveScanAMD", ADD, InclusiveScan),
    across("minInvocationsExclusiveScanAMD", MIN, ExclusiveScan),
    across("maxInvocationsExclusiveScanAMD", MAX, ExclusiveScan),
    across("addInvocationsExclusiveScanAMD", ADD, ExclusiveScan),
    across("minInvocationsNonUniformAMD", ACTIVE_MIN, Reduce),
    across("maxInvocationsNonUniformAMD", ACTIVE_MAX, Reduce),
    across("addInvocationsNonUniformAMD", ACTIVE_ADD, Reduce),
    across("minInvocationsInclusiveScanNonUniformAMD", ACTIVE_MIN, InclusiveScan),
    across("maxInvocationsInclusiveScanNonUniformAMD", ACTIVE_MAX, InclusiveScan),
    across("addInvocationsInclusiveScanNonUniformAMD", ACTIVE_ADD, InclusiveScan),
    across("minInvocationsExclusiveScanNonUniformAMD", ACTIVE_MIN, ExclusiveScan),
    across("maxInvocationsExclusiveScanNonUniformAMD", ACTIVE_MAX, ExclusiveScan),
    across("addInvocationsExclusiveScanNonUniformAMD", ACTIVE_ADD, ExclusiveScan),

    gather("textureGather", BIASED),
    gather("textureGatherOffset", BIASED | OFFSET),
    gather("textureGatherOffsets", BIASED | OFFSETS),
    gather("sparseTextureGatherARB", SPARSE | BIASED),
    gather("sparseTextureGatherOffsetARB", SPARSE | BIASED | OFFSET),
    gather("sparseTextureGatherOffsetsARB", SPARSE | BIASED | OFFSETS),
    gather("textureGatherLodAMD", LOD),
    gather("textureGatherLodOffsetAMD", LOD | OFFSET),
    gather("textureGatherLodOffsetsAMD", LOD | OFFSETS),
    gather("sparseTextureGatherLodAMD", SPARSE | LOD),
    gather("sparseTextureGatherLodOffsetAMD", SPARSE | LOD | OFFSET),
    gather("sparseTextureGatherLodOffsetsAMD", SPARSE | LOD | OFFSETS),
    at_level("imageLoadLodAMD", &[IMAGE_AT, LEVEL], TEXEL, Lowering::ImageRead { sparse: false }),
    at_level("imageStoreLodAMD", &[IMAGE_AT, LEVEL, TEXEL], VOID, Lowering::ImageWrite),
    at_level("sparseImageLoadLodAMD", &[IMAGE_AT, LEVEL, TEXEL.out()], INT,
        Lowering::ImageRead { sparse: true }).needs(&[LEVELS, SPARSE_RESIDENCY]).highp(),
    fragments("fragmentMaskFetchAMD", Op::FragmentMaskFetchAMD).highp(),
    fragments("fragmentFetchAMD", Op::FragmentFetchAMD),

    weighted(&[PICTURE, VEC2, sampler(Dim::D2, true)]),
    weighted(&[PICTURE, VEC2, sampler(Dim::D1, true)]),
    single("textureBoxFilterQCOM", &[PICTURE, VEC2, VEC2], VEC4,
        Lowering::Processing(Op::ImageBoxFilterQCOM, [None; 2], None))
        .when(Gate::extension(&[QCOM_image_processing]))
        .needs(&[capability(Capability::TextureBoxFilterQCOM).of(PROCESSING)]),
    block_match("textureBlockMatchSADQCOM", Op::ImageBlockMatchSADQCOM, None),
    block_match("textureBlockMatchSSDQCOM", Op::ImageBlockMatchSSDQCOM, None),
    block_match_2("textureBlockMatchGatherSADQCOM", Op::ImageBlockMatchGatherSADQCOM, None),
    block_match_2("textureBlockMatchGatherSSDQCOM", Op::ImageBlockMatchGatherSSDQCOM, None),
    block_match_2("textureBlockMatchWindowSADQCOM", Op::ImageBlockMatchWindowSADQCOM,
        Some(BlockMatchSamplerQCOM)),
    block_match_2("textureBlockMatchWindowSSDQCOM", Op::ImageBlockMatchWindowSSDQCOM,
        Some(BlockMatchSamplerQCOM)),
    patterned("textureGather4x1QCOM", 0, 0),
    patterned("textureGatherDQCOM", 1, 0),
    patterned("textureGatherH2QCOM", 2, 0),
    patterned("textureGatherV2QCOM", 3, 0),
    patterned("textureGather4x1OffsetQCOM", 0, OFFSET),
    patterned("textureGatherDOffsetQCOM", 1, OFFSET),
    patterned("textureGatherH2OffsetQCOM", 2, OFFSET),
    patterned("textureGatherV2OffsetQCOM", 3, OFFSET),

    integers("countLeadingZeros", generic(&[U32]), &[T], [Op::UCountLeadingZerosINTEL; 2]),
    integers("countTrailingZeros", generic(&[U32]), &[T], [Op::UCountTrailingZerosINTEL; 2]),
    integers("multiply32x16", generic(&[I32, U32]), &[T, T],
        [Op::IMul32x16INTEL, Op::UMul32x16INTEL]),
    BuiltInFunction {
        result: Pattern::Unsigned,
        ..two_integers("absoluteDifference", [Op::AbsISubINTEL, Op::AbsUSubINTEL])
    },
    two_integers("addSaturate", [Op::IAddSatINTEL, Op::UAddSatINTEL]),
    two_integers("subtractSaturate", [Op::ISubSatINTEL, Op::USubSatINTEL]),
    two_integers("average", [Op::IAverageINTEL, Op::UAverageINTEL]),
    two_integers("averageRounded", [Op::IAverageRoundedINTEL, Op::UAverageRoundedINTEL]),
];

//! Subgroup functions: `GL_KHR_shader_subgroup_*` and their ARB forerunners.

use super::WORKGROUP;
use super::row::*;
use super::stage::{ALL_MEMORY, BUFFER_MEMORY, IMAGE_MEMORY, SHARED_MEMORY, memory_barrier};
use GroupOperation::{
    ClusteredReduce, ExclusiveScan, InclusiveScan, PartitionedExclusiveScanEXT,
    PartitionedInclusiveScanEXT, PartitionedReduceEXT, Reduce,
};

/// One extension: its gate and its needs.
#[derive(Clone, Copy)]
struct Group(Gate, &'static [Need]);

const fn group(extensions: &'static [crate::language::Extension], needs: &'static [Need]) -> Group {
    Group(Gate::extension(extensions).spirv(3), needs)
}

const BASIC: Group =
    group(&[KHR_shader_subgroup_basic], &[capability(Capability::GroupNonUniform)]);
const VOTE: Group =
    group(&[KHR_shader_subgroup_vote], &[capability(Capability::GroupNonUniformVote)]);
const BALLOT: Group =
    group(&[KHR_shader_subgroup_ballot], &[capability(Capability::GroupNonUniformBallot)]);
const SHUFFLE: Group =
    group(&[KHR_shader_subgroup_shuffle], &[capability(Capability::GroupNonUniformShuffle)]);
const RELATIVE: Group = group(
    &[KHR_shader_subgroup_shuffle_relative],
    &[capability(Capability::GroupNonUniformShuffleRelative)],
);
const ARITHMETIC: Group =
    group(&[KHR_shader_subgroup_arithmetic], &[capability(Capability::GroupNonUniformArithmetic)]);
const CLUSTERED: Group =
    group(&[KHR_shader_subgroup_clustered], &[capability(Capability::GroupNonUniformClustered)]);
const QUAD: Group =
    group(&[KHR_shader_subgroup_quad], &[capability(Capability::GroupNonUniformQuad)]);
const ROTATE: Group = group(
    &[KHR_shader_subgroup_rotate],
    &[capability(Capability::GroupNonUniformRotateKHR).of("SPV_KHR_subgroup_rotate")],
);
const QUAD_CONTROL: Group =
    group(&[EXT_shader_quad_control, KHR_shader_subgroup_vote], &[needs::QUAD_CONTROL]);
const ARB_BALLOT: Group = Group(Gate::extension(&[ARB_shader_ballot]), &[needs::BALLOT]);
const SUBGROUP_VOTE: Need = capability(Capability::SubgroupVoteKHR).of("SPV_KHR_subgroup_vote");
const ARB_VOTE: Group = Group(Gate::extension(&[ARB_shader_group_vote]), &[SUBGROUP_VOTE]);
const NV_VOTE: Group = Group(Gate::extension(&[NV_gpu_shader5]), &[SUBGROUP_VOTE]);
const CORE_VOTE: Group = Group(Gate::desktop(460), &[SUBGROUP_VOTE]);

/// The values that an operation takes, and its instruction for float, signed, unsigned and bool
/// ones.
#[derive(Clone, Copy)]
struct Operation(Family, [Op; 4]);

const fn arithmetic(float: Op, signed: Op, unsigned: Op) -> Operation {
    Operation(NUMBERS, [float, signed, unsigned, Op::Nop])
}

const fn bitwise(integer: Op, bool: Op) -> Operation {
    Operation(DISCRETE, [Op::Nop, integer, integer, bool])
}

const ADD: Operation =
    arithmetic(Op::GroupNonUniformFAdd, Op::GroupNonUniformIAdd, Op::GroupNonUniformIAdd);
const MUL: Operation =
    arithmetic(Op::GroupNonUniformFMul, Op::GroupNonUniformIMul, Op::GroupNonUniformIMul);
const MIN: Operation =
    arithmetic(Op::GroupNonUniformFMin, Op::GroupNonUniformSMin, Op::GroupNonUniformUMin);
const MAX: Operation =
    arithmetic(Op::GroupNonUniformFMax, Op::GroupNonUniformSMax, Op::GroupNonUniformUMax);
const AND: Operation = bitwise(Op::GroupNonUniformBitwiseAnd, Op::GroupNonUniformLogicalAnd);
const OR: Operation = bitwise(Op::GroupNonUniformBitwiseOr, Op::GroupNonUniformLogicalOr);
const XOR: Operation = bitwise(Op::GroupNonUniformBitwiseXor, Op::GroupNonUniformLogicalXor);

const CLUSTER_SIZE: Parameter = UINT.by(Passing::ClusterSize);
const LANE: Parameter = UINT.by(Passing::Lane);

impl BuiltInFunction {
    const fn from(self, group: Group) -> Self {
        self.when(group.0).needs(group.1).obeys(Rule::Subgroup)
    }
}

const fn scoped(op: Op) -> Lowering {
    Lowering::Scoped([op; 4], Scope::Subgroup, None)
}

const fn scan(name: &'static str, operation: Operation, kind: GroupOperation) -> BuiltInFunction {
    let lowering = Lowering::Scoped(operation.1, Scope::Subgroup, Some(kind));
    match kind {
        ClusteredReduce => row(name, operation.0, &[T, CLUSTER_SIZE], T, lowering).from(CLUSTERED),
        _ => row(name, operation.0, &[T], T, lowering).from(ARITHMETIC),
    }
}

const PARTITIONED: Group = group(
    &[NV_shader_subgroup_partitioned],
    &[capability(Capability::GroupNonUniformPartitionedEXT)
        .of("SPV_NV_shader_subgroup_partitioned")],
);

const fn partitioned(
    name: &'static str,
    operation: Operation,
    kind: GroupOperation,
) -> BuiltInFunction {
    row(
        name,
        operation.0,
        &[T, UVEC4],
        T,
        Lowering::Scoped(operation.1, Scope::Subgroup, Some(kind)),
    )
    .from(PARTITIONED)
}

const fn bit_count(name: &'static str, kind: GroupOperation) -> BuiltInFunction {
    let lowering =
        Lowering::Scoped([Op::GroupNonUniformBallotBitCount; 4], Scope::Subgroup, Some(kind));
    single(name, &[UVEC4], UINT, lowering).from(BALLOT)
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    single("subgroupBarrier", &[], VOID,
        Lowering::FixedBarrier(Some(Scope::Subgroup), Scope::Subgroup, ALL_MEMORY)).from(BASIC),
    memory_barrier("subgroupMemoryBarrier", Scope::Subgroup, ALL_MEMORY).from(BASIC),
    memory_barrier("subgroupMemoryBarrierBuffer", Scope::Subgroup, BUFFER_MEMORY).from(BASIC),
    memory_barrier("subgroupMemoryBarrierImage", Scope::Subgroup, IMAGE_MEMORY).from(BASIC),
    memory_barrier("subgroupMemoryBarrierShared", Scope::Subgroup, SHARED_MEMORY).from(BASIC)
        .when(BASIC.0.only(WORKGROUP)),
    single("subgroupElect", &[], BOOL, scoped(Op::GroupNonUniformElect)).from(BASIC),

    single("subgroupAll", &[BOOL], BOOL, scoped(Op::GroupNonUniformAll)).from(VOTE),
    single("subgroupAny", &[BOOL], BOOL, scoped(Op::GroupNonUniformAny)).from(VOTE),
    row("subgroupAllEqual", ANY, &[T], BOOL, scoped(Op::GroupNonUniformAllEqual)).from(VOTE),

    row("subgroupBroadcast", ANY, &[T, LANE], T, scoped(Op::GroupNonUniformBroadcast)).from(BALLOT),
    row("subgroupBroadcastFirst", ANY, &[T], T, scoped(Op::GroupNonUniformBroadcastFirst))
        .from(BALLOT),
    single("subgroupBallot", &[BOOL], UVEC4, scoped(Op::GroupNonUniformBallot)).from(BALLOT),
    single("subgroupInverseBallot", &[UVEC4], BOOL, scoped(Op::GroupNonUniformInverseBallot))
        .from(BALLOT),
    single("subgroupBallotBitExtract", &[UVEC4, UINT], BOOL,
        scoped(Op::GroupNonUniformBallotBitExtract)).from(BALLOT),
    bit_count("subgroupBallotBitCount", Reduce),
    bit_count("subgroupBallotInclusiveBitCount", InclusiveScan),
    bit_count("subgroupBallotExclusiveBitCount", ExclusiveScan),
    single("subgroupBallotFindLSB", &[UVEC4], UINT, scoped(Op::GroupNonUniformBallotFindLSB))
        .from(BALLOT),
    single("subgroupBallotFindMSB", &[UVEC4], UINT, scoped(Op::GroupNonUniformBallotFindMSB))
        .from(BALLOT),

    row("subgroupShuffle", ANY, &[T, UINT], T, scoped(Op::GroupNonUniformShuffle)).from(SHUFFLE),
    row("subgroupShuffleXor", ANY, &[T, UINT], T, scoped(Op::GroupNonUniformShuffleXor))
        .from(SHUFFLE),
    row("subgroupShuffleUp", ANY, &[T, UINT], T, scoped(Op::GroupNonUniformShuffleUp))
        .from(RELATIVE),
    row("subgroupShuffleDown", ANY, &[T, UINT], T, scoped(Op::GroupNonUniformShuffleDown))
        .from(RELATIVE),
    row("subgroupRotate", ANY, &[T, UINT], T, scoped(Op::GroupNonUniformRotateKHR)).from(ROTATE),
    row("subgroupClusteredRotate", ANY, &[T, UINT, CLUSTER_SIZE], T,
        scoped(Op::GroupNonUniformRotateKHR)).from(ROTATE),

    scan("subgroupAdd", ADD, Reduce),
    scan("subgroupMul", MUL, Reduce),
    scan("subgroupMin", MIN, Reduce),
    scan("subgroupMax", MAX, Reduce),
    scan("subgroupAnd", AND, Reduce),
    scan("subgroupOr", OR, Reduce),
    scan("subgroupXor", XOR, Reduce),
    scan("subgroupInclusiveAdd", ADD, InclusiveScan),
    scan("subgroupInclusiveMul", MUL, InclusiveScan),
    scan("subgroupInclusiveMin", MIN, InclusiveScan),
    scan("subgroupInclusiveMax", MAX, InclusiveScan),
    scan("subgroupInclusiveAnd", AND, InclusiveScan),
    scan("subgroupInclusiveOr", OR, InclusiveScan),
    scan("subgroupInclusiveXor", XOR, InclusiveScan),
    scan("subgroupExclusiveAdd", ADD, ExclusiveScan),
    scan("subgroupExclusiveMul", MUL, ExclusiveScan),
    scan("subgroupExclusiveMin", MIN, ExclusiveScan),
    scan("subgroupExclusiveMax", MAX, ExclusiveScan),
    scan("subgroupExclusiveAnd", AND, ExclusiveScan),
    scan("subgroupExclusiveOr", OR, ExclusiveScan),
    scan("subgroupExclusiveXor", XOR, ExclusiveScan),
    scan("subgroupClusteredAdd", ADD, ClusteredReduce),
    scan("subgroupClusteredMul", MUL, ClusteredReduce),
    scan("subgroupClusteredMin", MIN, ClusteredReduce),
    scan("subgroupClusteredMax", MAX, ClusteredReduce),
    scan("subgroupClusteredAnd", AND, ClusteredReduce),
    scan("subgroupClusteredOr", OR, ClusteredReduce),
    scan("subgroupClusteredXor", XOR, ClusteredReduce),

    row("subgroupPartitionNV", ANY, &[T], UVEC4, op(Op::GroupNonUniformPartitionEXT))
        .from(PARTITIONED),
    partitioned("subgroupPartitionedAddNV", ADD, PartitionedReduceEXT),
    partitioned("subgroupPartitionedMulNV", MUL, PartitionedReduceEXT),
    partitioned("subgroupPartitionedMinNV", MIN, PartitionedReduceEXT),
    partitioned("subgroupPartitionedMaxNV", MAX, PartitionedReduceEXT),
    partitioned("subgroupPartitionedAndNV", AND, PartitionedReduceEXT),
    partitioned("subgroupPartitionedOrNV", OR, PartitionedReduceEXT),
    partitioned("subgroupPartitionedXorNV", XOR, PartitionedReduceEXT),
    partitioned("subgroupPartitionedInclusiveAddNV", ADD, PartitionedInclusiveScanEXT),
    partitioned("subgroupPartitionedInclusiveMulNV", MUL, PartitionedInclusiveScanEXT),
    partitioned("subgroupPartitionedInclusiveMinNV", MIN, PartitionedInclusiveScanEXT),
    partitioned("subgroupPartitionedInclusiveMaxNV", MAX, PartitionedInclusiveScanEXT),
    partitioned("subgroupPartitionedInclusiveAndNV", AND, PartitionedInclusiveScanEXT),
    partitioned("subgroupPartitionedInclusiveOrNV", OR, PartitionedInclusiveScanEXT),
    partitioned("subgroupPartitionedInclusiveXorNV", XOR, PartitionedInclusiveScanEXT),
    partitioned("subgroupPartitionedExclusiveAddNV", ADD, PartitionedExclusiveScanEXT),
    partitioned("subgroupPartitionedExclusiveMulNV", MUL, PartitionedExclusiveScanEXT),
    partitioned("subgroupPartitionedExclusiveMinNV", MIN, PartitionedExclusiveScanEXT),
    partitioned("subgroupPartitionedExclusiveMaxNV", MAX, PartitionedExclusiveScanEXT),
    partitioned("subgroupPartitionedExclusiveAndNV", AND, PartitionedExclusiveScanEXT),
    partitioned("subgroupPartitionedExclusiveOrNV", OR, PartitionedExclusiveScanEXT),
    partitioned("subgroupPartitionedExclusiveXorNV", XOR, PartitionedExclusiveScanEXT),

    row("subgroupQuadBroadcast", ANY, &[T, LANE], T, scoped(Op::GroupNonUniformQuadBroadcast))
        .from(QUAD),
    row("subgroupQuadSwapHorizontal", ANY, &[T], T, Lowering::QuadSwap(0)).from(QUAD),
    row("subgroupQuadSwapVertical", ANY, &[T], T, Lowering::QuadSwap(1)).from(QUAD),
    row("subgroupQuadSwapDiagonal", ANY, &[T], T, Lowering::QuadSwap(2)).from(QUAD),
    single("subgroupQuadAll", &[BOOL], BOOL, op(Op::GroupNonUniformQuadAllKHR)).from(QUAD_CONTROL),
    single("subgroupQuadAny", &[BOOL], BOOL, op(Op::GroupNonUniformQuadAnyKHR)).from(QUAD_CONTROL),

    single("ballotARB", &[BOOL], scalar(U64), Lowering::Ballot64).from(ARB_BALLOT),
    row("readInvocationARB", generic(&[F32, I32, U32]), &[T, UINT], T,
        Lowering::PerComponent(Op::SubgroupReadInvocationKHR))
        .from(ARB_BALLOT),
    row("readFirstInvocationARB", generic(&[F32, I32, U32]), &[T], T,
        Lowering::PerComponent(Op::SubgroupFirstInvocationKHR))
        .from(ARB_BALLOT),
    single("anyInvocationARB", &[BOOL], BOOL, op(Op::SubgroupAnyKHR)).from(ARB_VOTE),
    single("allInvocationsARB", &[BOOL], BOOL, op(Op::SubgroupAllKHR)).from(ARB_VOTE),
    single("allInvocationsEqualARB", &[BOOL], BOOL, op(Op::SubgroupAllEqualKHR)).from(ARB_VOTE),
    single("anyThreadNV", &[BOOL], BOOL, op(Op::SubgroupAnyKHR)).from(NV_VOTE),
    single("allThreadsNV", &[BOOL], BOOL, op(Op::SubgroupAllKHR)).from(NV_VOTE),
    single("allThreadsEqualNV", &[BOOL], BOOL, op(Op::SubgroupAllEqualKHR)).from(NV_VOTE),
    single("anyInvocation", &[BOOL], BOOL, op(Op::SubgroupAnyKHR)).from(CORE_VOTE),
    single("allInvocations", &[BOOL], BOOL, op(Op::SubgroupAllKHR)).from(CORE_VOTE),
    single("allInvocationsEqual", &[BOOL], BOOL, op(Op::SubgroupAllEqualKHR)).from(CORE_VOTE),
];

/// What a subgroup function needs to take values of a type.
pub(crate) fn subgroup_type_gate(scalar: Scalar) -> Gate {
    match scalar {
        I8 | U8 => Gate::extension(&[EXT_shader_subgroup_extended_types_int8]),
        I16 | U16 => Gate::extension(&[EXT_shader_subgroup_extended_types_int16]),
        I64 | U64 => Gate::extension(&[EXT_shader_subgroup_extended_types_int64]),
        F16 => Gate::extension(&[EXT_shader_subgroup_extended_types_float16]),
        _ => Gate::ALWAYS,
    }
}

//! The functions of the sized-type extensions, and of extensions that add only a few.

use super::SIZED_TYPES;
use super::math::{SIGNED_T, bitcast, most_significant_bit};
use super::row::*;
use crate::language::needs::{Newer, newer};

const INT64: Gate =
    Gate::extension(&[EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64]);
const INT16: Gate =
    Gate::extension(&[EXT_shader_explicit_arithmetic_types_int16, AMD_gpu_shader_int16]);
const INT8: Gate = Gate::extension(&[EXT_shader_explicit_arithmetic_types_int8]);
const FLOAT16: Gate =
    Gate::extension(&[EXT_shader_explicit_arithmetic_types_float16, AMD_gpu_shader_half_float]);

const DOT: Gate = Gate::extension(&[EXT_integer_dot_product]);
const EXPECT: Gate = Gate::extension(&[EXT_expect_assume]);
const COOPERATIVE: Gate = Gate::extension(&[KHR_cooperative_matrix]);

const SHADER_CLOCK: Need = capability(Capability::ShaderClockKHR).of("SPV_KHR_shader_clock");
const EXPECT_ASSUME: Need = capability(Capability::ExpectAssumeKHR).of("SPV_KHR_expect_assume");

/// The array that a cooperative matrix is loaded from or stored to, and its layout there.
const MATRIX: Parameter = of(Pattern::Any(Kind::CooperativeMatrix));
const ELEMENTS: Parameter = argument(1).by(Passing::Memory);
const LAYOUT: Parameter = INT.by(Passing::Constant);
const UNSIGNED: Parameter = of(Pattern::Unsigned);
const SUM: Parameter = of(Pattern::Accumulator { signed: true });
const UNSIGNED_SUM: Parameter = of(Pattern::Accumulator { signed: false });

/// The same bits in another number of components.
const fn regroup(
    name: &'static str,
    from: (Scalar, u8),
    to: (Scalar, u8),
    gate: Gate,
) -> BuiltInFunction {
    row(name, generic(&[from.0]).sizes(from.1, from.1), &[T], vector(to.0, to.1), op(Op::Bitcast))
        .folds(Fold::Bitcast)
        .when(gate)
}

const fn dot(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
) -> BuiltInFunction {
    row(name, SIGNED.vectors(), parameters, result, Lowering::IntegerDot { packed: false })
        .when(DOT)
}

/// A bit function on 64 bits, which a pass rewrites: Vulkan's instructions take only 32.
const fn halved(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
) -> BuiltInFunction {
    row(name, generic(&[I64, U64]), parameters, result, op(Op::Nop))
        .resized(Resizing::Halves)
        .when(INT64)
}

const fn packed_dot(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
) -> BuiltInFunction {
    single(name, parameters, result, Lowering::IntegerDot { packed: true }).when(DOT)
}

const fn clock(name: &'static str, result: Parameter, scope: Scope, gate: Gate) -> BuiltInFunction {
    single(name, &[], result, Lowering::Scoped([Op::ReadClockKHR; 4], scope, None))
        .when(gate)
        .needs(&[SHADER_CLOCK])
}

const fn argument(position: u8) -> Parameter {
    of(Pattern::Argument(position))
}

pub(super) const PACK_UINT_2X32: BuiltInFunction =
    regroup("packUint2x32", (U32, 2), (U64, 1), INT64);

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    bitcast("doubleBitsToInt64", F64, I64).when(INT64),
    bitcast("doubleBitsToUint64", F64, U64).when(INT64),
    bitcast("int64BitsToDouble", I64, F64).when(INT64),
    bitcast("uint64BitsToDouble", U64, F64).when(INT64),
    bitcast("halfBitsToInt16", F16, I16).when(FLOAT16),
    bitcast("halfBitsToUint16", F16, U16).when(FLOAT16),
    bitcast("float16BitsToInt16", F16, I16).when(FLOAT16),
    bitcast("float16BitsToUint16", F16, U16).when(FLOAT16),
    bitcast("int16BitsToHalf", I16, F16).when(INT16),
    bitcast("uint16BitsToHalf", U16, F16).when(INT16),
    bitcast("int16BitsToFloat16", I16, F16).when(INT16),
    bitcast("uint16BitsToFloat16", U16, F16).when(INT16),

    row("frexp", generic(&[F16]), &[T, like(I16).out()], T,
        Lowering::Pair(Instruction::Glsl(Glsl::FrexpStruct))).when(INT16),
    regroup("packInt2x32", (I32, 2), (I64, 1), INT64),
    PACK_UINT_2X32,
    regroup("unpackInt2x32", (I64, 1), (I32, 2), INT64),
    regroup("unpackUint2x32", (U64, 1), (U32, 2), INT64),
    regroup("packFloat2x16", (F16, 2), (U32, 1), FLOAT16),
    regroup("unpackFloat2x16", (U32, 1), (F16, 2), FLOAT16),
    regroup("packInt2x16", (I16, 2), (I32, 1), INT16),
    regroup("packUint2x16", (U16, 2), (U32, 1), INT16),
    regroup("packInt4x16", (I16, 4), (I64, 1), INT16),
    regroup("packUint4x16", (U16, 4), (U64, 1), INT16),
    regroup("unpackInt2x16", (I32, 1), (I16, 2), INT16),
    regroup("unpackUint2x16", (U32, 1), (U16, 2), INT16),
    regroup("unpackInt4x16", (I64, 1), (I16, 4), INT16),
    regroup("unpackUint4x16", (U64, 1), (U16, 4), INT16),
    regroup("pack16", (I8, 2), (I16, 1), INT8),
    regroup("pack16", (U8, 2), (U16, 1), INT8),
    regroup("pack32", (I8, 4), (I32, 1), INT8),
    regroup("pack32", (U8, 4), (U32, 1), INT8),
    regroup("pack32", (I16, 2), (I32, 1), INT16),
    regroup("pack32", (U16, 2), (U32, 1), INT16),
    regroup("pack64", (I16, 4), (I64, 1), INT16),
    regroup("pack64", (U16, 4), (U64, 1), INT16),
    regroup("pack64", (I32, 2), (I64, 1), INT64),
    regroup("pack64", (U32, 2), (U64, 1), INT64),
    regroup("unpack8", (I16, 1), (I8, 2), SIZED_TYPES),
    regroup("unpack8", (U16, 1), (U8, 2), SIZED_TYPES),
    regroup("unpack8", (I32, 1), (I8, 4), SIZED_TYPES),
    regroup("unpack8", (U32, 1), (U8, 4), SIZED_TYPES),
    regroup("unpack16", (I32, 1), (I16, 2), SIZED_TYPES),
    regroup("unpack16", (U32, 1), (U16, 2), SIZED_TYPES),
    regroup("unpack16", (I64, 1), (I16, 4), SIZED_TYPES),
    regroup("unpack16", (U64, 1), (U16, 4), SIZED_TYPES),
    regroup("unpack32", (I64, 1), (I32, 2), INT64),
    regroup("unpack32", (U64, 1), (U32, 2), INT64),

    halved("bitCount", &[T], SIGNED_T).integer(|x| (x[0] as u64).count_ones().into()),
    halved("findLSB", &[T], SIGNED_T)
        .integer(|x| if x[0] == 0 { -1 } else { x[0].trailing_zeros().into() }),
    halved("findMSB", &[T], SIGNED_T).integer(most_significant_bit),

    dot("dotEXT", &[T, T], SUM),
    dot("dotEXT", &[T, UNSIGNED], SUM),
    dot("dotEXT", &[UNSIGNED, T], SUM),
    dot("dotEXT", &[UNSIGNED, UNSIGNED], UNSIGNED_SUM),
    dot("dotAccSatEXT", &[T, T, SUM], SUM),
    dot("dotAccSatEXT", &[T, UNSIGNED, SUM], SUM),
    dot("dotAccSatEXT", &[UNSIGNED, T, SUM], SUM),
    dot("dotAccSatEXT", &[UNSIGNED, UNSIGNED, UNSIGNED_SUM], UNSIGNED_SUM),
    packed_dot("dotPacked4x8EXT", &[INT, INT], INT),
    packed_dot("dotPacked4x8EXT", &[INT, UINT], INT),
    packed_dot("dotPacked4x8EXT", &[UINT, INT], INT),
    packed_dot("dotPacked4x8EXT", &[UINT, UINT], UINT),
    packed_dot("dotPacked4x8AccSatEXT", &[INT, INT, INT], INT),
    packed_dot("dotPacked4x8AccSatEXT", &[INT, UINT, INT], INT),
    packed_dot("dotPacked4x8AccSatEXT", &[UINT, INT, INT], INT),
    packed_dot("dotPacked4x8AccSatEXT", &[UINT, UINT, UINT], UINT),

    clock("clock2x32ARB", UVEC2, Scope::Subgroup, Gate::extension(&[ARB_shader_clock])),
    clock("clockARB", scalar(U64), Scope::Subgroup, Gate::extension(&[ARB_shader_clock])),
    clock("clockRealtime2x32EXT", UVEC2, Scope::Device,
        Gate::extension(&[EXT_shader_realtime_clock])),
    clock("clockRealtimeEXT", scalar(U64), Scope::Device,
        Gate::extension(&[EXT_shader_realtime_clock])),

    single("assumeEXT", &[BOOL], VOID, op(Op::AssumeTrueKHR)).when(EXPECT).needs(&[EXPECT_ASSUME]),
    row("expectEXT", DISCRETE, &[T, T], T, op(Op::ExpectKHR)).when(EXPECT).needs(&[EXPECT_ASSUME]),
    single("debugPrintfEXT", &[exact(Type::String), of(Pattern::Rest)], VOID,
        extended("NonSemantic.DebugPrintf", [1; 3]))
        .obeys(Rule::Prints).needs(&[needs::NON_SEMANTIC_INFO])
        .when(Gate::extension(&[EXT_debug_printf])),

    single("coopMatLoad", &[MATRIX.out(), ELEMENTS, POSITION, UINT, LAYOUT], VOID,
        Lowering::CooperativeLoad).when(COOPERATIVE),
    single("coopMatStore", &[MATRIX, ELEMENTS, POSITION, UINT, LAYOUT], VOID,
        Lowering::CooperativeStore).when(COOPERATIVE),
    single("coopMatMulAdd", &[MATRIX, MATRIX, MATRIX, INT.by(Passing::Literal)],
        argument(2), Lowering::CooperativeMulAdd).optional(1).when(COOPERATIVE),

    abort(&[]),
    abort(&[exact(Type::String), of(Pattern::Rest)]).obeys(Rule::Prints),
];

const fn abort(parameters: &'static [Parameter]) -> BuiltInFunction {
    const NEEDS: &[Need] = &[
        newer(Newer::AbortKHR).of("SPV_KHR_abort"),
        newer(Newer::ConstantDataKHR).of("SPV_KHR_constant_data"),
    ];
    single("abortEXT", parameters, VOID, Lowering::Abort)
        .when(Gate::extension(&[EXT_abort]))
        .needs(NEEDS)
}

/// No shader can name it. Its argument is a view of a heap, and is not evaluated.
pub(crate) static DESCRIPTOR_SIZE: BuiltInFunction =
    single("sizeof", &[of(Pattern::Any(Kind::Array))], UINT, Lowering::DescriptorSize);

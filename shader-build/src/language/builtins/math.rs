//! The angle, exponential, common, packing, geometric, matrix, relational and integer functions.

use super::geometry;
use super::row::*;
use crate::language::half::{from_half, to_half};

/// The float types that the transcendental functions take.
const SINGLES: Family = generic(&[F16, F32]);
const BIT_FIELDS: Family = generic(&[I8, U8, I16, U16, I32, U32]);
const BIT_POSITION: Parameter = of(Pattern::SignedComponent);
pub(super) const SIGNED_T: Parameter = of(Pattern::Signed);
const MATRICES: Family = Family(Contents::FLOATS, Shapes::Matrices);
const SQUARES: Family = Family(Contents::FLOATS, Shapes::Squares);

const SHADER5: Gate = Gate::since(400, 310).or(&[ARB_gpu_shader5]);
const FMA: Gate = Gate::since(400, 320).or(&[
    ARB_gpu_shader5,
    ARB_gpu_shader_fp64,
    EXT_gpu_shader5,
    OES_gpu_shader5,
]);
const EXPONENT: Gate = Gate::since(400, 310).or(&[ARB_gpu_shader5, ARB_gpu_shader_fp64]);
const ENCODING: Gate = Gate::since(330, 300).or(&[ARB_shader_bit_encoding, ARB_gpu_shader5]);
const PACKING: Gate = Gate::since(400, 310).or(&[ARB_shading_language_packing, ARB_gpu_shader5]);
const PACKING_420: Gate = Gate::since(420, 300).or(&[ARB_shading_language_packing]);
const DOUBLES: Gate = Gate::desktop(400).or(&[ARB_gpu_shader_fp64]);

const fn unary(
    name: &'static str,
    family: Family,
    op: Glsl,
    fold: fn(&[f64]) -> f64,
) -> BuiltInFunction {
    row(name, family, &[T], T, glsl(op)).real(fold)
}

const fn relation(
    name: &'static str,
    family: Family,
    lowering: Lowering,
    op: BinaryOp,
) -> BuiltInFunction {
    row(name, family.vectors(), const { &[T, T] }, const { like(Bool) }, lowering)
        .folds(Fold::Operator(op))
}

pub(super) const fn bitcast(name: &'static str, from: Scalar, to: Scalar) -> BuiltInFunction {
    row(name, generic(&[from]), &[T], like(to), op(Op::Bitcast)).folds(Fold::Bitcast)
}

const fn pack(name: &'static str, size: u8, op: Glsl, quantize: fn(f64) -> i64) -> BuiltInFunction {
    row(name, generic(&[F32]).sizes(size, size), &[T], UINT, glsl(op)).folds(Fold::Pack(quantize))
}

const fn unpack(name: &'static str, size: u8, op: Glsl, expand: fn(u16) -> f64) -> BuiltInFunction {
    single(name, &[UINT], vector(F32, size), glsl(op)).folds(Fold::Unpack(expand))
}

fn normalized(value: f64, lowest: f64, scale: f64) -> i64 {
    (value.clamp(lowest, 1.0) * scale).round() as i64
}

fn smoothstep(x: &[f64]) -> f64 {
    let t = ((x[2] - x[0]) / (x[1] - x[0])).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// A mask of `count` bits from `offset` on, within a word.
fn field(offset: i128, count: i128) -> i128 {
    ((1 << count.clamp(0, 32)) - 1) << offset.clamp(0, 32)
}

fn extract_unsigned(x: &[i128]) -> i128 {
    (x[0] & field(x[1], x[2])) >> x[1].clamp(0, 32)
}

fn extract_signed(x: &[i128]) -> i128 {
    let sign = (field(0, x[2]) + 1) / 2;
    (extract_unsigned(x) ^ sign) - sign
}

fn insert(x: &[i128]) -> i128 {
    x[0] & !field(x[2], x[3]) | x[1] << x[2].clamp(0, 32) & field(x[2], x[3])
}

pub(super) fn most_significant_bit(x: &[i128]) -> i128 {
    (if x[0] < 0 { !x[0] } else { x[0] }).checked_ilog2().map_or(-1, i128::from)
}

pub(super) const TRANSPOSE: BuiltInFunction =
    row("transpose", MATRICES, &[T], of(Pattern::Transposed), op(Op::Transpose))
        .folds(Fold::Transpose);

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    unary("radians", SINGLES, Glsl::Radians, |x| x[0].to_radians()),
    unary("degrees", SINGLES, Glsl::Degrees, |x| x[0].to_degrees()),
    unary("sin", SINGLES, Glsl::Sin, |x| x[0].sin()),
    unary("cos", SINGLES, Glsl::Cos, |x| x[0].cos()),
    unary("tan", SINGLES, Glsl::Tan, |x| x[0].tan()),
    unary("asin", SINGLES, Glsl::Asin, |x| x[0].asin()),
    unary("acos", SINGLES, Glsl::Acos, |x| x[0].acos()),
    unary("atan", SINGLES, Glsl::Atan, |x| x[0].atan()),
    row("atan", SINGLES, &[T, T], T, glsl(Glsl::Atan2)).real(|x| x[0].atan2(x[1])),
    unary("sinh", SINGLES, Glsl::Sinh, |x| x[0].sinh()),
    unary("cosh", SINGLES, Glsl::Cosh, |x| x[0].cosh()),
    unary("tanh", SINGLES, Glsl::Tanh, |x| x[0].tanh()),
    unary("asinh", SINGLES, Glsl::Asinh, |x| x[0].asinh()),
    unary("acosh", SINGLES, Glsl::Acosh, |x| x[0].acosh()),
    unary("atanh", SINGLES, Glsl::Atanh, |x| x[0].atanh()),

    row("pow", SINGLES, &[T, T], T, glsl(Glsl::Pow)).real(|x| x[0].powf(x[1])),
    unary("exp", SINGLES, Glsl::Exp, |x| x[0].exp()),
    unary("log", SINGLES, Glsl::Log, |x| x[0].ln()),
    unary("exp2", SINGLES, Glsl::Exp2, |x| x[0].exp2()),
    unary("log2", SINGLES, Glsl::Log2, |x| x[0].log2()),
    unary("sqrt", FLOATS, Glsl::Sqrt, |x| x[0].sqrt()),
    unary("inversesqrt", FLOATS, Glsl::InverseSqrt, |x| x[0].sqrt().recip()),

    unary("abs", FLOATS, Glsl::FAbs, |x| x[0].abs()),
    row("abs", SIGNED, &[T], T, glsl(Glsl::SAbs)).integer(|x| x[0].abs()),
    unary("sign", FLOATS, Glsl::FSign, |x| if x[0] == 0.0 { 0.0 } else { x[0].signum() }),
    row("sign", SIGNED, &[T], T, glsl(Glsl::SSign)).integer(|x| x[0].signum()),
    unary("floor", FLOATS, Glsl::Floor, |x| x[0].floor()),
    unary("trunc", FLOATS, Glsl::Trunc, |x| x[0].trunc()),
    unary("round", FLOATS, Glsl::Round, |x| x[0].round()),
    unary("roundEven", FLOATS, Glsl::RoundEven, |x| x[0].round_ties_even()),
    unary("ceil", FLOATS, Glsl::Ceil, |x| x[0].ceil()),
    unary("fract", FLOATS, Glsl::Fract, |x| x[0] - x[0].floor()),
    row("mod", FLOATS, &[T, SPREAD], T, op(Op::FMod)).real(|x| x[0] - x[1] * (x[0] / x[1]).floor()),
    row("modf", FLOATS, &[T, T.out()], T, Lowering::Pair(Instruction::Glsl(Glsl::ModfStruct))),
    row("min", FLOATS, &[T, SPREAD], T, glsl(Glsl::FMin)).real(|x| x[0].min(x[1])),
    row("min", INTEGERS, &[T, SPREAD], T, glsl_by_sign(Glsl::SMin, Glsl::UMin))
        .integer(|x| x[0].min(x[1])),
    row("max", FLOATS, &[T, SPREAD], T, glsl(Glsl::FMax)).real(|x| x[0].max(x[1])),
    row("max", INTEGERS, &[T, SPREAD], T, glsl_by_sign(Glsl::SMax, Glsl::UMax))
        .integer(|x| x[0].max(x[1])),
    row("clamp", FLOATS, &[T, SPREAD, SPREAD], T, glsl(Glsl::FClamp))
        .real(|x| x[0].max(x[1]).min(x[2])),
    row("clamp", INTEGERS, &[T, SPREAD, SPREAD], T, glsl_by_sign(Glsl::SClamp, Glsl::UClamp))
        .integer(|x| x[0].max(x[1]).min(x[2])),
    row("mix", FLOATS, &[T, T, SPREAD], T, glsl(Glsl::FMix))
        .real(|x| x[0] * (1.0 - x[2]) + x[1] * x[2]),
    row("mix", FLOATS, &[T, T, like(Bool)], T, Lowering::Select).folds(Fold::Select),
    row("mix", DISCRETE, &[T, T, like(Bool)], T, Lowering::Select).folds(Fold::Select)
        .when(Gate::since(450, 310).or(&[EXT_shader_integer_mix])),
    row("step", FLOATS, &[SPREAD, T], T, glsl(Glsl::Step))
        .real(|x| if x[1] < x[0] { 0.0 } else { 1.0 }),
    row("smoothstep", FLOATS, &[SPREAD, SPREAD, T], T, glsl(Glsl::SmoothStep)).real(smoothstep),
    row("isnan", FLOATS, &[T], like(Bool), op(Op::IsNan)).real(|x| x[0].is_nan().into()),
    row("isinf", FLOATS, &[T], like(Bool), op(Op::IsInf)).real(|x| x[0].is_infinite().into()),
    bitcast("floatBitsToInt", F32, I32).when(ENCODING),
    bitcast("floatBitsToUint", F32, U32).when(ENCODING),
    bitcast("intBitsToFloat", I32, F32).when(ENCODING),
    bitcast("uintBitsToFloat", U32, F32).when(ENCODING),
    row("fma", FLOATS, &[T, T, T], T, glsl(Glsl::Fma)).real(|x| x[0].mul_add(x[1], x[2])).when(FMA),
    row("frexp", FLOATS, &[T, like(I32).out()], T,
        Lowering::Pair(Instruction::Glsl(Glsl::FrexpStruct)))
        .highp().when(EXPONENT),
    row("ldexp", FLOATS, &[T, like(I32)], T, glsl(Glsl::Ldexp)).highp().when(EXPONENT)
        .real(|x| x[0] * (x[1] / 2.0).floor().exp2() * (x[1] / 2.0).ceil().exp2()),

    pack("packUnorm2x16", 2, Glsl::PackUnorm2x16, |x| normalized(x, 0.0, 65535.0)).when(PACKING),
    pack("packSnorm2x16", 2, Glsl::PackSnorm2x16, |x| normalized(x, -1.0, 32767.0))
        .when(PACKING_420),
    pack("packUnorm4x8", 4, Glsl::PackUnorm4x8, |x| normalized(x, 0.0, 255.0)).when(PACKING),
    pack("packSnorm4x8", 4, Glsl::PackSnorm4x8, |x| normalized(x, -1.0, 127.0)).when(PACKING),
    pack("packHalf2x16", 2, Glsl::PackHalf2x16, |x| to_half(x).into()).when(PACKING_420),
    unpack("unpackUnorm2x16", 2, Glsl::UnpackUnorm2x16, |x| f64::from(x) / 65535.0).when(PACKING),
    unpack("unpackSnorm2x16", 2, Glsl::UnpackSnorm2x16,
        |x| (f64::from(x as i16) / 32767.0).max(-1.0)).when(PACKING_420),
    unpack("unpackUnorm4x8", 4, Glsl::UnpackUnorm4x8, |x| f64::from(x) / 255.0).when(PACKING),
    unpack("unpackSnorm4x8", 4, Glsl::UnpackSnorm4x8, |x| (f64::from(x as i8) / 127.0).max(-1.0))
        .when(PACKING),
    unpack("unpackHalf2x16", 2, Glsl::UnpackHalf2x16, from_half).when(PACKING_420),
    single("packDouble2x32", &[UVEC2], scalar(F64), glsl(Glsl::PackDouble2x32)).folds(Fold::Bitcast)
        .when(DOUBLES),
    single("unpackDouble2x32", &[scalar(F64)], UVEC2, glsl(Glsl::UnpackDouble2x32))
        .folds(Fold::Bitcast).when(DOUBLES),

    row("length", FLOATS, &[T], COMPONENT, glsl(Glsl::Length)).whole(geometry::length),
    row("distance", FLOATS, &[T, T], COMPONENT, glsl(Glsl::Distance)).whole(geometry::distance),
    row("dot", FLOATS, &[T, T], COMPONENT, Lowering::Dot).whole(geometry::dot),
    row("cross", FLOATS.sizes(3, 3), &[T, T], T, glsl(Glsl::Cross)).whole(geometry::cross),
    row("normalize", FLOATS, &[T], T, glsl(Glsl::Normalize)).whole(geometry::normalize),
    row("faceforward", FLOATS, &[T, T, T], T, glsl(Glsl::FaceForward)).whole(geometry::faceforward),
    row("reflect", FLOATS, &[T, T], T, glsl(Glsl::Reflect)).whole(geometry::reflect),
    row("refract", FLOATS, &[T, T, COMPONENT], T, glsl(Glsl::Refract)).whole(geometry::refract),

    row("matrixCompMult", MATRICES, &[T, T], T, Lowering::MatrixCompMult).real(|x| x[0] * x[1]),
    row("outerProduct", MATRICES, &[of(Pattern::Column), of(Pattern::Row)], T, op(Op::OuterProduct))
        .whole(geometry::outer_product),
    TRANSPOSE,
    row("determinant", SQUARES, &[T], COMPONENT, glsl(Glsl::Determinant))
        .whole(geometry::determinant).when(Gate::since(150, 300)),
    row("inverse", SQUARES, &[T], T, glsl(Glsl::MatrixInverse)).whole(geometry::inverse),

    relation("lessThan", NUMBERS, ops(Op::FOrdLessThan, Op::SLessThan, Op::ULessThan, Op::Nop),
        BinaryOp::Less),
    relation("lessThanEqual", NUMBERS,
        ops(Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual, Op::Nop),
        BinaryOp::LessEqual),
    relation("greaterThan", NUMBERS,
        ops(Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan, Op::Nop), BinaryOp::Greater),
    relation("greaterThanEqual", NUMBERS,
        ops(Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual, Op::Nop),
        BinaryOp::GreaterEqual),
    relation("equal", ANY, ops(Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual),
        BinaryOp::Equal),
    relation("notEqual", ANY,
        ops(Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual),
        BinaryOp::NotEqual),
    row("any", BOOLS.vectors(), &[T], BOOL, op(Op::Any)).whole(|v| vec![v[0].iter().sum()]),
    row("all", BOOLS.vectors(), &[T], BOOL, op(Op::All)).whole(|v| vec![v[0].iter().product()]),
    row("not", BOOLS.vectors(), &[T], T, op(Op::LogicalNot)).integer(|x| x[0] ^ 1),

    row("uaddCarry", generic(&[U32]), &[T, T, T.out()], T,
        Lowering::Pair(Instruction::Core(Op::IAddCarry)))
        .highp().when(SHADER5),
    row("usubBorrow", generic(&[U32]), &[T, T, T.out()], T,
        Lowering::Pair(Instruction::Core(Op::ISubBorrow)))
        .highp().when(SHADER5),
    row("umulExtended", generic(&[U32]), &[T, T, T.out(), T.out()], VOID,
        Lowering::Pair(Instruction::Core(Op::UMulExtended))).when(SHADER5),
    row("imulExtended", generic(&[I32]), &[T, T, T.out(), T.out()], VOID,
        Lowering::Pair(Instruction::Core(Op::SMulExtended))).when(SHADER5),
    row("bitfieldExtract", generic(&[I8, I16, I32]), &[T, BIT_POSITION, BIT_POSITION], T,
        op(Op::BitFieldSExtract))
        .integer(extract_signed).resized(Resizing::Value).when(SHADER5),
    row("bitfieldExtract", generic(&[U8, U16, U32]), &[T, BIT_POSITION, BIT_POSITION], T,
        op(Op::BitFieldUExtract))
        .integer(extract_unsigned).resized(Resizing::Value).when(SHADER5),
    row("bitfieldInsert", BIT_FIELDS, &[T, T, BIT_POSITION, BIT_POSITION], T,
        op(Op::BitFieldInsert))
        .integer(insert).resized(Resizing::Value).when(SHADER5),
    row("bitfieldReverse", BIT_FIELDS, &[T], T, op(Op::BitReverse))
        .integer(|x| (x[0] as u32).reverse_bits().into()).resized(Resizing::HighBits).highp()
        .when(SHADER5),
    row("bitCount", BIT_FIELDS, &[T], SIGNED_T, op(Op::BitCount))
        .integer(|x| (x[0] as u32).count_ones().into()).resized(Resizing::LowBits).when(SHADER5),
    row("findLSB", BIT_FIELDS, &[T], SIGNED_T, glsl(Glsl::FindILsb))
        .integer(|x| if x[0] == 0 { -1 } else { x[0].trailing_zeros().into() })
        .resized(Resizing::Value).when(SHADER5),
    row("findMSB", BIT_FIELDS, &[T], SIGNED_T, glsl_by_sign(Glsl::FindSMsb, Glsl::FindUMsb))
        .integer(most_significant_bit).resized(Resizing::Value).when(SHADER5),
];

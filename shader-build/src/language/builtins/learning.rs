//! The functions of the machine-learning extensions: small floats, tensors and their addressing, and more of
//! cooperative matrices and vectors.

use super::math::bitcast;
use super::row::*;
use crate::language::encodings::BFLOAT16_DOT;
use crate::language::needs::{Newer, cooperative_matrix2, cooperative_vectors, newer};

/// The core functions that also take cooperative vectors.
pub(crate) const ON_COOPERATIVE_VECTORS: [&str; 9] =
    ["fma", "exp", "log", "tanh", "atan", "min", "max", "clamp", "step"];

const MATRICES: Gate = Gate::extension(&[NV_cooperative_matrix2]);
const VECTORS: Gate = Gate::extension(&[NV_cooperative_vector]);
const FLOAT8: Gate = Gate::extension(&[EXT_float_e5m2, EXT_float_e4m3]);
const EXTRACTION: Need = newer(Newer::BitcastExtractEXT).of(needs::MICROSCALING);
const ADDRESSING: &[Need] = &[cooperative_matrix2(Capability::CooperativeMatrixTensorAddressingNV)];
const TRAINING: &[Need] = &[cooperative_vectors(Capability::CooperativeVectorTrainingNV)];

const MATRIX: Parameter = of(Pattern::Any(Kind::CooperativeMatrix));
const VECTOR: Parameter = of(Pattern::Any(Kind::CooperativeVector));
const LAYOUT: Parameter = of(Pattern::Any(Kind::TensorLayout));
const VIEW: Parameter = of(Pattern::Any(Kind::TensorView));
const FUNCTION: Parameter = of(Pattern::Any(Kind::Function));
const MEMORY: Parameter = of(Pattern::Any(Kind::Array)).by(Passing::Memory);
const LOADED: Parameter = MATRIX.by(Passing::InOut);
const EACH: Parameter = of(Pattern::PerDimension(1));
const REST: Parameter = of(Pattern::Rest);
const ENUM: Parameter = INT.by(Passing::Constant);
const SIZE: Parameter = UINT.by(Passing::Constant);
const FLAG: Parameter = BOOL.by(Passing::Constant);

const fn gate_of(scalar: Scalar) -> Gate {
    scalar.encoding().expect("it is a small float").gate
}

const fn to_bits(name: &'static str, float: Scalar, integer: Scalar) -> BuiltInFunction {
    bitcast(name, float, integer).when(gate_of(float))
}

/// The small float is the `T`, so that a shader need not be able to compute with the integer.
const fn from_bits(name: &'static str, from: &'static [Parameter], to: Scalar) -> BuiltInFunction {
    row(name, generic(&[to]), from, T, op(Op::Bitcast)).folds(Fold::Bitcast).when(gate_of(to))
}

/// The same bits in another number of components.
const fn regroup(
    name: &'static str,
    float: Scalar,
    from: &'static [Parameter],
    to: Parameter,
) -> BuiltInFunction {
    single(name, from, to, op(Op::Bitcast)).when(gate_of(float))
}

const fn long(scalar: Scalar, length: u32) -> Parameter {
    of(Pattern::Long(scalar, length))
}

const fn extract(name: &'static str, float: Scalar) -> BuiltInFunction {
    let lowering = Lowering::Direct([Instruction::Newer(4195); 4]);
    row(name, generic(&[float]), const { &[like(U8), UINT] }, T, lowering)
        .when(gate_of(float))
        .needs(&[EXTRACTION])
}

const fn saturate(parameters: &'static [Parameter]) -> BuiltInFunction {
    let lowering = Lowering::Learning(Learning::Saturate);
    row("saturatedConvertEXT", generic(&[E5M2, E4M3]), parameters, VOID, lowering).when(FLOAT8)
}

/// A copy of a tensor layout or view with some of its numbers set.
const fn setter(name: &'static str, parameters: &'static [Parameter], with: Op) -> BuiltInFunction {
    single(name, parameters, of(Pattern::Argument(0)), op(with)).when(MATRICES)
}

const fn on_matrix(
    name: &'static str,
    parameters: &'static [Parameter],
    how: Learning,
) -> BuiltInFunction {
    single(name, parameters, VOID, Lowering::Learning(how)).when(MATRICES)
}

const fn on_vector(
    name: &'static str,
    parameters: &'static [Parameter],
    how: Learning,
) -> BuiltInFunction {
    on_matrix(name, parameters, how).when(VECTORS)
}

const fn load(parameters: &'static [Parameter]) -> BuiltInFunction {
    on_matrix("coopMatLoadTensorNV", parameters, Learning::LoadTensor).needs(ADDRESSING)
}

const MAINTENANCE: Gate = Gate::extension(&[EXT_cooperative_matrix_maintenance1]);
const VENDORS_MATRICES: Gate =
    Gate::extension(&[NV_cooperative_matrix]).only(Stages::of(&[Stage::Compute]));
const VENDORS: Parameter = of(Pattern::Any(Kind::VendorsMatrix));
const ARRAY: Parameter = of(Pattern::Any(Kind::Array));
const TENSOR: Parameter = of(Pattern::Any(Kind::StorageTensor));
const ELEMENTS: Parameter = of(Pattern::Any(Kind::Value));

const fn maintenance(which: Capability) -> Need {
    capability(which).of(needs::MATRIX_MAINTENANCE)
}

const fn convert(
    name: &'static str,
    parameters: &'static [Parameter],
    with: Op,
) -> BuiltInFunction {
    const NEED: Need = capability(Capability::CooperativeMatrixConversionQCOM)
        .of("SPV_QCOM_cooperative_matrix_conversion");
    on_matrix(name, parameters, Learning::Regroup(with))
        .when(Gate::extension(&[QCOM_cooperative_matrix_conversion]))
        .needs(&[NEED])
}

const fn on_tensor(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
    with: Op,
) -> BuiltInFunction {
    single(name, parameters, result, Lowering::Tensor(with)).when(Gate::extension(&[ARM_tensors]))
}

const DECODES_VECTORS: Gate = Gate::extension(&[NV_cooperative_matrix_decode_vector]);

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    row("dot", generic(&[BF16]).vectors(), &[T, T], COMPONENT, op(Op::Dot)).when(gate_of(BF16))
        .needs(&[BFLOAT16_DOT]),
    row("dot", scalars(&[BF16]), &[T, T], T, Lowering::Dot).when(gate_of(BF16)),
    to_bits("bfloat16BitsToIntEXT", BF16, I16),
    to_bits("bfloat16BitsToUintEXT", BF16, U16),
    to_bits("floate5m2BitsToIntEXT", E5M2, I8),
    to_bits("floate5m2BitsToUintEXT", E5M2, U8),
    to_bits("floate4m3BitsToIntEXT", E4M3, I8),
    to_bits("floate4m3BitsToUintEXT", E4M3, U8),
    to_bits("floatue8m0BitsToIntEXT", UE8M0, I8),
    to_bits("floatue8m0BitsToUintEXT", UE8M0, U8),
    to_bits("floatmxint8BitsToIntEXT", MXInt8, I8),
    to_bits("floatmxint8BitsToUintEXT", MXInt8, U8),
    from_bits("intBitsToBFloat16EXT", &[like(I16)], BF16),
    from_bits("uintBitsToBFloat16EXT", &[like(U16)], BF16),
    from_bits("intBitsToFloate5m2EXT", &[like(I8)], E5M2),
    from_bits("uintBitsToFloate5m2EXT", &[like(U8)], E5M2),
    from_bits("intBitsToFloate4m3EXT", &[like(I8)], E4M3),
    from_bits("uintBitsToFloate4m3EXT", &[like(U8)], E4M3),
    from_bits("intBitsToFloatue8m0EXT", &[like(I8)], UE8M0),
    from_bits("uintBitsToFloatue8m0EXT", &[like(U8)], UE8M0),
    from_bits("intBitsToFloatmxint8EXT", &[like(I8)], MXInt8),
    from_bits("uintBitsToFloatmxint8EXT", &[like(U8)], MXInt8),
    saturate(&[T.out(), like(F16)]),
    saturate(&[T.out(), like(BF16)]),
    saturate(&[T.out(), like(F32)]),
    saturate(&[T.out(), like(F64)]),
    on_matrix("saturatedConvertEXT", &[MATRIX.out(), MATRIX], Learning::Saturate).when(FLOAT8),

    extract("bitcastExtractfe2m1EXT", E2M1),
    extract("bitcastExtractfe3m2EXT", E3M2),
    extract("bitcastExtractfe2m3EXT", E2M3),
    regroup("packFloat2xfe2m1EXT", E2M1, &[vector(E2M1, 2)], scalar(U8)),
    regroup("packFloat4xfe2m1EXT", E2M1, &[vector(E2M1, 4)], scalar(U16)),
    regroup("packFloat8xfe2m1EXT", E2M1, &[long(E2M1, 8)], UINT),
    regroup("packFloat16xfe2m1EXT", E2M1, &[long(E2M1, 16)], UVEC2),
    regroup("unpackFloat2xfe2m1EXT", E2M1, &[scalar(U8)], vector(E2M1, 2)),
    regroup("unpackFloat4xfe2m1EXT", E2M1, &[scalar(U16)], vector(E2M1, 4)),
    regroup("unpackFloat8xfe2m1EXT", E2M1, &[UINT], long(E2M1, 8)),
    regroup("unpackFloat16xfe2m1EXT", E2M1, &[UVEC2], long(E2M1, 16)),
    regroup("packFloat4xfe3m2EXT", E3M2, &[vector(E3M2, 4)], vector(U8, 3)),
    regroup("packFloat8xfe3m2EXT", E3M2, &[long(E3M2, 8)], vector(U16, 3)),
    regroup("packFloat16xfe3m2EXT", E3M2, &[long(E3M2, 16)], vector(U32, 3)),
    regroup("unpackFloat4xfe3m2EXT", E3M2, &[vector(U8, 3)], vector(E3M2, 4)),
    regroup("unpackFloat8xfe3m2EXT", E3M2, &[vector(U16, 3)], long(E3M2, 8)),
    regroup("unpackFloat16xfe3m2EXT", E3M2, &[vector(U32, 3)], long(E3M2, 16)),
    regroup("packFloat4xfe2m3EXT", E2M3, &[vector(E2M3, 4)], vector(U8, 3)),
    regroup("packFloat8xfe2m3EXT", E2M3, &[long(E2M3, 8)], vector(U16, 3)),
    regroup("packFloat16xfe2m3EXT", E2M3, &[long(E2M3, 16)], vector(U32, 3)),
    regroup("unpackFloat4xfe2m3EXT", E2M3, &[vector(U8, 3)], vector(E2M3, 4)),
    regroup("unpackFloat8xfe2m3EXT", E2M3, &[vector(U16, 3)], long(E2M3, 8)),
    regroup("unpackFloat16xfe2m3EXT", E2M3, &[vector(U32, 3)], long(E2M3, 16)),

    on_matrix("createTensorLayoutNV", &[REST], Learning::CreateTensor { is_view: false }),
    on_matrix("createTensorViewNV", &[REST], Learning::CreateTensor { is_view: true }),
    setter("setTensorLayoutBlockSizeNV", &[LAYOUT, EACH], Op::TensorLayoutSetBlockSizeNV),
    setter("setTensorLayoutDimensionNV", &[LAYOUT, EACH], Op::TensorLayoutSetDimensionNV),
    setter("setTensorLayoutStrideNV", &[LAYOUT, EACH], Op::TensorLayoutSetStrideNV),
    setter("sliceTensorLayoutNV", &[LAYOUT, of(Pattern::PerDimension(2))], Op::TensorLayoutSliceNV),
    setter("setTensorLayoutClampValueNV", &[LAYOUT, UINT], Op::TensorLayoutSetClampValueNV),
    setter("setTensorViewDimensionsNV", &[VIEW, EACH], Op::TensorViewSetDimensionNV),
    setter("setTensorViewStrideNV", &[VIEW, EACH], Op::TensorViewSetStrideNV),
    setter("setTensorViewClipNV", &[VIEW, UINT, UINT, UINT, UINT], Op::TensorViewSetClipNV),
    load(&[LOADED, MEMORY, POSITION, LAYOUT, FUNCTION]).optional(1),
    load(&[LOADED, MEMORY, POSITION, LAYOUT, VIEW, FUNCTION]).optional(1),
    load(&[LOADED, MEMORY, POSITION, LAYOUT, FUNCTION, FUNCTION]).when(DECODES_VECTORS),
    load(&[LOADED, MEMORY, POSITION, LAYOUT, VIEW, FUNCTION, FUNCTION]).when(DECODES_VECTORS),
    on_matrix("coopMatStoreTensorNV", &[MATRIX, MEMORY, POSITION, LAYOUT, VIEW], Learning::StoreTensor)
        .optional(1).needs(ADDRESSING),
    on_matrix("coopMatReduceNV", &[MATRIX.out(), MATRIX, ORDER, FUNCTION], Learning::Reduce)
        .needs(&[cooperative_matrix2(Capability::CooperativeMatrixReductionsNV)]),
    on_matrix("coopMatPerElementNV", &[MATRIX.out(), MATRIX, FUNCTION, REST], Learning::PerElement)
        .needs(&[cooperative_matrix2(Capability::CooperativeMatrixPerElementOperationsNV)]),
    on_matrix("coopMatTransposeNV", &[MATRIX.out(), MATRIX], Learning::Transpose)
        .needs(&[cooperative_matrix2(Capability::CooperativeMatrixConversionsNV)]),
    on_matrix("coopMatReduceEXT", &[MATRIX.out(), MATRIX, ORDER, FUNCTION], Learning::Reduce)
        .when(MAINTENANCE).needs(&[maintenance(Capability::CooperativeMatrixReductionsNV)]),
    on_matrix("coopMatPerElementEXT", &[MATRIX.out(), MATRIX, FUNCTION, REST], Learning::PerElement)
        .when(MAINTENANCE)
        .needs(&[maintenance(Capability::CooperativeMatrixPerElementOperationsNV)]),
    on_matrix("coopMatTransposeEXT", &[MATRIX.out(), MATRIX], Learning::TransposingConversion)
        .when(MAINTENANCE),
    single("coopMatGetCoordinateEXT", &[MATRIX, UINT], UVEC2,
        Lowering::Direct([Instruction::Newer(5363); 4])).when(MAINTENANCE)
        .needs(&[newer(Newer::CooperativeMatrixGetCoordinateEXT).of(needs::MATRIX_MAINTENANCE)]),

    single("coopMatLoadNV", &[VENDORS.out(), MEMORY, POSITION, UINT, FLAG], VOID,
        Lowering::CooperativeLoad).when(VENDORS_MATRICES),
    single("coopMatStoreNV", &[VENDORS, MEMORY, POSITION, UINT, FLAG], VOID,
        Lowering::CooperativeStore).when(VENDORS_MATRICES),
    single("coopMatMulAddNV", &[VENDORS; 3], of(Pattern::Argument(2)), Lowering::CooperativeMulAdd)
        .when(VENDORS_MATRICES),

    convert("bitcastQCOM", &[ARRAY, ARRAY.out()], Op::BitCastArrayQCOM),
    convert("extractSubArrayQCOM", &[ARRAY, INT, ARRAY.out()], Op::ExtractSubArrayQCOM),
    convert("extractSubArrayQCOM", &[ARRAY, UINT, ARRAY.out()], Op::ExtractSubArrayQCOM),
    convert("vectorToCoopmatQCOM", &[ARRAY, MATRIX.out()], Op::CompositeConstructCoopMatQCOM),
    convert("coopmatToVectorQCOM", &[MATRIX, ARRAY.out()], Op::CompositeExtractCoopMatQCOM),

    on_tensor("tensorReadARM", &[TENSOR, ARRAY, ELEMENTS.out()], VOID, Op::TensorReadARM),
    on_tensor("tensorReadARM", &[TENSOR, ARRAY, ELEMENTS.out(), UINT.by(Passing::Literal), REST],
        VOID, Op::TensorReadARM),
    on_tensor("tensorWriteARM", &[TENSOR, ARRAY, ELEMENTS, UINT.by(Passing::Literal)], VOID,
        Op::TensorWriteARM).optional(1),
    on_tensor("tensorSizeARM", &[TENSOR, SIZE], UINT, Op::TensorQuerySizeARM).highp(),

    on_vector("coopVecLoadNV", &[VECTOR.out(), MEMORY, POSITION], Learning::LoadVector),
    on_vector("coopVecStoreNV", &[VECTOR, MEMORY, POSITION], Learning::StoreVector),
    on_vector("coopVecMatMulNV",
        &[VECTOR.out(), VECTOR, ENUM, MEMORY, POSITION, ENUM, SIZE, SIZE, ENUM, FLAG, UINT],
        Learning::VectorProduct(Op::CooperativeVectorMatrixMulNV)),
    on_vector("coopVecMatMulAddNV",
        &[VECTOR.out(), VECTOR, ENUM, MEMORY, POSITION, ENUM, MEMORY, POSITION, ENUM, SIZE, SIZE, ENUM,
            FLAG, UINT],
        Learning::VectorProduct(Op::CooperativeVectorMatrixMulAddNV)),
    on_vector("coopVecOuterProductAccumulateNV", &[VECTOR, VECTOR, MEMORY, POSITION, UINT, ENUM, ENUM],
        Learning::AccumulateProduct).needs(TRAINING),
    on_vector("coopVecReduceSumAccumulateNV", &[VECTOR, MEMORY, POSITION], Learning::AccumulateSum)
        .needs(TRAINING),
];

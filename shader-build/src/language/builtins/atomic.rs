//! Atomic functions on memory and on images.

use super::row::*;
use super::texture::{IMAGE_AT, IMAGES, TEXELS};

const MEMORY: Parameter = T.by(Passing::Memory);
const ATOMICS: Gate =
    Gate::since(430, 310).or(&[ARB_shader_storage_buffer_object, ARB_compute_shader]);
const IMAGE_ATOMICS: Gate =
    Gate::since(420, 320).or(&[ARB_shader_image_load_store, OES_shader_image_atomic]);
const SCOPES: Gate = Gate::extension(&[KHR_memory_scope_semantics]);
const NUMERIC: Family = scalars(&[I32, U32, I64, U64, F16, F32, F64]);
const INTEGRAL: Family = scalars(&[I32, U32, I64, U64]);

const ADD: Lowering = Lowering::Atomic([Op::AtomicFAddEXT, Op::AtomicIAdd, Op::AtomicIAdd]);
const MIN: Lowering = Lowering::Atomic([Op::AtomicFMinEXT, Op::AtomicSMin, Op::AtomicUMin]);
const MAX: Lowering = Lowering::Atomic([Op::AtomicFMaxEXT, Op::AtomicSMax, Op::AtomicUMax]);

const fn same(op: Op) -> Lowering {
    Lowering::Atomic([op; 3])
}

const fn on_memory(name: &'static str, family: Family, lowering: Lowering) -> BuiltInFunction {
    row(name, family, &[MEMORY, T, ORDER, ORDER, ORDER], T, lowering)
        .optional(3)
        .highp()
        .when(ATOMICS)
}

const fn on_image(name: &'static str, family: Family, lowering: Lowering) -> BuiltInFunction {
    row(name, family, &[IMAGE_AT, T, ORDER, ORDER, ORDER], T, lowering)
        .optional(3)
        .highp()
        .when(IMAGE_ATOMICS)
}

/// On two or four halves at once, with no scope. An image of floats holds them in a format such as `rg16f`.
const fn on_halves(row: BuiltInFunction, size: u8) -> BuiltInFunction {
    let parameters = row.parameters.split_at(2).0;
    BuiltInFunction { family: scalars(&[F16]).sizes(size, size), parameters, optional: 0, ..row }
        .when(Gate::extension(&[NV_shader_atomic_fp16_vector]))
}

#[rustfmt::skip]
const NUMERIC_ROWS: [BuiltInFunction; 8] = [
    on_memory("atomicAdd", NUMERIC, ADD),
    on_memory("atomicMin", NUMERIC, MIN),
    on_memory("atomicMax", NUMERIC, MAX),
    on_memory("atomicExchange", NUMERIC, same(Op::AtomicExchange)),
    on_image("imageAtomicAdd", TEXELS, ADD),
    on_image("imageAtomicMin", TEXELS, MIN),
    on_image("imageAtomicMax", TEXELS, MAX),
    on_image("imageAtomicExchange", TEXELS, same(Op::AtomicExchange)),
];

/// The functions that also take floats: each for scalars, for two halves and for four.
pub(super) const ON_NUMBERS: &[BuiltInFunction] = &{
    let mut rows = [NUMERIC_ROWS[0]; 3 * NUMERIC_ROWS.len()];
    let mut index = 0;
    while index < NUMERIC_ROWS.len() {
        rows[3 * index] = NUMERIC_ROWS[index];
        rows[3 * index + 1] = on_halves(NUMERIC_ROWS[index], 2);
        rows[3 * index + 2] = on_halves(NUMERIC_ROWS[index], 4);
        index += 1;
    }
    rows
};

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    on_memory("atomicAnd", INTEGRAL, same(Op::AtomicAnd)),
    on_memory("atomicOr", INTEGRAL, same(Op::AtomicOr)),
    on_memory("atomicXor", INTEGRAL, same(Op::AtomicXor)),
    row("atomicCompSwap", INTEGRAL, &[MEMORY, T, T, ORDER, ORDER, ORDER, ORDER, ORDER], T,
        same(Op::AtomicCompareExchange))
        .optional(5).highp().when(ATOMICS),
    row("atomicLoad", NUMERIC, &[MEMORY, ORDER, ORDER, ORDER], T, same(Op::AtomicLoad)).highp()
        .when(SCOPES),
    row("atomicStore", NUMERIC, &[MEMORY, T, ORDER, ORDER, ORDER], VOID, same(Op::AtomicStore))
        .when(SCOPES),

    on_image("imageAtomicAnd", INTEGRAL, same(Op::AtomicAnd)),
    on_image("imageAtomicOr", INTEGRAL, same(Op::AtomicOr)),
    on_image("imageAtomicXor", INTEGRAL, same(Op::AtomicXor)),
    row("imageAtomicCompSwap", INTEGRAL, &[IMAGE_AT, T, T, ORDER, ORDER, ORDER, ORDER, ORDER], T,
        same(Op::AtomicCompareExchange)).optional(5).highp().when(IMAGE_ATOMICS),
    row("imageAtomicLoad", TEXELS, &[IMAGE_AT, ORDER, ORDER, ORDER], T, same(Op::AtomicLoad))
        .highp().when(IMAGES),
    row("imageAtomicStore", TEXELS, &[IMAGE_AT, T, ORDER, ORDER, ORDER], VOID,
        same(Op::AtomicStore)).when(IMAGES),
];

const FLOAT_ADD: &str = "SPV_EXT_shader_atomic_float_add";
const FLOAT_MIN_MAX: &str = "SPV_EXT_shader_atomic_float_min_max";
const ADD_16: &[Need] = &[
    capability(Capability::AtomicFloat16AddEXT).of("SPV_EXT_shader_atomic_float16_add"),
    extension(FLOAT_ADD),
];
const ADD_32: &[Need] = &[capability(Capability::AtomicFloat32AddEXT).of(FLOAT_ADD)];
const ADD_64: &[Need] = &[capability(Capability::AtomicFloat64AddEXT).of(FLOAT_ADD)];
const MIN_MAX_16: &[Need] = &[capability(Capability::AtomicFloat16MinMaxEXT).of(FLOAT_MIN_MAX)];
const MIN_MAX_32: &[Need] = &[capability(Capability::AtomicFloat32MinMaxEXT).of(FLOAT_MIN_MAX)];
const MIN_MAX_64: &[Need] = &[capability(Capability::AtomicFloat64MinMaxEXT).of(FLOAT_MIN_MAX)];
const HALF_VECTORS: &[Need] =
    &[capability(Capability::AtomicFloat16VectorNV).of("SPV_NV_shader_atomic_fp16_vector")];
const INTEGERS_64: &[Need] = &[capability(Capability::Int64Atomics)];

/// What an atomic function needs for a type other than `int` and `uint`. `op` is its instruction
/// for floats.
pub(crate) fn atomic_needs(op: Op, ty: Type, on_image: bool) -> (Gate, &'static [Need]) {
    const INT64: Gate = Gate::extension(&[
        EXT_shader_atomic_int64,
        KHR_memory_scope_semantics,
        NV_shader_atomic_int64,
    ]);
    const FLOAT: Gate = Gate::extension(&[EXT_shader_atomic_float, EXT_shader_atomic_float2]);
    const FLOAT2: Gate = Gate::extension(&[EXT_shader_atomic_float2]);
    let Type::Vector(scalar, 1) = ty else { return (Gate::ALWAYS, HALF_VECTORS) };
    match (op, scalar) {
        (_, I64 | U64) if on_image => (Gate::ALWAYS, INTEGERS_64),
        (_, I64 | U64) => (INT64, INTEGERS_64),
        (Op::AtomicFAddEXT, F16) => (FLOAT2, ADD_16),
        (Op::AtomicFAddEXT, F32) => (FLOAT, ADD_32),
        (Op::AtomicFAddEXT, F64) => (FLOAT, ADD_64),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, F16) => (FLOAT2, MIN_MAX_16),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, F32) => (FLOAT2, MIN_MAX_32),
        (Op::AtomicFMinEXT | Op::AtomicFMaxEXT, F64) => (FLOAT2, MIN_MAX_64),
        (Op::AtomicExchange, F32) if on_image => (Gate::ALWAYS, &[]),
        (_, F16) => (FLOAT2, &[]),
        (_, F32 | F64) => (FLOAT, &[]),
        _ => (Gate::ALWAYS, &[]),
    }
}

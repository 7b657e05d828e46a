//! Which implicit conversions a dialect has, and how they rank.

use crate::language::Extension::{
    AMD_gpu_shader_half_float, AMD_gpu_shader_int16, ARB_gpu_shader5,
    EXT_shader_implicit_conversions,
};
use crate::language::Scalar::{Bool, F16, F32, F64, I8, I16, I32, U8, U16, U32};
use crate::language::builtins::SIZED_TYPES;
use crate::language::{Dialect, Scalar, Type};

fn scalar_converts(dialect: &Dialect, from: Scalar, to: Scalar) -> bool {
    if from.is_encoded() || to.is_encoded() {
        // A scale has the range of a `float`, but nothing takes it for a number unasked.
        let is_scale = from == Scalar::UE8M0;
        return from.is_encoded() && !is_scale && to.is_float() && to.width() > from.width().max(8);
    }
    let is_widening = match (from.is_float(), to.is_float()) {
        _ if matches!(from, Bool) || matches!(to, Bool) => false,
        (true, false) => false,
        (true, true) => from.width() < to.width(),
        (false, true) => from.width() <= to.width(),
        (false, false) => {
            from.width() < to.width()
                || from.width() == to.width() && from.is_signed() && !to.is_signed()
        }
    };
    let is_enabled = match (from, to) {
        (F16, _) => dialect.has(AMD_gpu_shader_half_float),
        (I16 | U16, _) => dialect.has(AMD_gpu_shader_int16),
        _ if from.width() < 32 => false,
        _ if dialect.version.es => dialect.has(EXT_shader_implicit_conversions),
        (I32, U32) => dialect.version.number >= 400 || dialect.has(ARB_gpu_shader5),
        _ => true,
    };
    is_widening && (is_enabled || SIZED_TYPES.is_provided(dialect))
}

/// Whether a value of one type can stand where the other is expected.
pub(crate) fn converts(dialect: &Dialect, from: Type, to: Type) -> bool {
    match (from, to) {
        (Type::Vector(a, m), Type::Vector(b, n)) => {
            m == n && (a as u8 == b as u8 || scalar_converts(dialect, a, b))
        }
        (Type::Long(a, m), Type::Long(b, n)) => {
            m == n && (a == b || !m.is_cooperative && scalar_converts(dialect, a, b))
        }
        (Type::Matrix(a, ..), Type::Matrix(b, ..)) => {
            from.with_scalar(b) == to && (a == b || scalar_converts(dialect, a, b))
        }
        // Whether a sampler compares is decided where it is combined with a texture.
        (Type::Sampler { .. }, Type::Sampler { .. }) => true,
        _ => from == to,
    }
}

/// Whether converting `from` to `a` is a better match than converting it to `b`.
pub(crate) fn is_better_conversion(from: Type, a: Type, b: Type) -> bool {
    let (Some(source), Some(first), Some(second)) = (from.scalar(), a.scalar(), b.scalar()) else {
        return from == a && from != b;
    };
    let rank = |to: Scalar| match (source, to) {
        _ if source == to => 0,
        (I8 | U8 | I16 | U16, I32) | (F16, F32) | (F32, F64) => 1,
        _ => 2,
    };
    rank(first) < rank(second)
        || rank(first) == rank(second)
            && first.is_float()
            && second.is_float()
            && first.width() < second.width()
}

//! Built-in functions that wgpu lacks or gets wrong on some platform, from ones that it has.

use crate::ir::BinaryOp::{
    Add, BitAnd, BitOr, Equal, Greater, Less, Multiply, ShiftLeft, ShiftRight, Subtract,
};
use crate::ir::{ExprId, Module, Scalar, Type, fold};
use crate::legalize::builder::{Builder, Call, rewrite_calls, scalar_of};

use super::matrices;

const SIGN_BIT: u64 = 1 << 31;
const EXPONENT_BITS: u64 = 0xff << 23;

pub(super) fn expand(module: &mut Module) {
    rewrite_calls(module, |builder, call| {
        let first = builder.ty(*call.arguments.first()?);
        let scalar = first.scalar()?;
        Some(match call.row.name {
            "inverse" => matrices::inverse(builder, call),
            "outerProduct" => matrices::outer_product(builder, call),
            "isnan" => is_nan(builder, call),
            "isinf" => is_infinite(builder, call),
            "modf" => split_fraction(builder, call),
            "frexp" if scalar != Scalar::F64 => split_exponent(builder, call),
            "uaddCarry" | "usubBorrow" => with_carry(builder, call),
            "umulExtended" | "imulExtended" => extended_product(builder, call),
            // naga gives these the type of their argument, where SPIR-V has another.
            "bitCount" | "findLSB" | "findMSB" if first != call.result => {
                let unsigned = builder.call_row(call.row, &call.arguments, first);
                builder.convert(unsigned, call.result)
            }
            "pack64" | "packInt2x32" | "packUint2x32" if scalar.width() == 32 => {
                join_halves(builder, call)
            }
            "unpack32" | "unpackInt2x32" | "unpackUint2x32" if scalar.width() == 64 => {
                split_halves(builder, call)
            }
            "normalize" if first.is_scalar() => builder.apply("sign", &call.arguments),
            "reflect" | "refract" | "faceforward" if first.is_scalar() => on_a_line(builder, call),
            _ => return None,
        })
    });
}

/// The bits of a value as a `float`, which is a NaN if the value is one.
fn float_bits(builder: &mut Builder<'_>, value: ExprId) -> ExprId {
    let float = builder.cast(value, Scalar::F32);
    builder.call("floatBitsToUint", &[float], builder.ty(value).with_scalar(Scalar::U32))
}

/// Compares bits, because a platform may take every comparison of floats to be ordered.
fn is_nan(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let bits = float_bits(builder, call.arguments[0]);
    let magnitude = builder.op_bits(bits, BitAnd, SIGN_BIT - 1);
    let infinity = builder.bits(builder.ty(bits), EXPONENT_BITS);
    builder.compare(magnitude, Greater, infinity)
}

fn is_infinite(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let value = call.arguments[0];
    if scalar_of(builder.ty(value)) == Scalar::F64 {
        let magnitude = builder.apply("abs", &[value]);
        let largest = builder.number(builder.ty(value), f64::MAX);
        return builder.compare(magnitude, Greater, largest);
    }
    let bits = float_bits(builder, value);
    let magnitude = builder.op_bits(bits, BitAnd, SIGN_BIT - 1);
    let infinity = builder.bits(builder.ty(bits), EXPONENT_BITS);
    builder.compare(magnitude, Equal, infinity)
}

/// `modf`. Comparing first keeps the fraction of an infinity at zero.
fn split_fraction(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let [value] = builder.hold_arguments(call);
    let whole = builder.apply("trunc", &[value]);
    let whole = builder.hold(whole);
    let store = builder.assign(call.arguments[1], whole);
    builder.run(store);
    let is_whole = builder.compare(value, Equal, whole);
    let zero = builder.bits(call.result, 0);
    let fraction = builder.op(value, Subtract, whole);
    builder.select(is_whole, zero, fraction)
}

/// `frexp`: gives the value the exponent of one half. A subnormal `float` counts as zero, as GLSL
/// allows.
fn split_exponent(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let bits = float_bits(builder, call.arguments[0]);
    let bits = builder.hold(bits);
    let ty = builder.ty(bits);
    let field = builder.op_bits(bits, BitAnd, EXPONENT_BITS);
    let zero = builder.bits(ty, 0);
    let is_zero = builder.compare(field, Equal, zero);
    let is_zero = builder.hold(is_zero);

    let biased = builder.op_bits(field, ShiftRight, 23);
    let exponent = builder.op_bits(biased, Subtract, 126);
    let exponent = builder.select(is_zero, zero, exponent);
    let exponent = builder.cast(exponent, Scalar::I32);
    let store = builder.assign(call.arguments[1], exponent);
    builder.run(store);

    let rest = builder.op_bits(bits, BitAnd, !EXPONENT_BITS & u64::from(u32::MAX));
    let halved = builder.op_bits(rest, BitOr, fold::from_real(Scalar::F32, 0.5));
    let signed_zero = builder.op_bits(bits, BitAnd, SIGN_BIT);
    let significand = builder.select(is_zero, signed_zero, halved);
    let significand = builder.call("uintBitsToFloat", &[significand], ty.with_scalar(Scalar::F32));
    builder.convert(significand, call.result)
}

/// A sum has wrapped if it is below an operand, and a difference if the first operand is below the
/// second.
fn with_carry(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let [a, b] = builder.hold_arguments(call);
    let is_sum = call.row.name == "uaddCarry";
    let result = builder.op(a, if is_sum { Add } else { Subtract }, b);
    let has_wrapped = builder.compare(if is_sum { result } else { a }, Less, b);
    let store = builder.assign(call.arguments[2], has_wrapped);
    builder.run(store);
    result
}

/// Long multiplication in digits of 16 bits. For signed operands, each negative one has added the
/// other to the high half.
fn extended_product(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let given = builder.ty(call.arguments[0]);
    let [a, b] = [0, 1].map(|index| {
        let unsigned = builder.cast(call.arguments[index], Scalar::U32);
        builder.hold(unsigned)
    });
    let [a_low, b_low] = [a, b].map(|it| builder.op_bits(it, BitAnd, 0xffff));
    let [a_high, b_high] = [a, b].map(|it| builder.op_bits(it, ShiftRight, 16));
    let lowest = builder.op(a_low, Multiply, b_low);
    let mut carry = builder.op_bits(lowest, ShiftRight, 16);
    let mut high = builder.op(a_high, Multiply, b_high);
    for (left, right) in [(a_high, b_low), (a_low, b_high)] {
        let product = builder.op(left, Multiply, right);
        let column = builder.op(product, Add, carry);
        let column = builder.hold(column);
        let overflow = builder.op_bits(column, ShiftRight, 16);
        high = builder.op(high, Add, overflow);
        carry = builder.op_bits(column, BitAnd, 0xffff);
    }
    if scalar_of(given).is_signed() {
        for (negative, other) in [(a, b), (b, a)] {
            let sign = builder.op_bits(negative, ShiftRight, 31);
            let excess = builder.op(sign, Multiply, other);
            high = builder.op(high, Subtract, excess);
        }
    }
    let high = builder.convert(high, given);
    let store = builder.assign(call.arguments[2], high);
    builder.run(store);
    let low = builder.op(a, Multiply, b);
    let low = builder.convert(low, given);
    builder.assign(call.arguments[3], low)
}

/// naga's D3D12 has no cast between a 64-bit integer and its halves.
fn join_halves(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let halves = builder.cast(call.arguments[0], Scalar::U32);
    let halves = builder.hold(halves);
    let [low, high] = [0, 1].map(|index| {
        let half = builder.part(halves, index);
        builder.cast(half, Scalar::U64)
    });
    let width = builder.bits(Type::UINT, 32);
    let high = builder.op(high, ShiftLeft, width);
    let whole = builder.op(high, BitOr, low);
    builder.convert(whole, call.result)
}

fn split_halves(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let whole = builder.cast(call.arguments[0], Scalar::U64);
    let whole = builder.hold(whole);
    let width = builder.bits(Type::UINT, 32);
    let high = builder.op(whole, ShiftRight, width);
    let halves = [whole, high].map(|half| builder.cast(half, Scalar::U32));
    let halves = builder.construct(Type::Vector(Scalar::U32, 2), &halves);
    builder.convert(halves, call.result)
}

/// WGSL has the geometric functions for vectors only. A scalar is a vector along the x axis.
fn on_a_line(builder: &mut Builder<'_>, call: &Call) -> ExprId {
    let plane = Type::Vector(scalar_of(call.result), 2);
    let zero = builder.bits(call.result, 0);
    let mut arguments = call.arguments.clone();
    // The last argument of `refract` is a ratio.
    let vectors = if call.row.name == "refract" { 2 } else { arguments.len() };
    for argument in &mut arguments[..vectors] {
        *argument = builder.construct(plane, &[*argument, zero]);
    }
    let result = builder.call_row(call.row, &arguments, plane);
    builder.part(result, 0)
}

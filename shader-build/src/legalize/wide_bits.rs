//! The bit functions on 64-bit integers, which Vulkan has for 32 bits only.

use super::builder::{Builder, scalar_of};
use crate::ir::BinaryOp::{Add, BitOr, BitXor, Equal, ShiftRight};
use crate::ir::{Bits, Expr, ExprId, Module, Scalar};

/// Replaces a call of `bitCount`, `findLSB` or `findMSB`.
pub(super) fn rewrite(module: &mut Module, call: ExprId, name: &str, argument: ExprId) {
    let Expr { ty, span, .. } = module[call];
    let mut builder = Builder::new(module, span);
    let value = builder.hold(argument);
    let result = by_halves(&mut builder, name, value);
    let result = builder.convert(result, ty);
    builder.replace(call, result);
}

fn by_halves(builder: &mut Builder<'_>, name: &str, mut value: ExprId) -> ExprId {
    let ty = builder.ty(value);
    if name == "findMSB" && scalar_of(ty).is_signed() {
        // In a negative number it looks for a zero.
        let sign = builder.op_bits(value, ShiftRight, 63);
        let flipped = builder.op(value, BitXor, sign);
        value = builder.hold(flipped);
    }
    let upper = builder.op_bits(value, ShiftRight, 32);
    let result = ty.with_scalar(Scalar::I32);
    let [low, high] = [value, upper].map(|half| {
        let half = builder.cast(half, Scalar::U32);
        let answer = builder.call(name, &[half], result);
        builder.hold(answer)
    });
    if name == "bitCount" {
        return builder.op(low, Add, high);
    }
    // No bit is -1, which stays so.
    let high = builder.op_bits(high, BitOr, 32);
    let [first, second] = if name == "findLSB" { [low, high] } else { [high, low] };
    let first = builder.hold(first);
    let none = builder.bits(result, Bits::MAX);
    let is_empty = builder.compare(first, Equal, none);
    builder.select(is_empty, second, first)
}

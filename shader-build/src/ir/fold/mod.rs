//! Constant evaluation. Every step is rounded or wrapped to its own type, as the GPU would do it.

mod functions;
mod nodes;
mod operators;

pub(crate) use nodes::{Folder, MAX_CONSTANT_SCALARS};

use crate::ir::BinaryOp;
use crate::language::half::{from_half, to_half};
use crate::language::{Bits, Scalar, Type};

/// A constant operand.
#[derive(Clone, Copy)]
struct Operand<'a> {
    ty: Type,
    bits: &'a [Bits],
}

impl Operand<'_> {
    fn scalar(&self) -> Scalar {
        self.ty.scalar().expect("an operation by components takes numbers or bools")
    }

    /// One component. A scalar operand gives its value for every index.
    fn at(&self, index: usize) -> Bits {
        self.bits[if self.bits.len() == 1 { 0 } else { index }]
    }

    fn reals(&self) -> Vec<f64> {
        self.bits.iter().map(|&bits| real(self.scalar(), bits)).collect()
    }
}

/// A binary operator on two scalars.
pub(crate) fn operate(op: BinaryOp, left: (Scalar, Bits), right: (Scalar, Bits)) -> Bits {
    let left = Operand { ty: Type::Vector(left.0, 1), bits: &[left.1] };
    operators::each(op, left, Operand { ty: Type::Vector(right.0, 1), bits: &[right.1] })[0]
}

pub(crate) fn real(scalar: Scalar, bits: Bits) -> f64 {
    match scalar {
        Scalar::F16 => from_half(bits as u16),
        Scalar::F32 => f32::from_bits(bits as u32) as f64,
        Scalar::F64 => f64::from_bits(bits),
        _ => match scalar.encoding() {
            Some(encoding) => encoding.decode(scalar.width(), bits),
            None => integer(scalar, bits) as f64,
        },
    }
}

pub(crate) fn integer(scalar: Scalar, bits: Bits) -> i128 {
    if scalar.is_signed() { bits as i64 as i128 } else { bits as i128 }
}

pub(crate) fn from_real(scalar: Scalar, value: f64) -> Bits {
    match scalar {
        Scalar::F16 => to_half(value) as Bits,
        Scalar::F32 => (value as f32).to_bits() as Bits,
        Scalar::F64 => value.to_bits(),
        Scalar::Bool => Bits::from(value != 0.0),
        _ => match scalar.encoding() {
            Some(encoding) => encoding.encode(scalar.width(), value),
            None => from_integer(scalar, value as i128),
        },
    }
}

pub(crate) fn from_integer(scalar: Scalar, value: i128) -> Bits {
    let spare = 64 - scalar.width();
    match scalar {
        Scalar::F32 => (value as f32).to_bits() as Bits,
        _ if scalar.is_float() => from_real(scalar, value as f64),
        Scalar::Bool => Bits::from(value != 0),
        _ if scalar.is_signed() => ((value as i64) << spare >> spare) as Bits,
        _ => (value as Bits) << spare >> spare,
    }
}

pub(crate) fn convert(from: Scalar, to: Scalar, bits: Bits) -> Bits {
    if from.is_float() {
        from_real(to, real(from, bits))
    } else {
        from_integer(to, integer(from, bits))
    }
}

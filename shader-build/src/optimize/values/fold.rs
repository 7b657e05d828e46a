//! Computes operations on constants, with the arithmetic that folds GLSL's constant expressions.
//!
//! What Vulkan leaves to the driver is left to it: a division by zero, a shift past the width, a
//! conversion out of range, and any infinity, NaN or denormal.

use spirv::{Capability, ExecutionMode, GlslStd450Op, Op};

use crate::ir::{BinaryOp, fold};
use crate::language::{Bits, Scalar};
use crate::optimize::editor::{Editor, Numbers};
use crate::spv::{Handle, Id, Operand, Section};

pub(super) fn instruction(editor: &mut Editor, handle: Handle) -> Option<Id> {
    let op = editor.spv[handle].op;
    let ids = &editor.spv.operands_of(handle)[if matches!(op, Op::ExtInst) { 2 } else { 0 }..];
    let mut operands = Vec::new();
    for operand in ids {
        let Operand::Id(id) = *operand else { return None };
        operands.push(editor.numbers(id)?);
    }
    let ty = editor.spv[handle].ty;
    let (scalar, size) = editor.shape(ty)?;
    if !has_constants(editor, scalar) || scalar.is_float() && rounds_to_zero(editor) {
        return None;
    }
    let result = match editor.glsl_number(handle).and_then(GlslStd450Op::from_u32) {
        Some(function) => each(scalar, size, &operands, |it| call(function, scalar, it)),
        None => operate(op, scalar, size, &operands),
    }?;
    Some(editor.constant(ty, result.as_slice()))
}

/// Whether the opcode is arithmetic that folds, or only moves values about.
pub(in crate::optimize) fn knows(op: Op) -> bool {
    use Op::{CompositeConstruct, CompositeExtract, FNegate, Select, VectorShuffle};
    operator(op).is_some()
        || matches!(op, CompositeConstruct | CompositeExtract | VectorShuffle | Select | FNegate)
}

/// A module that only stores 8- or 16-bit numbers may have no constants of them.
fn has_constants(editor: &Editor, scalar: Scalar) -> bool {
    match scalar.width() {
        8 => editor.spv.has_required(Capability::Int8),
        16 if scalar.is_float() => editor.spv.has_required(Capability::Float16),
        16 => editor.spv.has_required(Capability::Int16),
        _ => true,
    }
}

fn rounds_to_zero(editor: &Editor) -> bool {
    let mode = Operand::Literal(ExecutionMode::RoundingModeRTZ as u32);
    let modes = editor.spv.section(Section::ExecutionModes);
    modes.iter().any(|&it| editor.spv.operands_of(it)[1] == mode)
}

/// One component of an operand.
#[derive(Clone, Copy)]
struct Number(Scalar, Bits);

impl Number {
    /// An opcode says for itself whether it takes an integer as signed.
    fn with_sign(self, is_signed: bool) -> Self {
        if !self.0.is_integer() {
            return self;
        }
        let scalar = Scalar::integer(self.0.width(), is_signed);
        Self(scalar, fold::convert(self.0, scalar, self.1))
    }

    fn integer(self, is_signed: bool) -> i128 {
        let Self(scalar, bits) = self.with_sign(is_signed);
        fold::integer(scalar, bits)
    }

    fn real(self) -> f64 {
        fold::real(self.0, self.1)
    }

    /// Whether every driver takes it for the same number.
    fn is_ordinary(self) -> bool {
        let least = match self.0 {
            Scalar::F16 => 1.0 / 16384.0,
            Scalar::F32 => f32::MIN_POSITIVE as f64,
            Scalar::F64 => f64::MIN_POSITIVE,
            _ => return true,
        };
        self.real() == 0.0 || (least..f64::INFINITY).contains(&self.real().abs())
    }
}

/// A result of `size` components, each from those of the operands. A scalar serves for all.
fn each(
    scalar: Scalar,
    size: usize,
    operands: &[Numbers],
    compute: impl Fn(&[Number]) -> Option<Bits>,
) -> Option<Numbers> {
    if operands.iter().any(|it| it.size != size && it.size != 1) {
        return None;
    }
    let mut bits = [0; 4];
    for (index, bits) in bits[..size].iter_mut().enumerate() {
        let numbers = operands.iter().map(|it| Number(it.scalar, it.bits[index % it.size]));
        let numbers = Vec::from_iter(numbers);
        if !numbers.iter().all(|it| it.is_ordinary()) {
            return None;
        }
        *bits = compute(&numbers).filter(|&it| Number(scalar, it).is_ordinary())?;
    }
    Some(Numbers { scalar, size, bits })
}

/// The result of a core instruction, which has `size` components of type `scalar`.
pub(in crate::optimize) fn operate(
    op: Op,
    scalar: Scalar,
    size: usize,
    operands: &[Numbers],
) -> Option<Numbers> {
    if let (Op::Any | Op::All, [vector]) = (op, operands) {
        let decisive = Bits::from(op == Op::Any);
        let bits = if vector.as_slice().contains(&decisive) { decisive } else { 1 - decisive };
        return Some(Numbers { scalar, size, bits: [bits; 4] });
    }
    each(scalar, size, operands, |numbers| match *numbers {
        [operand] => unary(op, scalar, operand),
        [left, right] => binary(op, scalar, left, right),
        _ => None,
    })
}

fn unary(op: Op, to: Scalar, operand: Number) -> Option<Bits> {
    let from_integer = |value| fold::from_integer(to, value);
    Some(match op {
        Op::LogicalNot => operand.1 ^ 1,
        Op::Not => from_integer(!operand.integer(true)),
        Op::SNegate => from_integer(-operand.integer(true)),
        Op::FNegate => fold::from_real(to, -operand.real()),
        Op::SConvert | Op::ConvertSToF => from_integer(operand.integer(true)),
        Op::UConvert | Op::ConvertUToF => from_integer(operand.integer(false)),
        // A driver may round either way, so only what is exact.
        Op::FConvert => Some(fold::from_real(to, operand.real()))
            .filter(|&bits| fold::real(to, bits) == operand.real())?,
        Op::ConvertFToS | Op::ConvertFToU => {
            let value = operand.real() as i128;
            let bits = from_integer(value);
            (Number(to, bits).integer(op == Op::ConvertFToS) == value).then_some(bits)?
        }
        Op::Bitcast if to.width() == operand.0.width() => {
            fold::from_integer(Scalar::integer(to.width(), to.is_signed()), operand.1.into())
        }
        _ => return None,
    })
}

/// The operator that an opcode is, and whether it takes integers as signed.
#[rustfmt::skip]
fn operator(op: Op) -> Option<(BinaryOp, bool)> {
    use Op::*;
    let operator = match op {
        IAdd | FAdd => BinaryOp::Add,
        ISub | FSub => BinaryOp::Subtract,
        IMul | FMul | VectorTimesScalar => BinaryOp::Multiply,
        UDiv | SDiv | FDiv => BinaryOp::Divide,
        UMod | SMod | SRem => BinaryOp::Remainder,
        ShiftLeftLogical => BinaryOp::ShiftLeft,
        ShiftRightLogical | ShiftRightArithmetic => BinaryOp::ShiftRight,
        BitwiseAnd | LogicalAnd => BinaryOp::BitAnd,
        BitwiseOr | LogicalOr => BinaryOp::BitOr,
        BitwiseXor => BinaryOp::BitXor,
        IEqual | FOrdEqual | LogicalEqual => BinaryOp::Equal,
        INotEqual | FUnordNotEqual | LogicalNotEqual => BinaryOp::NotEqual,
        ULessThan | SLessThan | FOrdLessThan => BinaryOp::Less,
        UGreaterThan | SGreaterThan | FOrdGreaterThan => BinaryOp::Greater,
        ULessThanEqual | SLessThanEqual | FOrdLessThanEqual => BinaryOp::LessEqual,
        UGreaterThanEqual | SGreaterThanEqual | FOrdGreaterThanEqual => BinaryOp::GreaterEqual,
        _ => return None,
    };
    let is_signed = matches!(
        op,
        SDiv | SMod | SRem | ShiftRightArithmetic
            | SLessThan | SGreaterThan | SLessThanEqual | SGreaterThanEqual
    );
    Some((operator, is_signed))
}

fn binary(op: Op, to: Scalar, left: Number, right: Number) -> Option<Bits> {
    let (operator, is_signed) = operator(op)?;
    let [a, b] = [left, right].map(|it| it.integer(is_signed));
    let is_defined = match operator {
        _ if left.0.is_float() => true,
        BinaryOp::Divide => b != 0 && b != -1,
        BinaryOp::Remainder => a >= 0 && b > 0,
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => (0..left.0.width() as i128).contains(&b),
        _ => true,
    };
    let [left, right] = [left, right].map(|it| it.with_sign(is_signed));
    let bits = is_defined.then(|| fold::operate(operator, (left.0, left.1), (right.0, right.1)))?;
    Some(if to.is_integer() { fold::convert(left.0, to, bits) } else { bits })
}

/// The functions whose results are exact.
fn call(function: GlslStd450Op, to: Scalar, operands: &[Number]) -> Option<Bits> {
    use GlslStd450Op::*;
    let is_signed = matches!(function, SAbs | SSign | SMin | SMax | SClamp);
    if to.is_integer() {
        let integers = Vec::from_iter(operands.iter().map(|it| it.integer(is_signed)));
        let value = match (function, &integers[..]) {
            (SAbs, &[x]) => x.abs(),
            (SSign, &[x]) => x.signum(),
            (SMin | UMin, &[x, y]) => x.min(y),
            (SMax | UMax, &[x, y]) => x.max(y),
            (SClamp | UClamp, &[x, low, high]) if low <= high => x.clamp(low, high),
            _ => return None,
        };
        return Some(fold::from_integer(to, value));
    }
    let reals = Vec::from_iter(operands.iter().map(|it| it.real()));
    // Which of two zeros is the lesser is the driver's choice.
    if reals.iter().any(|it| *it == 0.0 && it.is_sign_negative()) {
        return None;
    }
    let value = match (function, &reals[..]) {
        (FAbs, &[x]) => x.abs(),
        (Floor, &[x]) => x.floor(),
        (Ceil, &[x]) => x.ceil(),
        (Trunc, &[x]) => x.trunc(),
        (FMin, &[x, y]) => x.min(y),
        (FMax, &[x, y]) => x.max(y),
        (FClamp, &[x, low, high]) if low <= high => x.clamp(low, high),
        _ => return None,
    };
    Some(fold::from_real(to, value))
}

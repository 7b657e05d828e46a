//! Unary and binary operators.

use spirv::Op;

use super::composites::{by_column, compare};
use super::{Typed, convert};
use crate::ir::{BinaryOp, Scalar, Type, UnaryOp};
use crate::language::needs;
use crate::lower::function::FunctionWriter;
use crate::spv::Id;

/// The position of a scalar type in a row of instructions for float, signed, unsigned and bool
/// operands.
pub(in crate::lower) fn kind_of(scalar: Scalar) -> usize {
    match scalar {
        Scalar::Bool => 3,
        _ if scalar.is_float() => 0,
        _ if scalar.is_signed() => 1,
        _ => 2,
    }
}

pub(super) fn opcode(op: BinaryOp, scalar: Scalar) -> Op {
    use Op::*;
    let row = match op {
        BinaryOp::Add => [FAdd, IAdd, IAdd, Nop],
        BinaryOp::Subtract => [FSub, ISub, ISub, Nop],
        BinaryOp::Multiply => [FMul, IMul, IMul, Nop],
        BinaryOp::Divide => [FDiv, SDiv, UDiv, Nop],
        BinaryOp::Remainder => [Nop, SMod, UMod, Nop],
        BinaryOp::ShiftLeft => [ShiftLeftLogical; 4],
        BinaryOp::ShiftRight => [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
        BinaryOp::Less => [FOrdLessThan, SLessThan, ULessThan, Nop],
        BinaryOp::Greater => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        BinaryOp::LessEqual => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        BinaryOp::GreaterEqual => [FOrdGreaterThanEqual, SGreaterThanEqual, UGreaterThanEqual, Nop],
        BinaryOp::Equal => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        BinaryOp::NotEqual => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        BinaryOp::BitAnd => [BitwiseAnd; 4],
        BinaryOp::BitOr => [BitwiseOr; 4],
        BinaryOp::BitXor => [BitwiseXor; 4],
        BinaryOp::And => [LogicalAnd; 4],
        BinaryOp::Or => [LogicalOr; 4],
        BinaryOp::Xor => [LogicalNotEqual; 4],
    };
    let instruction = row[kind_of(scalar)];
    assert!(!matches!(instruction, Nop), "the operator does not take this type");
    instruction
}

/// The operand as a vector of `size`, if it is a scalar.
pub(in crate::lower) fn spread(writer: &mut FunctionWriter, operand: Typed, size: u8) -> Id {
    match (operand.ty, size, operand.literal) {
        (Type::Vector(scalar, 1), 2.., Some(bits)) => writer.module.repeated(scalar, size, bits),
        (Type::Vector(scalar, 1), 2.., None) => {
            let components = &[operand.id; 4][..size as usize];
            writer.op(Op::CompositeConstruct, Type::Vector(scalar, size), components)
        }
        _ => operand.id,
    }
}

/// The operand in the shape of the long vector `like`, if it is a scalar.
pub(in crate::lower) fn fill(writer: &mut FunctionWriter, operand: Typed, like: Type) -> Id {
    let Type::Vector(scalar, 1) = operand.ty else { return operand.id };
    let ty = like.with_scalar(scalar);
    if let Some(bits) = operand.literal {
        return writer.module.filled(ty, bits);
    }
    if !writer.ir.types.is_replicated(ty) {
        return writer.op(
            Op::CompositeConstruct,
            ty,
            &vec![operand.id; writer.ir.types.part_count(ty) as usize],
        );
    }
    // Replication is a device feature of its own, which only cooperative vectors bring along.
    if matches!(ty, Type::Long(_, id) if !id.is_cooperative) && !writer.is_specializing() {
        let zero = writer.module.null(ty);
        let mut vector = writer.spill(zero, ty);
        writer.for_each_element(ty, |writer, index| {
            let mut component = writer.element(&vector, index);
            writer.store(&mut component, operand.id);
        });
        return writer.load(&mut vector);
    }
    let id = writer.op(Op::CompositeConstructReplicateEXT, ty, &[operand.id]);
    writer.module.need(needs::REPLICATION);
    id
}

pub(in crate::lower) fn unary(
    writer: &mut FunctionWriter,
    op: UnaryOp,
    ty: Type,
    operand: Id,
) -> Id {
    let op = match (op, ty) {
        (UnaryOp::Negate, Type::Matrix(..)) => {
            return by_column(writer, ty, |writer, column, index| {
                let part = writer.extract(column, operand, index);
                writer.op(Op::FNegate, column, &[part])
            });
        }
        (UnaryOp::Negate, _) if ty.scalar().is_some_and(Scalar::is_float) => Op::FNegate,
        (UnaryOp::Negate, _) => Op::SNegate,
        (UnaryOp::Not, _) => Op::LogicalNot,
        (UnaryOp::Complement, _) => Op::Not,
        _ => unreachable!("`+`, `++` and `--` are not unary operators in the IR"),
    };
    writer.op(op, ty, &[operand])
}

pub(in crate::lower) fn binary(
    writer: &mut FunctionWriter,
    op: BinaryOp,
    ty: Type,
    left: Typed,
    right: Typed,
) -> Id {
    use BinaryOp::{Equal, Multiply, NotEqual};
    use Type::{Cooperative, Long, Matrix, Reference, Vector};
    let in_order = [left.id, right.id];
    let swapped = [right.id, left.id];
    let (instruction, operands) = match (op, left.ty, right.ty) {
        (Equal | NotEqual, ..) => return compare(writer, op, left.ty, left.id, right.id),
        (Multiply, Vector(scalar, 2..) | Long(scalar, _), Vector(_, 1)) if scalar.is_float() => {
            (Op::VectorTimesScalar, in_order)
        }
        (Multiply, Vector(scalar, 1), Vector(_, 2..) | Long(..)) if scalar.is_float() => {
            (Op::VectorTimesScalar, swapped)
        }
        (BinaryOp::Remainder, Vector(scalar, m), Vector(_, n))
            if scalar.is_signed() && !writer.module.features.signed_modulo =>
        {
            let operands = [spread(writer, left, n), spread(writer, right, m)];
            return modulo_by_remainder(writer, scalar, m.max(n), operands);
        }
        (_, Vector(scalar, m), Vector(_, n)) if m == n => (opcode(op, scalar), in_order),
        (_, Vector(scalar, m), Vector(_, n)) => {
            (opcode(op, scalar), [spread(writer, left, n), spread(writer, right, m)])
        }
        (Multiply, Matrix(..) | Cooperative(..), Vector(_, 1)) => (Op::MatrixTimesScalar, in_order),
        (Multiply, Vector(_, 1), Matrix(..) | Cooperative(..)) => (Op::MatrixTimesScalar, swapped),
        (Multiply, Matrix(..), Vector(..)) => (Op::MatrixTimesVector, in_order),
        (Multiply, Vector(..), Matrix(..)) => (Op::VectorTimesMatrix, in_order),
        (Multiply, Matrix(..), Matrix(..)) => (Op::MatrixTimesMatrix, in_order),
        (_, Long(scalar, _), _) | (_, Vector(scalar, _), Long(..)) => {
            (opcode(op, scalar), [fill(writer, left, ty), fill(writer, right, ty)])
        }
        (_, Cooperative(scalar, _), _) => (opcode(op, scalar), in_order),
        (_, Reference(_), _) => {
            let address = convert(writer, left.id, ty, Type::UINT64);
            let moved = writer.op(opcode(op, Scalar::U64), Type::UINT64, &[address, right.id]);
            return convert(writer, moved, Type::UINT64, ty);
        }
        _ => return componentwise(writer, op, ty, left, right),
    };
    writer.op(instruction, ty, &operands)
}

/// What `OpSMod` gives: a remainder that is not 0 takes the sign of the divisor.
fn modulo_by_remainder(
    writer: &mut FunctionWriter,
    scalar: Scalar,
    size: u8,
    operands: [Id; 2],
) -> Id {
    let ty = Type::Vector(scalar, size);
    let flags = Type::Vector(Scalar::Bool, size);
    let divisor = operands[1];
    let zero = writer.module.repeated(scalar, size, 0);
    let remainder = writer.op(Op::SRem, ty, &operands);
    let signs = writer.op(Op::BitwiseXor, ty, &[remainder, divisor]);
    let signs_differ = writer.op(Op::SLessThan, flags, &[signs, zero]);
    let is_exact = writer.op(Op::IEqual, flags, &[remainder, zero]);
    let step = writer.op(Op::Select, ty, &[is_exact, zero, divisor]);
    let step = writer.op(Op::Select, ty, &[signs_differ, step, zero]);
    writer.op(Op::IAdd, ty, &[remainder, step])
}

/// An operator on each component of a matrix. Either operand may be a scalar.
pub(in crate::lower) fn componentwise(
    writer: &mut FunctionWriter,
    op: BinaryOp,
    ty: Type,
    left: Typed,
    right: Typed,
) -> Id {
    let Type::Matrix(scalar, _, rows) = ty else { unreachable!("the result is a matrix") };
    let operands = [left, right].map(|it| Typed::new(spread(writer, it, rows), it.ty));
    by_column(writer, ty, |writer, column, index| {
        let parts = operands.map(|operand| match operand.ty.is_scalar() {
            true => operand.id,
            false => writer.extract(column, operand.id, index),
        });
        writer.op(opcode(op, scalar), column, &parts)
    })
}

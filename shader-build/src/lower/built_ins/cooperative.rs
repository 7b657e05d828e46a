//! Cooperative matrices.

use spirv::Op;

use super::{Call, literal};
use crate::ir::{ExprId, Scalar, Type};
use crate::language::needs;
use crate::lower::function::FunctionWriter;
use crate::spv::{Id, Operand};

/// Where a matrix lies in memory.
struct Transfer {
    pointer: Id,
    /// The layout and the stride, in the order in which the instruction takes them.
    shape: [Id; 2],
    access: Vec<Operand>,
}

fn is_vendors(writer: &FunctionWriter, matrix: ExprId) -> bool {
    matches!(writer.ir[matrix].ty, Type::Cooperative(_, id) if id.is_vendors)
}

/// Evaluates the array, the index, the stride and the layout, which follow the matrix.
fn transfer(writer: &mut FunctionWriter, arguments: &[ExprId], is_store: bool) -> Transfer {
    let mut memory = writer.place(arguments[1]);
    writer.index(&mut memory, arguments[2]);
    let stride = writer.value(arguments[3]);
    let layout = writer.value(arguments[4]);
    if writer.ir.value(arguments[4]).is_some_and(|it| it[0] > 1) {
        writer.module.need(needs::ARM_LAYOUTS);
    }
    let pointer = writer.pointer(&mut memory);
    let shape = if is_vendors(writer, arguments[0]) { [stride, layout] } else { [layout, stride] };
    Transfer { pointer, shape, access: writer.memory_operands(&memory, is_store) }
}

pub(super) fn load(writer: &mut FunctionWriter, arguments: &[ExprId]) -> Id {
    let mut target = writer.place(arguments[0]);
    let Transfer { pointer, shape, access } = transfer(writer, arguments, false);
    let ty = writer.module.type_id(target.ty);
    let op = match is_vendors(writer, arguments[0]) {
        true => Op::CooperativeMatrixLoadNV,
        false => Op::CooperativeMatrixLoadKHR,
    };
    let matrix = writer.compute(op, ty, &[pointer, shape[0], shape[1]], &access);
    writer.store(&mut target, matrix);
    Id::NONE
}

pub(super) fn store(writer: &mut FunctionWriter, arguments: &[ExprId]) -> Id {
    let matrix = writer.value(arguments[0]);
    let Transfer { pointer, shape, access } = transfer(writer, arguments, true);
    let op = match is_vendors(writer, arguments[0]) {
        true => Op::CooperativeMatrixStoreNV,
        false => Op::CooperativeMatrixStoreKHR,
    };
    writer.effect(op, &[pointer, matrix, shape[0], shape[1]], &access);
    Id::NONE
}

pub(super) fn product(writer: &mut FunctionWriter, call: Call) -> Id {
    if is_vendors(writer, call.arguments[0]) {
        return writer.op(Op::CooperativeMatrixMulAddNV, call.result, &call.values);
    }
    let ir = writer.ir;
    let mut flags = call.arguments.get(3).map_or(0, |&flags| literal(ir, flags));
    // The lowest four bits say which are signed of A, B, C and the result, which has C's type.
    for (bit, index) in [0, 1, 2, 2].into_iter().enumerate() {
        let is_signed = ir[call.arguments[index]].ty.scalar().is_some_and(Scalar::is_signed);
        flags |= u32::from(is_signed) << bit;
    }
    let ty = writer.module.type_id(call.result);
    let flags = (flags != 0).then_some(Operand::Literal(flags));
    writer.compute(Op::CooperativeMatrixMulAddKHR, ty, &call.values[..3], flags.as_slice())
}

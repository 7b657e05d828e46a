//! The functions of the machine-learning extensions.

use spirv::{Capability, Decoration, Op};

use super::{Call, Output, literal};
use crate::ir::{ExprId, Scalar, Type};
use crate::language::builtins::Learning;
use crate::language::needs;
use crate::lower::function::FunctionWriter;
use crate::lower::values::convert;
use crate::spv::{Id, Operand};

/// The bits of the mask of tensor addressing operands.
const TENSOR_VIEW: u32 = 1;
const DECODE: u32 = 2;
const DECODE_VECTOR: u32 = 4;

/// The decoration `CooperativeMatrixTransposeEXT`, which is newer than the crate `spirv`.
const TRANSPOSED: u32 = 5440;

/// For those that load or store, and so need the place of their array and not just its address.
pub(super) fn transfer(writer: &mut FunctionWriter, how: Learning, arguments: &[ExprId]) -> Id {
    let is_store = matches!(how, Learning::StoreTensor | Learning::StoreVector);
    let is_tensor = matches!(how, Learning::LoadTensor | Learning::StoreTensor);
    let mut output = (!is_store).then(|| Output::new(writer, arguments[0]));
    // A tensor load leaves the elements outside its view as they were.
    let object = match &mut output {
        None => writer.value(arguments[0]),
        Some(output) if is_tensor => writer.load(&mut output.place),
        Some(_) => Id::NONE,
    };
    let mut memory = writer.place(arguments[1]);
    if is_tensor {
        writer.index(&mut memory, arguments[2]);
    }
    let values =
        Vec::from_iter(arguments[2 + usize::from(is_tensor)..].iter().map(|&it| writer.value(it)));
    let pointer = writer.pointer(&mut memory);
    memory.assume_alignment(16);
    let mut rest = writer.memory_operands(&memory, is_store);
    let mut mask = 0;
    if is_tensor {
        rest.extend(rest.is_empty().then_some(Operand::Literal(0)));
        for &argument in &arguments[4..] {
            mask |= match writer.ir[argument].ty {
                Type::Function if mask & DECODE == 0 => DECODE,
                Type::Function => DECODE_VECTOR,
                _ => TENSOR_VIEW,
            };
        }
        rest.push(Operand::Literal(mask));
        rest.extend(values[1..].iter().copied().map(Operand::Id));
    }
    let (op, operands): (Op, &[Id]) = match (is_tensor, is_store) {
        (true, false) => (Op::CooperativeMatrixLoadTensorNV, &[pointer, object, values[0]]),
        (true, true) => (Op::CooperativeMatrixStoreTensorNV, &[pointer, object, values[0]]),
        (false, false) => (Op::CooperativeVectorLoadNV, &[pointer, values[0]]),
        (false, true) => (Op::CooperativeVectorStoreNV, &[pointer, values[0], object]),
    };
    let Some(output) = output else {
        writer.effect(op, operands, &rest);
        return Id::NONE;
    };
    let ty = output.ty;
    let type_id = writer.module.type_id(ty);
    let loaded = writer.compute(op, type_id, operands, &rest);
    if mask & DECODE != 0 {
        writer.module.need(needs::cooperative_matrix2(Capability::CooperativeMatrixBlockLoadsNV));
    }
    if mask & DECODE_VECTOR != 0 {
        writer.module.need(needs::DECODE_VECTOR);
    }
    output.store(writer, loaded, ty);
    Id::NONE
}

pub(super) fn operation(writer: &mut FunctionWriter, how: Learning, mut call: Call) -> Id {
    let ir = writer.ir;
    let values = &call.values;
    let Some(output) = call.outputs.pop() else {
        let (op, order): (Op, &[usize]) = match how {
            Learning::CreateTensor { is_view: true } => {
                return writer.op(Op::CreateTensorViewNV, call.result, &[]);
            }
            Learning::CreateTensor { is_view: false } => {
                return writer.op(Op::CreateTensorLayoutNV, call.result, &[]);
            }
            Learning::AccumulateProduct => {
                (Op::CooperativeVectorOuterProductAccumulateNV, &[2, 3, 0, 1, 5, 6, 4])
            }
            Learning::AccumulateSum => (Op::CooperativeVectorReduceSumAccumulateNV, &[1, 2, 0]),
            _ => unreachable!("the others have an `out` parameter"),
        };
        writer.effect(op, &Vec::from_iter(order.iter().map(|&it| values[it])), &[]);
        return Id::NONE;
    };
    let ty = output.ty;
    let input = ir[call.arguments[1]].ty;
    let type_id = writer.module.type_id(ty);
    let result = match how {
        Learning::Saturate => {
            let converted = convert(writer, values[0], input, ty);
            writer.module.decorate(
                converted,
                Decoration::SaturatedToLargestFloat8NormalConversionEXT,
                None,
            );
            converted
        }
        Learning::Reduce => {
            let rest = [Operand::Literal(literal(ir, call.arguments[2])), Operand::Id(values[2])];
            writer.compute(Op::CooperativeMatrixReduceNV, type_id, &values[..1], &rest)
        }
        Learning::PerElement => writer.op(Op::CooperativeMatrixPerElementOpNV, ty, values),
        Learning::Transpose => writer.op(Op::CooperativeMatrixTransposeNV, ty, values),
        Learning::TransposingConversion => {
            let converted = convert(writer, values[0], input, ty);
            writer.module.decorate_by_number(converted, TRANSPOSED);
            converted
        }
        Learning::Regroup(op) => writer.op(op, ty, values),
        Learning::VectorProduct(op) => {
            // The input counts as the matrix B.
            let sign = |ty: Type| u32::from(ty.scalar().is_some_and(Scalar::is_signed));
            let signs = sign(input) << 1 | sign(ty) << 3;
            writer.compute(
                op,
                type_id,
                values,
                (signs != 0).then_some(Operand::Literal(signs)).as_slice(),
            )
        }
        _ => unreachable!("the others have no `out` parameter, or are transfers"),
    };
    output.store(writer, result, ty);
    Id::NONE
}

pub(super) fn tensor(writer: &mut FunctionWriter, op: Op, mut call: Call) -> Id {
    if op == Op::TensorQuerySizeARM {
        return writer.op(op, call.result, &call.values);
    }
    let output = call.outputs.pop();
    let (required, optional) = call.values.split_at(if output.is_some() { 2 } else { 3 });
    let mask = call.arguments.get(3).map(|&mask| Operand::Literal(literal(writer.ir, mask)));
    let rest =
        Vec::from_iter(mask.into_iter().chain(optional.iter().skip(1).copied().map(Operand::Id)));
    match output {
        None => writer.effect(op, required, &rest),
        Some(output) => {
            let ty = output.ty;
            let type_id = writer.module.type_id(ty);
            let value = writer.compute(op, type_id, required, &rest);
            output.store(writer, value, ty);
        }
    }
    Id::NONE
}

//! Calls of the functions that `spirv_instruction` declares.

use spirv::Op;

use super::FunctionWriter;
use crate::ir::{ExprId, Function, Intrinsic, Keyword, Type};
use crate::spv::{self, Id, Operand};

/// The instructions that end their block, and that a shader has a use for.
const TERMINATORS: [Op; 6] = [
    Op::Kill,
    Op::Unreachable,
    Op::TerminateInvocation,
    Op::IgnoreIntersectionKHR,
    Op::TerminateRayKHR,
    Op::EmitMeshTasksEXT,
];

pub(super) fn call(
    writer: &mut FunctionWriter<'_, '_>,
    instruction: &Intrinsic,
    function: &Function,
    arguments: &[ExprId],
) -> Id {
    let ir = writer.ir;
    let mut operands = writer.module.opcode_of(instruction);
    // These are loaded last, because another argument may end the block.
    let mut handles = Vec::new();
    for (&argument, &parameter) in arguments.iter().zip(&function.parameters) {
        let parameter = &ir[parameter];
        let is_opaque = ir.types.is_opaque(parameter.ty);
        if parameter.qualifiers.has(Keyword::Literal) {
            let bits = ir.literal(argument).expect("the checker has asked for one");
            operands.push(Operand::Literal(bits as u32));
            continue;
        }
        let id = match (parameter.is_pointer_operand(), is_opaque) {
            (true, true) => {
                let resource = writer.resource(argument);
                writer.resource_pointer(resource).0
            }
            (true, false) => {
                let mut place = writer.place(argument);
                writer.pointer(&mut place)
            }
            (false, true) => {
                handles.push((operands.len(), writer.opaque(argument)));
                Id::NONE
            }
            (false, false) => writer.value(argument),
        };
        operands.push(Operand::Id(id));
    }
    for (position, handle) in handles {
        operands[position] = Operand::Id(writer.load_opaque(handle));
    }
    let mut result = Id::NONE;
    if function.result != Type::Void || !instruction.set.is_empty() {
        let ty = writer.module.type_id(function.result);
        result = writer.compute(spv::BY_NUMBER, ty, &[], &operands);
    } else if let Some(&op) = TERMINATORS.iter().find(|&&op| op as u32 == instruction.number) {
        writer.terminate_within_expression(op, &[], &operands[1..]);
    } else {
        writer.effect(spv::BY_NUMBER, &[], &operands);
    }
    writer.module.need_for(instruction);
    result
}

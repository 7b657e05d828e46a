//! Arithmetic functions that take more than one instruction, or choose theirs by several types.

use spirv::{Capability, GlslStd450Op, Op, PackedVectorFormat};

use super::{Call, write};
use crate::ir::{Scalar, Type};
use crate::language::builtins::Instruction;
use crate::language::needs;
use crate::lower::function::FunctionWriter;
use crate::spv::{Id, Operand};

/// An instruction whose result is a struct of two. The first `out` argument takes the second
/// member. The first member is the function's result, or goes to a second `out` argument.
pub(super) fn pair(writer: &mut FunctionWriter, instruction: Instruction, call: Call) -> Id {
    let generic = call.first_type(writer.ir);
    let is_exponent = matches!(instruction, Instruction::Glsl(GlslStd450Op::FrexpStruct));
    let members = [generic, if is_exponent { generic.with_scalar(Scalar::I32) } else { generic }];
    let member_ids = members.map(|member| writer.module.type_id(member));
    let ty = writer.module.compound(Op::TypeStruct, &member_ids);
    let pair = write(writer, instruction, ty, &call.values);
    for (output, index) in call.outputs.into_iter().zip([1, 0]) {
        let member = writer.extract(members[index], pair, index as u32);
        output.store(writer, member, members[index]);
    }
    writer.extract(generic, pair, 0)
}

/// `operation` takes the type of a component, and the call's values with one component as the first.
pub(super) fn per_component(
    writer: &mut FunctionWriter,
    call: Call,
    operation: &dyn Fn(&mut FunctionWriter, Type, &[Id]) -> Id,
) -> Id {
    let Call { result: ty, mut values, .. } = call;
    if ty.is_scalar() {
        return operation(writer, ty, &values);
    }
    let vector = values[0];
    let component = writer.ir.types.part(ty, 0);
    let mut components = Vec::new();
    for index in 0..writer.ir.types.part_count(ty) {
        values[0] = writer.extract(component, vector, index);
        components.push(operation(writer, component, &values));
    }
    writer.op(Op::CompositeConstruct, ty, &components)
}

pub(super) fn integer_dot(writer: &mut FunctionWriter, is_packed: bool, mut call: Call) -> Id {
    let types = [0, 1].map(|index| writer.ir[call.arguments[index]].ty);
    let [plain, accumulating] = match types.map(|ty| ty.scalar().is_some_and(Scalar::is_signed)) {
        [true, true] => [Op::SDot, Op::SDotAccSat],
        [false, false] => [Op::UDot, Op::UDotAccSat],
        [is_first_signed, _] => {
            // The signed operand comes first.
            call.values.swap(0, usize::from(!is_first_signed));
            [Op::SUDot, Op::SUDotAccSat]
        }
    };
    let op = if call.values.len() == 3 { accumulating } else { plain };
    let ty = writer.module.type_id(call.result);
    let format = Operand::Literal(PackedVectorFormat::PackedVectorFormat4x8Bit as u32);
    let id = writer.compute(op, ty, &call.values, is_packed.then_some(format).as_slice());
    writer.module.need(needs::INTEGER_DOT_PRODUCT);
    writer.module.need(match types[0] {
        _ if is_packed => Capability::DotProductInput4x8BitPacked,
        Type::Vector(Scalar::I8 | Scalar::U8, 4) => Capability::DotProductInput4x8Bit,
        _ => Capability::DotProductInputAll,
    });
    id
}

//! `abortEXT`. Its message is a struct in the `scalar` layout: the format as UTF-8 with a null after
//! it, in whole words, and then the values. All that it uses is newer than the crate `spirv`.

use spirv::{Capability, Decoration, Op};

use crate::ir::layout::round_up;
use crate::ir::{ExprId, ExprKind, Layout, Length, Scalar, Type};
use crate::language::Packing;
use crate::lower::function::FunctionWriter;
use crate::lower::module::ModuleWriter;
use crate::lower::values::convert;
use crate::spv::{BY_NUMBER, Id, Operand};

const ABORT: u32 = 5121;
const CONSTANT_DATA: u32 = 5147;
/// The decoration `UTFEncodedKHR`.
const UTF_ENCODED: u32 = 5145;

pub(super) fn abort(writer: &mut FunctionWriter, arguments: &[ExprId]) -> Id {
    let ir = writer.ir;
    let mut text = match arguments.first().map(|&it| ir[it].kind) {
        Some(ExprKind::String(index)) => ir.strings[index as usize].as_bytes().to_vec(),
        _ => Vec::new(),
    };
    text.resize((text.len() + 1).next_multiple_of(4), 0);
    let mut end = text.len() as u32;
    let [plain, laid_out] = [(); 2].map(|()| text_type(writer.module, end));
    writer.module.decorate(laid_out, Decoration::ArrayStride, Some(1));
    let words = text.chunks(4).map(|it| u32::from_le_bytes([it[0], it[1], it[2], it[3]]));
    let data = Vec::from_iter([CONSTANT_DATA].into_iter().chain(words).map(Operand::Literal));
    writer.module.check_length(data.len() + 2);
    writer.module.check_length(arguments.len() + 3);

    let mut values = vec![writer.module.global(BY_NUMBER, plain, &[], &data)];
    let mut types = vec![plain];
    let mut offsets = vec![0];
    for &argument in arguments.iter().skip(1) {
        let given = ir[argument].ty;
        let is_bool = given.scalar() == Some(Scalar::Bool);
        let ty = if is_bool { given.with_scalar(Scalar::U32) } else { given };
        let value = writer.value(argument);
        values.push(convert(writer, value, given, ty));
        types.push(writer.module.type_id(ty));
        let extent = Layout::new(Packing::Scalar).extent(&ir.types, ty);
        let offset = round_up(end, extent.align);
        offsets.push(offset);
        end = offset + extent.size;
    }
    let value_type = writer.module.compound(Op::TypeStruct, &types);
    types[0] = laid_out;
    let message_type = writer.module.global(Op::TypeStruct, Id::NONE, &types, &[]);
    for (offset, member) in offsets.into_iter().zip(0..) {
        writer.module.annotate(message_type, Some(member), Decoration::Offset, Some(offset));
    }
    let message = writer.compute(Op::CompositeConstruct, value_type, &values, &[]);
    let operands = [Operand::Literal(ABORT), Operand::Id(message_type), Operand::Id(message)];
    writer.terminate_within_expression(BY_NUMBER, &[], &operands);
    Id::NONE
}

fn text_type(module: &mut ModuleWriter<'_>, bytes: u32) -> Id {
    let byte = module.type_id(Type::Vector(Scalar::I8, 1));
    let array = module.array_type(byte, Length::Fixed(bytes));
    module.need(Capability::Int8);
    module.decorate_by_number(array, UTF_ENCODED);
    array
}

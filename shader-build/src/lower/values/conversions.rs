//! Conversions between component types, and between addresses and integers.

use spirv::{Capability, Op};

use super::by_column;
use super::operators::opcode;
use crate::ir::{BinaryOp, Bits, Scalar, Type, fold};
use crate::language::needs;
use crate::lower::function::FunctionWriter;
use crate::spv::Id;

pub(in crate::lower) fn convert(
    writer: &mut FunctionWriter,
    value: Id,
    from: Type,
    to: Type,
) -> Id {
    let op = match (from, to) {
        _ if from == to => return value,
        (Type::UINT64, Type::Reference(_)) => Op::ConvertUToPtr,
        (Type::Reference(_), Type::Vector(_, 1)) => {
            let address = writer.op(Op::ConvertPtrToU, Type::UINT64, &[value]);
            return convert(writer, address, Type::UINT64, to);
        }
        (Type::Reference(_), _) | (_, Type::Reference(_)) => Op::Bitcast,
        (Type::Matrix(scalar, _, rows), _) => {
            return by_column(writer, to, |writer, column, index| {
                let part = writer.extract(Type::Vector(scalar, rows), value, index);
                writer.op(Op::FConvert, column, &[part])
            });
        }
        (Type::Cooperative(source, old), Type::Cooperative(target, new)) if old != new => {
            return change_use(writer, value, from, [source, target], to);
        }
        (Type::Long(source, _), Type::Long(target, _)) if source == target => {
            // Between a cooperative vector and a long one, which SPIR-V may not tell apart.
            if writer.module.type_id(from) == writer.module.type_id(to) {
                return value;
            }
            let component = Type::Vector(source, 1);
            let parts = Vec::from_iter(
                writer.parts(to).map(|index| writer.extract(component, value, index)),
            );
            return writer.op(Op::CompositeConstruct, to, &parts);
        }
        (
            Type::Vector(source, _) | Type::Cooperative(source, _) | Type::Long(source, _),
            Type::Vector(target, _) | Type::Cooperative(target, _) | Type::Long(target, _),
        ) => return convert_components(writer, value, source, target, to),
        _ => unreachable!("there is no conversion between these types"),
    };
    writer.op(op, to, &[value])
}

/// A matrix for another use. One instruction changes the components too wherever there is
/// one, since a device may lack the type in between.
fn change_use(
    writer: &mut FunctionWriter,
    value: Id,
    from: Type,
    [source, target]: [Scalar; 2],
    to: Type,
) -> Id {
    let start = writer.module.spv.next_handle();
    let keeps_bits = source == target
        || source.is_integer() && target.is_integer() && source.width() == target.width();
    let result = if keeps_bits {
        let value = convert(writer, value, from, from.with_scalar(target));
        writer.op(Op::CooperativeMatrixConvertNV, to, &[value])
    } else {
        convert_components(writer, value, source, target, to)
    };
    let need = match writer.ir.modes.has_matrix_maintenance {
        true => needs::MATRIX_CONVERSIONS,
        false => needs::cooperative_matrix2(Capability::CooperativeMatrixConversionsNV),
    };
    writer.module.need_since(start, need);
    result
}

fn convert_components(
    writer: &mut FunctionWriter,
    value: Id,
    from: Scalar,
    to: Scalar,
    ty: Type,
) -> Id {
    let op = match (from.is_float(), to.is_float()) {
        _ if from == Scalar::Bool => {
            let [one, zero] = [1, 0].map(|it| writer.module.filled(ty, fold::from_integer(to, it)));
            return writer.op(Op::Select, ty, &[value, one, zero]);
        }
        _ if to == Scalar::Bool => {
            let zero = writer.module.filled(ty.with_scalar(from), 0);
            return writer.op(opcode(BinaryOp::NotEqual, from), ty, &[value, zero]);
        }
        (true, true) => Op::FConvert,
        (true, false) if to.is_signed() => Op::ConvertFToS,
        (true, false) => Op::ConvertFToU,
        (false, true) if from.is_signed() => Op::ConvertSToF,
        (false, true) => Op::ConvertUToF,
        (false, false) => return convert_integers(writer, value, from, to, ty),
    };
    writer.op(op, ty, &[value])
}

/// A specialization constant can use neither `OpBitcast` nor, before SPIR-V 1.4, `OpUConvert`. It
/// adds zero in place of the first, and extends the sign and masks it off in place of the second.
fn convert_integers(
    writer: &mut FunctionWriter,
    value: Id,
    from: Scalar,
    to: Scalar,
    ty: Type,
) -> Id {
    let size = writer.ir.types.part_count(ty) as u8;
    let is_specializing = writer.is_specializing();
    if from.width() == to.width() {
        if !is_specializing {
            return writer.op(Op::Bitcast, ty, &[value]);
        }
        let zero = writer.module.repeated(to, size, 0);
        return writer.op(Op::IAdd, ty, &[value, zero]);
    }
    if from.is_signed() || from.width() > to.width() && (to.is_signed() || is_specializing) {
        return writer.op(Op::SConvert, ty, &[value]);
    }
    if is_specializing && writer.ir.spirv < 4 {
        let extended = writer.op(Op::SConvert, ty, &[value]);
        let mask = writer.module.repeated(to, size, Bits::MAX >> (64 - from.width()));
        return writer.op(Op::BitwiseAnd, ty, &[extended, mask]);
    }
    let unsigned = ty.with_scalar(Scalar::integer(to.width(), false));
    let resized = writer.op(Op::UConvert, unsigned, &[value]);
    convert(writer, resized, unsigned, ty)
}

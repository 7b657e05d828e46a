//! Conversions between component types, and between addresses and integers.

use spirv::{Op, Word};

use super::Emitter;
use super::operators::opcode;
use crate::ir::fold;
use crate::ir::{BinaryOp, Bits, Scalar, Type};

impl Emitter<'_> {
    pub(super) fn convert(&mut self, value: Word, from: Type, to: Type) -> Word {
        let op = match (from, to) {
            _ if from == to => return value,
            (Type::UINT64, Type::Reference(_)) => Op::ConvertUToPtr,
            (Type::Reference(_), Type::Vector(_, 1)) => {
                let address = self.op(Op::ConvertPtrToU, Type::UINT64, &[value]);
                return self.convert(address, Type::UINT64, to);
            }
            (Type::Matrix(scalar, _, rows), _) => {
                return self.by_column(to, |emitter, column, index| {
                    let part = emitter.extract(Type::Vector(scalar, rows), value, index);
                    emitter.op(Op::FConvert, column, &[part])
                });
            }
            _ => match (from.scalar(), to.scalar()) {
                (Some(source), Some(target)) => {
                    return self.convert_components(value, source, target, to);
                }
                _ => Op::Bitcast,
            },
        };
        self.op(op, to, &[value])
    }

    fn convert_components(&mut self, value: Word, from: Scalar, to: Scalar, ty: Type) -> Word {
        let size = self.ir.types.part_count(ty) as u8;
        let op = match (from.is_float(), to.is_float()) {
            _ if from == Scalar::Bool => {
                let [one, zero] =
                    [1, 0].map(|number| self.repeated(to, size, fold::from_integer(to, number)));
                return self.op(Op::Select, ty, &[value, one, zero]);
            }
            _ if to == Scalar::Bool => {
                let zero = self.repeated(from, size, 0);
                return self.op(opcode(BinaryOp::NotEqual, from), ty, &[value, zero]);
            }
            (true, true) => Op::FConvert,
            (true, false) if to.is_signed() => Op::ConvertFToS,
            (true, false) => Op::ConvertFToU,
            (false, true) if from.is_signed() => Op::ConvertSToF,
            (false, true) => Op::ConvertUToF,
            (false, false) => return self.convert_integers(value, from, to, ty, size),
        };
        self.op(op, ty, &[value])
    }

    /// A specialization constant can use neither `OpBitcast` nor, before SPIR-V 1.4, `OpUConvert`.
    fn convert_integers(
        &mut self,
        value: Word,
        from: Scalar,
        to: Scalar,
        ty: Type,
        size: u8,
    ) -> Word {
        if from.width() == to.width() {
            if !self.is_specializing {
                return self.op(Op::Bitcast, ty, &[value]);
            }
            let zero = self.repeated(to, size, 0);
            return self.op(Op::IAdd, ty, &[value, zero]);
        }
        let unsigned = Scalar::integer(to.width(), false);
        if from.is_signed() || from.width() > to.width() && (to.is_signed() || self.is_specializing)
        {
            return self.op(Op::SConvert, ty, &[value]);
        }
        if self.is_specializing && self.ir.spirv < 4 {
            let operands = [
                self.op(Op::SConvert, ty, &[value]),
                self.repeated(to, size, Bits::MAX >> (64 - from.width())),
            ];
            return self.op(Op::BitwiseAnd, ty, &operands);
        }
        let resized = self.op(Op::UConvert, ty.with_scalar(unsigned), &[value]);
        self.convert(resized, ty.with_scalar(unsigned), ty)
    }
}

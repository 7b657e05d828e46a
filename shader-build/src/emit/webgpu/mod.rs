//! What `target = "wgpu"` changes while the module is written.

mod refusals;
mod varyings;

pub(super) use varyings::Part;

use spirv::{Op, Word};

use super::Emitter;
use super::places::Place;
use crate::ir::layout::Layout;
use crate::ir::*;

impl Emitter<'_> {
    /// wgpu knows one layout for each matrix type. In any other, a matrix is an array of its columns or rows.
    pub(super) fn is_matrix_as_array(&self, ty: Type, layout: Option<Layout>) -> bool {
        let (true, Type::Matrix(..), Some(layout)) = (self.for_wgpu, ty, layout) else {
            return false;
        };
        layout.row_major
            || layout.stride(&self.ir.types, ty)
                != Layout::new(Packing::Std430).stride(&self.ir.types, ty)
    }

    /// `OpIAddCarry` or `OpISubBorrow` from instructions that wgpu has.
    pub(super) fn carry(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Word],
        outputs: Vec<(Place, Type)>,
    ) -> Word {
        let result = self.op(if op == Op::IAddCarry { Op::IAdd } else { Op::ISub }, ty, operands);
        let (flags, less) =
            (ty.with_scalar(Scalar::Bool), if op == Op::IAddCarry { result } else { operands[0] });
        let has_wrapped = self.op(Op::ULessThan, flags, &[less, operands[1]]);
        for (mut place, ty) in outputs {
            let carry = self.convert(has_wrapped, flags, ty);
            self.store(&mut place, carry);
        }
        result
    }

    /// Column by column, because wgpu gives a product that is not square the transposed type.
    pub(super) fn outer_product(&mut self, ty: Type, operands: &[Word]) -> Word {
        self.by_column(ty, |emitter, column, index| {
            let factor = emitter.extract(emitter.ir.types.part(column, 0), operands[1], index);
            emitter.op(Op::VectorTimesScalar, column, &[operands[0], factor])
        })
    }

    /// wgpu reads a buffer's access from the variable alone, and has no write-only buffers.
    pub(super) fn wgpu_buffer_keywords(&self, variable: &Variable) -> Keywords {
        let members = self.ir.types.block(variable.ty).map_or(&[][..], |block| &block.members);
        let keywords =
            variable.qualifiers.keywords.without(Keywords::NONE.with(Keyword::WriteOnly));
        if members.iter().all(|member| member.qualifiers.has(Keyword::ReadOnly)) {
            keywords.with(Keyword::ReadOnly)
        } else {
            keywords
        }
    }
}

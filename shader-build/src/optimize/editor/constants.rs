//! Reading and declaring constants. A specialization constant is never one of them.

use spirv::Op;

use super::{Editor, Marks};
use crate::language::{Bits, Scalar};
use crate::spv::Operand::{self, Literal};
use crate::spv::{Id, Section};

/// The value of a constant scalar or vector.
#[derive(Clone, Copy)]
pub(in crate::optimize) struct Numbers {
    pub scalar: Scalar,
    pub size: usize,
    pub bits: [Bits; 4],
}

impl Numbers {
    pub fn as_slice(&self) -> &[Bits] {
        &self.bits[..self.size]
    }
}

impl Editor<'_> {
    #[inline(always)]
    pub fn is_constant(&self, id: Id) -> bool {
        use Op::{Constant, ConstantComposite, ConstantFalse, ConstantNull, ConstantTrue};
        matches!(
            self.op_of(id),
            Constant | ConstantTrue | ConstantFalse | ConstantComposite | ConstantNull
        )
    }

    /// The value of a constant scalar.
    pub fn bits(&self, id: Id) -> Option<Bits> {
        let word = |operand: Operand| operand.literal() as Bits;
        match self.op_of(id) {
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse => Some(0),
            Op::ConstantNull => self.scalar(self.type_of(id)).map(|_| 0),
            Op::Constant => match (self.scalar(self.type_of(id))?, self.operands_of(id)) {
                (_, &[low, high]) => Some(word(low) | word(high) << 32),
                (scalar, words) if scalar.is_signed() => Some(word(words[0]) as i32 as Bits),
                (_, words) => Some(word(words[0])),
            },
            _ => None,
        }
    }

    /// The value of a constant integer that can be an index.
    pub fn index(&self, id: Id) -> Option<u32> {
        match self.bits(id) {
            Some(bits @ 0..0x8000_0000) => Some(bits as u32),
            _ => None,
        }
    }

    /// Whether it is a constant scalar with its highest bit set.
    pub fn is_negative(&self, id: Id) -> bool {
        let Some(bits) = self.bits(id) else { return false };
        self.scalar(self.type_of(id)).is_some_and(|scalar| bits >> (scalar.width() - 1) & 1 == 1)
    }

    pub fn numbers(&self, id: Id) -> Option<Numbers> {
        if !self.is_constant(id) {
            return None;
        }
        let (scalar, size) = self.shape(self.type_of(id))?;
        let mut bits = [0; 4];
        match self.op_of(id) {
            Op::ConstantNull => {}
            Op::ConstantComposite => {
                for (bits, component) in bits.iter_mut().zip(self.operands_of(id)) {
                    *bits = self.bits(component.id())?;
                }
            }
            _ => bits[0] = self.bits(id)?,
        }
        Some(Numbers { scalar, size, bits })
    }

    /// A constant of a scalar or vector type.
    pub fn constant(&mut self, ty: Id, bits: &[Bits]) -> Id {
        if let Some((component, _)) = self.vector(ty) {
            let parts = bits.iter().map(|&bits| Operand::Id(self.constant(component, &[bits])));
            let parts = Vec::from_iter(parts);
            return self.global(Op::ConstantComposite, ty, &parts);
        }
        let words = [Literal(bits[0] as u32), Literal((bits[0] >> 32) as u32)];
        match self.scalar(ty).expect("a constant is made of scalars") {
            Scalar::Bool if bits[0] == 0 => self.global(Op::ConstantFalse, ty, &[]),
            Scalar::Bool => self.global(Op::ConstantTrue, ty, &[]),
            scalar => self.global(Op::Constant, ty, &words[..1 + (scalar.width() == 64) as usize]),
        }
    }

    pub fn undefined(&mut self, ty: Id) -> Id {
        self.global(Op::Undef, ty, &[])
    }

    /// Finds or declares a constant, an undefined value, or a type that [`is_shared`].
    pub fn global(&mut self, op: Op, ty: Id, operands: &[Operand]) -> Id {
        if self.globals.is_empty() {
            for &handle in self.spv.section(Section::Globals) {
                let it = &self.spv[handle];
                if is_shared(it.op) && self.marks(it.result) == Marks::NONE {
                    let key = key(it.op, it.ty, self.spv.operands_of(handle));
                    self.globals.entry(key).or_insert(it.result);
                }
            }
        }
        let key = key(op, ty, operands);
        if let Some(&id) = self.globals.get(&key) {
            return id;
        }
        let (handle, id) = self.compute(op, ty, &[], operands);
        self.spv.section_mut(Section::Globals).push(handle);
        self.globals.insert(key, id);
        id
    }
}

/// Whether two such declarations with the same operands mean the same.
fn is_shared(op: Op) -> bool {
    use Op::*;
    matches!(
        op,
        Constant
            | ConstantTrue
            | ConstantFalse
            | ConstantComposite
            | ConstantNull
            | Undef
            | TypePointer
            | TypeVector
            | TypeInt
    )
}

fn key(op: Op, ty: Id, operands: &[Operand]) -> Vec<u32> {
    let mut key = Vec::with_capacity(2 + operands.len());
    key.push(op as u32);
    key.push(ty.0);
    for operand in operands {
        let (Operand::Id(Id(word)) | Literal(word) | Operand::Text(word)) = *operand;
        // Floats often differ only in their high bits, and the hash spreads only low bits upward.
        key.push(word ^ word >> 16);
    }
    key
}

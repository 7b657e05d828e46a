//! Questions about types. One that no pass knows gets the answer `None`.

use spirv::{Op, StorageClass};

use super::Editor;
use crate::language::Scalar;
use crate::spv::Id;
use crate::spv::Operand::{self, Literal};

impl Editor<'_> {
    pub fn scalar(&self, ty: Id) -> Option<Scalar> {
        match (self.op_of(ty), self.operands_of(ty)) {
            (Op::TypeBool, _) => Some(Scalar::Bool),
            (Op::TypeInt, &[Literal(width @ (8 | 16 | 32 | 64)), Literal(sign)]) => {
                Some(Scalar::integer(width, sign == 1))
            }
            // A second operand would name another encoding.
            (Op::TypeFloat, [Literal(16)]) => Some(Scalar::F16),
            (Op::TypeFloat, [Literal(32)]) => Some(Scalar::F32),
            (Op::TypeFloat, [Literal(64)]) => Some(Scalar::F64),
            _ => None,
        }
    }

    /// The component type and the size of a vector.
    pub fn vector(&self, ty: Id) -> Option<(Id, usize)> {
        match (self.op_of(ty), self.operands_of(ty)) {
            (Op::TypeVector, &[Operand::Id(component), Literal(size @ 2..=4)]) => {
                Some((component, size as usize))
            }
            _ => None,
        }
    }

    /// The components of a scalar or vector type, and how many there are.
    pub fn shape(&self, ty: Id) -> Option<(Scalar, usize)> {
        match self.vector(ty) {
            Some((component, size)) => Some((self.scalar(component)?, size)),
            None => Some((self.scalar(ty)?, 1)),
        }
    }

    pub fn is_aggregate(&self, ty: Id) -> bool {
        matches!(self.op_of(ty), Op::TypeStruct | Op::TypeArray)
    }

    /// How many components, columns, elements or members it has, whatever is specialized.
    pub fn part_count(&self, ty: Id) -> Option<u32> {
        let operands = self.operands_of(ty);
        match self.op_of(ty) {
            Op::TypeVector | Op::TypeMatrix => Some(operands[1].literal()),
            Op::TypeArray => self.index(operands[1].id()),
            Op::TypeStruct => Some(operands.len() as u32),
            _ => None,
        }
    }

    /// For a type that has a [`Self::part_count`].
    pub fn part_type(&self, ty: Id, index: u32) -> Id {
        let is_struct = matches!(self.op_of(ty), Op::TypeStruct);
        self.operands_of(ty)[if is_struct { index as usize } else { 0 }].id()
    }

    /// How many of an access chain's indices into `ty`, from the first, are constants in range.
    pub fn constant_steps(&self, mut ty: Id, indices: &[Operand]) -> usize {
        for (steps, index) in indices.iter().enumerate() {
            match (self.index(index.id()), self.part_count(ty)) {
                (Some(index), Some(count)) if index < count => ty = self.part_type(ty, index),
                _ => return steps,
            }
        }
        indices.len()
    }

    pub fn pointer_parts(&self, ty: Id) -> Option<(StorageClass, Id)> {
        match (self.op_of(ty), self.operands_of(ty)) {
            (Op::TypePointer, &[Literal(class), Operand::Id(pointee)]) => {
                Some((StorageClass::from_u32(class)?, pointee))
            }
            _ => None,
        }
    }

    /// The type that a variable or an access chain points to.
    pub fn pointee(&self, pointer: Id) -> Id {
        self.operands_of(self.type_of(pointer))[1].id()
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Id) -> Id {
        self.global(Op::TypePointer, Id::NONE, &[Literal(class as u32), Operand::Id(pointee)])
    }
}

//! A SPIR-V module, indexed just far enough to ask what an id is.

use super::spirv::{op, storage_class};
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Instruction<'a> {
    pub opcode: u32,
    /// The words after the first, so the result's type and id count too.
    pub operands: &'a [u32],
}

#[derive(Default)]
pub(super) struct Module<'a> {
    pub instructions: Vec<Instruction<'a>>,
    types: BTreeMap<u32, Instruction<'a>>,
    values: BTreeMap<u32, Instruction<'a>>,
    /// From an id, the number of a member if it is about one, and a decoration, to its literals.
    decorations: BTreeMap<(u32, Option<u32>, u32), &'a [u32]>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Number {
    /// With its width in bits.
    Integer(u32),
    Float(u32),
}

impl<'a> Module<'a> {
    pub fn new(words: &'a [u32]) -> Self {
        let mut module = Self::default();
        let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
        while let Some(first) = rest.first()
            && let Some(operands) = rest.get(1..(first >> 16) as usize)
        {
            module.add(Instruction { opcode: first & 0xffff, operands });
            rest = &rest[1 + operands.len()..];
        }
        module
    }

    fn add(&mut self, instruction: Instruction<'a>) {
        self.instructions.push(instruction);
        match (instruction.opcode, instruction.operands) {
            (op::DECORATE, &[id, decoration, ref literals @ ..]) => {
                self.decorations.insert((id, None, decoration), literals);
            }
            (op::MEMBER_DECORATE, &[id, member, decoration, ref literals @ ..]) => {
                self.decorations.insert((id, Some(member), decoration), literals);
            }
            (
                op::TYPE_VOID..=op::TYPE_FUNCTION
                | op::TYPE_FORWARD_POINTER
                | op::TYPE_COOPERATIVE_MATRIX
                | op::TYPE_RAY_QUERY
                | op::TYPE_ACCELERATION_STRUCTURE,
                &[id, ..],
            ) => {
                self.types.insert(id, instruction);
            }
            // Once types are declared, only an instruction with a result starts with one.
            (_, &[ty, id, ..]) if self.types.contains_key(&ty) => {
                self.values.insert(id, instruction);
            }
            _ => {}
        }
    }

    /// The opcode and operands that declare a type.
    pub fn declaration(&self, ty: u32) -> Option<(u32, &'a [u32])> {
        self.types.get(&ty).map(|instruction| (instruction.opcode, instruction.operands))
    }

    pub fn type_of(&self, value: u32) -> Option<u32> {
        self.values.get(&value).map(|instruction| instruction.operands[0])
    }

    /// The literals of a decoration, if the id or that member of it has the decoration.
    pub fn decoration(&self, id: u32, member: Option<u32>, decoration: u32) -> Option<&'a [u32]> {
        self.decorations.get(&(id, member, decoration)).copied()
    }

    /// The first literal of a decoration.
    pub fn literal(&self, id: u32, member: Option<u32>, decoration: u32) -> Option<u32> {
        self.decoration(id, member, decoration)?.first().copied()
    }

    /// Whether the value is known when the pipeline is created.
    pub fn is_constant(&self, value: u32) -> bool {
        let constants = op::CONSTANT_TRUE..=op::SPEC_CONSTANT_OP;
        self.values.get(&value).is_some_and(|instruction| constants.contains(&instruction.opcode))
    }

    /// The value of an integer constant, or the default of a specialization constant.
    pub fn integer(&self, value: u32) -> Option<u32> {
        let instruction = self.values.get(&value)?;
        match (instruction.opcode, instruction.operands) {
            (op::CONSTANT | op::SPEC_CONSTANT, &[_, _, low_word, ..]) => Some(low_word),
            _ => None,
        }
    }

    /// The storage class of a pointer, and the type that it points to.
    pub fn target(&self, pointer: u32) -> Option<(u32, u32)> {
        match self.declaration(self.type_of(pointer)?)? {
            (op::TYPE_POINTER, &[_, class, pointee]) => Some((class, pointee)),
            _ => None,
        }
    }

    /// What a scalar, vector or matrix type is made of.
    pub fn number(&self, ty: u32) -> Option<Number> {
        match self.declaration(ty)? {
            (op::TYPE_INT, &[_, width, ..]) => Some(Number::Integer(width)),
            (op::TYPE_FLOAT, &[_, width, ..]) => Some(Number::Float(width)),
            (op::TYPE_VECTOR | op::TYPE_MATRIX, &[_, part, _]) => self.number(part),
            _ => None,
        }
    }

    /// The element type of an array.
    pub fn element(&self, ty: u32) -> Option<u32> {
        match self.declaration(ty)? {
            (op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY, &[_, element, ..]) => Some(element),
            _ => None,
        }
    }

    /// The type inside all levels of an array, or any other type itself.
    pub fn without_arrays(&self, ty: u32) -> u32 {
        self.element(ty).map_or(ty, |element| self.without_arrays(element))
    }

    /// Whether the pointer is a device address.
    pub fn is_reference(&self, pointer: u32) -> bool {
        matches!(self.target(pointer), Some((storage_class::PHYSICAL_STORAGE_BUFFER, _)))
    }
}

//! Changing instructions that are already in a module.

use spirv::Op;

use super::{FlatModule, Handle, Id, Instruction, Operand, Section};

impl FlatModule {
    #[inline(always)]
    pub fn operands_of(&self, handle: Handle) -> &[Operand] {
        let instruction = &self[handle];
        let all = self.operands.as_slice();
        &all[instruction.first_operand as usize..instruction.operands_end as usize]
    }

    #[inline(always)]
    pub fn operands_mut(&mut self, handle: Handle) -> &mut [Operand] {
        let Instruction { first_operand, operands_end, .. } = self[handle];
        &mut self.operands.as_mut_slice()[first_operand as usize..operands_end as usize]
    }

    /// An operand that SPIR-V's grammar makes an id.
    #[inline(always)]
    pub fn id_at(&self, handle: Handle, index: usize) -> Id {
        self.operands_of(handle)[index].id()
    }

    /// Makes it another instruction with the same type and result. Its operands are `ids` and then
    /// `rest`.
    pub fn rewrite(&mut self, handle: Handle, op: Op, ids: &[Id], rest: &[Operand]) {
        let first_operand = self.add_operands(ids, rest);
        let instruction = &mut self.instructions.as_mut_slice()[handle.0 as usize];
        instruction.op = op;
        instruction.first_operand = first_operand;
        instruction.operands_end = self.operands.len() as u32;
    }

    pub fn set_type(&mut self, handle: Handle, ty: Id) {
        self.instructions[handle.0 as usize].ty = ty;
    }

    /// A copy with another result, for the caller to put in a list.
    pub fn duplicate(&mut self, handle: Handle, result: Id) -> Handle {
        let copy = self.next_handle();
        let original = &self.instructions[handle.0 as usize];
        let first_operand = self.operands.len() as u32;
        self.operands
            .extend_from_within(original.first_operand as usize..original.operands_end as usize);
        let operands_end = self.operands.len() as u32;
        self.instructions.push(Instruction { result, first_operand, operands_end, ..*original });
        copy
    }

    pub fn section(&self, section: Section) -> &[Handle] {
        &self.sections[section as usize]
    }

    pub fn section_mut(&mut self, section: Section) -> &mut Vec<Handle> {
        &mut self.sections[section as usize]
    }

    /// The name of the set that an `OpExtInstImport` imports.
    pub fn imported_set(&self, import: Handle) -> &str {
        let [Operand::Text(index)] = *self.operands_of(import) else {
            unreachable!("an import has only its name");
        };
        self.text_at(index)
    }
}

impl Operand {
    /// For an operand that SPIR-V's grammar makes an id.
    #[inline(always)]
    pub fn id(self) -> Id {
        match self {
            Self::Id(id) => id,
            Self::Literal(_) | Self::Text(_) => panic!("{self:?} stands where an id must"),
        }
    }

    /// For an operand that SPIR-V's grammar makes a number.
    #[inline(always)]
    pub fn literal(self) -> u32 {
        match self {
            Self::Literal(word) => word,
            Self::Id(_) | Self::Text(_) => panic!("{self:?} stands where a number must"),
        }
    }
}

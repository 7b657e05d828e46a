//! The module as words. rspirv encodes each instruction, from one buffer that is filled again and
//! again, because an allocation for every instruction is slow in an unoptimised build.

use std::sync::LazyLock;

use rspirv::binary::Assemble;
use rspirv::{dr, grammar};
use spirv::{Op, Word};

use super::requirements::Declarations;
use super::{BY_NUMBER, FlatModule, Handle, Id, Operand};

pub(super) type Class = &'static grammar::Instruction<'static>;

/// rspirv's description of each opcode. Its own lookup reads the whole table every time.
pub(super) static CLASSES: LazyLock<Vec<Option<Class>>> = LazyLock::new(|| {
    let mut classes = Vec::new();
    for class in grammar::INSTRUCTION_TABLE.iter() {
        classes.resize(classes.len().max(class.opcode as usize + 1), None);
        classes[class.opcode as usize].get_or_insert(class);
    }
    classes
});

struct Assembler<'a> {
    module: &'a FlatModule,
    classes: &'static [Option<Class>],
    buffer: dr::Instruction,
    words: Vec<Word>,
}

impl FlatModule {
    pub fn assemble(&self, declarations: &Declarations) -> Vec<Word> {
        let mut assembler = Assembler {
            module: self,
            classes: &CLASSES,
            buffer: dr::Instruction::new(Op::Nop, None, None, Vec::with_capacity(16)),
            words: Vec::with_capacity(4 * self.instructions.len() + self.operands.len()),
        };
        let mut header = dr::ModuleHeader::new(self.last_id.0 + 1);
        header.set_version(1, self.version);
        header.assemble_into(&mut assembler.words);
        for &capability in &declarations.capabilities {
            assembler.buffer.operands.push(dr::Operand::Capability(capability));
            assembler.write(Op::Capability, Id::NONE, Id::NONE);
        }
        for &number in &declarations.numbered {
            assembler.buffer.operands.push(dr::Operand::LiteralBit32(number));
            assembler.write(Op::Capability, Id::NONE, Id::NONE);
        }
        for extension in &declarations.extensions {
            assembler.buffer.operands.push(extension.as_str().into());
            assembler.write(Op::Extension, Id::NONE, Id::NONE);
        }
        for section in &self.sections {
            assembler.list(section);
        }
        for function in &self.functions {
            assembler.list(&[function.definition]);
            assembler.list(&function.parameters);
            for block in &function.blocks {
                assembler.write(Op::Label, Id::NONE, block.label);
                assembler.list(&block.code);
            }
            assembler.write(Op::FunctionEnd, Id::NONE, Id::NONE);
        }
        assembler.words
    }
}

impl Assembler<'_> {
    fn list(&mut self, mut list: &[Handle]) {
        let module = self.module;
        while let [handle, later @ ..] = list {
            let instruction = &module[*handle];
            let mut operands = module.operands(instruction);
            while let [operand, rest @ ..] = operands {
                self.buffer.operands.push(match *operand {
                    Operand::Id(id) => dr::Operand::IdRef(id.0),
                    Operand::Literal(word) => dr::Operand::LiteralBit32(word),
                    Operand::Text(index) => module.texts[index as usize].as_str().into(),
                });
                operands = rest;
            }
            if let BY_NUMBER = instruction.op {
                self.write_by_number(instruction.ty, instruction.result);
            } else {
                self.write(instruction.op, instruction.ty, instruction.result);
            }
            list = later;
        }
    }

    /// The same as [`Self::write`], where the buffer starts with the opcode.
    fn write_by_number(&mut self, ty: Id, result: Id) {
        let opcode = self.buffer.operands.remove(0).unwrap_literal_bit32();
        let start = self.words.len();
        self.write(BY_NUMBER, ty, result);
        self.words[start] = self.words[start] & !0xffff | opcode;
    }

    /// Encodes an instruction with the operands in the buffer, and empties that.
    fn write(&mut self, op: Op, ty: Id, result: Id) {
        let buffer = &mut self.buffer;
        buffer.class = self.classes[op as usize].expect("rspirv describes each of its opcodes");
        buffer.result_type = if ty.is_none() { None } else { Some(ty.0) };
        buffer.result_id = if result.is_none() { None } else { Some(result.0) };
        buffer.assemble_into(&mut self.words);
        buffer.operands.clear();
    }
}

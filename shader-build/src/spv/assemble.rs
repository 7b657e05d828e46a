//! The module as words. rspirv encodes each instruction, from a few that are overwritten again and
//! again, because an allocation for every instruction is slow in an unoptimised build.

use std::sync::LazyLock;

use rspirv::binary::Assemble;
use rspirv::dr::Operand::LiteralBit32;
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

/// Few instructions have so many operands.
const FORMS: usize = 5;

struct Assembler<'a> {
    module: &'a FlatModule,
    classes: &'static [Option<Class>],
    /// An instruction for each number of operands, all of which are plain words.
    forms: [dr::Instruction; FORMS],
    any_form: dr::Instruction,
    words: Vec<Word>,
}

impl FlatModule {
    pub fn assemble(&self, declarations: &Declarations) -> Vec<Word> {
        let mut assembler = Assembler {
            module: self,
            classes: &CLASSES,
            forms: std::array::from_fn(|count| form(vec![LiteralBit32(0); count])),
            any_form: form(Vec::new()),
            words: Vec::with_capacity(4 * self.instructions.len() + self.operands.len()),
        };
        let mut header = dr::ModuleHeader::new(self.last_id.0 + 1);
        header.set_version(1, self.version);
        header.assemble_into(&mut assembler.words);
        let capabilities = declarations.capabilities.iter().map(|&capability| capability as u32);
        for number in capabilities.chain(declarations.numbered.iter().copied()) {
            assembler.write(Op::Capability, Id::NONE, Id::NONE, &[Operand::Literal(number)]);
        }
        for extension in &declarations.extensions {
            dr::Instruction::new(Op::Extension, None, None, vec![extension.as_str().into()])
                .assemble_into(&mut assembler.words);
        }
        for section in &self.sections {
            assembler.list(section);
        }
        for function in &self.functions {
            assembler.list(&[function.definition]);
            assembler.list(&function.parameters);
            for block in &function.blocks {
                assembler.write(Op::Label, Id::NONE, block.label, &[]);
                assembler.list(&block.code);
            }
            assembler.write(Op::FunctionEnd, Id::NONE, Id::NONE, &[]);
        }
        assembler.words
    }
}

impl Assembler<'_> {
    fn list(&mut self, mut list: &[Handle]) {
        let module = self.module;
        while let [handle, later @ ..] = list {
            let instruction = &module[*handle];
            let operands = module.operands(instruction);
            if let (BY_NUMBER, [Operand::Literal(opcode), rest @ ..]) = (instruction.op, operands) {
                let start = self.words.len();
                self.write(BY_NUMBER, instruction.ty, instruction.result, rest);
                self.words[start] = self.words[start] & !0xffff | opcode;
            } else {
                self.write(instruction.op, instruction.ty, instruction.result, operands);
            }
            list = later;
        }
    }

    fn write(&mut self, op: Op, ty: Id, result: Id, operands: &[Operand]) {
        let form = if operands.len() < FORMS && fill(&mut self.forms[operands.len()], operands) {
            &mut self.forms[operands.len()]
        } else {
            self.any_form.operands.clear();
            for operand in operands {
                self.any_form.operands.push(match *operand {
                    Operand::Id(Id(word)) | Operand::Literal(word) => LiteralBit32(word),
                    Operand::Text(index) => self.module.text_at(index).into(),
                });
            }
            &mut self.any_form
        };
        form.class = self.classes[op as usize].expect("rspirv describes each of its opcodes");
        form.result_type = if ty.is_none() { None } else { Some(ty.0) };
        form.result_id = if result.is_none() { None } else { Some(result.0) };
        form.assemble_into(&mut self.words);
    }
}

/// Overwrites the form's words, unless an operand is a string.
#[inline(always)]
fn fill(form: &mut dr::Instruction, operands: &[Operand]) -> bool {
    let slots = form.operands.as_mut_slice();
    let mut at = 0;
    while at < operands.len() {
        match (&mut slots[at], operands[at]) {
            (LiteralBit32(slot), Operand::Id(Id(word)) | Operand::Literal(word)) => *slot = word,
            _ => return false,
        }
        at += 1;
    }
    true
}

fn form(operands: Vec<dr::Operand>) -> dr::Instruction {
    dr::Instruction::new(Op::Nop, None, None, operands)
}

//! Ids, instructions and blocks: the few ways in which anything enters the module.

use std::sync::LazyLock;

use rspirv::dr::{self, Instruction, Operand};
use rspirv::grammar;
use spirv::{Decoration, GlslStd450Op, Op, Word};

use super::Emitter;
use crate::ir::Type;

/// Half of SPIR-V's own limit, which keeps a module within a gigabyte while it is built.
const MAX_IDS: Word = 1 << 21;
const MAX_WORDS: usize = 65_535;

/// rspirv's description of each opcode. Its own lookup reads the whole table for every instruction.
static CLASSES: LazyLock<Vec<Option<&'static grammar::Instruction<'static>>>> =
    LazyLock::new(|| {
        let mut classes = Vec::new();
        for class in grammar::INSTRUCTION_TABLE.iter() {
            classes.resize(classes.len().max(class.opcode as usize + 1), None);
            classes[class.opcode as usize].get_or_insert(class);
        }
        classes
    });

pub(super) fn instruction(
    op: Op,
    result_type: Option<Word>,
    result_id: Option<Word>,
    operands: Vec<Operand>,
) -> Instruction {
    match CLASSES.as_slice()[op as usize] {
        Some(class) => Instruction { class, result_type, result_id, operands },
        None => Instruction::new(op, result_type, result_id, operands),
    }
}

pub(super) fn ids(mut words: &[Word]) -> Vec<Operand> {
    let mut operands = Vec::with_capacity(words.len());
    while let [word, rest @ ..] = words {
        operands.push(Operand::IdRef(*word));
        words = rest;
    }
    operands
}

fn is_arithmetic(op: Op) -> bool {
    (Op::SNegate as u32..=Op::Dot as u32).contains(&(op as u32))
}

impl Emitter<'_> {
    pub(super) fn fresh_id(&mut self) -> Word {
        self.bound += 1;
        if self.bound == MAX_IDS {
            self.exceed("ids in a module", MAX_IDS as usize);
        }
        self.bound
    }

    /// For an instruction whose length the shader decides.
    pub(super) fn check_length(&mut self, words: usize) {
        if words > MAX_WORDS {
            self.exceed("words in a SPIR-V instruction", MAX_WORDS);
        }
    }

    /// A type, constant or global variable.
    pub(super) fn global(
        &mut self,
        op: Op,
        result_type: Option<Word>,
        operands: Vec<Operand>,
    ) -> Word {
        let id = self.fresh_id();
        self.module.types_global_values.push(instruction(op, result_type, Some(id), operands));
        id
    }

    /// An instruction with a result, in the current block or, while specializing, among the constants.
    pub(super) fn compute(
        &mut self,
        op: Op,
        result_type: Word,
        mut operands: Vec<Operand>,
    ) -> Word {
        if self.is_specializing {
            if op == Op::CompositeConstruct {
                return self.global(Op::SpecConstantComposite, Some(result_type), operands);
            }
            operands.insert(0, Operand::LiteralSpecConstantOpInteger(op));
            return self.global(Op::SpecConstantOp, Some(result_type), operands);
        }
        let id = self.fresh_id();
        self.frame.code.push(instruction(op, Some(result_type), Some(id), operands));
        if self.is_precise && is_arithmetic(op) {
            self.decorate(id, Decoration::NoContraction, None);
        }
        id
    }

    pub(super) fn op(&mut self, op: Op, ty: Type, operands: &[Word]) -> Word {
        let ty = self.type_id(ty);
        self.compute(op, ty, ids(operands))
    }

    /// An instruction without a result.
    pub(super) fn effect(&mut self, op: Op, operands: Vec<Operand>) {
        self.frame.code.push(instruction(op, None, None, operands));
    }

    pub(super) fn glsl(&mut self, op: GlslStd450Op, result_type: Word, arguments: &[Word]) -> Word {
        self.extended("GLSL.std.450", op as u32, result_type, arguments)
    }

    pub(super) fn extended(
        &mut self,
        set: &str,
        op: u32,
        result_type: Word,
        arguments: &[Word],
    ) -> Word {
        let is_set = |import: &&Instruction| matches!(&import.operands[0], Operand::LiteralString(name) if name == set);
        let set = self
            .module
            .ext_inst_imports
            .iter()
            .find(is_set)
            .and_then(|import| import.result_id)
            .unwrap_or_else(|| {
                let id = self.fresh_id();
                self.module.ext_inst_imports.push(instruction(
                    Op::ExtInstImport,
                    None,
                    Some(id),
                    vec![set.into()],
                ));
                id
            });
        let mut operands = Vec::with_capacity(2 + arguments.len());
        operands.push(Operand::IdRef(set));
        operands.push(Operand::LiteralExtInstInteger(op));
        operands.append(&mut ids(arguments));
        self.check_length(3 + operands.len());
        self.compute(Op::ExtInst, result_type, operands)
    }

    pub(super) fn extract(&mut self, ty: Type, composite: Word, index: u32) -> Word {
        let ty = self.type_id(ty);
        self.compute(
            Op::CompositeExtract,
            ty,
            vec![Operand::IdRef(composite), Operand::LiteralBit32(index)],
        )
    }

    /// `components` count through `first` and then `second`.
    pub(super) fn shuffle(
        &mut self,
        ty: Type,
        first: Word,
        second: Word,
        components: &[u8],
    ) -> Word {
        let (ty, mut operands) = (self.type_id(ty), Vec::with_capacity(6));
        operands.push(Operand::IdRef(first));
        operands.push(Operand::IdRef(second));
        for &component in components {
            operands.push(Operand::LiteralBit32(component as u32));
        }
        self.compute(Op::VectorShuffle, ty, operands)
    }

    pub(super) fn decorate(&mut self, id: Word, decoration: Decoration, value: Option<u32>) {
        self.annotate(id, None, decoration, value.map(Operand::LiteralBit32));
    }

    /// Decorates an id, or one of its members.
    pub(super) fn annotate(
        &mut self,
        id: Word,
        member: Option<u32>,
        decoration: Decoration,
        value: Option<Operand>,
    ) {
        let (mut op, mut operands) = (Op::Decorate, Vec::with_capacity(4));
        operands.push(Operand::IdRef(id));
        if let Some(member) = member {
            op = Op::MemberDecorate;
            operands.push(Operand::LiteralBit32(member));
        }
        operands.push(Operand::Decoration(decoration));
        if let Some(value) = value {
            operands.push(value);
        }
        self.module.annotations.push(instruction(op, None, None, operands));
    }

    pub(super) fn begin_block(&mut self, label: Word) {
        self.frame.label = Some(label);
        self.lines.forget();
    }

    /// Ends the current block, and returns its label.
    pub(super) fn terminate(&mut self, op: Op, operands: Vec<Operand>) -> Word {
        self.effect(op, operands);
        let (label, instructions) = (self.frame.label.take(), std::mem::take(&mut self.frame.code));
        self.frame.blocks.push(dr::Block {
            label: Some(instruction(Op::Label, None, label, Vec::new())),
            instructions,
        });
        label.unwrap_or_default()
    }

    /// Branches unless the block has already ended, and says whether it did.
    pub(super) fn branch(&mut self, target: Word) -> bool {
        let is_open = self.frame.label.is_some();
        if is_open {
            self.terminate(Op::Branch, ids(&[target]));
        }
        is_open
    }
}

//! A SPIR-V module in a form that is cheap to write, walk and change.
//!
//! It has SPIR-V's own opcodes and rules, and is flat: all instructions lie in one vector and all
//! operands in another, ids are dense, and sections and blocks are lists of [`Handle`]s. An
//! instruction leaves the module when its handle leaves its list. `OpCapability` and `OpExtension`
//! are not stored, but worked out last, from what the remaining instructions require.
//!
//! rspirv stands at the edge: it assembles, parses and disassembles words.

mod assemble;
mod disassemble;
mod edit;
mod effects;
pub(crate) mod read;
mod requirements;
#[cfg(any(test, feature = "self-checks"))]
mod validate;

pub use disassemble::disassemble;
pub(crate) use effects::{Effect, effect_of, effect_of_glsl};
pub(crate) use requirements::{Declarations, Requirement};

use std::ops::{Index, Range};

use spirv::Op;

use crate::source::diagnostic::Span;
use requirements::Needs;

/// Stands for an instruction of which nothing is known but its opcode, which is its first operand.
/// It may have any effect. Only kernels have the real instruction of this name.
pub(crate) const BY_NUMBER: Op = Op::EnqueueKernel;

/// A result id.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub(crate) struct Id(pub u32);

impl Id {
    /// The type or result of an instruction that has none. It is never an operand.
    pub const NONE: Self = Self(0);

    #[inline(always)]
    pub const fn is_none(self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(crate) enum Operand {
    Id(Id),
    /// One word of a number, an enumerant or a mask.
    Literal(u32),
    /// A string, from [`FlatModule::text`].
    Text(u32),
}

/// An instruction's place in the module's vector. Later instructions have greater handles.
#[derive(Clone, Copy)]
pub(crate) struct Handle(u32);

pub(crate) struct Instruction {
    pub op: Op,
    pub ty: Id,
    pub result: Id,
    /// The source that it was written for.
    pub span: Span,
    first_operand: u32,
    operands_end: u32,
    is_in_function: bool,
    needs: Needs,
}

/// The lists of instructions that stand before the functions, in SPIR-V's order.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    Imports,
    MemoryModel,
    EntryPoints,
    ExecutionModes,
    Sources,
    Names,
    Annotations,
    /// Types, constants and global variables.
    Globals,
}

pub(crate) struct Function {
    /// Its `OpFunction`.
    pub definition: Handle,
    pub parameters: Vec<Handle>,
    /// Each block comes after those that dominate it. The first starts with the variables.
    pub blocks: Vec<Block>,
}

#[derive(Default)]
pub(crate) struct Block {
    pub label: Id,
    /// It ends with its one terminator. In the header of a selection or a loop, the instruction
    /// that names the merge block comes just before that.
    pub code: Vec<Handle>,
}

pub(crate) struct FlatModule {
    /// The minor version of SPIR-V 1.
    pub version: u8,
    /// The span that new instructions get.
    pub span: Span,
    pub functions: Vec<Function>,
    sections: [Vec<Handle>; Section::Globals as usize + 1],
    instructions: Vec<Instruction>,
    operands: Vec<Operand>,
    /// Every string, end to end.
    texts: String,
    text_ranges: Vec<Range<usize>>,
    /// What any instruction has required so far. [`Needs`] has a bit for each.
    requirements: Vec<Requirement>,
    last_id: Id,
}

impl FlatModule {
    pub fn new(version: u8, span: Span) -> Self {
        Self {
            version,
            span,
            functions: Vec::new(),
            sections: std::array::from_fn(|section| {
                Vec::with_capacity(if section < Section::Names as usize { 0 } else { 64 })
            }),
            instructions: Vec::new(),
            operands: Vec::new(),
            texts: String::with_capacity(512),
            text_ranges: Vec::with_capacity(32),
            requirements: Vec::new(),
            last_id: Id::NONE,
        }
    }

    /// Makes room for the code of so many expressions.
    pub fn with_room_for(mut self, expressions: usize) -> Self {
        self.instructions.reserve(expressions + 256);
        self.operands.reserve(2 * expressions + 512);
        self
    }

    #[inline(always)]
    pub fn new_id(&mut self) -> Id {
        self.last_id.0 += 1;
        self.last_id
    }

    #[inline(always)]
    pub fn last_id(&self) -> Id {
        self.last_id
    }

    /// The handle that the next instruction will get.
    #[inline(always)]
    pub fn next_handle(&self) -> Handle {
        Handle(self.instructions.len() as u32)
    }

    pub fn text(&mut self, text: &str) -> Operand {
        Operand::Text(self.add_text(text))
    }

    fn add_text(&mut self, text: &str) -> u32 {
        let start = self.texts.len();
        self.texts.push_str(text);
        self.text_ranges.push(start..self.texts.len());
        self.text_ranges.len() as u32 - 1
    }

    fn text_at(&self, index: u32) -> &str {
        &self.texts[self.text_ranges[index as usize].clone()]
    }

    /// Makes an instruction for the caller to put in a function. Its operands are `ids` and then
    /// `rest`.
    pub fn make(&mut self, op: Op, ty: Id, result: Id, ids: &[Id], rest: &[Operand]) -> Handle {
        let handle = self.next_handle();
        let first_operand = self.add_operands(ids, rest);
        self.instructions.push(Instruction {
            op,
            ty,
            result,
            span: self.span,
            first_operand,
            operands_end: self.operands.len() as u32,
            is_in_function: true,
            needs: Needs::NONE,
        });
        handle
    }

    /// Gives the index of the first.
    #[inline(always)]
    fn add_operands(&mut self, mut ids: &[Id], rest: &[Operand]) -> u32 {
        let first_operand = self.operands.len() as u32;
        while let [id, later @ ..] = ids {
            self.operands.push(Operand::Id(*id));
            ids = later;
        }
        if let [_, ..] = rest {
            self.operands.extend_from_slice(rest);
        }
        first_operand
    }

    /// Adds an instruction at the end of a section. Its operands are `ids` and then `rest`.
    pub fn append(
        &mut self,
        section: Section,
        op: Op,
        ty: Id,
        result: Id,
        ids: &[Id],
        rest: &[Operand],
    ) {
        let handle = self.make(op, ty, result, ids, rest);
        self.instructions.as_mut_slice()[handle.0 as usize].is_in_function = false;
        self.sections[section as usize].push(handle);
    }

    pub fn operands(&self, instruction: &Instruction) -> &[Operand] {
        &self.operands[instruction.first_operand as usize..instruction.operands_end as usize]
    }

    /// Where the crate is built with its self-checks, panics if `step` has broken an invariant.
    pub fn self_check(&self, step: &str) {
        self.check_after(step, false);
    }

    /// The same, but a name or a decoration may have outlived its target.
    pub fn self_check_code(&self, step: &str) {
        self.check_after(step, true);
    }

    #[cfg_attr(not(any(test, feature = "self-checks")), expect(unused_variables))]
    fn check_after(&self, step: &str, allows_stale: bool) {
        #[cfg(any(test, feature = "self-checks"))]
        if let Err(fault) = self.validate(allows_stale) {
            panic!("after `{step}`, {fault}");
        }
    }

    /// Every list of instructions, in the order of the module. Labels are not instructions here.
    pub fn for_each_list(&self, mut visit: impl FnMut(&[Handle])) {
        for section in &self.sections {
            visit(section);
        }
        for function in &self.functions {
            visit(&[function.definition]);
            visit(&function.parameters);
            for block in &function.blocks {
                visit(&block.code);
            }
        }
    }
}

impl Index<Handle> for FlatModule {
    type Output = Instruction;

    #[inline(always)]
    fn index(&self, handle: Handle) -> &Instruction {
        &self.instructions.as_slice()[handle.0 as usize]
    }
}

//! The module with what every pass asks about its ids.
//!
//! The tables here span the module and are made once. A pass over one function must not allocate
//! anything of the module's size, or many small functions would take quadratic time.

mod constants;
mod marks;
mod tags;
mod types;

pub(super) use constants::Numbers;
pub(super) use marks::{Marks, Memory};
pub(super) use tags::Tags;

use rustc_hash::FxHashMap;
use spirv::Op;

use crate::spv::{self, Block, Effect, FlatModule, Function, Handle, Id, Operand, Section};

#[derive(Clone, Copy, Default)]
struct Facts {
    /// A label has none.
    definition: Option<Handle>,
    /// What its uses are to be changed to, if anything.
    replacement: Id,
    marks: Marks,
    /// For a label, its block's index when the function's graph was last made.
    position: u32,
}

pub(super) struct Editor<'m> {
    pub spv: &'m mut FlatModule,
    /// For the pass that is running.
    pub tags: Tags,
    /// How many more instructions unrolling may add to the module.
    pub unrolling_budget: usize,
    facts: Vec<Facts>,
    has_replacements: bool,
    /// The import of `GLSL.std.450`, if there is one.
    glsl: Id,
    /// The decorations of each id that a function defines.
    decorations: FxHashMap<Id, Vec<Handle>>,
    /// Constants and pointer types, by opcode, type and operands. It is filled when first asked.
    globals: FxHashMap<Vec<u32>, Id>,
}

impl<'m> Editor<'m> {
    pub fn new(spv: &'m mut FlatModule) -> Self {
        let mut facts = vec![Facts::default(); spv.last_id().0 as usize + 1];
        let all = facts.as_mut_slice();
        spv.for_each_list(|mut list| {
            while let [handle, later @ ..] = list {
                all[spv[*handle].result.0 as usize].definition = Some(*handle);
                list = later;
            }
        });
        all[0].definition = None;
        let mut imports = spv.section(Section::Imports).iter();
        let glsl = imports.find(|&&import| spv.imported_set(import) == "GLSL.std.450");
        let mut editor = Self {
            glsl: glsl.map_or(Id::NONE, |&import| spv[import].result),
            tags: Tags::new(facts.len()),
            unrolling_budget: super::flow::unroll::budget(facts.len()),
            spv,
            facts,
            has_replacements: false,
            decorations: FxHashMap::default(),
            globals: FxHashMap::default(),
        };
        editor.read_decorations();
        editor
    }

    #[inline(always)]
    fn facts(&self, id: Id) -> &Facts {
        &self.facts.as_slice()[id.0 as usize]
    }

    #[inline(always)]
    fn facts_mut(&mut self, id: Id) -> &mut Facts {
        &mut self.facts.as_mut_slice()[id.0 as usize]
    }

    pub fn new_id(&mut self) -> Id {
        self.facts.push(Facts::default());
        self.tags.grow();
        self.spv.new_id()
    }

    /// The instruction whose result it is. It must not be a label.
    #[inline(always)]
    pub fn definition(&self, id: Id) -> Handle {
        match self.facts(id).definition {
            Some(handle) => handle,
            None => panic!("%{} has no definition", id.0),
        }
    }

    /// The opcode that defines it.
    #[inline(always)]
    pub fn op_of(&self, id: Id) -> Op {
        match self.facts(id).definition {
            Some(handle) => self.spv[handle].op,
            None => Op::Label,
        }
    }

    #[inline(always)]
    pub fn type_of(&self, id: Id) -> Id {
        self.spv[self.definition(id)].ty
    }

    /// The operands of the instruction that defines it.
    #[inline(always)]
    pub fn operands_of(&self, id: Id) -> &[Operand] {
        self.spv.operands_of(self.definition(id))
    }

    /// The index of a label's block, as [`Self::number_blocks`] last gave it.
    #[inline(always)]
    pub fn position(&self, label: Id) -> usize {
        self.facts(label).position as usize
    }

    pub fn number_blocks(&mut self, blocks: &[Block]) {
        for (block, position) in blocks.iter().zip(0..) {
            self.facts_mut(block.label).position = position;
        }
    }

    /// The number of an instruction of `GLSL.std.450`.
    pub fn glsl_number(&self, handle: Handle) -> Option<u32> {
        match (self.spv[handle].op, self.spv.operands_of(handle)) {
            (Op::ExtInst, &[Operand::Id(set), Operand::Literal(number), ..])
                if set == self.glsl =>
            {
                Some(number)
            }
            _ => None,
        }
    }

    pub fn effect(&self, handle: Handle) -> Effect {
        match self.spv[handle].op {
            Op::ExtInst => self.glsl_number(handle).map_or(Effect::Any, spv::effect_of_glsl),
            op => spv::effect_of(op),
        }
    }

    /// A new instruction with a result, which the caller puts in `code` or another list.
    pub fn compute(&mut self, op: Op, ty: Id, ids: &[Id], rest: &[Operand]) -> (Handle, Id) {
        let id = self.new_id();
        let handle = self.spv.make(op, ty, id, ids, rest);
        self.facts_mut(id).definition = Some(handle);
        (handle, id)
    }

    /// A new instruction without a result.
    pub fn state(&mut self, op: Op, ids: &[Id], rest: &[Operand]) -> Handle {
        self.spv.make(op, Id::NONE, Id::NONE, ids, rest)
    }

    /// Notes that uses of `old` are to become uses of `new`, whose definition must dominate them.
    pub fn replace(&mut self, old: Id, new: Id) {
        let new = self.resolve(new);
        assert!(old.0 != new.0, "%{} would replace itself", old.0);
        self.facts_mut(old).replacement = new;
        self.has_replacements = true;
    }

    /// What stands for an id after all replacements.
    pub fn resolve(&mut self, id: Id) -> Id {
        follow(&mut self.facts, id)
    }

    /// Carries out the replacements in one instruction.
    pub fn update(&mut self, handle: Handle) {
        let facts = self.facts.as_mut_slice();
        let mut operands = self.spv.operands_mut(handle);
        while let [operand, later @ ..] = operands {
            if let Operand::Id(id) = operand
                && !facts[id.0 as usize].replacement.is_none()
            {
                *id = follow(facts, *id);
            }
            operands = later;
        }
    }

    /// Carries out the replacements in a function, which must be the only one that they concern.
    pub fn update_all(&mut self, function: &Function) {
        if std::mem::take(&mut self.has_replacements) {
            for_each_instruction(&function.blocks, |handle| self.update(handle));
        }
    }

    /// Like [`Self::update_all`], after a walk that has updated each instruction in its turn. Only
    /// a phi can use what is defined after it.
    pub fn update_phis(&mut self, function: &Function) {
        if std::mem::take(&mut self.has_replacements) {
            for block in &function.blocks {
                self.phis(block).iter().for_each(|&phi| self.update(phi));
            }
        }
    }

    pub fn phis<'b>(&self, block: &'b Block) -> &'b [Handle] {
        let code = block.code.as_slice();
        let mut count = 0;
        while matches!(self.spv[code[count]].op, Op::Phi) {
            count += 1;
        }
        &code[..count]
    }

    /// Copies blocks with new labels and results, and with their decorations. `renamed` gives what
    /// other ids become in the copy, and gains the new ones.
    pub fn copy_blocks(&mut self, blocks: &[Block], renamed: &mut FxHashMap<Id, Id>) -> Vec<Block> {
        let mut copies = Vec::with_capacity(blocks.len());
        for block in blocks {
            let label = self.new_id();
            renamed.insert(block.label, label);
            let mut code = Vec::with_capacity(block.code.len());
            for &handle in &block.code {
                let old = self.spv[handle].result;
                let new = if old.is_none() { old } else { self.new_id() };
                let copy = self.spv.duplicate(handle, new);
                code.push(copy);
                if !old.is_none() {
                    self.facts_mut(new).definition = Some(copy);
                    self.copy_decorations(old, new);
                    renamed.insert(old, new);
                }
            }
            copies.push(Block { label, code });
        }
        for_each_instruction(&copies, |handle| {
            for operand in self.spv.operands_mut(handle) {
                if let Operand::Id(id) = operand
                    && let Some(new) = renamed.get(id)
                {
                    *id = *new;
                }
            }
        });
        copies
    }
}

/// Follows replacements to their end, and shortens the way for the next time.
fn follow(facts: &mut [Facts], mut id: Id) -> Id {
    let mut last = id;
    while !facts[last.0 as usize].replacement.is_none() {
        last = facts[last.0 as usize].replacement;
    }
    while id.0 != last.0 {
        id = std::mem::replace(&mut facts[id.0 as usize].replacement, last);
    }
    last
}

/// In the order of the blocks, so that a definition comes before its uses outside phis.
#[inline(always)]
pub(super) fn for_each_instruction(blocks: &[Block], mut visit: impl FnMut(Handle)) {
    for block in blocks {
        let mut code = block.code.as_slice();
        while let [handle, later @ ..] = code {
            visit(*handle);
            code = later;
        }
    }
}

#[inline(always)]
pub(super) fn for_each_id(mut operands: &[Operand], mut visit: impl FnMut(Id)) {
    while let [operand, later @ ..] = operands {
        if let Operand::Id(id) = operand {
            visit(*id);
        }
        operands = later;
    }
}

//! Value numbering: finds an earlier instruction that must have the same result.
//!
//! A clock ticks at each write. The version of some memory is the last time at which it may have
//! been written, and two loads are the same if their pointers and their versions are. Blocks come
//! in an order in which every way from one to another passes only those in between, unless it goes
//! round a loop, so a loop's header counts as a write to everything.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use spirv::Op;

use crate::optimize::editor::{Editor, Marks, Memory};
use crate::optimize::flow::graph::{Dominators, Graph};
use crate::spv::{Effect, Handle, Id, Operand};

struct Known {
    /// The instruction that has the value, or a store of it.
    handle: Handle,
    block: usize,
    version: u32,
}

/// The last store to a variable of the invocation's own, or to an output.
struct LastStore {
    handle: Handle,
    time: u32,
    is_read: bool,
}

#[derive(Default)]
pub(super) struct Numbering<'a> {
    /// Without these, nothing outlives its block, and no stored value is passed on.
    flow: Option<(&'a Graph, &'a Dominators)>,
    /// By a hash. Of two instructions with one hash, the later one is kept.
    known: FxHashMap<u64, Known>,
    block: usize,
    clock: u32,
    /// When shared memory, and when every variable, may last have been written.
    shared_written: u32,
    all_written: u32,
    /// Any store until this time may have been read.
    all_read: u32,
    last_stores: FxHashMap<Id, LastStore>,
}

impl<'a> Numbering<'a> {
    pub fn new(flow: Option<(&'a Graph, &'a Dominators)>) -> Self {
        Self { flow, ..Self::default() }
    }

    pub fn begin_block(&mut self, block: usize) {
        self.block = block;
        self.all_read = self.clock;
        if self.flow.is_some_and(|(graph, _)| graph.predecessors[block].last() >= Some(&block)) {
            self.forget_memory();
        }
    }

    fn tick(&mut self) -> u32 {
        self.clock += 1;
        self.clock
    }

    fn forget_memory(&mut self) {
        self.shared_written = self.tick();
        self.all_written = self.clock;
        self.all_read = self.clock;
    }

    /// Takes note of the next instruction, and returns an earlier id with its value.
    pub fn visit(&mut self, editor: &mut Editor, handle: Handle) -> Option<Id> {
        use Op::{Branch, BranchConditional, LoopMerge, SelectionMerge, Switch};
        match editor.effect(handle) {
            Effect::Pure | Effect::Partial => return self.find(editor, handle, 0, false),
            // A call is a write, so inlining never parts a descriptor from its use.
            Effect::InBlock => return self.find(editor, handle, self.shared_written, true),
            Effect::Load => return self.load(editor, handle),
            Effect::Store => self.store(editor, handle),
            Effect::Removable | Effect::Line => {}
            Effect::Any => match editor.spv[handle].op {
                Branch | BranchConditional | Switch | SelectionMerge | LoopMerge => {}
                _ => self.forget_memory(),
            },
        }
        None
    }

    fn load(&mut self, editor: &Editor, load: Handle) -> Option<Id> {
        match editor.memory_of(load) {
            Memory::Constant => self.find(editor, load, 0, false),
            Memory::Descriptor => self.find(editor, load, self.shared_written, true),
            Memory::Shared => self.find(editor, load, self.shared_written, false),
            Memory::Volatile => {
                self.forget_memory();
                None
            }
            Memory::Own | Memory::Output => {
                let Some(variable) = variable_of(editor, load) else {
                    self.all_read = self.clock;
                    return self.find(editor, load, self.clock, false);
                };
                let stored = self.last_stores.get(&variable).map_or(0, |store| store.time);
                let same = self.find(editor, load, stored.max(self.all_written), false);
                if let (None, Some(store)) = (same, self.last_stores.get_mut(&variable)) {
                    store.is_read = true;
                }
                same
            }
        }
    }

    /// A store to a buffer is not passed on to loads: out of bounds, it may have been discarded.
    fn store(&mut self, editor: &mut Editor, store: Handle) {
        let variable = match (editor.memory_of(store), variable_of(editor, store)) {
            (Memory::Own | Memory::Output, Some(variable)) => variable,
            (Memory::Shared, _) => {
                self.shared_written = self.tick();
                return;
            }
            _ => return self.forget_memory(),
        };
        let time = self.tick();
        let own = LastStore { handle: store, time, is_read: false };
        let earlier = self.last_stores.insert(variable, own);
        if self.flow.is_none() {
            return;
        }
        let pointer = editor.spv.operands_of(store)[0];
        if let Some(LastStore { handle, time, is_read: false }) = earlier
            && time > self.all_read
            && editor.spv.operands_of(handle)[0] == pointer
        {
            editor.spv.rewrite(handle, Op::Nop, &[], &[]);
        }
        let key = hash(Op::Load, editor.pointee(pointer.id()), time, &[pointer]);
        self.known.insert(key, Known { handle: store, block: self.block, version: time });
    }

    fn find(&mut self, editor: &Editor, new: Handle, version: u32, in_block: bool) -> Option<Id> {
        let instruction = &editor.spv[new];
        let operands = editor.spv.operands_of(new);
        let marks = editor.marks(instruction.result);
        if marks.any(Marks::OTHER) || instruction.result.is_none() {
            return None;
        }
        let own = Known { handle: new, block: self.block, version };
        let known = match self.known.entry(hash(instruction.op, instruction.ty, version, operands))
        {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(own);
                return None;
            }
        };
        // An operation on cooperative matrices involves the other invocations.
        let in_block = in_block
            || matches!(
                editor.op_of(instruction.ty),
                Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV
            );
        let is_available = known.block == self.block
            || !in_block && self.flow.is_some_and(|(_, it)| it.dominates(known.block, self.block));
        if is_available && known.version == version {
            let old = &editor.spv[known.handle];
            let old_operands = editor.spv.operands_of(known.handle);
            if let (Op::Store, Op::Load) = (old.op, instruction.op) {
                if old_operands[..1] == *operands && !marks.any(Marks::PINNED) {
                    return Some(old_operands[1].id());
                }
            } else if (old.op, old.ty, old_operands) == (instruction.op, instruction.ty, operands)
                && editor.marks(old.result) == marks
            {
                return Some(old.result);
            }
        }
        *known = own;
        None
    }
}

/// The variable that an access goes to. Through a parameter, it could be any.
fn variable_of(editor: &Editor, access: Handle) -> Option<Id> {
    let root = editor.root(editor.spv.id_at(access, 0));
    matches!(editor.op_of(root), Op::Variable).then_some(root)
}

fn hash(op: Op, ty: Id, version: u32, mut operands: &[Operand]) -> u64 {
    let mut hash = (op as u64) << 48 ^ (ty.0 as u64) << 26 ^ version as u64;
    while let [operand, later @ ..] = operands {
        let (Operand::Id(Id(word)) | Operand::Literal(word) | Operand::Text(word)) = *operand;
        hash = (hash ^ hash >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ word as u64;
        operands = later;
    }
    hash = hash.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    hash ^ hash >> 32
}

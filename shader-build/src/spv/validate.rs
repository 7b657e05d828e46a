//! The invariants of a flat module that passes rely on: ids, blocks and the SSA property. Types are
//! left to spirv-val, which the tests run on the words.
//!
//! Dominators are found as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
//! Structured control flow lets one round do: a loop's back edge never changes its header's
//! dominator, and every other edge leads to a later block.

use rspirv::grammar::reflect;
use rustc_hash::FxHashMap;
use spirv::Op;

use super::{BY_NUMBER, FlatModule, Function, Handle, Id, Operand};

/// Where an id is defined.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    Nowhere,
    /// In a section, or by an `OpFunction`.
    Module,
    Function {
        function: usize,
        block: usize,
        position: usize,
    },
    Label {
        function: usize,
        block: usize,
    },
}

type Verdict = Result<(), String>;

impl FlatModule {
    /// Says which invariant is broken, if any is.
    pub fn validate(&self, allows_stale: bool) -> Verdict {
        let homes = self.homes()?;
        let home = |id: Id| homes.get(id.0 as usize).copied().unwrap_or(Home::Nowhere);
        let mut undefined = None;
        self.for_each_list(|list| {
            let used = list.iter().flat_map(|&handle| {
                let op = self[handle].op;
                let describes = matches!(
                    op,
                    Op::Name | Op::MemberName | Op::Decorate | Op::DecorateId | Op::DecorateString
                );
                self.used_ids(handle).skip((allows_stale && describes) as usize)
            });
            undefined = undefined.or(used.into_iter().find(|&id| home(id) == Home::Nowhere));
        });
        if let Some(id) = undefined {
            return Err(format!("%{} is used but not defined", id.0));
        }
        for (index, function) in self.functions.iter().enumerate() {
            Body::new(self, &homes, index, function)?.check_uses()?;
        }
        Ok(())
    }

    fn homes(&self) -> Result<Vec<Home>, String> {
        let mut definitions = Vec::new();
        let in_sections = self.sections.iter().flatten().copied();
        for handle in in_sections.chain(self.functions.iter().map(|it| it.definition)) {
            definitions.push((self[handle].result, Home::Module));
        }
        for (function, it) in self.functions.iter().enumerate() {
            let on_entry = Home::Function { function, block: 0, position: 0 };
            definitions.extend(it.parameters.iter().map(|&it| (self[it].result, on_entry)));
            for (block, it) in it.blocks.iter().enumerate() {
                definitions.push((it.label, Home::Label { function, block }));
                for (position, &handle) in (1..).zip(&it.code) {
                    let home = Home::Function { function, block, position };
                    definitions.push((self[handle].result, home));
                }
            }
        }
        let mut homes = vec![Home::Nowhere; self.last_id.0 as usize + 1];
        for (id, home) in definitions.into_iter().filter(|(id, _)| !id.is_none()) {
            if std::mem::replace(&mut homes[id.0 as usize], home) != Home::Nowhere {
                return Err(format!("%{} is defined twice", id.0));
            }
        }
        Ok(homes)
    }

    /// The ids among an instruction's operands, and then its type.
    fn used_ids(&self, handle: Handle) -> impl Iterator<Item = Id> {
        let instruction = &self[handle];
        let ids = self.operands(instruction).iter().filter_map(|operand| match *operand {
            Operand::Id(id) => Some(id),
            Operand::Literal(_) | Operand::Text(_) => None,
        });
        ids.chain((!instruction.ty.is_none()).then_some(instruction.ty))
    }
}

/// One function with its control flow worked out.
struct Body<'a> {
    module: &'a FlatModule,
    homes: &'a [Home],
    index: usize,
    function: &'a Function,
    predecessors: Vec<Vec<usize>>,
    /// Each block's immediate dominator. The first block is its own, and an unreachable one has
    /// none.
    dominators: Vec<Option<usize>>,
    /// Answers of [`Self::dominates`], without which long functions would take quadratic time.
    last_dominated: FxHashMap<usize, usize>,
}

impl<'a> Body<'a> {
    fn new(
        module: &'a FlatModule,
        homes: &'a [Home],
        index: usize,
        function: &'a Function,
    ) -> Result<Self, String> {
        let mut body = Self {
            module,
            homes,
            index,
            function,
            predecessors: vec![Vec::new(); function.blocks.len()],
            dominators: vec![Some(0)],
            last_dominated: FxHashMap::default(),
        };
        for (from, block) in function.blocks.iter().enumerate() {
            let terminator = body.terminator(&block.code, block.label)?;
            for id in module.used_ids(terminator) {
                if let Home::Label { block: to, .. } = homes[id.0 as usize]
                    && body.predecessors.get(to).is_some_and(|known| known.last() != Some(&from))
                {
                    body.predecessors[to].push(from);
                }
            }
        }
        for block in 1..function.blocks.len() {
            let earlier = body.predecessors[block].iter().copied().filter(|&from| from < block);
            let reachable = earlier.filter(|&from| body.dominators[from].is_some());
            body.dominators.push(reachable.reduce(|a, b| body.common_dominator(a, b)));
        }
        Ok(body)
    }

    fn terminator(&self, code: &[Handle], label: Id) -> Result<Handle, String> {
        for (behind, &handle) in code.iter().rev().enumerate() {
            let op = self.module[handle].op;
            let is_merge = matches!(op, Op::SelectionMerge | Op::LoopMerge);
            let ends_block = reflect::is_block_terminator(op) || op == BY_NUMBER && behind == 0;
            if ends_block != (behind == 0) || is_merge && behind != 1 {
                return Err(format!("Op{op:?} is out of place in the block %{}", label.0));
            }
        }
        code.last().copied().ok_or_else(|| format!("the block %{} is empty", label.0))
    }

    /// The last block that dominates two reachable ones.
    fn common_dominator(&self, mut a: usize, mut b: usize) -> usize {
        while a != b {
            let later = if a > b { &mut a } else { &mut b };
            *later = self.dominators[*later].expect("a reachable block has a dominator");
        }
        a
    }

    fn dominates(&mut self, dominator: usize, block: usize) -> bool {
        let known = self.last_dominated.get(&dominator).copied();
        let mut at = block;
        while dominator > 0 && at > dominator && Some(at) != known {
            // Anything may be used where control never arrives.
            let Some(above) = self.dominators[at] else { return true };
            at = above;
        }
        let is_dominated = dominator == 0 || at == dominator || Some(at) == known;
        if is_dominated {
            self.last_dominated.insert(dominator, block);
        }
        is_dominated
    }

    fn check_uses(&mut self) -> Verdict {
        let module = self.module;
        for (block, it) in self.function.blocks.iter().enumerate() {
            for (position, &handle) in (1..).zip(&it.code) {
                if module[handle].op == Op::Phi {
                    self.check_phi(handle, block)?;
                    continue;
                }
                for id in module.used_ids(handle) {
                    self.check_use(id, block, position)?;
                }
            }
        }
        Ok(())
    }

    /// A phi uses each value at the end of the block that it comes from.
    fn check_phi(&mut self, phi: Handle, block: usize) -> Verdict {
        let ids: Vec<Id> = self.module.used_ids(phi).collect();
        let mut sources = Vec::new();
        for pair in ids.chunks_exact(2) {
            if let Home::Label { block: source, .. } = self.homes[pair[1].0 as usize] {
                self.check_use(pair[0], source, usize::MAX)?;
                sources.push(source);
            }
        }
        sources.sort_unstable();
        if sources == self.predecessors[block] {
            return Ok(());
        }
        Err(format!("the phi %{} does not match its predecessors", self.module[phi].result.0))
    }

    fn check_use(&mut self, id: Id, in_block: usize, at: usize) -> Verdict {
        let is_available = match self.homes[id.0 as usize] {
            Home::Nowhere => false,
            Home::Module => true,
            Home::Label { function, .. } => function == self.index,
            Home::Function { function, .. } if function != self.index => false,
            Home::Function { block, position, .. } if block == in_block => position < at,
            Home::Function { block, .. } => self.dominates(block, in_block),
        };
        if is_available { Ok(()) } else { Err(format!("%{} does not dominate its use", id.0)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::diagnostic::Span;
    use crate::spv::Block;

    /// An opcode, a result and the ids that it uses.
    type Line = (Op, u32, &'static [u32]);

    fn verdict(blocks: &[(u32, &[Line])]) -> Verdict {
        let mut module = FlatModule::new(0, Span::default());
        module.last_id = Id(20);
        let mut make = |&(op, result, ids): &Line| {
            let ids: Vec<Id> = ids.iter().copied().map(Id).collect();
            module.make(op, Id::NONE, Id(result), &ids, &[])
        };
        let function = Function {
            definition: make(&(Op::Function, 20, &[])),
            parameters: vec![make(&(Op::FunctionParameter, 19, &[]))],
            blocks: Vec::from_iter(blocks.iter().map(|&(label, lines)| Block {
                label: Id(label),
                code: lines.iter().map(&mut make).collect(),
            })),
        };
        module.functions.push(function);
        module.validate(false)
    }

    /// A selection that defines %10 on one side, and then `merge`.
    fn after_a_selection(merge: &[Line]) -> Verdict {
        verdict(&[
            (1, &[(Op::SelectionMerge, 0, &[3]), (Op::BranchConditional, 0, &[19, 2, 3])]),
            (2, &[(Op::Not, 10, &[19]), (Op::Branch, 0, &[3])]),
            (3, merge),
        ])
    }

    #[test]
    fn a_value_leaves_a_branch_only_through_a_phi() {
        let end = (Op::ReturnValue, 0, &[11][..]);
        assert_eq!(after_a_selection(&[(Op::Phi, 11, &[19, 1, 10, 2]), end]), Ok(()));
        let faults: [(Line, &str); 5] = [
            ((Op::Not, 11, &[10]), "%10 does not dominate its use"),
            ((Op::Not, 11, &[11]), "%11 does not dominate its use"),
            ((Op::Phi, 11, &[10, 1, 10, 2]), "%10 does not dominate its use"),
            ((Op::Phi, 11, &[10, 2]), "the phi %11 does not match its predecessors"),
            ((Op::Not, 11, &[0]), "%0 is used but not defined"),
        ];
        for (line, fault) in faults {
            assert_eq!(after_a_selection(&[line, end]), Err(fault.into()));
        }
    }

    #[test]
    fn ids_and_terminators_come_once() {
        let end = (Op::Return, 0, &[][..]);
        let misplaced = Err("OpReturn is out of place in the block %3".into());
        assert_eq!(after_a_selection(&[end, end]), misplaced);
        let twice = Err("%10 is defined twice".into());
        assert_eq!(after_a_selection(&[(Op::Not, 10, &[19]), end]), twice);
    }
}

//! A function's edges, dominators and constructs, with blocks as their indices.
//!
//! Dominators are found as in Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm", in
//! the one round that structured control flow needs.

use spirv::Op;

use crate::optimize::editor::{Editor, for_each_id};
use crate::spv::{Block, Handle, Id};

pub(in crate::optimize) fn terminator(block: &Block) -> Handle {
    block.code[block.code.len() - 1]
}

/// The instruction that makes the block a header.
pub(in crate::optimize) fn merge_instruction(editor: &Editor, block: &Block) -> Option<Handle> {
    match block.code[..] {
        [.., merge, _] if matches!(editor.spv[merge].op, Op::SelectionMerge | Op::LoopMerge) => {
            Some(merge)
        }
        _ => None,
    }
}

/// Where the block leads, if it ends in an `OpBranch`.
pub(super) fn only_target(editor: &Editor, block: &Block) -> Option<Id> {
    let last = terminator(block);
    matches!(editor.spv[last].op, Op::Branch).then(|| editor.spv.id_at(last, 0))
}

/// What a phi yields when control comes from a block.
pub(super) fn incoming(editor: &Editor, phi: Handle, from: Id) -> Id {
    let mut pairs = editor.spv.operands_of(phi).chunks(2);
    pairs.find(|pair| pair[1].id() == from).expect("a phi names each predecessor")[0].id()
}

pub(in crate::optimize) struct Graph {
    /// For each block, in ascending order and each once.
    pub predecessors: Vec<Vec<usize>>,
    pub is_reached: Vec<bool>,
}

impl Graph {
    /// It also numbers the blocks for [`Editor::position`].
    pub fn new(editor: &mut Editor, blocks: &[Block]) -> Self {
        editor.number_blocks(blocks);
        let mut predecessors = vec![Vec::new(); blocks.len()];
        let mut is_reached = vec![false; blocks.len()];
        is_reached[0] = true;
        for (from, block) in blocks.iter().enumerate() {
            let last = terminator(block);
            let targets = match editor.spv[last].op {
                Op::Branch => editor.spv.operands_of(last),
                Op::BranchConditional | Op::Switch => &editor.spv.operands_of(last)[1..],
                _ => continue,
            };
            for_each_id(targets, |label| {
                let to = editor.position(label);
                if predecessors[to].last() != Some(&from) {
                    predecessors[to].push(from);
                    is_reached[to] |= is_reached[from];
                }
            });
        }
        Self { predecessors, is_reached }
    }
}

pub(in crate::optimize) struct Dominators {
    /// The immediate dominator of each reached block. The first block is its own.
    pub parent: Vec<usize>,
    /// Each reached block's place in a walk of the tree from its root, and the size of its subtree.
    rank: Vec<usize>,
    size: Vec<usize>,
}

impl Dominators {
    pub fn new(graph: &Graph) -> Self {
        let count = graph.predecessors.len();
        let reached = || (1..count).filter(|&block| graph.is_reached[block]);
        let mut parent = vec![0; count];
        for block in reached() {
            // From the last to the first, a long run of `break`s is climbed only once.
            let sources = graph.predecessors[block].iter().rev().copied();
            let sources = sources.filter(|&from| from < block && graph.is_reached[from]);
            let common = sources.reduce(|mut a, mut b| {
                while a != b {
                    let later = if a > b { &mut a } else { &mut b };
                    *later = parent[*later];
                }
                a
            });
            parent[block] = common.expect("a reached block has a reached predecessor");
        }
        let mut size = Vec::from_iter(graph.is_reached.iter().map(|&it| it as usize));
        for block in reached().rev() {
            size[parent[block]] += size[block];
        }
        let mut rank = vec![0; count];
        let mut taken = vec![1; count];
        for block in reached() {
            rank[block] = rank[parent[block]] + taken[parent[block]];
            taken[parent[block]] += size[block];
        }
        Self { parent, rank, size }
    }

    /// For a `block` that is reached.
    pub fn dominates(&self, dominator: usize, block: usize) -> bool {
        self.rank[block].wrapping_sub(self.rank[dominator]) < self.size[dominator]
    }

    /// The reached blocks, each followed at once by all that it dominates.
    pub fn preorder(&self) -> Vec<usize> {
        let mut order = vec![0; self.size[0]];
        for block in (0..self.size.len()).filter(|&block| self.size[block] > 0) {
            order[self.rank[block]] = block;
        }
        order
    }

    /// For each block, the joins at which its dominance ends.
    pub fn frontiers(&self, graph: &Graph) -> Vec<Vec<usize>> {
        let mut frontiers = vec![Vec::new(); self.parent.len()];
        for (join, sources) in graph.predecessors.iter().enumerate() {
            for mut at in sources.iter().copied().filter(|&from| graph.is_reached[from]) {
                while at != self.parent[join] && frontiers[at].last() != Some(&join) {
                    frontiers[at].push(join);
                    at = self.parent[at];
                }
            }
        }
        frontiers
    }
}

/// Where a block stands among the constructs. A header and a merge block are outside their own.
#[derive(Clone, Copy, Default)]
pub(super) struct Nesting {
    /// The header of the innermost construct.
    pub header: Option<usize>,
    pub depth: usize,
    /// Whether a loop or a `switch` is around it.
    pub can_break: bool,
    pub is_in_continue: bool,
    /// Whether a header names it as its merge block or its continue target.
    pub is_named: bool,
}

/// The blocks must be numbered.
pub(super) fn nesting(editor: &Editor, blocks: &[Block]) -> Vec<Nesting> {
    struct Open {
        merge: usize,
        continue_target: Option<usize>,
        inside: Nesting,
    }
    let mut open: Vec<Open> = Vec::new();
    let mut all = Vec::with_capacity(blocks.len());
    for (index, block) in blocks.iter().enumerate() {
        let mut is_named = open.pop_if(|it| it.merge == index).is_some();
        if let Some(innermost) = open.last_mut()
            && innermost.continue_target == Some(index)
        {
            innermost.inside.is_in_continue = true;
            is_named = true;
        }
        let own = open.last().map_or(Nesting::default(), |it| it.inside);
        all.push(Nesting { is_named, ..own });
        let Some(merge) = merge_instruction(editor, block) else { continue };
        let target = |at| editor.position(editor.spv.id_at(merge, at));
        let is_loop = matches!(editor.spv[merge].op, Op::LoopMerge);
        let is_switch = matches!(editor.spv[terminator(block)].op, Op::Switch);
        open.push(Open {
            merge: target(0),
            continue_target: is_loop.then(|| target(1)),
            inside: Nesting {
                header: Some(index),
                depth: own.depth + 1,
                can_break: own.can_break || is_loop || is_switch,
                ..own
            },
        });
    }
    assert!(open.is_empty(), "constructs nest in the order of their blocks");
    all
}

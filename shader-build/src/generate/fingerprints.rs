//! Fingerprints each node of a graph together with all that it reaches, in linear time.
//!
//! The nodes are structs, and an edge is a member that holds or points to another. Without cycles a
//! node's fingerprint is that of its own description and of its members' fingerprints. Buffer
//! references can form cycles, so the graph is split into its strongly connected components with
//! Tarjan's algorithm, which finishes each after all that it reaches. A component is described as a
//! whole, by a walk from a node that does not depend on the order of declaration, and its nodes are
//! told apart by their positions in that walk.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::text::fingerprint;

pub(super) struct Node {
    /// The fingerprint of the node without what it reaches.
    pub own: u64,
    /// Whether `own` is certain to differ from that of every other such node. Each cycle has one.
    pub is_unique: bool,
    pub edges: Vec<usize>,
}

/// Equal for two nodes, also of different graphs, if all that they reach is alike.
pub(super) fn of_graph(nodes: &[Node]) -> Vec<u64> {
    let mut fingerprints: Vec<Option<u64>> = vec![None; nodes.len()];
    for component in components(nodes) {
        let first = component.into_iter().min_by_key(|&at| (!nodes[at].is_unique, nodes[at].own));
        let mut walk = Vec::from_iter(first);
        let mut positions: FxHashMap<usize, usize> = first.map(|at| (at, 0)).into_iter().collect();
        let mut description = String::new();
        let mut done = 0;
        while let Some(node) = walk.get(done).map(|&at| &nodes[at]) {
            let _ = write!(description, ";{:x}", node.own);
            for &target in &node.edges {
                let _ = match fingerprints[target] {
                    Some(outside) => write!(description, " #{outside:x}"),
                    None => {
                        let position = *positions.entry(target).or_insert_with(|| {
                            walk.push(target);
                            walk.len() - 1
                        });
                        write!(description, " {position}")
                    }
                };
            }
            done += 1;
        }
        let whole = fingerprint(&description);
        for (position, at) in walk.into_iter().enumerate() {
            fingerprints[at] = Some(fingerprint(&format!("{whole:x} {position}")));
        }
    }
    fingerprints.into_iter().map(|it| it.expect("every node is in a component")).collect()
}

#[derive(Clone, Copy)]
enum State {
    Unseen,
    /// At this index among the nodes whose component is not finished.
    Open(usize),
    Finished,
}

/// A node on the path of the depth-first search, which can be too long for the call stack.
struct Step {
    node: usize,
    next_edge: usize,
    /// The node's index among the open ones.
    index: usize,
    /// The lowest such index that it is known to reach.
    lowest: usize,
}

/// The strongly connected components, each after those that it reaches.
fn components(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut states = vec![State::Unseen; nodes.len()];
    let mut open = Vec::new();
    let mut path: Vec<Step> = Vec::new();
    let mut components = Vec::new();
    let mut roots = 0..nodes.len();
    loop {
        let target = match path.last_mut() {
            Some(step) => {
                step.next_edge += 1;
                nodes[step.node].edges.get(step.next_edge - 1).copied()
            }
            None => roots.next(),
        };
        let reached = match target.map(|node| (node, states[node])) {
            Some((_, State::Finished)) => continue,
            Some((_, State::Open(index))) => index,
            Some((node, State::Unseen)) => {
                let index = open.len();
                states[node] = State::Open(index);
                open.push(node);
                path.push(Step { node, next_edge: 0, index, lowest: index });
                continue;
            }
            None => {
                let Some(step) = path.pop() else { return components };
                if step.lowest == step.index {
                    let component = open.split_off(step.index);
                    component.iter().for_each(|&node| states[node] = State::Finished);
                    components.push(component);
                }
                step.lowest
            }
        };
        if let Some(step) = path.last_mut() {
            step.lowest = step.lowest.min(reached);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(nodes: &[(u64, &[usize])]) -> Vec<u64> {
        let node =
            |&(own, edges): &(u64, &[usize])| Node { own, is_unique: true, edges: edges.into() };
        of_graph(&Vec::from_iter(nodes.iter().map(node)))
    }

    #[test]
    fn the_order_of_nodes_does_not_count() {
        let one = of(&[(1, &[1]), (2, &[2, 3]), (3, &[1]), (4, &[3])]);
        let other = of(&[(4, &[0]), (3, &[2]), (2, &[1, 0]), (1, &[2]), (5, &[1])]);
        assert_eq!(one, [other[3], other[2], other[1], other[0]]);
    }

    #[test]
    fn a_change_shows_in_all_that_reaches_it_and_in_nothing_else() {
        let graph = |own| of(&[(1, &[1]), (2, &[2]), (3, &[1, 3, 4]), (own, &[]), (5, &[])]);
        let is_same: Vec<_> = graph(4).iter().zip(graph(9)).map(|(&old, new)| old == new).collect();
        assert_eq!(is_same, [false, false, false, false, true]);
        assert_ne!(of(&[(1, &[0, 1]), (2, &[0])])[0], of(&[(1, &[1, 0]), (2, &[0])])[0]);
    }
}

//! Splits numbers into groups by joining them two at a time (union-find).

/// Each number points to a lower one in its group, and the lowest points to itself.
pub(super) struct Partition(Vec<usize>);

impl Partition {
    /// The numbers below `count`, each in a group of its own.
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let one = self.lowest(one);
        let other = self.lowest(other);
        self.0[one.max(other)] = one.min(other);
    }

    /// The groups in the order of their lowest members, each ascending.
    pub fn into_groups(mut self) -> Vec<Vec<usize>> {
        let mut groups = vec![Vec::new(); self.0.len()];
        for member in 0..self.0.len() {
            groups[self.lowest(member)].push(member);
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// Halves the path that it walks, so that paths stay short.
    fn lowest(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }
}

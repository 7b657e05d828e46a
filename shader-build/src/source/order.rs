//! Sorting that is compiled once. The standard library's sorts are compiled anew for each type and
//! each closure, which adds up to a tenth of the code in a user's first build.

use std::cmp::Ordering;

/// Stable sorts of a slice.
pub(crate) trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (one, other) in swaps(self.len(), &|one, other| compare(&self[one], &self[other])) {
            self.swap(one, other);
        }
    }
}

/// The swaps that sort so many items, given how they compare by their indices.
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut swaps = Vec::new();
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return swaps;
    }
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&one, &other| compare(one, other));
    for start in 0..count {
        // Each cycle of the permutation is followed once, and then points at itself.
        let mut at = start;
        while sources[at] != start {
            let source = std::mem::replace(&mut sources[at], at);
            swaps.push((at, source));
            at = source;
        }
        sources[at] = at;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_stable_sort() {
        for count in 0..60 {
            let mut ours = Vec::from_iter((0..count).map(|at| (at * (count + 5) * 7 % 11, at)));
            let mut expected = ours.clone();
            expected.sort_by_key(|item| item.0);
            ours.order_by_key(|item| item.0);
            assert_eq!(ours, expected);
        }
    }
}

//! Changes a finished module in the few ways that linking needs.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{Decoration, Op};

const HEADER_WORDS: usize = 5;
/// The word of the header that every id is less than.
pub(super) const BOUND: usize = 3;

/// An instruction's first word has its length in the upper half, and its opcode in the lower.
fn first_word(op: Op, length: usize) -> u32 {
    (length as u32) << 16 | op as u32
}

fn length_at(words: &[u32], at: usize) -> usize {
    (words[at] >> 16) as usize
}

/// Each instruction as its opcode and the words after that.
pub(super) fn instructions(words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = &words[HEADER_WORDS..];
    std::iter::from_fn(move || {
        let opcode = rest.first()? & 0xffff;
        let instruction = rest.split_off(..length_at(rest, 0))?;
        Some((opcode, &instruction[1..]))
    })
}

pub(super) fn push(words: &mut Vec<u32>, opcode: u32, operands: &[u32]) {
    words.push((operands.len() as u32 + 1) << 16 | opcode);
    words.extend(operands);
}

/// Replaces each instruction with those that `replace` pushes for it.
pub(super) fn rewrite(words: &mut Vec<u32>, mut replace: impl FnMut(u32, &[u32], &mut Vec<u32>)) {
    let mut new = words[..HEADER_WORDS].to_vec();
    instructions(words).for_each(|(opcode, operands)| replace(opcode, operands, &mut new));
    *words = new;
}

/// For each id in `numbers`, replaces the number of its `OpDecorate id decoration`.
pub(super) fn redecorate(
    words: &mut [u32],
    decoration: Decoration,
    mut numbers: FxHashMap<u32, u32>,
) {
    let mut at = HEADER_WORDS;
    while !numbers.is_empty() {
        assert!(at < words.len(), "an automatic number is a decoration of its variable");
        if words[at] == first_word(Op::Decorate, 4)
            && words[at + 2] == decoration as u32
            && let Some(number) = numbers.remove(&words[at + 1])
        {
            words[at + 3] = number;
        }
        at += length_at(words, at);
    }
}

/// Where the entry point's instruction starts, and where it lists its interface.
fn entry_point(words: &[u32]) -> (usize, Range<usize>) {
    let mut at = HEADER_WORDS;
    while words[at] & 0xffff != Op::EntryPoint as u32 {
        at += length_at(words, at);
    }
    // After the execution model and the function comes the name, whose last word ends in a zero.
    let mut list = at + 4;
    while words[list - 1] >> 24 != 0 {
        list += 1;
    }
    (at, list..at + length_at(words, at))
}

/// The variables of the entry point's interface.
pub(super) fn listed(words: &[u32]) -> &[u32] {
    &words[entry_point(words).1]
}

/// Takes variables that no instruction uses out of the entry point's interface.
pub(super) fn unlist(words: &mut Vec<u32>, ids: &FxHashSet<u32>) {
    let (at, Range { start: list, end }) = entry_point(words);
    let kept: Vec<u32> = words[list..end].iter().copied().filter(|id| !ids.contains(id)).collect();
    words[at] = first_word(Op::EntryPoint, list - at + kept.len());
    words.splice(list..end, kept);
}

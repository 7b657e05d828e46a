//! Changes a binding or a location in a finished module.

use spirv::{Decoration, Op};

const HEADER_WORDS: usize = 5;

/// Replaces the number of `OpDecorate id decoration`.
pub(super) fn redecorate(words: &mut [u32], id: u32, decoration: Decoration, number: u32) {
    let wanted = [4 << 16 | Op::Decorate as u32, id, decoration as u32];
    let mut at = HEADER_WORDS;
    while at < words.len() {
        if words[at..].starts_with(&wanted) {
            words[at + 3] = number;
            return;
        }
        at += (words[at] >> 16) as usize;
    }
    unreachable!("an automatic number is a decoration of its variable");
}

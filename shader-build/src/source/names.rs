//! Interned identifiers. Symbols are dense, so a table keyed by name is a vector.

use std::ops::Range;

/// An interned identifier of one compilation. The spellings of numbers and strings have symbols
/// too.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Symbol(pub u32);

/// A hash table written out by hand, because it is asked once for each word and usually runs
/// unoptimised.
pub(crate) struct Names {
    /// Every name, end to end.
    buffer: String,
    /// Where each name lies in `buffer`.
    bounds: Vec<(usize, usize)>,
    /// An empty slot is zero. Any other has a name's hash in its upper half, and the name's symbol
    /// plus one in its lower half. The length is a power of two, and at least half of the slots are
    /// empty.
    slots: Box<[u64]>,
    longest: usize,
}

impl Default for Names {
    fn default() -> Self {
        Self::with_capacity(128, 1024)
    }
}

impl Names {
    /// With room for so many names, and bytes of them all.
    pub fn with_capacity(names: usize, bytes: usize) -> Self {
        Self {
            buffer: String::with_capacity(bytes),
            bounds: Vec::with_capacity(names),
            slots: vec![0; 2 * names.next_power_of_two()].into(),
            longest: 0,
        }
    }

    /// Whether any text that has been read has the name.
    pub fn contains(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    pub fn find(&self, text: &str) -> Option<Symbol> {
        self.search(text.as_bytes(), hash(text.as_bytes())).ok()
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash(text.as_bytes());
        let at = match self.search(text.as_bytes(), hash) {
            Ok(symbol) => return symbol,
            Err(at) => at,
        };
        let symbol = self.bounds.len();
        let start = self.buffer.len();
        self.buffer.push_str(text);
        self.bounds.push((start, self.buffer.len()));
        if text.len() > self.longest {
            self.longest = text.len();
        }
        self.slots[at] = hash << 32 | (symbol as u64 + 1);
        if symbol * 2 >= self.slots.len() - 2 {
            self.grow();
        }
        Symbol(symbol as u32)
    }

    /// The name's symbol, or else the empty slot where it belongs.
    #[inline(always)]
    fn search(&self, name: &[u8], hash: u64) -> Result<Symbol, usize> {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at] != 0 {
            if self.slots[at] >> 32 == hash {
                let symbol = self.slots[at] as u32 - 1;
                let (start, end) = self.bounds.as_slice()[symbol as usize];
                if self.buffer.as_bytes()[start..end] == *name {
                    return Ok(Symbol(symbol));
                }
            }
            at = (at + 1) & mask;
        }
        Err(at)
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        &self.buffer.as_str()[self.range(symbol)]
    }

    /// Every name, in the order of the symbols.
    pub fn end_to_end(&self) -> &str {
        &self.buffer
    }

    /// Where a name lies in [`Self::end_to_end`].
    #[inline(always)]
    pub fn range(&self, symbol: Symbol) -> Range<usize> {
        let (start, end) = self.bounds.as_slice()[symbol.0 as usize];
        start..end
    }

    /// The bytes of the longest name.
    pub fn longest(&self) -> usize {
        self.longest
    }

    /// One more than the highest symbol.
    pub fn len(&self) -> usize {
        self.bounds.len()
    }

    fn grow(&mut self) {
        let mask = self.slots.len() * 4 - 1;
        let old = std::mem::replace(&mut self.slots, vec![0; mask + 1].into());
        for &slot in &old {
            if slot != 0 {
                let mut at = (slot >> 32) as usize & mask;
                while self.slots[at] != 0 {
                    at = (at + 1) & mask;
                }
                self.slots[at] = slot;
            }
        }
    }
}

/// The upper half of a multiplicative hash, which is the half that every byte has stirred.
fn hash(mut bytes: &[u8]) -> u64 {
    const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut hash = 1u64;
    // The last bytes always take the second loop, which stirs what this one has folded down.
    while let [a, b, c, d, e, f, g, h, _, ..] = *bytes {
        hash = (hash ^ u64::from_le_bytes([a, b, c, d, e, f, g, h])).wrapping_mul(FACTOR);
        hash ^= hash >> 32;
        bytes = &bytes[8..];
    }
    while let [byte, rest @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(FACTOR);
        bytes = rest;
    }
    hash >> 32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbols_are_dense_and_survive_growth() {
        let mut names = Names::default();
        for _ in 0..2 {
            for index in 0..5000 {
                assert_eq!(names.intern(&format!("n{index}")), Symbol(index));
            }
        }
        assert_eq!((names.len(), names.text(Symbol(4321))), (5000, "n4321"));
    }
}

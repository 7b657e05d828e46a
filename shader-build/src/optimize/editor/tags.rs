//! A map from ids to numbers that is emptied in constant time.

use crate::spv::Id;

pub(in crate::optimize) struct Tags {
    /// For each id, the generation in which it was last set, and to what.
    entries: Vec<(u32, u32)>,
    generation: u32,
}

impl Tags {
    pub fn new(ids: usize) -> Self {
        Self { entries: vec![(0, 0); ids], generation: 1 }
    }

    /// Makes room for one more id.
    pub fn grow(&mut self) {
        self.entries.push((0, 0));
    }

    pub fn clear(&mut self) {
        self.generation += 1;
    }

    #[inline(always)]
    pub fn set(&mut self, id: Id, tag: usize) {
        self.entries.as_mut_slice()[id.0 as usize] = (self.generation, tag as u32);
    }

    #[inline(always)]
    pub fn get(&self, id: Id) -> Option<usize> {
        let (generation, tag) = self.entries.as_slice()[id.0 as usize];
        if generation == self.generation { Some(tag as usize) } else { None }
    }

    #[inline(always)]
    pub fn has(&self, id: Id) -> bool {
        self.entries.as_slice()[id.0 as usize].0 == self.generation
    }
}

//! Types that stand in memory as something other than they are, on the same bytes. A pass fills the
//! table for a target that cannot say a layout directly, and lowering follows it.

use rustc_hash::FxHashMap;

use super::{Layout, Type, Types};

pub(crate) enum Spelling {
    /// A struct with these members.
    Members(Vec<Slot>),
    /// An array of the type's elements, components, or columns or rows. Unless the list is empty,
    /// each is wrapped in a struct with these members, of which it is the first.
    Elements(Vec<Slot>),
    /// A block that the target cannot hold. It is lowered as declared, and then refused.
    Impossible,
}

/// A member of a struct that is spelled out.
#[derive(Clone, Copy)]
pub(crate) enum Slot {
    /// The declared member with this index, or the wrapped element.
    Part { index: u32, offset: u32 },
    /// One `ty`, or an array of them if `count` is more than 1.
    Padding { ty: Type, count: u32, offset: u32 },
}

#[derive(Default)]
pub(crate) struct Spellings(FxHashMap<(Type, u8), Spelling>);

impl Spellings {
    /// `None` for a type that is as it is declared.
    pub fn get(&self, types: &Types, ty: Type, layout: Layout) -> Option<&Spelling> {
        if self.0.is_empty() { None } else { self.0.get(&(ty, layout.spelling_key(types, ty))) }
    }

    pub fn set(&mut self, types: &Types, ty: Type, layout: Layout, spelling: Option<Spelling>) {
        let key = (ty, layout.spelling_key(types, ty));
        match spelling {
            Some(spelling) => self.0.insert(key, spelling),
            None => self.0.remove(&key),
        };
    }
}

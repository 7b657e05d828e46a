//! Holds the types of a reloaded shader against those that the Rust was generated from.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Misfit;
use crate::interface::link::glsl;
use crate::interface::reflect::{Member, Reflection, Type};

/// Pairs of structs wait in a list, since references can lead in a circle.
pub(super) struct Layouts<'a> {
    pub built: &'a Reflection,
    pub new: &'a Reflection,
    /// Indices into the structs of the built and of the new shader.
    pending: Vec<(usize, usize)>,
    seen: FxHashSet<(usize, usize)>,
}

impl<'a> Layouts<'a> {
    pub fn new(built: &'a Reflection, new: &'a Reflection) -> Self {
        Self { built, new, pending: Vec::new(), seen: FxHashSet::default() }
    }

    /// Notes that two structs must have the same members, which [`Self::finish`] checks.
    pub fn expect_same(&mut self, built: usize, new: usize) {
        if self.seen.insert((built, new)) {
            self.pending.push((built, new));
        }
    }

    /// Whether two types are equal, if the structs in them prove to be.
    pub fn are_same(&mut self, built: &Type, new: &Type) -> bool {
        match (built, new) {
            (&Type::Struct(built), &Type::Struct(new))
            | (&Type::Reference(built), &Type::Reference(new)) => {
                self.expect_same(built, new);
                true
            }
            (
                Type::Array { element, length, stride },
                Type::Array { element: new_element, length: new_length, stride: new_stride },
            ) => {
                (length, stride) == (new_length, new_stride) && self.are_same(element, new_element)
            }
            _ => built == new,
        }
    }

    /// In words, how a declaration has changed.
    pub fn describe_change(&self, name: &str, built: &Type, new: &Type) -> String {
        let was = glsl::declaration(self.built, built, name);
        let is = glsl::declaration(self.new, new, name);
        if was == is {
            format!("`{is}` has another stride")
        } else {
            format!("`{was}` is now `{is}`")
        }
    }

    pub fn finish(mut self, misfits: &mut Vec<Misfit>) {
        self.compare_pending(misfits);
        // A `buffer_reference` block may be reached only through a number that is cast to it.
        let blocks = |reflection: &'a Reflection| {
            let all = reflection.structs.iter().enumerate();
            all.filter(|(_, it)| it.is_block && it.packing.is_some())
        };
        let (compared_built, compared_new): (FxHashSet<_>, FxHashSet<_>) =
            self.seen.iter().copied().unzip();
        let others = blocks(self.built).filter(|(index, _)| !compared_built.contains(index));
        let by_name = FxHashMap::from_iter(others.map(|(index, block)| (&block.name, index)));
        for (new, block) in blocks(self.new).filter(|(index, _)| !compared_new.contains(index)) {
            if let Some(&built) = by_name.get(&block.name) {
                self.expect_same(built, new);
            }
        }
        self.compare_pending(misfits);
    }

    fn compare_pending(&mut self, misfits: &mut Vec<Misfit>) {
        while let Some((built, new)) = self.pending.pop() {
            self.compare(built, new, misfits);
        }
    }

    fn compare(&mut self, built: usize, new: usize, misfits: &mut Vec<Misfit>) {
        let built = &self.built.structs[built];
        let new = &self.new.structs[new];
        let owner = &new.name;
        let found_before = misfits.len();
        let mut old_members = FxHashMap::from_iter(built.members.iter().map(|it| (&it.name, it)));
        let mut has_moved = false;
        for Member { name, ty, offset, origin, .. } in &new.members {
            let message = match old_members.remove(name) {
                None => format!("`{owner}` has a new member `{name}`"),
                Some(old) if !self.are_same(&old.ty, ty) => {
                    format!("in `{owner}`, {}", self.describe_change(name, &old.ty, ty))
                }
                // The members after it have mostly moved for the same reason.
                Some(old) if old.offset != *offset && !has_moved => {
                    has_moved = true;
                    let from = old.offset;
                    format!("`{name}` of `{owner}` has moved from offset {from} to {offset}")
                }
                Some(_) => continue,
            };
            misfits.push(Misfit::at(*origin, message));
        }
        if let Some(gone) = built.members.iter().find(|it| old_members.contains_key(&it.name)) {
            let message = format!("`{owner}` has lost its member `{}`", gone.name);
            misfits.push(Misfit::at(new.origin, message));
        }
        // Without a packing there are no offsets, and the order decides the locations.
        let is_reordered = new.packing.is_none()
            && built.members.iter().zip(&new.members).any(|(old, new)| old.name != new.name);
        let has_other_rules = (built.packing, built.align) != (new.packing, new.align);
        if misfits.len() == found_before && (is_reordered || has_other_rules) {
            misfits.push(Misfit::at(new.origin, format!("`{owner}` has another layout")));
        }
    }
}

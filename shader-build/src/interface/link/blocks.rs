//! Checks what two stages see of one buffer, or of the push constants.
//!
//! A stage may leave members out, or rename them. But two members that share a name or a byte must
//! have the same offset and equivalent types. With a module from another compiler, it is enough
//! that the [`bytes`] agree.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::mismatch::{Advice, Mismatch, Site};
use super::shader::Variant;
use super::types::{MemberKey, TypeTable};
use super::{bytes, glsl};
use crate::interface::reflect::{Length, Member, Type};

/// A member, in the first module that has it.
#[derive(Clone, Copy)]
struct DeclaredMember<'a> {
    variant: Variant<'a>,
    member: &'a Member,
    key: MemberKey<'a>,
}

impl<'a> DeclaredMember<'a> {
    fn end(&self) -> u32 {
        match self.member.ty {
            Type::Array { length: Length::Runtime, .. } => u32::MAX,
            _ => self.member.offset.saturating_add(self.member.size),
        }
    }

    /// Whether different compilers may have made the two of one layout.
    fn is_another_spelling_of(&self, other: &Self) -> bool {
        let has_moved = self.key.name == other.key.name && self.key.offset != other.key.offset;
        let start = self.key.offset.max(other.key.offset);
        let shared = start.into()..self.end().min(other.end()).into();
        (self.variant.is_foreign() || other.variant.is_foreign())
            && !has_moved
            && bytes::agree([self, other].map(|it| (it.variant.reflection(), it.member)), shared)
    }

    fn site(&self) -> Site<'a> {
        Site { variant: self.variant, origin: self.member.origin }
    }

    fn describe(&self) -> String {
        let Member { name, ty, offset, .. } = self.member;
        format!("`{}` at offset {offset}", glsl::declaration(self.variant.reflection(), ty, name))
    }
}

/// The distinct members that a set of modules has in one block.
#[derive(Default)]
pub(super) struct Members<'a> {
    seen: FxHashSet<MemberKey<'a>>,
    by_name: FxHashMap<&'a str, Vec<DeclaredMember<'a>>>,
    by_offset: BTreeMap<u32, Vec<DeclaredMember<'a>>>,
}

impl<'a> Members<'a> {
    /// `block` is an index into the variant's structs.
    pub fn add(&mut self, variant: Variant<'a>, block: usize, types: &mut TypeTable<'a>) {
        let reflection = variant.reflection();
        for member in &reflection.structs[block].members {
            let key = types.member_key(reflection, member);
            if self.seen.insert(key) {
                let declared = DeclaredMember { variant, member, key };
                self.by_name.entry(key.name).or_default().push(declared);
                self.by_offset.entry(key.offset).or_default().push(declared);
            }
        }
    }

    /// The first mismatch with a later stage. `slot` says where the block is bound.
    pub fn mismatch(
        &self,
        later: &Self,
        slot: &dyn Fn() -> String,
        types: &mut TypeTable<'a>,
    ) -> Option<Mismatch<'a>> {
        let namesakes = later.all().flat_map(|member| {
            self.by_name.get(member.key.name).into_iter().flatten().map(move |it| (it, member))
        });
        // Of two members that share a byte, one starts within the other.
        let within_later =
            later.all().flat_map(|member| self.starting_in(member).map(move |it| (it, member)));
        let within_earlier =
            self.all().flat_map(|member| later.starting_in(member).map(move |it| (member, it)));
        let (earlier, later) =
            namesakes.chain(within_later).chain(within_earlier).find(|(one, other)| {
                let is_same = one.key.offset == other.key.offset
                    && types.are_equivalent(one.key.ty, other.key.ty);
                !is_same && !one.is_another_spelling_of(other)
            })?;

        let first = earlier.describe();
        let second = later.describe();
        let message = format!(
            "in {} the {} shader has {second}, but the {} shader has {first}",
            slot(),
            later.variant.shader.stage(),
            earlier.variant.shader.stage(),
        );
        let advice = (first == second)
            .then_some(Advice::Note("the two differ in their strides or their structs' members"));
        Some(Mismatch { advice, ..Mismatch::between(earlier.site(), later.site(), message) })
    }

    fn all(&self) -> impl Iterator<Item = &DeclaredMember<'a>> {
        self.by_offset.values().flatten()
    }

    fn starting_in(&self, other: &DeclaredMember<'a>) -> impl Iterator<Item = &DeclaredMember<'a>> {
        self.by_offset.range(other.key.offset..other.end()).flat_map(|(_, members)| members)
    }
}

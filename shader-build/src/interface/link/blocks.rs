//! Checks what two stages see of one buffer, or of the push constants.
//!
//! A stage may leave members out, or rename them. But two members that share a name or a byte must
//! have the same offset and equivalent types.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::glsl;
use super::mismatch::{Advice, Mismatch, Site};
use super::shader::Variant;
use super::types::{Field, TypeTable};
use crate::interface::reflect::{Length, Member, Type};

/// A member, in the first module that has it.
#[derive(Clone, Copy)]
struct Declared<'a> {
    variant: Variant<'a>,
    member: &'a Member,
    field: Field<'a>,
}

impl<'a> Declared<'a> {
    fn end(&self) -> u32 {
        match self.member.ty {
            Type::Array { length: Length::Runtime, .. } => u32::MAX,
            _ => self.member.offset.saturating_add(self.member.size),
        }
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
    seen: FxHashSet<Field<'a>>,
    by_name: FxHashMap<&'a str, Vec<Declared<'a>>>,
    by_offset: BTreeMap<u32, Vec<Declared<'a>>>,
}

impl<'a> Members<'a> {
    /// `block` is an index into the variant's structs.
    pub fn add(&mut self, variant: Variant<'a>, block: usize, types: &mut TypeTable<'a>) {
        let reflection = variant.reflection();
        for member in &reflection.structs[block].members {
            let field = types.field(reflection, member);
            if self.seen.insert(field) {
                let declared = Declared { variant, member, field };
                self.by_name.entry(field.name).or_default().push(declared);
                self.by_offset.entry(field.offset).or_default().push(declared);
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
            self.by_name.get(member.field.name).into_iter().flatten().map(move |it| (it, member))
        });
        // Of two members that share a byte, one starts within the other.
        let within_later =
            later.all().flat_map(|member| self.starting_in(member).map(move |it| (it, member)));
        let within_earlier =
            self.all().flat_map(|member| later.starting_in(member).map(move |it| (member, it)));
        let (earlier, later) =
            namesakes.chain(within_later).chain(within_earlier).find(|(one, other)| {
                one.field.offset != other.field.offset
                    || !types.are_equivalent(one.field.ty, other.field.ty)
            })?;

        let (first, second) = (earlier.describe(), later.describe());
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

    fn all(&self) -> impl Iterator<Item = &Declared<'a>> {
        self.by_offset.values().flatten()
    }

    fn starting_in(&self, other: &Declared<'a>) -> impl Iterator<Item = &Declared<'a>> {
        self.by_offset.range(other.field.offset..other.end()).flat_map(|(_, members)| members)
    }
}

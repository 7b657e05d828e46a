//! What a type holds, at any depth.

use super::fields::{ADDRESS_ALIGN, default_length, scalar_size};
use super::own_types::{self, OwnTypes};
use crate::interface::reflect::{Length, Reflection, Type};

#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// That of the widest scalar, or the highest that one of the user's types can have.
    pub align: u32,
    /// The size without any padding.
    pub dense_size: u32,
    pub has_specialized_array: bool,
    pub has_float: bool,
    pub has_row_major: bool,
    pub has_own_type: bool,
}

/// Finds the [`Facts`] of types, walking each struct once however often others hold it.
pub(super) struct FactFinder<'a> {
    pub reflection: &'a Reflection,
    pub own_types: OwnTypes<'a>,
    of_structs: Vec<Option<Facts>>,
}

impl<'a> FactFinder<'a> {
    pub fn new(reflection: &'a Reflection, own_types: OwnTypes<'a>) -> Self {
        Self { reflection, own_types, of_structs: vec![None; reflection.structs.len()] }
    }

    pub fn of_type(&mut self, ty: &Type) -> Facts {
        let (scalar, count) = match *ty {
            Type::Scalar(scalar) => (scalar, 1),
            Type::Vector(scalar, count) => (scalar, count),
            Type::Matrix { scalar, columns, rows, .. } => (scalar, columns * rows),
            Type::Reference(_) => {
                return Facts { align: ADDRESS_ALIGN, dense_size: 8, ..Facts::default() };
            }
            Type::Array { ref element, length, .. } => {
                let mut facts = self.of_type(element);
                facts.dense_size = facts.dense_size.saturating_mul(default_length(length));
                facts.has_specialized_array |= matches!(length, Length::Specialized { .. });
                return facts;
            }
            Type::Struct(index) => return self.of_struct(index),
        };
        let own = self.own_types.representation(ty);
        Facts {
            align: own.as_ref().map_or(scalar_size(scalar), |own| own.align),
            dense_size: scalar_size(scalar) * u32::from(count),
            has_specialized_array: false,
            has_float: scalar.is_float(),
            has_row_major: matches!(ty, Type::Matrix { row_major: true, .. }),
            has_own_type: own.is_some(),
        }
    }

    pub fn of_struct(&mut self, index: usize) -> Facts {
        if let Some(known) = self.of_structs[index] {
            return known;
        }
        let source = &self.reflection.structs[index];
        let mut all = Facts { align: 1, ..Facts::default() };
        for member in &source.members {
            let facts = self.of_type(&member.ty);
            all.align = all.align.max(facts.align);
            all.dense_size = all.dense_size.saturating_add(facts.dense_size);
            all.has_specialized_array |= facts.has_specialized_array;
            all.has_float |= facts.has_float;
            all.has_row_major |= facts.has_row_major;
            all.has_own_type |= facts.has_own_type;
        }
        if self.own_types.of_struct(&source.name).is_some() {
            all.align = own_types::align_for(source.size.next_multiple_of(source.align.max(1)));
            all.has_own_type = true;
        }
        self.of_structs[index] = Some(all);
        all
    }
}

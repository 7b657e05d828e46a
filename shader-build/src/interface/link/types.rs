//! Compares the types of different shaders.
//!
//! Equal types get one id, whichever reflection they are from, and the verdict on two ids is kept.
//! So no struct is walked twice, however often it is nested in others.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::interface::reflect::{Length, Member, Reflection, Struct, Type};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct TypeId(usize);

/// What linking compares of a type.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Shape<'a> {
    /// A scalar, a vector or a matrix.
    Numeric(&'a Type),
    /// Two stages may see the memory behind one address differently.
    Reference,
    Array {
        element: TypeId,
        length: Length,
        stride: u32,
    },
    Struct(Vec<MemberKey<'a>>),
}

/// What linking compares of a member.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct MemberKey<'a> {
    pub name: &'a str,
    pub offset: u32,
    pub ty: TypeId,
}

#[derive(Default)]
pub(super) struct TypeTable<'a> {
    shapes: Vec<Shape<'a>>,
    ids: FxHashMap<Shape<'a>, TypeId>,
    /// The structs that have an id already, by their address in a reflection.
    structs: FxHashMap<*const Struct, TypeId>,
    verdicts: FxHashMap<(TypeId, TypeId), bool>,
}

impl<'a> TypeTable<'a> {
    pub fn id(&mut self, reflection: &'a Reflection, ty: &'a Type) -> TypeId {
        let shape = match *ty {
            Type::Scalar(_) | Type::Vector(..) | Type::Matrix { .. } => Shape::Numeric(ty),
            Type::Reference(_) => Shape::Reference,
            Type::Array { ref element, length, stride } => {
                Shape::Array { element: self.id(reflection, element), length, stride }
            }
            Type::Struct(index) => return self.struct_id(reflection, &reflection.structs[index]),
        };
        self.intern(shape)
    }

    pub fn member_key(&mut self, reflection: &'a Reflection, member: &'a Member) -> MemberKey<'a> {
        MemberKey { name: &member.name, offset: member.offset, ty: self.id(reflection, &member.ty) }
    }

    fn struct_id(&mut self, reflection: &'a Reflection, declared: &'a Struct) -> TypeId {
        let address = std::ptr::from_ref(declared);
        if let Some(&id) = self.structs.get(&address) {
            return id;
        }
        let mut members = Vec::with_capacity(declared.members.len());
        for member in &declared.members {
            members.push(self.member_key(reflection, member));
        }
        let id = self.intern(Shape::Struct(members));
        self.structs.insert(address, id);
        id
    }

    fn intern(&mut self, shape: Shape<'a>) -> TypeId {
        *self.ids.entry(shape).or_insert_with_key(|shape| {
            self.shapes.push(shape.clone());
            TypeId(self.shapes.len() - 1)
        })
    }

    /// Whether the same bytes or locations mean the same in both types. A run-time array fits any
    /// length. Members may be renamed, but may not change places.
    pub fn are_equivalent(&mut self, one: TypeId, other: TypeId) -> bool {
        if one == other {
            return true;
        }
        if let Some(&verdict) = self.verdicts.get(&(one, other)) {
            return verdict;
        }
        let verdict = match (self.shapes[one.0].clone(), self.shapes[other.0].clone()) {
            (
                Shape::Array { element, length, stride },
                Shape::Array { element: other_element, length: other_length, stride: other_stride },
            ) => {
                let is_open = length == Length::Runtime || other_length == Length::Runtime;
                (is_open || length == other_length)
                    && stride == other_stride
                    && self.are_equivalent(element, other_element)
            }
            (Shape::Struct(members), Shape::Struct(others)) => {
                self.members_agree(&members, &others)
            }
            // The other shapes are equivalent only if they are equal, and then they have one id.
            _ => false,
        };
        self.verdicts.insert((one, other), verdict);
        verdict
    }

    fn members_agree(&mut self, members: &[MemberKey<'a>], others: &[MemberKey<'a>]) -> bool {
        let other_names: FxHashSet<&str> = others.iter().map(|other| other.name).collect();
        members.len() == others.len()
            && members.iter().zip(others).all(|(member, other)| {
                let has_moved = member.name != other.name && other_names.contains(member.name);
                member.offset == other.offset
                    && !has_moved
                    && self.are_equivalent(member.ty, other.ty)
            })
    }
}

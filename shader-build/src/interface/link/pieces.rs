//! Where inputs and outputs lie, and the names that they are matched by.

use std::fmt;

use crate::interface::reflect::{Length, Origin, Reflection, Scalar, Struct, Type, Varying};

/// What is matched by location: a variable, or one member of a block.
#[derive(Clone, Copy)]
pub(super) struct Piece<'a> {
    pub start: Start,
    pub rate: Rate,
    pub ty: &'a Type,
    pub name: &'a str,
    pub origin: Origin,
    /// The name of the block that it is a member of.
    pub block: Option<&'a str>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Start {
    pub location: u32,
    pub component: u32,
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.component {
            0 => write!(f, "location {}", self.location),
            component => write!(f, "location {}, component {component}", self.location),
        }
    }
}

/// What there is one value for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rate {
    Vertex,
    Patch,
    Primitive,
}

impl Rate {
    fn new(patch: bool, per_primitive: bool) -> Self {
        match (patch, per_primitive) {
            (true, _) => Self::Patch,
            (false, true) => Self::Primitive,
            (false, false) => Self::Vertex,
        }
    }

    /// As it stands before a type in GLSL.
    pub fn qualifier(self) -> &'static str {
        match self {
            Self::Vertex => "",
            Self::Patch => "patch ",
            Self::Primitive => "perprimitiveEXT ",
        }
    }
}

/// A block has a piece for each member. Anything else, even an array of blocks, is one piece.
pub(super) fn pieces<'a>(reflection: &'a Reflection, varying: &'a Varying) -> Vec<Piece<'a>> {
    let Some(block) = as_block(reflection, &varying.ty) else {
        return vec![Piece {
            start: Start { location: varying.location, component: varying.component },
            rate: Rate::new(varying.patch, varying.per_primitive),
            ty: &varying.ty,
            name: &varying.name,
            origin: varying.origin,
            block: None,
        }];
    };
    let mut pieces = Vec::with_capacity(block.members.len());
    let mut next = varying.location;
    for member in &block.members {
        let location = member.location.filter(|_| !varying.automatic).unwrap_or(next);
        next = location.saturating_add(location_count(reflection, &member.ty));
        pieces.push(Piece {
            start: Start { location, component: member.component },
            rate: Rate::new(member.patch, member.per_primitive),
            ty: &member.ty,
            name: &member.name,
            origin: member.origin,
            block: Some(&block.name),
        });
    }
    pieces
}

/// GLSL matches blocks by the block's name, and everything else by the variable's.
pub(super) fn link_name<'a>(reflection: &'a Reflection, varying: &'a Varying) -> &'a str {
    as_block(reflection, varying.ty.innermost()).map_or(&varying.name, |block| &block.name)
}

fn as_block<'a>(reflection: &'a Reflection, ty: &Type) -> Option<&'a Struct> {
    let &Type::Struct(index) = ty else { return None };
    Some(&reflection.structs[index]).filter(|declared| declared.is_block)
}

/// How many locations an input or output of this type takes.
pub(crate) fn location_count(reflection: &Reflection, ty: &Type) -> u32 {
    let of_vector = |scalar, count| {
        if matches!(scalar, Scalar::F64 | Scalar::I64 | Scalar::U64) && count > 2 { 2 } else { 1 }
    };
    match *ty {
        Type::Scalar(_) | Type::Reference(_) => 1,
        Type::Vector(scalar, count) => of_vector(scalar, count),
        Type::Matrix { scalar, columns, rows, .. } => u32::from(columns) * of_vector(scalar, rows),
        Type::Array { ref element, length, .. } => match length {
            Length::Fixed(length) | Length::Specialized { default: length, .. } => {
                location_count(reflection, element).saturating_mul(length)
            }
            Length::Runtime => location_count(reflection, element),
        },
        Type::Struct(index) => {
            let members = reflection.structs[index].members.iter();
            members
                .map(|member| location_count(reflection, &member.ty))
                .fold(0, u32::saturating_add)
        }
    }
}

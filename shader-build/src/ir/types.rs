//! The table of one shader's arrays, structs and cooperative matrices, which a [`Type`] points
//! into.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::{ExprId, Qualifiers};
use crate::ir::layout::StructLayout;
use crate::language::{
    ArrayId, Contents, CooperativeId, Keyword, LongId, OpaqueType, Packing, Scalar, StructId,
    TensorId, Type,
};
use crate::source::diagnostic::Span;
use crate::source::names::Symbol;

/// An array length or another integer that is part of a type.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    Fixed(u32),
    Specialized {
        expr: ExprId,
        default: u32,
    },
    /// A run-time array, or, only while checking, one whose length is yet to be learnt from its
    /// uses.
    Unsized,
}

impl Length {
    /// The length with default specialization constants; 0 where there is none.
    pub fn default(self) -> u32 {
        match self {
            Self::Fixed(length) | Self::Specialized { default: length, .. } => length,
            Self::Unsized => 0,
        }
    }
}

pub(crate) struct Array {
    pub element: Type,
    pub length: Length,
    summary: Summary,
}

pub(crate) struct Struct {
    pub name: Option<Symbol>,
    pub span: Span,
    pub members: Vec<Member>,
    pub block: Option<Block>,
    summary: Summary,
    /// One for each packing and matrix order.
    pub layouts: OnceCell<Box<[OnceCell<StructLayout>; 6]>>,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Block {
    /// `None` where the block is not in memory that the application sees.
    pub packing: Option<Packing>,
    /// Whether it is declared with `buffer`.
    pub is_storage: bool,
    /// Whether its last member may be an array whose length the memory behind it decides.
    pub is_open_ended: bool,
    /// The alignment of a reference to it, if it is a `buffer_reference` block.
    pub reference_align: Option<u32>,
}

/// A member of a block has the qualifiers that it inherits as well as its own.
#[derive(Clone)]
pub(crate) struct Member {
    pub name: Symbol,
    pub span: Span,
    pub ty: Type,
    pub qualifiers: Qualifiers,
}

/// Facts about a whole aggregate, kept so that no question about a type walks it.
#[derive(Clone, Copy, Default)]
struct Summary {
    contents: Contents,
    components: u32,
    opaque_leaves: u32,
    locations: u32,
    depth: u32,
}

#[derive(Default)]
pub(crate) struct Types {
    arrays: Vec<Array>,
    array_ids: FxHashMap<(Type, Length), ArrayId>,
    structs: Vec<Struct>,
    /// The lengths of long vectors, and the arguments of cooperative matrices and tensor layouts
    /// and views.
    arguments: Vec<Vec<Length>>,
}

impl Types {
    pub fn array_of(&mut self, element: Type, length: Length) -> Type {
        let inner = self.summary(element);
        let own = match length {
            Length::Fixed(_) => Contents::NONE,
            Length::Specialized { .. } => Contents::SPECIALIZED,
            Length::Unsized => Contents::UNSIZED,
        };
        let summary = Summary {
            contents: inner.contents.or(own).or(Contents::ARRAY),
            components: inner.components.saturating_mul(length.default().max(1)),
            locations: inner.locations.saturating_mul(length.default().max(1)),
            depth: inner.depth + 1,
            ..inner
        };
        Type::Array(*self.array_ids.entry((element, length)).or_insert_with(|| {
            self.arrays.push(Array { element, length, summary });
            ArrayId(self.arrays.len() as u32 - 1)
        }))
    }

    /// A struct or block without members yet, so that they can refer to it.
    pub fn add_struct(
        &mut self,
        name: Option<Symbol>,
        span: Span,
        block: Option<Block>,
    ) -> StructId {
        let (summary, layouts) = Default::default();
        self.structs.push(Struct { name, span, members: Vec::new(), block, summary, layouts });
        StructId(self.structs.len() as u32 - 1)
    }

    pub fn set_members(&mut self, id: StructId, members: Vec<Member>) {
        let mut summary = Summary { contents: Contents::STRUCT, ..Summary::default() };
        for member in &members {
            let inner = self.summary(member.ty);
            summary.contents = summary.contents.or(inner.contents);
            summary.components = summary.components.saturating_add(inner.components);
            summary.opaque_leaves = summary.opaque_leaves.saturating_add(inner.opaque_leaves);
            let locations = self.locations(self.of_one_view(member.ty, &member.qualifiers));
            summary.locations = summary.locations.saturating_add(locations);
            summary.depth = summary.depth.max(inner.depth + 1);
        }
        let entry = &mut self[id];
        entry.members = members;
        entry.summary = summary;
        entry.layouts = OnceCell::new();
    }

    pub fn struct_ids(&self) -> impl Iterator<Item = StructId> + use<> {
        (0..self.structs.len() as u32).map(StructId)
    }

    /// `None` if the shader has too many such types.
    pub fn cooperative_of(
        &mut self,
        scalar: Scalar,
        shape: [Length; 4],
        is_vendors: bool,
    ) -> Option<Type> {
        let index = self.arguments_index(&shape)?;
        Some(Type::Cooperative(scalar, CooperativeId { index, is_vendors }))
    }

    /// The place of a list of arguments in the table, unless that is full.
    fn arguments_index(&mut self, arguments: &[Length]) -> Option<u16> {
        let known = self.arguments.iter().position(|known| known == arguments);
        let index = u16::try_from(known.unwrap_or(self.arguments.len())).ok()?;
        self.arguments.extend(known.is_none().then(|| arguments.to_vec()));
        Some(index)
    }

    /// `None` if the shader has too many such types.
    pub fn long_of(
        &mut self,
        scalar: Scalar,
        length: Length,
        is_cooperative: bool,
    ) -> Option<Type> {
        if let (Length::Fixed(size @ 2..=4), false) = (length, is_cooperative) {
            return Some(Type::Vector(scalar, size as u8));
        }
        Some(Type::Long(scalar, LongId { index: self.arguments_index(&[length])?, is_cooperative }))
    }

    pub fn long(&self, id: LongId) -> Length {
        self.arguments[id.index as usize][0]
    }

    /// `None` if the shader has too many such types.
    pub fn tensor_of(&mut self, arguments: &[Length], is_view: bool) -> Option<Type> {
        Some(Type::Tensor(TensorId { index: self.arguments_index(arguments)?, is_view }))
    }

    /// The number of dimensions, and then a layout's clamp mode, or whether a view has dimensions and
    /// its permutation.
    pub fn tensor(&self, id: TensorId) -> &[Length] {
        &self.arguments[id.index as usize]
    }

    /// Whether it is a long vector whose length is a specialization constant. A constant of such a
    /// type has one scalar, which all its components share.
    pub fn is_replicated(&self, ty: Type) -> bool {
        matches!(ty, Type::Long(_, id) if !matches!(self.long(id), Length::Fixed(_)))
    }

    /// The lengths of all arrays, and all other integers that are part of types.
    pub fn lengths_mut(&mut self) -> impl Iterator<Item = &mut Length> {
        let arrays = self.arrays.iter_mut().map(|array| &mut array.length);
        arrays.chain(self.arguments.iter_mut().flatten())
    }

    /// The scope, the rows, the columns and the use.
    pub fn cooperative(&self, id: CooperativeId) -> [Length; 4] {
        self.arguments[id.index as usize][..].try_into().expect("a matrix has four")
    }

    fn summary(&self, ty: Type) -> Summary {
        let (contents, components, opaque_leaves) = match ty {
            Type::Vector(scalar, size) => (Contents::scalar(scalar), size, 0),
            Type::Matrix(scalar, columns, rows) => {
                (Contents::scalar(scalar).or(Contents::MATRIX), columns * rows, 0)
            }
            Type::Array(id) => return self[id].summary,
            Type::Struct(id) => return self[id].summary,
            Type::Reference(_) => (Contents::REFERENCE, 1, 0),
            Type::Cooperative(scalar, _) => {
                (Contents::scalar(scalar).or(Contents::COOPERATIVE), 1, 0)
            }
            Type::Long(scalar, id) => {
                let kind = if id.is_cooperative { Contents::COOPERATIVE } else { Contents::LONG };
                let contents = Contents::scalar(scalar).or(kind);
                return Summary {
                    contents,
                    components: self.part_count(ty),
                    locations: 1,
                    ..Summary::default()
                };
            }
            Type::Tensor(_) | Type::Intrinsic(_) => (Contents::COOPERATIVE, 1, 0),
            Type::Opaque(opaque) if opaque.is_object() => {
                (Contents::OPAQUE.or(Contents::OBJECT), 1, 1)
            }
            Type::Image(_) | Type::Sampler { .. } | Type::Opaque(_) | Type::StorageTensor(..) => {
                (Contents::OPAQUE, 1, 1)
            }
            Type::Buffer(_) => (Contents::OPAQUE.or(Contents::BUFFER), 1, 1),
            Type::Void | Type::String | Type::Function => (Contents::NONE, 0, 0),
        };
        let locations = match ty {
            Type::Vector(scalar, size) => (scalar.width() * size as u32).div_ceil(128),
            Type::Matrix(scalar, columns, rows) => {
                columns as u32 * (scalar.width() * rows as u32).div_ceil(128)
            }
            _ => 1,
        };
        Summary { contents, components: components as u32, opaque_leaves, locations, depth: 0 }
    }

    pub fn contents(&self, ty: Type) -> Contents {
        match ty {
            Type::Vector(scalar, _) => Contents::scalar(scalar),
            _ => self.summary(ty).contents,
        }
    }

    pub fn is_opaque(&self, ty: Type) -> bool {
        self.contents(ty).any(Contents::OPAQUE)
    }

    /// How many scalars a constant of the type has, saturating.
    pub fn components(&self, ty: Type) -> u32 {
        match ty {
            Type::Vector(_, size) => size as u32,
            _ => self.summary(ty).components,
        }
    }

    /// How many opaque members the type has at any depth, an array of them counting once.
    pub fn opaque_leaves(&self, ty: Type) -> u32 {
        self.summary(ty).opaque_leaves
    }

    /// How many locations an input or output of the type takes, saturating.
    pub fn locations(&self, ty: Type) -> u32 {
        self.summary(ty).locations
    }

    /// The type of an output without its array over views, which all share their locations.
    pub fn of_one_view(&self, ty: Type, qualifiers: &Qualifiers) -> Type {
        match ty {
            Type::Array(id) if qualifiers.has(Keyword::PerView) => self[id].element,
            _ => ty,
        }
    }

    pub fn depth(&self, ty: Type) -> u32 {
        self.summary(ty).depth
    }

    /// The type under any arrays.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Type::Array(id) = ty {
            ty = self[id].element;
        }
        ty
    }

    pub fn length(&self, ty: Type) -> Option<Length> {
        if let Type::Array(id) = ty { Some(self[id].length) } else { None }
    }

    /// The opaque type that the type is, or is an array of, if that lives in an ordinary variable.
    pub fn object(&self, ty: Type) -> Option<OpaqueType> {
        match self.innermost(ty) {
            Type::Opaque(opaque) if opaque.is_object() => Some(opaque),
            _ => None,
        }
    }

    /// The block that the type is, or is an array of.
    pub fn block(&self, ty: Type) -> Option<&Struct> {
        match self.innermost(ty) {
            Type::Struct(id) if self[id].block.is_some() => Some(&self[id]),
            _ => None,
        }
    }

    /// The alignment of a reference to the type, if it is a `buffer_reference` block or an array of
    /// them.
    pub fn reference_align(&self, ty: Type) -> Option<u32> {
        self.block(ty)?.block?.reference_align
    }

    /// How many components, columns, elements or members the type has.
    pub fn part_count(&self, ty: Type) -> u32 {
        match ty {
            Type::Vector(_, count) | Type::Matrix(_, count, _) => count as u32,
            Type::Array(id) => self[id].length.default(),
            Type::Long(_, id) if !self.is_replicated(ty) => self.long(id).default(),
            Type::Struct(id) => self[id].members.len() as u32,
            _ => 1,
        }
    }

    /// The type of a component, column, element or member.
    pub fn part(&self, ty: Type, index: u32) -> Type {
        match ty {
            Type::Vector(scalar, _) | Type::Cooperative(scalar, _) | Type::Long(scalar, _) => {
                Type::Vector(scalar, 1)
            }
            Type::Matrix(scalar, _, rows) => Type::Vector(scalar, rows),
            Type::Array(id) => self[id].element,
            Type::Struct(id) => self[id].members[index as usize].ty,
            other => other,
        }
    }

    /// How many scalars of a constant come before one of its parts.
    pub fn part_start(&self, ty: Type, index: u32) -> u32 {
        match ty {
            Type::Struct(id) => {
                self[id].members[..index as usize].iter().map(|m| self.components(m.ty)).sum()
            }
            _ => index * self.components(self.part(ty, 0)),
        }
    }
}

impl std::ops::Index<ArrayId> for Types {
    type Output = Array;

    fn index(&self, id: ArrayId) -> &Array {
        &self.arrays.as_slice()[id.0 as usize]
    }
}

impl std::ops::Index<StructId> for Types {
    type Output = Struct;

    fn index(&self, id: StructId) -> &Struct {
        &self.structs.as_slice()[id.0 as usize]
    }
}

impl std::ops::IndexMut<StructId> for Types {
    fn index_mut(&mut self, id: StructId) -> &mut Struct {
        &mut self.structs[id.0 as usize]
    }
}

//! The std140, std430 and scalar rules. Decorations, reflection and the Rust types all take their
//! numbers from here.
//!
//! Sizes saturate, and `check` refuses a block that comes near that.

use crate::ir::{Contents, Length, Member, Packing, StructId, Type, Types};

/// The rules in force at one place in a block.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    pub packing: Packing,
    pub row_major: bool,
    /// Whether vectors are held as arrays of scalars. It changes no offset.
    pub as_scalars: bool,
    /// Whether nothing outside sees the memory, so that offsets and strides go unsaid.
    pub is_implicit: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub size: u32,
    pub align: u32,
}

pub(crate) struct StructLayout {
    pub offsets: Vec<u32>,
    /// The end of the last member, without tail padding.
    pub end: u32,
    pub align: u32,
}

pub(crate) fn round_up(value: u32, align: u32) -> u32 {
    value.checked_next_multiple_of(align).unwrap_or(u32::MAX)
}

impl Layout {
    pub fn new(packing: Packing) -> Self {
        Self { packing, row_major: false, as_scalars: false, is_implicit: false }
    }

    /// The layout of a block, if it has one.
    pub fn of_block(types: &Types, ty: Type) -> Option<Self> {
        types.block(ty)?.block?.packing.map(Self::new)
    }

    pub fn of_member(self, member: &Member) -> Self {
        Self {
            row_major: member.qualifiers.row_major.unwrap_or(self.row_major),
            as_scalars: self.as_scalars || member.qualifiers.as_scalars,
            ..self
        }
    }

    /// A number below 6 that is equal for two layouts if they treat the type alike.
    pub fn key(self, types: &Types, ty: Type) -> usize {
        self.packing as usize * 2
            + usize::from(self.row_major && types.contents(ty).any(Contents::MATRIX))
    }

    /// The same for the type's spelling, which depends on more than its offsets do. It is never 0.
    pub fn spelling_key(self, types: &Types, ty: Type) -> u8 {
        1 + self.key(types, ty) as u8 + 8 * self.as_scalars as u8 + 16 * self.is_implicit as u8
    }

    pub fn extent(self, types: &Types, ty: Type) -> Extent {
        match ty {
            Type::Vector(scalar, size) => {
                let bytes = scalar.width() / 8;
                let size = size as u32;
                let lanes =
                    if self.packing == Packing::Scalar { 1 } else { size.next_power_of_two() };
                Extent { size: bytes * size, align: bytes * lanes }
            }
            Type::Matrix(_, columns, rows) => self.repeat(
                self.extent(types, self.matrix_vector(ty)),
                if self.row_major { rows } else { columns } as u32,
            ),
            Type::Array(id) => {
                let extent = self.repeat(
                    self.extent(types, types[id].element),
                    types[id].length.default().max(1),
                );
                if types[id].length == Length::Unsized {
                    Extent { size: 0, ..extent }
                } else {
                    extent
                }
            }
            Type::Struct(id) => {
                let &StructLayout { end, align, .. } = self.members(types, id);
                Extent {
                    size: if self.packing == Packing::Scalar { end } else { round_up(end, align) },
                    align,
                }
            }
            Type::Long(scalar, id) => {
                let bytes = scalar.width() / 8;
                let size = types.long(id).default();
                let lanes = if self.packing == Packing::Scalar {
                    1
                } else {
                    size.min(4).next_power_of_two()
                };
                Extent { size: bytes.saturating_mul(size), align: bytes * lanes }
            }
            Type::Reference(_) => Extent { size: 8, align: 8 },
            Type::Void
            | Type::Cooperative(..)
            | Type::Image(_)
            | Type::Sampler { .. }
            | Type::Opaque(_)
            | Type::String
            | Type::Tensor(_)
            | Type::StorageTensor(..)
            | Type::Buffer(_)
            | Type::Intrinsic(_)
            | Type::Function => {
                unreachable!("the checker lets no such type into memory with a layout")
            }
        }
    }

    /// The distance between an array's elements, a matrix's columns or rows, or a vector's
    /// components.
    pub fn stride(self, types: &Types, ty: Type) -> u32 {
        if let Type::Vector(scalar, _) | Type::Long(scalar, _) = ty {
            return scalar.width() / 8;
        }
        let part =
            if let Type::Array(id) = ty { types[id].element } else { self.matrix_vector(ty) };
        let Extent { size, align } = self.extent(types, part);
        round_up(size, self.aggregate_align(align))
    }

    pub fn members(self, types: &Types, id: StructId) -> &StructLayout {
        types[id].layouts.get_or_init(Box::default)[self.key(types, Type::Struct(id))].get_or_init(
            || {
                let mut layout =
                    StructLayout { offsets: Vec::new(), end: 0, align: self.aggregate_align(1) };
                let mut next = 0;
                for member in &types[id].members {
                    let extent = self.of_member(member).extent(types, member.ty);
                    let align = extent.align.max(member.qualifiers.align.unwrap_or(1));
                    let offset = round_up(member.qualifiers.offset.unwrap_or(next), align);
                    next = offset.saturating_add(extent.size);
                    layout.offsets.push(offset);
                    layout.end = layout.end.max(next);
                    layout.align = layout.align.max(extent.align);
                }
                layout
            },
        )
    }

    /// The vector that a matrix is stored as an array of.
    fn matrix_vector(self, ty: Type) -> Type {
        match ty {
            Type::Matrix(scalar, columns, rows) => {
                Type::Vector(scalar, if self.row_major { columns } else { rows })
            }
            other => other,
        }
    }

    fn aggregate_align(self, align: u32) -> u32 {
        if self.packing == Packing::Std140 { align.max(16) } else { align }
    }

    fn repeat(self, element: Extent, count: u32) -> Extent {
        let align = self.aggregate_align(element.align);
        let stride = round_up(element.size, align);
        let last = if self.packing == Packing::Scalar { element.size } else { stride };
        Extent { size: stride.saturating_mul(count - 1).saturating_add(last), align }
    }
}

//! Variables and their qualifiers.

use super::{Direction, ExprId, Format, Keyword, Keywords, Precision, Storage, Type, VariableId};
use crate::language::IntrinsicId;
use crate::language::builtins::BuiltInVariable;
use crate::source::diagnostic::Span;
use crate::source::names::Symbol;

#[derive(Clone)]
pub(crate) struct Variable {
    /// `None` for a block without an instance name, and for an unnamed parameter.
    pub name: Option<Symbol>,
    pub span: Span,
    pub ty: Type,
    pub storage: Storage,
    pub qualifiers: Qualifiers,
    /// The value of a constant, or the constant initial value of a global.
    pub initializer: Option<ExprId>,
    /// Whether it is assigned to or indexed by a variable, so that it must live in memory.
    pub needs_memory: bool,
    /// Whether the compiler chose its binding or location.
    pub automatic: bool,
    /// Whether its outermost array is the one over vertices or primitives.
    pub per_vertex: bool,
    /// Whether it is an array that was declared without a size, and took one from its constant
    /// indices.
    pub implicitly_sized: bool,
    /// For a struct or a nested array of opaque types: the first of the consecutive variables that
    /// replace it.
    pub first_leaf: Option<VariableId>,
    /// For a texture that was a combined sampler: the sampler that was split from it.
    pub sampler: Option<VariableId>,
}

impl Variable {
    /// Whether a parameter of a `spirv_instruction` takes the address of its argument.
    pub fn is_pointer_operand(&self) -> bool {
        self.qualifiers.has(Keyword::ByReference)
            || self.storage != Storage::Parameter(Direction::In)
    }

    /// A resource's set and binding.
    pub fn slot(&self) -> (u32, u32) {
        (self.qualifiers.set.unwrap_or(0), self.qualifiers.binding.unwrap_or(0))
    }

    pub fn new(
        name: Option<Symbol>,
        span: Span,
        ty: Type,
        storage: Storage,
        qualifiers: Qualifiers,
    ) -> Self {
        Self {
            name,
            span,
            ty,
            storage,
            qualifiers,
            initializer: None,
            needs_memory: false,
            automatic: false,
            per_vertex: false,
            implicitly_sized: false,
            first_leaf: None,
            sampler: None,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Qualifiers {
    pub keywords: Keywords,
    pub precision: Precision,
    pub row_major: Option<bool>,
    /// Set by a pass on a block's member or a shared variable: see [`Layout`](super::Layout).
    pub as_scalars: bool,
    pub format: Option<&'static Format>,
    pub built_in: Option<&'static BuiltInVariable>,
    /// The last of its `spirv_decorate` qualifiers and their kin.
    pub intrinsic: Option<IntrinsicId>,
    /// Whether one of those makes it a built-in.
    pub is_spelled_built_in: bool,
    /// Whether it is a view of a descriptor heap. Such a variable has no binding, and is not among
    /// the module's globals.
    pub is_in_heap: bool,
    /// The distance between the elements of a view of a heap, or the size of the descriptors that a
    /// member of a heap block holds.
    pub descriptor_stride: Option<u32>,
    /// Whether it is a view of a heap whose index counts bytes.
    pub is_indexed_by_bytes: bool,
    pub bank: Option<u32>,
    pub member_offset: Option<u32>,
    pub secondary_view_offset: Option<u32>,
    pub location: Option<u32>,
    pub component: Option<u32>,
    pub index: Option<u32>,
    pub set: Option<u32>,
    pub binding: Option<u32>,
    pub offset: Option<u32>,
    pub align: Option<u32>,
    pub input_attachment_index: Option<u32>,
    pub constant_id: Option<u32>,
    pub xfb_buffer: Option<u32>,
    pub xfb_offset: Option<u32>,
    pub stream: Option<u32>,
}

impl Qualifiers {
    /// Whether push constants lie anywhere but at the start of the first bank.
    pub fn is_in_other_bank(&self) -> bool {
        matches!(self.bank, Some(1..)) || matches!(self.member_offset, Some(1..))
    }

    #[inline(always)]
    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords.has(keyword)
    }
}

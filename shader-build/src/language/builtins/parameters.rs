//! How the row of a built-in function says which types it takes, and how they are passed.

use crate::language::Scalar::{self, *};
use crate::language::{Contents, Storage, Type};

#[derive(Clone, Copy)]
pub(crate) struct Family(pub Contents, pub Shapes);

#[derive(Clone, Copy)]
pub(crate) enum Shapes {
    /// Scalars and vectors, from and to a size.
    Sizes(u8, u8),
    Matrices,
    Squares,
}

/// A type, in terms of the family's member `T`.
#[derive(Clone, Copy)]
pub(crate) enum Pattern {
    Generic,
    /// `T`'s component type.
    Component,
    /// `T`, or else its component type in all such parameters at once. A scalar is then repeated to
    /// fill a `T`.
    Spread,
    /// `T`'s shape with another component type.
    Like(Scalar),
    /// `T` with unsigned components.
    Unsigned,
    /// `T` with signed components.
    Signed,
    /// `T`'s component type, signed.
    SignedComponent,
    /// An integer at least as wide as `int` and as `T`'s components.
    Accumulator {
        signed: bool,
    },
    Column,
    Row,
    Transposed,
    /// Two of `T`'s components.
    Pair,
    /// Four of `T`'s components.
    Texel,
    /// The `int` after an [`Self::ImageAt`] that picks a level of the image.
    Level,
    /// Two or three parameters: a storage image of `T`s, a coordinate, and a sample if it has
    /// several.
    ImageAt,
    /// The type of the argument in this position. `check` has the rule for it.
    Argument(u8),
    /// As many further arguments as there are.
    Rest,
    /// The type of this parameter's own argument, which must be of a kind.
    Any(Kind),
    /// A `uint`, or a `uint64_t` if the argument has 64 bits.
    Offset,
    /// So many `uint`s for each dimension of the first argument, a tensor layout or view.
    PerDimension(u8),
    /// A long vector of this length.
    Long(Scalar, u32),
    /// An array of this length.
    Array(&'static Type, u32),
    Exact(Type),
}

/// Types that a parameter takes all of.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    /// Any type at all.
    Value,
    Array,
    Struct,
    StorageTensor,
    CooperativeMatrix,
    /// One of `NV_cooperative_matrix`.
    VendorsMatrix,
    CooperativeVector,
    TensorLayout,
    TensorView,
    Function,
}

impl Kind {
    pub fn has(self, ty: Type) -> bool {
        match self {
            Self::Array => matches!(ty, Type::Array(_)),
            Self::Value => true,
            Self::Struct => matches!(ty, Type::Struct(_)),
            Self::StorageTensor => matches!(ty, Type::StorageTensor(..)),
            Self::CooperativeMatrix => matches!(ty, Type::Cooperative(_, id) if !id.is_vendors),
            Self::VendorsMatrix => matches!(ty, Type::Cooperative(_, id) if id.is_vendors),
            Self::CooperativeVector => matches!(ty, Type::Long(_, id) if id.is_cooperative),
            Self::TensorLayout => matches!(ty, Type::Tensor(id) if !id.is_view),
            Self::TensorView => matches!(ty, Type::Tensor(id) if id.is_view),
            Self::Function => ty == Type::Function,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub pattern: Pattern,
    pub passing: Passing,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passing {
    In,
    /// A constant or a specialization constant.
    Constant,
    /// A constant that specialization cannot change.
    Literal,
    /// A constant before SPIR-V 1.5.
    Lane,
    /// A constant power of two.
    ClusterSize,
    /// A constant bool, passed as a `uint`.
    Committed,
    Out,
    InOut,
    /// The address of buffer or shared memory.
    Memory,
    /// The address of a fragment input.
    Interpolant,
    /// A constant location, passed as the address of the variable that has it among those of a
    /// storage.
    Payload(Storage),
}

/// Scalars and vectors.
pub(super) const fn generic(of: &[Scalar]) -> Family {
    Family(Contents::of(of), Shapes::Sizes(1, 4))
}

pub(super) const fn scalars(of: &[Scalar]) -> Family {
    generic(of).sizes(1, 1)
}

impl Family {
    pub const fn sizes(self, from: u8, to: u8) -> Self {
        Self(self.0, Shapes::Sizes(from, to))
    }

    pub const fn vectors(self) -> Self {
        self.sizes(2, 4)
    }
}

pub(super) const FLOATS: Family = generic(&[F16, F32, F64]);
pub(super) const SIGNED: Family = generic(&[I8, I16, I32, I64]);
pub(super) const BOOLS: Family = generic(&[Bool]);
pub(super) const INTEGERS: Family = Family(Contents::INTEGERS, Shapes::Sizes(1, 4));
pub(super) const NUMBERS: Family =
    Family(Contents::INTEGERS.or(Contents::FLOATS), Shapes::Sizes(1, 4));
pub(super) const DISCRETE: Family =
    Family(Contents::INTEGERS.or(Contents::BOOL), Shapes::Sizes(1, 4));
pub(super) const ANY: Family = Family(Contents::SCALARS, Shapes::Sizes(1, 4));

pub(super) const fn of(pattern: Pattern) -> Parameter {
    Parameter { pattern, passing: Passing::In }
}

pub(super) const fn exact(ty: Type) -> Parameter {
    of(Pattern::Exact(ty))
}

pub(super) const fn vector(scalar: Scalar, size: u8) -> Parameter {
    exact(Type::Vector(scalar, size))
}

pub(super) const fn scalar(scalar: Scalar) -> Parameter {
    vector(scalar, 1)
}

pub(super) const fn like(scalar: Scalar) -> Parameter {
    of(Pattern::Like(scalar))
}

impl Parameter {
    pub(super) const fn by(self, passing: Passing) -> Self {
        Self { passing, ..self }
    }

    pub(super) const fn out(self) -> Self {
        self.by(Passing::Out)
    }
}

pub(super) const T: Parameter = of(Pattern::Generic);
pub(super) const COMPONENT: Parameter = of(Pattern::Component);
pub(super) const SPREAD: Parameter = of(Pattern::Spread);
pub(super) const VOID: Parameter = exact(Type::Void);
pub(super) const BOOL: Parameter = scalar(Bool);
pub(super) const INT: Parameter = scalar(I32);
pub(super) const UINT: Parameter = scalar(U32);
pub(super) const FLOAT: Parameter = scalar(F32);
pub(super) const VEC2: Parameter = vector(F32, 2);
pub(super) const VEC3: Parameter = vector(F32, 3);
pub(super) const UVEC2: Parameter = vector(U32, 2);
pub(super) const UVEC4: Parameter = vector(U32, 4);
/// Where in its array a cooperative matrix or vector lies.
pub(super) const POSITION: Parameter = of(Pattern::Offset);
/// A scope, a storage class mask or a memory semantics mask.
pub(super) const ORDER: Parameter = INT.by(Passing::Literal);

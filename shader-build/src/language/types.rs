//! Types. A [`Type`] is a small value that compares by `==`. Arrays, structs and cooperative
//! matrices are handles into the table of types that each shader has.

use super::{Image, OpaqueType, Scalar};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    /// One to four components: a scalar is a vector of one.
    Vector(Scalar, u8),
    /// Columns, then rows.
    Matrix(Scalar, u8, u8),
    Array(ArrayId),
    Struct(StructId),
    /// The address of a `buffer_reference` block.
    Reference(StructId),
    Cooperative(Scalar, CooperativeId),
    /// A cooperative vector, or a `vector<T, N>` that is none of the three usual sizes.
    Long(Scalar, LongId),
    /// A tensor layout or a tensor view.
    Tensor(TensorId),
    /// A `tensorARM`, with the type of its elements and its rank.
    StorageTensor(Scalar, u8),
    /// The descriptor of a `buffer_type` block, as a member of a heap.
    Buffer(StructId),
    /// One that `spirv_type` spells.
    Intrinsic(IntrinsicId),
    Image(Image),
    Sampler {
        shadow: bool,
    },
    Opaque(OpaqueType),
    /// The type of the literal that `debugPrintfEXT` takes.
    String,
    /// The type of a function's name as the argument of a built-in function.
    Function,
}

impl Type {
    pub const BOOL: Self = Self::Vector(Scalar::Bool, 1);
    pub const INT: Self = Self::Vector(Scalar::I32, 1);
    pub const UINT: Self = Self::Vector(Scalar::U32, 1);
    pub const FLOAT: Self = Self::Vector(Scalar::F32, 1);
    pub const UINT64: Self = Self::Vector(Scalar::U64, 1);

    /// The component type of a scalar, vector or matrix, cooperative or not.
    pub fn scalar(self) -> Option<Scalar> {
        match self {
            Self::Vector(scalar, _)
            | Self::Matrix(scalar, ..)
            | Self::Cooperative(scalar, _)
            | Self::Long(scalar, _) => Some(scalar),
            _ => None,
        }
    }

    /// The same shape with another component type.
    pub fn with_scalar(self, scalar: Scalar) -> Self {
        match self {
            Self::Vector(_, size) => Self::Vector(scalar, size),
            Self::Matrix(_, columns, rows) => Self::Matrix(scalar, columns, rows),
            Self::Cooperative(_, shape) => Self::Cooperative(scalar, shape),
            Self::Long(_, shape) => Self::Long(scalar, shape),
            other => other,
        }
    }

    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Vector(_, 1))
    }

    pub fn is_aggregate(self) -> bool {
        matches!(self, Self::Array(_) | Self::Struct(_))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ArrayId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct StructId(pub u32);

impl StructId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct CooperativeId {
    pub index: u16,
    /// Whether it is a matrix of `NV_cooperative_matrix`, which has no use.
    pub is_vendors: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct IntrinsicId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct LongId {
    pub index: u16,
    pub is_cooperative: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TensorId {
    pub index: u16,
    pub is_view: bool,
}

/// The rules by which a buffer is laid out.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Packing {
    /// `std140`
    Std140,
    /// `std430`
    Std430,
    /// `scalar`
    Scalar,
}

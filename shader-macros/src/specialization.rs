//! Constants that are set when a pipeline is created.

use crate::Scalar;

/// A specialization constant as the shader declares it.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its GLSL name.
    pub name: &'static str,
    /// Its `constant_id`.
    pub id: u32,
    /// Its type.
    pub scalar: Scalar,
    /// The bit pattern of its default value. Signed integers are sign-extended, and `true` is 1.
    pub default_bits: u64,
}

#[doc(hidden)]
impl SpecConstant {
    pub const fn new(name: &'static str, id: u32, scalar: Scalar, default_bits: u64) -> Self {
        Self { name, id, scalar, default_bits }
    }
}

/// Where one constant lies in the bytes of a generated `SpecConstants`: a
/// `VkSpecializationMapEntry`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct SpecEntry {
    /// The `constant_id`.
    pub id: u32,
    /// The distance from the start of the bytes.
    pub offset: u32,
    /// The number of bytes.
    pub size: usize,
}

#[doc(hidden)]
impl SpecEntry {
    pub const fn new(id: u32, offset: u32, size: usize) -> Self {
        Self { id, offset, size }
    }
}

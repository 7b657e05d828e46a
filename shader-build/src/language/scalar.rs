//! Scalar types, sets of them, and the bit patterns of their values.

use Scalar::{
    BF16, Bool, E2M1, E2M3, E3M2, E4M3, E5M2, F16, F32, F64, I8, I16, I32, I64, MXInt8, U8, U16,
    U32, U64, UE8M0,
};

/// A scalar type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Scalar {
    /// `bool`, which takes four bytes in a buffer.
    Bool,
    /// `int8_t`
    I8,
    /// `uint8_t`
    U8,
    /// `int16_t`
    I16,
    /// `uint16_t`
    U16,
    /// `int`
    I32,
    /// `uint`
    U32,
    /// `int64_t`
    I64,
    /// `uint64_t`
    U64,
    /// `float16_t`
    F16,
    /// `float`
    F32,
    /// `double`
    F64,
    /// `bfloat16_t`
    BF16,
    /// `floate5m2_t`
    E5M2,
    /// `floate4m3_t`
    E4M3,
    /// `floate3m2_t`, which no buffer can hold.
    E3M2,
    /// `floate2m3_t`, which no buffer can hold.
    E2M3,
    /// `floate2m1_t`, which no buffer can hold.
    E2M1,
    /// `floatue8m0_t`
    UE8M0,
    /// `floatmxint8_t`
    MXInt8,
}

/// A scalar value: a float's own encoding, an integer extended to 64 bits by its signedness, or 0
/// and 1 for a bool.
pub(crate) type Bits = u64;

impl Scalar {
    pub(crate) const ALL: [Self; 20] = [
        Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64, BF16, E5M2, E4M3, E3M2, E2M3,
        E2M1, UE8M0, MXInt8,
    ];

    /// Its size in bits. A bool counts as what stands for it in a buffer.
    pub(crate) const fn width(self) -> u32 {
        match self {
            E2M1 => 4,
            E3M2 | E2M3 => 6,
            I8 | U8 | E5M2 | E4M3 | UE8M0 | MXInt8 => 8,
            I16 | U16 | F16 | BF16 => 16,
            Bool | I32 | U32 | F32 => 32,
            I64 | U64 | F64 => 64,
        }
    }

    /// The scalar's name, and what stands before `vec`, `mat` and `sampler` in the names of types
    /// made of it.
    pub(crate) const fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Bool => ("bool", "b"),
            Self::I8 => ("int8_t", "i8"),
            Self::U8 => ("uint8_t", "u8"),
            Self::I16 => ("int16_t", "i16"),
            Self::U16 => ("uint16_t", "u16"),
            Self::I32 => ("int", "i"),
            Self::U32 => ("uint", "u"),
            Self::I64 => ("int64_t", "i64"),
            Self::U64 => ("uint64_t", "u64"),
            Self::F16 => ("float16_t", "f16"),
            Self::F32 => ("float", ""),
            Self::F64 => ("double", "d"),
            Self::BF16 => ("bfloat16_t", "bf16"),
            Self::E5M2 => ("floate5m2_t", "fe5m2"),
            Self::E4M3 => ("floate4m3_t", "fe4m3"),
            Self::E3M2 => ("floate3m2_t", "fe3m2"),
            Self::E2M3 => ("floate2m3_t", "fe2m3"),
            Self::E2M1 => ("floate2m1_t", "fe2m1"),
            Self::UE8M0 => ("floatue8m0_t", "fue8m0"),
            Self::MXInt8 => ("floatmxint8_t", "fmxint8"),
        }
    }

    pub(crate) const fn is_float(self) -> bool {
        self as u8 >= F16 as u8
    }

    /// Whether it is a float that has an [`encoding`](Self::encoding), and so no arithmetic.
    pub(crate) const fn is_encoded(self) -> bool {
        self as u8 >= BF16 as u8
    }

    pub(crate) const fn is_signed(self) -> bool {
        matches!(self, I8 | I16 | I32 | I64)
    }

    pub(crate) const fn is_integer(self) -> bool {
        matches!(self, I8 | U8 | I16 | U16 | I32 | U32 | I64 | U64)
    }

    /// The 32-bit type of the same kind.
    pub(crate) const fn widened(self) -> Self {
        if self.is_float() { F32 } else { Self::integer(32, self.is_signed()) }
    }

    pub(crate) const fn integer(width: u32, signed: bool) -> Self {
        match (width, signed) {
            (8, true) => I8,
            (8, false) => U8,
            (16, true) => I16,
            (16, false) => U16,
            (64, true) => I64,
            (64, false) => U64,
            (_, true) => I32,
            (_, false) => U32,
        }
    }
}

/// What a type holds, at any depth: one bit for each scalar type, and some more.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Contents(u32);

impl Contents {
    pub const NONE: Self = Self(0);
    pub const BOOL: Self = Self::of(&[Bool]);
    pub const INTEGERS: Self = Self::of(&[I8, U8, I16, U16, I32, U32, I64, U64]);
    pub const FLOATS: Self = Self::of(&[F16, F32, F64]);
    pub const SCALARS: Self = Self::BOOL.or(Self::INTEGERS).or(Self::FLOATS);
    /// The floats that have an encoding. No other set here has them.
    pub const ENCODED: Self = Self::of(&[BF16, E5M2, E4M3, UE8M0, MXInt8]).or(Self::SUB_BYTE);
    pub const SUB_BYTE: Self = Self::of(&[E3M2, E2M3, E2M1]);
    pub const BITS_8: Self = Self::of(&[I8, U8]);
    pub const BITS_16: Self = Self::of(&[I16, U16, F16]);
    pub const NARROW: Self = Self::BITS_8.or(Self::BITS_16);
    pub const BITS_64: Self = Self::of(&[I64, U64, F64]);
    /// A sampler, an image or another opaque type.
    pub const OPAQUE: Self = Self(1 << 20);
    /// An opaque type that lives in an ordinary variable, such as a ray query.
    pub const OBJECT: Self = Self(1 << 21);
    pub const REFERENCE: Self = Self(1 << 22);
    /// A cooperative matrix or vector, or a tensor layout or view: values that have no bytes.
    pub const COOPERATIVE: Self = Self(1 << 23);
    pub const MATRIX: Self = Self(1 << 24);
    pub const ARRAY: Self = Self(1 << 25);
    pub const STRUCT: Self = Self(1 << 26);
    pub const UNSIZED: Self = Self(1 << 27);
    /// An array whose length is a specialization constant.
    pub const SPECIALIZED: Self = Self(1 << 28);
    pub const LONG: Self = Self(1 << 29);
    /// A `buffer_type`, which only a heap can hold.
    pub const BUFFER: Self = Self(1 << 30);

    pub const fn scalar(scalar: Scalar) -> Self {
        Self(1 << scalar as u32)
    }

    pub const fn of(scalars: &[Scalar]) -> Self {
        match scalars {
            [] => Self::NONE,
            [first, rest @ ..] => Self::scalar(*first).or(Self::of(rest)),
        }
    }

    #[inline(always)]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// The size in bytes of the largest scalar or reference.
    pub fn largest_scalar_size(self) -> u32 {
        if self.any(Self::BITS_64.or(Self::REFERENCE)) {
            8
        } else if self.any(const { Self::of(&[Bool, I32, U32, F32]) }) {
            4
        } else if self.any(Self::BITS_16) || self.has(BF16) {
            2
        } else {
            1
        }
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    pub const fn any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub const fn has(self, scalar: Scalar) -> bool {
        self.0 & 1 << scalar as u32 != 0
    }
}

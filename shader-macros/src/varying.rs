//! Stage inputs and outputs, and the attributes that feed a vertex shader.

/// An input or output variable, or an `in` or `out` block.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Varying {
    /// The GLSL instance name, or the block's name where it has none.
    pub name: &'static str,
    /// The first location.
    pub location: u32,
    /// How many locations it takes.
    pub locations: u32,
    /// The first component.
    pub component: u32,
    /// The dual-source blending index of a fragment output.
    pub index: u32,
    /// Its format, or that of one column or element. A struct or block has none.
    pub format: Option<Format>,
    /// Whether the entry point uses it.
    pub used: bool,
}

#[doc(hidden)]
impl Varying {
    pub const fn new(name: &'static str, location: u32) -> Self {
        Self { name, location, locations: 1, component: 0, index: 0, format: None, used: true }
    }

    pub const fn with_format(self, scalar: Scalar, components: u32) -> Self {
        Self { format: Some(Format { scalar, components }), ..self }
    }
}

setters!(Varying {
    with_locations(locations: u32) = locations;
    with_component(component: u32) = component;
    with_index(index: u32) = index;
    with_used(used: bool) = used;
});

/// Where a vertex shader's location finds its data in the generated `Vertex` struct.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct VertexAttribute {
    /// The GLSL name of the input. A matrix or an array has an attribute for each column or
    /// element.
    pub name: &'static str,
    /// The location.
    pub location: u32,
    /// The distance in bytes from the start of the vertex.
    pub offset: u32,
    /// The format of the data.
    pub format: Format,
}

#[doc(hidden)]
impl VertexAttribute {
    pub const fn new(
        name: &'static str,
        location: u32,
        offset: u32,
        scalar: Scalar,
        components: u32,
    ) -> Self {
        Self { name, location, offset, format: Format { scalar, components } }
    }
}

/// A scalar or a vector, neither normalised nor packed.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Format {
    /// The type of the components.
    pub scalar: Scalar,
    /// Their number, from 1 to 4.
    pub components: u32,
}

impl Format {
    /// Its size in bytes.
    pub const fn size(self) -> u32 {
        self.scalar.size() * self.components
    }

    /// Its `VkFormat`.
    pub const fn as_raw(self) -> i32 {
        let unsigned = match self.scalar.size() {
            1 => [13, 20, 27, 41],
            2 => [74, 81, 88, 95],
            4 => [98, 101, 104, 107],
            _ => [110, 113, 116, 119],
        };
        // Vulkan numbers each size's UINT, SINT and SFLOAT formats in a row.
        let step = match self.scalar {
            Scalar::Bool | Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64 => 0,
            Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64 => 1,
            Scalar::F16 | Scalar::F32 | Scalar::F64 => 2,
            // No input has a small float, and Vulkan's plain formats can hold only its bits.
            _ => 0,
        };
        unsigned[self.components as usize - 1] + step
    }
}

mirrored! {
    /// A GLSL scalar type.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
    #[non_exhaustive]
    #[expect(missing_docs, reason = "each is named after its Rust type")]
    pub enum Scalar {
        Bool,
        I8,
        U8,
        I16,
        U16,
        I32,
        U32,
        I64,
        U64,
        F16,
        F32,
        F64,
        BF16,
        E5M2,
        E4M3,
        E3M2,
        E2M3,
        E2M1,
        UE8M0,
        MXInt8,
    }
}

impl Scalar {
    /// Its size in bytes on the GPU, where a `bool` takes four.
    pub const fn size(self) -> u32 {
        match self {
            Self::I8 | Self::U8 | Self::E5M2 | Self::E4M3 | Self::UE8M0 | Self::MXInt8 => 1,
            Self::E3M2 | Self::E2M3 | Self::E2M1 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }
}

//! Sampler, texture, image and subpass types, and the formats of storage images.

use spirv::ImageFormat;

use super::Scalar::{self, F32, I32, I64, U32, U64};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Image {
    pub class: ImageClass,
    pub scalar: Scalar,
    pub dim: Dim,
    pub arrayed: bool,
    pub multisampled: bool,
    pub shadow: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum ImageClass {
    /// `sampler2D`
    Combined,
    /// `texture2D`
    Texture,
    /// `image2D`
    Storage,
    /// `subpassInput`
    Subpass,
    /// `attachmentEXT`
    Tile,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Dim {
    D1,
    D2,
    D3,
    Cube,
    Rect,
    Buffer,
}

impl ImageClass {
    pub const SPELLINGS: [(Self, &str); 5] = [
        (Self::Combined, "sampler"),
        (Self::Texture, "texture"),
        (Self::Storage, "image"),
        (Self::Subpass, "subpassInput"),
        (Self::Tile, "attachmentEXT"),
    ];

    /// Whether it is read only at the fragment's own place, so that its name has no dimension.
    pub fn is_attachment(self) -> bool {
        matches!(self, Self::Subpass | Self::Tile)
    }
}

impl Dim {
    /// `2DRect` comes before `2D`, because names are matched by their start.
    pub const SPELLINGS: [(Self, &str); 6] = [
        (Self::Rect, "2DRect"),
        (Self::D1, "1D"),
        (Self::D2, "2D"),
        (Self::D3, "3D"),
        (Self::Cube, "Cube"),
        (Self::Buffer, "Buffer"),
    ];
}

impl Image {
    pub fn spelling(self) -> String {
        let mut name = String::with_capacity(24);
        name += self.scalar.spelling().1;
        name += ImageClass::SPELLINGS[self.class as usize].1;
        for &(dim, text) in &Dim::SPELLINGS {
            if dim == self.dim && !self.class.is_attachment() {
                name += text;
                break;
            }
        }
        if self.multisampled {
            name += "MS";
        }
        if self.arrayed {
            name += "Array";
        }
        if self.shadow {
            name += "Shadow";
        }
        name
    }

    /// The components of a sampling coordinate, without the layer.
    pub fn axes(self) -> u8 {
        match self.dim {
            Dim::D1 | Dim::Buffer => 1,
            Dim::D2 | Dim::Rect => 2,
            Dim::D3 | Dim::Cube => 3,
        }
    }

    /// The components of its size.
    pub fn extents(self) -> u8 {
        self.axes() - u8::from(self.dim == Dim::Cube) + u8::from(self.arrayed)
    }

    /// The components of a storage image's texel coordinate. Cube faces and layers share the third.
    pub fn texel_axes(self) -> u8 {
        if self.dim == Dim::Cube { 3 } else { self.extents() }
    }

    pub fn can_be_sparse(self) -> bool {
        !matches!(self.dim, Dim::D1 | Dim::Buffer)
    }

    pub fn has_levels(self) -> bool {
        !self.multisampled && !matches!(self.dim, Dim::Rect | Dim::Buffer)
    }
}

pub(crate) struct Format {
    pub name: &'static str,
    pub spirv: ImageFormat,
    pub scalar: Scalar,
    pub tier: FormatTier,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FormatTier {
    /// In GLSL ES too.
    Portable,
    /// Desktop GLSL only, and needs `StorageImageExtendedFormats`.
    Extended,
    /// From `GL_EXT_shader_image_int64`.
    Wide,
}

macro_rules! formats {
    ($($scalar:ident $tier:ident: $($name:ident $spirv:ident),*;)*) => {
        pub(crate) static FORMATS: &[Format] = &[$($(
            Format {
                name: stringify!($name),
                spirv: ImageFormat::$spirv,
                scalar: $scalar,
                tier: FormatTier::$tier,
            },
        )*)*];
    };
}

formats! {
    F32 Portable: rgba32f Rgba32f, rgba16f Rgba16f, r32f R32f, rgba8 Rgba8, rgba8_snorm Rgba8Snorm;
    F32 Extended: rg32f Rg32f, rg16f Rg16f, r11f_g11f_b10f R11fG11fB10f, r16f R16f, rgba16 Rgba16,
        rgb10_a2 Rgb10A2, rg16 Rg16, rg8 Rg8, r16 R16, r8 R8, rgba16_snorm Rgba16Snorm,
        rg16_snorm Rg16Snorm, rg8_snorm Rg8Snorm, r16_snorm R16Snorm, r8_snorm R8Snorm;
    I32 Portable: rgba32i Rgba32i, rgba16i Rgba16i, rgba8i Rgba8i, r32i R32i;
    I32 Extended: rg32i Rg32i, rg16i Rg16i, rg8i Rg8i, r16i R16i, r8i R8i;
    U32 Portable: rgba32ui Rgba32ui, rgba16ui Rgba16ui, rgba8ui Rgba8ui, r32ui R32ui;
    U32 Extended: rgb10_a2ui Rgb10a2ui, rg32ui Rg32ui, rg16ui Rg16ui, rg8ui Rg8ui, r16ui R16ui,
        r8ui R8ui;
    I64 Wide: r64i R64i;
    U64 Wide: r64ui R64ui;
}

impl Format {
    /// Whether a texel is one 32- or 64-bit component, as atomic operations require.
    pub fn is_atomic(&self) -> bool {
        self.name.starts_with("r32") || self.tier == FormatTier::Wide
    }
}

//! Resources that are bound through descriptor sets.

use crate::{Scalar, Stages};

/// A descriptor, or an array of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Binding {
    /// The GLSL instance name, or the block's name where it has none.
    pub name: &'static str,
    /// The descriptor set.
    pub set: u32,
    /// The binding number.
    pub binding: u32,
    /// The descriptor type.
    pub kind: BindingKind,
    /// The number of descriptors: 1 unless it is an array, and 0 for a run-time array.
    pub count: u32,
    /// What decides `count`.
    pub sizing: Sizing,
    /// For a run-time array that no variable indexes: how many descriptors the shaders need. A
    /// layout has that many unless it is given a count.
    pub implied_count: Option<u32>,
    /// What the declaration lets a shader do with it.
    pub access: Access,
    /// The stages that declare it.
    pub stages: Stages,
    /// Whether an entry point uses it.
    pub used: bool,
    /// The stages whose entry points use it.
    pub used_stages: Stages,
    /// For a buffer, the bytes to bind at least: the block's Rust type, and one element of a
    /// run-time array.
    pub min_size: Option<u64>,
    /// For anything with texels, their shape.
    pub image: Option<Image>,
    /// Whether it is a shadow sampler, or a texture that is sampled through one.
    pub comparison: bool,
    /// The `input_attachment_index` of an input attachment.
    pub input_attachment_index: Option<u32>,
}

#[doc(hidden)]
impl Binding {
    pub const fn new(
        name: &'static str,
        set: u32,
        binding: u32,
        kind: BindingKind,
        stages: Stages,
    ) -> Self {
        Self {
            name,
            set,
            binding,
            kind,
            count: 1,
            sizing: Sizing::Single,
            implied_count: None,
            access: Access::Read,
            stages,
            used: true,
            used_stages: stages,
            min_size: None,
            image: None,
            comparison: false,
            input_attachment_index: None,
        }
    }

    pub const fn with_count(self, count: u32, sizing: Sizing) -> Self {
        Self { count, sizing, ..self }
    }

    pub const fn with_used_stages(self, used_stages: Stages) -> Self {
        Self { used: used_stages.as_raw() != 0, used_stages, ..self }
    }
}

setters!(Binding {
    with_implied_count(implied_count: u32) = Some(implied_count);
    with_access(access: Access) = access;
    with_min_size(min_size: u64) = Some(min_size);
    with_image(image: Image) = Some(image);
    with_comparison(comparison: bool) = comparison;
    with_input_attachment_index(input_attachment_index: u32) = Some(input_attachment_index);
});

mirrored! {
    /// A descriptor type.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
    #[non_exhaustive]
    pub enum BindingKind {
        /// `sampler`
        Sampler = 0,
        /// `sampler2D` and the like.
        CombinedImageSampler = 1,
        /// `texture2D` and the like.
        SampledImage = 2,
        /// `image2D` and the like.
        StorageImage = 3,
        /// `samplerBuffer` or `textureBuffer`.
        UniformTexelBuffer = 4,
        /// `imageBuffer`
        StorageTexelBuffer = 5,
        /// A `uniform` block.
        UniformBuffer = 6,
        /// A `buffer` block.
        StorageBuffer = 7,
        /// `subpassInput`
        InputAttachment = 10,
        /// `accelerationStructureEXT`
        AccelerationStructure = 1_000_150_000,
        /// `tensorARM`
        Tensor = 1_000_460_000,
    }
}

impl BindingKind {
    /// Its `VkDescriptorType`.
    pub const fn as_raw(self) -> i32 {
        self as i32
    }
}

/// What decides how many descriptors a [`Binding`] has.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Sizing {
    /// It is not an array.
    Single,
    /// The shader gives the length.
    Fixed,
    /// Specialization sets the length, and the count is the default. This holds the `constant_id`,
    /// if the length is one constant and not an expression.
    Specialized(Option<u32>),
    /// The application chooses the length.
    Runtime,
}

/// What a declaration lets a shader do with a resource's contents.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Access {
    /// Both `readonly` and `writeonly`: only the size can be asked for.
    None,
    /// `readonly`, or a kind of resource that cannot be written.
    Read,
    /// `writeonly`
    Write,
    /// A storage buffer or image with neither qualifier.
    ReadWrite,
}

/// The shape of a texture, image or input attachment.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Image {
    /// Its dimensionality.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it is multisampled.
    pub multisampled: bool,
    /// The type of a texel's components in the shader.
    pub scalar: Scalar,
    /// The format qualifier of a storage image, as GLSL spells it: `rgba8`.
    pub format: Option<&'static str>,
}

#[doc(hidden)]
impl Image {
    pub const fn new(dimension: Dimension, scalar: Scalar) -> Self {
        Self { dimension, arrayed: false, multisampled: false, scalar, format: None }
    }
}

setters!(Image {
    with_arrayed(arrayed: bool) = arrayed;
    with_multisampled(multisampled: bool) = multisampled;
    with_format(format: &'static str) = Some(format);
});

mirrored! {
    /// The dimensionality of an [`Image`].
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
    #[non_exhaustive]
    pub enum Dimension {
        /// One-dimensional.
        D1,
        /// Two-dimensional, which a rectangle texture is too.
        D2,
        /// Three-dimensional.
        D3,
        /// A cube map.
        Cube,
        /// A texel buffer.
        Buffer,
        /// An input attachment.
        Subpass,
    }
}

//! The reflection data. It owns its text and refers to nothing inside the compiler.

use serde::{Deserialize, Serialize};

use crate::language::{self, Dim, ImageClass, Stage};
pub use crate::language::{Packing, Scalar};

/// The interface of one shader. Every list is in the order of declaration.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The shader's stage.
    pub stage: Stage,
    /// The module's SPIR-V version, as major and minor.
    pub spirv_version: (u8, u8),
    /// The SPIR-V capabilities that the module declares, by their names in the specification.
    pub capabilities: Vec<String>,
    /// The SPIR-V extensions that the module declares.
    pub extensions: Vec<String>,
    /// Everything that is bound through a descriptor set.
    pub resources: Vec<Resource>,
    /// The push-constant block.
    pub push_constants: Option<Block>,
    /// The shader-record block of a ray-tracing stage.
    pub shader_record: Option<Block>,
    /// The stage's inputs, without built-in ones.
    pub inputs: Vec<Varying>,
    /// The stage's outputs, without built-in ones.
    pub outputs: Vec<Varying>,
    /// The specialization constants, each id once. One that only `local_size_x_id` declares is
    /// named `local_size_x`.
    pub spec_constants: Vec<SpecConstant>,
    /// The global `const` scalars.
    pub constants: Vec<Constant>,
    /// The workgroup size of a compute, task or mesh shader.
    pub workgroup_size: Option<[Length; 3]>,
    /// The blocks and structs that [`Type`]s refer to. A GLSL struct has one entry for each layout
    /// that it is used in.
    pub structs: Vec<Struct>,
    /// The names of the shader's file and of those that it includes.
    pub files: Vec<String>,
    /// The `gl_PerVertex` block among the inputs, if the module has it.
    pub(crate) built_in_inputs: Option<BuiltInBlock>,
    /// The `gl_PerVertex` block among the outputs, if the module has it.
    pub(crate) built_in_outputs: Option<BuiltInBlock>,
    /// Whether the module was compiled for wgpu, which has further rules for linking.
    pub(crate) is_for_wgpu: bool,
    /// What the generated Rust takes from the source.
    pub(crate) annotations: super::Annotations,
}

impl Reflection {
    /// Of a shader that declares nothing.
    pub(crate) fn empty(stage: Stage, spirv_version: (u8, u8)) -> Self {
        Self {
            stage,
            spirv_version,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            resources: Vec::new(),
            push_constants: None,
            shader_record: None,
            inputs: Vec::new(),
            outputs: Vec::new(),
            spec_constants: Vec::new(),
            constants: Vec::new(),
            workgroup_size: None,
            structs: Vec::new(),
            files: Vec::new(),
            built_in_inputs: None,
            built_in_outputs: None,
            is_for_wgpu: false,
            annotations: Default::default(),
        }
    }
}

/// A block of built-in inputs or outputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BuiltInBlock {
    /// The names of its members.
    pub members: Vec<String>,
    /// Where it is redeclared, or else first used.
    pub origin: Origin,
}

/// Where a name is declared.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Origin {
    /// An index into [`Reflection::files`].
    pub file: usize,
    /// The line in that file, from 1, whatever `#line` says.
    pub line: u32,
    /// The character in that line, from 1.
    pub column: u32,
}

/// A descriptor, or an array of them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Resource {
    /// The instance name, or the block's name where it has none. An opaque member of a struct is
    /// `variable.member`.
    pub name: String,
    /// The GLSL type without array sizes, or the block's name.
    pub type_name: String,
    /// The descriptor set.
    pub set: u32,
    /// The binding number.
    pub binding: u32,
    /// Whether the compiler chose the binding number.
    pub automatic: bool,
    /// The descriptor type.
    pub kind: ResourceKind,
    /// The length of the array, if it is one. Arrays of arrays are flattened. An array that is
    /// declared without a size is [`Length::Runtime`], however it is indexed.
    pub count: Option<Length>,
    /// For an array without a size that has only constant indices, or none: how many descriptors
    /// those reach, and at least 1. The module declares that length, so it needs no device
    /// feature for run-time arrays.
    pub implied_count: Option<u32>,
    /// Whether the declaration lets the shader read it.
    pub readable: bool,
    /// Whether the declaration lets the shader write it.
    pub writable: bool,
    /// Whether the entry point uses it.
    pub used: bool,
    /// For a buffer, its block: an index into [`Reflection::structs`].
    pub block: Option<usize>,
    /// For anything with texels, their shape.
    pub image: Option<Image>,
    /// Whether it is a shadow sampler, or a texture that is sampled through one.
    pub comparison: bool,
    /// The `input_attachment_index` of an input attachment.
    pub input_attachment_index: Option<u32>,
    /// Where it is declared.
    pub origin: Origin,
    /// The variable's id in the module, if it is there, for renumbering.
    pub(crate) id: Option<u32>,
    /// Whether the compiler made it, as the sampler of a combined one that it split.
    pub(crate) is_split_sampler: bool,
}

impl Resource {
    /// The set and the binding number.
    pub(crate) fn slot(&self) -> (u32, u32) {
        (self.set, self.binding)
    }

    /// The length of the array in the SPIR-V module.
    pub(crate) fn module_count(&self) -> Option<Length> {
        self.implied_count.map(Length::Fixed).or(self.count)
    }
}

/// A descriptor type.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ResourceKind {
    /// `sampler`
    Sampler,
    /// `sampler2D` and the like.
    CombinedImageSampler,
    /// `texture2D` and the like.
    SampledImage,
    /// `image2D` and the like.
    StorageImage,
    /// `samplerBuffer` or `textureBuffer`.
    UniformTexelBuffer,
    /// `imageBuffer`
    StorageTexelBuffer,
    /// A `uniform` block.
    UniformBuffer,
    /// A `buffer` block.
    StorageBuffer,
    /// `subpassInput`
    InputAttachment,
    /// `accelerationStructureEXT`
    AccelerationStructure,
    /// `tensorARM`
    Tensor,
}

impl ResourceKind {
    /// Whether a shader can write to it, unless a qualifier says otherwise.
    pub(crate) fn is_storage(self) -> bool {
        matches!(
            self,
            Self::StorageBuffer | Self::StorageImage | Self::StorageTexelBuffer | Self::Tensor
        )
    }

    pub(crate) fn of_image(image: language::Image) -> Self {
        match (image.class, image.dim) {
            (ImageClass::Storage, Dim::Buffer) => Self::StorageTexelBuffer,
            (_, Dim::Buffer) => Self::UniformTexelBuffer,
            (ImageClass::Storage, _) => Self::StorageImage,
            (ImageClass::Combined, _) => Self::CombinedImageSampler,
            (ImageClass::Texture, _) => Self::SampledImage,
            (ImageClass::Subpass | ImageClass::Tile, _) => Self::InputAttachment,
        }
    }
}

/// The shape of a texture, image or input attachment.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Image {
    /// Its dimensionality. A rectangle texture is two-dimensional.
    pub dimension: Dimension,
    /// Whether it has layers.
    pub arrayed: bool,
    /// Whether it is multisampled.
    pub multisampled: bool,
    /// The type of a texel's components in the shader.
    pub scalar: Scalar,
    /// The format qualifier of a storage image, as GLSL spells it: `rgba8`.
    pub format: Option<String>,
}

/// The dimensionality of an image.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Dimension {
    /// One-dimensional.
    D1,
    /// Two-dimensional.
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

/// A block that is bound without a descriptor.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Block {
    /// The instance name, or the block's name where it has none.
    pub name: String,
    /// An index into [`Reflection::structs`].
    pub block: usize,
    /// The offset of its first member.
    pub offset: u32,
    /// The bytes from there to the end of its last member, rounded up to a multiple of 4.
    pub size: u32,
    /// Whether the entry point uses it.
    pub used: bool,
}

/// An input or output variable, or an `in` or `out` block.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Varying {
    /// The instance name, or the block's name where it has none.
    pub name: String,
    /// Its type, without the outer array of a per-vertex or per-primitive variable.
    pub ty: Type,
    /// The first location.
    pub location: u32,
    /// How many locations it takes.
    pub locations: u32,
    /// The first component.
    pub component: u32,
    /// The dual-source blending index of a fragment output.
    pub index: u32,
    /// Whether the compiler chose the location.
    pub automatic: bool,
    /// Whether it is declared `patch`.
    pub patch: bool,
    /// Whether it is declared `perprimitiveEXT`.
    pub per_primitive: bool,
    /// Whether the entry point uses it.
    pub used: bool,
    /// Where it is declared.
    pub origin: Origin,
    /// Whether it or a member is declared `sample`, which in a fragment shader has an effect even
    /// if nothing reads it.
    pub(crate) per_sample: bool,
    /// For renumbering: the id of each variable that it became in the module, and how far after
    /// `location` that lies.
    pub(crate) ids: Vec<(u32, u32)>,
    /// Its `OpName`, in a module from another compiler.
    pub(crate) spirv_name: Option<String>,
}

impl Varying {
    /// Whether, as an input, it has an effect on the shader.
    pub(crate) fn is_needed(&self) -> bool {
        self.used || self.per_sample
    }
}

/// A constant that the application can set when it creates a pipeline.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpecConstant {
    /// Its `constant_id`.
    pub id: u32,
    /// Its name, type and default value.
    pub default: Constant,
}

/// A named scalar constant.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Constant {
    /// Its name.
    pub name: String,
    /// Its type.
    pub scalar: Scalar,
    /// Its bit pattern in that type. Signed integers are sign-extended, and `true` is 1.
    pub bits: u64,
    /// Where it is declared.
    pub origin: Origin,
}

/// An array length or a workgroup dimension.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Length {
    /// Known when the shader is compiled.
    Fixed(u32),
    /// Set by specialization. Offsets and sizes around such an array are those of the default.
    #[non_exhaustive]
    Specialized {
        /// The length with the default constants.
        default: u32,
        /// The `constant_id`, if the length is one constant and not an expression.
        id: Option<u32>,
    },
    /// Given by what the application binds.
    Runtime,
}

/// The type of a member or variable. Strides are in bytes, and 0 outside buffers.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Type {
    /// A scalar.
    Scalar(Scalar),
    /// A vector of two to four components.
    Vector(Scalar, u8),
    /// A matrix.
    #[non_exhaustive]
    Matrix {
        /// The type of its components.
        scalar: Scalar,
        /// The number of columns.
        columns: u8,
        /// The number of rows.
        rows: u8,
        /// The distance between columns, or between rows if `row_major`.
        stride: u32,
        /// Whether it is stored row by row.
        row_major: bool,
    },
    /// An array.
    #[non_exhaustive]
    Array {
        /// The type of its elements.
        element: Box<Type>,
        /// Their number.
        length: Length,
        /// The distance between them.
        stride: u32,
    },
    /// A struct or block: an index into [`Reflection::structs`].
    Struct(usize),
    /// The 64-bit device address of a `buffer_reference` block: an index into
    /// [`Reflection::structs`].
    Reference(usize),
}

impl Type {
    /// The type under any arrays.
    pub(crate) fn innermost(&self) -> &Self {
        let mut ty = self;
        while let Self::Array { element, .. } = ty {
            ty = element;
        }
        ty
    }
}

/// A block, or a struct in one layout.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Struct {
    /// Its GLSL name; empty for a struct that has none.
    pub name: String,
    /// Whether it is a block.
    pub is_block: bool,
    /// Its layout rules. Inputs and outputs have none, and their offsets and sizes are 0.
    pub packing: Option<Packing>,
    /// The end of its last member; for a run-time array, where that starts. No tail padding is
    /// counted.
    pub size: u32,
    /// Its alignment under `packing`.
    pub align: u32,
    /// Its members, in the order of declaration, which explicit offsets can make differ from the
    /// order in memory.
    pub members: Vec<Member>,
    /// Where it is declared.
    pub origin: Origin,
}

/// A member of a block or struct.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Member {
    /// Its name.
    pub name: String,
    /// Its type.
    pub ty: Type,
    /// Its distance in bytes from the start of the struct.
    pub offset: u32,
    /// The bytes that the layout rules give it; 0 for a run-time array. Under `scalar` rules a
    /// struct or an array has no padding after its last scalar, so the next member may start before
    /// a whole stride has passed.
    pub size: u32,
    /// Its location, in an `in` or `out` block whose members have their own.
    pub location: Option<u32>,
    /// Its first component, in an `in` or `out` block.
    pub component: u32,
    /// Whether it or its block is declared `patch`.
    pub patch: bool,
    /// Whether it or its block is declared `perprimitiveEXT`.
    pub per_primitive: bool,
    /// Where it is declared.
    pub origin: Origin,
}

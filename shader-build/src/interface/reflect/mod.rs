//! What a shader declares: its resources, inputs, outputs, constants and the layout of its buffers.

mod annotations;
mod collect;
mod model;
mod words;

pub(crate) use annotations::Annotations;
pub(crate) use collect::reflect;
pub(crate) use model::BuiltInBlock;
pub use model::{
    Block, Constant, Dimension, Image, Length, Member, Origin, Packing, Reflection, Resource,
    ResourceKind, Scalar, SpecConstant, Struct, Type, Varying,
};
pub(crate) use words::reflect_file;

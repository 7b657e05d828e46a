//! What a shader shows to the application and to the other stages of its program.

pub(crate) mod link;
pub mod reflect;

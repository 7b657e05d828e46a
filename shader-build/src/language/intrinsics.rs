//! `GL_EXT_spirv_intrinsics`, with which a shader spells SPIR-V by its numbers.

use super::{Extension, Gate};

pub(crate) const INTRINSICS: Gate = Gate::extension(&[Extension::EXT_spirv_intrinsics]);

/// The words that take a list of such numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IntrinsicKind {
    Instruction,
    Type,
    StorageClass,
    Mode,
    ModeOfIds,
    Decoration,
    DecorationOfIds,
    DecorationOfText,
}

//! The part of a target's table that lowering reads.

/// Where SPIR-V has two ways to say a thing, which of them a target reads.
pub(crate) struct Features {
    /// Whether `OpCopyLogical` may move an aggregate between layouts, in versions that have it.
    pub copy_logical: bool,
    /// Whether the `NonUniform` decoration and its capabilities exist.
    pub nonuniform: bool,
    /// Whether a constant index into an array of descriptors may become a function's argument.
    /// Otherwise the function is written once for each such index.
    pub index_arguments: bool,
    /// Whether resources may stand in the module although the code does not use them.
    pub unused_resources: bool,
    /// Whether 16-bit inputs and outputs have a storage capability of their own.
    pub narrow_varyings: bool,
    /// Whether source text that is too long for one instruction goes on in `OpSourceContinued`.
    pub source_continued: bool,
    /// Whether `OpSMod` is exact. Otherwise `%` is `OpSRem`, corrected to the sign of the divisor.
    pub signed_modulo: bool,
    /// Whether a block that nothing leads to may end in `OpUnreachable`. Otherwise the code after
    /// it is written, so that every case and function ends in a jump.
    pub unreachable: bool,
}

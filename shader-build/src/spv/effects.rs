//! The one table that says which instructions may go, merge or move. An opcode that it does not
//! name has every effect.

use spirv::{GlslStd450Op, Op};

#[derive(Clone, Copy)]
pub(crate) enum Effect {
    /// A function of its operands. It may go, merge with an equal one that dominates it, and run
    /// where its result is not needed.
    Pure,
    /// The same, but undefined for some operands, so it stays behind its conditions.
    Partial,
    /// It depends on the neighbouring invocations or on an image, or SPIR-V wants it in the block
    /// of its uses. It may go, and merge within a block while nothing is written.
    InBlock,
    /// It may go if nothing uses it, and no more.
    Removable,
    /// What may be done with a load or a store depends on its memory.
    Load,
    Store,
    /// It only tells where the code after it comes from.
    Line,
    /// It may read and write anything, and stays where it is: calls, barriers, atomics, storage
    /// images, `demote`, rays, and all that ends a block.
    Any,
}

#[rustfmt::skip]
pub(crate) fn effect_of(op: Op) -> Effect {
    use Op::*;
    match op {
        Load => Effect::Load,
        Store => Effect::Store,
        Line => Effect::Line,

        CopyObject | CopyLogical | CompositeConstruct | CompositeExtract | CompositeInsert
        | VectorShuffle | Transpose | Select | Bitcast
        | ConvertSToF | ConvertUToF | UConvert | SConvert | FConvert | ConvertPtrToU | ConvertUToPtr
        | SNegate | FNegate | IAdd | FAdd | ISub | FSub | IMul | FMul | FDiv
        | VectorTimesScalar | MatrixTimesScalar | VectorTimesMatrix | MatrixTimesVector
        | MatrixTimesMatrix | OuterProduct | Dot | IAddCarry | ISubBorrow | UMulExtended
        | SMulExtended | Any | All | IsNan | IsInf
        | LogicalEqual | LogicalNotEqual | LogicalOr | LogicalAnd | LogicalNot | IEqual | INotEqual
        | UGreaterThan | SGreaterThan | UGreaterThanEqual | SGreaterThanEqual
        | ULessThan | SLessThan | ULessThanEqual | SLessThanEqual
        | FOrdEqual | FUnordNotEqual | FOrdLessThan | FOrdGreaterThan | FOrdLessThanEqual
        | FOrdGreaterThanEqual | BitwiseOr | BitwiseXor | BitwiseAnd | Not | BitReverse | BitCount
            => Effect::Pure,

        AccessChain | ArrayLength | VectorExtractDynamic | ConvertFToU | ConvertFToS
        | UDiv | SDiv | UMod | SRem | SMod | FRem | FMod
        | ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical
        | BitFieldInsert | BitFieldSExtract | BitFieldUExtract
            => Effect::Partial,

        SampledImage | Image | ImageFetch | ImageGather | ImageDrefGather
        | ImageSampleImplicitLod | ImageSampleExplicitLod
        | ImageSampleDrefImplicitLod | ImageSampleDrefExplicitLod
        | ImageSampleProjImplicitLod | ImageSampleProjExplicitLod
        | ImageSampleProjDrefImplicitLod | ImageSampleProjDrefExplicitLod
        | ImageQuerySizeLod | ImageQuerySize | ImageQueryLod | ImageQueryLevels | ImageQuerySamples
        | DPdx | DPdy | Fwidth | DPdxFine | DPdyFine | FwidthFine
        | DPdxCoarse | DPdyCoarse | FwidthCoarse
            => Effect::InBlock,

        Nop | Undef | Phi | Variable => Effect::Removable,
        // The subgroup operations.
        _ if op as u32 >= GroupNonUniformElect as u32 && op as u32 <= GroupNonUniformQuadSwap as u32
            => Effect::Removable,

        _ => Effect::Any,
    }
}

/// The effect of an instruction of `GLSL.std.450`. Those of other sets have every effect.
pub(crate) fn effect_of_glsl(number: u32) -> Effect {
    use GlslStd450Op::*;
    match GlslStd450Op::from_u32(number) {
        // The first two write through a pointer.
        Some(Modf | Frexp) | None => Effect::Any,
        Some(InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset) => Effect::InBlock,
        Some(_) => Effect::Pure,
    }
}

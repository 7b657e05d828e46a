//! How the row of a built-in function says what to write for a call.

use spirv::{GlslStd450Op as Glsl, GroupOperation, Op, Scope};

use super::texture::Form;

#[derive(Clone, Copy)]
pub(crate) enum Instruction {
    Core(Op),
    /// One of `GLSL.std.450`.
    Glsl(Glsl),
    /// One of another extended instruction set, by the set's name and its number there.
    Extended(&'static str, u32),
    /// One that is newer than the crate `spirv`, by its opcode.
    Newer(u32),
}

#[derive(Clone, Copy)]
pub(crate) enum Lowering {
    /// One instruction on the arguments in order. The first argument's component type picks one of
    /// four: float, signed, unsigned, bool.
    Direct([Instruction; 4]),
    /// The same, after a scope and perhaps a group operation.
    Scoped([Op; 4], Scope, Option<GroupOperation>),
    /// The same for each component of its one argument, in the scope of the subgroup.
    ScopedPerComponent([Op; 4], GroupOperation),
    /// One instruction whose result is a pair. The function's result and then its `out` parameters,
    /// from the last, take the members.
    Pair(Instruction),
    /// One instruction, which takes the last argument before the two that precede it.
    Hinted(Op),
    /// One instruction, which takes the location of the last argument in place of its address.
    Located(Op),
    /// One instruction on samplers and coordinates. The textures of its first and of its third
    /// argument get a decoration, and perhaps their samplers too.
    Processing(Op, [Option<spirv::Decoration>; 2], Option<spirv::Decoration>),
    /// Reads a multisampled image by fragments, or reads their mask.
    FragmentFetch(Op),
    /// One half of a barrier, with the semantics that it has when it has no arguments.
    SplitBarrier(Op, u32),
    /// One instruction for each component of the first argument.
    PerComponent(Op),
    /// `mix` with a bool selector.
    Select,
    Dot,
    IntegerDot {
        packed: bool,
    },
    MatrixCompMult,
    QuadSwap(u32),
    /// The first 64 bits of a ballot.
    Ballot64,
    /// With a float, a signed and an unsigned instruction.
    Atomic([Op; 3]),
    /// `barrier()`, which depends on the stage.
    Barrier,
    /// An execution scope if it is a control barrier, a memory scope, and storage classes to
    /// acquire and release.
    FixedBarrier(Option<Scope>, Scope, u32),
    /// `controlBarrier` and `memoryBarrier` with their scopes and semantics as arguments.
    ExplicitBarrier(Op),
    Texture(Form),
    Query(Op),
    ImageRead {
        sparse: bool,
    },
    ImageWrite,
    SubpassLoad,
    EmitMeshTasks,
    CooperativeLoad,
    CooperativeStore,
    CooperativeMulAdd,
    Learning(Learning),
    /// Reads or writes elements of a storage tensor, or asks for its size.
    Tensor(Op),
    /// Asks which texels a lookup of this form would read.
    Footprint(Form),
    /// Ends the whole dispatch or draw with a message.
    Abort,
    /// The size of the descriptors in a view of a heap, which the device decides.
    DescriptorSize,
}

/// The functions of the machine-learning extensions that have rules or operands of their own.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Learning {
    /// A conversion that clamps.
    Saturate,
    /// Makes a tensor layout or view, whose type the arguments give.
    CreateTensor {
        is_view: bool,
    },
    LoadTensor,
    StoreTensor,
    Reduce,
    PerElement,
    Transpose,
    /// A conversion to a matrix A or B that also transposes.
    TransposingConversion,
    /// One instruction that makes an array or a matrix from the elements of another.
    Regroup(Op),
    LoadVector,
    StoreVector,
    /// A matrix in memory times a cooperative vector, perhaps with a bias.
    VectorProduct(Op),
    AccumulateProduct,
    AccumulateSum,
}

pub(super) const fn op(op: Op) -> Lowering {
    Lowering::Direct([Instruction::Core(op); 4])
}

pub(super) const fn ops(float: Op, signed: Op, unsigned: Op, bool: Op) -> Lowering {
    use Instruction::Core;
    Lowering::Direct([Core(float), Core(signed), Core(unsigned), Core(bool)])
}

pub(super) const fn glsl(op: Glsl) -> Lowering {
    Lowering::Direct([Instruction::Glsl(op); 4])
}

/// An instruction of an extended set, with its numbers for float, signed and unsigned operands.
pub(super) const fn extended(set: &'static str, [float, signed, unsigned]: [u32; 3]) -> Lowering {
    use Instruction::Extended;
    let unsigned = Extended(set, unsigned);
    Lowering::Direct([Extended(set, float), Extended(set, signed), unsigned, unsigned])
}

pub(super) const fn glsl_by_sign(signed: Glsl, unsigned: Glsl) -> Lowering {
    let signed = Instruction::Glsl(signed);
    let unsigned = Instruction::Glsl(unsigned);
    Lowering::Direct([signed, signed, unsigned, unsigned])
}

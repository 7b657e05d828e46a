//! The vocabulary in which a family of built-in overloads is written as one row.

pub(super) use spirv::{Capability, GlslStd450Op as Glsl, GroupOperation, Op, Scope};

use super::texture::Form;
pub(super) use crate::language::Extension::*;
pub(super) use crate::language::Scalar::{self, *};
pub(super) use crate::language::needs::{self, Need, capability, extension};
pub(super) use crate::language::{
    BinaryOp, Contents, Gate, ImageClass, ModeGroup, ModeRow, Stage, Stages, Storage, Type,
};

#[derive(Clone, Copy)]
pub(crate) struct BuiltInFunction {
    pub name: &'static str,
    /// The types that `T` stands for.
    pub family: Family,
    pub parameters: &'static [Parameter],
    /// How many of the last parameters may be left out, all together.
    pub optional: u8,
    pub result: Pattern,
    pub lowering: Lowering,
    pub fold: Option<Fold>,
    pub gate: Gate,
    pub needs: &'static [Need],
    /// Whether the result is `highp` whatever the arguments are.
    pub is_highp: bool,
    pub rule: Option<Rule>,
    /// For a query: the classes of image that it takes.
    pub image_classes: &'static [ImageClass],
    /// Set where Vulkan has the instruction for 32 bits only, so that other sizes are computed
    /// through it.
    pub resizing: Option<Resizing>,
}

/// What a call must obey beyond its types, its gate and the rules of its [`Lowering`].
#[derive(Clone, Copy)]
pub(crate) enum Rule {
    /// It computes a derivative, so a stage with workgroups must declare a derivative group.
    Derivative,
    /// The same, but only if the entry point reaches the call.
    DerivativeIfReached,
    /// Its `T` passes between invocations, which [`subgroup_type_gate`](super::subgroup_type_gate)
    /// must allow.
    Subgroup,
    /// The arguments after the first are printed, so they must be scalars, vectors or references.
    Prints,
    /// Its arguments are a mesh's numbers of vertices and of primitives.
    CountsOutputs,
    Begins(&'static Section),
    Ends(&'static Section),
}

/// A stretch of `main` between two calls. Each is made once, in turn, outside control flow.
pub(crate) struct Section {
    /// What messages call it.
    pub name: &'static str,
    /// Set unless the shader declares another mode of its group.
    pub default_mode: ModeRow,
}

/// How a call is evaluated when all its arguments are constant.
#[derive(Clone, Copy)]
pub(crate) enum Fold {
    /// Component by component, from the arguments' components as reals.
    Real(fn(&[f64]) -> f64),
    /// Component by component, from the arguments' components as exact integers. The result wraps.
    Integer(fn(&[i128]) -> i128),
    /// From whole arguments, matrices by column.
    Whole(fn(&[Vec<f64>]) -> Vec<f64>),
    Operator(BinaryOp),
    Transpose,
    /// `mix` with a bool selector.
    Select,
    Bitcast,
    /// Each component becomes an equal share of the result's bits, the first lowest.
    Pack(fn(f64) -> i64),
    /// The reverse, from each share as an unsigned number.
    Unpack(fn(u16) -> f64),
}

/// How a call with a `T` of another size is computed by a 32-bit instruction.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Resizing {
    /// The operand keeps its value.
    Value,
    /// Its bits become the lowest, with zeros above.
    LowBits,
    /// Its bits become the highest.
    HighBits,
    /// It has 64 bits, and is taken in two halves.
    Halves,
    /// The input is `flat`, so interpolating it gives the input itself.
    Flat,
}

#[derive(Clone, Copy)]
pub(crate) struct Family(pub Contents, pub Shapes);

#[derive(Clone, Copy)]
pub(crate) enum Shapes {
    /// Scalars and vectors, from and to a size.
    Sizes(u8, u8),
    Matrices,
    Squares,
}

/// A type, in terms of the family's member `T`.
#[derive(Clone, Copy)]
pub(crate) enum Pattern {
    Generic,
    /// `T`'s component type.
    Component,
    /// `T`, or else its component type in all such parameters at once. A scalar is then repeated to
    /// fill a `T`.
    Spread,
    /// `T`'s shape with another component type.
    Like(Scalar),
    /// `T` with unsigned components.
    Unsigned,
    /// `T` with signed components.
    Signed,
    /// `T`'s component type, signed.
    SignedComponent,
    /// An integer at least as wide as `int` and as `T`'s components.
    Accumulator {
        signed: bool,
    },
    Column,
    Row,
    Transposed,
    /// Two of `T`'s components.
    Pair,
    /// Four of `T`'s components.
    Texel,
    /// The `int` after an [`Self::ImageAt`] that picks a level of the image.
    Level,
    /// Two or three parameters: a storage image of `T`s, a coordinate, and a sample if it has
    /// several.
    ImageAt,
    /// The type of the argument in this position. `check` has the rule for it.
    Argument(u8),
    /// As many further arguments as there are.
    Rest,
    /// The type of this parameter's own argument, which must be of a kind.
    Any(Kind),
    /// A `uint`, or a `uint64_t` if the argument has 64 bits.
    Offset,
    /// So many `uint`s for each dimension of the first argument, a tensor layout or view.
    PerDimension(u8),
    /// A long vector of this length.
    Long(Scalar, u32),
    /// An array of this length.
    Array(&'static Type, u32),
    Exact(Type),
}

/// Types that a parameter takes all of.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Array,
    CooperativeMatrix,
    CooperativeVector,
    TensorLayout,
    TensorView,
    Function,
}

impl Kind {
    pub fn has(self, ty: Type) -> bool {
        match self {
            Self::Array => matches!(ty, Type::Array(_)),
            Self::CooperativeMatrix => matches!(ty, Type::Cooperative(..)),
            Self::CooperativeVector => matches!(ty, Type::Long(_, id) if id.is_cooperative),
            Self::TensorLayout => matches!(ty, Type::Tensor(id) if !id.is_view),
            Self::TensorView => matches!(ty, Type::Tensor(id) if id.is_view),
            Self::Function => ty == Type::Function,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter {
    pub pattern: Pattern,
    pub passing: Passing,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Passing {
    In,
    /// A constant or a specialization constant.
    Constant,
    /// A constant that specialization cannot change.
    Literal,
    /// A constant before SPIR-V 1.5.
    Lane,
    /// A constant power of two.
    ClusterSize,
    /// A constant bool, passed as a `uint`.
    Committed,
    Out,
    InOut,
    /// The address of buffer or shared memory.
    Memory,
    /// The address of a fragment input.
    Interpolant,
    /// A constant location, passed as the address of the variable that has it among those of a
    /// storage.
    Payload(Storage),
}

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
    LoadVector,
    StoreVector,
    /// A matrix in memory times a cooperative vector, perhaps with a bias.
    VectorProduct(Op),
    AccumulateProduct,
    AccumulateSum,
}

pub(super) const fn row(
    name: &'static str,
    family: Family,
    parameters: &'static [Parameter],
    result: Parameter,
    lowering: Lowering,
) -> BuiltInFunction {
    let result = result.pattern;
    let gate = Gate::ALWAYS;
    BuiltInFunction {
        name,
        family,
        parameters,
        optional: 0,
        result,
        lowering,
        fold: None,
        gate,
        needs: &[],
        is_highp: false,
        rule: None,
        image_classes: &[],
        resizing: None,
    }
}

/// A row with one signature.
pub(super) const fn single(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
    lowering: Lowering,
) -> BuiltInFunction {
    row(name, scalars(&[F32]), parameters, result, lowering)
}

impl BuiltInFunction {
    pub(super) const fn when(self, gate: Gate) -> Self {
        Self { gate, ..self }
    }

    pub(super) const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    pub(super) const fn optional(self, optional: u8) -> Self {
        Self { optional, ..self }
    }

    pub(super) const fn highp(self) -> Self {
        Self { is_highp: true, ..self }
    }

    pub(super) const fn obeys(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub(super) const fn resized(self, resizing: Resizing) -> Self {
        Self { resizing: Some(resizing), ..self }
    }

    pub(super) const fn folds(self, fold: Fold) -> Self {
        Self { fold: Some(fold), ..self }
    }

    pub(super) const fn real(self, function: fn(&[f64]) -> f64) -> Self {
        self.folds(Fold::Real(function))
    }

    pub(super) const fn integer(self, function: fn(&[i128]) -> i128) -> Self {
        self.folds(Fold::Integer(function))
    }

    pub(super) const fn whole(self, function: fn(&[Vec<f64>]) -> Vec<f64>) -> Self {
        self.folds(Fold::Whole(function))
    }

    /// How a call with this `T` is computed, if Vulkan has no instruction for its size.
    pub fn resizing_for(&self, generic: Type) -> Option<Resizing> {
        match generic {
            Type::Vector(scalar, _) | Type::Long(scalar, _) if scalar.width() != 32 => {
                self.resizing
            }
            _ => None,
        }
    }

    /// Whether it is a function on storage images that takes a level of detail.
    pub fn takes_level(&self) -> bool {
        matches!(self.parameters, [_, Parameter { pattern: Pattern::Level, .. }, ..])
    }

    /// The passing of the argument in a position. Those of a texture function follow from its
    /// [`Form`].
    pub fn passing(&self, position: usize) -> Passing {
        if position < self.parameters.len() {
            self.parameters[position].passing
        } else {
            Passing::In
        }
    }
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

/// Scalars and vectors.
pub(super) const fn generic(of: &[Scalar]) -> Family {
    Family(Contents::of(of), Shapes::Sizes(1, 4))
}

pub(super) const fn scalars(of: &[Scalar]) -> Family {
    generic(of).sizes(1, 1)
}

impl Family {
    pub const fn sizes(self, from: u8, to: u8) -> Self {
        Self(self.0, Shapes::Sizes(from, to))
    }

    pub const fn vectors(self) -> Self {
        self.sizes(2, 4)
    }
}

pub(super) const FLOATS: Family = generic(&[F16, F32, F64]);
pub(super) const SIGNED: Family = generic(&[I8, I16, I32, I64]);
pub(super) const BOOLS: Family = generic(&[Bool]);
pub(super) const INTEGERS: Family = Family(Contents::INTEGERS, Shapes::Sizes(1, 4));
pub(super) const NUMBERS: Family =
    Family(Contents::INTEGERS.or(Contents::FLOATS), Shapes::Sizes(1, 4));
pub(super) const DISCRETE: Family =
    Family(Contents::INTEGERS.or(Contents::BOOL), Shapes::Sizes(1, 4));
pub(super) const ANY: Family = Family(Contents::SCALARS, Shapes::Sizes(1, 4));

pub(super) const fn of(pattern: Pattern) -> Parameter {
    Parameter { pattern, passing: Passing::In }
}

pub(super) const fn exact(ty: Type) -> Parameter {
    of(Pattern::Exact(ty))
}

pub(super) const fn vector(scalar: Scalar, size: u8) -> Parameter {
    exact(Type::Vector(scalar, size))
}

pub(super) const fn scalar(scalar: Scalar) -> Parameter {
    vector(scalar, 1)
}

pub(super) const fn like(scalar: Scalar) -> Parameter {
    of(Pattern::Like(scalar))
}

impl Parameter {
    pub(super) const fn by(self, passing: Passing) -> Self {
        Self { passing, ..self }
    }

    pub(super) const fn out(self) -> Self {
        self.by(Passing::Out)
    }
}

pub(super) const T: Parameter = of(Pattern::Generic);
pub(super) const COMPONENT: Parameter = of(Pattern::Component);
pub(super) const SPREAD: Parameter = of(Pattern::Spread);
pub(super) const VOID: Parameter = exact(Type::Void);
pub(super) const BOOL: Parameter = scalar(Bool);
pub(super) const INT: Parameter = scalar(I32);
pub(super) const UINT: Parameter = scalar(U32);
pub(super) const FLOAT: Parameter = scalar(F32);
pub(super) const VEC2: Parameter = vector(F32, 2);
pub(super) const VEC3: Parameter = vector(F32, 3);
pub(super) const UVEC2: Parameter = vector(U32, 2);
pub(super) const UVEC4: Parameter = vector(U32, 4);
/// Where in its array a cooperative matrix or vector lies.
pub(super) const POSITION: Parameter = of(Pattern::Offset);
/// A scope, a storage class mask or a memory semantics mask.
pub(super) const ORDER: Parameter = INT.by(Passing::Literal);

//! What naga's SPIR-V reader takes.

use spirv::{BuiltIn, Capability, ExecutionMode};

/// The capabilities that it takes and can then use.
pub(super) const CAPABILITIES: &[Capability] = {
    use Capability::*;
    &[
        Shader,
        ClipDistance,
        SampleRateShading,
        DerivativeControl,
        ImageQuery,
        Sampled1D,
        Image1D,
        SampledCubeArray,
        StorageImageExtendedFormats,
        Int64,
        Int64Atomics,
        Float16,
        AtomicFloat32AddEXT,
        Float64,
        Geometry,
        MultiView,
        StorageBuffer16BitAccess,
        UniformAndStorageBuffer16BitAccess,
        GroupNonUniform,
        GroupNonUniformVote,
        GroupNonUniformArithmetic,
        GroupNonUniformBallot,
        GroupNonUniformShuffle,
        GroupNonUniformShuffleRelative,
        RuntimeDescriptorArray,
        FragmentBarycentricKHR,
        VulkanMemoryModel,
    ]
};

/// The built-in variables that it knows.
pub(super) const BUILT_INS: &[BuiltIn] = {
    use BuiltIn::*;
    &[
        Position,
        FragCoord,
        ViewIndex,
        ClipDistance,
        InstanceIndex,
        PointSize,
        VertexIndex,
        FragDepth,
        PointCoord,
        FrontFacing,
        PrimitiveId,
        BaryCoordKHR,
        BaryCoordNoPerspKHR,
        SampleId,
        GlobalInvocationId,
        LocalInvocationId,
        LocalInvocationIndex,
        WorkgroupId,
        NumWorkgroups,
        NumSubgroups,
        SubgroupId,
        SubgroupSize,
        SubgroupLocalInvocationId,
    ]
};

/// The execution modes without operands that it knows.
pub(super) const MODES: &[ExecutionMode] = {
    use ExecutionMode::*;
    &[OriginUpperLeft, EarlyFragmentTests, DepthReplacing, DepthGreater, DepthLess, DepthUnchanged]
};

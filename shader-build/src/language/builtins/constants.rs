//! Built-in constants. The `gl_Max*` limits have glslc's default values.

use super::WORKGROUP;
use super::row::*;

pub(crate) struct BuiltInConstant {
    pub ty: Type,
    /// `None` for the size of the workgroup, which each shader declares.
    pub values: Option<&'static [i32]>,
    pub gate: Gate,
    /// What a shader that mentions it needs.
    pub needs: &'static [Need],
}

/// Constants of one type behind one gate.
struct Group(Scalar, Gate, &'static [(&'static str, &'static [i32])]);

const MICROMAPS: Need =
    capability(Capability::RayTracingOpacityMicromapEXT).of("SPV_EXT_opacity_micromap");

pub(crate) fn constant(name: &str) -> Option<BuiltInConstant> {
    let name = name.strip_prefix("gl_")?;
    if name == "WorkGroupSize" {
        let gate = Gate::ALWAYS.only(WORKGROUP);
        return Some(BuiltInConstant { ty: Type::Vector(U32, 3), values: None, gate, needs: &[] });
    }
    GROUPS.iter().find_map(|&Group(scalar, gate, rows)| {
        let &(_, values) = rows.iter().find(|row| row.0 == name)?;
        let ty = Type::Vector(scalar, values.len() as u8);
        let needs: &[Need] =
            if name == "RayFlagsForceOpacityMicromap2StateEXT" { &[MICROMAPS] } else { &[] };
        Some(BuiltInConstant { ty, values: Some(values), gate, needs })
    })
}

macro_rules! values {
    ($($name:ident $($value:literal)+),* $(,)?) => { &[$((stringify!($name), &[$($value),+])),*] };
}

#[rustfmt::skip]
static GROUPS: &[Group] = &[
    Group(I32, Gate::ALWAYS, values![
        MaxVertexAttribs 16, MaxVertexTextureImageUnits 16, MaxCombinedTextureImageUnits 80,
        MaxTextureImageUnits 16, MaxDrawBuffers 8, MaxImageUnits 8,
        MaxCombinedShaderOutputResources 8, MaxVertexImageUniforms 0, MaxTessControlImageUniforms 0,
        MaxTessEvaluationImageUniforms 0, MaxGeometryImageUniforms 0, MaxFragmentImageUniforms 8,
        MaxCombinedImageUniforms 8,
    ]),
    Group(I32, Gate::desktop(140), values![
        MaxVertexUniformComponents 4096, MaxFragmentUniformComponents 1024, MaxClipDistances 8,
        MaxVaryingComponents 60, MaxVaryingFloats 60, MaxCombinedImageUnitsAndFragmentOutputs 8,
        MaxImageSamples 0, MaxClipPlanes 6, MaxLights 8, MaxTextureCoords 8, MaxTextureUnits 2,
    ]),
    Group(I32, Gate::desktop(150), values![
        MaxVertexOutputComponents 64, MaxFragmentInputComponents 128,
        MaxGeometryVaryingComponents 60, MaxViewports 16,
    ]),
    Group(I32, Gate::since(150, 310), values![
        MaxGeometryInputComponents 64, MaxGeometryOutputComponents 128,
        MaxGeometryTextureImageUnits 16, MaxGeometryOutputVertices 256,
        MaxGeometryTotalOutputComponents 1024, MaxGeometryUniformComponents 512,
        MaxTessControlInputComponents 128, MaxTessControlOutputComponents 128,
        MaxTessControlTextureImageUnits 16, MaxTessControlUniformComponents 1024,
        MaxTessControlTotalOutputComponents 4096, MaxTessEvaluationInputComponents 128,
        MaxTessEvaluationOutputComponents 128, MaxTessEvaluationTextureImageUnits 16,
        MaxTessEvaluationUniformComponents 1024, MaxTessPatchComponents 120, MaxTessGenLevel 64,
        MaxPatchVertices 32,
    ]),
    Group(I32, Gate::since(400, 300), values![
        MinProgramTexelOffset -8, MaxProgramTexelOffset 7, MaxSamples 4,
        MaxVertexUniformVectors 256, MaxFragmentUniformVectors 256, MaxVaryingVectors 15,
        MaxVertexOutputVectors 16, MaxFragmentInputVectors 15,
    ]),
    Group(I32, Gate::since(420, 310), values![
        MaxComputeWorkGroupCount 65535 65535 65535, MaxComputeWorkGroupSize 1024 1024 64,
        MaxComputeUniformComponents 512, MaxComputeTextureImageUnits 16, MaxComputeImageUniforms 8,
        MaxComputeAtomicCounters 8, MaxComputeAtomicCounterBuffers 1, MaxVertexAtomicCounters 0,
        MaxTessControlAtomicCounters 0, MaxTessEvaluationAtomicCounters 0,
        MaxGeometryAtomicCounters 0, MaxFragmentAtomicCounters 8, MaxCombinedAtomicCounters 8,
        MaxAtomicCounterBindings 1, MaxVertexAtomicCounterBuffers 0,
        MaxTessControlAtomicCounterBuffers 0, MaxTessEvaluationAtomicCounterBuffers 0,
        MaxGeometryAtomicCounterBuffers 0, MaxFragmentAtomicCounterBuffers 0,
        MaxCombinedAtomicCounterBuffers 1, MaxAtomicCounterBufferSize 32,
    ]),
    Group(I32, Gate::desktop(430).or(&[ARB_enhanced_layouts]), values![
        MaxTransformFeedbackBuffers 4, MaxTransformFeedbackInterleavedComponents 64,
    ]),
    Group(I32, Gate::desktop(450).or(&[ARB_cull_distance, EXT_clip_cull_distance]), values![
        MaxCullDistances 8, MaxCombinedClipAndCullDistances 8,
    ]),
    Group(I32, Gate::extension(&[EXT_blend_func_extended]), values![MaxDualSourceDrawBuffersEXT 1]),
    Group(I32, Gate::extension(&[KHR_memory_scope_semantics]), values![
        ScopeDevice 1, ScopeWorkgroup 2, ScopeSubgroup 3, ScopeInvocation 4, ScopeQueueFamily 5,
        ScopeShaderCallEXT 6, SemanticsRelaxed 0, SemanticsAcquire 0x2, SemanticsRelease 0x4,
        SemanticsAcquireRelease 0x8, SemanticsMakeAvailable 0x2000, SemanticsMakeVisible 0x4000,
        SemanticsVolatile 0x8000, StorageSemanticsNone 0, StorageSemanticsBuffer 0x40,
        StorageSemanticsShared 0x100, StorageSemanticsImage 0x800, StorageSemanticsOutput 0x1000,
    ]),
    Group(I32, Gate::extension(&[KHR_cooperative_matrix]), values![
        MatrixUseA 0, MatrixUseB 1, MatrixUseAccumulator 2,
        MatrixOperandsSaturatingAccumulation 0x10, CooperativeMatrixLayoutRowMajor 0,
        CooperativeMatrixLayoutColumnMajor 1,
    ]),
    // The ARM extension has no `#extension` line in its specification.
    Group(I32, Gate::extension(&[ARM_cooperative_matrix_layouts, KHR_cooperative_matrix]), values![
        CooperativeMatrixLayoutRowBlockedInterleavedARM 4202,
        CooperativeMatrixLayoutColumnBlockedInterleavedARM 4203,
    ]),
Group(I32, Gate::extension(&[NV_cooperative_matrix2]), values![
        CooperativeMatrixClampModeUndefinedNV 0, CooperativeMatrixClampModeConstantNV 1,
        CooperativeMatrixClampModeClampToEdgeNV 2, CooperativeMatrixClampModeRepeatNV 3,
        CooperativeMatrixClampModeMirrorRepeatNV 4,
        CooperativeMatrixReduceRowNV 1, CooperativeMatrixReduceColumnNV 2,
        CooperativeMatrixReduceRowAndColumnNV 3, CooperativeMatrixReduce2x2NV 4,
    ]),
    Group(I32, Gate::extension(&[EXT_cooperative_matrix_maintenance1]), values![
        CooperativeMatrixReduceRowEXT 1, CooperativeMatrixReduceColumnEXT 2,
        CooperativeMatrixReduceRowAndColumnEXT 3, CooperativeMatrixReduce2x2EXT 4,
    ]),
    Group(U32, Gate::extension(&[ARM_tensors]), values![
        TensorOperandsNonTemporalARM 1, TensorOperandsOutOfBoundsValueARM 2,
    ]),
    Group(I32, Gate::extension(&[NV_cooperative_vector, EXT_long_vector]), values![
        ComponentTypeFloat16NV 0, ComponentTypeFloat32NV 1, ComponentTypeFloat64NV 2,
        ComponentTypeSignedInt8NV 3, ComponentTypeSignedInt16NV 4, ComponentTypeSignedInt32NV 5,
        ComponentTypeSignedInt64NV 6, ComponentTypeUnsignedInt8NV 7, ComponentTypeUnsignedInt16NV 8,
        ComponentTypeUnsignedInt32NV 9, ComponentTypeUnsignedInt64NV 10,
        ComponentTypeSignedInt8PackedNV 1000491000, ComponentTypeUnsignedInt8PackedNV 1000491001,
        ComponentTypeFloatE4M3NV 1000491002, ComponentTypeFloatE5M2NV 1000491003,
        CooperativeVectorMatrixLayoutRowMajorNV 0, CooperativeVectorMatrixLayoutColumnMajorNV 1,
        CooperativeVectorMatrixLayoutInferencingOptimalNV 2,
        CooperativeVectorMatrixLayoutTrainingOptimalNV 3,
    ]),
Group(I32, Gate::extension(&[EXT_fragment_shading_rate]), values![
        ShadingRateFlag2VerticalPixelsEXT 1, ShadingRateFlag4VerticalPixelsEXT 2,
        ShadingRateFlag2HorizontalPixelsEXT 4, ShadingRateFlag4HorizontalPixelsEXT 8,
    ]),
    Group(U32, Gate::extension(&[EXT_ray_tracing, EXT_ray_query]), values![
        RayFlagsNoneEXT 0, RayFlagsOpaqueEXT 1, RayFlagsNoOpaqueEXT 2,
        RayFlagsTerminateOnFirstHitEXT 4, RayFlagsSkipClosestHitShaderEXT 8,
        RayFlagsCullBackFacingTrianglesEXT 16, RayFlagsCullFrontFacingTrianglesEXT 32,
        RayFlagsCullOpaqueEXT 64, RayFlagsCullNoOpaqueEXT 128, HitKindFrontFacingTriangleEXT 254,
        HitKindBackFacingTriangleEXT 255,
    ]),
    Group(I32, Gate::extension(&[NV_mesh_shader]), values![
        MaxMeshOutputVerticesNV 256, MaxMeshOutputPrimitivesNV 512, MaxMeshViewCountNV 4,
        MaxMeshWorkGroupSizeNV 32 1 1, MaxTaskWorkGroupSizeNV 32 1 1,
    ]),
    Group(U32, Gate::extension(&[NV_ray_tracing]), values![
        RayFlagsNoneNV 0, RayFlagsOpaqueNV 1, RayFlagsNoOpaqueNV 2, RayFlagsTerminateOnFirstHitNV 4,
        RayFlagsSkipClosestHitShaderNV 8, RayFlagsCullBackFacingTrianglesNV 16,
        RayFlagsCullFrontFacingTrianglesNV 32, RayFlagsCullOpaqueNV 64, RayFlagsCullNoOpaqueNV 128,
    ]),
    Group(U32, Gate::extension(&[EXT_opacity_micromap]), values![
        RayFlagsForceOpacityMicromap2StateEXT 1024,
    ]),
    Group(Bool, Gate::extension(&[EXT_opacity_micromap_ray_query_mode]), values![
        EnableOpacityMicromapEXT 0,
    ]),
    Group(U32, Gate::extension(&[NV_linear_swept_spheres]), values![
        RayFlagsSkipBuiltinPrimitivesNV 256,
    ]),
    Group(I32, Gate::extension(&[NV_cluster_acceleration_structure]), values![ClusterIDNoneNV -1]),
    Group(U32, Gate::extension(&[EXT_ray_flags_primitive_culling]), values![
        RayFlagsSkipTrianglesEXT 256, RayFlagsSkipAABBEXT 512,
    ]),
    Group(U32, Gate::extension(&[EXT_ray_query]), values![
        RayQueryCandidateIntersectionEXT 0, RayQueryCommittedIntersectionEXT 1,
        RayQueryCommittedIntersectionNoneEXT 0, RayQueryCommittedIntersectionTriangleEXT 1,
        RayQueryCommittedIntersectionGeneratedEXT 2, RayQueryCandidateIntersectionTriangleEXT 0,
        RayQueryCandidateIntersectionAABBEXT 1,
    ]),
];

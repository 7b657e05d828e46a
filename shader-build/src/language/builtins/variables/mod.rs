//! The built-in variables that stand outside blocks.

mod blocks;
mod row;

pub(crate) use blocks::{BLOCKS, BuiltInBlock};
use blocks::{
    clip_distance, cull_distance, mask_per_view, position_per_view, secondary_mask,
    secondary_position, shading_rate, viewport_mask,
};
use row::*;
pub(crate) use row::{BuiltInVariable, Elements};

use super::extended::PACK_UINT_2X32;
use super::math::TRANSPOSE;

const TRANSPOSED: &View =
    &View { function: &TRANSPOSE, swizzle: &[], result: Type::Matrix(F32, 3, 4) };
const LOW_64_BITS: &View =
    &View { function: &PACK_UINT_2X32, swizzle: &[0, 1], result: Type::UINT64 };

const fn legacy_color(name: &'static str) -> BuiltInVariable {
    BuiltInVariable { built_in: None, ..output(name, VEC4, BuiltIn::Position, FRAGMENT) }
        .when(Gate::desktop(140))
}

const fn draw_parameter(
    name: &'static str,
    built_in: BuiltIn,
    stages: Stages,
    gate: Gate,
) -> BuiltInVariable {
    input(name, INT, built_in, stages).when(gate).needs(&[DRAW_PARAMETERS])
}

const fn subgroup(name: &'static str, built_in: BuiltIn, stages: Stages) -> BuiltInVariable {
    let gate = Gate::extension(&[KHR_shader_subgroup_basic]).spirv(3);
    input(name, UINT, built_in, stages)
        .volatile(REPACKING, 0)
        .when(gate)
        .needs(&[GROUP_NON_UNIFORM])
}

const fn subgroup_mask(name: &'static str, built_in: BuiltIn) -> BuiltInVariable {
    let gate = Gate::extension(&[KHR_shader_subgroup_ballot]).spirv(3);
    input(name, UVEC4, built_in, ALL)
        .volatile(REPACKING, 0)
        .when(gate)
        .needs(&[GROUP_NON_UNIFORM_BALLOT])
}

const fn arb_subgroup(name: &'static str, ty: Type, built_in: BuiltIn) -> BuiltInVariable {
    input(name, ty, built_in, ALL)
        .volatile(REPACKING, 0)
        .with(&[ARB_shader_ballot])
        .needs(&[needs::BALLOT])
}

const fn barycentric(name: &'static str, built_in: BuiltIn) -> BuiltInVariable {
    input(name, VEC3, built_in, FRAGMENT)
        .with(&[EXT_fragment_shader_barycentric])
        .needs(&[needs::BARYCENTRICS])
}

const fn density(name: &'static str, ty: Type, built_in: BuiltIn) -> BuiltInVariable {
    input(name, ty, built_in, FRAGMENT)
        .with(&[EXT_fragment_invocation_density])
        .needs(&[FRAGMENT_DENSITY])
}

/// One of the ray's variables under its name in NVIDIA's extension.
const fn ray_nv(
    name: &'static str,
    ty: Type,
    built_in: BuiltIn,
    stages: Stages,
) -> BuiltInVariable {
    input(name, ty, built_in, stages).with(&[NV_ray_tracing])
}

const fn sphere(name: &'static str, ty: Type, built_in: BuiltIn) -> BuiltInVariable {
    input(name, ty, built_in, HITS).with(&[NV_linear_swept_spheres]).needs(&[needs::SPHERES])
}

const fn micro_triangle(
    name: &'static str,
    ty: Type,
    built_in: BuiltIn,
    stages: Stages,
) -> BuiltInVariable {
    const NEED: Need =
        capability(Capability::RayTracingDisplacementMicromapNV).of("SPV_NV_displacement_micromap");
    input(name, ty, built_in, stages).with(&[NV_displacement_micromap]).needs(&[NEED])
}

const fn multiprocessor(name: &'static str, built_in: BuiltIn) -> BuiltInVariable {
    const NEED: Need = capability(Capability::ShaderSMBuiltinsNV).of("SPV_NV_shader_sm_builtins");
    input(name, UINT, built_in, ALL).with(&[NV_shader_sm_builtins]).needs(&[NEED])
}

const fn core(name: &'static str, built_in: BuiltIn) -> BuiltInVariable {
    const NEED: Need = capability(Capability::CoreBuiltinsARM).of("SPV_ARM_core_builtins");
    input(name, UINT, built_in, ALL).with(&[ARM_shader_core_builtins]).needs(&[NEED])
}

const fn barycentric_amd(name: &'static str, ty: Type, built_in: BuiltIn) -> BuiltInVariable {
    input(name, ty, built_in, FRAGMENT)
        .with(&[AMD_shader_explicit_vertex_parameter])
        .needs(const { &[needs::extension(needs::EXPLICIT_VERTICES)] })
}

const fn density_nv(name: &'static str, ty: Type, built_in: BuiltIn) -> BuiltInVariable {
    density(name, ty, built_in)
        .with(&[NV_shading_rate_image])
        .needs(const { &[FRAGMENT_DENSITY.of("SPV_NV_shading_rate")] })
}

const fn tile(name: &'static str, size: u8, built_in: BuiltIn) -> BuiltInVariable {
    input(name, Type::Vector(U32, size), built_in, FRAGMENT.or(Stages::of(&[Compute])))
        .with(&[QCOM_tile_shading])
        .needs(&[needs::TILE_SHADING])
}

const fn viewport_layer(which: Capability) -> Need {
    capability(which)
        .of("SPV_EXT_shader_viewport_index_layer")
        .core_in(5)
        .formerly(Capability::ShaderViewportIndexLayerEXT)
}

const STENCIL_EXPORT: Need =
    capability(Capability::StencilExportEXT).of("SPV_EXT_shader_stencil_export");
const DRAW_PARAMETERS: Need =
    capability(Capability::DrawParameters).of("SPV_KHR_shader_draw_parameters").core_in(3);
const GROUP_NON_UNIFORM: Need = capability(Capability::GroupNonUniform);
const GROUP_NON_UNIFORM_BALLOT: Need = capability(Capability::GroupNonUniformBallot);
const FRAGMENT_DENSITY: Need =
    capability(Capability::FragmentDensityEXT).of("SPV_EXT_fragment_invocation_density");
const MULTIVIEW: Need = capability(Capability::MultiView).of("SPV_KHR_multiview").core_in(3);
const DRAW_460: Gate = Gate::desktop(460);
const DRAW_ARB: Gate = Gate::extension(&[ARB_shader_draw_parameters]);
const SAMPLE_VARIABLES: Gate =
    Gate::since(400, 320).or(&[ARB_sample_shading, OES_sample_variables, ARB_gpu_shader5]);
const FROM_GEOMETRY: Gate =
    Gate::since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader, EXT_mesh_shader]);
const VIEWPORT_LAYERS: &[Extension] = &[ARB_shader_viewport_layer_array, NV_viewport_array2];
const VIEWPORTS: Gate = Gate::desktop(410).or(&[ARB_viewport_array]);
const PER_SAMPLE: &[Need] = &[capability(Capability::SampleRateShading)];

#[rustfmt::skip]
pub(crate) static VARIABLES: &[BuiltInVariable] = &[
    input("gl_FragCoord", VEC4, BuiltIn::FragCoord, FRAGMENT).redeclarable(),
    input("gl_VertexIndex", INT, BuiltIn::VertexIndex, VERTEX),
    input("gl_InstanceIndex", INT, BuiltIn::InstanceIndex, VERTEX),
    input("gl_GlobalInvocationID", UVEC3, BuiltIn::GlobalInvocationId, WORKGROUP),
    input("gl_LocalInvocationID", UVEC3, BuiltIn::LocalInvocationId, WORKGROUP),
    input("gl_LocalInvocationIndex", UINT, BuiltIn::LocalInvocationIndex, WORKGROUP),
    input("gl_WorkGroupID", UVEC3, BuiltIn::WorkgroupId, WORKGROUP),
    input("gl_NumWorkGroups", UVEC3, BuiltIn::NumWorkgroups, WORKGROUP),

    draw_parameter("gl_BaseVertex", BuiltIn::BaseVertex, VERTEX, DRAW_460),
    draw_parameter("gl_BaseInstance", BuiltIn::BaseInstance, VERTEX, DRAW_460),
    draw_parameter("gl_DrawID", BuiltIn::DrawIndex, VERTEX.or(MESHING),
        DRAW_460.or(&[NV_mesh_shader])),
    draw_parameter("gl_BaseVertexARB", BuiltIn::BaseVertex, VERTEX, DRAW_ARB),
    draw_parameter("gl_BaseInstanceARB", BuiltIn::BaseInstance, VERTEX, DRAW_ARB),
    draw_parameter("gl_DrawIDARB", BuiltIn::DrawIndex, VERTEX.or(MESHING), DRAW_ARB),
    input("gl_ViewIndex", INT, BuiltIn::ViewIndex, GRAPHICS).with(&[EXT_multiview])
        .needs(&[MULTIVIEW]),
    input("gl_DeviceIndex", INT, BuiltIn::DeviceIndex, ALL).with(&[EXT_device_group])
        .needs(&[capability(Capability::DeviceGroup).of("SPV_KHR_device_group").core_in(3)]),
    output("gl_Layer", INT, BuiltIn::Layer, VERTEX.or(EVALUATION)).redeclarable()
        .with(VIEWPORT_LAYERS).needs(&[viewport_layer(Capability::ShaderLayer)]),
    output("gl_ViewportIndex", INT, BuiltIn::ViewportIndex, VERTEX.or(EVALUATION))
        .with(VIEWPORT_LAYERS)
        .needs(&[viewport_layer(Capability::ShaderViewportIndex)]),
    output("gl_Layer", INT, BuiltIn::Layer, CONTROL).redeclarable().with(&[NV_viewport_array2])
        .needs(&[viewport_layer(Capability::ShaderLayer)]),
    viewport_mask(LAST_BEFORE_FRAGMENTS),
    secondary_position(LAST_BEFORE_FRAGMENTS),
    secondary_mask(LAST_BEFORE_FRAGMENTS),
    position_per_view(LAST_BEFORE_FRAGMENTS),
    mask_per_view(LAST_BEFORE_FRAGMENTS),
    shading_rate(output("gl_PrimitiveShadingRateEXT", INT, BuiltIn::PrimitiveShadingRateKHR,
        VERTEX.or(GEOMETRY))),

    input("gl_PatchVerticesIn", INT, BuiltIn::PatchVertices, TESSELLATION),
    input("gl_PrimitiveID", INT, BuiltIn::PrimitiveId, TESSELLATION.or(OBJECTS)),
    input("gl_InvocationID", INT, BuiltIn::InvocationId, CONTROL),
    input("gl_TessCoord", VEC3, BuiltIn::TessCoord, EVALUATION),
    output("gl_TessLevelOuter", FLOAT, BuiltIn::TessLevelOuter, CONTROL).array(4)
        .is(Keyword::Patch),
    output("gl_TessLevelInner", FLOAT, BuiltIn::TessLevelInner, CONTROL).array(2)
        .is(Keyword::Patch),
    input("gl_TessLevelOuter", FLOAT, BuiltIn::TessLevelOuter, EVALUATION).array(4)
        .is(Keyword::Patch),
    input("gl_TessLevelInner", FLOAT, BuiltIn::TessLevelInner, EVALUATION).array(2)
        .is(Keyword::Patch),

    input("gl_PrimitiveIDIn", INT, BuiltIn::PrimitiveId, GEOMETRY),
    input("gl_InvocationID", INT, BuiltIn::InvocationId, GEOMETRY)
        .when(Gate::since(400, 310).or(&[ARB_gpu_shader5])),
    output("gl_PrimitiveID", INT, BuiltIn::PrimitiveId, GEOMETRY),
    output("gl_Layer", INT, BuiltIn::Layer, GEOMETRY).redeclarable(),
    output("gl_ViewportIndex", INT, BuiltIn::ViewportIndex, GEOMETRY).when(VIEWPORTS)
        .needs(&[capability(Capability::MultiViewport)]),

    output("gl_PrimitivePointIndicesEXT", UINT, BuiltIn::PrimitivePointIndicesEXT, MESH)
        .when(MESHES).implicit_array(Elements::Primitives(ExecutionMode::OutputPoints)),
    output("gl_PrimitiveLineIndicesEXT", Type::Vector(U32, 2), BuiltIn::PrimitiveLineIndicesEXT,
        MESH)
        .when(MESHES).implicit_array(Elements::Primitives(ExecutionMode::OutputLinesEXT)),
    output("gl_PrimitiveTriangleIndicesEXT", UVEC3, BuiltIn::PrimitiveTriangleIndicesEXT, MESH)
        .when(MESHES).implicit_array(Elements::Primitives(ExecutionMode::OutputTrianglesEXT)),

    output("gl_TaskCountNV", UINT, BuiltIn::TaskCountNV, Stages::of(&[Task])).when(MESHES_NV),
    output("gl_PrimitiveCountNV", UINT, BuiltIn::PrimitiveCountNV, MESH).when(MESHES_NV),
    output("gl_PrimitiveIndicesNV", UINT, BuiltIn::PrimitiveIndicesNV, MESH).when(MESHES_NV)
        .implicit_array(Elements::Indices),
    input("gl_MeshViewCountNV", UINT, BuiltIn::MeshViewCountNV, MESHING).when(MESHES_NV),
    input("gl_MeshViewIndicesNV", UINT, BuiltIn::MeshViewIndicesNV, MESHING).when(MESHES_NV)
        .array(4),

    input("gl_FrontFacing", BOOL, BuiltIn::FrontFacing, FRAGMENT),
    input("gl_PointCoord", VEC2, BuiltIn::PointCoord, FRAGMENT),
    clip_distance(input("gl_ClipDistance", FLOAT, BuiltIn::ClipDistance, FRAGMENT)),
    cull_distance(input("gl_CullDistance", FLOAT, BuiltIn::CullDistance, FRAGMENT)),
    input("gl_PrimitiveID", INT, BuiltIn::PrimitiveId, FRAGMENT).when(FROM_GEOMETRY)
        .needs(&[capability(Capability::Geometry)]),
    input("gl_Layer", INT, BuiltIn::Layer, FRAGMENT)
        .when(Gate::since(430, 320).or(FROM_GEOMETRY.extensions))
        .needs(&[capability(Capability::Geometry)]),
    input("gl_ViewportIndex", INT, BuiltIn::ViewportIndex, FRAGMENT)
        .when(Gate::desktop(430)).needs(&[capability(Capability::MultiViewport)]),
    input("gl_SampleID", INT, BuiltIn::SampleId, FRAGMENT).when(SAMPLE_VARIABLES).needs(PER_SAMPLE),
    input("gl_SamplePosition", VEC2, BuiltIn::SamplePosition, FRAGMENT).when(SAMPLE_VARIABLES)
        .needs(PER_SAMPLE),
    input("gl_SampleMaskIn", INT, BuiltIn::SampleMask, FRAGMENT)
        .implicit_array(Elements::SampleMask).when(SAMPLE_VARIABLES),
    input("gl_HelperInvocation", BOOL, BuiltIn::HelperInvocation, FRAGMENT).volatile(ALL, 6)
        .when(Gate::since(450, 310)),
    barycentric("gl_BaryCoordEXT", BuiltIn::BaryCoordKHR),
    barycentric("gl_BaryCoordNoPerspEXT", BuiltIn::BaryCoordNoPerspKHR),
    density("gl_FragSizeEXT", Type::Vector(I32, 2), BuiltIn::FragSizeEXT),
    density("gl_FragInvocationCountEXT", INT, BuiltIn::FragInvocationCountEXT),
    shading_rate(input("gl_ShadingRateEXT", INT, BuiltIn::ShadingRateKHR, FRAGMENT)),
    output("gl_FragDepth", FLOAT, BuiltIn::FragDepth, FRAGMENT).redeclarable()
        .sets(ModeRow::new(ExecutionMode::DepthReplacing)),
    output("gl_SampleMask", INT, BuiltIn::SampleMask, FRAGMENT).implicit_array(Elements::SampleMask)
        .when(SAMPLE_VARIABLES),
    output("gl_FragStencilRefARB", INT, BuiltIn::FragStencilRefEXT, FRAGMENT).redeclarable()
        .sets(ModeRow::new(ExecutionMode::StencilRefReplacingEXT).needs(&[STENCIL_EXPORT]))
        .with(&[ARB_shader_stencil_export]).needs(&[STENCIL_EXPORT]),
    legacy_color("gl_FragColor"),
    legacy_color("gl_FragData").array(8),

    subgroup("gl_NumSubgroups", BuiltIn::NumSubgroups, WORKGROUP),
    subgroup("gl_SubgroupID", BuiltIn::SubgroupId, WORKGROUP),
    subgroup("gl_SubgroupSize", BuiltIn::SubgroupSize, ALL),
    subgroup("gl_SubgroupInvocationID", BuiltIn::SubgroupLocalInvocationId, ALL),
    subgroup_mask("gl_SubgroupEqMask", BuiltIn::SubgroupEqMask),
    subgroup_mask("gl_SubgroupGeMask", BuiltIn::SubgroupGeMask),
    subgroup_mask("gl_SubgroupGtMask", BuiltIn::SubgroupGtMask),
    subgroup_mask("gl_SubgroupLeMask", BuiltIn::SubgroupLeMask),
    subgroup_mask("gl_SubgroupLtMask", BuiltIn::SubgroupLtMask),
    arb_subgroup("gl_SubGroupSizeARB", UINT, BuiltIn::SubgroupSize),
    arb_subgroup("gl_SubGroupInvocationARB", UINT, BuiltIn::SubgroupLocalInvocationId),
    arb_subgroup("gl_SubGroupEqMaskARB", UVEC4, BuiltIn::SubgroupEqMask).viewed(LOW_64_BITS),
    arb_subgroup("gl_SubGroupGeMaskARB", UVEC4, BuiltIn::SubgroupGeMask).viewed(LOW_64_BITS),
    arb_subgroup("gl_SubGroupGtMaskARB", UVEC4, BuiltIn::SubgroupGtMask).viewed(LOW_64_BITS),
    arb_subgroup("gl_SubGroupLeMaskARB", UVEC4, BuiltIn::SubgroupLeMask).viewed(LOW_64_BITS),
    arb_subgroup("gl_SubGroupLtMaskARB", UVEC4, BuiltIn::SubgroupLtMask).viewed(LOW_64_BITS),

    input("gl_LaunchIDEXT", UVEC3, BuiltIn::LaunchIdKHR, RAY_TRACING),
    input("gl_LaunchSizeEXT", UVEC3, BuiltIn::LaunchSizeKHR, RAY_TRACING),
    input("gl_InstanceID", INT, BuiltIn::InstanceId, OBJECTS),
    input("gl_InstanceCustomIndexEXT", INT, BuiltIn::InstanceCustomIndexKHR, OBJECTS),
    input("gl_GeometryIndexEXT", INT, BuiltIn::RayGeometryIndexKHR, OBJECTS),
    input("gl_WorldRayOriginEXT", VEC3, BuiltIn::WorldRayOriginKHR, RAYS),
    input("gl_WorldRayDirectionEXT", VEC3, BuiltIn::WorldRayDirectionKHR, RAYS),
    input("gl_ObjectRayOriginEXT", VEC3, BuiltIn::ObjectRayOriginKHR, OBJECTS),
    input("gl_ObjectRayDirectionEXT", VEC3, BuiltIn::ObjectRayDirectionKHR, OBJECTS),
    input("gl_RayTminEXT", FLOAT, BuiltIn::RayTminKHR, RAYS),
    input("gl_RayTmaxEXT", FLOAT, BuiltIn::RayTmaxKHR, RAYS)
        .volatile(Stages::of(&[Intersection]), 0),
    input("gl_IncomingRayFlagsEXT", UINT, BuiltIn::IncomingRayFlagsKHR, RAYS),
    input("gl_HitTEXT", FLOAT, BuiltIn::RayTmaxKHR, HITS),
    input("gl_HitKindEXT", UINT, BuiltIn::HitKindKHR, HITS),
    input("gl_ObjectToWorldEXT", MAT4X3, BuiltIn::ObjectToWorldKHR, OBJECTS),
    input("gl_WorldToObjectEXT", MAT4X3, BuiltIn::WorldToObjectKHR, OBJECTS),
    input("gl_ObjectToWorld3x4EXT", MAT4X3, BuiltIn::ObjectToWorldKHR, OBJECTS).viewed(TRANSPOSED),
    input("gl_WorldToObject3x4EXT", MAT4X3, BuiltIn::WorldToObjectKHR, OBJECTS).viewed(TRANSPOSED),
    input("gl_CullMaskEXT", UINT, BuiltIn::CullMaskKHR, RAYS).with(&[EXT_ray_cull_mask])
        .needs(&[capability(Capability::RayCullMaskKHR).of("SPV_KHR_ray_cull_mask")]),
    input("gl_HitTriangleVertexPositionsEXT", VEC3, BuiltIn::HitTriangleVertexPositionsKHR, HITS)
        .array(3).with(&[EXT_ray_tracing_position_fetch])
        .needs(&[needs::position_fetch(Capability::RayTracingPositionFetchKHR)]),
    input("gl_CurrentRayTimeNV", FLOAT, BuiltIn::CurrentRayTimeNV, RAYS)
        .with(&[NV_ray_tracing_motion_blur]).needs(&[needs::MOTION_BLUR]),
    input("gl_ClusterIDNV", INT, BuiltIn::ClusterIDNV, HITS)
        .with(&[NV_cluster_acceleration_structure]).needs(&[needs::CLUSTERS]),
    sphere("gl_HitIsSphereNV", BOOL, BuiltIn::HitIsSphereNV),
    sphere("gl_HitSpherePositionNV", VEC3, BuiltIn::HitSpherePositionNV),
    sphere("gl_HitSphereRadiusNV", FLOAT, BuiltIn::HitSphereRadiusNV),
    sphere("gl_HitIsLSSNV", BOOL, BuiltIn::HitIsLSSNV).needs(&[needs::SWEPT_SPHERES]),
    sphere("gl_HitLSSPositionsNV", VEC3, BuiltIn::HitLSSPositionsNV).array(2)
        .needs(&[needs::SWEPT_SPHERES]),
    sphere("gl_HitLSSRadiiNV", FLOAT, BuiltIn::HitLSSRadiiNV).array(2)
        .needs(&[needs::SWEPT_SPHERES]),
    micro_triangle("gl_HitMicroTriangleVertexPositionsNV", VEC3,
        BuiltIn::HitMicroTriangleVertexPositionsNV, HITS).array(3),
    micro_triangle("gl_HitMicroTriangleVertexBarycentricsNV", VEC2,
        BuiltIn::HitMicroTriangleVertexBarycentricsNV, HITS).array(3),
    micro_triangle("gl_HitKindFrontFacingMicroTriangleNV", UINT,
        BuiltIn::HitKindFrontFacingMicroTriangleNV, RAY_TRACING),
    micro_triangle("gl_HitKindBackFacingMicroTriangleNV", UINT,
        BuiltIn::HitKindBackFacingMicroTriangleNV, RAY_TRACING),
    ray_nv("gl_LaunchIDNV", UVEC3, BuiltIn::LaunchIdKHR, RAY_TRACING),
    ray_nv("gl_LaunchSizeNV", UVEC3, BuiltIn::LaunchSizeKHR, RAY_TRACING),
    ray_nv("gl_InstanceCustomIndexNV", INT, BuiltIn::InstanceCustomIndexKHR, OBJECTS),
    ray_nv("gl_WorldRayOriginNV", VEC3, BuiltIn::WorldRayOriginKHR, RAYS),
    ray_nv("gl_WorldRayDirectionNV", VEC3, BuiltIn::WorldRayDirectionKHR, RAYS),
    ray_nv("gl_ObjectRayOriginNV", VEC3, BuiltIn::ObjectRayOriginKHR, OBJECTS),
    ray_nv("gl_ObjectRayDirectionNV", VEC3, BuiltIn::ObjectRayDirectionKHR, OBJECTS),
    ray_nv("gl_RayTminNV", FLOAT, BuiltIn::RayTminKHR, RAYS),
    ray_nv("gl_RayTmaxNV", FLOAT, BuiltIn::RayTmaxKHR, RAYS)
        .volatile(Stages::of(&[Intersection]), 0),
    ray_nv("gl_IncomingRayFlagsNV", UINT, BuiltIn::IncomingRayFlagsKHR, RAYS),
    ray_nv("gl_HitTNV", FLOAT, BuiltIn::HitTNV, HITS).needs(&[needs::RAY_PIPELINES_NV]),
    ray_nv("gl_HitKindNV", UINT, BuiltIn::HitKindKHR, HITS),
    ray_nv("gl_ObjectToWorldNV", MAT4X3, BuiltIn::ObjectToWorldKHR, OBJECTS),
    ray_nv("gl_WorldToObjectNV", MAT4X3, BuiltIn::WorldToObjectKHR, OBJECTS),

    multiprocessor("gl_SMCountNV", BuiltIn::SMCountNV),
    multiprocessor("gl_WarpsPerSMNV", BuiltIn::WarpsPerSMNV),
    multiprocessor("gl_SMIDNV", BuiltIn::SMIDNV).volatile(REPACKING, 0),
    multiprocessor("gl_WarpIDNV", BuiltIn::WarpIDNV).volatile(REPACKING, 0),
    core("gl_CoreCountARM", BuiltIn::CoreCountARM),
    core("gl_CoreIDARM", BuiltIn::CoreIDARM),
    core("gl_CoreMaxIDARM", BuiltIn::CoreMaxIDARM),
    core("gl_WarpIDARM", BuiltIn::WarpIDARM),
    core("gl_WarpMaxIDARM", BuiltIn::WarpMaxIDARM),
    barycentric("gl_BaryCoordNV", BuiltIn::BaryCoordKHR).with(&[NV_fragment_shader_barycentric]),
    barycentric("gl_BaryCoordNoPerspNV", BuiltIn::BaryCoordNoPerspKHR)
        .with(&[NV_fragment_shader_barycentric]),
    barycentric_amd("gl_BaryCoordNoPerspAMD", VEC2, BuiltIn::BaryCoordNoPerspAMD),
    barycentric_amd("gl_BaryCoordNoPerspCentroidAMD", VEC2, BuiltIn::BaryCoordNoPerspCentroidAMD),
    barycentric_amd("gl_BaryCoordNoPerspSampleAMD", VEC2, BuiltIn::BaryCoordNoPerspSampleAMD),
    barycentric_amd("gl_BaryCoordSmoothAMD", VEC2, BuiltIn::BaryCoordSmoothAMD),
    barycentric_amd("gl_BaryCoordSmoothCentroidAMD", VEC2, BuiltIn::BaryCoordSmoothCentroidAMD),
    barycentric_amd("gl_BaryCoordSmoothSampleAMD", VEC2, BuiltIn::BaryCoordSmoothSampleAMD),
    barycentric_amd("gl_BaryCoordPullModelAMD", VEC3, BuiltIn::BaryCoordPullModelAMD),
    density_nv("gl_FragmentSizeNV", Type::Vector(I32, 2), BuiltIn::FragSizeEXT),
    density_nv("gl_InvocationsPerPixelNV", INT, BuiltIn::FragInvocationCountEXT),
    input("gl_FragFullyCoveredNV", BOOL, BuiltIn::FullyCoveredEXT, FRAGMENT)
        .with(&[NV_conservative_raster_underestimation])
        .needs(&[capability(Capability::FragmentFullyCoveredEXT)
            .of("SPV_EXT_fragment_fully_covered")]),
    tile("gl_TileOffsetQCOM", 2, BuiltIn::TileOffsetQCOM),
    tile("gl_TileDimensionQCOM", 3, BuiltIn::TileDimensionQCOM),
    tile("gl_TileApronSizeQCOM", 2, BuiltIn::TileApronSizeQCOM),
    input("gl_ViewID_OVR", UINT, BuiltIn::ViewIndex, GRAPHICS).with(&[OVR_multiview])
        .needs(&[MULTIVIEW]),
];

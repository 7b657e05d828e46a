//! Built-in variables and the blocks that hold some of them.

use spirv::{BuiltIn, ExecutionMode};

use super::extended::PACK_UINT_2X32;
use super::math::TRANSPOSE;
use super::row::{BuiltInFunction, Capability, Gate, Need, Stages, capability, needs};
use super::{FRAGMENT, RAY_TRACING, WORKGROUP};
use crate::language::Extension::{self, *};
use crate::language::Scalar::*;
use crate::language::Stage::*;
use crate::language::{Keyword, Keywords, ModeRow, Storage, Type};

/// Rows of one name differ in their stages. Rows of one built-in and direction are one variable.
#[derive(Clone, Copy)]
pub(crate) struct BuiltInVariable {
    pub name: &'static str,
    /// The element type, if it has a `length`.
    pub ty: Type,
    pub length: Option<Elements>,
    pub storage: Storage,
    /// `None` for the legacy colour outputs, which are ordinary variables at location 0.
    pub built_in: Option<BuiltIn>,
    pub gate: Gate,
    /// What using it needs.
    pub needs: &'static [Need],
    pub keywords: Keywords,
    /// Set where the name stands for a function of the variable.
    pub view: Option<&'static View>,
    /// The execution mode that mentioning it sets.
    pub mode: Option<ModeRow>,
    /// In which stages, and from which minor version of SPIR-V on, its value can change while an
    /// invocation runs.
    pub volatile: (Stages, u8),
    pub redeclaration: Redeclaration,
}

/// The length of a built-in array.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Elements {
    Fixed(u32),
    /// A redeclaration or the constant indices decide, up to `gl_MaxClipDistances`.
    Distances,
    /// One bit for each sample. GLSL ES has one word, and elsewhere the indices decide.
    SampleMask,
    /// One for each primitive of a mesh shader, which must make primitives of this kind.
    Primitives(ExecutionMode),
    /// One for each corner of each primitive.
    Indices,
    /// One bit for each viewport. The constant indices decide.
    Viewports,
}

/// Whether a shader may declare a built-in again, outside a block.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Redeclaration {
    Forbidden,
    /// To give it qualifiers or a size.
    Allowed,
    /// Also with the layout qualifiers that only built-ins take.
    WithLayout,
}

/// A call that turns a variable into the value that its name stands for.
pub(crate) struct View {
    pub function: &'static BuiltInFunction,
    /// The components that are passed, or none for the whole variable.
    pub swizzle: &'static [u8],
    pub result: Type,
}

const TRANSPOSED: &View =
    &View { function: &TRANSPOSE, swizzle: &[], result: Type::Matrix(F32, 3, 4) };
const LOW_64_BITS: &View =
    &View { function: &PACK_UINT_2X32, swizzle: &[0, 1], result: Type::UINT64 };

pub(crate) struct BuiltInBlock {
    pub name: &'static str,
    /// A block that has an instance name is an array.
    pub instance: Option<&'static str>,
    pub storage: Storage,
    pub stages: Stages,
    pub gate: Gate,
    pub members: &'static [BuiltInVariable],
}

const VERTEX: Stages = Stages::of(&[Vertex]);
const CONTROL: Stages = Stages::of(&[TessellationControl]);
const EVALUATION: Stages = Stages::of(&[TessellationEvaluation]);
const TESSELLATION: Stages = CONTROL.or(EVALUATION);
const GEOMETRY: Stages = Stages::of(&[Geometry]);
const MESH: Stages = Stages::of(&[Mesh]);
const MESHING: Stages = Stages::of(&[Task, Mesh]);
const GRAPHICS: Stages = VERTEX.or(TESSELLATION).or(GEOMETRY).or(MESH).or(FRAGMENT);
const HITS: Stages = Stages::of(&[AnyHit, ClosestHit]);
const OBJECTS: Stages = HITS.or(Stages::of(&[Intersection]));
const RAYS: Stages = OBJECTS.or(Stages::of(&[Miss]));
/// The stages whose invocations may move to another subgroup when they call another shader.
const REPACKING: Stages = Stages::of(&[RayGeneration, Intersection, ClosestHit, Miss, Callable]);
const ALL: Stages = Stages::ALL;

const BOOL: Type = Type::BOOL;
const INT: Type = Type::INT;
const UINT: Type = Type::UINT;
const FLOAT: Type = Type::FLOAT;
const VEC2: Type = Type::Vector(F32, 2);
const VEC3: Type = Type::Vector(F32, 3);
const VEC4: Type = Type::Vector(F32, 4);
const UVEC3: Type = Type::Vector(U32, 3);
const UVEC4: Type = Type::Vector(U32, 4);
const MAT4X3: Type = Type::Matrix(F32, 4, 3);

const fn input(name: &'static str, ty: Type, built_in: BuiltIn, stages: Stages) -> BuiltInVariable {
    BuiltInVariable {
        name,
        ty,
        length: None,
        storage: Storage::Input,
        built_in: Some(built_in),
        gate: Gate::ALWAYS.only(stages),
        needs: &[],
        keywords: Keywords::NONE,
        view: None,
        mode: None,
        volatile: (Stages::NONE, 0),
        redeclaration: Redeclaration::Forbidden,
    }
}

const fn output(
    name: &'static str,
    ty: Type,
    built_in: BuiltIn,
    stages: Stages,
) -> BuiltInVariable {
    BuiltInVariable { storage: Storage::Output, ..input(name, ty, built_in, stages) }
}

const fn legacy_color(name: &'static str) -> BuiltInVariable {
    BuiltInVariable { built_in: None, ..output(name, VEC4, BuiltIn::Position, FRAGMENT) }
        .when(Gate::desktop(140))
}

impl BuiltInVariable {
    const fn when(self, gate: Gate) -> Self {
        Self { gate: gate.only(self.gate.stages), ..self }
    }

    const fn with(self, extensions: &'static [Extension]) -> Self {
        self.when(Gate::extension(extensions))
    }

    const fn needs(self, needs: &'static [Need]) -> Self {
        Self { needs, ..self }
    }

    const fn array(self, length: u32) -> Self {
        Self { length: Some(Elements::Fixed(length)), ..self }
    }

    const fn implicit_array(self, length: Elements) -> Self {
        Self { length: Some(length), ..self }.redeclarable()
    }

    const fn redeclarable(self) -> Self {
        Self { redeclaration: Redeclaration::Allowed, ..self }
    }

    const fn takes_layout(self) -> Self {
        Self { redeclaration: Redeclaration::WithLayout, ..self }
    }

    const fn sets(self, mode: ModeRow) -> Self {
        Self { mode: Some(mode), ..self }
    }

    const fn volatile(self, stages: Stages, spirv: u8) -> Self {
        Self { volatile: (stages, spirv), ..self }
    }

    const fn is(self, keyword: Keyword) -> Self {
        Self { keywords: self.keywords.with(keyword), ..self }
    }

    const fn viewed(self, view: &'static View) -> Self {
        Self { view: Some(view), ..self }
    }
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

const fn shading_rate(variable: BuiltInVariable) -> BuiltInVariable {
    variable.with(&[EXT_fragment_shading_rate]).needs(&[FRAGMENT_SHADING_RATE])
}

const fn clip_distance(variable: BuiltInVariable) -> BuiltInVariable {
    let gate = Gate::desktop(130).or(&[EXT_clip_cull_distance]);
    variable.implicit_array(Elements::Distances).when(gate).needs(&[CLIP_DISTANCE])
}

const fn cull_distance(variable: BuiltInVariable) -> BuiltInVariable {
    let gate = Gate::desktop(450).or(&[ARB_cull_distance, EXT_clip_cull_distance]);
    variable.implicit_array(Elements::Distances).when(gate).needs(&[CULL_DISTANCE])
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
const FRAGMENT_SHADING_RATE: Need =
    capability(Capability::FragmentShadingRateKHR).of("SPV_KHR_fragment_shading_rate");
const MULTIVIEW: Need = capability(Capability::MultiView).of("SPV_KHR_multiview").core_in(3);
const CLIP_DISTANCE: Need = capability(Capability::ClipDistance);
const CULL_DISTANCE: Need = capability(Capability::CullDistance);
const DRAW_460: Gate = Gate::desktop(460);
const DRAW_ARB: Gate = Gate::extension(&[ARB_shader_draw_parameters]);
const SAMPLE_VARIABLES: Gate =
    Gate::since(400, 320).or(&[ARB_sample_shading, OES_sample_variables, ARB_gpu_shader5]);
const FROM_GEOMETRY: Gate =
    Gate::since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader, EXT_mesh_shader]);
const VIEWPORTS: Gate = Gate::desktop(410).or(&[ARB_viewport_array]);
const PER_SAMPLE: &[Need] = &[capability(Capability::SampleRateShading)];

#[rustfmt::skip]
pub(crate) static VARIABLES: &[BuiltInVariable] = &[
    input("gl_FragCoord", VEC4, BuiltIn::FragCoord, FRAGMENT).takes_layout(),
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
    output("gl_Layer", INT, BuiltIn::Layer, VERTEX.or(EVALUATION))
        .with(&[ARB_shader_viewport_layer_array]).needs(&[viewport_layer(Capability::ShaderLayer)]),
    output("gl_ViewportIndex", INT, BuiltIn::ViewportIndex, VERTEX.or(EVALUATION))
        .with(&[ARB_shader_viewport_layer_array])
        .needs(&[viewport_layer(Capability::ShaderViewportIndex)]),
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
    output("gl_Layer", INT, BuiltIn::Layer, GEOMETRY),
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
    output("gl_FragDepth", FLOAT, BuiltIn::FragDepth, FRAGMENT).takes_layout()
        .sets(ModeRow::new(ExecutionMode::DepthReplacing)),
    output("gl_SampleMask", INT, BuiltIn::SampleMask, FRAGMENT).implicit_array(Elements::SampleMask)
        .when(SAMPLE_VARIABLES),
    output("gl_FragStencilRefARB", INT, BuiltIn::FragStencilRefEXT, FRAGMENT).takes_layout()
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
    input("gl_ViewID_OVR", UINT, BuiltIn::ViewIndex, GRAPHICS).with(&[OVR_multiview])
        .needs(&[MULTIVIEW]),
];

#[rustfmt::skip]
const PER_VERTEX: &[BuiltInVariable] = &[
    output("gl_Position", VEC4, BuiltIn::Position, ALL).redeclarable(),
    output("gl_PointSize", FLOAT, BuiltIn::PointSize, VERTEX.or(MESH)).redeclarable(),
    output("gl_PointSize", FLOAT, BuiltIn::PointSize, GEOMETRY).redeclarable()
        .when(Gate::desktop(150).or(&[EXT_geometry_point_size, OES_geometry_point_size]))
        .needs(&[capability(Capability::GeometryPointSize)]),
    output("gl_PointSize", FLOAT, BuiltIn::PointSize, TESSELLATION).redeclarable()
        .when(Gate::desktop(150).or(&[EXT_tessellation_point_size, OES_tessellation_point_size]))
        .needs(&[capability(Capability::TessellationPointSize)]),
    clip_distance(output("gl_ClipDistance", FLOAT, BuiltIn::ClipDistance, ALL)),
    cull_distance(output("gl_CullDistance", FLOAT, BuiltIn::CullDistance, ALL)),
];

#[rustfmt::skip]
const PER_PRIMITIVE: &[BuiltInVariable] = &[
    output("gl_PrimitiveID", INT, BuiltIn::PrimitiveId, MESH).is(Keyword::PerPrimitive),
    output("gl_Layer", INT, BuiltIn::Layer, MESH).is(Keyword::PerPrimitive),
    output("gl_ViewportIndex", INT, BuiltIn::ViewportIndex, MESH).is(Keyword::PerPrimitive),
    output("gl_CullPrimitiveEXT", BOOL, BuiltIn::CullPrimitiveEXT, MESH).is(Keyword::PerPrimitive),
    shading_rate(output("gl_PrimitiveShadingRateEXT", INT, BuiltIn::PrimitiveShadingRateKHR, MESH))
        .is(Keyword::PerPrimitive),
];

const fn block(
    name: &'static str,
    instance: Option<&'static str>,
    storage: Storage,
    stages: Stages,
    members: &'static [BuiltInVariable],
) -> BuiltInBlock {
    BuiltInBlock { name, instance, storage, stages, gate: Gate::ALWAYS, members }
}

const fn mesh_block(
    name: &'static str,
    instance: &'static str,
    gate: Gate,
    members: &'static [BuiltInVariable],
) -> BuiltInBlock {
    BuiltInBlock { gate, ..block(name, Some(instance), Storage::Output, MESH, members) }
}

const MESHES: Gate = Gate::extension(&[EXT_mesh_shader]);
const MESHES_NV: Gate = Gate::extension(&[NV_mesh_shader]);

const fn per_view(name: &'static str, ty: Type, built_in: BuiltIn) -> BuiltInVariable {
    output(name, ty, built_in, MESH).is(Keyword::PerView)
}

const VIEWS: &[Need] =
    &[capability(Capability::PerViewAttributesNV).of("SPV_NVX_multiview_per_view_attributes")];

#[rustfmt::skip]
const PER_VERTEX_NV: &[BuiltInVariable] = &[
    PER_VERTEX[0], PER_VERTEX[1], PER_VERTEX[4], PER_VERTEX[5],
    per_view("gl_PositionPerViewNV", VEC4, BuiltIn::PositionPerViewNV).needs(VIEWS),
    per_view("gl_ClipDistancePerViewNV", FLOAT, BuiltIn::ClipDistancePerViewNV)
        .implicit_array(Elements::Distances),
    per_view("gl_CullDistancePerViewNV", FLOAT, BuiltIn::CullDistancePerViewNV)
        .implicit_array(Elements::Distances),
];

#[rustfmt::skip]
const PER_PRIMITIVE_NV: &[BuiltInVariable] = &[
    PER_PRIMITIVE[0], PER_PRIMITIVE[1], PER_PRIMITIVE[2],
    output("gl_ViewportMask", INT, BuiltIn::ViewportMaskNV, MESH).is(Keyword::PerPrimitive)
        .implicit_array(Elements::Viewports)
        .needs(&[capability(Capability::ShaderViewportMaskNV).of("SPV_NV_viewport_array2")]),
    per_view("gl_LayerPerViewNV", INT, BuiltIn::LayerPerViewNV).is(Keyword::PerPrimitive),
    per_view("gl_ViewportMaskPerViewNV", INT, BuiltIn::ViewportMaskPerViewNV)
        .is(Keyword::PerPrimitive).implicit_array(Elements::Viewports).needs(VIEWS),
];

pub(crate) static BLOCKS: &[BuiltInBlock] = &[
    block("gl_PerVertex", None, Storage::Output, VERTEX.or(EVALUATION).or(GEOMETRY), PER_VERTEX),
    block("gl_PerVertex", Some("gl_in"), Storage::Input, TESSELLATION.or(GEOMETRY), PER_VERTEX),
    block("gl_PerVertex", Some("gl_out"), Storage::Output, CONTROL, PER_VERTEX),
    mesh_block("gl_MeshPerVertexEXT", "gl_MeshVerticesEXT", MESHES, PER_VERTEX),
    mesh_block("gl_MeshPerPrimitiveEXT", "gl_MeshPrimitivesEXT", MESHES, PER_PRIMITIVE),
    mesh_block("gl_MeshPerVertexNV", "gl_MeshVerticesNV", MESHES_NV, PER_VERTEX_NV),
    mesh_block("gl_MeshPerPrimitiveNV", "gl_MeshPrimitivesNV", MESHES_NV, PER_PRIMITIVE_NV),
];

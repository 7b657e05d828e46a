//! Ray-tracing pipeline functions and ray queries.

use super::TRACERS;
use super::row::*;
use crate::language::OpaqueType;

const TRACING: Gate = Gate::extension(&[EXT_ray_tracing]);
const TRACING_NV: Gate = Gate::extension(&[NV_ray_tracing]);
const CALLERS: Stages = TRACERS.or(Stages::of(&[Stage::Callable]));
const ANY_HIT: Stages = Stages::of(&[Stage::AnyHit]);
const SPHERES: Gate = Gate::extension(&[NV_linear_swept_spheres]);
pub(super) const SPHERE_ENDS: Parameter = of(Pattern::Array(&Type::Vector(F32, 3), 2)).out();
pub(super) const SPHERE_RADII: Parameter = of(Pattern::Array(&Type::FLOAT, 2)).out();
pub(super) const CORNERS: Parameter = of(Pattern::Array(&Type::Vector(F32, 3), 3)).out();
pub(super) const SCENE: Parameter = exact(Type::Opaque(OpaqueType::AccelerationStructure));
pub(super) const QUERY: Parameter = exact(Type::Opaque(OpaqueType::RayQuery));
const COMMITTED: Parameter = BOOL.by(Passing::Committed);
pub(super) const PAYLOAD: Parameter = INT.by(Passing::Payload(Storage::RayPayload));
const CALLABLE_DATA: Parameter = INT.by(Passing::Payload(Storage::CallableData));
pub(super) const MAT4X3: Parameter = exact(Type::Matrix(F32, 4, 3));

const fn query(
    name: &'static str,
    parameters: &'static [Parameter],
    result: Parameter,
    with: Op,
) -> BuiltInFunction {
    single(name, parameters, result, op(with)).when(Gate::extension(&[EXT_ray_query])).highp()
}

const fn intersection(name: &'static str, result: Parameter, with: Op) -> BuiltInFunction {
    query(name, &[QUERY, COMMITTED], result, with)
}

const fn micro_triangle(name: &'static str, result: Parameter, with: Op) -> BuiltInFunction {
    const STAGES: Stages = Stages::of(&[Stage::RayGeneration, Stage::Compute, Stage::Mesh]);
    const NEED: Need =
        capability(Capability::DisplacementMicromapNV).of("SPV_NV_displacement_micromap");
    single(name, const { &[SCENE, INT, INT, INT, vector(I32, 2)] }, result, op(with))
        .when(Gate::extension(&[NV_displacement_micromap]).only(STAGES))
        .needs(&[NEED])
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    single("traceRayEXT", &[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, PAYLOAD],
        VOID, op(Op::TraceRayKHR))
        .when(TRACING.only(TRACERS)),
    single("executeCallableEXT", &[UINT, CALLABLE_DATA], VOID, op(Op::ExecuteCallableKHR))
        .when(TRACING.only(CALLERS)),
    single("reportIntersectionEXT", &[FLOAT, UINT], BOOL, op(Op::ReportIntersectionKHR))
        .when(TRACING.only(Stages::of(&[Stage::Intersection]))),

    query("rayQueryInitializeEXT", &[QUERY, SCENE, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT], VOID,
        Op::RayQueryInitializeKHR),
    query("rayQueryProceedEXT", &[QUERY], BOOL, Op::RayQueryProceedKHR),
    query("rayQueryTerminateEXT", &[QUERY], VOID, Op::RayQueryTerminateKHR),
    query("rayQueryGenerateIntersectionEXT", &[QUERY, FLOAT], VOID,
        Op::RayQueryGenerateIntersectionKHR),
    query("rayQueryConfirmIntersectionEXT", &[QUERY], VOID, Op::RayQueryConfirmIntersectionKHR),
    query("rayQueryGetRayTMinEXT", &[QUERY], FLOAT, Op::RayQueryGetRayTMinKHR),
    query("rayQueryGetRayFlagsEXT", &[QUERY], UINT, Op::RayQueryGetRayFlagsKHR),
    query("rayQueryGetWorldRayOriginEXT", &[QUERY], VEC3, Op::RayQueryGetWorldRayOriginKHR),
    query("rayQueryGetWorldRayDirectionEXT", &[QUERY], VEC3, Op::RayQueryGetWorldRayDirectionKHR),
    query("rayQueryGetIntersectionCandidateAABBOpaqueEXT", &[QUERY], BOOL,
        Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR),
    intersection("rayQueryGetIntersectionTypeEXT", UINT, Op::RayQueryGetIntersectionTypeKHR),
    intersection("rayQueryGetIntersectionTEXT", FLOAT, Op::RayQueryGetIntersectionTKHR),
    intersection("rayQueryGetIntersectionInstanceCustomIndexEXT", INT,
        Op::RayQueryGetIntersectionInstanceCustomIndexKHR),
    intersection("rayQueryGetIntersectionInstanceIdEXT", INT,
        Op::RayQueryGetIntersectionInstanceIdKHR),
    intersection("rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT", UINT,
        Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR),
    intersection("rayQueryGetIntersectionGeometryIndexEXT", INT,
        Op::RayQueryGetIntersectionGeometryIndexKHR),
    intersection("rayQueryGetIntersectionPrimitiveIndexEXT", INT,
        Op::RayQueryGetIntersectionPrimitiveIndexKHR),
    intersection("rayQueryGetIntersectionBarycentricsEXT", VEC2,
        Op::RayQueryGetIntersectionBarycentricsKHR),
    intersection("rayQueryGetIntersectionFrontFaceEXT", BOOL,
        Op::RayQueryGetIntersectionFrontFaceKHR),
    intersection("rayQueryGetIntersectionObjectRayDirectionEXT", VEC3,
        Op::RayQueryGetIntersectionObjectRayDirectionKHR),
    intersection("rayQueryGetIntersectionObjectRayOriginEXT", VEC3,
        Op::RayQueryGetIntersectionObjectRayOriginKHR),
    intersection("rayQueryGetIntersectionObjectToWorldEXT", MAT4X3,
        Op::RayQueryGetIntersectionObjectToWorldKHR),
    intersection("rayQueryGetIntersectionWorldToObjectEXT", MAT4X3,
        Op::RayQueryGetIntersectionWorldToObjectKHR),
    single("rayQueryGetIntersectionTriangleVertexPositionsEXT",
        &[QUERY, COMMITTED, CORNERS], VOID,
        op(Op::RayQueryGetIntersectionTriangleVertexPositionsKHR))
        .when(Gate::extension(&[EXT_ray_tracing_position_fetch]))
        .needs(&[needs::position_fetch(Capability::RayQueryPositionFetchKHR)]),
    single("traceNV", &[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, PAYLOAD],
        VOID, Lowering::Located(Op::TraceNV))
        .when(TRACING_NV.only(TRACERS)).needs(&[needs::RAY_PIPELINES_NV]),
    single("executeCallableNV", &[UINT, CALLABLE_DATA], VOID,
        Lowering::Located(Op::ExecuteCallableNV))
        .when(TRACING_NV.only(CALLERS)).needs(&[needs::RAY_PIPELINES_NV]),
    single("reportIntersectionNV", &[FLOAT, UINT], BOOL, op(Op::ReportIntersectionKHR))
        .when(TRACING_NV.only(Stages::of(&[Stage::Intersection]))),
    single("ignoreIntersectionNV", &[], VOID, op(Op::IgnoreIntersectionNV))
        .when(TRACING_NV.only(ANY_HIT)).needs(&[needs::RAY_PIPELINES_NV]),
    single("terminateRayNV", &[], VOID, op(Op::TerminateRayNV))
        .when(TRACING_NV.only(ANY_HIT)).needs(&[needs::RAY_PIPELINES_NV]),
    single("traceRayMotionNV",
        &[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, PAYLOAD], VOID,
        op(Op::TraceRayMotionNV))
        .when(Gate::extension(&[NV_ray_tracing_motion_blur]).only(TRACERS))
        .needs(&[needs::MOTION_BLUR]),
    micro_triangle("fetchMicroTriangleVertexPositionNV", VEC3,
        Op::FetchMicroTriangleVertexPositionNV),
    micro_triangle("fetchMicroTriangleVertexBarycentricNV", VEC2,
        Op::FetchMicroTriangleVertexBarycentricNV),
    intersection("rayQueryGetIntersectionClusterIdNV", INT, Op::RayQueryGetIntersectionClusterIdNV)
        .when(Gate::extension(&[NV_cluster_acceleration_structure])).needs(&[needs::CLUSTERS]),
    intersection("rayQueryIsSphereHitNV", BOOL, Op::RayQueryIsSphereHitNV)
        .when(SPHERES).needs(&[needs::SPHERES]),
    intersection("rayQueryGetIntersectionSpherePositionNV", VEC3,
        Op::RayQueryGetIntersectionSpherePositionNV).when(SPHERES).needs(&[needs::SPHERES]),
    intersection("rayQueryGetIntersectionSphereRadiusNV", FLOAT,
        Op::RayQueryGetIntersectionSphereRadiusNV).when(SPHERES).needs(&[needs::SPHERES]),
    intersection("rayQueryIsLSSHitNV", BOOL, Op::RayQueryIsLSSHitNV)
        .when(SPHERES).needs(&[needs::SWEPT_SPHERES]),
    intersection("rayQueryGetIntersectionLSSHitValueNV", FLOAT,
        Op::RayQueryGetIntersectionLSSHitValueNV).when(SPHERES).needs(&[needs::SWEPT_SPHERES]),
    query("rayQueryGetIntersectionLSSPositionsNV", &[QUERY, COMMITTED, SPHERE_ENDS], VOID,
        Op::RayQueryGetIntersectionLSSPositionsNV).when(SPHERES).needs(&[needs::SWEPT_SPHERES]),
    query("rayQueryGetIntersectionLSSRadiiNV", &[QUERY, COMMITTED, SPHERE_RADII], VOID,
        Op::RayQueryGetIntersectionLSSRadiiNV).when(SPHERES).needs(&[needs::SWEPT_SPHERES]),
];

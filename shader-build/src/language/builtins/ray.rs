//! Ray-tracing pipeline functions and ray queries.

use super::row::*;
use crate::language::OpaqueType;

const TRACING: Gate = Gate::extension(&[EXT_ray_tracing]);
const TRACERS: Stages = Stages::of(&[Stage::RayGeneration, Stage::ClosestHit, Stage::Miss]);
const SCENE: Parameter = exact(Type::Opaque(OpaqueType::AccelerationStructure));
const QUERY: Parameter = exact(Type::Opaque(OpaqueType::RayQuery));
const COMMITTED: Parameter = BOOL.by(Passing::Committed);
const PAYLOAD: Parameter = INT.by(Passing::Payload(Storage::RayPayload));
const CALLABLE_DATA: Parameter = INT.by(Passing::Payload(Storage::CallableData));
const MAT4X3: Parameter = exact(Type::Matrix(F32, 4, 3));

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

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    single("traceRayEXT", &[SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, PAYLOAD],
        VOID, op(Op::TraceRayKHR))
        .when(TRACING.only(TRACERS)),
    single("executeCallableEXT", &[UINT, CALLABLE_DATA], VOID, op(Op::ExecuteCallableKHR))
        .when(TRACING.only(TRACERS.or(Stages::of(&[Stage::Callable])))),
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
        &[QUERY, COMMITTED, of(Pattern::Array(&Type::Vector(F32, 3), 3)).out()], VOID,
        op(Op::RayQueryGetIntersectionTriangleVertexPositionsKHR))
        .when(Gate::extension(&[EXT_ray_tracing_position_fetch]))
        .needs(&[needs::position_fetch(Capability::RayQueryPositionFetchKHR)]),
];

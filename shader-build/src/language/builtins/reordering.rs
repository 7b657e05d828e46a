//! Hit objects and the reordering of invocations, in the common extension and in NVIDIA's.

use super::TRACERS;
use super::ray::{CORNERS, MAT4X3, PAYLOAD, QUERY, SCENE, SPHERE_ENDS, SPHERE_RADII};
use super::row::*;
use crate::language::OpaqueType;

const COMMON: Gate = Gate::extension(&[EXT_shader_invocation_reorder]).only(TRACERS);
const NVIDIA: Gate = Gate::extension(&[NV_shader_invocation_reorder]).only(TRACERS);
const SPHERES: Gate = Gate::extension(&[NV_linear_swept_spheres]).only(TRACERS);
const GENERATION: Stages = Stages::of(&[Stage::RayGeneration]);

const HIT: Parameter = exact(Type::Opaque(OpaqueType::HitObject));
const HIT_NV: Parameter = exact(Type::Opaque(OpaqueType::HitObjectNV));
const ATTRIBUTES: Parameter = INT.by(Passing::Payload(Storage::HitObjectAttribute));
const ATTRIBUTES_NV: Parameter = INT.by(Passing::Payload(Storage::HitObjectAttributeNV));

const fn ext(name: &'static str, parameters: &'static [Parameter], with: Op) -> BuiltInFunction {
    single(name, parameters, VOID, op(with)).when(COMMON)
}

const fn nv(name: &'static str, parameters: &'static [Parameter], with: Op) -> BuiltInFunction {
    single(name, parameters, VOID, op(with)).when(NVIDIA)
}

impl BuiltInFunction {
    const fn gives(self, result: Parameter) -> Self {
        Self { result: result.pattern, ..self }.highp()
    }

    /// Only a ray generation shader can do that.
    const fn reorders(self) -> Self {
        self.when(self.gate.only(GENERATION))
    }
}

const fn hinted(name: &'static str, parameters: &'static [Parameter], with: Op) -> BuiltInFunction {
    single(name, parameters, VOID, Lowering::Hinted(with)).when(COMMON).reorders()
}

/// The parameters of a function that traces a ray into a hit object, and then those given.
macro_rules! ray {
    ($hit:ident, $($rest:ident),*) => {
        &[$hit, SCENE, UINT, UINT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, $($rest),*]
    };
}

/// The rows of the questions that both extensions have, and then the other rows.
macro_rules! rows {
    ($($name:literal $result:ident $ext:ident $nv:ident,)*; $($row:expr,)*) => {
        &[
            $(ext(concat!("hitObject", $name, "EXT"), &[HIT], Op::$ext).gives($result),)*
            $(nv(concat!("hitObject", $name, "NV"), &[HIT_NV], Op::$nv).gives($result),)*
            $($row,)*
        ]
    };
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = rows![
    "RecordEmpty" VOID HitObjectRecordEmptyEXT HitObjectRecordEmptyNV,
    "IsEmpty" BOOL HitObjectIsEmptyEXT HitObjectIsEmptyNV,
    "IsHit" BOOL HitObjectIsHitEXT HitObjectIsHitNV,
    "IsMiss" BOOL HitObjectIsMissEXT HitObjectIsMissNV,
    "GetRayTMin" FLOAT HitObjectGetRayTMinEXT HitObjectGetRayTMinNV,
    "GetRayTMax" FLOAT HitObjectGetRayTMaxEXT HitObjectGetRayTMaxNV,
    "GetCurrentTime" FLOAT HitObjectGetCurrentTimeEXT HitObjectGetCurrentTimeNV,
    "GetWorldRayOrigin" VEC3 HitObjectGetWorldRayOriginEXT HitObjectGetWorldRayOriginNV,
    "GetWorldRayDirection" VEC3 HitObjectGetWorldRayDirectionEXT HitObjectGetWorldRayDirectionNV,
    "GetObjectRayOrigin" VEC3 HitObjectGetObjectRayOriginEXT HitObjectGetObjectRayOriginNV,
    "GetObjectRayDirection" VEC3 HitObjectGetObjectRayDirectionEXT HitObjectGetObjectRayDirectionNV,
    "GetObjectToWorld" MAT4X3 HitObjectGetObjectToWorldEXT HitObjectGetObjectToWorldNV,
    "GetWorldToObject" MAT4X3 HitObjectGetWorldToObjectEXT HitObjectGetWorldToObjectNV,
    "GetInstanceId" INT HitObjectGetInstanceIdEXT HitObjectGetInstanceIdNV,
    "GetInstanceCustomIndex" INT
        HitObjectGetInstanceCustomIndexEXT HitObjectGetInstanceCustomIndexNV,
    "GetGeometryIndex" INT HitObjectGetGeometryIndexEXT HitObjectGetGeometryIndexNV,
    "GetPrimitiveIndex" INT HitObjectGetPrimitiveIndexEXT HitObjectGetPrimitiveIndexNV,
    "GetHitKind" UINT HitObjectGetHitKindEXT HitObjectGetHitKindNV,
    "GetShaderBindingTableRecordIndex" UINT
        HitObjectGetShaderBindingTableRecordIndexEXT HitObjectGetShaderBindingTableRecordIndexNV,
    "GetShaderRecordBufferHandle" UVEC2
        HitObjectGetShaderRecordBufferHandleEXT HitObjectGetShaderRecordBufferHandleNV,
    ;
    ext("hitObjectTraceRayEXT", ray![HIT, PAYLOAD], Op::HitObjectTraceRayEXT),
    ext("hitObjectTraceRayMotionEXT", ray![HIT, FLOAT, PAYLOAD], Op::HitObjectTraceRayMotionEXT),
    ext("hitObjectRecordFromQueryEXT", &[HIT, QUERY, UINT, ATTRIBUTES, UINT],
        Op::HitObjectRecordFromQueryEXT).optional(1),
    ext("hitObjectRecordMissEXT", &[HIT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT],
        Op::HitObjectRecordMissEXT),
    ext("hitObjectRecordMissMotionEXT", &[HIT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT],
        Op::HitObjectRecordMissMotionEXT),
    ext("hitObjectExecuteShaderEXT", &[HIT, PAYLOAD], Op::HitObjectExecuteShaderEXT),
    ext("hitObjectGetAttributesEXT", &[HIT, ATTRIBUTES], Op::HitObjectGetAttributesEXT),
    ext("hitObjectGetRayFlagsEXT", &[HIT], Op::HitObjectGetRayFlagsEXT).gives(UINT),
    ext("hitObjectGetIntersectionTriangleVertexPositionsEXT", &[HIT, CORNERS],
        Op::HitObjectGetIntersectionTriangleVertexPositionsEXT),
    ext("hitObjectSetShaderBindingTableRecordIndexEXT", &[HIT, UINT],
        Op::HitObjectSetShaderBindingTableRecordIndexEXT),
    ext("reorderThreadEXT", &[UINT, UINT], Op::ReorderThreadWithHintEXT).reorders()
        .needs(&[needs::REORDER]),
    ext("reorderThreadEXT", &[HIT, UINT, UINT], Op::ReorderThreadWithHitObjectEXT).optional(2)
        .reorders(),
    ext("hitObjectReorderExecuteEXT", &[HIT, PAYLOAD], Op::HitObjectReorderExecuteShaderEXT)
        .reorders(),
    hinted("hitObjectReorderExecuteEXT", &[HIT, UINT, UINT, PAYLOAD],
        Op::HitObjectReorderExecuteShaderEXT),
    ext("hitObjectTraceReorderExecuteEXT", ray![HIT, PAYLOAD], Op::HitObjectTraceReorderExecuteEXT)
        .reorders(),
    hinted("hitObjectTraceReorderExecuteEXT", ray![HIT, UINT, UINT, PAYLOAD],
        Op::HitObjectTraceReorderExecuteEXT),
    ext("hitObjectTraceMotionReorderExecuteEXT", ray![HIT, FLOAT, PAYLOAD],
        Op::HitObjectTraceMotionReorderExecuteEXT).reorders(),
    hinted("hitObjectTraceMotionReorderExecuteEXT", ray![HIT, FLOAT, UINT, UINT, PAYLOAD],
        Op::HitObjectTraceMotionReorderExecuteEXT),

    nv("hitObjectTraceRayNV", ray![HIT_NV, PAYLOAD], Op::HitObjectTraceRayNV),
    nv("hitObjectTraceRayMotionNV", ray![HIT_NV, FLOAT, PAYLOAD], Op::HitObjectTraceRayMotionNV),
    nv("hitObjectRecordHitNV",
        &[HIT_NV, SCENE, INT, INT, INT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, ATTRIBUTES_NV],
        Op::HitObjectRecordHitNV),
    nv("hitObjectRecordHitMotionNV",
        &[HIT_NV, SCENE, INT, INT, INT, UINT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT,
            ATTRIBUTES_NV],
        Op::HitObjectRecordHitMotionNV),
    nv("hitObjectRecordHitWithIndexNV",
        &[HIT_NV, SCENE, INT, INT, INT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, ATTRIBUTES_NV],
        Op::HitObjectRecordHitWithIndexNV),
    nv("hitObjectRecordHitWithIndexMotionNV",
        &[HIT_NV, SCENE, INT, INT, INT, UINT, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT, ATTRIBUTES_NV],
        Op::HitObjectRecordHitWithIndexMotionNV),
    nv("hitObjectRecordMissNV", &[HIT_NV, UINT, VEC3, FLOAT, VEC3, FLOAT],
        Op::HitObjectRecordMissNV),
    nv("hitObjectRecordMissMotionNV", &[HIT_NV, UINT, VEC3, FLOAT, VEC3, FLOAT, FLOAT],
        Op::HitObjectRecordMissMotionNV),
    nv("hitObjectExecuteShaderNV", &[HIT_NV, PAYLOAD], Op::HitObjectExecuteShaderNV),
    nv("hitObjectGetAttributesNV", &[HIT_NV, ATTRIBUTES_NV], Op::HitObjectGetAttributesNV),
    nv("reorderThreadNV", &[UINT, UINT], Op::ReorderThreadWithHintNV).reorders()
        .needs(&[needs::REORDER_NV]),
    nv("reorderThreadNV", &[HIT_NV, UINT, UINT], Op::ReorderThreadWithHitObjectNV).optional(2)
        .reorders(),
    nv("hitObjectGetClusterIdNV", &[HIT_NV], Op::HitObjectGetClusterIdNV).gives(INT)
        .when(Gate::extension(&[NV_cluster_acceleration_structure]).only(TRACERS))
        .needs(&[needs::CLUSTERS]),
    nv("hitObjectIsSphereHitNV", &[HIT_NV], Op::HitObjectIsSphereHitNV).gives(BOOL)
        .when(SPHERES).needs(&[needs::SPHERES]),
    nv("hitObjectGetSpherePositionNV", &[HIT_NV], Op::HitObjectGetSpherePositionNV).gives(VEC3)
        .when(SPHERES).needs(&[needs::SPHERES]),
    nv("hitObjectGetSphereRadiusNV", &[HIT_NV], Op::HitObjectGetSphereRadiusNV).gives(FLOAT)
        .when(SPHERES).needs(&[needs::SPHERES]),
    nv("hitObjectIsLSSHitNV", &[HIT_NV], Op::HitObjectIsLSSHitNV).gives(BOOL)
        .when(SPHERES).needs(&[needs::SWEPT_SPHERES]),
    nv("hitObjectGetLSSPositionsNV", &[HIT_NV, SPHERE_ENDS], Op::HitObjectGetLSSPositionsNV)
        .when(SPHERES).needs(&[needs::SWEPT_SPHERES]),
    nv("hitObjectGetLSSRadiiNV", &[HIT_NV, SPHERE_RADII], Op::HitObjectGetLSSRadiiNV)
        .when(SPHERES).needs(&[needs::SWEPT_SPHERES]),
];

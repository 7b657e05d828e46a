//! The built-in blocks, and the variables that are members in some stages and stand alone in others.

use super::row::*;

pub(crate) struct BuiltInBlock {
    pub name: &'static str,
    /// A block that has an instance name is an array.
    pub instance: Option<&'static str>,
    pub storage: Storage,
    pub stages: Stages,
    pub gate: Gate,
    pub members: &'static [BuiltInVariable],
}

pub(super) const fn viewport_mask(stages: Stages) -> BuiltInVariable {
    output("gl_ViewportMask", INT, BuiltIn::ViewportMaskNV, stages)
        .implicit_array(Elements::Viewports)
        .with(&[NV_viewport_array2])
        .needs(&[needs::VIEWPORT_MASKS])
}

pub(super) const fn secondary_position(stages: Stages) -> BuiltInVariable {
    output("gl_SecondaryPositionNV", VEC4, BuiltIn::SecondaryPositionNV, stages)
        .with(&[NV_stereo_view_rendering])
        .needs(&[needs::STEREO_VIEWS])
}

pub(super) const fn secondary_mask(stages: Stages) -> BuiltInVariable {
    output("gl_SecondaryViewportMaskNV", INT, BuiltIn::SecondaryViewportMaskNV, stages)
        .implicit_array(Elements::Viewports)
        .with(&[NV_stereo_view_rendering])
        .needs(&[needs::STEREO_VIEWS])
}

pub(super) const fn each_view(row: BuiltInVariable) -> BuiltInVariable {
    row.implicit_array(Elements::Viewports).with(&[NVX_multiview_per_view_attributes]).needs(VIEWS)
}

pub(super) const fn position_per_view(stages: Stages) -> BuiltInVariable {
    each_view(output("gl_PositionPerViewNV", VEC4, BuiltIn::PositionPerViewNV, stages))
}

pub(super) const fn mask_per_view(stages: Stages) -> BuiltInVariable {
    each_view(output("gl_ViewportMaskPerViewNV", INT, BuiltIn::ViewportMaskPerViewNV, stages))
}

pub(super) const fn shading_rate(variable: BuiltInVariable) -> BuiltInVariable {
    variable.with(&[EXT_fragment_shading_rate]).needs(&[FRAGMENT_SHADING_RATE])
}

pub(super) const fn clip_distance(variable: BuiltInVariable) -> BuiltInVariable {
    let gate = Gate::desktop(130).or(&[EXT_clip_cull_distance]);
    variable.implicit_array(Elements::Distances).when(gate).needs(&[CLIP_DISTANCE])
}

pub(super) const fn cull_distance(variable: BuiltInVariable) -> BuiltInVariable {
    let gate = Gate::desktop(450).or(&[ARB_cull_distance, EXT_clip_cull_distance]);
    variable.implicit_array(Elements::Distances).when(gate).needs(&[CULL_DISTANCE])
}

const FRAGMENT_SHADING_RATE: Need =
    capability(Capability::FragmentShadingRateKHR).of("SPV_KHR_fragment_shading_rate");
const CLIP_DISTANCE: Need = capability(Capability::ClipDistance);
const CULL_DISTANCE: Need = capability(Capability::CullDistance);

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

/// What `gl_in` has. Elsewhere the vendors' additions are variables of their own.
#[rustfmt::skip]
const EACH_INPUT: &[BuiltInVariable] = &[
    PER_VERTEX[0], PER_VERTEX[2], PER_VERTEX[3], PER_VERTEX[4], PER_VERTEX[5],
    secondary_position(ALL).optional(),
    position_per_view(ALL).optional(),
];

/// What a control shader's `gl_out` has.
#[rustfmt::skip]
const EACH_OUTPUT: &[BuiltInVariable] = &[
    PER_VERTEX[0], PER_VERTEX[3], PER_VERTEX[4], PER_VERTEX[5],
    viewport_mask(ALL).optional(),
    secondary_position(ALL).optional(),
    secondary_mask(ALL).optional(),
    position_per_view(ALL).optional(),
    mask_per_view(ALL).optional(),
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

const fn per_view(name: &'static str, ty: Type, built_in: BuiltIn) -> BuiltInVariable {
    output(name, ty, built_in, MESH).is(Keyword::PerView).optional()
}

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
    viewport_mask(MESH).when(MESHES_NV).is(Keyword::PerPrimitive),
    per_view("gl_LayerPerViewNV", INT, BuiltIn::LayerPerViewNV).is(Keyword::PerPrimitive),
    per_view("gl_ViewportMaskPerViewNV", INT, BuiltIn::ViewportMaskPerViewNV)
        .is(Keyword::PerPrimitive).implicit_array(Elements::Viewports).needs(VIEWS),
];

pub(crate) static BLOCKS: &[BuiltInBlock] = &[
    block("gl_PerVertex", None, Storage::Output, LAST_BEFORE_FRAGMENTS, PER_VERTEX),
    block("gl_PerVertex", Some("gl_in"), Storage::Input, TESSELLATION.or(GEOMETRY), EACH_INPUT),
    block("gl_PerVertex", Some("gl_out"), Storage::Output, CONTROL, EACH_OUTPUT),
    mesh_block("gl_MeshPerVertexEXT", "gl_MeshVerticesEXT", MESHES, PER_VERTEX),
    mesh_block("gl_MeshPerPrimitiveEXT", "gl_MeshPrimitivesEXT", MESHES, PER_PRIMITIVE),
    mesh_block("gl_MeshPerVertexNV", "gl_MeshVerticesNV", MESHES_NV, PER_VERTEX_NV),
    mesh_block("gl_MeshPerPrimitiveNV", "gl_MeshPrimitivesNV", MESHES_NV, PER_PRIMITIVE_NV),
];

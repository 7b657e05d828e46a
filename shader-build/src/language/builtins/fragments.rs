//! What a fragment shader can ask beyond sampling: the contents of its tile, and the footprint of a
//! lookup.

use super::FRAGMENT;
use super::row::*;
use super::texture::{CLAMP, Form, GRAD, LOD, MIN_LOD};
use crate::language::{Dim, Image};

const TILES: Gate = Gate::extension(&[EXT_shader_tile_image]).only(FRAGMENT);

const fn image(class: ImageClass, scalar: Scalar, dim: Dim) -> Parameter {
    let image = Image { class, scalar, dim, arrayed: false, multisampled: false, shadow: false };
    exact(Type::Image(image))
}

const fn attachment(scalar: Scalar) -> Parameter {
    image(ImageClass::Tile, scalar, Dim::D2)
}

const fn color(parameters: &'static [Parameter], scalar: Scalar) -> BuiltInFunction {
    single("colorAttachmentReadEXT", parameters, vector(scalar, 4), op(Op::ColorAttachmentReadEXT))
        .optional(1)
        .when(TILES)
}

const FLAT: Parameter = image(ImageClass::Combined, F32, Dim::D2);
const SOLID: Parameter = image(ImageClass::Combined, F32, Dim::D3);
const FOUND: Parameter = of(Pattern::Any(Kind::Struct)).out();
const FOOTPRINTS: Need =
    capability(Capability::ImageFootprintNV).of("SPV_NV_shader_image_footprint");

/// A form with no level of detail of its own ends with an optional bias.
const fn footprint(
    name: &'static str,
    words: u16,
    parameters: &'static [Parameter],
) -> BuiltInFunction {
    let is_implicit = words & (LOD | GRAD) == 0;
    let stages = if is_implicit { FRAGMENT } else { Stages::ALL };
    single(name, parameters, BOOL, Lowering::Footprint(Form(words)))
        .optional(is_implicit as u8)
        .when(Gate::extension(&[NV_shader_texture_footprint]).only(stages))
        .needs(if words & CLAMP == 0 { &[FOOTPRINTS] } else { &[FOOTPRINTS, MIN_LOD] })
}

#[rustfmt::skip]
pub(super) const ROWS: &[BuiltInFunction] = &[
    color(&[attachment(F32), INT], F32),
    color(&[attachment(I32), INT], I32),
    color(&[attachment(U32), INT], U32),
    single("depthAttachmentReadEXT", &[INT], FLOAT, op(Op::DepthAttachmentReadEXT)).optional(1)
        .highp().when(TILES).needs(&[needs::tile_images(Capability::TileImageDepthReadAccessEXT)]),
    single("stencilAttachmentReadEXT", &[INT], UINT, op(Op::StencilAttachmentReadEXT)).optional(1)
        .when(TILES).needs(&[needs::tile_images(Capability::TileImageStencilReadAccessEXT)]),

    footprint("textureFootprintNV", 0, &[FLAT, VEC2, INT, BOOL, FOUND, FLOAT]),
    footprint("textureFootprintNV", 0, &[SOLID, VEC3, INT, BOOL, FOUND, FLOAT]),
    footprint("textureFootprintClampNV", CLAMP, &[FLAT, VEC2, FLOAT, INT, BOOL, FOUND, FLOAT]),
    footprint("textureFootprintClampNV", CLAMP, &[SOLID, VEC3, FLOAT, INT, BOOL, FOUND, FLOAT]),
    footprint("textureFootprintLodNV", LOD, &[FLAT, VEC2, FLOAT, INT, BOOL, FOUND]),
    footprint("textureFootprintLodNV", LOD, &[SOLID, VEC3, FLOAT, INT, BOOL, FOUND]),
    footprint("textureFootprintGradNV", GRAD, &[FLAT, VEC2, VEC2, VEC2, INT, BOOL, FOUND]),
    footprint("textureFootprintGradClampNV", GRAD | CLAMP,
        &[FLAT, VEC2, VEC2, VEC2, FLOAT, INT, BOOL, FOUND]),
];

//! The attachments of `EXT_shader_tile_image`, through which a fragment reads its own pixel.

use crate::check::context::Context;
use crate::check::log::{Checked, Log};
use crate::ir::{Image, ImageClass, Length, Module, Storage, Type, Variable};
use crate::source::diagnostic::Report;

/// `gl_MaxDrawBuffers`
const MAX_ATTACHMENTS: u32 = 8;

/// For a variable that is a `tileImageEXT` or an attachment.
pub(crate) fn check_tile_image(cx: &mut Context, variable: &Variable) -> Checked {
    let Variable { ty, span, storage, .. } = *variable;
    let types = &cx.module.types;
    let is_both = storage == Storage::TileImage
        && matches!(types.innermost(ty), Type::Image(Image { class: ImageClass::Tile, .. }));
    let is_plain =
        types.depth(ty) <= 1 && matches!(types.length(ty), None | Some(Length::Fixed(_)));
    let end = variable.qualifiers.location.map(|it| it.saturating_add(types.locations(ty)));
    cx.refuse(!is_both, span, "an attachment must be `tileImageEXT`, and nothing else can be")?;
    cx.refuse(!is_plain, span, "an array of attachments needs one fixed size")?;
    cx.refuse(end.is_none(), span, "an attachment needs `layout(location = N)`")?;
    cx.refuse(end > Some(MAX_ATTACHMENTS), span, "this reaches past `gl_MaxDrawBuffers`")
}

/// Holds each attachment against the other variables. The outputs must have their locations.
pub(super) fn check_against_others(module: &Module, log: &mut Log) -> Checked {
    let types = &module.types;
    let globals = || module.globals.iter().map(|&id| &module[id]);
    let locations = |it: &Variable| {
        let first = it.qualifiers.location?;
        Some(first..first + types.locations(it.ty))
    };
    for own in globals().filter(|it| it.storage == Storage::TileImage) {
        let (Type::Image(image), Some(taken)) = (types.innermost(own.ty), locations(own)) else {
            unreachable!("its declaration has been checked");
        };
        for other in globals().filter(|&it| !std::ptr::eq(it, own)) {
            let overlaps =
                locations(other).is_some_and(|it| it.start < taken.end && taken.start < it.end);
            let message = match (other.storage, types.innermost(other.ty)) {
                (_, Type::Image(Image { class: ImageClass::Subpass, .. })) => {
                    "a shader cannot have both attachments and subpass inputs"
                }
                (Storage::TileImage, _) if overlaps => "two attachments have one location",
                (Storage::Output, Type::Vector(scalar, _))
                    if overlaps && scalar.widened() != image.scalar =>
                {
                    "this attachment and the output at its location differ in their component type"
                }
                _ => continue,
            };
            let report = Report::error(own.span, message);
            return Err(log.report(report.related(other.span, "the other is here")));
        }
    }
    Ok(())
}

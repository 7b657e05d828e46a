//! The rules on the arguments of texture and image functions.

use crate::check::context::Context;
use crate::check::flow::Flow;
use crate::check::log::Checked;
use crate::ir::{Expr, ExprId, Member, Precision, Qualifiers, Scalar};
use crate::language::Extension::{EXT_texture_offset_non_const, NV_shader_texture_footprint};
use crate::language::builtins::WORKGROUP;
use crate::language::builtins::texture::{self, DYNAMIC_GATHER, Form, Role};
use crate::language::{Gate, Keyword, Stage, Type};
use crate::source::diagnostic::Span;
use crate::syntax::ast::Name;

pub(super) fn check_texture(
    cx: &mut Context,
    flow: &mut Flow,
    form: Form,
    arguments: &[ExprId],
    span: Span,
) -> Checked {
    // A sampler and a coordinate alone break no rule.
    if arguments.len() < 3 {
        return Ok(());
    }
    let Type::Image(image) = cx.module[arguments[0]].ty else {
        unreachable!("the first argument of a texture function is its image")
    };
    for (role, &argument) in form.roles(image).into_iter().zip(&arguments[1..]) {
        let at = cx.module[argument].span;
        let is_gather = form.has(texture::GATHER);
        match (role, cx.module.value(argument)) {
            (Role::Bias, _) => flow.note_derivative_if_reached(span),
            (Role::Offset, None) => {
                let gate = if form.has(texture::PATTERNED) {
                    Gate::ALWAYS
                } else if is_gather {
                    DYNAMIC_GATHER
                } else {
                    Gate::extension(&[EXT_texture_offset_non_const])
                };
                cx.require(&gate, at, |_| "a texel offset that is no constant".into())?;
            }
            (Role::Offset, Some(offsets)) if !is_gather => {
                let is_in_range = offsets.iter().all(|&offset| (-8..=7).contains(&(offset as i64)));
                cx.refuse(!is_in_range, at, "a texel offset must be from -8 to 7")?;
            }
            (Role::Component, Some(&[component])) => {
                cx.refuse(component > 3, at, "the component must be from 0 to 3")?
            }
            _ => {}
        }
    }
    let lacks_derivatives =
        cx.dialect.stage != Stage::Fragment && form.has(texture::CLAMP) && !form.has(texture::GRAD);
    let message = "outside fragment shaders the level of detail can be clamped only with gradients";
    match WORKGROUP.has(cx.dialect.stage) {
        true => flow.refuse_if_reached(&mut cx.log, lacks_derivatives, span, message),
        false => cx.refuse(lacks_derivatives, span, message),
    }
}

/// The type of a footprint in two or three dimensions, if the name is that of one.
pub(crate) fn footprint_named(cx: &mut Context, name: Name) -> Checked<Option<Type>> {
    let size = match cx.text(name.symbol) {
        "gl_TextureFootprint2DNV" => 2,
        "gl_TextureFootprint3DNV" => 3,
        _ => return Ok(None),
    };
    let gate = Gate::extension(&[NV_shader_texture_footprint]);
    cx.require(&gate, name.span, |module| module.quoted(name.symbol))?;
    let module = &mut cx.module;
    Ok(Some(*cx.footprints[usize::from(size) - 2].get_or_insert_with(|| {
        let members =
            [("anchor", size), ("offset", size), ("mask", 2), ("lod", 1), ("granularity", 1)];
        let members = members.map(|(member, size)| Member {
            name: module.names.intern(member),
            span: name.span,
            ty: Type::Vector(Scalar::U32, size),
            qualifiers: Qualifiers { precision: Precision::High, ..Qualifiers::default() },
        });
        let id = module.types.add_struct(Some(name.symbol), name.span, None);
        module.types.set_members(id, members.into());
        Type::Struct(id)
    })))
}

pub(super) fn check_footprint(cx: &mut Context, arguments: &[ExprId], span: Span) -> Checked {
    let axes = cx.module.types.part_count(cx.module[arguments[1]].ty);
    let wanted = cx.footprints[axes as usize - 2];
    if arguments.iter().any(|&it| Some(cx.module[it].ty) == wanted) {
        return Ok(());
    }
    cx.fail(span, format!("the footprint must be a `gl_TextureFootprint{axes}DNV`"))
}

pub(super) fn check_image_readable(cx: &mut Context, image: ExprId) -> Checked {
    let Expr { keywords, span, .. } = cx.module[image];
    cx.refuse(keywords.has(Keyword::WriteOnly), span, "the image is `writeonly` and cannot be read")
}

pub(super) fn check_image_writable(cx: &mut Context, image: ExprId) -> Checked {
    let Expr { keywords, span, .. } = cx.module[image];
    let message = "the image is `readonly` and cannot be written";
    cx.refuse(keywords.has(Keyword::ReadOnly), span, message)
}

//! Precision qualifiers and their defaults.

use crate::check::context::Context;
use crate::check::log::Checked;
use crate::check::scope::Scopes;
use crate::ir::Module;
use crate::language::{Dim, Image, ImageClass, Precision, Scalar, Stage, Type};
use crate::source::diagnostic::Span;

/// Whether it is one of the few textures that have a default precision in GLSL ES.
fn is_basic(image: Image) -> bool {
    let is_sampled = matches!(image.class, ImageClass::Combined | ImageClass::Texture);
    let is_plain = !image.arrayed && !image.multisampled && !image.shadow;
    is_sampled
        && is_plain
        && image.scalar == Scalar::F32
        && matches!(image.dim, Dim::D2 | Dim::Cube)
}

/// The type whose `precision` statement covers `ty`, if precision applies to it.
fn precision_key(module: &Module, ty: Type) -> Option<Type> {
    match module.types.innermost(ty) {
        Type::Vector(Scalar::F32, _) | Type::Matrix(Scalar::F32, ..) => Some(Type::FLOAT),
        Type::Vector(Scalar::I32 | Scalar::U32, _) => Some(Type::INT),
        opaque @ (Type::Image(_) | Type::Sampler { .. }) => Some(opaque),
        _ => None,
    }
}

/// The precision of a declaration: the one written, or else the default in force.
pub(super) fn precision_of(
    cx: &mut Context,
    scopes: &mut Scopes,
    ty: Type,
    written: Precision,
    span: Span,
) -> Checked<Precision> {
    let is_written = !matches!(written, Precision::None);
    if !is_written && !cx.dialect.version.es && scopes.precisions.is_empty() {
        return Ok(Precision::High);
    }
    let Some(key) = precision_key(&cx.module, ty) else {
        let is_sized =
            cx.module.types.innermost(ty).scalar().is_some_and(|scalar| scalar != Scalar::Bool);
        return match is_written && !is_sized {
            true => cx.fail(span, format!("{} cannot have a precision qualifier", cx.shown(ty))),
            false => Ok(Precision::High),
        };
    };
    let default = scopes.precisions.iter().rev().find(|entry| entry.0 == key).map(|entry| entry.1);
    let is_fragment = cx.dialect.stage == Stage::Fragment;
    match (default, key) {
        _ if is_written => Ok(written),
        (Some(default), _) => Ok(default),
        _ if !cx.dialect.version.es => Ok(Precision::High),
        (_, Type::FLOAT | Type::INT) if !is_fragment => Ok(Precision::High),
        (_, Type::INT) => Ok(Precision::Medium),
        (_, Type::Image(image)) if is_basic(image) => Ok(Precision::Low),
        _ => {
            let name = cx.module.describe(key);
            scopes.precisions.push((key, Precision::High));
            cx.log.miss(
                span,
                format!("`{name}` has no default precision: add `precision highp {name};`"),
            )
        }
    }
}

/// `precision mediump float;`
pub(super) fn set_default_precision(
    cx: &mut Context,
    scopes: &mut Scopes,
    precision: Precision,
    ty: Type,
    span: Span,
) -> Checked {
    let message = "a default precision can be set only for `float`, `int` and opaque types";
    cx.refuse(precision_key(&cx.module, ty) != Some(ty), span, message)?;
    scopes.precisions.push((ty, precision));
    Ok(())
}

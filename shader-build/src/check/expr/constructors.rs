//! Constructors.

use super::coercion::{coerce, convert};
use super::places::rvalue;
use super::swizzles::add_swizzle;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::check::types::{array_of, check_aggregate_use, sized_like};
use crate::ir::{Array, Expr, ExprId, ExprKind, Length};
use crate::language::Extension::{
    EXT_buffer_reference_uvec2, EXT_cooperative_matrix_maintenance1, NV_cooperative_matrix2,
};
use crate::language::{CooperativeId, Dialect, Gate, Image, ImageClass, Scalar, Type};
use crate::source::diagnostic::{Report, Span};

/// What fits in one instruction beside its opcode, type and id.
const MAX_CONSTITUENTS: usize = 65_532;
const UVEC2: Type = Type::Vector(Scalar::U32, 2);

pub(crate) fn constructor(
    cx: &mut Context,
    ty: Type,
    arguments: Vec<ExprId>,
    span: Span,
) -> Checked<ExprId> {
    let Some(&first) = arguments.first() else {
        return cx.fail(span, format!("the constructor of {} needs arguments", cx.shown(ty)));
    };
    let from = cx.module[first].ty;
    if let Some(to) = ty.scalar() {
        for &argument in &arguments {
            check_encodings(cx, argument, to)?;
        }
    }
    match (ty, from, arguments.len()) {
        (Type::UINT64 | UVEC2 | Type::Reference(_), Type::Reference(_), 1)
        | (Type::Reference(_), Type::UINT64 | UVEC2, 1) => {
            if ty == UVEC2 || from == UVEC2 {
                cx.require(&Gate::extension(&[EXT_buffer_reference_uvec2]), span, |_| {
                    "a reference as a `uvec2`".into()
                })?;
            }
            let converted = convert(cx, first, ty);
            Ok(rvalue(cx, converted))
        }
        (Type::Opaque(opaque), Type::UINT64 | UVEC2, 1) if opaque.conversion().is_some() => {
            Ok(convert(cx, first, ty))
        }
        (Type::Long(_, to), Type::Long(scalar, shape), 1)
            if cx.module.types.long(to) == cx.module.types.long(shape) =>
        {
            // The components change first, and then whether the vector is cooperative.
            let own = ty.scalar().unwrap_or(scalar);
            let converted = convert(cx, first, from.with_scalar(own));
            let converted = convert(cx, converted, ty);
            Ok(rvalue(cx, converted))
        }
        (Type::Vector(..) | Type::Matrix(..) | Type::Long(..), ..) => {
            numeric(cx, ty, arguments, span)
        }
        (Type::Array(_) | Type::Struct(_), ..) => aggregate(cx, ty, arguments, span),
        (Type::Cooperative(scalar, _), Type::Vector(_, 1), 1) => {
            let component = convert(cx, first, Type::Vector(scalar, 1));
            Ok(cx.construct(ty, &[component], span))
        }
        (Type::Cooperative(_, to), Type::Cooperative(_, shape), 1)
            if matrix_converts(cx, shape, to) =>
        {
            let converted = convert(cx, first, ty);
            Ok(rvalue(cx, converted))
        }
        (Type::Image(image @ Image { class: ImageClass::Combined, .. }), ..) => {
            combine(cx, image, &arguments, span)
        }
        (Type::Image(Image { class: ImageClass::Texture, .. }), Type::Image(_), _) => {
            let report = Report::error(
                span,
                format!("in Vulkan {} is a type, not a function", cx.shown(ty)),
            );
            Err(cx.report(report.help("use `texture`")))
        }
        _ => cx.fail(span, format!("{} cannot be constructed from these arguments", cx.shown(ty))),
    }
}

/// Whether a cooperative matrix of one shape can be made from one of another: the same, or one
/// of the same scope and size where either is an accumulator.
pub(crate) fn matrix_converts(cx: &Context, from: CooperativeId, to: CooperativeId) -> bool {
    let [source, target] = [from, to].map(|shape| cx.module.types.cooperative(shape));
    let is_operand = |shape: [Length; 4]| matches!(shape[3], Length::Fixed(0 | 1));
    let may_change = match is_operand(source) {
        true => cx.dialect.has(EXT_cooperative_matrix_maintenance1) && !is_operand(target),
        false => changes_uses(&cx.dialect),
    };
    from == to || may_change && source[..3] == target[..3] && !from.is_vendors && !to.is_vendors
}

/// Whether the shader has one of the extensions that let matrices change their use, and built-in
/// functions take functions.
pub(crate) fn changes_uses(dialect: &Dialect) -> bool {
    dialect.has(NV_cooperative_matrix2) || dialect.has(EXT_cooperative_matrix_maintenance1)
}

/// Refuses the conversions that SPIR-V lacks for small floats.
fn check_encodings(cx: &mut Context, argument: ExprId, to: Scalar) -> Checked {
    let Expr { ty, span, .. } = cx.module[argument];
    let Some(from) =
        ty.scalar().filter(|&from| (from.is_encoded() || to.is_encoded()) && from != to)
    else {
        return Ok(());
    };
    let is_microscaling = |it: Scalar| it.encoding().is_some_and(|row| row.is_microscaling());
    let is_missing = from == Scalar::Bool
        || to == Scalar::Bool
        || !cx.module[argument].is_constant()
            && (is_microscaling(to) || is_microscaling(from) && !to.is_float());
    if is_missing {
        return cx.fail(
            span,
            format!("this {} cannot be converted to `{}`", cx.shown(ty), to.spelling().0),
        );
    }
    Ok(())
}

fn combine(cx: &mut Context, image: Image, arguments: &[ExprId], span: Span) -> Checked<ExprId> {
    let texture = Type::Image(Image { class: ImageClass::Texture, shadow: false, ..image });
    match *arguments {
        [first, second]
            if cx.module[first].ty == texture
                && matches!(cx.module[second].ty, Type::Sampler { .. }) =>
        {
            Ok(cx.node(ExprKind::Combine(first, second), Type::Image(image), span))
        }
        _ => cx.fail(
            span,
            format!(
                "{} is constructed from a {} and a `sampler`",
                cx.shown(Type::Image(image)),
                cx.shown(texture)
            ),
        ),
    }
}

fn numeric(cx: &mut Context, ty: Type, mut arguments: Vec<ExprId>, span: Span) -> Checked<ExprId> {
    let needed = match ty {
        Type::Long(_, id) => cx.module.types.long(id).default(),
        _ => cx.module.types.components(ty),
    };
    let mut given = 0;
    let is_alone = arguments.len() == 1;
    for &argument in &arguments {
        let Expr { ty: from, span: at, .. } = cx.module[argument];
        match (ty, from) {
            (Type::Matrix(..), Type::Matrix(..)) if !is_alone => {
                return cx.fail(at, "a matrix made from a matrix takes no other argument");
            }
            _ if cx.module.types.is_replicated(from) => {
                let message = "a vector of a specialized length can be converted only as a whole";
                return cx.fail(at, message);
            }
            (_, Type::Vector(..) | Type::Matrix(..) | Type::Long(..)) if given >= needed => {
                return cx
                    .fail(at, format!("{} is already full before this argument", cx.shown(ty)));
            }
            (_, Type::Vector(..) | Type::Matrix(..) | Type::Long(..)) => {
                given += cx.module.types.components(from)
            }
            _ => {
                let message =
                    format!("{} cannot be constructed from {}", cx.shown(ty), cx.shown(from));
                return cx.fail(at, message);
            }
        }
    }
    let first = cx.module[arguments[0]].ty;
    if given < needed
        && !(is_alone && first.is_scalar())
        && !matches!((ty, first), (Type::Matrix(..), Type::Matrix(..)))
    {
        let message =
            format!("{} needs {needed} components, but the arguments have {given}", cx.shown(ty));
        return cx.fail(span, message);
    }
    let Some(own) = ty.scalar() else { return Ok(arguments[0]) };
    if is_alone && first.with_scalar(own) == ty {
        let converted = convert(cx, arguments[0], ty);
        return Ok(rvalue(cx, converted));
    }
    // A storage-only type is put together in 32 bits and then converted.
    let scalar =
        if own.width() < 32 && !cx.folder.arithmetic.has(own) { own.widened() } else { own };
    for argument in &mut arguments {
        if let Type::Matrix(from, ..) = cx.module[*argument].ty
            && (!scalar.is_float() || scalar.is_encoded())
        {
            // There are no matrices of this type, so as much as is needed becomes a vector first.
            let count = cx.module.types.components(cx.module[*argument].ty).min(needed).max(4);
            let Some(flat) = cx.module.types.long_of(from, Length::Fixed(count), false) else {
                return cx.fail(span, "the shader has too many vector types");
            };
            *argument = cx.construct(flat, &[*argument], span);
        }
        *argument = convert(cx, *argument, cx.module[*argument].ty.with_scalar(scalar));
    }
    let whole = match (ty, cx.module[arguments[0]].ty) {
        (Type::Vector(_, size), Type::Vector(_, from)) if from == size => arguments[0],
        (Type::Vector(_, size), Type::Vector(_, from)) if from > size => {
            add_swizzle(cx, arguments[0], &[0, 1, 2][..size as usize], span)
        }
        _ => cx.construct(ty.with_scalar(scalar), &arguments, span),
    };
    let converted = convert(cx, whole, ty);
    Ok(rvalue(cx, converted))
}

/// An array or struct from its elements or members. An array's missing sizes come from them.
pub(crate) fn aggregate(
    cx: &mut Context,
    mut ty: Type,
    mut parts: Vec<ExprId>,
    span: Span,
) -> Checked<ExprId> {
    if parts.len() > MAX_CONSTITUENTS {
        let message =
            format!("more elements than SPIR-V's limit of {MAX_CONSTITUENTS} in one constructor");
        return cx.fail(span, message);
    }
    if let Type::Array(id) = ty {
        let Array { element, length, .. } = cx.module.types[id];
        let first = cx.module[parts[0]].ty;
        let element = sized_like(&mut cx.module, element, first);
        ty = array_of(
            &mut cx.module,
            &mut cx.log,
            element,
            if length == Length::Unsized { Length::Fixed(parts.len() as u32) } else { length },
            span,
        )?;
    }
    check_aggregate_use(cx, ty, span, "constructed")?;
    check_part_count(cx, ty, parts.len(), span)?;
    for (part, index) in parts.iter_mut().zip(0..) {
        *part = coerce(cx, *part, cx.module.types.part(ty, index))?;
    }
    Ok(cx.construct(ty, &parts, span))
}

pub(crate) fn check_part_count(cx: &mut Context, ty: Type, given: usize, span: Span) -> Checked {
    match cx.module.types.part_count(ty) {
        count if count as usize == given => Ok(()),
        count => cx.fail(
            span,
            format!("{} is made of {count} values, but {given} are given", cx.shown(ty)),
        ),
    }
}

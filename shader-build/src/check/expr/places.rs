//! What may be read and what may be written.

use spirv::BuiltIn;

use crate::check::context::Context;
use crate::check::log::Checked;
use crate::check::types::check_first_class;
use crate::ir::{Expr, ExprId, ExprKind, Module};
use crate::language::{Extension, Keyword, Stage, Storage, Type};
use crate::source::diagnostic::Report;

pub(crate) fn check_readable(cx: &mut Context, expr: ExprId) -> Checked {
    let Expr { span, is_place: true, .. } = cx.module[expr] else { return Ok(()) };
    if is_write_only(&cx.module, expr) {
        return cx.fail(span, "this is `writeonly` and cannot be read");
    }
    let is_mesh_output = cx.dialect.stage == Stage::Mesh
        && !cx.dialect.has(Extension::NV_mesh_shader)
        && storage_of(&cx.module, expr) == Some(Storage::Output);
    cx.refuse(is_mesh_output, span, "a mesh shader cannot read its outputs")
}

/// For `op=` and arguments. glslc lets those read `writeonly` memory and real shaders rely on it,
/// so that is only a warning.
pub(crate) fn check_readable_leniently(cx: &mut Context, expr: ExprId) -> Checked {
    if !is_write_only(&cx.module, expr) {
        return check_readable(cx, expr);
    }
    cx.report(Report::warning(cx.module[expr].span, "this is `writeonly`, but is read here"));
    Ok(())
}

/// The qualifier of an image or a reference is about the memory behind it, and the handle can be
/// read.
fn is_write_only(module: &Module, expr: ExprId) -> bool {
    let Expr { ty, keywords, is_place, .. } = module[expr];
    keywords.has(Keyword::WriteOnly)
        && is_place
        && !matches!(module.types.innermost(ty), Type::Image(_) | Type::StorageTensor(..))
        && !is_own_reference(module, expr)
}

/// Whether it is a variable of a reference type, whose memory qualifiers are about what it points
/// to.
fn is_own_reference(module: &Module, expr: ExprId) -> bool {
    matches!(module[expr], Expr { ty: Type::Reference(_), kind: ExprKind::Variable(_), .. })
}

/// The storage of a place. What a reference points to is buffer memory.
pub(crate) fn storage_of(module: &Module, expr: ExprId) -> Option<Storage> {
    module[expr]
        .is_place
        .then(|| module.root(expr).map_or(Storage::Buffer, |root| module[root].storage))
}

pub(crate) fn check_writable(cx: &mut Context, expr: ExprId) -> Checked {
    let Expr { ty, span, keywords, is_place, value, .. } = cx.module[expr];
    cx.refuse(value.is_some(), span, "a constant cannot be assigned to")?;
    cx.refuse(!is_place, span, "this is a value, not a variable, and cannot be assigned to")?;
    check_first_class(cx, ty, span, "assigned to")?;
    let is_read_only = keywords.has(Keyword::ReadOnly) && !is_own_reference(&cx.module, expr);
    if is_read_only {
        write_to_read_only(cx, expr)?;
    }
    let mut part = expr;
    let mut first_index = None;
    let root = loop {
        match cx.module[part].kind {
            ExprKind::Variable(root) => break root,
            ExprKind::Member(base, _) => {
                part = base;
                first_index = None;
            }
            ExprKind::Index(base, index) => {
                part = base;
                first_index = Some(index);
            }
            ExprKind::Swizzle(base, swizzle) => {
                let named =
                    swizzle.as_slice().iter().fold(0_u8, |named, component| named | 1 << component);
                let repeats = named.count_ones() != swizzle.len as u32;
                let message = "a swizzle that repeats a component cannot be assigned to";
                cx.refuse(repeats, span, message)?;
                part = base;
            }
            ExprKind::NonUniform(_) if part.0 == expr.0 => {
                return cx.fail(span, "the result of `nonuniformEXT` cannot be assigned to");
            }
            ExprKind::NonUniform(base) => part = base,
            _ => return Ok(()),
        }
    };
    cx.module[root].needs_memory = true;
    let variable = &cx.module[root];
    let stage = cx.dialect.stage;
    let is_control_output =
        stage == Stage::TessellationControl && variable.storage == Storage::Output;
    let what = match variable.storage.row().read_only {
        _ if keywords.has(Keyword::Const) => "a constant",
        Some((stages, noun)) if stages.has(stage) => noun,
        _ if is_control_output
            && variable.per_vertex
            && !is_invocation_id(&cx.module, first_index) =>
        {
            let message =
                "a control shader can write only the vertex `[gl_InvocationID]` of an output";
            return cx.fail(span, message);
        }
        _ => return Ok(()),
    };
    let report = Report::error(
        span,
        format!("`{}` is {what} and cannot be written", cx.module.public_name(variable)),
    );
    let is_declared = variable.qualifiers.built_in.is_none();
    Err(cx.report(if is_declared {
        report.related(variable.span, "declared here")
    } else {
        report
    }))
}

/// glslc lets a shader write through a `readonly` reference and real shaders rely on it, so that is
/// only a warning.
fn write_to_read_only(cx: &mut Context, place: ExprId) -> Checked {
    let span = cx.module[place].span;
    let Expr { kind: ExprKind::Dereference(_), ty: Type::Struct(block), .. } =
        cx.module[cx.module.place_start(place)]
    else {
        return cx.fail(span, "this is `readonly` and cannot be written");
    };
    cx.written_references.push(block);
    cx.report(Report::warning(span, "this is `readonly`, but is written here"));
    Ok(())
}

fn is_invocation_id(module: &Module, index: Option<ExprId>) -> bool {
    let Some(ExprKind::Variable(variable)) = index.map(|index| module[index].kind) else {
        return false;
    };
    module[variable]
        .qualifiers
        .built_in
        .is_some_and(|row| row.built_in == Some(BuiltIn::InvocationId))
}

/// Reads a place, so that the result cannot be assigned to.
pub(super) fn rvalue(cx: &mut Context, expr: ExprId) -> ExprId {
    let Expr { ty, span, is_place: true, .. } = cx.module[expr] else { return expr };
    let list = cx.module.add_list(&[expr]);
    cx.node(ExprKind::Sequence(list), ty, span)
}

/// What is left of a place that nothing reads: its indices, which may have effects.
pub(super) fn discarded(cx: &mut Context, mut place: ExprId) -> ExprId {
    let span = cx.module[place].span;
    let mut effects = Vec::new();
    loop {
        match cx.module[place].kind {
            ExprKind::Index(base, index) => {
                effects.insert(0, index);
                place = base;
            }
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) | ExprKind::NonUniform(base) => {
                place = base
            }
            ExprKind::Dereference(address) => {
                effects.insert(0, address);
                break;
            }
            _ => break,
        }
    }
    let list = cx.module.add_list(&effects);
    cx.node(ExprKind::Sequence(list), Type::Void, span)
}

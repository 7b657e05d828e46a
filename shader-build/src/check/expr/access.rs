//! Members, elements and `.length()`.

use super::coercion::convert;
use super::operators::binary;
use super::swizzles::{add_swizzle, named_swizzle};
use crate::check::context::Context;
use crate::check::heap_layout;
use crate::check::interface::implicit_sizes::{ImplicitSizes, is_run_time_member, owner_of};
use crate::check::log::Checked;
use crate::ir::{Expr, ExprId, ExprKind, Length, Module, Variable, fold};
use crate::language::Extension::{ARB_shading_language_420pack, EXT_shader_64bit_indexing};
use crate::language::builtins::BLOCKS;
use crate::language::builtins::texture::DYNAMIC_GATHER;
use crate::language::{
    BinaryOp, Bits, Gate, Keyword, Keywords, Scalar, Stage, Storage, StructId, Type,
};
use crate::source::diagnostic::{Report, Span, nearest};
use crate::syntax::ast::Name;

const WIDE_INDICES: Gate = Gate::extension(&[EXT_shader_64bit_indexing]);

pub(crate) fn field(cx: &mut Context, base: ExprId, name: Name, span: Span) -> Checked<ExprId> {
    match cx.module[base].ty {
        Type::Vector(_, size) => named_swizzle(cx, base, size, name, span),
        Type::Struct(id) => member(cx, base, id, name, span),
        Type::Reference(id) => {
            let block =
                cx.node(ExprKind::Dereference(base), Type::Struct(id), cx.module[base].span);
            if let ExprKind::Variable(_) = cx.module[base].kind {
                cx.module[block].keywords =
                    cx.module[base].keywords.and(Keywords::MEMORY.with(Keyword::NonUniform));
            }
            member(cx, block, id, name, span)
        }
        ty => {
            cx.fail(name.span, format!("{} has no member {}", cx.shown(ty), cx.quoted(name.symbol)))
        }
    }
}

fn member(cx: &mut Context, base: ExprId, id: StructId, name: Name, span: Span) -> Checked<ExprId> {
    let members = cx.module.types[id].members.as_slice();
    let mut index = 0;
    while index < members.len() {
        if members[index].name.0 == name.symbol.0 {
            let member = cx.node(ExprKind::Member(base, index as u32), members[index].ty, span);
            return Ok(heap_layout::resolve(cx, member));
        }
        index += 1;
    }
    let text = cx.text(name.symbol);
    let mut report =
        Report::error(name.span, format!("{} has no member `{text}`", cx.shown(Type::Struct(id))));
    let mut built_ins = BLOCKS
        .iter()
        .flat_map(|block| block.members)
        .filter(|row| row.gate.stages.has(cx.dialect.stage));
    if let Some(row) = built_ins.find(|row| row.name == text && !row.gate.is_open(&cx.dialect)) {
        report = report.help(format!("`{text}` {}", row.gate.obstacle(&cx.dialect)));
    } else if let Some(near) = nearest(text, members.iter().map(|member| cx.text(member.name))) {
        report = report.help(format!("did you mean `{near}`?"));
    }
    Err(cx.report(report))
}

pub(super) fn element(
    cx: &mut Context,
    sizes: &mut ImplicitSizes,
    base: ExprId,
    mut index: ExprId,
    span: Span,
) -> Checked<ExprId> {
    let ty = cx.module[base].ty;
    let at = cx.module[index].span;
    let scalar = match cx.module[index].ty {
        Type::Vector(scalar, 1) if scalar.is_integer() => scalar,
        other => {
            return cx.fail(at, format!("an index must be an integer, not {}", cx.shown(other)));
        }
    };
    let length = match ty {
        Type::Reference(_) => return binary(cx, BinaryOp::Add, base, index, span),
        Type::Vector(_, size @ 2..) | Type::Matrix(_, size, _) => Length::Fixed(size as u32),
        Type::Array(id) => cx.module.types[id].length,
        Type::Long(_, id) if !id.is_cooperative && !cx.module.types.is_replicated(ty) => {
            cx.module.types.long(id)
        }
        Type::Cooperative(..) | Type::Long(..) => Length::Fixed(i32::MAX as u32),
        _ => return cx.fail(span, format!("{} cannot be indexed", cx.shown(ty))),
    };
    let constant = cx.module.literal(index).map(|bits| fold::integer(scalar, bits));
    if scalar.width() > 32 {
        cx.require(&WIDE_INDICES, at, |_| "a 64-bit index".into())?;
    }
    // Only the array at the end of a buffer can be so long as to need more than 31 bits.
    let is_wide = (scalar.width() > 32
        || cx.module.modes.promotes_indices && scalar == Scalar::U32)
        && length == Length::Unsized
        && is_run_time(&cx.module, base);
    if is_wide || scalar.width() != 32 {
        let width = if is_wide { 64 } else { 32 };
        index = convert(cx, index, Type::Vector(Scalar::integer(width, scalar.is_signed()), 1));
    }
    match (constant, length) {
        (Some(0..), _) if is_wide => {}
        (Some(at @ ..0), _) | (Some(at @ 0x7fff_ffff..), _) => {
            return cx.fail(span, format!("the index {at} is out of range"));
        }
        (Some(at), Length::Fixed(size)) if at >= size.into() => {
            return cx.fail(span, format!("the index {at} is out of range for {}", cx.shown(ty)));
        }
        (Some(at), Length::Specialized { expr, default })
            if at >= default.into() && is_named_constant(&cx.module, expr) =>
        {
            let message =
                format!("the index {at} is out of range for the array's default size, {default}");
            return cx.fail(span, message);
        }
        (_, Length::Unsized) => sizes.note_index(cx, base, constant.map(|at| at as u32), span)?,
        _ => {}
    }
    match (constant, ty) {
        (Some(at), Type::Vector(..)) => return Ok(add_swizzle(cx, base, &[at as u8], span)),
        (None, _) => check_variable_index(cx, base, span)?,
        _ => {}
    }
    let element = index_node(cx, base, index, span);
    Ok(heap_layout::resolve(cx, element))
}

fn is_run_time(module: &Module, array: ExprId) -> bool {
    owner_of(module, array).is_some_and(|owner| is_run_time_member(module, owner))
}

fn is_named_constant(module: &Module, expr: ExprId) -> bool {
    let ExprKind::Variable(id) = module[expr].kind else { return false };
    module[id].qualifiers.constant_id.is_some()
}

/// An index into a swizzled place first picks the component's number from a constant vector.
fn index_node(cx: &mut Context, mut base: ExprId, mut index: ExprId, span: Span) -> ExprId {
    if let Expr { kind: ExprKind::Swizzle(vector, swizzle), is_place: true, .. } = cx.module[base] {
        let picked: Vec<Bits> = swizzle.as_slice().iter().map(|&at| at.into()).collect();
        let table = cx.module.add_constant(Type::Vector(Scalar::U32, swizzle.len), &picked, span);
        base = vector;
        index = cx.node(ExprKind::Index(table, index), Type::UINT, span);
    }
    let ty = cx.module.types.part(cx.module[base].ty, 0);
    cx.node(ExprKind::Index(base, index), ty, span)
}

fn check_variable_index(cx: &mut Context, base: ExprId, span: Span) -> Checked {
    let Some(root) = cx.module.root(base) else { return Ok(()) };
    cx.module[root].needs_memory = true;
    let Variable { storage, ty, .. } = cx.module[root];
    if !matches!(cx.module[base].kind, ExprKind::Variable(_)) || !matches!(ty, Type::Array(_)) {
        return Ok(());
    }
    let gate = match storage {
        Storage::Uniform | Storage::Buffer
            if cx.dialect.version.es || cx.module.types.is_opaque(ty) =>
        {
            DYNAMIC_GATHER
        }
        Storage::Output
            if cx.dialect.stage == Stage::Fragment
                && cx.module[root].qualifiers.built_in.is_none() =>
        {
            Gate::desktop(140)
        }
        _ => return Ok(()),
    };
    cx.require(&gate, span, |_| "indexing this array by anything but a constant".into())
}

/// Makes the length of a cooperative matrix a specialization constant, for where an instruction
/// cannot stand. Only the device knows it, so layouts count one element.
pub(crate) fn as_specialized(cx: &mut Context, expr: ExprId) {
    if let Expr { kind: ExprKind::Length(matrix), ty: Type::INT, span, .. } = cx.module[expr]
        && let Type::Cooperative(..) = cx.module[matrix].ty
    {
        let default = cx.module.add_scalar(Type::INT, 1, span);
        cx.module[expr].value = cx.module[default].value;
    }
}

pub(super) fn method(
    cx: &mut Context,
    base: ExprId,
    name: Name,
    arguments: usize,
    is_global: bool,
    span: Span,
) -> Checked<ExprId> {
    let result = match cx.text(name.symbol) {
        "length" => Type::INT,
        "length64" => {
            cx.require(&WIDE_INDICES, name.span, |_| "`length64()`".into())?;
            Type::Vector(Scalar::I64, 1)
        }
        _ => return cx.fail(name.span, "the only method is `length()`"),
    };
    cx.refuse(arguments > 0, span, "`length()` takes no arguments")?;
    let ty = cx.module[base].ty;
    let length = match ty {
        Type::Vector(_, size @ 2..) | Type::Matrix(_, size, _) => {
            cx.require(&Gate::since(420, 310).or(&[ARB_shading_language_420pack]), span, |_| {
                "`length()` of a vector or matrix".into()
            })?;
            Length::Fixed(size as u32)
        }
        Type::Array(id) => cx.module.types[id].length,
        Type::Long(_, id) => cx.module.types.long(id),
        Type::Cooperative(..) => {
            let length = cx.node(ExprKind::Length(base), Type::INT, span);
            if is_global {
                as_specialized(cx, length);
            }
            return Ok(convert(cx, length, result));
        }
        _ => return cx.fail(span, format!("{} has no `length()`", cx.shown(ty))),
    };
    match length {
        Length::Fixed(length) => Ok(cx.module.add_scalar(result, length.into(), span)),
        Length::Specialized { expr, .. } => Ok(convert(cx, expr, result)),
        Length::Unsized => {
            if !is_run_time(&cx.module, base) {
                return cx.log.miss(span, "the array has no size yet");
            }
            let Some(root) = cx.module.root(base) else {
                return cx.fail(span, "an array behind a buffer reference has no known length");
            };
            let is_unknown = cx.module[root].storage != Storage::Buffer;
            cx.refuse(is_unknown, span, "only a buffer block knows the length of its last array")?;
            Ok(cx.node(ExprKind::Length(base), result, span))
        }
    }
}

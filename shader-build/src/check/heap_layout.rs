//! Where the members of a `resourceheap` or `samplerheap` block lie, and how they are reached.
//!
//! The device decides how large a descriptor is, so sizes and offsets are expressions of
//! specialization constants. Data has the `scalar` layout, a descriptor is aligned to its own size,
//! and a member that is a struct is padded to its alignment.
//!
//! No such block gets into the SPIR-V. A descriptor or a piece of data in it becomes an element of
//! a view of the whole heap, at the index that is its offset in bytes.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::decl::heaps::declare_view;
use super::expr::coercion::convert;
use super::log::Checked;
use crate::ir::BinaryOp::{self, Add, Divide, Greater, Multiply, Subtract};
use crate::ir::{
    Expr, ExprId, ExprKind, Layout, Length, Member, Precision, Storage, StructId, Type, VariableId,
    layout,
};
use crate::language::Packing;
use crate::language::builtins::DESCRIPTOR_SIZE;
use crate::source::diagnostic::Span;

#[derive(Default)]
pub(crate) struct Heaps {
    /// The offset of each heap block.
    pub starts: FxHashMap<VariableId, ExprId>,
    structs: FxHashMap<Key, Placed>,
}

/// What the place of a struct decides about its members.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub storage: Storage,
    pub row_major: bool,
}

type Key = (StructId, bool, bool);

impl Site {
    fn key(self, id: StructId) -> Key {
        (id, self.storage == Storage::SamplerHeap, self.row_major)
    }

    fn of_member(self, member: &Member) -> Self {
        Self { row_major: member.qualifiers.row_major.unwrap_or(self.row_major), ..self }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Extent {
    size: ExprId,
    align: ExprId,
}

struct Placed {
    extent: Extent,
    members: Vec<PlacedMember>,
}

#[derive(Clone, Copy)]
struct PlacedMember {
    offset: ExprId,
    /// The size of an element under all its arrays. Data counts as one element.
    element: ExprId,
    /// `None` for a struct that holds descriptors.
    view: Option<VariableId>,
}

/// Lays out a heap block, or a struct in it that holds descriptors.
pub(crate) fn lay_out(cx: &mut Context, id: StructId, site: Site) -> Checked<Extent> {
    if let Some(known) = cx.heaps.structs.get(&site.key(id)) {
        return Ok(known.extent);
    }
    let span = cx.module.types[id].span;
    let mut next = number(cx, 0, span);
    let mut align = number(cx, 1, span);
    let mut members = Vec::new();
    for member in cx.module.types[id].members.clone() {
        let (element, view) = element_of(cx, &member, site.of_member(&member))?;
        let offset = offset_of(cx, &member, next, element.align)?;
        let size = size_of(cx, member.ty, element.size);
        next = compute(cx, Add, offset, size);
        let is_larger = cx.node(ExprKind::Binary(Greater, element.align, align), Type::BOOL, span);
        align = cx.node(ExprKind::Conditional(is_larger, element.align, align), Type::UINT, span);
        members.push(PlacedMember { offset, element: element.size, view });
    }
    let extent = Extent { size: round_up(cx, next, align), align };
    cx.heaps.structs.insert(site.key(id), Placed { extent, members });
    Ok(extent)
}

fn element_of(
    cx: &mut Context,
    member: &Member,
    site: Site,
) -> Checked<(Extent, Option<VariableId>)> {
    let Member { ty, span, ref qualifiers, .. } = *member;
    let is_data = !cx.module.types.is_opaque(ty);
    let element = cx.module.types.innermost(ty);
    let is_descriptor = !is_data && !element.is_aggregate();
    let has_stray_size = qualifiers.descriptor_stride.is_some() && !is_descriptor;
    cx.refuse(has_stray_size, span, "only a descriptor has a `descriptor_size`")?;
    if let (Type::Struct(id), false) = (element, is_data) {
        return Ok((lay_out(cx, id, site)?, None));
    }
    let view = declare_view(cx, member, site)?;
    let extent = if is_data {
        let layout = Layout { row_major: site.row_major, ..Layout::new(Packing::Scalar) };
        let known = layout.extent(&cx.module.types, ty);
        let is_struct = matches!(ty, Type::Struct(_));
        let size = layout::round_up(known.size, if is_struct { known.align } else { 1 });
        Extent { size: number(cx, size, span), align: number(cx, known.align, span) }
    } else {
        let size = match qualifiers.descriptor_stride {
            Some(size) => number(cx, size, span),
            None => descriptor_size(cx, view, span),
        };
        Extent { size, align: size }
    };
    Ok((extent, Some(view)))
}

/// It counts as a specialization constant, whose default nothing depends on.
fn descriptor_size(cx: &mut Context, view: VariableId, span: Span) -> ExprId {
    let default = number(cx, 1, span);
    let view = cx.module.add_use(view, span);
    let kind = ExprKind::BuiltIn(&DESCRIPTOR_SIZE, cx.module.add_list(&[view]));
    let value = cx.module[default].value;
    cx.module.add_expr(Expr { value, ..Expr::new(kind, Type::UINT, span) })
}

/// `next` is where the member before it ends.
fn offset_of(cx: &mut Context, member: &Member, next: ExprId, align: ExprId) -> Checked<ExprId> {
    let Some(written) = member.qualifiers.offset else { return Ok(round_up(cx, next, align)) };
    let is_misaligned = cx.module.literal(align).is_some_and(|it| u64::from(written) % it != 0);
    let message = "the offset is not a multiple of the member's alignment";
    cx.refuse(is_misaligned, member.span, message)?;
    let overlaps = cx.module.literal(next) > Some(written.into());
    cx.refuse(overlaps, member.span, "the offset lies before the end of the previous member")?;
    Ok(number(cx, written, member.span))
}

/// The size of a member or of a part of it, from that of its elements.
fn size_of(cx: &mut Context, mut ty: Type, mut size: ExprId) -> ExprId {
    while let (Some(length), true) = (cx.module.types.length(ty), cx.module.types.is_opaque(ty)) {
        let count = match length {
            Length::Specialized { expr, .. } => convert(cx, expr, Type::UINT),
            Length::Fixed(_) | Length::Unsized => {
                number(cx, length.default(), cx.module[size].span)
            }
        };
        size = compute(cx, Multiply, size, count);
        ty = cx.module.types.part(ty, 0);
    }
    size
}

/// What a member or an element stands for, which is itself unless it is a descriptor or a piece of
/// data in a heap block.
pub(crate) fn resolve(cx: &mut Context, part: ExprId) -> ExprId {
    if cx.heaps.starts.is_empty() {
        return part;
    }
    let Expr { ty, span, keywords, .. } = cx.module[part];
    let is_data = !cx.module.types.is_opaque(ty);
    let is_in_block = cx.module.root(part).is_some_and(|it| cx.heaps.starts.contains_key(&it));
    if !is_in_block || ty.is_aggregate() && !is_data {
        return part;
    }
    let (PlacedMember { offset, view, .. }, _) = locate(cx, part);
    let view = cx.module.add_use(view.expect("it is no struct of descriptors"), span);
    let element = cx.module.types.part(cx.module[view].ty, 0);
    let mut found = cx.node(ExprKind::Index(view, offset), element, span);
    if is_data {
        found = cx.node(ExprKind::Member(found, 0), ty, span);
    }
    cx.module[found].keywords = cx.module[found].keywords.or(keywords);
    found
}

/// The innermost member that a part of a heap block lies in, with the part's offset in the heap.
fn locate(cx: &mut Context, part: ExprId) -> (PlacedMember, Site) {
    match cx.module[part].kind {
        ExprKind::Variable(block) => {
            let offset = cx.heaps.starts[&block];
            let site = Site { storage: cx.module[block].storage, row_major: false };
            (PlacedMember { offset, element: offset, view: None }, site)
        }
        ExprKind::NonUniform(base) => locate(cx, base),
        ExprKind::Member(base, index) => {
            let (outer, site) = locate(cx, base);
            let Type::Struct(id) = cx.module[base].ty else { unreachable!("it has a member") };
            let member = cx.heaps.structs[&site.key(id)].members[index as usize];
            let site = site.of_member(&cx.module.types[id].members[index as usize]);
            (PlacedMember { offset: compute(cx, Add, outer.offset, member.offset), ..member }, site)
        }
        ExprKind::Index(base, index) => {
            let (array, site) = locate(cx, base);
            let stride = size_of(cx, cx.module[part].ty, array.element);
            let index = convert(cx, index, Type::UINT);
            let distance = compute(cx, Multiply, index, stride);
            (PlacedMember { offset: compute(cx, Add, array.offset, distance), ..array }, site)
        }
        _ => unreachable!("it has a root"),
    }
}

fn number(cx: &mut Context, value: u32, span: Span) -> ExprId {
    cx.module.add_scalar(Type::UINT, value.into(), span)
}

/// An offset needs all its bits, whatever the precision of an index.
fn compute(cx: &mut Context, op: BinaryOp, left: ExprId, right: ExprId) -> ExprId {
    let result = cx.node(ExprKind::Binary(op, left, right), Type::UINT, cx.module[left].span);
    cx.module[result].precision = Precision::High;
    result
}

fn round_up(cx: &mut Context, value: ExprId, align: ExprId) -> ExprId {
    let one = number(cx, 1, cx.module[value].span);
    let slack = compute(cx, Subtract, align, one);
    let raised = compute(cx, Add, value, slack);
    let count = compute(cx, Divide, raised, align);
    compute(cx, Multiply, count, align)
}

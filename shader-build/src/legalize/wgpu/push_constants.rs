//! wgpu's push constants hold no arrays, and D3D12 moves structs and matrices of two rows in them.
//! A block that has any of those is split: the real one is a flat list of vectors and scalars on
//! the same bytes, and the shader works on a private copy, which it can index as it likes.

use crate::ir::{
    Block, Expr, ExprId, ExprKind, Layout, Member, Module, Packing, Qualifiers, SplitVariable,
    Statement, Storage, Type, Types, Variable,
};
use crate::legalize::builder::Builder;

/// Far more than any device has. A larger block stays whole, and is refused.
const MAX_BYTES: u32 = 4096;

pub(super) fn flatten(module: &mut Module) {
    let is_pushed = |id: &_| matches!(module[*id], Variable { storage: Storage::PushConstant, .. });
    let Some(id) = module.globals.iter().copied().find(is_pushed) else { return };
    let Variable { ty: ty @ Type::Struct(block), span, name, .. } = module[id] else { return };
    let Some(layout) = module.layout_of(id) else { return };
    let types = &module.types;
    let laid_out = layout.members(types, block);
    let mut members = types[block].members.iter().zip(&laid_out.offsets);
    if laid_out.end > MAX_BYTES
        || members.all(|(it, &at)| is_natural(types, it.ty, layout.of_member(it), at))
    {
        return;
    }

    let whole = module.add_expr(Expr::place(ExprKind::Variable(id), ty, span));
    let mut builder = Builder::new(module, span);
    let mut leaves = Vec::new();
    collect(&mut builder, whole, layout, 0, &mut leaves);
    let module = &mut *builder.module;
    let kind = Block { packing: Some(Packing::Scalar), ..Block::default() };
    let flat = module.types.add_struct(module.types[block].name, span, Some(kind));
    let members = leaves.iter().map(|&(place, offset)| Member {
        name: module.names.intern(&format!("at_{offset}")),
        span,
        ty: module.exprs[place.0 as usize].ty,
        qualifiers: Qualifiers { offset: Some(offset), ..Qualifiers::default() },
    });
    let members = members.collect();
    module.types.set_members(flat, members);
    let ty = Type::Struct(flat);
    let real = module.add_variable(Variable::new(
        name,
        span,
        ty,
        Storage::PushConstant,
        Qualifiers::default(),
    ));
    let source = module.add_expr(Expr::place(ExprKind::Variable(real), ty, span));
    let copies = (0..).zip(leaves).map(|(index, (place, _))| {
        let value = builder.part(source, index);
        Statement::Expr(builder.assign(place, value))
    });
    let split = SplitVariable { parts: vec![real], copies: copies.collect() };
    builder.module.splits.insert(id, split);
}

/// Whether every platform finds it at `offset` as it is.
fn is_natural(types: &Types, ty: Type, layout: Layout, offset: u32) -> bool {
    let std430 = Layout::new(Packing::Std430);
    let is_plain = match ty {
        Type::Matrix(_, _, rows) => {
            rows > 2 && !layout.row_major && layout.stride(types, ty) == std430.stride(types, ty)
        }
        _ => !ty.is_aggregate(),
    };
    // A larger alignment would round the block's size beyond the layout's `immediate_size`.
    let align = std430.extent(types, ty).align;
    is_plain && align <= 16 && offset.is_multiple_of(align)
}

/// Lists the scalars and aligned vectors of `place`, each with its offset.
fn collect(
    builder: &mut Builder<'_>,
    place: ExprId,
    layout: Layout,
    offset: u32,
    leaves: &mut Vec<(ExprId, u32)>,
) {
    let ty = builder.ty(place);
    let types = &builder.module.types;
    if !matches!(ty, Type::Matrix(..)) && is_natural(types, ty, layout, offset) {
        return leaves.push((place, offset));
    }
    for index in 0..types.part_count(ty) {
        let part = builder.part(place, index);
        let types = &builder.module.types;
        match ty {
            Type::Struct(id) => {
                let own = layout.of_member(&types[id].members[index as usize]);
                collect(
                    builder,
                    part,
                    own,
                    offset + layout.members(types, id).offsets[index as usize],
                    leaves,
                );
            }
            Type::Matrix(scalar, _, rows) if layout.row_major => {
                let stride = layout.stride(types, ty);
                for row in 0..rows.into() {
                    leaves.push((
                        builder.part(part, row),
                        offset + row * stride + index * scalar.width() / 8,
                    ));
                }
            }
            _ => collect(builder, part, layout, offset + index * layout.stride(types, ty), leaves),
        }
    }
}

//! Which layouts of a block WGSL can say.

use crate::ir::layout::Layout;
use crate::ir::{Packing, Type, Types};

/// WGSL has one layout for each type of matrix, which is that of std430.
pub(super) fn holds_matrix(types: &Types, matrix: Type, layout: Layout) -> bool {
    !layout.row_major
        && layout.stride(types, matrix) == Layout::new(Packing::Std430).stride(types, matrix)
}

/// Whether every part of `ty` is aligned as `rules`, which are WGSL's for its memory, would have it.
pub(super) fn is_aligned_for(types: &Types, ty: Type, layout: Layout, rules: Packing) -> bool {
    let wanted = Layout { packing: rules, ..layout };
    match ty {
        Type::Struct(id) if layout.packing == rules && types[id].block.is_none() => true,
        Type::Struct(id) => {
            let offsets = &layout.members(types, id).offsets;
            offsets.is_sorted()
                && types[id].members.iter().zip(offsets).all(|(member, offset)| {
                    offset.is_multiple_of(wanted.of_member(member).extent(types, member.ty).align)
                        && is_aligned_for(types, member.ty, layout.of_member(member), rules)
                })
        }
        Type::Array(_) | Type::Matrix(..) => {
            layout.stride(types, ty).is_multiple_of(wanted.extent(types, ty).align)
                && is_aligned_for(types, types.part(ty, 0), layout, rules)
        }
        _ => true,
    }
}

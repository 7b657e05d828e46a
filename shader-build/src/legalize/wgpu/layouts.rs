//! Spells each block so that WGSL's layout puts every byte where GLSL's does.
//!
//! On Metal and the web, offsets and strides are lost: each member goes to the next multiple of its
//! natural alignment, as in std430, and each array is tight. So this walks every block with its own
//! layout and works out the natural size and alignment of each part. Where those would not give the
//! wanted offset or stride, it adds padding members, wraps elements in a struct with padding, or
//! holds a matrix or vector as an array. Lowering reads the result from [`Module::spellings`].

use rustc_hash::FxHashMap;

use crate::ir::layout::{Extent, round_up};
use crate::ir::{
    Layout, Length, Module, Packing, Scalar, Slot, Spelling, Spellings, Storage, StructId, Type,
    Types, VariableId,
};
use crate::source::Order;

/// Longer padding is an array, not one member for each scalar.
const MAX_PADDING_SCALARS: u32 = 256;

pub(super) fn spell_blocks(module: &mut Module) {
    for id in (0..module.variables.len() as u32).map(VariableId) {
        // A buffer that packs vectors more tightly than WGSL can is held as scalars throughout.
        if !spell(module, id) && module[id].storage == Storage::Buffer {
            let Type::Struct(block) = module.types.innermost(module[id].ty) else { continue };
            module.types[block].members.iter_mut().for_each(|it| it.qualifiers.as_scalars = true);
            spell(module, id);
        }
    }
}

/// Says whether the variable can be spelled in no more bytes than its Rust type has. wgpu would
/// refuse a buffer of that size otherwise.
fn spell(module: &mut Module, id: VariableId) -> bool {
    let Some(layout) = module.layout_of(id) else { return true };
    let variable = &module.variables[id.0 as usize];
    let ty = if layout.is_implicit { variable.ty } else { module.types.innermost(variable.ty) };
    let mut speller = Speller {
        types: &module.types,
        spellings: &mut module.spellings,
        is_uniform: variable.storage == Storage::Uniform,
        known: FxHashMap::default(),
    };
    let Some(natural) = speller.natural(ty, layout) else {
        module.spellings.set(&module.types, ty, layout, Some(Spelling::Impossible));
        return false;
    };
    let Extent { size, align } = layout.extent(&module.types, ty);
    natural.size <= round_up(size, align)
}

struct Speller<'a> {
    types: &'a Types,
    spellings: &'a mut Spellings,
    /// In a uniform block, WGSL wants arrays, their elements and structs on multiples of 16.
    is_uniform: bool,
    known: FxHashMap<(StructId, u8), Option<Extent>>,
}

impl Speller<'_> {
    /// Spells a type, and gives its size and alignment in WGSL. `None` if no spelling fits.
    fn natural(&mut self, ty: Type, layout: Layout) -> Option<Extent> {
        let types = self.types;
        let std430 = Layout::new(Packing::Std430);
        match ty {
            Type::Vector(scalar, size @ 2..) if layout.as_scalars => {
                self.elements(ty, layout, Type::Vector(scalar, 1), size.into())
            }
            Type::Matrix(scalar, columns, rows) if layout.row_major => {
                self.elements(ty, layout, Type::Vector(scalar, columns), rows.into())
            }
            Type::Matrix(scalar, columns, rows)
                if layout.as_scalars || layout.stride(types, ty) != std430.stride(types, ty) =>
            {
                self.elements(ty, layout, Type::Vector(scalar, rows), columns.into())
            }
            Type::Array(id) => {
                let count =
                    if types[id].length == Length::Unsized { 0 } else { types.part_count(ty) };
                self.elements(ty, layout, types[id].element, count)
            }
            Type::Struct(id) => {
                let key = (id, layout.spelling_key(types, ty));
                if let Some(&known) = self.known.get(&key) {
                    return known;
                }
                let extent = self.members(id, layout);
                *self.known.entry(key).or_insert(extent)
            }
            _ => Some(std430.extent(types, ty)),
        }
    }

    /// Spells `ty` as an array.
    fn elements(&mut self, ty: Type, layout: Layout, element: Type, count: u32) -> Option<Extent> {
        let Extent { size, mut align } = self.natural(element, layout)?;
        let tight = round_up(size, align);
        let stride = if layout.is_implicit { tight } else { layout.stride(self.types, ty) };
        let mut wrapper = Vec::new();
        if stride > tight {
            wrapper.push(Slot::Part { index: 0, offset: 0 });
            align = align.max(self.pad(&mut wrapper, size, stride)?);
        }
        let is_plain_array = matches!(ty, Type::Array(_)) && wrapper.is_empty();
        let spelling = (!is_plain_array).then_some(Spelling::Elements(wrapper));
        self.spellings.set(self.types, ty, layout, spelling);
        let unit = if self.is_uniform { align.max(16) } else { align };
        (stride >= tight && stride.is_multiple_of(unit))
            .then_some(Extent { size: stride.saturating_mul(count), align })
    }

    fn members(&mut self, id: StructId, layout: Layout) -> Option<Extent> {
        let types = self.types;
        let ty = Type::Struct(id);
        let offsets = &layout.members(types, id).offsets;
        let mut order = Vec::from_iter(0..offsets.len());
        order.order_by_key(|&index| offsets[index]);
        let mut slots = Vec::new();
        let mut whole = Extent { size: 0, align: 1 };
        for &index in &order {
            let member = &types[id].members[index];
            let own = layout.of_member(member);
            let Extent { size, align } = self.natural(member.ty, own)?;
            let next = round_up(whole.size, align);
            let offset = if layout.is_implicit { next } else { offsets[index] };
            let is_aggregate =
                member.ty.is_aggregate() || self.spellings.get(types, member.ty, own).is_some();
            let unit = if self.is_uniform && is_aggregate { align.max(16) } else { align };
            if offset < next || !offset.is_multiple_of(unit) {
                return None;
            }
            if offset > next {
                whole.align = whole.align.max(self.pad(&mut slots, whole.size, offset)?);
            }
            slots.push(Slot::Part { index: index as u32, offset });
            whole = Extent { size: offset.saturating_add(size), align: whole.align.max(align) };
        }
        // Padding after a struct goes inside it, because nothing may lie there in a uniform block.
        let is_nested = types[id].block.is_none() && !layout.is_implicit;
        let wanted = layout.extent(types, ty).size;
        if is_nested && wanted > round_up(whole.size, whole.align) {
            whole.align = whole.align.max(self.pad(&mut slots, whole.size, wanted)?);
            whole.size = wanted;
        }
        whole.size = round_up(whole.size, whole.align);
        let is_as_declared = slots.len() == order.len() && order.is_sorted();
        self.spellings.set(
            types,
            ty,
            layout,
            (!is_as_declared).then_some(Spelling::Members(slots)),
        );
        (!self.is_uniform || !is_nested || whole.size.is_multiple_of(16)).then_some(whole)
    }

    /// Fills the bytes from `offset` to `end`, and gives the alignment that the padding needs.
    fn pad(&self, slots: &mut Vec<Slot>, mut offset: u32, end: u32) -> Option<u32> {
        let mut align = 1;
        while offset < end {
            let left = end - offset;
            let (ty, size) = match left {
                _ if left / 4 > MAX_PADDING_SCALARS
                    && self.is_uniform
                    && offset.is_multiple_of(16) =>
                {
                    (Type::Vector(Scalar::U32, 4), 16)
                }
                4.. if offset.is_multiple_of(4) => (Type::UINT, 4),
                // Only `float16_t` leaves such a gap.
                2.. if offset.is_multiple_of(2) => (Type::Vector(Scalar::F16, 1), 2),
                _ => return None,
            };
            let is_long =
                left / 4 > MAX_PADDING_SCALARS && size == if self.is_uniform { 16 } else { 4 };
            let count = if is_long { left / size } else { 1 };
            slots.push(Slot::Padding { ty, count, offset });
            offset += count * size;
            align = align.max(size);
        }
        Some(align)
    }
}

//! Array and struct types, with the decorations of their layouts.

use spirv::{Decoration, Op};

use super::ModuleWriter;
use crate::ir::{Layout, Length, Member, Packing, Slot, Spelling, StructId, Type};
use crate::spv::Id;

/// SPIR-V's limit.
const MAX_MEMBERS: usize = 16_383;

impl ModuleWriter<'_> {
    /// Declares `ty`, which is an array or is held as one.
    pub(super) fn declare_array(
        &mut self,
        ty: Type,
        element: Type,
        length: Length,
        layout: Option<Layout>,
    ) -> Id {
        let mut element = self.laid_out_type(element, layout);
        if let Some(Spelling::Elements(wrapper)) = self.spelling(ty, layout)
            && !wrapper.is_empty()
        {
            element = self.struct_of_slots(wrapper, &[element]);
        }
        let array = self.array_type(element, length);
        if let Some(layout @ Layout { is_implicit: false, .. }) = layout {
            self.decorate(array, Decoration::ArrayStride, Some(layout.stride(&self.ir.types, ty)));
        }
        array
    }

    /// A new array type, with no stride.
    pub fn array_type(&mut self, element: Id, length: Length) -> Id {
        if let Length::Unsized = length {
            return self.global(Op::TypeRuntimeArray, Id::NONE, &[element], &[]);
        }
        let length = self.length(length);
        self.global(Op::TypeArray, Id::NONE, &[element, length], &[])
    }

    pub(super) fn declare_struct(&mut self, id: StructId, layout: Option<Layout>) -> Id {
        let types = &self.ir.types;
        let declared = &types[id];
        let mut members = Vec::with_capacity(declared.members.len());
        for member in &declared.members {
            members.push(self.laid_out_type(member.ty, layout.map(|it| it.of_member(member))));
        }
        let slots = match self.spelling(Type::Struct(id), layout) {
            Some(Spelling::Members(slots)) => Some(slots),
            _ => None,
        };
        let result = match slots {
            Some(slots) => self.struct_of_slots(slots, &members),
            None => self.global(Op::TypeStruct, Id::NONE, &members, &[]),
        };
        self.name(result, None, declared.name);
        if let Some(block) = declared.block {
            let is_legacy = block.is_storage
                && block.reference_align.is_none()
                && !self.has_storage_buffer_class();
            let decoration = if is_legacy { Decoration::BufferBlock } else { Decoration::Block };
            self.decorate(result, decoration, None);
        }
        let layout = layout.filter(|layout| !layout.is_implicit);
        if let Some(slots) = slots {
            for (slot, position) in slots.iter().zip(0..) {
                if let Slot::Part { index, .. } = *slot {
                    self.decorate_member(
                        result,
                        position,
                        &declared.members[index as usize],
                        None,
                        layout,
                    );
                }
            }
            return result;
        }
        let offsets = layout.map(|layout| &layout.members(types, id).offsets);
        for (member, index) in declared.members.iter().zip(0..) {
            self.decorate_member(
                result,
                index,
                member,
                offsets.map(|it| it[index as usize]),
                layout,
            );
        }
        result
    }

    /// `layout` is that of the struct.
    fn decorate_member(
        &mut self,
        id: Id,
        position: u32,
        member: &Member,
        offset: Option<u32>,
        layout: Option<Layout>,
    ) {
        let types = &self.ir.types;
        let at = Some(position);
        self.name(id, at, Some(member.name));
        self.decorate_qualifiers(id, at, member.ty, &member.qualifiers);
        if let Some(offset) = offset {
            self.annotate(id, at, Decoration::Offset, Some(offset));
        }
        if let (matrix @ Type::Matrix(..), Some(layout)) = (types.innermost(member.ty), layout)
            && let layout = layout.of_member(member)
            && self.spelling(matrix, Some(layout)).is_none()
        {
            let order = if layout.row_major { Decoration::RowMajor } else { Decoration::ColMajor };
            self.annotate(id, at, order, None);
            self.annotate(id, at, Decoration::MatrixStride, Some(layout.stride(types, matrix)));
        }
    }

    /// A new struct type with its offsets. `parts` are the types that the slots refer to.
    fn struct_of_slots(&mut self, slots: &[Slot], parts: &[Id]) -> Id {
        let members = Vec::from_iter(slots.iter().map(|slot| match *slot {
            Slot::Part { index, .. } => parts[index as usize],
            Slot::Padding { ty, count: 1, .. } => self.type_id(ty),
            Slot::Padding { ty, count, .. } => {
                let element = self.type_id(ty);
                let array = self.array_type(element, Length::Fixed(count));
                let size = Layout::new(Packing::Std430).extent(&self.ir.types, ty).size;
                self.decorate(array, Decoration::ArrayStride, Some(size));
                array
            }
        }));
        if members.len() > MAX_MEMBERS {
            self.exceed("members of a struct, with its padding", MAX_MEMBERS);
        }
        let id = self.global(Op::TypeStruct, Id::NONE, &members, &[]);
        for (slot, position) in slots.iter().zip(0..) {
            let (Slot::Part { offset, .. } | Slot::Padding { offset, .. }) = *slot;
            self.annotate(id, Some(position), Decoration::Offset, Some(offset));
        }
        id
    }
}

//! Places: from a chain of members, indices and swizzles to a pointer.

use spirv::{Capability, Decoration, Op, StorageClass, Word};

use super::Emitter;
use super::instructions::ids;
use crate::ir::layout::Layout;
use crate::ir::*;

/// Memory whose indices have been evaluated. The access chain is written when a pointer is needed.
#[derive(Clone)]
pub(super) struct Place {
    /// The base pointer and then the indices.
    chain: Vec<Word>,
    pub class: StorageClass,
    /// What the pointer points to, before any swizzle.
    pub ty: Type,
    pub layout: Option<Layout>,
    /// Two or more components. One is an index.
    pub swizzle: Option<Swizzle>,
    pub keywords: Keywords,
    /// For a column of a matrix that is stored as an array of rows: its index, which follows the row's.
    pub column: Option<Word>,
    /// Every distance that was added to a buffer reference, and its alignment, ORed together.
    distances: u32,
    /// Whether it lies in an element of an array of descriptors.
    in_descriptor_array: bool,
}

impl Place {
    pub fn new(pointer: Word, class: StorageClass, ty: Type) -> Self {
        let mut chain = Vec::with_capacity(4);
        chain.push(pointer);
        Self {
            chain,
            class,
            ty,
            layout: None,
            swizzle: None,
            column: None,
            keywords: Keywords::NONE,
            distances: 0,
            in_descriptor_array: false,
        }
    }

    /// What its address is known to be a multiple of, behind a buffer reference.
    pub fn alignment(&self) -> u32 {
        1 << self.distances.trailing_zeros().min(31)
    }
}

impl Emitter<'_> {
    pub(super) fn place(&mut self, id: ExprId) -> Place {
        let (ir, expr) = (self.ir, &self.ir[id]);
        let mut place = match expr.kind {
            ExprKind::Variable(variable) if expr.is_place && !self.is_passed_by_value(variable) => {
                let mut place = Place::new(
                    self.variable(variable),
                    self.storage_class(&ir[variable]),
                    ir[variable].ty,
                );
                if ir[variable].storage.is_laid_out()
                    || matches!(ir[variable].storage, Storage::Shared)
                {
                    place.layout = Layout::of_block(&ir.types, place.ty);
                    place.in_descriptor_array =
                        ir[variable].storage.has_binding() && matches!(place.ty, Type::Array(_));
                }
                place
            }
            ExprKind::Dereference(address) => {
                let mut place =
                    Place::new(self.value(address), StorageClass::PhysicalStorageBuffer, expr.ty);
                place.layout = Layout::of_block(&ir.types, expr.ty);
                place.distances = ir.types.reference_align(expr.ty).unwrap_or(1);
                place
            }
            ExprKind::Member(base, index) => {
                let mut place = self.place(base);
                self.step(&mut place, index);
                place
            }
            ExprKind::Index(base, index) => {
                let mut place = self.place(base);
                self.index(&mut place, index);
                place
            }
            ExprKind::Swizzle(base, swizzle) => {
                let mut place = self.place(base);
                match swizzle.len {
                    1 => self.step(&mut place, swizzle.components[0] as u32),
                    _ => place.swizzle = Some(swizzle),
                }
                place
            }
            ExprKind::NonUniform(base) => {
                let mut place = self.place(base);
                // In `nonuniformEXT(blocks[i]).member`, it is the choice of the block that varies.
                if let ExprKind::Index(array, index) = ir[base].kind
                    && place.in_descriptor_array
                    && ir.types.block(ir[array].ty).is_some()
                    && ir.literal(index).is_none()
                    && !ir[base].keywords.has(Keyword::NonUniform)
                {
                    place.chain[1] = self.nonuniform_block_index(place.chain[1], index, expr.ty);
                }
                place
            }
            _ => return self.spilled(id),
        };
        place.keywords = expr.keywords;
        place
    }

    /// A place that holds a value, so that it can be indexed by a variable.
    pub(super) fn spilled(&mut self, expr: ExprId) -> Place {
        let (value, ty) = (self.value(expr), self.ir[expr].ty);
        if self.ir[expr].value.is_none() {
            return self.spill(value, ty);
        }
        let table = self.constants.tables.get(&value).copied().unwrap_or_else(|| {
            let pointee = self.type_id(ty);
            self.global_variable(StorageClass::Private, pointee, Some(value))
        });
        self.constants.tables.insert(value, table);
        Place::new(table, StorageClass::Private, ty)
    }

    pub(super) fn spill(&mut self, value: Word, ty: Type) -> Place {
        let temporary = self.temporary(ty);
        self.effect(Op::Store, ids(&[temporary, value]));
        Place::new(temporary, StorageClass::Function, ty)
    }

    /// Narrows a place to a member, or to an element or component with a known index.
    pub(super) fn step(&mut self, place: &mut Place, index: u32) {
        let (types, constant) = (&self.ir.types, self.int(index));
        let Type::Struct(id) = place.ty else { return self.step_by(place, constant, index) };
        let member = &types[id].members.as_slice()[index as usize];
        if let Some(row) = member.qualifiers.built_in {
            self.need_built_in(row);
        }
        if let Some(layout) = place.layout {
            if place.distances != 0 {
                place.distances |= layout.members(types, id).offsets[index as usize];
            }
            place.layout = Some(layout.of_member(member));
        }
        place.chain.push(constant);
        (place.ty, place.keywords) = (member.ty, place.keywords.or(member.qualifiers.keywords));
    }

    /// Narrows a place to an element, column or component. The index is a multiple of `multiple`.
    pub(super) fn step_by(&mut self, place: &mut Place, index: Word, multiple: u32) {
        let types = &self.ir.types;
        if let (Some(layout), 1..) = (place.layout, place.distances) {
            let stride = match place.ty {
                Type::Array(_) => layout.stride(types, place.ty),
                Type::Matrix(..) if !layout.row_major => layout.stride(types, place.ty),
                other => other.scalar().map_or(1, |scalar| scalar.width() / 8),
            };
            place.distances |=
                stride.wrapping_mul(multiple) | if layout.row_major { stride } else { 0 };
        }
        if place.layout.is_some_and(|layout| layout.row_major)
            && self.is_matrix_as_array(place.ty, place.layout)
        {
            place.column = Some(index);
        } else {
            place.chain.push(index);
            place.chain.extend(place.column.take());
        }
        place.ty = types.part(place.ty, 0);
    }

    pub(super) fn index(&mut self, place: &mut Place, index: ExprId) {
        let mut id = self.value(index);
        let literal = self.ir.literal(index);
        if place.in_descriptor_array
            && place.chain.len() == 1
            && literal.is_none()
            && self.ir[index].keywords.or(place.keywords).has(Keyword::NonUniform)
        {
            id = self.nonuniform_block_index(id, index, place.ty);
        }
        self.step_by(place, id, literal.unwrap_or(1) as u32);
    }

    /// Declares that `id`, the value of `index`, picks a block of type `ty` non-uniformly.
    fn nonuniform_block_index(&mut self, id: Word, index: ExprId, ty: Type) -> Word {
        let copy = self.nonuniform_copy(id, self.ir[index].ty);
        let block = self.ir.types.block(ty).and_then(|block| block.block);
        self.need(match block.is_some_and(|block| block.is_storage) {
            true => Capability::StorageBufferArrayNonUniformIndexing,
            false => Capability::UniformBufferArrayNonUniformIndexing,
        });
        copy
    }

    /// Some drivers look for the decoration on the index, though Vulkan asks for it on the resource.
    pub(super) fn nonuniform_copy(&mut self, index: Word, ty: Type) -> Word {
        let copy = self.op(Op::CopyObject, ty, &[index]);
        self.mark_nonuniform(copy);
        copy
    }

    /// wgpu finds out for itself what is uniform.
    pub(super) fn mark_nonuniform(&mut self, id: Word) {
        if !self.for_wgpu {
            self.need(Capability::ShaderNonUniform);
            self.decorate(id, Decoration::NonUniform, None);
        }
    }

    /// The pointer to the place, without its swizzle.
    pub(super) fn pointer(&mut self, place: &mut Place) -> Word {
        if place.chain.len() > 1 {
            let pointee = self.laid_out_type(place.ty, place.layout);
            let ty = self.pointer_type(place.class, pointee);
            let pointer = self.compute(Op::AccessChain, ty, ids(&place.chain));
            if place.in_descriptor_array && place.keywords.has(Keyword::NonUniform) {
                self.mark_nonuniform(pointer);
            }
            place.chain.clear();
            place.chain.push(pointer);
        }
        place.chain.as_slice()[0]
    }
}

//! Places: from a chain of members, indices and swizzles to a pointer.

use spirv::{Capability, Decoration, Op, StorageClass};

use super::FunctionWriter;
use crate::ir::{
    Direction, ExprId, ExprKind, Keyword, Keywords, Layout, Slot, Spelling, Storage, Swizzle, Type,
    Variable, VariableId,
};
use crate::language::builtins::BuiltInVariable;
use crate::language::needs;
use crate::spv::Id;

/// Memory whose indices have been evaluated. The access chain is written when a pointer is needed.
#[derive(Clone)]
pub(in crate::lower) struct Place {
    /// The base pointer and then the indices.
    chain: Vec<Id>,
    pub class: StorageClass,
    /// What the pointer points to, before any swizzle.
    pub ty: Type,
    pub layout: Option<Layout>,
    /// A swizzle of two or more components. A single component is an index in the chain instead.
    pub swizzle: Option<Swizzle>,
    pub keywords: Keywords,
    /// For a column of a matrix that is stored as an array of rows: the indices that have to wait
    /// for the row's.
    pub column: Vec<Id>,
    /// Behind a buffer reference: its alignment, ORed with every distance that was added to it. So
    /// the lowest bit that is set is what the address is known to be a multiple of. Otherwise 0.
    distances: u32,
    /// Where the base pointer has no type: what the chain takes it to point to.
    pub untyped: Option<Id>,
    /// Whether it lies in an element of an array of descriptors.
    in_descriptor_array: bool,
    /// The member of a built-in block that it lies in.
    built_in: Option<&'static BuiltInVariable>,
}

impl Place {
    pub fn new(pointer: Id, class: StorageClass, ty: Type) -> Self {
        let mut chain = Vec::with_capacity(4);
        chain.push(pointer);
        Self {
            chain,
            class,
            ty,
            layout: None,
            swizzle: None,
            column: Vec::new(),
            keywords: Keywords::NONE,
            distances: 0,
            untyped: None,
            in_descriptor_array: false,
            built_in: None,
        }
    }

    /// Takes the specification's word for the alignment of an address behind a buffer reference.
    pub fn assume_alignment(&mut self, bytes: u32) {
        self.distances = bytes;
    }

    /// What its address is known to be a multiple of, behind a buffer reference.
    pub fn alignment(&self) -> u32 {
        1 << self.distances.trailing_zeros().min(31)
    }
}

impl FunctionWriter<'_, '_> {
    /// Whether it is an `in` parameter that needs no copy in memory.
    pub(super) fn is_passed_by_value(&self, variable: VariableId) -> bool {
        matches!(
            self.ir[variable],
            Variable { storage: Storage::Parameter(Direction::In), needs_memory: false, .. }
        )
    }

    pub fn place(&mut self, id: ExprId) -> Place {
        let ir = self.ir;
        let expr = &ir[id];
        let mut place = match expr.kind {
            ExprKind::Variable(variable) if expr.is_place && !self.is_passed_by_value(variable) => {
                self.variable_place(variable)
            }
            ExprKind::Dereference(address) => {
                let address = self.value(address);
                let mut place = Place::new(address, StorageClass::PhysicalStorageBuffer, expr.ty);
                place.layout = Layout::of_block(&ir.types, expr.ty);
                place.distances = ir.types.reference_align(expr.ty).expect("a reference has one");
                place
            }
            ExprKind::Member(base, index) => {
                let mut place = self.place(base);
                self.step(&mut place, index);
                place
            }
            ExprKind::Index(base, index)
                if ir.types.block(expr.ty).is_some()
                    && ir.root(base).is_some_and(|it| ir[it].qualifiers.is_in_heap) =>
            {
                self.heap_block(id, index)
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
                    && place.chain.len() > 1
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
        self.module.usage.reach(id);
        place.keywords = expr.keywords;
        place
    }

    /// A block that lies in a heap, or whose descriptor does. `element` indexes a view of that.
    fn heap_block(&mut self, element: ExprId, index: ExprId) -> Place {
        let view = self.ir.root(element).expect("the caller has found it");
        let ty = self.ir[element].ty;
        let class = self.module.storage_class(view);
        let layout = self.ir.layout_of(view);
        let index = self.value(index);
        let descriptor = self.descriptor(view, index);
        let block = self.module.laid_out_type(ty, layout);
        if self.ir[view].storage.is_heap() {
            return Place { layout, untyped: Some(block), ..Place::new(descriptor, class, ty) };
        }
        let pointer_type = self.module.pointer_type(class, block);
        let pointer = self.compute(Op::BufferPointerEXT, pointer_type, &[descriptor], &[]);
        if class == StorageClass::StorageBuffer {
            self.module.need(needs::STORAGE_BUFFER_CLASS);
        }
        Place { layout, in_descriptor_array: true, ..Place::new(pointer, class, ty) }
    }

    fn variable_place(&mut self, id: VariableId) -> Place {
        let variable = &self.ir[id];
        let mut place = Place::new(self.variable(id), self.module.storage_class(id), variable.ty);
        place.layout = self.ir.layout_of(id);
        place.in_descriptor_array =
            variable.storage.has_binding() && matches!(place.ty, Type::Array(_));
        place
    }

    /// A place that holds an expression's value, so that it can be indexed by a variable.
    pub(super) fn spilled(&mut self, expr: ExprId) -> Place {
        let value = self.value(expr);
        let ty = self.ir[expr].ty;
        match self.ir[expr].value {
            Some(_) => Place::new(self.module.table(value, ty), StorageClass::Private, ty),
            None => self.spill(value, ty),
        }
    }

    /// A new temporary that holds a value.
    pub fn spill(&mut self, value: Id, ty: Type) -> Place {
        let temporary = self.temporary(ty);
        self.effect(Op::Store, &[temporary, value], &[]);
        Place::new(temporary, StorageClass::Function, ty)
    }

    /// Where a member stands in the struct's SPIR-V type. Any other index is as it is.
    pub(super) fn member_position(&self, place: &Place, member: u32) -> u32 {
        let Some(Spelling::Members(slots)) = self.module.spelling(place.ty, place.layout) else {
            return member;
        };
        let is_it = |slot: &Slot| matches!(*slot, Slot::Part { index, .. } if index == member);
        slots.iter().position(is_it).expect("every member has a slot") as u32
    }

    /// Narrows a place to a member, or to an element or component with a known index.
    pub(super) fn step(&mut self, place: &mut Place, index: u32) {
        let types = &self.ir.types;
        let constant = self.module.int(self.member_position(place, index));
        let Type::Struct(id) = place.ty else { return self.step_by(place, constant, index) };
        let member = &types[id].members.as_slice()[index as usize];
        if let Some(layout) = place.layout {
            if place.distances != 0 {
                place.distances |= layout.members(types, id).offsets[index as usize];
            }
            place.layout = Some(layout.of_member(member));
        }
        place.chain.push(constant);
        place.ty = member.ty;
        place.keywords = place.keywords.or(member.qualifiers.keywords);
        place.built_in = member.qualifiers.built_in;
    }

    /// Narrows a place to an element, column or component. The index is a multiple of `multiple`.
    pub(super) fn step_by(&mut self, place: &mut Place, index: Id, multiple: u32) {
        let types = &self.ir.types;
        if let (Some(layout), 1..) = (place.layout, place.distances) {
            let stride = match place.ty {
                Type::Array(_) => layout.stride(types, place.ty),
                Type::Matrix(..) if !layout.row_major => layout.stride(types, place.ty),
                other => other.scalar().map_or(1, |scalar| scalar.width() / 8),
            };
            place.distances |= stride.wrapping_mul(multiple);
            if layout.row_major {
                place.distances |= stride;
            }
        }
        let spelling = self.module.spelling(place.ty, place.layout);
        let is_wrapped =
            matches!(spelling, Some(Spelling::Elements(wrapper)) if !wrapper.is_empty());
        let unwrap = is_wrapped.then(|| self.module.int(0));
        if let (Type::Matrix(..), Some(Layout { row_major: true, .. }), Some(_)) =
            (place.ty, place.layout, spelling)
        {
            place.column.extend(unwrap.into_iter().chain([index]));
        } else {
            place.chain.push(index);
            if let Some(unwrap) = unwrap {
                place.chain.push(unwrap);
            }
            if let [_, ..] = place.column.as_slice() {
                place.chain.append(&mut place.column);
            }
        }
        place.ty = types.part(place.ty, 0);
    }

    pub fn index(&mut self, place: &mut Place, index: ExprId) {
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
    fn nonuniform_block_index(&mut self, id: Id, index: ExprId, ty: Type) -> Id {
        let copy = self.nonuniform_copy(id, self.ir[index].ty);
        let block = self.ir.types.block(ty).and_then(|block| block.block);
        let capability = match block.is_some_and(|block| block.is_storage) {
            true => Capability::StorageBufferArrayNonUniformIndexing,
            false => Capability::UniformBufferArrayNonUniformIndexing,
        };
        self.module.need(needs::descriptor_indexing(capability));
        copy
    }

    /// Some drivers look for the decoration on the index, though Vulkan asks for it on the
    /// resource.
    pub(super) fn nonuniform_copy(&mut self, index: Id, ty: Type) -> Id {
        let copy = self.op(Op::CopyObject, ty, &[index]);
        self.mark_nonuniform(copy);
        copy
    }

    pub fn mark_nonuniform(&mut self, id: Id) {
        if self.module.features.nonuniform {
            self.module.decorate(id, Decoration::NonUniform, None);
            self.module.need(needs::descriptor_indexing(Capability::ShaderNonUniform));
        }
    }

    /// The pointer to the place, without its swizzle.
    pub fn pointer(&mut self, place: &mut Place) -> Id {
        if let Some(base) = place.untyped {
            let ty = self.module.untyped_pointer(place.class);
            return self.compute(
                Op::UntypedAccessChainKHR,
                ty,
                &[&[base], &place.chain[..]].concat(),
                &[],
            );
        }
        if place.chain.len() > 1 {
            let pointee = self.module.laid_out_type(place.ty, place.layout);
            let ty = self.module.pointer_type(place.class, pointee);
            let pointer = self.compute(Op::AccessChain, ty, &place.chain, &[]);
            if let Some(row) = place.built_in {
                self.module.need_all(row.needs);
            }
            if place.in_descriptor_array && place.keywords.has(Keyword::NonUniform) {
                self.mark_nonuniform(pointer);
            }
            place.chain.clear();
            place.chain.push(pointer);
        }
        place.chain.as_slice()[0]
    }
}

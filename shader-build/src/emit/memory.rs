//! Loads and stores. A value never has a layout: it loses its memory's when loaded, and gains it when stored.

use rspirv::dr::Operand;
use spirv::{MemoryAccess, Op, StorageClass, Word};

use super::Emitter;
use super::instructions::ids;
use super::places::Place;
use crate::ir::*;

/// An array with more scalars than this is copied or compared in a loop.
const MAX_UNROLLED: u32 = 64;

impl Emitter<'_> {
    pub(super) fn is_looped(&self, ty: Type) -> bool {
        matches!(ty, Type::Array(_))
            && (self.ir.types.components(ty) > MAX_UNROLLED
                || self.ir.types.contents(ty).any(Contents::SPECIALIZED))
    }

    /// Whether it is a matrix or column that no one load or store can reach.
    fn is_scattered(&self, place: &Place) -> bool {
        self.for_wgpu && (place.column.is_some() || self.is_matrix_as_array(place.ty, place.layout))
    }

    fn copies_logically(&self, ty: Type) -> bool {
        self.ir.spirv >= 4 && !self.for_wgpu && !self.ir.types.contents(ty).any(Contents::BOOL)
    }

    pub(super) fn load(&mut self, place: &mut Place) -> Word {
        let ty = place.ty;
        let whole = match (ty, place.layout) {
            (_, Some(_)) if self.is_scattered(place) => self.load_parts(place),
            (Type::Array(_) | Type::Struct(_), Some(_)) if !self.copies_logically(ty) => {
                self.load_parts(place)
            }
            (Type::Array(_) | Type::Struct(_), Some(_)) => {
                let laid_out = self.load_raw(place);
                self.op(Op::CopyLogical, ty, &[laid_out])
            }
            (Type::Vector(Scalar::Bool, size), Some(_)) => {
                let number = self.load_raw(place);
                self.convert(number, Type::Vector(Scalar::U32, size), ty)
            }
            _ => self.load_raw(place),
        };
        match (place.swizzle, ty) {
            (Some(swizzle), Type::Vector(scalar, _)) => {
                self.shuffle(Type::Vector(scalar, swizzle.len), whole, whole, swizzle.as_slice())
            }
            _ => whole,
        }
    }

    fn load_raw(&mut self, place: &mut Place) -> Word {
        let (mut operands, ty) =
            (ids(&[self.pointer(place)]), self.laid_out_type(place.ty, place.layout));
        self.memory_operands(place, false, &mut operands);
        self.compute(Op::Load, ty, operands)
    }

    fn load_parts(&mut self, place: &Place) -> Word {
        let ty = place.ty;
        if self.is_looped(ty) {
            let mut copy = Place::new(self.temporary(ty), StorageClass::Function, ty);
            self.copy_elements(place, &copy);
            return self.load(&mut copy);
        }
        let mut parts = Vec::new();
        for index in self.parts(ty) {
            let mut part = self.part(place, index);
            parts.push(self.load(&mut part));
        }
        self.op(Op::CompositeConstruct, ty, &parts)
    }

    /// The indices of an aggregate's parts; none once a limit is exceeded, since nested structs can multiply.
    pub(super) fn parts(&self, ty: Type) -> std::ops::Range<u32> {
        0..if self.refusal.is_some() { 0 } else { self.ir.types.part_count(ty) }
    }

    fn part(&mut self, whole: &Place, index: u32) -> Place {
        let mut part = whole.clone();
        part.swizzle = None;
        self.step(&mut part, index);
        part
    }

    pub(super) fn element(&mut self, array: &Place, index: Word) -> Place {
        let mut element = array.clone();
        self.step_by(&mut element, index, 1);
        element
    }

    fn copy_elements(&mut self, from: &Place, to: &Place) {
        self.for_each_element(from.ty, |emitter, index| {
            let (mut from, mut to) = (emitter.element(from, index), emitter.element(to, index));
            let value = emitter.load(&mut from);
            emitter.store(&mut to, value);
        });
    }

    pub(super) fn store(&mut self, place: &mut Place, mut value: Word) {
        let ty = place.ty;
        match (ty, place.layout, place.swizzle) {
            (Type::Vector(_, size), _, Some(swizzle)) => {
                return self.store_swizzled(place, size, swizzle, value);
            }
            (_, Some(_), _) if self.is_scattered(place) => return self.store_parts(place, value),
            (Type::Array(_) | Type::Struct(_), Some(_), _) if !self.copies_logically(ty) => {
                return self.store_parts(place, value);
            }
            (Type::Array(_) | Type::Struct(_), Some(_), _) => {
                let laid_out = self.laid_out_type(ty, place.layout);
                value = self.compute(Op::CopyLogical, laid_out, ids(&[value]));
            }
            (Type::Vector(Scalar::Bool, size), Some(_), _) => {
                value = self.convert(value, ty, Type::Vector(Scalar::U32, size))
            }
            _ => {}
        }
        let mut operands = ids(&[self.pointer(place), value]);
        self.memory_operands(place, true, &mut operands);
        self.effect(Op::Store, operands);
    }

    fn store_parts(&mut self, place: &Place, value: Word) {
        if self.is_looped(place.ty) {
            let copy = self.spill(value, place.ty);
            return self.copy_elements(&copy, place);
        }
        for index in self.parts(place.ty) {
            let mut part = self.part(place, index);
            let value = self.extract(part.ty, value, index);
            self.store(&mut part, value);
        }
    }

    fn store_swizzled(&mut self, place: &mut Place, size: u8, swizzle: Swizzle, value: Word) {
        if matches!(place.class, StorageClass::Function | StorageClass::Private) {
            let mut components = [0, 1, 2, 3];
            for (&component, from) in swizzle.as_slice().iter().zip(size..) {
                components[component as usize] = from;
            }
            let old = self.load_raw(place);
            let (new, pointer) = (
                self.shuffle(place.ty, old, value, &components[..size as usize]),
                self.pointer(place),
            );
            return self.effect(Op::Store, ids(&[pointer, new]));
        }
        // Another invocation may be writing the other components.
        for (&component, from) in swizzle.as_slice().iter().zip(0..) {
            let mut lane = self.part(place, component as u32);
            let value = self.extract(lane.ty, value, from);
            self.store(&mut lane, value);
        }
    }

    /// Appends the memory operands that an access needs, if any.
    pub(super) fn memory_operands(
        &mut self,
        place: &Place,
        is_store: bool,
        operands: &mut Vec<Operand>,
    ) {
        let is_physical = matches!(place.class, StorageClass::PhysicalStorageBuffer);
        if !is_physical && !self.ir.modes.vulkan_memory_model {
            return;
        }
        let (mut access, mut extra) = (MemoryAccess::NONE, Vec::new());
        if is_physical {
            let least = self.ir.types.contents(place.ty).largest_scalar_size();
            access |= MemoryAccess::ALIGNED;
            extra.push(Operand::LiteralBit32(place.alignment().max(least)));
        }
        let keywords = match place.class {
            StorageClass::Workgroup => place.keywords.with(Keyword::WorkgroupCoherent),
            StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer => place.keywords,
            _ => Keywords::NONE,
        };
        if let Some(scope) = self.coherence_scope(keywords) {
            access |= if is_store {
                MemoryAccess::MAKE_POINTER_AVAILABLE
            } else {
                MemoryAccess::MAKE_POINTER_VISIBLE
            };
            extra.push(Operand::IdScope(scope));
        }
        access.set(MemoryAccess::NON_PRIVATE_POINTER, self.is_non_private(keywords));
        access.set(
            MemoryAccess::VOLATILE,
            self.ir.modes.vulkan_memory_model && place.keywords.has(Keyword::Volatile),
        );
        if !access.is_empty() {
            operands.push(Operand::MemoryAccess(access));
            operands.append(&mut extra);
        }
    }
}

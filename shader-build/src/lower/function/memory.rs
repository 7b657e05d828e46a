//! Loads and stores. A value never has a layout: it loses that of its memory when it is loaded, and
//! gains it when it is stored.

use std::ops::Range;

use spirv::{Capability, MemoryAccess, Op, Scope, StorageClass};

use super::{FunctionWriter, Place};
use crate::ir::{Contents, Keyword, Keywords, Scalar, Swizzle, Type};
use crate::lower::values::convert;
use crate::spv::{Id, Operand};

/// An array with more scalars than this is copied or compared in a loop.
const MAX_UNROLLED: u32 = 64;

/// What the Vulkan memory model wants said on an access. Under the older model, that is nothing.
#[derive(Default)]
pub(in crate::lower) struct Coherence {
    /// The scope in which the access must be made available or visible.
    pub scope: Option<Id>,
    pub is_non_private: bool,
}

impl FunctionWriter<'_, '_> {
    /// Whether it is an array to go through in a loop, and not element by element.
    pub fn is_looped(&self, ty: Type) -> bool {
        matches!(ty, Type::Array(_))
            && (self.ir.types.components(ty) > MAX_UNROLLED
                || self.ir.types.contents(ty).any(Contents::SPECIALIZED))
    }

    /// Whether a place with a layout has to be loaded and stored part by part.
    fn is_accessed_in_parts(&self, place: &Place) -> bool {
        // A pointer without a type does not say how a matrix is laid out.
        if let (Some(_), Some(layout)) = (place.untyped, place.layout) {
            return match place.ty {
                Type::Vector(_, size) => size > 1 && layout.row_major,
                other => other.is_aggregate() || matches!(other, Type::Matrix(..)),
            };
        }
        if !place.ty.is_aggregate() {
            return !place.column.is_empty()
                || self.module.spelling(place.ty, place.layout).is_some();
        }
        let has_copy_logical = self.ir.spirv >= 4 && self.module.features.copy_logical;
        !has_copy_logical || self.ir.types.contents(place.ty).any(Contents::BOOL)
    }

    pub fn load(&mut self, place: &mut Place) -> Id {
        let ty = place.ty;
        let whole = match (ty, place.layout) {
            (_, None) => self.load_raw(place),
            _ if self.is_accessed_in_parts(place) => self.load_parts(place),
            (Type::Array(_) | Type::Struct(_), _) => {
                let laid_out = self.load_raw(place);
                self.op(Op::CopyLogical, ty, &[laid_out])
            }
            (Type::Vector(Scalar::Bool, _) | Type::Long(Scalar::Bool, _), _) => {
                let number = self.load_raw(place);
                convert(self, number, ty.with_scalar(Scalar::U32), ty)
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

    fn load_raw(&mut self, place: &mut Place) -> Id {
        let pointer = self.pointer(place);
        let ty = self.module.laid_out_type(place.ty, place.layout);
        let operands = self.memory_operands(place, false);
        self.compute(Op::Load, ty, &[pointer], &operands)
    }

    fn load_parts(&mut self, place: &Place) -> Id {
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

    /// The indices of an aggregate's parts. There are none once a limit is exceeded, because nested
    /// structs can multiply.
    pub fn parts(&self, ty: Type) -> Range<u32> {
        0..if self.module.has_failed() { 0 } else { self.ir.types.part_count(ty) }
    }

    fn part(&mut self, whole: &Place, index: u32) -> Place {
        let mut part = whole.clone();
        part.swizzle = None;
        self.step(&mut part, index);
        part
    }

    pub fn element(&mut self, array: &Place, index: Id) -> Place {
        let mut element = array.clone();
        self.step_by(&mut element, index, 1);
        element
    }

    fn copy_elements(&mut self, from: &Place, to: &Place) {
        self.for_each_element(from.ty, |writer, index| {
            let mut source = writer.element(from, index);
            let mut target = writer.element(to, index);
            let value = writer.load(&mut source);
            writer.store(&mut target, value);
        });
    }

    pub fn store(&mut self, place: &mut Place, value: Id) {
        let ty = place.ty;
        if let (Type::Vector(_, size), Some(swizzle)) = (ty, place.swizzle) {
            return self.store_swizzled(place, size, swizzle, value);
        }
        let value = match (ty, place.layout) {
            (_, None) => value,
            _ if self.is_accessed_in_parts(place) => return self.store_parts(place, value),
            (Type::Array(_) | Type::Struct(_), _) => {
                let laid_out = self.module.laid_out_type(ty, place.layout);
                self.compute(Op::CopyLogical, laid_out, &[value], &[])
            }
            (Type::Vector(Scalar::Bool, _) | Type::Long(Scalar::Bool, _), _) => {
                convert(self, value, ty, ty.with_scalar(Scalar::U32))
            }
            _ => value,
        };
        let pointer = self.pointer(place);
        let operands = self.memory_operands(place, true);
        self.effect(Op::Store, &[pointer, value], &operands);
    }

    fn store_parts(&mut self, place: &Place, value: Id) {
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

    fn store_swizzled(&mut self, place: &mut Place, size: u8, swizzle: Swizzle, value: Id) {
        if matches!(place.class, StorageClass::Function | StorageClass::Private) {
            let mut components = [0, 1, 2, 3];
            for (&component, from) in swizzle.as_slice().iter().zip(size..) {
                components[component as usize] = from;
            }
            let old = self.load_raw(place);
            let new = self.shuffle(place.ty, old, value, &components[..size as usize]);
            let pointer = self.pointer(place);
            return self.effect(Op::Store, &[pointer, new], &[]);
        }
        // Another invocation may be writing the other components.
        for (&component, from) in swizzle.as_slice().iter().zip(0..) {
            let mut lane = self.part(place, component as u32);
            let value = self.extract(lane.ty, value, from);
            self.store(&mut lane, value);
        }
    }

    /// The mask and the operands that an access needs, or nothing.
    pub fn memory_operands(&mut self, place: &Place, is_store: bool) -> Vec<Operand> {
        let is_physical = matches!(place.class, StorageClass::PhysicalStorageBuffer);
        let has_model = self.ir.modes.vulkan_memory_model;
        let mut operands = Vec::new();
        let is_nontemporal = place.keywords.has(Keyword::Nontemporal);
        if !is_physical && !has_model && !is_nontemporal {
            return operands;
        }
        let mut access =
            if is_nontemporal { MemoryAccess::NONTEMPORAL } else { MemoryAccess::NONE };
        if is_physical {
            let least = self.ir.types.contents(place.ty).largest_scalar_size();
            access |= MemoryAccess::ALIGNED;
            operands.push(Operand::Literal(place.alignment().max(least)));
        }
        let coherence = self.coherence(match place.class {
            StorageClass::Workgroup => place.keywords.with(Keyword::WorkgroupCoherent),
            StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PhysicalStorageBuffer => place.keywords,
            _ => Keywords::NONE,
        });
        if let Some(scope) = coherence.scope {
            access |= match is_store {
                true => MemoryAccess::MAKE_POINTER_AVAILABLE,
                false => MemoryAccess::MAKE_POINTER_VISIBLE,
            };
            operands.push(Operand::Id(scope));
        }
        access.set(MemoryAccess::NON_PRIVATE_POINTER, coherence.is_non_private);
        access.set(MemoryAccess::VOLATILE, has_model && place.keywords.has(Keyword::Volatile));
        if !access.is_empty() {
            operands.insert(0, Operand::Literal(access.bits()));
        }
        operands
    }

    pub fn coherence(&mut self, keywords: Keywords) -> Coherence {
        const NON_PRIVATE: Keywords =
            Keywords::COHERENCE.with(Keyword::Volatile).with(Keyword::NonPrivate);
        if !self.ir.modes.vulkan_memory_model {
            return Coherence::default();
        }
        let scope = keywords.iter().find_map(|keyword| keyword.row().scope);
        Coherence {
            scope: scope.map(|scope| self.memory_scope(scope as u32)),
            is_non_private: keywords.any(NON_PRIVATE),
        }
    }

    /// A memory scope as an operand.
    pub fn memory_scope(&mut self, scope: u32) -> Id {
        let id = self.module.uint(scope);
        if scope == Scope::Device as u32 && self.ir.modes.vulkan_memory_model {
            self.module.need_always(Capability::VulkanMemoryModelDeviceScope);
        }
        id
    }
}

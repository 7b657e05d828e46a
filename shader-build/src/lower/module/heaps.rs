//! Descriptor heaps. Each is one variable without a type, and each array that a shader declares in
//! it is only the type by which it is indexed.

use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use super::ModuleWriter;
use crate::ir::{Length, Scalar, Storage, Type, VariableId};
use crate::language::needs::{Need, capability};
use crate::spv::{Id, Operand, Section};

const HEAPS: &[Need] = &[
    capability(Capability::UntypedPointersKHR).of("SPV_KHR_untyped_pointers"),
    capability(Capability::DescriptorHeapEXT).of("SPV_EXT_descriptor_heap"),
];

#[derive(Default)]
pub(super) struct Cache {
    /// That of resources, and that of samplers.
    heaps: [Id; 2],
    /// The types that have only a storage class.
    classed: Vec<(Op, StorageClass, Id)>,
    /// A run-time array of bytes.
    bytes: Id,
    /// The array type of each variable that has been used.
    arrays: Vec<(VariableId, Id)>,
}

impl ModuleWriter<'_> {
    pub fn untyped_pointer(&mut self, class: StorageClass) -> Id {
        self.classed_type(Op::TypeUntypedPointerKHR, class)
    }

    fn classed_type(&mut self, op: Op, class: StorageClass) -> Id {
        if let Some(known) = self.heaps.classed.iter().find(|it| (it.0, it.1) == (op, class)) {
            return known.2;
        }
        let id = self.global(op, Id::NONE, &[], &[Operand::Literal(class as u32)]);
        self.need_all(HEAPS);
        self.heaps.classed.push((op, class, id));
        id
    }

    /// The heap that a variable is a view of.
    pub(super) fn heap(&mut self, view: VariableId) -> Id {
        let is_sampler = self.ir[view].storage == Storage::SamplerHeap
            || matches!(self.ir.types.innermost(self.ir[view].ty), Type::Sampler { .. });
        let index = usize::from(is_sampler);
        if self.heaps.heaps[index].is_none() {
            let class = StorageClass::UniformConstant;
            let ty = self.untyped_pointer(class);
            let id =
                self.global(Op::UntypedVariableKHR, ty, &[], &[Operand::Literal(class as u32)]);
            let built_in = [BuiltIn::ResourceHeapEXT, BuiltIn::SamplerHeapEXT][index];
            self.decorate(id, Decoration::BuiltIn, Some(built_in as u32));
            self.interface.extend((self.ir.spirv >= 4).then_some(id));
            self.heaps.heaps[index] = id;
        }
        self.heaps.heaps[index]
    }

    /// The size of a view's descriptors.
    pub fn descriptor_size(&mut self, view: VariableId) -> Id {
        let operands = [self.descriptor_type(view)];
        let uint = self.type_id(Type::UINT);
        let size = self.global(Op::ConstantSizeOfEXT, uint, &operands, &[]);
        self.need_all(HEAPS);
        size
    }

    fn descriptor_type(&mut self, view: VariableId) -> Id {
        match self.ir.types.innermost(self.ir[view].ty) {
            Type::Struct(_) => self.classed_type(Op::TypeBufferEXT, self.storage_class(view)),
            opaque => self.variable_type(view, opaque),
        }
    }

    /// The array that a variable takes its heap for.
    pub fn heap_array(&mut self, view: VariableId) -> Id {
        if let Some(known) = self.heaps.arrays.iter().find(|it| it.0 == view) {
            return known.1;
        }
        let variable = &self.ir[view];
        let array = match variable.qualifiers.descriptor_stride {
            _ if variable.qualifiers.is_indexed_by_bytes => self.bytes(),
            Some(stride) => {
                let descriptor = self.descriptor_type(view);
                self.array_with_stride(descriptor, stride)
            }
            None => {
                // The size must be declared before the array that it is the stride of.
                let size = self.descriptor_size(view);
                let descriptor = self.descriptor_type(view);
                let array = self.array_type(descriptor, Length::Unsized);
                let stride =
                    [Operand::Literal(Decoration::ArrayStrideIdEXT as u32), Operand::Id(size)];
                self.state(Section::Annotations, Op::DecorateId, &[array], &stride);
                array
            }
        };
        self.need_narrow_storage(variable.ty, variable.storage, self.storage_class(view));
        self.heaps.arrays.push((view, array));
        array
    }

    fn bytes(&mut self) -> Id {
        if self.heaps.bytes.is_none() {
            let byte = self.type_id(Type::Vector(Scalar::U8, 1));
            self.heaps.bytes = self.array_with_stride(byte, 1);
            self.need(Capability::Int8);
        }
        self.heaps.bytes
    }

    fn array_with_stride(&mut self, element: Id, stride: u32) -> Id {
        let array = self.array_type(element, Length::Unsized);
        self.decorate(array, Decoration::ArrayStride, Some(stride));
        array
    }
}

//! Global variables.

use spirv::{Capability, Decoration, Op, StorageClass};

use super::ModuleWriter;
use crate::ir::{Keyword, Keywords, Length, Storage, Type, Variable, VariableId};
use crate::language::needs;
use crate::spv::{Id, Operand};

/// SPIR-V's limit.
const MAX_GLOBALS: usize = 65_535;

impl ModuleWriter<'_> {
    pub(super) fn has_storage_buffer_class(&self) -> bool {
        self.ir.spirv >= 3 || self.ir.modes.storage_buffer_class
    }

    pub fn storage_class(&self, id: VariableId) -> StorageClass {
        let variable = &self.ir[id];
        let types = &self.ir.types;
        match variable.storage {
            // Functions are never recursive, so a local ray query can be global, and be passed
            // without a pointer.
            Storage::Local if types.is_opaque(variable.ty) => StorageClass::Private,
            _ if self.ir.split(id).is_some() => StorageClass::Private,
            Storage::Uniform if variable.qualifiers.has(Keyword::TileAttachment) => {
                StorageClass::TileAttachmentQCOM
            }
            Storage::Uniform if types.is_opaque(variable.ty) => StorageClass::UniformConstant,
            Storage::Buffer
                if !self.has_storage_buffer_class()
                    && types.reference_align(variable.ty).is_none() =>
            {
                StorageClass::Uniform
            }
            Storage::Spelled(class) => class,
            storage => storage.row().class,
        }
    }

    /// Declares a variable of the IR that no function owns.
    pub fn global_variable(&mut self, variable_id: VariableId) -> Id {
        let variable = &self.ir[variable_id];
        if variable.qualifiers.is_in_heap {
            return self.heap(variable_id);
        }
        let class = self.storage_class(variable_id);
        for &part in self.ir.split(variable_id).into_iter().flat_map(|split| &split.parts) {
            self.global_variable(part);
        }
        let initializer = variable.initializer.map(|value| self.constant_value(value));
        let pointee = self.variable_type(variable_id, variable.ty);
        let id = self.new_global(class, pointee, initializer);
        if class == StorageClass::Private {
            self.decorate_private_memory(id, variable.ty);
            self.decorate_precision(id, None, variable.ty, variable.qualifiers.precision);
        } else {
            self.decorate_visible_memory(id, variable, class);
        }
        self.name(id, None, variable.name);
        self.variable_ids[variable_id.0 as usize] = id;
        self.decorate_as_spelled(id, None, variable.qualifiers.intrinsic);
        self.usage[variable_id].id = Some(id.0);
        self.usage.globals.push((variable_id, self.spv.span));
        id
    }

    pub(super) fn new_global(
        &mut self,
        class: StorageClass,
        pointee: Id,
        initial: Option<Id>,
    ) -> Id {
        let pointer = self.pointer_type(class, pointee);
        let class_operand = Operand::Literal(class as u32);
        let id = match initial {
            Some(value) => {
                self.global(Op::Variable, pointer, &[], &[class_operand, Operand::Id(value)])
            }
            None => self.global(Op::Variable, pointer, &[], &[class_operand]),
        };
        if self.ir.spirv >= 4 || matches!(class, StorageClass::Input | StorageClass::Output) {
            self.interface.push(id);
        }
        self.global_count += 1;
        if self.global_count > MAX_GLOBALS {
            self.exceed("global variables", MAX_GLOBALS);
        }
        id
    }

    /// For the newest variable, which something outside the invocation can see.
    fn decorate_visible_memory(&mut self, id: Id, variable: &Variable, class: StorageClass) {
        if class == StorageClass::StorageBuffer {
            self.need(needs::STORAGE_BUFFER_CLASS);
        }
        self.need_all(variable.storage.row().needs);
        self.need_narrow_storage(variable.ty, variable.storage, class);
        let mut qualifiers = variable.qualifiers;
        if variable.storage == Storage::Shared {
            qualifiers.keywords = Keywords::NONE;
            if self.ir.types.block(variable.ty).is_some() {
                self.need(needs::SHARED_BLOCKS);
                self.decorate(id, Decoration::Aliased, None);
            }
        }
        self.decorate_qualifiers(id, None, variable.ty, &qualifiers);
        self.decorate_slots(id, variable);
    }

    /// The type of a variable, or of an element of it. An array of blocks or of opaque values has
    /// no stride.
    pub fn variable_type(&mut self, variable: VariableId, ty: Type) -> Id {
        let types = &self.ir.types;
        let layout = self.ir.layout_of(variable);
        match ty {
            Type::Array(id) if layout.is_some_and(|it| !it.is_implicit) || types.is_opaque(ty) => {
                let element = self.variable_type(variable, types[id].element);
                let array = self.array_type(element, types[id].length);
                if types[id].length == Length::Unsized {
                    self.need(needs::descriptor_indexing(Capability::RuntimeDescriptorArray));
                }
                array
            }
            Type::Image(image) => self.opaque_type(image, self.ir[variable].qualifiers.format),
            _ => self.laid_out_type(ty, layout),
        }
    }
}

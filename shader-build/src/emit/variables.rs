//! Variables and their decorations.

use rspirv::dr::Operand;
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass, Word};

use super::Emitter;
use super::instructions::instruction;
use crate::ir::layout::Layout;
use crate::ir::*;
use crate::language::Stage;
use crate::language::builtins::BuiltInVariable;

/// SPIR-V's limits.
const MAX_GLOBALS: usize = 65_535;
const MAX_LOCALS: usize = 524_287;

const DECORATIONS: [(Keyword, Decoration); 11] = [
    (Keyword::Flat, Decoration::Flat),
    (Keyword::NoPerspective, Decoration::NoPerspective),
    (Keyword::Centroid, Decoration::Centroid),
    (Keyword::Sample, Decoration::Sample),
    (Keyword::Patch, Decoration::Patch),
    (Keyword::PerPrimitive, Decoration::PerPrimitiveEXT),
    (Keyword::PerVertex, Decoration::PerVertexKHR),
    (Keyword::Invariant, Decoration::Invariant),
    (Keyword::Restrict, Decoration::Restrict),
    (Keyword::ReadOnly, Decoration::NonWritable),
    (Keyword::WriteOnly, Decoration::NonReadable),
];

impl Emitter<'_> {
    pub(super) fn has_storage_buffer_class(&self) -> bool {
        self.ir.spirv >= 3 || self.ir.modes.storage_buffer_class
    }

    pub(super) fn storage_class(&self, variable: &Variable) -> StorageClass {
        match variable.storage {
            // Functions are never recursive, so a local ray query can be global, and be passed without a pointer.
            Storage::Local if self.ir.types.is_opaque(variable.ty) => StorageClass::Private,
            Storage::Local | Storage::Parameter(_) => StorageClass::Function,
            Storage::Private | Storage::Constant => StorageClass::Private,
            Storage::Input | Storage::Output if self.is_split_varying(variable) => {
                StorageClass::Private
            }
            Storage::Input => StorageClass::Input,
            Storage::Output => StorageClass::Output,
            Storage::Uniform if self.ir.types.is_opaque(variable.ty) => {
                StorageClass::UniformConstant
            }
            Storage::Buffer
                if self.has_storage_buffer_class()
                    || self.ir.types.reference_align(variable.ty).is_some() =>
            {
                StorageClass::StorageBuffer
            }
            Storage::Uniform | Storage::Buffer => StorageClass::Uniform,
            Storage::PushConstant => StorageClass::PushConstant,
            Storage::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
            Storage::Shared => StorageClass::Workgroup,
            Storage::TaskPayload => StorageClass::TaskPayloadWorkgroupEXT,
            Storage::RayPayload => StorageClass::RayPayloadKHR,
            Storage::RayPayloadIn => StorageClass::IncomingRayPayloadKHR,
            Storage::HitAttribute => StorageClass::HitAttributeKHR,
            Storage::CallableData => StorageClass::CallableDataKHR,
            Storage::CallableDataIn => StorageClass::IncomingCallableDataKHR,
        }
    }

    /// The pointer to a variable that the code uses.
    pub(super) fn variable(&mut self, id: VariableId) -> Word {
        if self.emission(id).id == 0 {
            self.declare_variable(id);
        }
        let emission = self.emission(id);
        emission.is_used = true;
        emission.id
    }

    pub(super) fn declare_variable(&mut self, id: VariableId) {
        let variable = &self.ir[id];
        let class = self.storage_class(variable);
        let result = match class {
            StorageClass::Function => {
                self.frame.locals.push(id);
                self.temporary(variable.ty)
            }
            _ => {
                if self.for_wgpu {
                    self.check_wgpu_variable(variable);
                }
                if self.is_split_varying(variable) {
                    self.declare_parts(id);
                }
                self.declare_global(variable, class)
            }
        };
        self.name(result, None, variable.name);
        if matches!(class, StorageClass::Function | StorageClass::Private) {
            self.decorate_precision(result, None, variable.ty, variable.qualifiers.precision);
        }
        self.emission(id).id = result;
    }

    /// A new variable of the current function.
    pub(super) fn temporary(&mut self, ty: Type) -> Word {
        let pointee = self.type_id(ty);
        let (pointer, id) = (self.pointer_type(StorageClass::Function, pointee), self.fresh_id());
        let operands = vec![Operand::StorageClass(StorageClass::Function)];
        self.frame.variables.push(instruction(Op::Variable, Some(pointer), Some(id), operands));
        if self.frame.variables.len() > MAX_LOCALS {
            self.exceed("variables in a function", MAX_LOCALS);
        }
        self.note_private_contents(id, ty);
        id
    }

    /// What a variable or pointer parameter in the shader's own memory needs for what it holds.
    pub(super) fn note_private_contents(&mut self, id: Word, ty: Type) {
        let contents = self.ir.types.contents(ty);
        if contents.any(Contents::NARROW) {
            self.need_narrow_arithmetic(contents);
        }
        if contents.any(Contents::REFERENCE)
            && matches!(self.ir.types.innermost(ty), Type::Reference(_))
        {
            self.decorate(id, Decoration::AliasedPointer, None);
        }
    }

    pub(super) fn global_variable(
        &mut self,
        class: StorageClass,
        pointee: Word,
        initializer: Option<Word>,
    ) -> Word {
        let (pointer, mut operands) =
            (self.pointer_type(class, pointee), vec![Operand::StorageClass(class)]);
        operands.extend(initializer.map(Operand::IdRef));
        let id = self.global(Op::Variable, Some(pointer), operands);
        if self.ir.spirv >= 4 || matches!(class, StorageClass::Input | StorageClass::Output) {
            self.interface.push(id);
        }
        self.needs.globals += 1;
        if self.needs.globals > MAX_GLOBALS {
            self.exceed("global variables", MAX_GLOBALS);
        }
        id
    }

    fn declare_global(&mut self, variable: &Variable, class: StorageClass) -> Word {
        let initializer = variable.initializer.map(|value| self.value(value));
        let pointee = self.variable_type(variable, variable.ty);
        let id = self.global_variable(class, pointee, initializer);
        if class == StorageClass::Private {
            self.note_private_contents(id, variable.ty);
            return id;
        }
        if class == StorageClass::StorageBuffer {
            self.need_extension("SPV_KHR_storage_buffer_storage_class", 3);
        }
        self.need_narrow_storage(variable.ty, variable.storage, class);
        let mut qualifiers = variable.qualifiers;
        if self.for_wgpu && variable.storage == Storage::Buffer {
            qualifiers.keywords = self.wgpu_buffer_keywords(variable);
        }
        if variable.storage == Storage::Shared {
            qualifiers.keywords = Keywords::NONE;
            if self.ir.types.block(variable.ty).is_some() {
                self.need(Capability::WorkgroupMemoryExplicitLayoutKHR);
                self.decorate(id, Decoration::Aliased, None);
            }
        }
        if self.is_implicitly_flat(variable, variable.ty) {
            qualifiers.keywords = qualifiers.keywords.with(Keyword::Flat);
        }
        self.decorate_qualifiers(id, None, variable.ty, &qualifiers);
        self.decorate_slots(id, variable);
        id
    }

    /// Whether the target wants `Flat` on an integer of this variable where GLSL does not ask for it.
    pub(super) fn is_implicitly_flat(&self, variable: &Variable, ty: Type) -> bool {
        let is_asked = match (self.ir.stage, variable.storage) {
            (Stage::Fragment, Storage::Input) => variable.qualifiers.built_in.is_some(),
            (Stage::Vertex, Storage::Output) => self.for_wgpu && self.ir.is_user_varying(variable),
            _ => false,
        };
        is_asked && self.ir.types.contents(ty).any(Contents::INTEGERS)
    }

    /// The type of a variable, or of an element of it. An array of blocks or opaque values has no stride.
    pub(super) fn variable_type(&mut self, variable: &Variable, ty: Type) -> Word {
        let (types, layout) = (&self.ir.types, Layout::of_block(&self.ir.types, ty));
        match ty {
            Type::Array(id) if layout.is_some() || types.is_opaque(ty) => {
                if types[id].length == Length::Unsized {
                    self.need(Capability::RuntimeDescriptorArray);
                }
                let element = self.variable_type(variable, types[id].element);
                self.array_type(element, types[id].length)
            }
            Type::Image(image) => self.opaque_type(image, variable.qualifiers.format),
            _ => self.laid_out_type(ty, layout),
        }
    }

    /// The numbers that tie a variable to the outside.
    fn decorate_slots(&mut self, id: Word, variable: &Variable) {
        let own = &variable.qualifiers;
        if variable.storage.has_binding() {
            self.decorate(id, Decoration::DescriptorSet, Some(own.set.unwrap_or(0)));
            self.decorate(id, Decoration::Binding, own.binding);
        }
        if let Some(index) = own.input_attachment_index {
            self.decorate(id, Decoration::InputAttachmentIndex, Some(index));
        }
        // wgpu wants both sources of dual-source blending numbered.
        let is_blended =
            || self.ir.globals.iter().any(|&other| self.ir[other].qualifiers.index == Some(1));
        let is_numbered = self.for_wgpu
            && variable.storage == Storage::Output
            && own.location.is_some()
            && is_blended();
        if let Some(index) =
            own.index.filter(|_| !self.for_wgpu).or(is_numbered.then(|| own.index.unwrap_or(0)))
        {
            self.decorate(id, Decoration::Index, Some(index));
        }
        if let Some(buffer) =
            own.xfb_buffer.filter(|_| self.ir.modes.flags.contains(&ExecutionMode::Xfb))
        {
            self.decorate(id, Decoration::XfbBuffer, Some(buffer));
            self.decorate(id, Decoration::XfbStride, self.ir.modes.xfb_stride(buffer));
        }
        if let Some(stream @ 1..) = own.stream {
            self.need(Capability::GeometryStreams);
            self.decorate(id, Decoration::Stream, Some(stream));
        }
    }

    pub(super) fn decorate_precision(
        &mut self,
        id: Word,
        member: Option<u32>,
        ty: Type,
        precision: Precision,
    ) {
        use Scalar::{F32, I32, U32};
        if precision.is_relaxed()
            && matches!(
                self.ir.types.innermost(ty),
                Type::Vector(F32 | I32 | U32, _) | Type::Matrix(F32, ..) | Type::Image(_)
            )
        {
            self.annotate(id, member, Decoration::RelaxedPrecision, None);
        }
    }

    /// What a global variable and a member have in common.
    pub(super) fn decorate_qualifiers(
        &mut self,
        id: Word,
        member: Option<u32>,
        ty: Type,
        qualifiers: &Qualifiers,
    ) {
        self.decorate_precision(id, member, ty, qualifiers.precision);
        let is_uniform = member.is_none() && self.ir.types.is_opaque(ty);
        if let (Some(location), false) = (qualifiers.location, is_uniform) {
            self.annotate(id, member, Decoration::Location, Some(Operand::LiteralBit32(location)));
        }
        if let Some(component) = qualifiers.component {
            if self.for_wgpu && component != 0 {
                self.refuse_for_wgpu("the `component` qualifier");
            }
            self.annotate(
                id,
                member,
                Decoration::Component,
                Some(Operand::LiteralBit32(component)),
            );
        }
        if let Some(offset) = qualifiers.xfb_offset {
            self.annotate(id, member, Decoration::Offset, Some(Operand::LiteralBit32(offset)));
        }
        if let Some(row @ &BuiltInVariable { built_in: Some(built_in), .. }) = qualifiers.built_in {
            self.annotate(id, member, Decoration::BuiltIn, Some(Operand::BuiltIn(built_in)));
            // These may stand unused in a block without their capabilities.
            if member.is_none()
                || !matches!(
                    built_in,
                    BuiltIn::Position
                        | BuiltIn::PointSize
                        | BuiltIn::ClipDistance
                        | BuiltIn::CullDistance
                )
            {
                self.need_built_in(row);
            }
        }
        if qualifiers.keywords != Keywords::NONE {
            self.decorate_keywords(id, member, qualifiers);
        }
    }

    fn decorate_keywords(&mut self, id: Word, member: Option<u32>, qualifiers: &Qualifiers) {
        for (keyword, decoration) in DECORATIONS.into_iter().filter(|row| qualifiers.has(row.0)) {
            self.annotate(id, member, decoration, None);
            match keyword {
                Keyword::Sample => self.need(Capability::SampleRateShading),
                Keyword::PerPrimitive => self.need(Capability::MeshShadingEXT),
                Keyword::PerVertex => self.need(Capability::FragmentBarycentricKHR),
                _ => {}
            }
        }
        // The Vulkan memory model says these on each access instead.
        if !self.ir.modes.vulkan_memory_model {
            if qualifiers.has(Keyword::Volatile) {
                self.annotate(id, member, Decoration::Volatile, None);
            }
            if qualifiers.keywords.any(Keywords::COHERENCE.with(Keyword::Volatile))
                && qualifiers.built_in.is_none()
            {
                self.annotate(id, member, Decoration::Coherent, None);
            }
        }
    }

    pub(super) fn need_built_in(&mut self, row: &BuiltInVariable) {
        if self.for_wgpu {
            self.check_wgpu_built_in(row);
            self.has_position |= row.built_in == Some(BuiltIn::Position);
        }
        for &(stages, capability) in row.capabilities {
            if stages.has(self.ir.stage) {
                self.need(capability);
            }
        }
    }
}

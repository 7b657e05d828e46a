//! What decorations mean to the passes, and the kinds of memory that follow from them.

use spirv::{BuiltIn, Decoration, ExecutionModel, MemoryAccess, Op, StorageClass};

use super::Editor;
use crate::spv::{Handle, Id, Operand, Section};

#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::optimize) struct Marks(u8);

impl Marks {
    pub const NONE: Self = Self(0);
    pub const RELAXED: Self = Self(1);
    pub const PRECISE: Self = Self(2);
    pub const NON_UNIFORM: Self = Self(4);
    /// A decoration whose meaning for a value no pass knows.
    pub const OTHER: Self = Self(8);
    /// Memory that can change at any time, or a type with some in it.
    const VOLATILE: Self = Self(16);
    /// A storage buffer in the class `Uniform`, or an array of them.
    const BUFFER_BLOCK: Self = Self(32);
    const ALIASED: Self = Self(64);
    /// A result with one of these must stay the result of its own instruction.
    pub const PINNED: Self = Self(Self::PRECISE.0 | Self::NON_UNIFORM.0 | Self::OTHER.0);

    #[inline(always)]
    pub fn any(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// Memory, by what can change it. Accesses of two kinds never overlap.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::optimize) enum Memory {
    /// Nothing: inputs, uniform blocks and push constants.
    Constant,
    /// Nothing, but a descriptor must be loaded in the block that uses it.
    Descriptor,
    /// Only this invocation, and nothing else sees it.
    Own,
    /// This invocation, and another one only across a barrier.
    Output,
    /// Any write to buffers or shared memory, and whatever synchronizes. A `readonly` buffer is of
    /// this kind, since another binding may be the same memory.
    Shared,
    /// Anything at any time. Each access stays as it is.
    Volatile,
}

impl Editor<'_> {
    pub(super) fn read_decorations(&mut self) {
        let entry_point = self.spv.section(Section::EntryPoints)[0];
        let model = self.spv.operands_of(entry_point)[0].literal();
        let ray_tracing =
            ExecutionModel::RayGenerationKHR as u32..=ExecutionModel::CallableKHR as u32;
        let traces_rays = ray_tracing.contains(&model);
        self.tags.clear();
        for index in 0..self.spv.section(Section::Globals).len() {
            self.tags.set(self.spv[self.spv.section(Section::Globals)[index]].result, 0);
        }
        for index in 0..self.spv.section(Section::Annotations).len() {
            let handle = self.spv.section(Section::Annotations)[index];
            let is_of_member =
                matches!(self.spv[handle].op, Op::MemberDecorate | Op::MemberDecorateString);
            let operands = self.spv.operands_of(handle);
            let target = operands[0].id();
            let marks = marks_of(&operands[1 + is_of_member as usize..], traces_rays);
            self.facts_mut(target).marks.0 |= marks.0;
            if !self.tags.has(target) {
                self.decorations.entry(target).or_default().push(handle);
            }
        }
        for index in 0..self.spv.section(Section::Globals).len() {
            let handle = self.spv.section(Section::Globals)[index];
            if let Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray = self.spv[handle].op {
                let mut inner = 0;
                super::for_each_id(self.spv.operands_of(handle), |id| inner |= self.marks(id).0);
                self.facts_mut(self.spv[handle].result).marks.0 |=
                    inner & (Marks::VOLATILE.0 | Marks::BUFFER_BLOCK.0);
            }
        }
    }

    #[inline(always)]
    pub fn marks(&self, id: Id) -> Marks {
        self.facts(id).marks
    }

    /// Gives a new id a decoration without operands.
    pub fn decorate(&mut self, id: Id, decoration: Decoration) {
        let operands = [Operand::Literal(decoration as u32)];
        let handle = self.state(Op::Decorate, &[id], &operands);
        self.spv.section_mut(Section::Annotations).push(handle);
        self.decorations.entry(id).or_default().push(handle);
        self.facts_mut(id).marks.0 |= marks_of(&operands, false).0;
    }

    /// Makes a new value as imprecise as the variable that it is a state of.
    pub fn copy_precision(&mut self, variable: Id, value: Id) {
        if self.marks(variable).any(Marks::RELAXED) {
            self.decorate(value, Decoration::RelaxedPrecision);
        }
    }

    pub(super) fn copy_decorations(&mut self, from: Id, to: Id) {
        if self.marks(from) == Marks::NONE {
            return;
        }
        self.facts_mut(to).marks = self.marks(from);
        let mut copies = self.decorations[&from].clone();
        for handle in &mut copies {
            *handle = self.spv.duplicate(*handle, Id::NONE);
            self.spv.operands_mut(*handle)[0] = Operand::Id(to);
            self.spv.section_mut(Section::Annotations).push(*handle);
        }
        self.decorations.insert(to, copies);
    }

    /// The pointer that a chain of accesses starts from.
    pub fn root(&self, mut pointer: Id) -> Id {
        while matches!(self.op_of(pointer), Op::AccessChain) {
            pointer = self.operands_of(pointer)[0].id();
        }
        pointer
    }

    /// The memory that a load or a store touches.
    pub fn memory_of(&self, access: Handle) -> Memory {
        let operands = self.spv.operands_of(access);
        let mask_at = if matches!(self.spv[access].op, Op::Store) { 2 } else { 1 };
        if operands.len() > mask_at
            && operands[mask_at].literal() & !MemoryAccess::ALIGNED.bits() != 0
        {
            return Memory::Volatile;
        }
        let root = self.root(operands[0].id());
        let Some((class, pointee)) = self.pointer_parts(self.type_of(root)) else {
            return Memory::Volatile;
        };
        let marks = Marks(self.marks(root).0 | self.marks(pointee).0);
        use StorageClass::*;
        match class {
            _ if marks.any(Marks::VOLATILE) => Memory::Volatile,
            Function | Private => Memory::Own,
            Uniform if marks.any(Marks::BUFFER_BLOCK) => Memory::Shared,
            Input | Uniform | PushConstant => Memory::Constant,
            UniformConstant => Memory::Descriptor,
            Output => Memory::Output,
            StorageBuffer | PhysicalStorageBuffer | Workgroup | ShaderRecordBufferKHR => {
                Memory::Shared
            }
            RayPayloadKHR | IncomingRayPayloadKHR | HitAttributeKHR => Memory::Shared,
            _ => Memory::Volatile,
        }
    }
}

/// `operands` are a decoration and its own operands.
fn marks_of(operands: &[Operand], traces_rays: bool) -> Marks {
    use Decoration as D;
    let volatile = Marks(Marks::VOLATILE.0 | Marks::OTHER.0);
    match Decoration::from_u32(operands[0].literal()) {
        Some(D::RelaxedPrecision) => Marks::RELAXED,
        Some(D::NoContraction) => Marks::PRECISE,
        Some(D::NonUniform) => Marks::NON_UNIFORM,
        Some(D::BufferBlock) => Marks::BUFFER_BLOCK,
        Some(D::Aliased | D::AliasedPointer) => Marks::ALIASED,
        Some(D::Volatile | D::Coherent | D::Sample) => volatile,
        Some(D::BuiltIn) => match BuiltIn::from_u32(operands[1].literal()) {
            // Tracing a ray or reporting a hit changes several, and `demote` changes this one.
            _ if traces_rays => volatile,
            Some(BuiltIn::HelperInvocation) => volatile,
            // As with `sample`, a read that is never used still asks for sample shading.
            Some(BuiltIn::SampleId | BuiltIn::SamplePosition) => volatile,
            _ => Marks::OTHER,
        },
        _ => Marks::OTHER,
    }
}

//! Atomics, barriers, and the scopes of the Vulkan memory model.

use spirv::{Capability, MemorySemantics as Semantics, Op, Scope, StorageClass, Word};

use super::Emitter;
use super::instructions::ids;
use super::operators::kind_of;
use crate::ir::*;
use crate::language::Stage;
use crate::language::builtins::{self, Lowering};

const SCOPES: [(Keyword, Scope); 7] = [
    (Keyword::Volatile, Scope::QueueFamily),
    (Keyword::Coherent, Scope::QueueFamily),
    (Keyword::DeviceCoherent, Scope::Device),
    (Keyword::QueueFamilyCoherent, Scope::QueueFamily),
    (Keyword::WorkgroupCoherent, Scope::Workgroup),
    (Keyword::SubgroupCoherent, Scope::Subgroup),
    (Keyword::ShaderCallCoherent, Scope::ShaderCallKHR),
];

impl Emitter<'_> {
    fn scope(&mut self, scope: u32) -> Word {
        if scope == Scope::Device as u32 && self.ir.modes.vulkan_memory_model {
            self.need(Capability::VulkanMemoryModelDeviceScope);
        }
        self.uint(scope)
    }

    /// What GLSL means where it names no scope: the device, or under the Vulkan memory model its queue family.
    fn widest_scope(&self) -> u32 {
        (if self.ir.modes.vulkan_memory_model { Scope::QueueFamily } else { Scope::Device }) as u32
    }

    /// The scope in which an access must be made available or visible, under the Vulkan memory model.
    pub(super) fn coherence_scope(&mut self, keywords: Keywords) -> Option<Word> {
        let (_, scope) = SCOPES
            .into_iter()
            .find(|row| self.ir.modes.vulkan_memory_model && keywords.has(row.0))?;
        Some(self.scope(scope as u32))
    }

    pub(super) fn is_non_private(&self, keywords: Keywords) -> bool {
        self.ir.modes.vulkan_memory_model
            && keywords.any(Keywords::COHERENCE.with(Keyword::Volatile).with(Keyword::NonPrivate))
    }

    fn literals(&self, arguments: &[ExprId]) -> Vec<u32> {
        arguments.iter().map(|&argument| self.ir.literal(argument).unwrap_or(0) as u32).collect()
    }

    pub(super) fn atomic(&mut self, ops: [Op; 3], ty: Type, arguments: &[ExprId]) -> Word {
        let (pointer, scalar, keywords, rest) = self.atomic_target(arguments);
        let op = ops[kind_of(scalar)];
        let on_image = matches!(self.ir[arguments[0]].ty, Type::Image(_));
        builtins::atomic_needs(ops[0], scalar, on_image)
            .1
            .into_iter()
            .for_each(|capability| self.need(capability));
        let (data, ordering) = rest.split_at(match op {
            Op::AtomicLoad => 0,
            Op::AtomicCompareExchange => 2,
            _ => 1,
        });
        let mut ordering = self.literals(ordering);
        if ordering.is_empty() {
            ordering = vec![self.widest_scope(); 1];
            ordering.resize(1 + 2 * data.len(), 0);
        }
        let is_volatile = self.ir.modes.vulkan_memory_model && keywords.has(Keyword::Volatile);
        let mut operands = vec![pointer, self.scope(ordering[0])];
        for pair in ordering[1..].chunks(2) {
            operands.push(self.uint(
                pair[0] | pair[1] | if is_volatile { Semantics::VOLATILE.bits() } else { 0 },
            ));
        }
        // SPIR-V takes the new value before the one to compare with.
        let data: Vec<Word> = data.iter().map(|&argument| self.value(argument)).collect();
        operands.extend(data.iter().rev());
        if op == Op::AtomicStore {
            self.effect(op, ids(&operands));
            return 0;
        }
        self.op(op, ty, &operands)
    }

    /// The pointer that an atomic function works on, its type and qualifiers, and the arguments that remain.
    fn atomic_target<'e>(
        &mut self,
        arguments: &'e [ExprId],
    ) -> (Word, Scalar, Keywords, &'e [ExprId]) {
        let target = &self.ir[arguments[0]];
        let Type::Image(image) = target.ty else {
            let mut place = self.place(arguments[0]);
            return (
                self.pointer(&mut place),
                target.ty.scalar().unwrap_or(Scalar::U32),
                target.keywords,
                &arguments[1..],
            );
        };
        let (resource, coordinate) = (self.resource(arguments[0]), self.value(arguments[1]));
        let sample = if image.multisampled { self.value(arguments[2]) } else { self.uint(0) };
        let (whole, texel) =
            (self.resource_pointer(resource).0, self.type_id(Type::Vector(image.scalar, 1)));
        let ty = self.pointer_type(StorageClass::Image, texel);
        let pointer = self.compute(Op::ImageTexelPointer, ty, ids(&[whole, coordinate, sample]));
        if resource.is_nonuniform {
            self.mark_nonuniform(pointer);
        }
        (pointer, image.scalar, target.keywords, &arguments[2 + usize::from(image.multisampled)..])
    }

    pub(super) fn barrier(&mut self, lowering: Lowering, arguments: &[ExprId]) -> Word {
        const WORKGROUP: u32 = Scope::Workgroup as u32;
        let ordered = |memory: u32| memory | Semantics::ACQUIRE_RELEASE.bits();
        let (execution, memory, semantics) = match (lowering, self.literals(arguments).as_slice()) {
            (Lowering::FixedBarrier(execution, scope, memory), _) => (
                execution.map(|scope| scope as u32),
                if scope == Scope::Device { self.widest_scope() } else { scope as u32 },
                ordered(memory),
            ),
            (_, &[execution, scope, classes, semantics]) => {
                (Some(execution), scope, classes | semantics)
            }
            (_, &[scope, classes, semantics]) => (None, scope, classes | semantics),
            _ if self.ir.stage != Stage::TessellationControl => {
                (Some(WORKGROUP), WORKGROUP, ordered(Semantics::WORKGROUP_MEMORY.bits()))
            }
            _ if self.ir.modes.vulkan_memory_model => {
                (Some(WORKGROUP), WORKGROUP, ordered(Semantics::OUTPUT_MEMORY.bits()))
            }
            _ => (Some(WORKGROUP), Scope::Invocation as u32, 0),
        };
        let mut operands: Vec<Word> = execution.map(|scope| self.uint(scope)).into_iter().collect();
        operands.extend([self.scope(memory), self.uint(semantics)]);
        self.effect(
            if execution.is_some() { Op::ControlBarrier } else { Op::MemoryBarrier },
            ids(&operands),
        );
        0
    }
}

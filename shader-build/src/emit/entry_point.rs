//! The entry point, its execution modes and the memory model.

use rspirv::dr::Operand;
use spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode as Mode,
    ExecutionModel as Model, MemoryModel, Op, Word,
};

use super::Emitter;
use super::instructions::{ids, instruction};
use crate::ir::{Scalar, Type};
use crate::language::Stage;
use crate::language::builtins::{RAY_TRACING, WORKGROUP};

fn model_of(stage: Stage) -> (Model, Capability) {
    match stage {
        Stage::Vertex => (Model::Vertex, Capability::Shader),
        Stage::TessellationControl => (Model::TessellationControl, Capability::Tessellation),
        Stage::TessellationEvaluation => (Model::TessellationEvaluation, Capability::Tessellation),
        Stage::Geometry => (Model::Geometry, Capability::Geometry),
        Stage::Task => (Model::TaskEXT, Capability::MeshShadingEXT),
        Stage::Mesh => (Model::MeshEXT, Capability::MeshShadingEXT),
        Stage::Fragment => (Model::Fragment, Capability::Shader),
        Stage::Compute => (Model::GLCompute, Capability::Shader),
        Stage::RayGeneration => (Model::RayGenerationKHR, Capability::RayTracingKHR),
        Stage::Intersection => (Model::IntersectionKHR, Capability::RayTracingKHR),
        Stage::AnyHit => (Model::AnyHitKHR, Capability::RayTracingKHR),
        Stage::ClosestHit => (Model::ClosestHitKHR, Capability::RayTracingKHR),
        Stage::Miss => (Model::MissKHR, Capability::RayTracingKHR),
        Stage::Callable => (Model::CallableKHR, Capability::RayTracingKHR),
    }
}

impl Emitter<'_> {
    pub(super) fn declare_entry_point(&mut self, entry: Word) {
        let (modes, (model, capability)) = (&self.ir.modes, model_of(self.ir.stage));
        self.need(Capability::Shader);
        self.need(capability);
        let mut operands =
            vec![Operand::ExecutionModel(model), Operand::IdRef(entry), "main".into()];
        operands.append(&mut ids(&self.interface));
        self.check_length(operands.len() + 2);
        self.module.entry_points.push(instruction(Op::EntryPoint, None, None, operands));
        for &mode in &modes.flags {
            self.execution_mode(entry, mode, &[]);
        }
        for &(mode, number) in &modes.numbers {
            self.execution_mode(entry, mode, &[number]);
        }
        if WORKGROUP.has(self.ir.stage) {
            self.declare_workgroup_size(entry);
        }
        if modes.primitive_culling
            && (RAY_TRACING.has(self.ir.stage)
                || self.needs.capabilities.contains(&Capability::RayQueryKHR))
        {
            self.need(Capability::RayTraversalPrimitiveCullingKHR);
        }
        self.declare_memory_model();
    }

    fn execution_mode(&mut self, entry: Word, mode: Mode, numbers: &[u32]) {
        match mode {
            Mode::Xfb => self.need(Capability::TransformFeedback),
            Mode::PostDepthCoverage => self.need(Capability::SampleMaskPostDepthCoverage),
            Mode::StencilRefReplacingEXT => self.need(Capability::StencilExportEXT),
            Mode::PixelInterlockOrderedEXT | Mode::PixelInterlockUnorderedEXT => {
                self.need(Capability::FragmentShaderPixelInterlockEXT)
            }
            Mode::SampleInterlockOrderedEXT | Mode::SampleInterlockUnorderedEXT => {
                self.need(Capability::FragmentShaderSampleInterlockEXT)
            }
            Mode::QuadDerivativesKHR | Mode::RequireFullQuadsKHR => {
                self.need(Capability::QuadControlKHR)
            }
            Mode::DerivativeGroupQuadsKHR => self.need(Capability::ComputeDerivativeGroupQuadsKHR),
            Mode::DerivativeGroupLinearKHR => {
                self.need(Capability::ComputeDerivativeGroupLinearKHR)
            }
            Mode::SubgroupUniformControlFlowKHR => {
                self.need_extension("SPV_KHR_subgroup_uniform_control_flow", u8::MAX)
            }
            Mode::MaximallyReconvergesKHR => {
                self.need_extension("SPV_KHR_maximal_reconvergence", u8::MAX)
            }
            _ => {}
        }
        let mut operands = vec![Operand::IdRef(entry), Operand::ExecutionMode(mode)];
        operands.extend(numbers.iter().map(|&number| Operand::LiteralBit32(number)));
        self.module.execution_modes.push(instruction(Op::ExecutionMode, None, None, operands));
    }

    /// A specialized size is the `WorkgroupSize` constant in every version: `LocalSizeId` needs a device feature.
    fn declare_workgroup_size(&mut self, entry: Word) {
        let modes = &self.ir.modes;
        let size = modes.local_size.map(|size| size.unwrap_or(1));
        self.execution_mode(entry, Mode::LocalSize, &size);
        if modes.local_size_constants.iter().any(Option::is_some) {
            let axes = [0, 1, 2].map(|axis| match modes.local_size_constants[axis] {
                Some(constant) => self.emission(constant).id,
                None => self.uint(size[axis]),
            });
            let ty = self.type_id(Type::Vector(Scalar::U32, 3));
            let id = self.global(Op::SpecConstantComposite, Some(ty), ids(&axes));
            self.annotate(
                id,
                None,
                Decoration::BuiltIn,
                Some(Operand::BuiltIn(BuiltIn::WorkgroupSize)),
            );
        }
    }

    fn declare_memory_model(&mut self) {
        let has_references =
            self.needs.capabilities.contains(&Capability::PhysicalStorageBufferAddresses);
        let addressing = if has_references {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let mut model = MemoryModel::GLSL450;
        if self.ir.modes.vulkan_memory_model {
            self.need(Capability::VulkanMemoryModel);
            model = MemoryModel::Vulkan;
        }
        let operands = vec![Operand::AddressingModel(addressing), Operand::MemoryModel(model)];
        self.module.memory_model = Some(instruction(Op::MemoryModel, None, None, operands));
    }
}

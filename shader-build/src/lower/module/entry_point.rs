//! The entry point, its execution modes and the memory model.

use spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode as Mode,
    ExecutionModel as Model, MemoryModel, Op,
};

use super::ModuleWriter;
use super::capabilities::NEVER;
use crate::ir::{Scalar, Type};
use crate::language::Stage;
use crate::language::builtins::{RAY_TRACING, WORKGROUP};
use crate::spv::{Id, Operand, Section};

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

/// Comes last: it lists the variables, and depends on the capabilities of all else.
pub(in crate::lower) fn declare_entry_point(writer: &mut ModuleWriter<'_>, entry: Id) {
    let ir = writer.ir;
    writer.spv.span = ir[ir.entry].span;
    let (model, capability) = model_of(ir.stage);
    let mut operands =
        vec![Operand::Literal(model as u32), Operand::Id(entry), writer.spv.text("main")];
    operands.extend(writer.interface.iter().copied().map(Operand::Id));
    writer.check_length(operands.len() + 2);
    writer.state(Section::EntryPoints, Op::EntryPoint, &[], &operands);
    writer.need(Capability::Shader);
    writer.need(capability);
    for capability in std::mem::take(&mut writer.general_needs) {
        writer.need(capability);
    }
    let traces_rays = RAY_TRACING.has(ir.stage) || writer.spv.has_required(Capability::RayQueryKHR);
    if ir.modes.primitive_culling && traces_rays {
        writer.need(Capability::RayTraversalPrimitiveCullingKHR);
    }
    writer.cover_narrow_types();
    for &mode in &ir.modes.flags {
        execution_mode(writer, entry, mode, &[]);
    }
    for &(mode, number) in &ir.modes.numbers {
        execution_mode(writer, entry, mode, &[number]);
    }
    if WORKGROUP.has(ir.stage) {
        declare_workgroup_size(writer, entry);
    }
    declare_memory_model(writer);
}

fn execution_mode(writer: &mut ModuleWriter<'_>, entry: Id, mode: Mode, numbers: &[u32]) {
    let mut operands = vec![Operand::Literal(mode as u32)];
    operands.extend(numbers.iter().copied().map(Operand::Literal));
    writer.state(Section::ExecutionModes, Op::ExecutionMode, &[entry], &operands);
    match mode {
        Mode::Xfb => writer.need(Capability::TransformFeedback),
        Mode::PostDepthCoverage => writer.need(Capability::SampleMaskPostDepthCoverage),
        Mode::StencilRefReplacingEXT => writer.need(Capability::StencilExportEXT),
        Mode::PixelInterlockOrderedEXT | Mode::PixelInterlockUnorderedEXT => {
            writer.need(Capability::FragmentShaderPixelInterlockEXT)
        }
        Mode::SampleInterlockOrderedEXT | Mode::SampleInterlockUnorderedEXT => {
            writer.need(Capability::FragmentShaderSampleInterlockEXT)
        }
        Mode::QuadDerivativesKHR | Mode::RequireFullQuadsKHR => {
            writer.need(Capability::QuadControlKHR)
        }
        Mode::DerivativeGroupQuadsKHR => writer.need(Capability::ComputeDerivativeGroupQuadsKHR),
        Mode::DerivativeGroupLinearKHR => writer.need(Capability::ComputeDerivativeGroupLinearKHR),
        Mode::SubgroupUniformControlFlowKHR => {
            writer.need_extension("SPV_KHR_subgroup_uniform_control_flow", NEVER)
        }
        Mode::MaximallyReconvergesKHR => {
            writer.need_extension("SPV_KHR_maximal_reconvergence", NEVER)
        }
        _ => {}
    }
}

/// A specialized size is the `WorkgroupSize` constant in every version, because `LocalSizeId` needs
/// a device feature.
fn declare_workgroup_size(writer: &mut ModuleWriter<'_>, entry: Id) {
    let modes = &writer.ir.modes;
    let size = modes.local_size.map(|size| size.unwrap_or(1));
    execution_mode(writer, entry, Mode::LocalSize, &size);
    if modes.local_size_constants.iter().any(Option::is_some) {
        let axes = [0, 1, 2].map(|axis| match modes.local_size_constants[axis] {
            Some(constant) => writer.variable_ids[constant.0 as usize],
            None => writer.uint(size[axis]),
        });
        let ty = writer.type_id(Type::Vector(Scalar::U32, 3));
        let id = writer.global(Op::SpecConstantComposite, ty, &axes, &[]);
        writer.decorate(id, Decoration::BuiltIn, Some(BuiltIn::WorkgroupSize as u32));
    }
}

fn declare_memory_model(writer: &mut ModuleWriter<'_>) {
    let addressing = match writer.spv.has_required(Capability::PhysicalStorageBufferAddresses) {
        true => AddressingModel::PhysicalStorageBuffer64,
        false => AddressingModel::Logical,
    };
    let is_vulkan = writer.ir.modes.vulkan_memory_model;
    let model = if is_vulkan { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
    let operands = [addressing as u32, model as u32].map(Operand::Literal);
    writer.state(Section::MemoryModel, Op::MemoryModel, &[], &operands);
    if addressing != AddressingModel::Logical {
        writer.need(Capability::PhysicalStorageBufferAddresses);
    }
    if is_vulkan {
        writer.need(Capability::VulkanMemoryModel);
    }
}

//! The entry point, its execution modes and the memory model.

use spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel as Model,
    MemoryModel, Op,
};

use super::ModuleWriter;
use crate::ir::{Scalar, Type};
use crate::language::builtins::{RAY_TRACING, WORKGROUP};
use crate::language::{ModeRow, Need, Stage, needs};
use crate::spv::{Id, Operand, Section};

fn model_of(stage: Stage) -> (Model, Need) {
    match stage {
        Stage::Vertex => (Model::Vertex, Capability::Shader.into()),
        Stage::TessellationControl => (Model::TessellationControl, Capability::Tessellation.into()),
        Stage::TessellationEvaluation => {
            (Model::TessellationEvaluation, Capability::Tessellation.into())
        }
        Stage::Geometry => (Model::Geometry, Capability::Geometry.into()),
        Stage::Task => (Model::TaskEXT, needs::MESH_SHADING),
        Stage::Mesh => (Model::MeshEXT, needs::MESH_SHADING),
        Stage::Fragment => (Model::Fragment, Capability::Shader.into()),
        Stage::Compute => (Model::GLCompute, Capability::Shader.into()),
        Stage::RayGeneration => (Model::RayGenerationKHR, needs::RAY_PIPELINES),
        Stage::Intersection => (Model::IntersectionKHR, needs::RAY_PIPELINES),
        Stage::AnyHit => (Model::AnyHitKHR, needs::RAY_PIPELINES),
        Stage::ClosestHit => (Model::ClosestHitKHR, needs::RAY_PIPELINES),
        Stage::Miss => (Model::MissKHR, needs::RAY_PIPELINES),
        Stage::Callable => (Model::CallableKHR, needs::RAY_PIPELINES),
    }
}

/// Comes last: it lists the variables, and depends on the capabilities of all else.
pub(in crate::lower) fn declare_entry_point(writer: &mut ModuleWriter<'_>, entry: Id) {
    let ir = writer.ir;
    writer.spv.span = ir[ir.entry].span;
    let (mut model, need) = model_of(ir.stage);
    if ir.modes.vendor_forms.iter().any(|form| Some(form.0) == need.extension(0)) {
        model = match model {
            Model::TaskEXT => Model::TaskNV,
            Model::MeshEXT => Model::MeshNV,
            same => same,
        };
    }
    let mut operands =
        vec![Operand::Literal(model as u32), Operand::Id(entry), writer.spv.text("main")];
    operands.extend(writer.interface.iter().copied().map(Operand::Id));
    writer.check_length(operands.len() + 2);
    writer.state(Section::EntryPoints, Op::EntryPoint, &[], &operands);
    writer.need(Capability::Shader);
    writer.need(need);
    for capability in std::mem::take(&mut writer.general_needs) {
        writer.need(capability);
    }
    writer.need_all(&ir.modes.needs);
    writer.declare_intrinsic_modes(entry);
    let traces_rays = RAY_TRACING.has(ir.stage) || writer.spv.has_required(Capability::RayQueryKHR);
    if ir.modes.primitive_culling && traces_rays {
        writer.need(Capability::RayTraversalPrimitiveCullingKHR);
    }
    writer.cover_narrow_types();
    for &(mode, _) in &ir.modes.flags {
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

fn execution_mode(writer: &mut ModuleWriter<'_>, entry: Id, row: ModeRow, numbers: &[u32]) {
    let mut operands = vec![Operand::Literal(row.mode as u32)];
    operands.extend(numbers.iter().copied().map(Operand::Literal));
    writer.state(Section::ExecutionModes, Op::ExecutionMode, &[entry], &operands);
    writer.need_all(row.needs);
}

/// A specialized size is the `WorkgroupSize` constant in every version, because `LocalSizeId` needs
/// a device feature. So is a size beside a tile's shading rate, which excludes `LocalSize`.
fn declare_workgroup_size(writer: &mut ModuleWriter<'_>, entry: Id) {
    let modes = &writer.ir.modes;
    let size = modes.local_size.map(|size| size.unwrap_or(1));
    let (mode, numbers) = match modes.tile_rate {
        Some(rate) => {
            (ModeRow::new(ExecutionMode::TileShadingRateQCOM).needs(&[needs::TILE_SHADING]), rate)
        }
        None => (ModeRow::new(ExecutionMode::LocalSize), size),
    };
    execution_mode(writer, entry, mode, &numbers);
    let is_specialized = modes.local_size_constants.iter().any(Option::is_some);
    if is_specialized || modes.tile_rate.is_some() && size != [1; 3] {
        let axes = writer.workgroup_axes();
        let ty = writer.type_id(Type::Vector(Scalar::U32, 3));
        let op = if is_specialized { Op::SpecConstantComposite } else { Op::ConstantComposite };
        let id = writer.global(op, ty, &axes, &[]);
        writer.decorate(id, Decoration::BuiltIn, Some(BuiltIn::WorkgroupSize as u32));
    }
}

impl ModuleWriter<'_> {
    /// The components of the workgroup's size.
    pub fn workgroup_axes(&mut self) -> [Id; 3] {
        let modes = &self.ir.modes;
        [0, 1, 2].map(|axis| match modes.local_size_constants[axis] {
            Some(constant) => self.variable_ids[constant.0 as usize],
            None => self.uint(modes.local_size[axis].unwrap_or(1)),
        })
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
        writer.need(needs::BUFFER_REFERENCES);
    }
    if is_vulkan {
        writer.need(needs::VULKAN_MEMORY_MODEL);
    }
}

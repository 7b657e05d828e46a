//! What a shader needs although it declares no capability for it.
//!
//! These are the rules under "Runtime SPIR-V Validation" in the Vulkan specification that name a
//! feature, and that an instruction of our compiler can break. A number in a comment ends the name
//! of a rule: 06372 is VUID-RuntimeSpirv-shaderZeroInitializeWorkgroupMemory-06372.

use super::extensions::{COOPERATIVE_MATRIX_2, MAINTENANCE_8};
use super::module::{Instruction, Module, Number};
use super::need::Need::{self, Beside, Extension, Version};
use super::need::{basic, features, field, newer_feature};
use super::spirv::{built_in, decoration, execution_mode, image, op, scope, storage_class};
use super::{Feature, atomics, blocks, capabilities};
use crate::{Access, Binding, BindingKind, Shader, Stage};
use alloc::vec::Vec;
use ash::khr;

/// 06341.
const VERTEX_STORES: &[Need] = &[basic!(vertex_pipeline_stores_and_atomics)];
/// 06340.
const FRAGMENT_STORES: &[Need] = &[basic!(fragment_stores_and_atomics)];
const TASK_STAGE: &[Need] = &[features!(PhysicalDeviceMeshShaderFeaturesEXT: task_shader)];
const MESH_STAGE: &[Need] = &[features!(PhysicalDeviceMeshShaderFeaturesEXT: mesh_shader)];
const TASK_STAGE_NV: &[Need] = &[features!(PhysicalDeviceMeshShaderFeaturesNV: task_shader)];
const MESH_STAGE_NV: &[Need] = &[features!(PhysicalDeviceMeshShaderFeaturesNV: mesh_shader)];
/// 06372.
const ZEROED_SHARED_MEMORY: &[Need] = &[
    Extension(khr::zero_initialize_workgroup_memory::NAME),
    features!(PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures:
        shader_zero_initialize_workgroup_memory),
];
/// 10213.
const VARIABLE_TEXEL_OFFSET: &[Need] = &[
    Extension(MAINTENANCE_8),
    newer_feature!(PhysicalDeviceMaintenance8FeaturesKHR = 1_000_574_000: maintenance8),
];
/// 06275.
const SUBGROUP_EXTENDED_TYPES: &[Need] = &[
    Extension(khr::shader_subgroup_extended_types::NAME),
    features!(PhysicalDeviceShaderSubgroupExtendedTypesFeatures: shader_subgroup_extended_types),
];
/// 06276 and 06277.
const VARIABLE_BROADCAST: &[Need] =
    &[Version(2), features!(PhysicalDeviceVulkan12Features: subgroup_broadcast_dynamic_id)];
/// 09566.
const CLUSTERED_ROTATION: &[Need] =
    &[features!(PhysicalDeviceShaderSubgroupRotateFeaturesKHR: shader_subgroup_rotate_clustered)];
/// 06267.
const SUBGROUP_CLOCK: &[Need] =
    &[features!(PhysicalDeviceShaderClockFeaturesKHR: shader_subgroup_clock)];
/// 06268.
const DEVICE_CLOCK: &[Need] =
    &[features!(PhysicalDeviceShaderClockFeaturesKHR: shader_device_clock)];
/// 06265. It binds a shader that does not use the Vulkan memory model, once another one does.
const DEVICE_SCOPE: &[Need] = &[Beside(
    "vulkan_memory_model",
    &[features!(PhysicalDeviceVulkanMemoryModelFeatures: vulkan_memory_model_device_scope)],
)];
/// 10164.
const WORKGROUP_MATRICES: &[Need] = &[
    Extension(COOPERATIVE_MATRIX_2),
    newer_feature!(PhysicalDeviceCooperativeMatrix2FeaturesNV = 1_000_593_000:
        cooperative_matrix_workgroup_scope),
];
/// 09218: a mesh shader that makes points and gives them no size.
const DEFAULT_POINT_SIZE: &[Need] = &[
    Extension(khr::maintenance5::NAME),
    features!(PhysicalDeviceMaintenance5FeaturesKHR: maintenance5),
];
/// The same for the stages whose points have the size 1 until that feature is enabled.
const DEFAULT_LATE_POINT_SIZE: &[Need] =
    &[Beside("shader_tessellation_and_geometry_point_size", DEFAULT_POINT_SIZE)];
const PRIMITIVE_RATE: &[Need] =
    &[features!(PhysicalDeviceFragmentShadingRateFeaturesKHR: primitive_fragment_shading_rate)];
const MESH_PRIMITIVE_RATE: &[Need] =
    &[features!(PhysicalDeviceMeshShaderFeaturesEXT: primitive_fragment_shading_rate_mesh_shader)];

struct Search<'a> {
    stage: Stage,
    module: &'a Module<'a>,
    needs: Vec<&'static [Need]>,
    stores_to_memory: bool,
    makes_points: bool,
    sets_point_size: bool,
}

pub(super) fn needs_of(shader: &Shader) -> Vec<&'static [Need]> {
    let is_written = |binding: &Binding| {
        binding.used && matches!(binding.access, Access::Write | Access::ReadWrite)
    };
    let module = &Module::new(shader.words);
    let mut search = Search {
        stage: shader.stage,
        module,
        needs: Vec::new(),
        stores_to_memory: shader.bindings.iter().any(is_written),
        makes_points: false,
        sets_point_size: false,
    };
    for &instruction in &module.instructions {
        search.declaration(instruction);
        search.operation(instruction);
    }
    search.whole_stage(shader.capabilities.contains(&"MeshShadingNV"));

    let mut needs = search.needs;
    needs.extend(shader.scalar_blocks.then_some(blocks::SCALAR_LAYOUT));
    needs.extend(shader.std430_uniforms.then_some(blocks::STD430_UNIFORMS));
    blocks::add_needs(module, &mut needs);
    // The layout has this descriptor even if the module was stripped of it.
    if shader.bindings.iter().any(|it| it.kind == BindingKind::AccelerationStructure) {
        needs.push(capabilities::ACCELERATION_STRUCTURES);
    }
    needs
}

impl Search<'_> {
    fn need_if(&mut self, condition: bool, needs: &'static [Need]) {
        self.needs.extend(condition.then_some(needs));
    }

    fn need_capability(&mut self, capability: &'static str) {
        self.needs.extend(capabilities::needs_of(capability));
    }

    fn whole_stage(&mut self, is_nvidias: bool) {
        let has_unsized_points = self.makes_points && !self.sets_point_size;
        match self.stage {
            Stage::Vertex
            | Stage::TessellationControl
            | Stage::TessellationEvaluation
            | Stage::Geometry => {
                self.need_if(self.stores_to_memory, VERTEX_STORES);
                self.need_if(has_unsized_points, DEFAULT_LATE_POINT_SIZE);
            }
            Stage::Fragment => self.need_if(self.stores_to_memory, FRAGMENT_STORES),
            Stage::Task if is_nvidias => self.needs.push(TASK_STAGE_NV),
            Stage::Mesh if is_nvidias => self.needs.push(MESH_STAGE_NV),
            Stage::Task => self.needs.push(TASK_STAGE),
            Stage::Mesh => {
                self.needs.push(MESH_STAGE);
                self.need_if(has_unsized_points, DEFAULT_POINT_SIZE);
            }
            Stage::Compute
            | Stage::RayGeneration
            | Stage::Intersection
            | Stage::AnyHit
            | Stage::ClosestHit
            | Stage::Miss
            | Stage::Callable => {}
        }
    }

    fn declaration(&mut self, Instruction { opcode, operands }: Instruction<'_>) {
        match (opcode, operands) {
            (
                op::EXECUTION_MODE,
                &[_, execution_mode::POINT_MODE | execution_mode::OUTPUT_POINTS],
            ) => {
                self.makes_points = true;
            }
            (op::DECORATE, &[_, decoration::BUILT_IN, built_in::PRIMITIVE_SHADING_RATE])
            | (
                op::MEMBER_DECORATE,
                &[_, _, decoration::BUILT_IN, built_in::PRIMITIVE_SHADING_RATE],
            ) => {
                self.needs.push(PRIMITIVE_RATE);
                self.need_if(self.stage == Stage::Mesh, MESH_PRIMITIVE_RATE);
            }
            (op::TYPE_COOPERATIVE_MATRIX, &[_, _, shared_by, ..]) => {
                let is_wide = self.module.integer(shared_by) == Some(scope::WORKGROUP);
                self.need_if(is_wide, WORKGROUP_MATRICES);
            }
            (op::VARIABLE, &[_, _, storage_class::WORKGROUP, _initializer]) => {
                self.needs.push(ZEROED_SHARED_MEMORY);
            }
            (op::VARIABLE, &[_, variable, storage_class::UNIFORM_CONSTANT]) => {
                self.image_without_format(variable);
            }
            _ => {}
        }
    }

    /// 07954 and 07955, which go by the declaration and not by what is done with the image.
    fn image_without_format(&mut self, variable: u32) {
        let module = self.module;
        if let Some((_, ty)) = module.target(variable)
            && let Some((op::TYPE_IMAGE, &[_, _, dim, _, _, _, sampled, format, ..])) =
                module.declaration(module.without_arrays(ty))
            && (sampled, format) == (image::WITHOUT_SAMPLER, image::FORMAT_UNKNOWN)
            && dim != image::DIM_SUBPASS_DATA
        {
            if module.decoration(variable, None, decoration::NON_READABLE).is_none() {
                self.need_capability("StorageImageReadWithoutFormat");
            }
            if module.decoration(variable, None, decoration::NON_WRITABLE).is_none() {
                self.need_capability("StorageImageWriteWithoutFormat");
            }
        }
    }

    fn operation(&mut self, Instruction { opcode, operands }: Instruction<'_>) {
        match (opcode, operands) {
            (op::ACCESS_CHAIN, &[_, _, base, ref indices @ ..]) => self.access_chain(base, indices),
            (op::STORE, &[pointer, ..]) => {
                self.stores_to_memory |= self.module.is_reference(pointer)
            }
            (op::ATOMIC_STORE, &[pointer, memory_scope, ..])
            | (
                op::ATOMIC_LOAD..=op::ATOMIC_XOR
                | op::ATOMIC_F_ADD
                | op::ATOMIC_F_MIN
                | op::ATOMIC_F_MAX,
                &[_, _, pointer, memory_scope, ..],
            ) => {
                self.atomic(opcode, pointer);
                self.memory_scope(memory_scope);
            }
            (op::CONTROL_BARRIER, &[_, memory_scope, _])
            | (op::MEMORY_BARRIER, &[memory_scope, _]) => self.memory_scope(memory_scope),
            (op::READ_CLOCK, &[_, _, clock]) => {
                let is_subgroups = self.module.integer(clock) == Some(scope::SUBGROUP);
                self.needs.push(if is_subgroups { SUBGROUP_CLOCK } else { DEVICE_CLOCK });
            }
            (
                op::GROUP_NON_UNIFORM_ELECT..=op::GROUP_NON_UNIFORM_QUAD_SWAP
                | op::GROUP_NON_UNIFORM_ROTATE,
                &[result_type, _, _scope, ref arguments @ ..],
            ) => self.subgroup_operation(opcode, result_type, arguments),
            _ => {
                let mask = image_operands_position(opcode).and_then(|at| operands.get(at));
                let has_offset = mask.is_some_and(|mask| mask & image::OPERAND_OFFSET != 0);
                self.need_if(has_offset, VARIABLE_TEXEL_OFFSET);
            }
        }
    }

    fn memory_scope(&mut self, memory_scope: u32) {
        self.need_if(self.module.integer(memory_scope) == Some(scope::DEVICE), DEVICE_SCOPE);
    }

    fn atomic(&mut self, opcode: u32, pointer: u32) {
        self.stores_to_memory |= opcode != op::ATOMIC_LOAD && self.module.is_reference(pointer);
        if let Some((class, ty)) = self.module.target(pointer)
            && let Some(number) = self.module.number(ty)
        {
            self.needs.push(atomics::needs_of(opcode, class, number));
        }
    }

    fn subgroup_operation(&mut self, opcode: u32, result_type: u32, arguments: &[u32]) {
        let module = self.module;
        let mut value_type = Some(result_type);
        match (opcode, arguments) {
            (op::GROUP_NON_UNIFORM_ALL_EQUAL, &[value]) => value_type = module.type_of(value),
            (
                op::GROUP_NON_UNIFORM_BROADCAST | op::GROUP_NON_UNIFORM_QUAD_BROADCAST,
                &[_, lane],
            ) => {
                self.need_if(!module.is_constant(lane), VARIABLE_BROADCAST);
            }
            (op::GROUP_NON_UNIFORM_ROTATE, &[_, _, _cluster_size]) => {
                self.needs.push(CLUSTERED_ROTATION);
            }
            _ => {}
        }
        let number = value_type.and_then(|ty| module.number(ty));
        let is_extended = matches!(number, Some(Number::Integer(8 | 16 | 64) | Number::Float(16)));
        self.need_if(is_extended, SUBGROUP_EXTENDED_TYPES);
    }

    /// Follows the indices through the arrays around a resource, or around a stage's output block.
    fn access_chain(&mut self, base: u32, mut indices: &[u32]) {
        let module = self.module;
        let Some((class, mut ty)) = module.target(base) else { return };
        let mut has_variable_index = false;
        while let Some(element) = module.element(ty)
            && let [index, rest @ ..] = indices
        {
            has_variable_index |= !module.is_constant(*index);
            ty = element;
            indices = rest;
        }
        if class == storage_class::OUTPUT {
            let member = indices.first().and_then(|&index| module.integer(index));
            self.sets_point_size |=
                module.literal(ty, member, decoration::BUILT_IN) == Some(built_in::POINT_SIZE);
        } else if has_variable_index
            && let Some(capability) = indexing_capability(module, class, ty)
        {
            self.need_capability(capability);
        }
    }
}

/// The capability that stands for a variable index into an array of `ty`, if that is a resource.
/// Like glslc, the compiler does not declare those that Vulkan 1.0 has.
fn indexing_capability(module: &Module<'_>, class: u32, ty: u32) -> Option<&'static str> {
    let ty = module.without_arrays(ty);
    let has = |decoration| module.decoration(ty, None, decoration).is_some();
    Some(match (class, module.declaration(ty)?) {
        (storage_class::UNIFORM, _) if has(decoration::BLOCK) => {
            "UniformBufferArrayDynamicIndexing"
        }
        (storage_class::UNIFORM | storage_class::STORAGE_BUFFER, _)
            if has(decoration::BLOCK) || has(decoration::BUFFER_BLOCK) =>
        {
            "StorageBufferArrayDynamicIndexing"
        }
        (_, (op::TYPE_SAMPLER, _)) => "SampledImageArrayDynamicIndexing",
        (_, (op::TYPE_SAMPLED_IMAGE, &[_, image])) => indexing_capability(module, class, image)?,
        (_, (op::TYPE_IMAGE, &[_, _, dim, _, _, _, sampled, ..])) => {
            match (dim, sampled == image::WITHOUT_SAMPLER) {
                (image::DIM_SUBPASS_DATA, _) => "InputAttachmentArrayDynamicIndexing",
                (image::DIM_BUFFER, true) => "StorageTexelBufferArrayDynamicIndexing",
                (image::DIM_BUFFER, false) => "UniformTexelBufferArrayDynamicIndexing",
                (_, true) => "StorageImageArrayDynamicIndexing",
                (_, false) => "SampledImageArrayDynamicIndexing",
            }
        }
        _ => return None,
    })
}

/// Where the mask of optional operands stands in an instruction that samples or fetches. A gather
/// is left out, since its capability allows it any offset.
fn image_operands_position(opcode: u32) -> Option<usize> {
    match opcode {
        op::IMAGE_SAMPLE_IMPLICIT_LOD
        | op::IMAGE_SAMPLE_EXPLICIT_LOD
        | op::IMAGE_SAMPLE_PROJ_IMPLICIT_LOD
        | op::IMAGE_SAMPLE_PROJ_EXPLICIT_LOD
        | op::IMAGE_FETCH
        | op::IMAGE_SPARSE_SAMPLE_IMPLICIT_LOD
        | op::IMAGE_SPARSE_SAMPLE_EXPLICIT_LOD
        | op::IMAGE_SPARSE_FETCH => Some(4),
        op::IMAGE_SAMPLE_DREF_IMPLICIT_LOD
        | op::IMAGE_SAMPLE_DREF_EXPLICIT_LOD
        | op::IMAGE_SAMPLE_PROJ_DREF_IMPLICIT_LOD
        | op::IMAGE_SAMPLE_PROJ_DREF_EXPLICIT_LOD
        | op::IMAGE_SPARSE_SAMPLE_DREF_IMPLICIT_LOD
        | op::IMAGE_SPARSE_SAMPLE_DREF_EXPLICIT_LOD => Some(5),
        _ => None,
    }
}

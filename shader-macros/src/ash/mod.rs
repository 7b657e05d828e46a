//! For ash 0.38: the types that the methods named `ash_*` and the generated `AshSet` structs take
//! and return.

pub(crate) mod generated;
mod pushes;
mod requirements;
mod resources;
mod sets;
mod vertex;
mod writes;

pub use pushes::Push;
pub use requirements::{DeviceInfo, Feature, Requirements};
pub use resources::{Buffer, Image, Resources, Texture};
pub use sets::{Allocation, PoolInfo, SetLayoutInfo};
pub use vertex::VertexInput;
pub use writes::Writes;

use crate::adapters::Slot;
use crate::{
    BindingKind, Format, PipelineLayout, PushConstantRange, Shader, SpecEntry, Stage, Stages,
};
use alloc::vec::Vec;
use ash::vk;

impl Shader {
    /// What `create_shader_module` takes.
    pub fn ash_module(&self) -> vk::ShaderModuleCreateInfo<'static> {
        vk::ShaderModuleCreateInfo::default().code(self.words)
    }

    /// This shader's stage of a pipeline, given the module that was made from
    /// [`ash_module`](Self::ash_module).
    pub fn ash_stage(
        &self,
        module: vk::ShaderModule,
    ) -> vk::PipelineShaderStageCreateInfo<'static> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.stage.into())
            .module(module)
            .name(self.entry_point)
    }
}

impl PipelineLayout {
    /// The bindings of each descriptor-set layout, from set 0 to the highest, and ascending within
    /// a set. [`ash_set_layouts`](Self::ash_set_layouts) has their flags too.
    ///
    /// # Panics
    /// If a run-time array has no [`count`](Self::count).
    pub fn ash_sets(&self) -> Vec<Vec<vk::DescriptorSetLayoutBinding<'static>>> {
        let binding = |slot: &Slot| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(slot.binding.binding)
                .descriptor_type(slot.descriptor_type())
                .descriptor_count(slot.count())
                .stage_flags(slot.binding.stages.into())
        };
        (0..self.set_count()).map(|set| self.set(set).map(binding).collect()).collect()
    }

    /// The sizes of a pool from which each set can be allocated `copies` times. Its `max_sets` is
    /// `copies` times [`set_count`](Self::set_count).
    ///
    /// # Panics
    /// If a run-time array has no [`count`](Self::count).
    pub fn ash_pool_sizes(&self, copies: u32) -> Vec<vk::DescriptorPoolSize> {
        let mut sizes: Vec<vk::DescriptorPoolSize> = Vec::new();
        for slot in &self.slots {
            let ty = slot.descriptor_type();
            let descriptor_count = slot.count().saturating_mul(copies);
            match sizes.iter_mut().find(|size| size.ty == ty) {
                Some(size) => {
                    size.descriptor_count = size.descriptor_count.saturating_add(descriptor_count)
                }
                None => sizes.push(vk::DescriptorPoolSize { ty, descriptor_count }),
            }
        }
        sizes
    }

    /// The push-constant ranges.
    pub fn ash_push_constant_ranges(&self) -> Vec<vk::PushConstantRange> {
        self.ranges.iter().map(|&range| range.into()).collect()
    }
}

/// Owns what a `vk::SpecializationInfo` points to. A generated `SpecConstants` makes one with
/// `ash_specialization`.
#[derive(Clone, Debug)]
pub struct Specialization {
    entries: Vec<vk::SpecializationMapEntry>,
    data: Vec<u8>,
}

impl Specialization {
    #[doc(hidden)]
    pub fn new(entries: &[SpecEntry], data: &[u8]) -> Self {
        let entry = |&SpecEntry { id, offset, size }| vk::SpecializationMapEntry {
            constant_id: id,
            offset,
            size,
        };
        Self { entries: entries.iter().map(entry).collect(), data: data.to_vec() }
    }

    /// What a stage's `specialization_info` takes.
    pub fn info(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.entries).data(&self.data)
    }
}

impl From<Stage> for vk::ShaderStageFlags {
    fn from(stage: Stage) -> Self {
        Self::from_raw(stage.as_raw())
    }
}

impl From<Stages> for vk::ShaderStageFlags {
    fn from(stages: Stages) -> Self {
        Self::from_raw(stages.as_raw())
    }
}

impl From<BindingKind> for vk::DescriptorType {
    fn from(kind: BindingKind) -> Self {
        Self::from_raw(kind.as_raw())
    }
}

impl From<Format> for vk::Format {
    fn from(format: Format) -> Self {
        Self::from_raw(format.as_raw())
    }
}

impl From<PushConstantRange> for vk::PushConstantRange {
    fn from(PushConstantRange { stages, offset, size }: PushConstantRange) -> Self {
        Self { stage_flags: stages.into(), offset, size }
    }
}

//! Pipeline layouts and their descriptor sets.

use ash::{Device, vk};

use crate::{Result, Scope};

/// A pipeline layout and a descriptor set for each of its sets.
pub struct Layout {
    /// The layout itself.
    pub handle: vk::PipelineLayout,
    /// The sets, by their numbers.
    pub sets: Vec<vk::DescriptorSet>,
}

impl Scope<'_> {
    /// A layout with at least one descriptor. Its sets are still to be written.
    pub fn pipeline_layout(
        &self,
        sets: &[Vec<vk::DescriptorSetLayoutBinding<'_>>],
        pool_sizes: &[vk::DescriptorPoolSize],
        push_constants: &[vk::PushConstantRange],
    ) -> Result<Layout> {
        let device = &self.gpu.device;
        let layouts =
            sets.iter().map(|bindings| self.set_layout(bindings)).collect::<Result<Vec<_>>>()?;
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(sets.len() as u32)
            .pool_sizes(pool_sizes);
        let pool = self.own(
            unsafe { device.create_descriptor_pool(&info, None) },
            Device::destroy_descriptor_pool,
        )?;
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let sets = unsafe { device.allocate_descriptor_sets(&info)? };
        Ok(Layout { handle: self.layout_of(&layouts, push_constants)?, sets })
    }

    /// A pipeline layout alone, with no sets allocated.
    pub fn layout_of(
        &self,
        sets: &[vk::DescriptorSetLayout],
        push_constants: &[vk::PushConstantRange],
    ) -> Result<vk::PipelineLayout> {
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(sets)
            .push_constant_ranges(push_constants);
        let created = unsafe { self.gpu.device.create_pipeline_layout(&info, None) };
        self.own(created, Device::destroy_pipeline_layout)
    }

    /// Puts resources into descriptor sets.
    pub fn update(&self, writes: &[vk::WriteDescriptorSet<'_>]) {
        unsafe { self.gpu.device.update_descriptor_sets(writes, &[]) };
    }

    /// The layout of one descriptor set.
    pub fn set_layout(
        &self,
        bindings: &[vk::DescriptorSetLayoutBinding<'_>],
    ) -> Result<vk::DescriptorSetLayout> {
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings);
        let created = unsafe { self.gpu.device.create_descriptor_set_layout(&info, None) };
        self.own(created, Device::destroy_descriptor_set_layout)
    }
}

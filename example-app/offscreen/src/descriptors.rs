//! Pipeline layouts, with their descriptor sets filled in.

use ash::{Device, vk};

use crate::{Result, Scope};

/// What a descriptor refers to.
#[derive(Clone, Copy)]
pub enum Resource {
    /// All of a buffer.
    Buffer(vk::Buffer),
    /// An image without a sampler.
    Image(vk::ImageView),
    /// An image with a sampler.
    Texture(vk::ImageView, vk::Sampler),
    /// A top-level acceleration structure.
    AccelerationStructure(vk::AccelerationStructureKHR),
}

/// One resource at its place, visible to every stage.
#[derive(Clone, Copy)]
pub struct Descriptor {
    /// The descriptor set.
    pub set: u32,
    /// The binding number.
    pub binding: u32,
    /// How shaders see it.
    pub kind: vk::DescriptorType,
    /// What is bound there.
    pub resource: Resource,
}

/// A pipeline layout and a descriptor set for each of its sets.
pub struct Layout {
    /// The layout itself.
    pub handle: vk::PipelineLayout,
    pub(crate) sets: Vec<vk::DescriptorSet>,
}

impl Scope<'_> {
    /// A layout with these descriptors, of which there is at least one.
    pub fn layout(&self, descriptors: &[Descriptor], push_constants: &[vk::PushConstantRange]) -> Result<Layout> {
        let device = &self.gpu.device;
        let count = descriptors.iter().map(|descriptor| descriptor.set + 1).max().unwrap_or(0);
        let layouts = (0..count).map(|set| self.set_layout(set, descriptors)).collect::<Result<Vec<_>>>()?;
        let sizes: Vec<_> =
            descriptors.iter().map(|d| vk::DescriptorPoolSize { ty: d.kind, descriptor_count: 1 }).collect();
        let info = vk::DescriptorPoolCreateInfo::default().max_sets(count).pool_sizes(&sizes);
        let pool = self.own(unsafe { device.create_descriptor_pool(&info, None) }, Device::destroy_descriptor_pool)?;
        let info = vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(&layouts);
        let sets = unsafe { device.allocate_descriptor_sets(&info)? };
        for descriptor in descriptors {
            write(device, sets[descriptor.set as usize], descriptor);
        }
        let info = vk::PipelineLayoutCreateInfo::default().set_layouts(&layouts).push_constant_ranges(push_constants);
        let handle =
            self.own(unsafe { device.create_pipeline_layout(&info, None) }, Device::destroy_pipeline_layout)?;
        Ok(Layout { handle, sets })
    }

    fn set_layout(&self, set: u32, descriptors: &[Descriptor]) -> Result<vk::DescriptorSetLayout> {
        let one = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(vk::ShaderStageFlags::ALL);
        let in_set = descriptors.iter().filter(|descriptor| descriptor.set == set);
        let bindings: Vec<_> = in_set.map(|d| one.binding(d.binding).descriptor_type(d.kind)).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        let created = unsafe { self.gpu.device.create_descriptor_set_layout(&info, None) };
        self.own(created, Device::destroy_descriptor_set_layout)
    }
}

fn write(device: &Device, set: vk::DescriptorSet, descriptor: &Descriptor) {
    let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(descriptor.binding);
    let write = write.descriptor_type(descriptor.kind).descriptor_count(1);
    let image = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
    let update = |write: vk::WriteDescriptorSet<'_>| unsafe { device.update_descriptor_sets(&[write], &[]) };
    match descriptor.resource {
        Resource::Buffer(buffer) => {
            update(write.buffer_info(&[vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }]));
        }
        Resource::Image(view) => update(write.image_info(&[image.image_view(view)])),
        Resource::Texture(view, sampler) => update(write.image_info(&[image.image_view(view).sampler(sampler)])),
        Resource::AccelerationStructure(structure) => update(write.push_next(
            &mut vk::WriteDescriptorSetAccelerationStructureKHR::default().acceleration_structures(&[structure]),
        )),
    }
}

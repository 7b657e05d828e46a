//! Stages and layouts for modules that come without generated Rust, such as glslc's.

use ash::{Device, vk};
use offscreen::{Layout, Result, Scope};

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

pub trait ByHand {
    /// A module's `main`, ready to go into a pipeline.
    fn stage(
        &self,
        stage: vk::ShaderStageFlags,
        words: &[u32],
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>>;

    /// A layout with these descriptors, of which there is at least one, and its sets filled in.
    fn layout(
        &self,
        descriptors: &[Descriptor],
        push_constants: &[vk::PushConstantRange],
    ) -> Result<Layout>;
}

impl ByHand for Scope<'_> {
    fn stage(
        &self,
        stage: vk::ShaderStageFlags,
        words: &[u32],
    ) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
        let module = self.module(&vk::ShaderModuleCreateInfo::default().code(words))?;
        Ok(vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module).name(c"main"))
    }

    fn layout(
        &self,
        descriptors: &[Descriptor],
        push_constants: &[vk::PushConstantRange],
    ) -> Result<Layout> {
        let count = descriptors.iter().map(|descriptor| descriptor.set + 1).max().unwrap_or(0);
        let mut sets = vec![Vec::new(); count as usize];
        let mut sizes = Vec::new();
        let one = vk::DescriptorSetLayoutBinding::default()
            .descriptor_count(1)
            .stage_flags(vk::ShaderStageFlags::ALL);
        for &Descriptor { set, binding, kind, .. } in descriptors {
            sets[set as usize].push(one.binding(binding).descriptor_type(kind));
            sizes.push(vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 });
        }
        let layout = self.pipeline_layout(&sets, &sizes, push_constants)?;
        for descriptor in descriptors {
            write(&self.gpu.device, layout.sets[descriptor.set as usize], descriptor);
        }
        Ok(layout)
    }
}

fn write(device: &Device, set: vk::DescriptorSet, descriptor: &Descriptor) {
    let write = vk::WriteDescriptorSet::default().dst_set(set).dst_binding(descriptor.binding);
    let write = write.descriptor_type(descriptor.kind).descriptor_count(1);
    let image = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
    let update =
        |write: vk::WriteDescriptorSet<'_>| unsafe { device.update_descriptor_sets(&[write], &[]) };
    match descriptor.resource {
        Resource::Buffer(buffer) => {
            update(write.buffer_info(&[vk::DescriptorBufferInfo {
                buffer,
                offset: 0,
                range: vk::WHOLE_SIZE,
            }]));
        }
        Resource::Image(view) => update(write.image_info(&[image.image_view(view)])),
        Resource::Texture(view, sampler) => {
            update(write.image_info(&[image.image_view(view).sampler(sampler)]))
        }
        Resource::AccelerationStructure(structure) => update(
            write.push_next(
                &mut vk::WriteDescriptorSetAccelerationStructureKHR::default()
                    .acceleration_structures(&[structure]),
            ),
        ),
    }
}

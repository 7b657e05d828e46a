//! What the fields of a generated set hold, and the descriptor writes that are made of them.

use crate::PipelineLayout;
use alloc::vec::Vec;
use ash::vk;

/// The range of a buffer that a uniform or buffer block reads. A `vk::Buffer` converts to all of
/// itself.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Buffer {
    /// The buffer.
    pub buffer: vk::Buffer,
    /// Where the block starts. A dynamic offset is added to this.
    pub offset: vk::DeviceSize,
    /// The number of bytes, or `vk::WHOLE_SIZE`, which leaves no room for a dynamic offset.
    pub range: vk::DeviceSize,
}

impl From<vk::Buffer> for Buffer {
    fn from(buffer: vk::Buffer) -> Self {
        Self { buffer, offset: 0, range: vk::WHOLE_SIZE }
    }
}

/// A sampled image, a storage image or an input attachment.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Image {
    /// The view.
    pub view: vk::ImageView,
    /// The layout that the image has when shaders access it.
    pub layout: vk::ImageLayout,
}

/// A combined image and sampler, such as a `sampler2D`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Texture {
    /// The view.
    pub view: vk::ImageView,
    /// The layout that the image has when shaders access it.
    pub layout: vk::ImageLayout,
    /// The sampler.
    pub sampler: vk::Sampler,
}

/// Owns what the writes of one descriptor set point to.
#[derive(Debug)]
#[must_use = "nothing is written until `list` is passed to Vulkan"]
pub struct Writes {
    target: vk::DescriptorSet,
    bindings: Vec<(u32, vk::DescriptorType, Infos)>,
}

/// The descriptors of one binding, which are all in one of the lists.
#[derive(Default, Debug)]
pub struct Infos {
    buffers: Vec<vk::DescriptorBufferInfo>,
    images: Vec<vk::DescriptorImageInfo>,
    views: Vec<vk::BufferView>,
    structures: Vec<vk::AccelerationStructureKHR>,
    /// Points into the heap block of `structures`, which does not move once it is filled.
    chained: vk::WriteDescriptorSetAccelerationStructureKHR<'static>,
}

impl Infos {
    fn count(&self) -> u32 {
        (self.buffers.len() + self.images.len() + self.views.len() + self.structures.len()) as u32
    }
}

impl Writes {
    #[doc(hidden)]
    #[track_caller]
    pub fn new(
        layout: &PipelineLayout,
        set: u32,
        target: vk::DescriptorSet,
        fields: &[(u32, &dyn Field)],
    ) -> Self {
        let mut bindings = Vec::new();
        for &(binding, field) in fields {
            let Ok(at) = layout.position(set, binding) else {
                panic!("the layout has no set {set}, binding {binding}")
            };
            let slot = &layout.slots[at];
            let mut infos = Infos::default();
            field.add_to(&mut infos);
            let name = slot.binding.name;
            let given = infos.count();
            let room = slot.count();
            assert!(
                given <= room,
                "`{name}` is given {given} descriptors, but the layout has {room}"
            );
            infos.chained.acceleration_structure_count = infos.structures.len() as u32;
            infos.chained.p_acceleration_structures = infos.structures.as_ptr();
            // Vulkan refuses a write of no descriptors.
            if given > 0 {
                bindings.push((binding, slot.descriptor_type(), infos));
            }
        }
        Self { target, bindings }
    }

    /// What `update_descriptor_sets` and `cmd_push_descriptor_set` take.
    pub fn list(&self) -> Vec<vk::WriteDescriptorSet<'_>> {
        let mut list = Vec::new();
        for (binding, ty, infos) in &self.bindings {
            let write =
                vk::WriteDescriptorSet::default().dst_set(self.target).dst_binding(*binding);
            let write = write.descriptor_type(*ty).descriptor_count(infos.count());
            list.push(match infos {
                Infos { buffers, .. } if !buffers.is_empty() => write.buffer_info(buffers),
                Infos { images, .. } if !images.is_empty() => write.image_info(images),
                Infos { views, .. } if !views.is_empty() => write.texel_buffer_view(views),
                Infos { chained, .. } => {
                    vk::WriteDescriptorSet { p_next: (&raw const *chained).cast(), ..write }
                }
            });
        }
        list
    }
}

/// A field of a generated set.
pub trait Field {
    fn add_to(&self, infos: &mut Infos);
}

impl Field for Buffer {
    fn add_to(&self, infos: &mut Infos) {
        infos.buffers.push(vk::DescriptorBufferInfo {
            buffer: self.buffer,
            offset: self.offset,
            range: self.range,
        });
    }
}

impl Field for Texture {
    fn add_to(&self, infos: &mut Infos) {
        let Self { view, layout, sampler } = *self;
        infos.images.push(vk::DescriptorImageInfo {
            sampler,
            image_view: view,
            image_layout: layout,
        });
    }
}

impl Field for Image {
    fn add_to(&self, infos: &mut Infos) {
        Texture { view: self.view, layout: self.layout, sampler: vk::Sampler::null() }
            .add_to(infos);
    }
}

impl Field for vk::Sampler {
    fn add_to(&self, infos: &mut Infos) {
        infos.images.push(vk::DescriptorImageInfo::default().sampler(*self));
    }
}

impl Field for vk::BufferView {
    fn add_to(&self, infos: &mut Infos) {
        infos.views.push(*self);
    }
}

impl Field for vk::AccelerationStructureKHR {
    fn add_to(&self, infos: &mut Infos) {
        infos.structures.push(*self);
    }
}

impl<T: Field> Field for &[T] {
    fn add_to(&self, infos: &mut Infos) {
        self.iter().for_each(|element| element.add_to(infos));
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn add_to(&self, infos: &mut Infos) {
        self.as_slice().add_to(infos);
    }
}

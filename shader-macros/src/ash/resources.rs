//! What a descriptor can hold, as the fields of a generated set have it.

use crate::BindingKind;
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

/// The descriptors of one binding, which are all in one of the lists.
#[derive(Default, Debug)]
pub struct Infos {
    pub(super) buffers: Vec<vk::DescriptorBufferInfo>,
    pub(super) images: Vec<vk::DescriptorImageInfo>,
    pub(super) views: Vec<vk::BufferView>,
    pub(super) structures: Vec<vk::AccelerationStructureKHR>,
    /// Points into the heap block of `structures`, which does not move once it is filled.
    pub(super) chained: vk::WriteDescriptorSetAccelerationStructureKHR<'static>,
}

impl Infos {
    pub(super) fn count(&self) -> u32 {
        (self.buffers.len() + self.images.len() + self.views.len() + self.structures.len()) as u32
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

impl Field for vk::Buffer {
    fn add_to(&self, infos: &mut Infos) {
        Buffer::from(*self).add_to(infos);
    }
}

impl<T: Field + ?Sized> Field for &T {
    fn add_to(&self, infos: &mut Infos) {
        T::add_to(self, infos);
    }
}

impl<T: Field> Field for [T] {
    fn add_to(&self, infos: &mut Infos) {
        self.iter().for_each(|element| element.add_to(infos));
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn add_to(&self, infos: &mut Infos) {
        self.as_slice().add_to(infos);
    }
}

/// What one binding can be given: a [`Buffer`], [`Texture`] or [`Image`]; a `vk::Buffer`,
/// `vk::Sampler`, `vk::BufferView` or `vk::AccelerationStructureKHR`; or an array or slice of one
/// of those.
pub trait Resources: Field {
    #[doc(hidden)]
    fn fits(kind: BindingKind) -> bool;
}

macro_rules! resources {
    ($($ty:ty => $($kind:ident)|+,)*) => {
        $(impl Resources for $ty {
            fn fits(kind: BindingKind) -> bool {
                matches!(kind, $(BindingKind::$kind)|+)
            }
        })*
    };
}

resources! {
    Buffer => UniformBuffer | StorageBuffer,
    vk::Buffer => UniformBuffer | StorageBuffer,
    Texture => CombinedImageSampler,
    Image => SampledImage | StorageImage | InputAttachment,
    vk::Sampler => Sampler,
    vk::BufferView => UniformTexelBuffer | StorageTexelBuffer,
    vk::AccelerationStructureKHR => AccelerationStructure,
}

impl<T: Resources + ?Sized> Resources for &T {
    fn fits(kind: BindingKind) -> bool {
        T::fits(kind)
    }
}

impl<T: Resources> Resources for [T] {
    fn fits(kind: BindingKind) -> bool {
        T::fits(kind)
    }
}

impl<T: Resources, const N: usize> Resources for [T; N] {
    fn fits(kind: BindingKind) -> bool {
        T::fits(kind)
    }
}

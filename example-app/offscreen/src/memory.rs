//! Buffers and images.

use std::marker::PhantomData;

use ash::{Device, vk};

use crate::{Result, Scope};

/// A buffer that the host can read.
pub struct Buffer<'scope> {
    /// The buffer itself.
    pub handle: vk::Buffer,
    mapped: *const [u8],
    scope: PhantomData<&'scope ()>,
}

impl Buffer<'_> {
    /// A copy of what the buffer holds now.
    pub fn read(&self) -> Vec<u8> {
        unsafe { (*self.mapped).to_vec() }
    }
}

/// A two-dimensional image with one level.
#[derive(Clone, Copy)]
pub struct Image {
    /// A view of all of it.
    pub view: vk::ImageView,
    /// The format of its texels.
    pub format: vk::Format,
    /// Its width and height.
    pub extent: vk::Extent2D,
    handle: vk::Image,
}

impl Image {
    fn whole(&self) -> [vk::BufferImageCopy; 1] {
        let layer = vk::ImageSubresourceLayers::default()
            .aspect_mask(vk::ImageAspectFlags::COLOR)
            .layer_count(1);
        [vk::BufferImageCopy::default().image_subresource(layer).image_extent(self.extent.into())]
    }
}

impl Scope<'_> {
    /// A buffer that starts out with these bytes.
    pub fn buffer(&self, usage: vk::BufferUsageFlags, bytes: &[u8]) -> Result<Buffer<'_>> {
        let device = &self.gpu.device;
        let info = vk::BufferCreateInfo::default().size(bytes.len() as u64).usage(usage);
        let properties =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        unsafe {
            let handle = self.own(device.create_buffer(&info, None), Device::destroy_buffer)?;
            let memory =
                self.allocate(device.get_buffer_memory_requirements(handle), properties)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let start = device
                .map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())?
                .cast::<u8>();
            start.copy_from(bytes.as_ptr(), bytes.len());
            Ok(Buffer {
                handle,
                mapped: std::ptr::slice_from_raw_parts(start, bytes.len()),
                scope: PhantomData,
            })
        }
    }

    /// An image with undefined texels, which can be copied to and from besides its `usage`.
    pub fn image(
        &self,
        format: vk::Format,
        extent: vk::Extent2D,
        usage: vk::ImageUsageFlags,
    ) -> Result<Image> {
        let device = &self.gpu.device;
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(1)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let is_depth = usage.contains(vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT);
        let aspect =
            if is_depth { vk::ImageAspectFlags::DEPTH } else { vk::ImageAspectFlags::COLOR };
        let range =
            vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(1);
        unsafe {
            let handle = self.own(device.create_image(&info, None), Device::destroy_image)?;
            let requirements = device.get_image_memory_requirements(handle);
            device.bind_image_memory(
                handle,
                self.allocate(requirements, vk::MemoryPropertyFlags::DEVICE_LOCAL)?,
                0,
            )?;
            self.make_general(handle, range)?;
            let info = vk::ImageViewCreateInfo::default()
                .view_type(vk::ImageViewType::TYPE_2D)
                .format(format);
            let view = device.create_image_view(&info.image(handle).subresource_range(range), None);
            Ok(Image { view: self.own(view, Device::destroy_image_view)?, format, extent, handle })
        }
    }

    /// Fills a colour image with texels, row by row.
    pub fn write_image(&self, image: &Image, texels: &[u8]) -> Result<()> {
        let source = self.buffer(vk::BufferUsageFlags::TRANSFER_SRC, texels)?.handle;
        self.submit(|device, commands| unsafe {
            device.cmd_copy_buffer_to_image(
                commands,
                source,
                image.handle,
                vk::ImageLayout::GENERAL,
                &image.whole(),
            );
        })
    }

    /// The texels of an image that has four bytes to each, row by row.
    pub fn read_image(&self, image: &Image) -> Result<Vec<u8>> {
        let size = 4 * image.extent.width as usize * image.extent.height as usize;
        let copy = self.buffer(vk::BufferUsageFlags::TRANSFER_DST, &vec![0; size])?;
        self.submit(|device, commands| unsafe {
            let layout = vk::ImageLayout::GENERAL;
            device.cmd_copy_image_to_buffer(
                commands,
                image.handle,
                layout,
                copy.handle,
                &image.whole(),
            );
        })?;
        Ok(copy.read())
    }

    /// A sampler that filters linearly and repeats.
    pub fn sampler(&self) -> Result<vk::Sampler> {
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(vk::Filter::LINEAR)
            .min_filter(vk::Filter::LINEAR);
        self.own(unsafe { self.gpu.device.create_sampler(&info, None) }, Device::destroy_sampler)
    }

    fn make_general(&self, image: vk::Image, range: vk::ImageSubresourceRange) -> Result<()> {
        let barrier = [vk::ImageMemoryBarrier2::default()
            .dst_stage_mask(vk::PipelineStageFlags2::ALL_COMMANDS)
            .new_layout(vk::ImageLayout::GENERAL)
            .image(image)
            .subresource_range(range)];
        self.submit(|device, commands| unsafe {
            device.cmd_pipeline_barrier2(
                commands,
                &vk::DependencyInfo::default().image_memory_barriers(&barrier),
            );
        })
    }

    fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        properties: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let memory =
            unsafe { self.gpu.instance.get_physical_device_memory_properties(self.gpu.physical) };
        let (index, _) = (0..)
            .zip(memory.memory_types_as_slice())
            .find(|(index, kind)| {
                needs.memory_type_bits >> index & 1 == 1 && kind.property_flags.contains(properties)
            })
            .ok_or("the device has no suitable memory")?;
        let mut flags =
            vk::MemoryAllocateFlagsInfo::default().flags(vk::MemoryAllocateFlags::DEVICE_ADDRESS);
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        self.own(
            unsafe { self.gpu.device.allocate_memory(&info.push_next(&mut flags), None) },
            Device::free_memory,
        )
    }
}

//! The parts of a vulkano program that do not depend on its shaders. vulkano validates every call.

use std::sync::Arc;

use offscreen::Result;
use vulkano::buffer::{Buffer, BufferContents, BufferCreateInfo, BufferUsage, Subbuffer};
use vulkano::command_buffer::allocator::StandardCommandBufferAllocator;
use vulkano::command_buffer::{
    AutoCommandBufferBuilder, CommandBufferUsage, CopyImageToBufferInfo, PrimaryAutoCommandBuffer,
    PrimaryCommandBufferAbstract, RenderingAttachmentInfo, RenderingInfo,
};
use vulkano::descriptor_set::allocator::StandardDescriptorSetAllocator;
use vulkano::device::{Device, DeviceCreateInfo, DeviceFeatures, Queue, QueueCreateInfo};
use vulkano::format::Format;
use vulkano::image::{Image, ImageCreateInfo, ImageUsage, view::ImageView};
use vulkano::instance::Instance;
use vulkano::memory::allocator::{AllocationCreateInfo, MemoryTypeFilter, StandardMemoryAllocator};
use vulkano::pipeline::graphics::color_blend::ColorBlendState;
use vulkano::pipeline::graphics::subpass::PipelineRenderingCreateInfo;
use vulkano::pipeline::graphics::viewport::{Viewport, ViewportState};
use vulkano::pipeline::graphics::{GraphicsPipelineCreateInfo, vertex_input::VertexInputState};
use vulkano::pipeline::{GraphicsPipeline, PipelineLayout, PipelineShaderStageCreateInfo};
use vulkano::render_pass::{AttachmentLoadOp, AttachmentStoreOp};
use vulkano::{VulkanLibrary, shader::EntryPoint, sync::GpuFuture};

pub type Commands = AutoCommandBufferBuilder<PrimaryAutoCommandBuffer>;

const FORMAT: Format = Format::R8G8B8A8_UNORM;
/// Every picture is a column of this many pixels.
const HEIGHT: u32 = 2;

pub struct Gpu {
    pub device: Arc<Device>,
    pub sets: Arc<StandardDescriptorSetAllocator>,
    queue: Arc<Queue>,
    memory: Arc<StandardMemoryAllocator>,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        let instance = Instance::new(VulkanLibrary::new()?, Default::default())?;
        let physical = instance
            .enumerate_physical_devices()?
            .next()
            .ok_or("no device; tests/run provides one")?;
        let info = DeviceCreateInfo {
            queue_create_infos: vec![QueueCreateInfo::default()],
            enabled_features: DeviceFeatures {
                dynamic_rendering: true,
                storage_push_constant16: true,
                ..Default::default()
            },
            ..Default::default()
        };
        let (device, mut queues) = Device::new(physical, info)?;
        Ok(Self {
            sets: Arc::new(StandardDescriptorSetAllocator::new(device.clone(), Default::default())),
            queue: queues.next().unwrap(),
            memory: Arc::new(StandardMemoryAllocator::new_default(device.clone())),
            device,
        })
    }

    pub fn buffer<T: BufferContents, const N: usize>(
        &self,
        usage: BufferUsage,
        data: [T; N],
    ) -> Result<Subbuffer<[T]>> {
        let info = BufferCreateInfo { usage, ..Default::default() };
        let host = AllocationCreateInfo {
            memory_type_filter: MemoryTypeFilter::HOST_RANDOM_ACCESS,
            ..Default::default()
        };
        Ok(Buffer::from_iter(self.memory.clone(), info, host, data)?)
    }

    pub fn pipeline(
        &self,
        stages: [EntryPoint; 2],
        vertex_input: VertexInputState,
        layout: Arc<PipelineLayout>,
    ) -> Result<Arc<GraphicsPipeline>> {
        let viewport = Viewport { extent: [1.0, HEIGHT as f32], ..Default::default() };
        let formats = PipelineRenderingCreateInfo {
            color_attachment_formats: vec![Some(FORMAT)],
            ..Default::default()
        };
        let info = GraphicsPipelineCreateInfo {
            stages: stages.into_iter().map(PipelineShaderStageCreateInfo::new).collect(),
            vertex_input_state: Some(vertex_input),
            input_assembly_state: Some(Default::default()),
            viewport_state: Some(ViewportState {
                viewports: [viewport].into(),
                ..Default::default()
            }),
            rasterization_state: Some(Default::default()),
            multisample_state: Some(Default::default()),
            color_blend_state: Some(ColorBlendState::with_attachment_states(1, Default::default())),
            subpass: Some(formats.into()),
            ..GraphicsPipelineCreateInfo::layout(layout)
        };
        Ok(GraphicsPipeline::new(self.device.clone(), None, info)?)
    }

    /// Draws into a cleared picture, and gives its pixels from the top.
    pub fn draw_column(
        &self,
        record: impl FnOnce(&mut Commands) -> Result<()>,
    ) -> Result<Vec<[u8; 4]>> {
        let usage = ImageUsage::COLOR_ATTACHMENT | ImageUsage::TRANSFER_SRC;
        let info =
            ImageCreateInfo { format: FORMAT, extent: [1, HEIGHT, 1], usage, ..Default::default() };
        let target = Image::new(self.memory.clone(), info, Default::default())?;
        let color = RenderingAttachmentInfo {
            load_op: AttachmentLoadOp::Clear,
            store_op: AttachmentStoreOp::Store,
            clear_value: Some([0.0; 4].into()),
            ..RenderingAttachmentInfo::image_view(ImageView::new_default(target.clone())?)
        };
        let pixels = self.buffer(BufferUsage::TRANSFER_DST, [[0; 4]; HEIGHT as usize])?;

        self.submit(|commands| {
            commands.begin_rendering(RenderingInfo {
                color_attachments: vec![Some(color)],
                ..Default::default()
            })?;
            record(commands)?;
            commands.end_rendering()?.copy_image_to_buffer(CopyImageToBufferInfo::image_buffer(
                target,
                pixels.clone(),
            ))?;
            Ok(())
        })?;
        Ok(pixels.read()?.to_vec())
    }

    /// Records commands, runs them and waits.
    pub fn submit(&self, record: impl FnOnce(&mut Commands) -> Result<()>) -> Result<()> {
        let pool = StandardCommandBufferAllocator::new(self.device.clone(), Default::default());
        let family = self.queue.queue_family_index();
        let mut commands =
            Commands::primary(Arc::new(pool), family, CommandBufferUsage::OneTimeSubmit)?;
        record(&mut commands)?;
        commands.build()?.execute(self.queue.clone())?.then_signal_fence_and_flush()?.wait(None)?;
        Ok(())
    }
}

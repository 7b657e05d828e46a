//! The parts of a wgpu program that do not depend on its shaders. wgpu panics on any validation
//! error.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wgpu::util::{DeviceExt, TextureDataOrder};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

pub const TARGET_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
const ROW_BYTES: u32 = wgpu::COPY_BYTES_PER_ROW_ALIGNMENT;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

/// The Vulkan driver.
pub fn adapter(flags: wgpu::InstanceFlags) -> wgpu::Adapter {
    let usual = wgpu::InstanceDescriptor::new_without_display_handle();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { flags, ..usual });
    let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
    adapter.expect("there is no Vulkan driver; tests/run provides one")
}

impl Gpu {
    pub fn open(required_features: wgpu::Features) -> Self {
        Self::on(&adapter(wgpu::InstanceFlags::default()), required_features)
    }

    pub fn on(adapter: &wgpu::Adapter, required_features: wgpu::Features) -> Self {
        let wanted = wgpu::DeviceDescriptor {
            required_features,
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).unwrap();
        Self { device, queue }
    }

    /// A device that can have any feature. It validates every call, and runs nothing.
    pub fn idle(required_features: wgpu::Features) -> Self {
        let required_limits = wgpu::Limits {
            max_immediate_size: 256,
            max_binding_array_elements_per_shader_stage: 1024,
            max_binding_array_sampler_elements_per_shader_stage: 1024,
            max_multiview_view_count: 2,
            ..Default::default()
        };
        let wanted =
            wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = wgpu::Device::noop(&wanted);
        Self { device, queue }
    }

    /// Does some work, and gives the first validation error in place of a panic.
    pub fn checked<T>(&self, work: impl FnOnce() -> T) -> Result<T, String> {
        let scope = self.device.push_error_scope(wgpu::ErrorFilter::Validation);
        let result = catch_unwind(AssertUnwindSafe(work));
        match pollster::block_on(scope.pop()) {
            Some(error) => Err(error.to_string()),
            None => result.map_err(|_| "a panic".to_owned()),
        }
    }

    pub fn buffer(&self, usage: BufferUsages, contents: &[u8]) -> wgpu::Buffer {
        let usage = usage | BufferUsages::COPY_SRC;
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    /// A texture of one texel.
    pub fn texel(&self, format: TextureFormat, bytes: &[u8]) -> wgpu::TextureView {
        let descriptor = column(1, format, TextureUsages::TEXTURE_BINDING);
        let texture = self.device.create_texture_with_data(
            &self.queue,
            &descriptor,
            TextureDataOrder::default(),
            bytes,
        );
        texture.create_view(&Default::default())
    }

    /// A pipeline of a vertex and a fragment shader, without vertex buffers.
    pub fn render_pipeline(
        &self,
        layout: &wgpu::PipelineLayout,
        [vertex, fragment]: [&wgpu::ShaderModule; 2],
        format: TextureFormat,
    ) -> wgpu::RenderPipeline {
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module: vertex,
                entry_point: Some("main"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module: fragment,
                entry_point: Some("main"),
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Draws into a cleared picture that is one pixel wide, and gives its pixels from the top.
    pub fn draw_column(
        &self,
        height: u32,
        record: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Vec<[u8; 4]> {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        let target = self.device.create_texture(&column(height, TARGET_FORMAT, usage));
        let rows = self.draw(&target, record);
        rows.chunks(ROW_BYTES as usize).map(|row| *row.first_chunk().unwrap()).collect()
    }

    /// Clears a picture and draws into it. Each row of the result has 256 bytes.
    pub fn draw(
        &self,
        target: &wgpu::Texture,
        record: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) -> Vec<u8> {
        let view = &target.create_view(&Default::default());
        let color = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut commands = self.device.create_command_encoder(&Default::default());
        let pass =
            wgpu::RenderPassDescriptor { color_attachments: &[Some(color)], ..Default::default() };
        record(&mut commands.begin_render_pass(&pass));

        let buffer = &self.readable((target.height() * ROW_BYTES).into());
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(ROW_BYTES), ..Default::default() };
        commands.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            target.size(),
        );
        self.finish(commands, buffer)
    }

    /// Runs a compute pass, and gives what `results` holds afterwards.
    pub fn compute(
        &self,
        results: &wgpu::Buffer,
        record: impl FnOnce(&mut wgpu::ComputePass<'_>),
    ) -> Vec<u8> {
        let mut commands = self.device.create_command_encoder(&Default::default());
        record(&mut commands.begin_compute_pass(&Default::default()));
        self.queue.submit([commands.finish()]);
        self.read(results)
    }

    pub fn read(&self, buffer: &wgpu::Buffer) -> Vec<u8> {
        let mut commands = self.device.create_command_encoder(&Default::default());
        let copy = self.readable(buffer.size());
        commands.copy_buffer_to_buffer(buffer, 0, &copy, 0, None);
        self.finish(commands, &copy)
    }

    fn readable(&self, size: u64) -> wgpu::Buffer {
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn finish(&self, commands: wgpu::CommandEncoder, results: &wgpu::Buffer) -> Vec<u8> {
        self.queue.submit([commands.finish()]);
        results.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        results.get_mapped_range(..).unwrap().to_vec()
    }
}

/// A texture that is one texel wide.
pub fn column(
    height: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: 1, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

//! Compute and graphics pipelines, and running them.

use ash::{Device, vk};

use crate::{Image, Layout, Result, Scope};

/// A pipeline of any kind.
#[derive(Clone, Copy)]
pub struct Pipeline {
    /// The pipeline itself.
    pub handle: vk::Pipeline,
    point: vk::PipelineBindPoint,
}

/// One pass that clears an image and draws into it, with a depth test and without culling.
pub struct Graphics<'a> {
    /// The shaders.
    pub stages: &'a [vk::PipelineShaderStageCreateInfo<'a>],
    /// Their resources.
    pub layout: &'a Layout,
    /// The vertex buffers and attributes.
    pub vertex_input: vk::PipelineVertexInputStateCreateInfo<'a>,
    /// The vertices in a patch, or `None` for a list of triangles.
    pub patch_size: Option<u32>,
    /// The image to draw into. It starts as transparent black.
    pub target: Image,
}

const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;

impl Scope<'_> {
    /// A shader module.
    pub fn module(&self, info: &vk::ShaderModuleCreateInfo<'_>) -> Result<vk::ShaderModule> {
        self.own(
            unsafe { self.gpu.device.create_shader_module(info, None) },
            Device::destroy_shader_module,
        )
    }

    /// Takes over what a `create_..._pipelines` function returned for one pipeline.
    pub fn own_pipeline(
        &self,
        point: vk::PipelineBindPoint,
        created: std::result::Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>,
    ) -> Result<Pipeline> {
        let created = created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error);
        Ok(Pipeline { handle: self.own(created, Device::destroy_pipeline)?, point })
    }

    /// A compute pipeline.
    pub fn compute_pipeline(
        &self,
        stage: vk::PipelineShaderStageCreateInfo<'_>,
        layout: &Layout,
    ) -> Result<Pipeline> {
        let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(layout.handle);
        let created = unsafe {
            self.gpu.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        self.own_pipeline(vk::PipelineBindPoint::COMPUTE, created)
    }

    /// Submits what `record` records, with the pipeline and the layout's descriptor sets bound.
    pub fn run(
        &self,
        pipeline: Pipeline,
        layout: &Layout,
        record: impl FnOnce(&Device, vk::CommandBuffer),
    ) -> Result<()> {
        self.submit(|device, commands| unsafe {
            device.cmd_bind_pipeline(commands, pipeline.point, pipeline.handle);
            for (number, &set) in (0..).zip(&layout.sets) {
                device.cmd_bind_descriptor_sets(
                    commands,
                    pipeline.point,
                    layout.handle,
                    number,
                    &[set],
                    &[],
                );
            }
            record(device, commands);
        })
    }

    /// Submits the draw commands that `record` records, inside the pass.
    pub fn draw(
        &self,
        pass: &Graphics<'_>,
        record: impl FnOnce(&Device, vk::CommandBuffer),
    ) -> Result<()> {
        let depth = self.image(
            DEPTH_FORMAT,
            pass.target.extent,
            vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT,
        )?;
        let cleared = vk::RenderingAttachmentInfo::default()
            .image_layout(vk::ImageLayout::GENERAL)
            .load_op(vk::AttachmentLoadOp::CLEAR);
        let far =
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let colors = [cleared.image_view(pass.target.view)];
        let depth = cleared.image_view(depth.view).clear_value(far);
        let info = vk::RenderingInfo::default()
            .render_area(pass.target.extent.into())
            .layer_count(1)
            .color_attachments(&colors)
            .depth_attachment(&depth);
        self.run(self.graphics_pipeline(pass)?, pass.layout, |device, commands| unsafe {
            device.cmd_begin_rendering(commands, &info);
            record(device, commands);
            device.cmd_end_rendering(commands);
        })
    }

    fn graphics_pipeline(&self, pass: &Graphics<'_>) -> Result<Pipeline> {
        let Image { extent, format, .. } = pass.target;
        let topology = pass
            .patch_size
            .map_or(vk::PrimitiveTopology::TRIANGLE_LIST, |_| vk::PrimitiveTopology::PATCH_LIST);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology);
        let patches = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(pass.patch_size.unwrap_or(1));
        let viewports = [vk::Viewport::default()
            .width(extent.width as f32)
            .height(extent.height as f32)
            .max_depth(1.0)];
        let scissors = [extent.into()];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let blends = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let formats = [format];
        let mut attachments = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&formats)
            .depth_attachment_format(DEPTH_FORMAT);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(pass.stages)
            .layout(pass.layout.handle)
            .vertex_input_state(&pass.vertex_input)
            .input_assembly_state(&assembly)
            .tessellation_state(&patches)
            .viewport_state(&viewport)
            .rasterization_state(&raster)
            .multisample_state(&samples)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .push_next(&mut attachments);
        let created = unsafe {
            self.gpu.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        self.own_pipeline(vk::PipelineBindPoint::GRAPHICS, created)
    }
}

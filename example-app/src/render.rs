//! The two passes. Every set, binding, location, format and size comes from the shaders.

use ash::vk;
use offscreen::{Descriptor, Gpu, Graphics, Image, Resource, Result, Scope};
use shader_macros::bytemuck::{bytes_of, cast_slice};
use shader_macros::{Binding, Shader, VertexAttribute};

use crate::model;
use crate::shaders::scene::vert::Vertex;
use crate::shaders::{finish_comp as finish, scene};

pub const SIZE: vk::Extent2D = vk::Extent2D { width: 640, height: 360 };

/// The picture's pixels, as RGBA bytes.
pub fn picture(gpu: &Gpu) -> Result<Vec<u8>> {
    let scope = Scope::new(gpu);
    let drawn = draw_scene(&scope)?;
    scope.read_image(&finish_picture(&scope, drawn)?)
}

fn draw_scene(scope: &Scope<'_>) -> Result<Image> {
    let frame = model::frame(SIZE.width as f32 / SIZE.height as f32);
    let frame = scope.buffer(vk::BufferUsageFlags::UNIFORM_BUFFER, bytes_of(&frame))?;
    let square = vk::Extent2D { width: model::TEXTURE_SIDE, height: model::TEXTURE_SIDE };
    let texture = scope.image(vk::Format::R8G8B8A8_SRGB, square, vk::ImageUsageFlags::SAMPLED)?;
    scope.write_image(&texture, &model::texture())?;
    let descriptors = [
        bind(scene::BINDINGS.frame, Resource::Buffer(frame.handle)),
        bind(scene::BINDINGS.albedo_map, Resource::Texture(texture.view, scope.sampler()?)),
    ];

    let knot = model::knot();
    let vertices = scope.buffer(vk::BufferUsageFlags::VERTEX_BUFFER, cast_slice(&knot))?;
    let vertex_buffers = [vk::VertexInputBindingDescription::default().stride(Vertex::STRIDE)];
    let attributes: Vec<_> = Vertex::ATTRIBUTES.iter().map(attribute).collect();

    let doubled = vk::Extent2D { width: 2 * SIZE.width, height: 2 * SIZE.height };
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
    let pass = Graphics {
        stages: &[stage(scope, scene::vert::SHADER)?, stage(scope, scene::frag::SHADER)?],
        layout: &scope.layout(&descriptors, &[])?,
        vertex_input: vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&vertex_buffers)
            .vertex_attribute_descriptions(&attributes),
        patch_size: None,
        target: scope.image(vk::Format::R16G16B16A16_SFLOAT, doubled, usage)?,
    };
    scope.draw(&pass, |device, commands| unsafe {
        device.cmd_bind_vertex_buffers(commands, vertex_buffers[0].binding, &[vertices.handle], &[0]);
        device.cmd_draw(commands, knot.len() as u32, 1, 0, 0);
    })?;
    Ok(pass.target)
}

fn finish_picture(scope: &Scope<'_>, drawn: Image) -> Result<Image> {
    let picture = scope.image(vk::Format::R8G8B8A8_UNORM, SIZE, vk::ImageUsageFlags::STORAGE)?;
    let descriptors = [
        bind(finish::BINDINGS.scene, Resource::Texture(drawn.view, scope.sampler()?)),
        bind(finish::BINDINGS.picture, Resource::Image(picture.view)),
    ];
    let (range, stage_flags) = (finish::PUSH_CONSTANT_RANGE, vk::ShaderStageFlags::COMPUTE);
    let ranges = [vk::PushConstantRange { stage_flags, offset: range.offset, size: range.size }];
    let layout = scope.layout(&descriptors, &ranges)?;
    let pipeline = scope.compute_pipeline(stage(scope, finish::SHADER)?, &layout)?;

    let look = finish::Look { backdrop: [0.012, 0.018, 0.045], glow: 0.6 };
    let [width, height, _] = finish::WORKGROUP_SIZE;
    scope.run(pipeline, &layout, |device, commands| unsafe {
        device.cmd_push_constants(commands, layout.handle, stage_flags, range.offset, bytes_of(&look));
        device.cmd_dispatch(commands, SIZE.width.div_ceil(width), SIZE.height.div_ceil(height), 1);
    })?;
    Ok(picture)
}

fn stage(scope: &Scope<'_>, shader: Shader) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    scope.stage(vk::ShaderStageFlags::from_raw(shader.stage.as_raw()), shader.words)
}

fn bind(at: Binding, resource: Resource) -> Descriptor {
    Descriptor { set: at.set, binding: at.binding, kind: vk::DescriptorType::from_raw(at.kind.as_raw()), resource }
}

fn attribute(input: &VertexAttribute) -> vk::VertexInputAttributeDescription {
    let format = vk::Format::from_raw(input.format.as_raw());
    vk::VertexInputAttributeDescription::default().location(input.location).offset(input.offset).format(format)
}

//! The two passes. Every set, binding, location, format and size comes from the shaders.

use ash::vk;
use offscreen::{Gpu, Graphics, Image, Layout, Result, Scope};
use shader_macros::ash::{Texture, VertexInput};
use shader_macros::bytemuck::{bytes_of, cast_slice};
use shader_macros::{PipelineLayout, Program, Shader};

use crate::model;
use crate::shaders::scene::vert::Vertex;
use crate::shaders::{finish_comp as finish, scene};

pub const SIZE: vk::Extent2D = vk::Extent2D { width: 640, height: 360 };
const GENERAL: vk::ImageLayout = vk::ImageLayout::GENERAL;

/// The shaders of the two passes: those of the build, or reloaded ones.
#[derive(Clone, Copy)]
pub struct Passes {
    pub scene: Program,
    pub finish: Shader,
}

impl Passes {
    pub const BUILT: Self = Self { scene: scene::PROGRAM, finish: finish::SHADER };
}

/// The picture's pixels, as RGBA bytes.
pub fn picture(gpu: &Gpu, passes: Passes) -> Result<Vec<u8>> {
    let scope = Scope::new(gpu);
    let drawn = draw_scene(&scope, passes.scene)?;
    scope.read_image(&finish_picture(&scope, passes.finish, drawn)?)
}

fn draw_scene(scope: &Scope<'_>, program: Program) -> Result<Image> {
    let frame = model::frame(SIZE.width as f32 / SIZE.height as f32);
    let frame = scope.buffer(vk::BufferUsageFlags::UNIFORM_BUFFER, bytes_of(&frame))?;
    let square = vk::Extent2D { width: model::TEXTURE_SIDE, height: model::TEXTURE_SIDE };
    let texture = scope.image(vk::Format::R8G8B8A8_SRGB, square, vk::ImageUsageFlags::SAMPLED)?;
    scope.write_image(&texture, &model::texture())?;
    let albedo_map = Texture { view: texture.view, layout: GENERAL, sampler: scope.sampler()? };

    let wanted = program.layout();
    let layout = create_layout(scope, &wanted)?;
    scope.update(
        &scene::AshSet0 { frame: frame.handle.into() }.writes(&wanted, layout.sets[0]).list(),
    );
    scope.update(&scene::AshSet1 { albedo_map }.writes(&wanted, layout.sets[1]).list());

    let knot = model::knot();
    let vertices = scope.buffer(vk::BufferUsageFlags::VERTEX_BUFFER, cast_slice(&knot))?;
    let input = VertexInput::new(&[Vertex::buffer()]);

    let doubled = vk::Extent2D { width: 2 * SIZE.width, height: 2 * SIZE.height };
    let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::SAMPLED;
    let pass = Graphics {
        stages: &[stage(scope, program.shaders[0])?, stage(scope, program.shaders[1])?],
        layout: &layout,
        vertex_input: input.info(),
        patch_size: None,
        target: scope.image(vk::Format::R16G16B16A16_SFLOAT, doubled, usage)?,
    };
    scope.draw(&pass, |device, commands| unsafe {
        device.cmd_bind_vertex_buffers(commands, 0, &[vertices.handle], &[0]);
        device.cmd_draw(commands, knot.len() as u32, 1, 0, 0);
    })?;
    Ok(pass.target)
}

fn finish_picture(scope: &Scope<'_>, shader: Shader, drawn: Image) -> Result<Image> {
    let picture = scope.image(vk::Format::R8G8B8A8_UNORM, SIZE, vk::ImageUsageFlags::STORAGE)?;
    let resources = finish::AshSet0 {
        scene: Texture { view: drawn.view, layout: GENERAL, sampler: scope.sampler()? },
        picture: shader_macros::ash::Image { view: picture.view, layout: GENERAL },
    };
    let wanted = shader.layout();
    let layout = create_layout(scope, &wanted)?;
    scope.update(&resources.writes(&wanted, layout.sets[0]).list());
    let pipeline = scope.compute_pipeline(stage(scope, shader)?, &layout)?;

    let look = finish::Look { backdrop: [0.012, 0.018, 0.045], glow: 0.6 };
    let range = finish::PUSH_CONSTANT_RANGE;
    let [width, height, _] = finish::WORKGROUP_SIZE;
    scope.run(pipeline, &layout, |device, commands| unsafe {
        device.cmd_push_constants(
            commands,
            layout.handle,
            range.stages.into(),
            range.offset,
            bytes_of(&look),
        );
        device.cmd_dispatch(commands, SIZE.width.div_ceil(width), SIZE.height.div_ceil(height), 1);
    })?;
    Ok(picture)
}

fn stage(scope: &Scope<'_>, shader: Shader) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    Ok(shader.ash_stage(scope.module(&shader.ash_module())?))
}

fn create_layout(scope: &Scope<'_>, wanted: &PipelineLayout) -> Result<Layout> {
    scope.pipeline_layout(
        &wanted.ash_sets(),
        &wanted.ash_pool_sizes(1),
        &wanted.ash_push_constant_ranges(),
    )
}

use offscreen::Result;
use shader_apis::vulkano_plumbing::Gpu;
use shader_macros::{Shader, VertexBuffer};
use vulkano::buffer::BufferUsage;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::format::Format;
use vulkano::pipeline::graphics::vertex_input::{Vertex, VertexDefinition, VertexInputState};
use vulkano::pipeline::{PipelineBindPoint, PipelineLayout};
use vulkano::shader::{EntryPoint, ShaderModule};

use crate::shaders::{ash::bands, vulkano::stripped};
use crate::{BANDS, CORNERS, TINT_OFFSET, TINTED, band_buffers, tints};

fn entry_point(gpu: &Gpu, shader: Shader) -> EntryPoint {
    unsafe { ShaderModule::new(gpu.device.clone(), shader.vulkano_module()) }
        .unwrap()
        .entry_point("main")
        .unwrap()
}

#[test]
fn instances_packed_formats_and_dynamic_offsets() -> Result<()> {
    let gpu = Gpu::open()?;
    let wanted = stripped::PROGRAM.layout().dynamic(stripped::BINDINGS.tint).vulkano_layout();
    let layout = PipelineLayout::new(
        gpu.device.clone(),
        wanted.into_pipeline_layout_create_info(gpu.device.clone())?,
    )?;
    let stages =
        [stripped::vert::SHADER, stripped::frag::SHADER].map(|shader| entry_point(&gpu, shader));
    let input = VertexBuffer::vulkano_state(&band_buffers(Format::R8G8B8A8_UNORM));
    let pipeline = gpu.pipeline(stages, input, layout.clone())?;

    let buffer = gpu.buffer(BufferUsage::UNIFORM_BUFFER, tints())?.into_bytes();
    let range = vulkano::descriptor_set::DescriptorBufferInfo {
        buffer,
        range: 0..size_of::<stripped::Tint>() as u64,
    };
    let write = WriteDescriptorSet::buffer_with_range(stripped::BINDINGS.tint.binding, range);
    let set = DescriptorSet::new(gpu.sets.clone(), layout.set_layouts()[0].clone(), [write], [])?;
    let buffers = (
        gpu.buffer(BufferUsage::VERTEX_BUFFER, CORNERS)?,
        gpu.buffer(BufferUsage::VERTEX_BUFFER, BANDS)?,
    );
    let rows = gpu.draw_column(|commands| {
        commands
            .bind_pipeline_graphics(pipeline)?
            .bind_descriptor_sets(
                PipelineBindPoint::Graphics,
                layout,
                0,
                set.offsets([TINT_OFFSET]),
            )?
            .bind_vertex_buffers(0, buffers)?;
        unsafe { commands.draw(3, 2, 0, 0)? };
        Ok(())
    })?;
    assert_eq!(rows, [TINTED[1], TINTED[0]]);
    Ok(())
}

#[test]
fn vertex_inputs_match_with_and_without_names() -> Result<()> {
    let gpu = Gpu::open()?;
    let places = |state: VertexInputState| {
        [0, 1, 2, 3].map(|at| (state.attributes[&at].offset, state.attributes[&at].format))
    };
    let expected = places(VertexBuffer::vulkano_state(&[bands::vert::Vertex::buffer()]));
    assert_eq!(expected[2], (16, Format::R32G32_SFLOAT));
    for (shader, has_names) in [(bands::vert::SHADER, true), (stripped::vert::SHADER, false)] {
        assert_eq!(shader.bytes().windows(6).any(|text| text == b"corner"), has_names);
        assert_eq!(
            places(bands::vert::Vertex::per_vertex().definition(&entry_point(&gpu, shader))?),
            expected
        );
    }
    Ok(())
}

use std::sync::Arc;

use offscreen::Result;
use shader_apis::vulkano_plumbing::Gpu;
use shader_macros::{F16, Shader, VertexBuffer};
use vulkano::buffer::{BufferContents, BufferUsage};
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::format::Format;
use vulkano::pipeline::compute::ComputePipelineCreateInfo;
use vulkano::pipeline::graphics::vertex_input::{Vertex, VertexDefinition, VertexInputState};
use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
use vulkano::pipeline::{
    ComputePipeline, Pipeline, PipelineBindPoint, PipelineLayout, PipelineShaderStageCreateInfo,
};
use vulkano::shader::{EntryPoint, ShaderModule};

use crate::shaders::ash::{bands, heap_comp as heap};
use crate::shaders::vulkano::{push_comp as push, stripped};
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

fn compute_pipeline(gpu: &Gpu, shader: Shader) -> Result<Arc<ComputePipeline>> {
    let wanted = shader.layout().vulkano_layout();
    let info = wanted.into_pipeline_layout_create_info(gpu.device.clone())?;
    let layout = PipelineLayout::new(gpu.device.clone(), info)?;
    let stage = PipelineShaderStageCreateInfo::new(entry_point(gpu, shader));
    let info = ComputePipelineCreateInfo::stage_layout(stage, layout);
    Ok(ComputePipeline::new(gpu.device.clone(), None, info)?)
}

#[test]
fn an_unsized_array_with_constant_indices_needs_no_count() -> Result<()> {
    let pipeline = compute_pipeline(&Gpu::open()?, heap::SHADER)?;
    let bindings = pipeline.layout().set_layouts()[0].bindings();
    assert_eq!(bindings[&heap::BINDINGS.maps.binding].descriptor_count, 2);
    Ok(())
}

/// Pushes a block as the manual says, and gives the last scalar as the shader read it.
fn last_pushed(gpu: &Gpu, shader: Shader, block: impl BufferContents) -> Result<f32> {
    let pipeline = compute_pipeline(gpu, shader)?;
    let layout = pipeline.layout().clone();
    let result = gpu.buffer(BufferUsage::STORAGE_BUFFER, [0.0])?;
    let write = WriteDescriptorSet::buffer(push::BINDINGS.result.binding, result.clone());
    let set = DescriptorSet::new(gpu.sets.clone(), layout.set_layouts()[0].clone(), [write], [])?;
    gpu.submit(|commands| {
        commands
            .bind_pipeline_compute(pipeline)?
            .bind_descriptor_sets(PipelineBindPoint::Compute, layout.clone(), 0, set)?
            .push_constants(layout, shader.push_constants.unwrap().offset, block)?;
        unsafe { commands.dispatch([1; 3])? };
        Ok(())
    })?;
    Ok(result.read()?[0])
}

#[test]
fn a_push_constant_block_fits_its_range_whatever_it_ends_in() -> Result<()> {
    use push::{block_half, block_mat3, block_offset, block_row_major, block_struct};
    let gpu = Gpu::open()?;
    let tint = [0.0; 4];
    let turn = [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]];
    let block = block_mat3::Push { tint, turn: turn.into() };
    assert_eq!(last_pushed(&gpu, block_mat3::SHADER, block)?, 9.0);
    let block = block_offset::Push { turn: [turn[0], turn[1]].into() };
    assert_eq!(last_pushed(&gpu, block_offset::SHADER, block)?, 6.0);
    let block = block_row_major::Push { turn: [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]].into() };
    assert_eq!(last_pushed(&gpu, block_row_major::SHADER, block)?, 6.0);
    let block = block_half::Push { tint, weight: F16::from_f32(1.5).into() };
    assert_eq!(last_pushed(&gpu, block_half::SHADER, block)?, 1.5);
    let block =
        block_struct::Push { light: block_struct::Light { color: tint, range: 2.5.into() } };
    assert_eq!(last_pushed(&gpu, block_struct::SHADER, block)?, 2.5);
    Ok(())
}

/// The manual warns of this, and can stop once this test fails.
#[test]
fn from_stages_leaves_the_end_of_a_matrix_out_of_the_range() -> Result<()> {
    let stage = PipelineShaderStageCreateInfo::new(entry_point(&Gpu::open()?, push::SHADER));
    let reflected = PipelineDescriptorSetLayoutCreateInfo::from_stages([&stage]);
    assert_eq!(reflected.push_constant_ranges[0].size, 52);
    assert_eq!(size_of::<push::block_mat3::Push>(), 64);
    Ok(())
}

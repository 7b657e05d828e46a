//! Draws a triangle with vulkano. The generated types are its vertices, its uniform buffer and its
//! push constants.

use offscreen::Result;
use shader_apis::vulkano_plumbing::Gpu;
use vulkano::buffer::BufferUsage;
use vulkano::descriptor_set::{DescriptorSet, WriteDescriptorSet};
use vulkano::pipeline::graphics::vertex_input::{Vertex as _, VertexDefinition};
use vulkano::pipeline::{PipelineBindPoint, PipelineLayout};
use vulkano::shader::ShaderModule;

shader_macros::include_shader!(mod paint = "vulkano/paint");
use paint::vert::Vertex;

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let device = || gpu.device.clone();

    let vert = unsafe { ShaderModule::new(device(), paint::vert::SHADER.vulkano_module())? };
    let frag = unsafe { ShaderModule::new(device(), paint::frag::SHADER.vulkano_module())? };
    let frag = frag.specialize(paint::frag::SpecConstants { opacity: 0.2 }.vulkano_constants())?;
    let stages = [vert.entry_point("main").unwrap(), frag.entry_point("main").unwrap()];
    let layout =
        paint::PROGRAM.layout().vulkano_layout().into_pipeline_layout_create_info(device())?;
    let layout = PipelineLayout::new(device(), layout)?;
    let vertex_input = Vertex::per_vertex().definition(&stages[0])?;
    let pipeline = gpu.pipeline(stages, vertex_input, layout.clone())?;

    let swap_red_and_blue = [[0.0, 0.0, 1.0], [0.0, 1.0, 0.0], [1.0, 0.0, 0.0]];
    let grade = paint::Grade { mixer: swap_red_and_blue.into(), enabled: true.into() };
    let at = paint::BINDINGS.grade;
    let write =
        WriteDescriptorSet::buffer(at.binding, gpu.buffer(BufferUsage::UNIFORM_BUFFER, [grade])?);
    let set = DescriptorSet::new(
        gpu.sets.clone(),
        layout.set_layouts()[at.set as usize].clone(),
        [write],
        [],
    )?;
    let corner = |in_position| Vertex { in_position, in_color: [1.0, 0.4, 0.0] };
    let corners =
        gpu.buffer(BufferUsage::VERTEX_BUFFER, [[-1.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(corner))?;
    let push = paint::Push { shift: [0.0; 4], zoom: 4.0 };

    let rows = gpu.draw_column(|commands| {
        commands
            .bind_pipeline_graphics(pipeline)?
            .bind_descriptor_sets(PipelineBindPoint::Graphics, layout.clone(), at.set, set)?
            .push_constants(layout, paint::vert::PUSH_CONSTANT_RANGE.offset, push)?
            .bind_vertex_buffers(0, corners)?;
        unsafe { commands.draw(3, 1, 0, 0)? };
        Ok(())
    })?;
    // In Vulkan, positive y is at the bottom.
    assert_eq!(rows, [[0; 4], [0, 102, 255, 51]]);
    println!("vulkano drew {rows:?}");
    Ok(())
}

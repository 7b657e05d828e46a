//! Draws a textured triangle over the half of clip space where y is positive, and finds it at the
//! top of the picture.

use shader_apis::wgpu_plumbing::{Gpu, TARGET_FORMAT};
use shader_macros::bytemuck::{bytes_of, cast_slice};
use wgpu::BufferUsages;

shader_macros::include_shader!(mod banner = "wgpu/banner");
use banner::vert::Vertex;

fn main() {
    let gpu = Gpu::open(wgpu::Features::empty());
    let device = &gpu.device;

    let layouts = banner::PROGRAM.layout().wgpu_layouts(device);
    let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layouts.pipeline),
        vertex: wgpu::VertexState {
            module: &device.create_shader_module(banner::vert::SHADER.wgpu_module()),
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(Vertex::buffer().wgpu_layout())],
        },
        fragment: Some(wgpu::FragmentState {
            module: &device.create_shader_module(banner::frag::SHADER.wgpu_module()),
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(TARGET_FORMAT.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });

    let placement = gpu
        .buffer(BufferUsages::UNIFORM, bytes_of(&banner::Placement { shift: [0.0, 1.0].into() }));
    let placement = banner::WgpuSet0 { placement: placement.as_entire_buffer_binding() }
        .bind_group(device, &layouts);
    let material = banner::WgpuSet1 {
        albedo: &gpu.texel(wgpu::TextureFormat::Rgba8Unorm, &[200, 100, 50, 255]),
        albedo_sampler: &device.create_sampler(&Default::default()),
    };
    let corners = [[-4.0, -1.0], [4.0, -1.0], [0.0, 4.0]].map(|position| Vertex { position });
    let corners = gpu.buffer(BufferUsages::VERTEX, cast_slice(&corners));

    let rows = gpu.draw_column(4, |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(banner::WgpuSet0::SET, &placement, &[]);
        pass.set_bind_group(banner::WgpuSet1::SET, &material.bind_group(device, &layouts), &[]);
        pass.set_vertex_buffer(0, corners.slice(..));
        pass.draw(0..3, 0..1);
    });
    assert_eq!(rows, [[200, 100, 50, 0], [200, 100, 50, 1], [0; 4], [0; 4]]);
    println!("wgpu drew {rows:?}");
}

use bytemuck::{bytes_of, cast_slice};
use shader_apis::wgpu_plumbing::{Gpu, TARGET_FORMAT, column};
use shader_macros::wgpu::Layouts;
use shader_macros::{RuntimeArray, Shader};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::shaders::wgpu::{bands, heap_comp as heap, kinds_comp as kinds};
use crate::{BANDS, CORNERS, TINT_OFFSET, TINTED, band_buffers, tints};

#[test]
fn instances_packed_formats_and_dynamic_offsets() {
    let gpu = Gpu::open(bands::PROGRAM.wgpu_features());
    let layouts = bands::PROGRAM.layout().dynamic(bands::BINDINGS.tint).wgpu_layouts(&gpu.device);
    let buffers = band_buffers(wgpu::VertexFormat::Unorm8x4);
    let pipeline = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(&layouts.pipeline),
        vertex: wgpu::VertexState {
            module: &gpu.device.create_shader_module(bands::vert::SHADER.wgpu_module()),
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &buffers.each_ref().map(|buffer| Some(buffer.wgpu_layout())),
        },
        fragment: Some(wgpu::FragmentState {
            module: &gpu.device.create_shader_module(bands::frag::SHADER.wgpu_module()),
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
    let buffer = &gpu.buffer(BufferUsages::UNIFORM, bytes_of(&tints()));
    let tint = wgpu::BufferBinding {
        buffer,
        offset: 0,
        size: wgpu::BufferSize::new(size_of::<bands::Tint>() as u64),
    };
    let rows = gpu.draw_column(2, |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(
            0,
            &bands::WgpuSet0 { tint }.bind_group(&gpu.device, &layouts),
            &[TINT_OFFSET],
        );
        pass.set_vertex_buffer(0, gpu.buffer(BufferUsages::VERTEX, cast_slice(&CORNERS)).slice(..));
        pass.set_vertex_buffer(1, gpu.buffer(BufferUsages::VERTEX, cast_slice(&BANDS)).slice(..));
        pass.draw(0..3, 0..2);
    });
    assert_eq!(rows, TINTED);
}

pub fn compute_pipeline(
    gpu: &Gpu,
    shader: Shader,
    layouts: &Layouts,
    constants: &[(&str, f64)],
) -> wgpu::ComputePipeline {
    gpu.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: Some(&layouts.pipeline),
        module: &gpu.device.create_shader_module(shader.wgpu_module()),
        entry_point: None,
        compilation_options: wgpu::PipelineCompilationOptions { constants, ..Default::default() },
        cache: None,
    })
}

fn first_group(gpu: &Gpu, layouts: &Layouts, results: &wgpu::Buffer) -> wgpu::BindGroup {
    let nearest = &gpu.device.create_sampler(&Default::default());
    let compare = wgpu::SamplerDescriptor {
        compare: Some(wgpu::CompareFunction::Less),
        ..Default::default()
    };
    let picture =
        gpu.device.create_texture(&column(1, TARGET_FORMAT, TextureUsages::STORAGE_BINDING));
    let given = gpu.buffer(BufferUsages::STORAGE, bytes_of(&kinds::Given { value: 1.5 }));
    let set = kinds::WgpuSet0 {
        results: results.as_entire_buffer_binding(),
        given: given.as_entire_buffer_binding(),
        heights: &gpu.texel(TextureFormat::R32Float, bytes_of(&2.5_f32)),
        heights_sampler: nearest,
        ids: &gpu.texel(TextureFormat::R8Uint, &[7]),
        ids_sampler: nearest,
        shadows: &gpu.texel(TextureFormat::Depth16Unorm, &[255, 255]),
        shadows_sampler: &gpu.device.create_sampler(&compare),
        picture: &picture.create_view(&Default::default()),
    };
    set.bind_group(&gpu.device, layouts)
}

#[test]
fn every_kind_of_resource_with_constants_and_immediates() {
    let gpu = Gpu::open(kinds::SHADER.wgpu_features());
    let wanted =
        kinds::SHADER.layout().unfilterable(kinds::BINDINGS.heights).count(kinds::BINDINGS.maps, 3);
    let layouts = wanted.wgpu_layouts(&gpu.device);
    let constants =
        &kinds::SpecConstants { steps: 3, doubled: true, ..Default::default() }.wgpu_constants();
    let pipeline = compute_pipeline(&gpu, kinds::SHADER, &layouts, constants);
    let results = gpu.buffer(BufferUsages::STORAGE, &vec![0; kinds::Results::size_for(6)]);
    let [black, white] = [0, 255].map(|red| gpu.texel(TextureFormat::R8Unorm, &[red]));
    let plain = &gpu.device.create_sampler(&Default::default());
    let second = kinds::WgpuSet2 { pair: [&black, &white], maps: &[&black, &black, &white], plain };
    let bytes = gpu.compute(&results, |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(kinds::WgpuSet0::SET, &first_group(&gpu, &layouts, &results), &[]);
        pass.set_bind_group(kinds::WgpuSet2::SET, &second.bind_group(&gpu.device, &layouts), &[]);
        pass.set_immediates(
            kinds::PUSH_CONSTANT_RANGE.offset,
            bytes_of(&kinds::Push { wide: [0.0; 4], last: 0.25 }),
        );
        pass.dispatch_workgroups(1, 1, 1);
    });
    assert_eq!(kinds::Results::read(&bytes).1.collect::<Vec<_>>(), [9.25, 2.5, 7.0, 1.0, 1.0, 1.0]);
}

#[test]
fn an_unsized_array_with_constant_indices_needs_no_count() {
    let gpu = Gpu::open(heap::SHADER.wgpu_features());
    let layouts = heap::SHADER.layout().wgpu_layouts(&gpu.device);
    let result = gpu.buffer(BufferUsages::STORAGE, &[0; 4]);
    let [black, white] = [0, 255].map(|red| gpu.texel(TextureFormat::R8Unorm, &[red]));
    let set = heap::WgpuSet0 {
        result: result.as_entire_buffer_binding(),
        plain: &gpu.device.create_sampler(&Default::default()),
        maps: [&black, &white],
    };
    let bytes = gpu.compute(&result, |pass| {
        pass.set_pipeline(&compute_pipeline(&gpu, heap::SHADER, &layouts, &[]));
        pass.set_bind_group(0, &set.bind_group(&gpu.device, &layouts), &[]);
        pass.dispatch_workgroups(1, 1, 1);
    });
    assert_eq!(bytes, 1.0_f32.to_ne_bytes());
}

#[test]
#[should_panic = "`table`, a UniformTexelBuffer: compile the shader with `target = \"wgpu\"`"]
fn a_shader_for_vulkan_asks_for_the_target() {
    crate::shaders::ash::kinds_comp::SHADER.layout().wgpu_entries(0);
}

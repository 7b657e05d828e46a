//! Draws with every texture function under both targets. The Vulkan target's module goes through
//! wgpu untouched, so that both sample the same textures. `PICTURES=FOLDER` saves what is drawn.

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::path::Path;
use std::{env, fs};

use shader_apis::wgpu_plumbing::{Gpu, column};
use shader_build::Target;
use shader_tests::compilers::compile;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BindingType, SamplerBindingType, TextureFormat, TextureSampleType};
use wgpu::{TextureUsages, TextureViewDimension as View};

use crate::routes::{Fault, ROUTES, Rig, Route, Tally};
use crate::texture_calls::{Declared, FUNCTIONS, Sampler, TILE, Texels};

const COVER: &str = "#version 450
void main() { gl_Position = vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1); }";
const PIXEL_FORMAT: TextureFormat = TextureFormat::Rgba32Float;
const REFUSALS: [&str; 8] = [
    "depth comparison with a bias",
    "sampling an integer texture",
    "a bias on a one-dimensional texture",
    "the number of layers",
    "fetching from an array of textures",
    "textureQueryLod",
    "ImageGatherExtended",
    "offsets that are not",
];

fn samplers() -> Vec<Sampler> {
    use Declared::{Combined, CombinedArray, Separate, SeparateArray};
    use Texels::{Depth, Float, Int, Multisampled, Uint};
    use View::{Cube, CubeArray, D1, D2, D2Array, D3};
    let rows: [(&[View], &[Texels], &[Declared]); 7] = [
        (&[D1, D2, D2Array, D3, Cube, CubeArray], &[Float], &[Combined]),
        (&[D2, D2Array, Cube, CubeArray], &[Depth], &[Combined]),
        (&[D2, D2Array], &[Int], &[Combined]),
        (&[D3, Cube], &[Uint], &[Combined]),
        (&[D2], &[Multisampled], &[Combined, CombinedArray]),
        (&[D2], &[Float, Depth], &[Separate, SeparateArray]),
        (&[D2Array], &[Float, Depth], &[CombinedArray]),
    ];
    let mut samplers = Vec::new();
    for (views, kinds, declarations) in rows {
        for &view in views {
            for &texels in kinds {
                samplers.extend(declarations.iter().map(|&declared| Sampler {
                    view,
                    texels,
                    declared,
                }));
            }
        }
    }
    samplers
}

/// A texture of noise. A multisampled one cannot be written to, so it is cleared to one colour.
fn texture(gpu: &Gpu, sampler: Sampler, seed: u64) -> wgpu::TextureView {
    let format = match sampler.texels {
        Texels::Float | Texels::Multisampled => TextureFormat::Rgba8Unorm,
        Texels::Int => TextureFormat::Rgba8Sint,
        Texels::Uint => TextureFormat::Rgba8Uint,
        Texels::Depth => TextureFormat::Depth16Unorm,
    };
    let (height, depth_or_array_layers, mip_level_count) = match sampler.view {
        View::D1 => (1, 1, 1),
        View::D2 => (16, 1, 3),
        View::D2Array => (16, 3, 3),
        View::D3 => (16, 8, 3),
        View::Cube => (8, 6, 3),
        View::CubeArray => (8, 18, 3),
    };
    let descriptor = wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width: 8, height, depth_or_array_layers },
        mip_level_count,
        dimension: sampler.view.compatible_texture_dimension(),
        ..column(1, format, TextureUsages::TEXTURE_BINDING)
    };
    let whole = wgpu::TextureViewDescriptor { dimension: Some(sampler.view), ..Default::default() };
    if sampler.texels == Texels::Multisampled {
        let usage = descriptor.usage | TextureUsages::RENDER_ATTACHMENT;
        let descriptor =
            wgpu::TextureDescriptor { sample_count: 4, mip_level_count: 1, usage, ..descriptor };
        let view = gpu.device.create_texture(&descriptor).create_view(&whole);
        clear(gpu, &view, wgpu::Color { r: 0.2, g: 0.4 * seed as f64, b: 0.6, a: 1.0 });
        return view;
    }
    let mut noise = vec![0; 8192];
    fastrand::Rng::with_seed(seed).fill(&mut noise);
    let order = Default::default();
    gpu.device.create_texture_with_data(&gpu.queue, &descriptor, order, &noise).create_view(&whole)
}

fn clear(gpu: &Gpu, view: &wgpu::TextureView, color: wgpu::Color) {
    let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(color), ..Default::default() };
    let target =
        wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops };
    let pass =
        wgpu::RenderPassDescriptor { color_attachments: &[Some(target)], ..Default::default() };
    let mut commands = gpu.device.create_command_encoder(&Default::default());
    commands.begin_render_pass(&pass);
    gpu.queue.submit([commands.finish()]);
}

/// The textures at binding 0 and the sampler at binding 1, as a module for wgpu has them.
fn resources(gpu: &Gpu, sampler: Sampler) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    use SamplerBindingType::{Comparison, Filtering, NonFiltering};
    let (sample_type, sampler_type) = match sampler.texels {
        Texels::Float => (TextureSampleType::Float { filterable: true }, Filtering),
        Texels::Multisampled => (TextureSampleType::Float { filterable: false }, NonFiltering),
        Texels::Int => (TextureSampleType::Sint, NonFiltering),
        Texels::Uint => (TextureSampleType::Uint, NonFiltering),
        Texels::Depth => (TextureSampleType::Depth, Comparison),
    };
    let mut how = wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        compare: (sampler_type == Comparison).then_some(wgpu::CompareFunction::Less),
        ..Default::default()
    };
    if sampler_type != NonFiltering {
        how.mag_filter = wgpu::FilterMode::Linear;
        how.min_filter = wgpu::FilterMode::Linear;
        how.mipmap_filter = wgpu::MipmapFilterMode::Linear;
    }
    let how = &gpu.device.create_sampler(&how);
    let has_samplers = sampler.declared == Declared::CombinedArray && sampler_type != Comparison;
    let entry = |binding, ty, is_array: bool| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: NonZeroU32::new(2).filter(|_| is_array),
    };
    let multisampled = sampler.texels == Texels::Multisampled;
    let ty = BindingType::Texture { sample_type, view_dimension: sampler.view, multisampled };
    let entries = &[
        entry(0, ty, sampler.is_array()),
        entry(1, BindingType::Sampler(sampler_type), has_samplers),
    ];
    let layout = gpu
        .device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries });

    let views = [&texture(gpu, sampler, 1), &texture(gpu, sampler, 2)];
    let hows = [how; 2];
    let maps = match sampler.is_array() {
        true => BindingResource::TextureViewArray(&views),
        false => BindingResource::TextureView(views[0]),
    };
    let hows = match has_samplers {
        true => BindingResource::SamplerArray(&hows),
        false => BindingResource::Sampler(how),
    };
    let entries = &[(0, maps), (1, hows)]
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &layout,
        entries,
    });
    (layout, group)
}

/// The pixels of `tiles` tiles, one below the other.
fn draw(rig: &Rig, sampler: Sampler, module: &wgpu::ShaderModule, tiles: usize) -> Vec<[f32; 4]> {
    let device = &rig.gpu.device;
    let (layout, group) = resources(&rig.gpu, sampler);
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(&layout)],
        ..Default::default()
    });
    let cover = compile("cover.vert", COVER, Target::Wgpu).unwrap();
    let pipeline = rig.gpu.render_pipeline(
        &layout,
        [&rig.module(&cover, Route::SpirV).unwrap(), module],
        PIXEL_FORMAT,
    );
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let mut target = column(TILE * tiles as u32, PIXEL_FORMAT, usage);
    target.size.width = TILE;
    bytemuck::pod_collect_to_vec(&rig.gpu.draw(&device.create_texture(&target), |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.draw(0..3, 0..1);
    }))
}

fn draw_for_vulkan(rig: &Rig, sampler: Sampler, calls: &[&str]) -> Vec<[f32; 4]> {
    let sampler = sampler.separated();
    let words = compile("a.frag", &sampler.shader(calls), Target::Auto).unwrap();
    let main = wgpu::PassthroughShaderEntryPoint { name: "main".into(), workgroup_size: (0, 0, 0) };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        entry_points: vec![main].into(),
        spirv: Some(words.into()),
        ..Default::default()
    };
    // SAFETY: the module is valid for Vulkan, and `resources` has what it declares.
    let module = unsafe { rig.gpu.device.create_shader_module_passthrough(descriptor) };
    draw(rig, sampler, &module, calls.len())
}

fn save(name: &str, pixels: &[[f32; 4]]) {
    let Some(folder) = env::var_os("PICTURES") else { return };
    let mut file = format!("P6 {TILE} {} 255\n", pixels.len() / TILE as usize).into_bytes();
    file.extend(pixels.iter().flat_map(|pixel| &pixel[..3]).map(|value| (value * 255.0) as u8));
    fs::write(Path::new(&folder).join(format!("{name}.ppm")), file).unwrap();
}

fn compare_tiles(expected: &[[f32; 4]], found: &[[f32; 4]]) -> Result<(), String> {
    if expected.as_flattened().iter().all(|&value| value == 0.0) {
        return Err("the Vulkan target draws nothing".to_owned());
    }
    match expected.iter().zip(found).enumerate().find(|(_, (wanted, got))| wanted != got) {
        Some((pixel, (wanted, got))) => Err(format!("pixel {pixel} is {got:?}, not {wanted:?}")),
        None => Ok(()),
    }
}

#[test]
fn every_texture_function_draws_the_same_pixels() {
    let rig = Rig::open();
    let mut tally = Tally::default();
    let mut tried = BTreeSet::new();
    for sampler in samplers() {
        let name = format!("{:?}-{:?}-{:?}", sampler.view, sampler.texels, sampler.declared);
        let mut calls = Vec::new();
        let candidates = sampler.calls();
        for (function, call) in &candidates {
            let source = sampler.shader(&[call]);
            match compile("a.frag", &source, Target::Wgpu) {
                Ok(_) => calls.push(call.as_str()),
                Err(_) if compile("a.frag", &source, Target::Auto).is_err() => continue,
                Err(message) => {
                    tally.add(&format!("{name} {call}"), Err(Fault::Refused(message)), &REFUSALS);
                }
            }
            tried.insert(*function);
        }
        let expected = draw_for_vulkan(&rig, sampler, &calls);
        save(&format!("{name}-Vulkan"), &expected);
        let words = compile("a.frag", &sampler.shader(&calls), Target::Wgpu).unwrap();
        for route in ROUTES {
            let name = format!("{name}-{route:?}");
            let drawn = rig
                .module(&words, route)
                .and_then(|module| rig.gpu.checked(|| draw(&rig, sampler, &module, calls.len())));
            let found = match drawn {
                Ok(found) => found,
                Err(message) => {
                    tally.add(&name, Err(Fault::Failed(message)), &[]);
                    continue;
                }
            };
            save(&name, &found);
            let size = (TILE * TILE) as usize;
            for (call, (expected, found)) in
                calls.iter().zip(expected.chunks(size).zip(found.chunks(size)))
            {
                let verdict = compare_tiles(expected, found).map_err(Fault::Failed);
                tally.add(&format!("{name} {call}"), verdict, &[]);
            }
        }
    }
    assert_eq!(tried.len(), FUNCTIONS.len());
    tally.assert_at_least(550);
}

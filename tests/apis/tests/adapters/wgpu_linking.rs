//! wgpu draws the programs of `shaders/wgpu/link`, and refuses those of `shaders/wgpu/unlinkable`.
//! The tests of generated code hold the linker's errors for those.

use bytemuck::bytes_of;
use shader_apis::wgpu_plumbing::{Gpu, TARGET_FORMAT};
use shader_apis::wgsl_of;
use shader_macros::wgpu::Layouts;
use shader_macros::{PipelineLayout, Program, Shader};
use wgpu::{BufferUsages, Features, TextureFormat};

use crate::shaders::wgpu::link::{
    declared, idle, interpolated, particles, pushed_all, pushed_gap, pushed_late,
};
use crate::shaders::wgpu::unlinkable::{
    buffer_frag, buffer_vert, compared_frag, compared_vert, contested_frag, contested_vert,
    crowded_frag, crowded_vert, image_frag, image_vert, sampler_frag, sampler_vert,
};

fn pipeline(gpu: &Gpu, layouts: &Layouts, shaders: &[Shader]) -> wgpu::RenderPipeline {
    let [vertex, fragment] =
        [0, 1].map(|stage| gpu.device.create_shader_module(shaders[stage].wgpu_module()));
    gpu.render_pipeline(&layouts.pipeline, [&vertex, &fragment], TARGET_FORMAT)
}

/// The colour of the only pixel, on a device with just the program's features.
fn draw(program: Program, bind: impl FnOnce(&Gpu, &Layouts, &mut wgpu::RenderPass<'_>)) -> [u8; 4] {
    let gpu = Gpu::open(program.wgpu_features());
    let layouts = program.layout().wgpu_layouts(&gpu.device);
    let pipeline = pipeline(&gpu, &layouts, program.shaders);
    gpu.draw_column(1, |pass| {
        pass.set_pipeline(&pipeline);
        bind(&gpu, &layouts, pass);
        pass.draw(0..3, 0..1);
    })[0]
}

#[test]
fn the_fragment_shader_decides_the_interpolation() {
    // The corners have 0.2, 0.6 and 1, with weights of 2, 1 and 1. Their `w` is 1, 3 and 5.
    let [flat, linear, per_sample, smooth] = draw(interpolated::PROGRAM, |_, _, _| {});
    assert_eq!((flat, smooth), (51, 81));
    assert!(linear.abs_diff(128) <= 1 && per_sample == linear, "{linear}, {per_sample}");
}

#[test]
fn inputs_that_nothing_reads_need_not_fit() {
    assert_eq!(draw(idle::PROGRAM, |_, _, _| {}), [51; 4]);
}

#[test]
fn resources_that_are_only_declared_need_not_fit() {
    let color = draw(declared::PROGRAM, |gpu, layouts, pass| {
        let [dark, light] = &[102, 153].map(|red| gpu.texel(TextureFormat::R8Unorm, &[red]));
        let plain = &gpu.device.create_sampler(&Default::default());
        let given = gpu.buffer(BufferUsages::STORAGE, bytes_of(&0.2_f32));
        let tint = gpu.buffer(BufferUsages::UNIFORM, bytes_of(&[0.8_f32; 4]));
        let given = given.as_entire_buffer_binding();
        let tint = tint.as_entire_buffer_binding();
        let first = declared::WgpuSet0 { given, map: dark, map_sampler: plain };
        let second = declared::WgpuSet1 { unused: tint.clone(), maps: [dark, light], plain };
        let third = declared::WgpuSet2 { spare: [dark, dark], tint };
        pass.set_bind_group(0, &first.bind_group(&gpu.device, layouts), &[]);
        pass.set_bind_group(1, &second.bind_group(&gpu.device, layouts), &[]);
        pass.set_bind_group(2, &third.bind_group(&gpu.device, layouts), &[]);
    });
    assert_eq!(color, [51, 102, 153, 204]);
}

#[test]
fn a_compute_shader_of_the_same_stem_keeps_its_own_access() {
    let shaders = [particles::vert::SHADER, particles::frag::SHADER];
    let gpu = Gpu::idle(Features::empty());
    let layouts = PipelineLayout::new(&shaders).wgpu_layouts(&gpu.device);
    assert_eq!(gpu.checked(|| drop(pipeline(&gpu, &layouts, &shaders))), Ok(()));
}

#[test]
fn setting_each_stages_range_of_immediates_is_enough() {
    let bytes: [f32; 10] = [0.2, 0.0, 0.0, 0.0, 0.4, 0.0, 0.0, 0.0, 0.6, 0.8];
    for program in [pushed_all::PROGRAM, pushed_gap::PROGRAM, pushed_late::PROGRAM] {
        let color = draw(program, |_, _, pass| {
            for range in program.push_constant_ranges {
                let own = &bytes_of(&bytes)[range.offset as usize..][..range.size as usize];
                pass.set_immediates(range.offset, own);
            }
        });
        assert_eq!(color, [51, 102, 153, 204], "{}", program.name);
    }
}

#[test]
fn immediates_that_another_stage_leads_up_to_keep_their_offsets_without_decorations() {
    let module =
        ::naga::front::wgsl::parse_str(&wgsl_of(pushed_all::frag::WORDS).unwrap()).unwrap();
    let members = module.types.iter().flat_map(|(_, ty)| match &ty.inner {
        naga::TypeInner::Struct { members, .. } => members.as_slice(),
        _ => &[],
    });
    let named = members.filter(|it| matches!(it.name.as_deref(), Some("b" | "c")));
    assert_eq!(Vec::from_iter(named.map(|it| it.offset)), [16, 32]);
}

#[test]
fn wgpu_refuses_what_the_linker_does() {
    let flat = contested_frag::Variant { flat: true }.shader();
    let cases = [
        (compared_vert::SHADER, compared_frag::SHADER, "Texture class"),
        (sampler_vert::SHADER, sampler_frag::SHADER, "Comparison flag"),
        (buffer_vert::SHADER, buffer_frag::SHADER, "Storage class"),
        (image_vert::SHADER, image_frag::SHADER, "Texture class"),
        (crowded_vert::SHADER, crowded_frag::SHADER, "both a binding array and a uniform buffer"),
        (contested_vert::SHADER, flat, "interpolation"),
    ];
    let gpu = Gpu::idle(Features::TEXTURE_BINDING_ARRAY | Features::VERTEX_WRITABLE_STORAGE);
    let verdict = |shaders: &[Shader]| {
        let layout = PipelineLayout::new(shaders);
        gpu.checked(|| drop(pipeline(&gpu, &layout.wgpu_layouts(&gpu.device), shaders)))
    };
    for (vertex, fragment, cause) in cases {
        let error = verdict(&[vertex, fragment]).unwrap_err();
        assert!(error.contains(cause), "{}: {error}", vertex.path);
    }
    assert_eq!(verdict(&[contested_vert::SHADER, contested_frag::SHADER]), Ok(()));
}

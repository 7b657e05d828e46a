//! The features `ash`, `vulkano` and `wgpu`. What needs a device is compiled and not run.

use std::collections::HashMap;
use std::ffi::CStr;
use std::fmt::Debug;
use std::hash::Hash;

use ash::vk;
use shader_macros::ash::{Buffer, Feature, Image, Requirements, Specialization, Texture, VertexInput, Writes};
use shader_macros::wgpu::{Layouts, NeedsTargetWgpu};
use shader_macros::{BindingKind, PipelineLayout, Stage, Stages, VertexBuffer, VertexFormat};

use crate::shaders::{kinds_rgen as kinds, post::_2d_blur_comp as blur, scene, types_comp as types, web};

fn buffers<F: VertexFormat>(packed: F) -> [VertexBuffer<F>; 2] {
    let inputs = scene::vert::INPUTS;
    let own = VertexBuffer::of::<[u8; 16]>().per_instance().input(inputs.position, 0);
    [scene::vert::Vertex::buffer(), own.input_as(inputs.in_uv, 12_usize, packed)]
}

fn layout() -> PipelineLayout {
    let camera = scene::BINDINGS.camera;
    scene::PROGRAM.layout().dynamic(camera).visible_to(camera, Stages::COMPUTE)
}

#[test]
fn pipelines_with_ash() {
    implement!([Clone + Eq + Hash + Debug + Send + Sync]: PipelineLayout);
    implement!([Clone + Debug + Send + Sync]: VertexBuffer<vk::Format>, VertexInput, Specialization, Requirements);
    assert_eq!(PipelineLayout::new(scene::PROGRAM.shaders), scene::PROGRAM.layout());
    let module: vk::ShaderModuleCreateInfo<'static> = blur::SHADER.ash_module();
    assert_eq!(module.code_size, blur::SHADER.bytes().len());
    let stage: vk::PipelineShaderStageCreateInfo<'static> = blur::SHADER.ash_stage(vk::ShaderModule::null());
    assert_eq!(stage.stage, vk::ShaderStageFlags::from(Stage::Compute));

    let sets: Vec<Vec<vk::DescriptorSetLayoutBinding<'static>>> = layout().ash_sets();
    assert_eq!((sets.len(), layout().set_count()), (2, 2_u32));
    assert_eq!(sets[0][0].descriptor_type, vk::DescriptorType::UNIFORM_BUFFER_DYNAMIC);
    assert_eq!(sets[0][0].stage_flags, (Stages::VERTEX | Stages::FRAGMENT | Stages::COMPUTE).into());
    let sizes: Vec<vk::DescriptorPoolSize> = layout().ash_pool_sizes(2);
    assert_eq!(sizes.iter().map(|size| size.descriptor_count).sum::<u32>(), 10);
    let ranges: Vec<vk::PushConstantRange> = layout().ash_push_constant_ranges();
    assert_eq!(ranges[0].offset, vk::PushConstantRange::from(scene::vert::PUSH_CONSTANT_RANGE).offset);
    assert_eq!(vk::DescriptorType::from(BindingKind::Sampler), vk::DescriptorType::SAMPLER);
    assert_eq!(vk::Format::from(scene::vert::INPUTS.in_uv.format.unwrap()), vk::Format::R32G32_SFLOAT);

    let input = VertexInput::new(&buffers(vk::Format::R16G16_UNORM));
    assert_eq!((input.bindings[1].input_rate, input.attributes[5].offset), (vk::VertexInputRate::INSTANCE, 12));
    assert_eq!(input.info().vertex_attribute_description_count, 6);
    let constants: Specialization = blur::SpecConstants::DEFAULT.ash_specialization();
    assert_eq!(constants.info().map_entry_count, 3);
}

#[test]
fn descriptor_sets_with_ash() {
    implement!([Copy + Eq + Debug]: Buffer, Image, Texture);
    implement!([Copy + Debug]: scene::AshSet1, kinds::AshSet0<'static>);
    implement!([Debug]: Writes);
    let image = Image { view: vk::ImageView::null(), layout: vk::ImageLayout::GENERAL };
    let texture = Texture { view: image.view, layout: image.layout, sampler: vk::Sampler::null() };
    let material = scene::AshSet1 { albedo_map: texture, shadows: [texture; 2], below: image };
    let writes: Writes = material.writes(&layout(), vk::DescriptorSet::null());
    let list: Vec<vk::WriteDescriptorSet<'_>> = writes.list();
    assert_eq!((scene::AshSet1::SET, list.iter().map(|it| it.descriptor_count).sum()), (1_u32, 4_u32));

    let part = Buffer { buffer: vk::Buffer::null(), offset: 0, range: 16 };
    let every_kind = kinds::AshSet0 {
        plain: vk::Sampler::null(),
        volume: image,
        picture: image,
        table: vk::BufferView::null(),
        texels: vk::BufferView::null(),
        world: vk::AccelerationStructureKHR::null(),
        parts: &[part, vk::Buffer::null().into()],
        maps: &[image],
    };
    let counted = kinds::SHADER.layout().count(kinds::BINDINGS.maps, 100);
    assert_eq!(every_kind.writes(&counted, vk::DescriptorSet::null()).list().len(), 8);
}

#[test]
fn an_array_that_only_constants_index_needs_no_count() {
    use crate::shaders::heap_comp as heap;
    let wanted = heap::SHADER.layout();
    assert_eq!(wanted.ash_sets()[0][1].descriptor_count, 2);
    assert_eq!(wanted.vulkano_layout().set_layouts[0].bindings[&1].descriptor_count, 2);
    assert_eq!(wanted.count(heap::BINDINGS.maps, 8).ash_sets()[0][1].descriptor_count, 8);
    let texture = Texture { view: vk::ImageView::null(), layout: vk::ImageLayout::GENERAL, sampler: vk::Sampler::null() };
    let _ = heap::AshSet0 { result: vk::Buffer::null().into(), maps: [texture; 2] };
}

#[test]
fn requirements() {
    fields!(Requirements {
        api_version: u32, extensions: Vec<&'static CStr>, features: Vec<&'static [Feature]>,
        subgroup_operations: vk::SubgroupFeatureFlags,
    });
    implement!([Copy + PartialEq + Debug]: Feature);
    let _: unsafe fn(&Requirements, &ash::Instance, vk::PhysicalDevice) -> ash::prelude::VkResult<Vec<String>> =
        Requirements::missing;
    let needs = Requirements::new(&[kinds::SHADER, types::SHADER], vk::API_VERSION_1_0);
    assert_eq!(needs.api_version, vk::API_VERSION_1_2);
    assert!(needs.extensions.contains(&c"VK_KHR_ray_tracing_pipeline"));
    let names: Vec<(&'static str, &'static str)> =
        needs.features.iter().map(|choice| (choice[0].structure, choice[0].name)).collect();
    assert!(names.contains(&("PhysicalDeviceFeatures", "shader_float64")));
}

#[test]
fn with_vulkano() {
    use vulkano::pipeline::graphics::vertex_input::{Vertex, VertexInputState};
    use vulkano::pipeline::layout::PipelineDescriptorSetLayoutCreateInfo;
    use vulkano::shader::{ShaderModuleCreateInfo, ShaderStages, SpecializationConstant};
    implement!([vulkano::buffer::BufferContents]: scene::Camera, scene::vert::Vertex);
    let module: ShaderModuleCreateInfo<'static> = blur::SHADER.vulkano_module();
    assert_eq!(module.code, blur::WORDS);
    let wanted: PipelineDescriptorSetLayoutCreateInfo = layout().vulkano_layout();
    assert_eq!((wanted.set_layouts.len(), wanted.push_constant_ranges[0].size), (2, 12));
    assert_eq!(ShaderStages::from(Stages::VERTEX), ShaderStages::VERTEX);
    let state: VertexInputState = VertexBuffer::vulkano_state(&buffers(vulkano::format::Format::R16G16_UNORM));
    assert_eq!(state.bindings[&1].stride, 16);
    assert_eq!(scene::vert::Vertex::per_vertex().members["inUV"].offset, 12);
    assert_eq!(scene::vert::Vertex::per_instance().stride, scene::vert::Vertex::per_instance_with_divisor(2).stride);
    let constants: HashMap<u32, SpecializationConstant> = blur::SpecConstants::DEFAULT.vulkano_constants();
    assert_eq!(constants[&0], SpecializationConstant::I32(3));
    let _: SpecializationConstant = shader_macros::F16::from_f32(1.0).into();
}

fn bind_groups(device: &wgpu::Device, buffer: &wgpu::Buffer, view: &wgpu::TextureView, sampler: &wgpu::Sampler) {
    let layouts: Layouts = web::PROGRAM.layout().wgpu_layouts(device);
    let set = web::WgpuSet0 { tint: buffer.as_entire_buffer_binding(), albedo: view, albedo_sampler: sampler };
    let _: Vec<wgpu::BindGroupEntry<'_>> = set.entries();
    let _: wgpu::BindGroup = web::WgpuSet1 { pair: [view, view] }.bind_group(device, &layouts);
}

#[test]
fn with_wgpu() {
    fields!(Layouts { pipeline: wgpu::PipelineLayout, groups: Vec<Option<wgpu::BindGroupLayout>> });
    fields!(scene::WgpuSet1<'static> { albedo_map: &'static NeedsTargetWgpu });
    implement!([Clone + Debug]: Layouts, NeedsTargetWgpu, web::WgpuSet0<'static>);
    let module: wgpu::ShaderModuleDescriptor<'static> = web::frag::SHADER.wgpu_module();
    assert_eq!(module.label, Some("web.frag"));
    let wanted = web::PROGRAM.layout().unfilterable(web::BINDINGS.albedo);
    let entries: Vec<wgpu::BindGroupLayoutEntry> = wanted.wgpu_entries(web::WgpuSet0::SET);
    assert_eq!(web::BINDINGS.albedo_sampler.binding, 2);
    assert_eq!(entries[2].ty, wgpu::BindingType::Sampler(wgpu::SamplerBindingType::NonFiltering));
    assert_eq!(wanted.wgpu_immediate_size(), 16_u32);
    assert_eq!(buffers(wgpu::VertexFormat::Unorm16x2)[1].wgpu_layout().step_mode, wgpu::VertexStepMode::Instance);
    assert_eq!(web::frag::SpecConstants { opacity: 0.5 }.wgpu_constants(), [("3", 0.5_f64)]);
}

use std::panic::{UnwindSafe, catch_unwind};

use ash::{khr, vk};
use bytemuck::{bytes_of, cast_slice};
use offscreen::{Gpu, Graphics, Layout, Result, Scope};
use shader_macros::ash::{Buffer, Image, Requirements, VertexInput};
use shader_macros::{PipelineLayout, RuntimeArray, Shader, Stages, VertexBuffer};
use vk::BufferUsageFlags as Usage;

use crate::shaders::ash::{bands, heap_comp as heap, kinds_comp as kinds};
use crate::{BANDS, Band, CORNERS, TINT_OFFSET, TINTED, band_buffers, tints};

fn checked(gpu: &Gpu, work: impl FnOnce(&Scope<'_>) -> Result<()>) {
    let result = work(&Scope::new(gpu));
    assert_eq!(gpu.take_messages().expect("tests/run provides the validation layer"), [""; 0]);
    result.unwrap();
}

fn create(scope: &Scope<'_>, wanted: &PipelineLayout) -> Result<Layout> {
    scope.pipeline_layout(
        &wanted.ash_sets(),
        &wanted.ash_pool_sizes(1),
        &wanted.ash_push_constant_ranges(),
    )
}

fn stage(scope: &Scope<'_>, shader: Shader) -> Result<vk::PipelineShaderStageCreateInfo<'static>> {
    Ok(shader.ash_stage(scope.module(&shader.ash_module())?))
}

#[test]
fn instances_packed_formats_and_dynamic_offsets() {
    checked(&Gpu::open(&[], &mut []).unwrap(), |scope| {
        let wanted = bands::PROGRAM.layout().dynamic(bands::BINDINGS.tint);
        let Layout { handle, sets } = create(scope, &wanted)?;
        let tints = scope.buffer(Usage::UNIFORM_BUFFER, bytes_of(&tints()))?;
        let tint =
            Buffer { buffer: tints.handle, offset: 0, range: size_of::<bands::Tint>() as u64 };
        scope.update(&bands::AshSet0 { tint }.writes(&wanted, sets[0]).list());
        let buffers = [
            scope.buffer(Usage::VERTEX_BUFFER, cast_slice(&CORNERS))?,
            scope.buffer(Usage::VERTEX_BUFFER, cast_slice(&BANDS))?,
        ];
        let input = VertexInput::new(&band_buffers(vk::Format::R8G8B8A8_UNORM));
        let column = vk::Extent2D { width: 1, height: 2 };
        let pass = Graphics {
            stages: &[stage(scope, bands::vert::SHADER)?, stage(scope, bands::frag::SHADER)?],
            layout: &Layout { handle, sets: Vec::new() },
            vertex_input: input.info(),
            patch_size: None,
            target: scope.image(
                vk::Format::R8G8B8A8_UNORM,
                column,
                vk::ImageUsageFlags::COLOR_ATTACHMENT,
            )?,
        };
        scope.draw(&pass, |device, commands| unsafe {
            device.cmd_bind_descriptor_sets(
                commands,
                vk::PipelineBindPoint::GRAPHICS,
                handle,
                0,
                &sets,
                &[TINT_OFFSET],
            );
            device.cmd_bind_vertex_buffers(
                commands,
                0,
                &buffers.map(|buffer| buffer.handle),
                &[0, 0],
            );
            device.cmd_draw(commands, 3, 2, 0, 0);
        })?;
        assert_eq!(scope.read_image(&pass.target)?, [TINTED[1], TINTED[0]].concat());
        Ok(())
    });
}

fn red_texel(scope: &Scope<'_>, red: f32) -> Result<Image> {
    let image = scope.image(
        vk::Format::R32_SFLOAT,
        vk::Extent2D { width: 1, height: 1 },
        vk::ImageUsageFlags::SAMPLED,
    )?;
    scope.write_image(&image, bytes_of(&red))?;
    Ok(Image { view: image.view, layout: vk::ImageLayout::GENERAL })
}

fn table(scope: &Scope<'_>, values: &[f32]) -> Result<vk::BufferView> {
    let buffer = scope.buffer(Usage::UNIFORM_TEXEL_BUFFER, cast_slice(values))?.handle;
    let info = vk::BufferViewCreateInfo::default()
        .buffer(buffer)
        .format(vk::Format::R32_SFLOAT)
        .range(vk::WHOLE_SIZE);
    scope.own(
        unsafe { scope.gpu.device.create_buffer_view(&info, None) },
        ash::Device::destroy_buffer_view,
    )
}

/// An acceleration structure that is never built. That is enough for a descriptor that the shader
/// does not use.
fn structure(scope: &Scope<'_>) -> Result<vk::AccelerationStructureKHR> {
    let functions =
        khr::acceleration_structure::Device::new(&scope.gpu.instance, &scope.gpu.device);
    let buffer = scope.buffer(
        Usage::ACCELERATION_STRUCTURE_STORAGE_KHR | Usage::SHADER_DEVICE_ADDRESS,
        &[0; 1024],
    )?;
    let info = vk::AccelerationStructureCreateInfoKHR::default().buffer(buffer.handle).size(1024);
    let structure = unsafe { functions.create_acceleration_structure(&info, None)? };
    scope.defer(move || unsafe { functions.destroy_acceleration_structure(structure, None) });
    Ok(structure)
}

#[test]
fn arrays_of_every_sizing_and_every_kind_of_write() {
    let needs = Requirements::new(&[kinds::SHADER], vk::API_VERSION_1_3);
    let mut structures =
        vk::PhysicalDeviceAccelerationStructureFeaturesKHR::default().acceleration_structure(true);
    let gpu = Gpu::open(&needs.extensions, &mut [&mut structures]).unwrap();
    assert_eq!(unsafe { needs.missing(&gpu.instance, gpu.physical) }, Ok(Vec::new()));
    checked(&gpu, |scope| {
        let wanted =
            kinds::SHADER.layout().count(kinds::BINDINGS.parts, 2).count(kinds::BINDINGS.maps, 3);
        let layout = create(scope, &wanted)?;
        let part = |value: f32| {
            scope.buffer(Usage::UNIFORM_BUFFER, bytes_of(&kinds::Part { value: value.into() }))
        };
        let results = scope.buffer(Usage::STORAGE_BUFFER, &[0; 16])?;
        let first = kinds::AshSet0 {
            results: results.handle.into(),
            parts: &[part(9.0)?.handle.into(), part(1.0)?.handle.into()],
            table: table(scope, &[9.0, 2.0])?,
            world: structure(scope)?,
        };
        let maps = &[red_texel(scope, 9.0)?, red_texel(scope, 9.0)?, red_texel(scope, 3.0)?];
        let second = kinds::AshSet2 { samplers: [scope.sampler()?; 2], maps };
        scope.update(&first.writes(&wanted, layout.sets[0]).list());
        scope.update(&second.writes(&wanted, layout.sets[kinds::AshSet2::SET as usize]).list());
        let constants = kinds::SpecConstants { parts: 2 }.ash_specialization();
        let pipeline = scope.compute_pipeline(
            stage(scope, kinds::SHADER)?.specialization_info(&constants.info()),
            &layout,
        )?;
        scope.run(pipeline, &layout, |device, commands| unsafe {
            device.cmd_dispatch(commands, 1, 1, 1)
        })?;
        assert_eq!(
            kinds::Results::read(&results.read()).1.collect::<Vec<_>>(),
            [1.0, 2.0, 3.0, 4.0]
        );
        Ok(())
    });
}

#[test]
fn an_unsized_array_with_constant_indices_needs_no_count() {
    checked(&Gpu::open(&[], &mut []).unwrap(), |scope| {
        let wanted = heap::SHADER.layout();
        let layout = create(scope, &wanted)?;
        let result = scope.buffer(Usage::STORAGE_BUFFER, &[0; 4])?;
        let maps = [red_texel(scope, 9.0)?, red_texel(scope, 3.0)?];
        let set = heap::AshSet0 { result: result.handle.into(), plain: scope.sampler()?, maps };
        scope.update(&set.writes(&wanted, layout.sets[0]).list());
        let pipeline = scope.compute_pipeline(stage(scope, heap::SHADER)?, &layout)?;
        scope.run(pipeline, &layout, |device, commands| unsafe {
            device.cmd_dispatch(commands, 1, 1, 1)
        })?;
        assert_eq!(result.read(), 3.0_f32.to_ne_bytes());
        Ok(())
    });
}

#[test]
fn a_layout_of_loose_shaders_is_that_of_their_program() {
    let paint = crate::shaders::vulkano::paint::PROGRAM;
    assert_eq!(PipelineLayout::new(paint.shaders), paint.layout());
    let wider = bands::PROGRAM.layout().visible_to(bands::BINDINGS.tint, Stages::FRAGMENT);
    assert_eq!(
        wider.ash_sets()[0][0].stage_flags,
        vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT
    );
    assert_eq!(wider.ash_pool_sizes(5)[0].descriptor_count, 5);
}

pub fn assert_panics<T>(expected: &str, mistake: impl FnOnce() -> T + UnwindSafe) {
    let message = *catch_unwind(mistake).err().expect(expected).downcast::<String>().unwrap();
    assert!(message.contains(expected), "{message}");
}

#[test]
fn a_wrong_override_names_its_resource() {
    let layout = || kinds::SHADER.layout();
    let at = kinds::BINDINGS;
    assert_panics("`maps` is a run-time array", || layout().ash_sets());
    assert_panics("`samplers` needs a count of at least 2", || layout().count(at.samplers, 1));
    assert_panics("`table` is not an array", || layout().count(at.table, 2));
    assert_panics("`table` is not a uniform or storage buffer", || layout().dynamic(at.table));
    assert_panics("`maps` (set 2, binding 1) is not in", || {
        bands::PROGRAM.layout().count(at.maps, 1)
    });
    assert_panics("`tint` and `results` share a binding", || {
        PipelineLayout::new(&[bands::vert::SHADER, kinds::SHADER])
    });
    assert_panics("`paint` would end at byte 32", || {
        VertexBuffer::<vk::Format>::of::<Band>().input(bands::vert::INPUTS.paint, 16)
    });
    let maps = &[Image { view: vk::ImageView::null(), layout: vk::ImageLayout::GENERAL }; 2];
    let set = kinds::AshSet2 { samplers: [vk::Sampler::null(); 2], maps };
    assert_panics("`maps` is given 2", || {
        set.writes(&layout().count(at.maps, 1), vk::DescriptorSet::null())
    });
}

/// vulkano has the size of each format from vk.xml.
#[test]
fn columns_are_as_far_apart_as_their_format_is_long() {
    for format in (1..=vk::Format::E5B9G9R9_UFLOAT_PACK32.as_raw()).map(vk::Format::from_raw) {
        let input = VertexInput::new(&[VertexBuffer::of::<[u8; 64]>().input_as(
            bands::vert::INPUTS.turn,
            0,
            format,
        )]);
        let size = vulkano::format::Format::try_from(format).unwrap().block_size();
        assert_eq!(u64::from(input.attributes[1].offset), size, "{format:?}");
    }
}

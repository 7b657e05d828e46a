//! Draws cards whose textures lie in one heap: `bindless [FILE]`.
//!
//! A compute and a graphics pipeline share one layout, and reach their buffers by device address.
//! The device has only the features that the shaders, the layout and `offscreen` need.

use std::fs::File;

use ash::{Device, vk};
use offscreen::{Gpu, Graphics, Layout, Result, Scope};
use shader_macros::ash::{Image, Push, Requirements};
use shader_macros::bytemuck::{Pod, Zeroable, bytes_of};
use shader_macros::{DeviceAddress, PipelineLayout, Shader};

use shaders::cards::{self, BINDINGS};
use shaders::deal_comp as deal;

shader_macros::include_shader!(mod shaders = "bindless");

const SIZE: vk::Extent2D = vk::Extent2D { width: 640, height: 320 };
const CARDS: u32 = deal::COLUMNS * deal::ROWS;

fn main() -> Result<()> {
    use vk::DescriptorBindingFlags as Flags;
    let shaders = [deal::SHADER, cards::vert::SHADER, cards::frag::SHADER];
    let wanted = PipelineLayout::new(&shaders).count(BINDINGS.heap, 4096).ash_binding_flags(
        BINDINGS.heap,
        Flags::PARTIALLY_BOUND | Flags::UPDATE_AFTER_BIND | Flags::VARIABLE_DESCRIPTOR_COUNT,
    );
    let needs = Requirements::new(&shaders, vk::API_VERSION_1_3).with_layout(&wanted);
    let gpu = open(&needs).map_err(|error| format!("no device for {needs:?}: {error}"))?;

    let pixels = draw(&Scope::new(&gpu), &wanted);
    if let Some(messages) = gpu.take_messages() {
        println!("Messages from the validation layer: {}", messages.len());
        messages.iter().for_each(|message| eprintln!("{message}"));
    }
    let pixels = pixels?;
    let path = std::env::args_os().nth(1).unwrap_or("bindless.png".into());
    let mut encoder = png::Encoder::new(File::create(&path)?, SIZE.width, SIZE.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header()?.write_image_data(&pixels)?;
    println!("Wrote {}, drawn by {}", path.display(), gpu.name());
    Ok(())
}

fn open(needs: &Requirements) -> Result<Gpu> {
    Gpu::open_with(needs.api_version, &[], |instance, physical, info| unsafe {
        // What the application itself uses.
        let mut own = vk::PhysicalDeviceVulkan13Features::default()
            .dynamic_rendering(true)
            .synchronization2(true);
        let complete = needs.device_info(info.push_next(&mut own));
        instance.create_device(physical, &complete.info(), None)
    })
}

fn create_layout(scope: &Scope<'_>, wanted: &PipelineLayout) -> Result<Layout> {
    let device = &scope.gpu.device;
    let pool = unsafe { device.create_descriptor_pool(&wanted.ash_pool(1).info(), None) };
    let pool = scope.own(pool, Device::destroy_descriptor_pool)?;
    let mut set_layouts = Vec::new();
    let mut sets = Vec::new();
    for set in wanted.ash_set_layouts() {
        let created = unsafe { device.create_descriptor_set_layout(&set.info(), None) };
        let handle = scope.own(created, Device::destroy_descriptor_set_layout)?;
        sets.extend(unsafe {
            device.allocate_descriptor_sets(&set.allocation(pool, handle).info())?
        });
        set_layouts.push(handle);
    }
    Ok(Layout { handle: scope.layout_of(&set_layouts, &wanted.ash_push_constant_ranges())?, sets })
}

/// The picture's pixels, as RGBA bytes.
fn draw(scope: &Scope<'_>, wanted: &PipelineLayout) -> Result<Vec<u8>> {
    let layout = create_layout(scope, wanted)?;
    let set = layout.sets[BINDINGS.heap.set as usize];
    let push = |commands, offset, bytes: &[u8]| {
        for part in wanted.ash_pushes(offset, bytes) {
            let Push { stages, offset, bytes, .. } = part;
            let device = &scope.gpu.device;
            unsafe { device.cmd_push_constants(commands, layout.handle, stages, offset, bytes) };
        }
    };
    let stage =
        |shader: Shader| scope.module(&shader.ash_module()).map(|module| shader.ash_stage(module));

    // Most of the heap stays empty.
    let slots = std::array::from_fn(|card| 5 + 127 * card as u32);
    let deck = upload(scope, &deal::Slots { slots })?;
    let table = upload(scope, &deal::Cards::zeroed())?;
    let dealing = scope.compute_pipeline(stage(deal::SHADER)?, &layout)?;
    scope.run(dealing, &layout, |device, commands| {
        let deal = deal::Deal { table, deck, turns: [0.11, 0.26] };
        push(commands, deal::PUSH_CONSTANT_RANGE.offset, bytes_of(&deal));
        unsafe { device.cmd_dispatch(commands, 1, 1, 1) };
    })?;

    scope.update(&wanted.ash_write(set, BINDINGS.filtering, scope.sampler()?).list());
    let faces = (0..CARDS).map(|card| face(scope, card)).collect::<Result<Vec<_>>>()?;
    let pass = Graphics {
        stages: &[stage(cards::vert::SHADER)?, stage(cards::frag::SHADER)?],
        layout: &layout,
        vertex_input: Default::default(),
        patch_size: None,
        target: scope.image(
            vk::Format::R8G8B8A8_UNORM,
            SIZE,
            vk::ImageUsageFlags::COLOR_ATTACHMENT,
        )?,
    };
    scope.draw(&pass, |device, commands| {
        let half_size = [56.0 / SIZE.width as f32, 56.0 / SIZE.height as f32];
        let view = cards::View { table, half_size };
        let border = cards::Border { border_color: [0.1, 0.1, 0.2, 1.0] };
        push(commands, cards::vert::PUSH_CONSTANT_RANGE.offset, bytes_of(&view));
        push(commands, cards::frag::PUSH_CONSTANT_RANGE.offset, bytes_of(&border));
        unsafe { device.cmd_draw(commands, 6, CARDS, 0, 0) };
        // The set is bound already, and the heap can be filled until the commands are submitted.
        for (slot, face) in slots.into_iter().zip(faces) {
            scope.update(&wanted.ash_write_at(set, BINDINGS.heap, slot, face).list());
        }
    })?;
    scope.read_image(&pass.target)
}

/// Puts a block into a buffer of its own.
fn upload<T: Pod>(scope: &Scope<'_>, block: &T) -> Result<DeviceAddress<T>> {
    let buffer = scope.buffer(vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS, bytes_of(block))?;
    let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.handle);
    Ok(DeviceAddress::new(unsafe { scope.gpu.device.get_buffer_device_address(&info) }))
}

/// A white ring on a colour that grows redder to the right and greener downwards.
fn face(scope: &Scope<'_>, card: u32) -> Result<Image> {
    const SIDE: u32 = 64;
    let red = 30 + 32 * (card % deal::COLUMNS);
    let green = 40 + 60 * (card / deal::COLUMNS);
    let texel = |index: u32| {
        let radius = f32::hypot((index % SIDE) as f32 - 31.5, (index / SIDE) as f32 - 31.5);
        if (12.0..18.0).contains(&radius) { [255; 4] } else { [red as u8, green as u8, 150, 255] }
    };
    let square = vk::Extent2D { width: SIDE, height: SIDE };
    let image = scope.image(vk::Format::R8G8B8A8_UNORM, square, vk::ImageUsageFlags::SAMPLED)?;
    scope.write_image(&image, &(0..SIDE * SIDE).flat_map(texel).collect::<Vec<_>>())?;
    Ok(Image { view: image.view, layout: vk::ImageLayout::GENERAL })
}

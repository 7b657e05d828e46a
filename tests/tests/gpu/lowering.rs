//! What specialization constants, buffer references and arrays of images compute on a device.

use ash::vk;
use shader_build::{Compiled, Options, Target};
use shader_tests::by_hand::ByHand;
use shader_tests::vulkan::{Buffer, Dispatch, Vulkan};

fn compile(text: &str) -> Compiled {
    let source = format!("#version 460\n{text}");
    let options = Options::new().target(Target::Vulkan1_2);
    shader_build::compile("a.comp", &source, &options, |_| Err("no includes".into())).unwrap()
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn the_default_of_a_specialized_remainder_is_what_the_device_computes() {
    let vulkan = Vulkan::open();
    for (a, b, remainder) in [(2, -3, -1), (-2, 3, 1), (-5, -3, -2), (5, 3, 2), (-6, 3, 0)] {
        let shader = compile(&format!(
            "layout(constant_id = 0) const int A = {a};
            layout(constant_id = 1) const int B = {b};
            layout(binding = 0) buffer Data {{ int values[A % B + 3]; int after; }};
            void main() {{ values[0] = A % B; }}"
        ));
        let buffers = vulkan.compute(Dispatch::of(&shader.words), &[Buffer::storage(0, &[0; 32])]);
        let after = &shader.reflection.structs[0].members[1];
        assert_eq!(buffers[0].values::<i32>()[0], remainder);
        assert_eq!(after.offset as i32, 4 * (remainder + 3));
    }
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn a_constant_vector_follows_its_float_specialization_constants() {
    let shader = compile(
        "layout(constant_id = 0) const float R = 1.0;
        layout(constant_id = 1) const float G = 0.5;
        const vec3 TINT = vec3(R, G, 0);
        const vec4 WHOLE = vec4(vec2(G), TINT.yx);
        layout(binding = 0) buffer Data { vec4 tint, whole; };
        void main() { tint.rgb = TINT; whole = WHOLE; }",
    );
    let spec_constants = &[(1, &8_f32.to_ne_bytes()[..])];
    let dispatch = Dispatch { spec_constants, ..Dispatch::of(&shader.words) };
    let buffers = Vulkan::open().compute(dispatch, &[Buffer::storage(0, &[0; 32])]);
    assert_eq!(buffers[0].values::<f32>(), [1.0, 8.0, 0.0, 0.0, 8.0, 8.0, 8.0, 1.0]);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn a_write_through_a_readonly_reference_is_stored_and_seen() {
    let shader = compile(
        "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) readonly buffer Counts { uint at[]; };
        layout(binding = 0) buffer Data { Counts given; uint before, after; };
        void main() { Counts held = given;
            before = held.at[1]; held.at[1] = 7; after = held.at[1]; }",
    );
    let vulkan = Vulkan::open();
    let found = vulkan.scoped(|scope| {
        let usage = vk::BufferUsageFlags::SHADER_DEVICE_ADDRESS;
        let counts = scope.buffer(usage, bytemuck::cast_slice(&[1_u32, 2]))?;
        let info = vk::BufferDeviceAddressInfo::default().buffer(counts.handle);
        let address = unsafe { scope.gpu.device.get_buffer_device_address(&info) };
        let data = Buffer::storage(0, bytemuck::cast_slice(&[address, 0]));
        let data = vulkan.compute(Dispatch::of(&shader.words), &[data]).remove(0);
        Ok([&data.bytes[8..], &counts.read()].concat())
    });
    assert_eq!(bytemuck::pod_collect_to_vec::<u8, u32>(&found.unwrap()), [2, 7, 1, 7]);
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn one_function_reads_each_image_that_it_is_given() {
    let shader = compile(
        "layout(binding = 0) buffer Data { int widths[3]; };
        layout(binding = 1) uniform sampler2D maps[3];
        int width(sampler2D map) { return textureSize(map, 0).x; }
        int both(sampler2D a, sampler2D b) { return 10 * width(a) + width(b); }
        void main() { widths = int[](width(maps[2]), both(maps[0], maps[1]),
            both(maps[2], maps[0])); }",
    );
    let found = Vulkan::open().scoped(|scope| {
        let kinds = [
            (vk::DescriptorType::STORAGE_BUFFER, 1),
            (vk::DescriptorType::COMBINED_IMAGE_SAMPLER, 3),
        ];
        let sizes =
            kinds.map(|(ty, descriptor_count)| vk::DescriptorPoolSize { ty, descriptor_count });
        let bindings = (0..).zip(kinds).map(|(binding, (kind, count))| {
            let slot = vk::DescriptorSetLayoutBinding::default().binding(binding);
            slot.descriptor_type(kind)
                .descriptor_count(count)
                .stage_flags(vk::ShaderStageFlags::ALL)
        });
        let layout = scope.pipeline_layout(&[bindings.collect()], &sizes, &[])?;
        let data = scope.buffer(vk::BufferUsageFlags::STORAGE_BUFFER, &[0; 12])?;
        let buffers = [vk::DescriptorBufferInfo::default().buffer(data.handle).range(12)];
        let mut images = Vec::new();
        for width in 1..=3 {
            let size = vk::Extent2D { width, height: 1 };
            let image =
                scope.image(vk::Format::R8G8B8A8_UNORM, size, vk::ImageUsageFlags::SAMPLED)?;
            let info = vk::DescriptorImageInfo::default().image_layout(vk::ImageLayout::GENERAL);
            images.push(info.image_view(image.view).sampler(scope.sampler()?));
        }
        let write = vk::WriteDescriptorSet::default().dst_set(layout.sets[0]);
        scope.update(&[
            write.descriptor_type(kinds[0].0).buffer_info(&buffers),
            write.dst_binding(1).descriptor_type(kinds[1].0).image_info(&images),
        ]);
        let stage = scope.stage(vk::ShaderStageFlags::COMPUTE, &shader.words)?;
        scope.run(scope.compute_pipeline(stage, &layout)?, &layout, |device, commands| unsafe {
            device.cmd_dispatch(commands, 1, 1, 1);
        })?;
        Ok(bytemuck::pod_collect_to_vec::<u8, i32>(&data.read()))
    });
    assert_eq!(found.unwrap(), [3, 12, 31]);
}

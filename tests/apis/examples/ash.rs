//! Runs a compute shader with ash. `offscreen` has the plumbing that does not depend on the shader.

use ash::vk;
use offscreen::{Gpu, Result, Scope};
use shader_macros::RuntimeArray;
use shader_macros::ash::Requirements;
use shader_macros::bytemuck::bytes_of;

shader_macros::include_shader!(mod scale = "ash/scale.comp");

fn main() -> Result<()> {
    let needs = Requirements::new(&[scale::SHADER], vk::API_VERSION_1_3);
    assert_eq!(needs.features[0][0].name, "shader_float64");
    let gpu = Gpu::open(&needs.extensions, &mut [])?;
    let missing = unsafe { needs.missing(&gpu.instance, gpu.physical)? };
    assert!(missing.is_empty(), "the device lacks {missing:?}");
    let scope = Scope::new(&gpu);

    let wanted = scale::SHADER.layout();
    let layout = scope.pipeline_layout(
        &wanted.ash_sets(),
        &wanted.ash_pool_sizes(1),
        &wanted.ash_push_constant_ranges(),
    )?;
    let constants = scale::SpecConstants { negate: true }.ash_specialization();
    let stage = scale::SHADER.ash_stage(scope.module(&scale::SHADER.ash_module())?);
    let pipeline = scope.compute_pipeline(stage.specialization_info(&constants.info()), &layout)?;

    let factor = scope.buffer(
        vk::BufferUsageFlags::UNIFORM_BUFFER,
        bytes_of(&scale::Scale { factor: 10.0.into() }),
    )?;
    let numbers: Vec<u8> = scale::Numbers {}.to_bytes(&[1.0, 2.0, 3.0, 4.0]);
    let numbers = scope.buffer(vk::BufferUsageFlags::STORAGE_BUFFER, &numbers)?;
    let resources = scale::AshSet0 { scale: factor.handle.into(), numbers: numbers.handle.into() };
    scope.update(&resources.writes(&wanted, layout.sets[0]).list());

    let range = scale::PUSH_CONSTANT_RANGE;
    let push = scale::Push { bias: 0.5 };
    scope.run(pipeline, &layout, |device, commands| unsafe {
        device.cmd_push_constants(
            commands,
            layout.handle,
            range.stages.into(),
            range.offset,
            bytes_of(&push),
        );
        device.cmd_dispatch(commands, 1, 1, 1);
    })?;

    let results: Vec<f32> = scale::Numbers::read(&numbers.read()).1.collect();
    assert_eq!(results, [-10.5, -20.5, -30.5, -40.5]);
    assert_eq!(gpu.take_messages().unwrap_or_default(), [""; 0], "the validation layer objects");
    println!("ash computed {results:?}");
    Ok(())
}

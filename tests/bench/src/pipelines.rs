//! Rows about what a driver makes of the optimiser's output: the time to build a pipeline from it,
//! and to run that.

use std::env;
use std::time::Instant;

use ash::vk;
use offscreen::{Gpu, Scope};
use shader_build::SourceFiles;
use worker::Job;

use crate::measure::best;
use crate::report::{Unit, share};
use crate::setup::{Set, bench};
use crate::shaderc::Shaderc;

/// The side of the picture that `march.comp` draws, in workgroups and in pixels.
const GROUPS: u32 = 64;
const PIXELS: usize = 8 * GROUPS as usize;

pub fn pipelines(_: &Set) {
    // SAFETY: the benchmark has one thread until the driver starts its own.
    unsafe {
        env::set_var("MESA_SHADER_CACHE_DISABLE", "true");
        env::set_var("VK_LOADER_LAYERS_DISABLE", "~all~");
    }
    let gpu = Gpu::open(&[], &mut []).unwrap();
    let job = Job::read(bench().join("march.comp").to_str().unwrap()).optimised();
    let modules =
        [job.compile(&SourceFiles::new()), Shaderc::load().compile(&job)].map(Result::unwrap);
    let [our_build, our_run, their_build, their_run] = best(|| {
        let times = modules.each_ref().map(|words| build_and_run(&gpu, words).unwrap());
        times.as_flattened().try_into().unwrap()
    });
    let what = |step: &str| format!("{step} on {}, against shaderc's `Performance`", gpu.name());
    share(&what("Building a pipeline"), Unit::Seconds, [our_build, their_build]);
    share(&what("Running it"), Unit::Seconds, [our_run, their_run]);
}

/// The seconds of each. Building includes one workgroup, since lavapipe compiles at the first use.
fn build_and_run(gpu: &Gpu, words: &[u32]) -> offscreen::Result<[f64; 2]> {
    let scope = Scope::new(gpu);
    let kind = vk::DescriptorType::STORAGE_BUFFER;
    let compute = vk::ShaderStageFlags::COMPUTE;
    let binding = vk::DescriptorSetLayoutBinding::default()
        .descriptor_type(kind)
        .descriptor_count(1)
        .stage_flags(compute);
    let pool = vk::DescriptorPoolSize { ty: kind, descriptor_count: 1 };
    let layout = scope.pipeline_layout(&[vec![binding]], &[pool], &[])?;
    let picture =
        scope.buffer(vk::BufferUsageFlags::STORAGE_BUFFER, &vec![0; 4 * PIXELS * PIXELS])?;
    let whole = [vk::DescriptorBufferInfo::default().buffer(picture.handle).range(vk::WHOLE_SIZE)];
    let write = vk::WriteDescriptorSet::default().dst_set(layout.sets[0]).descriptor_type(kind);
    scope.update(&[write.buffer_info(&whole)]);

    let start = Instant::now();
    let module = scope.module(&vk::ShaderModuleCreateInfo::default().code(words))?;
    let stage =
        vk::PipelineShaderStageCreateInfo::default().stage(compute).module(module).name(c"main");
    let pipeline = scope.compute_pipeline(stage, &layout)?;
    let dispatch = |side| {
        scope.run(pipeline, &layout, |device, commands| unsafe {
            device.cmd_dispatch(commands, side, side, 1)
        })
    };
    dispatch(1)?;
    let built = start.elapsed();
    dispatch(GROUPS)?;
    let ran = start.elapsed() - built;
    assert!(picture.read().chunks(4).all(|pixel| pixel[3] == u8::MAX), "a pixel was not drawn");
    Ok([built, ran].map(|time| time.as_secs_f64()))
}

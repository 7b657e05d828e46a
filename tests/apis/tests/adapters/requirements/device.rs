//! A device that enables nothing but what some `Requirements` list, and what the validation layer
//! says of shaders on it.

use std::sync::LazyLock;

use ash::{Device, vk};
use offscreen::{Gpu, Result, Scope};
use shader_macros::ash::Requirements;
use shader_macros::{PipelineLayout, Shader, Stage};

/// The names of what the driver lacks.
pub fn lacking(needs: &Requirements) -> Vec<String> {
    static PROBE: LazyLock<Gpu> = LazyLock::new(|| Gpu::open(&[], &mut []).unwrap());
    unsafe { needs.missing(&PROBE.instance, PROBE.physical) }.unwrap()
}

/// As much of the requirements as the driver has.
pub fn offered(needs: &Requirements) -> Requirements {
    let nothing = Requirements::new(&[], needs.api_version);
    let has = |extensions, features| {
        let mut one = nothing.clone();
        one.extensions = extensions;
        one.features = features;
        lacking(&one).is_empty()
    };
    let mut offered = needs.clone();
    offered.extensions.retain(|name| has(vec![name], Vec::new()));
    offered.features.retain(|choice| has(Vec::new(), vec![choice]));
    offered
}

fn open(needs: &Requirements) -> Gpu {
    let opened = Gpu::open_with(needs.api_version, &[], |instance, physical, info| unsafe {
        instance.create_device(physical, &needs.device_info(info).info(), None)
    });
    opened.unwrap_or_else(|error| panic!("no device for {needs:?}: {error}"))
}

/// What the layer says of some work on a device that has only what `needs` lists.
pub fn complaints(needs: &Requirements, work: impl FnOnce(&Scope<'_>) -> Result<()>) -> String {
    let gpu = open(needs);
    let result = work(&Scope::new(&gpu));
    let messages = gpu.take_messages().expect("tests/run provides the validation layer");
    assert!(result.is_ok() || !messages.is_empty(), "the driver refuses: {result:?}");
    messages.join("\n")
}

/// Makes a pipeline of each compute shader, and one of the graphics stages together. For a
/// ray-tracing stage it makes only the module.
pub fn create_pipelines(scope: &Scope<'_>, shaders: &[Shader]) -> Result<()> {
    let layout = pipeline_layout(scope, &PipelineLayout::new(shaders))?;
    let mut graphics = Vec::new();
    for shader in shaders {
        let stage = shader.ash_stage(scope.module(&shader.ash_module())?);
        if shader.stage == Stage::Compute {
            scope
                .compute_pipeline(stage, &offscreen::Layout { handle: layout, sets: Vec::new() })?;
        } else if stage.stage.as_raw() < vk::ShaderStageFlags::RAYGEN_KHR.as_raw() {
            graphics.push(stage);
        }
    }
    if graphics.is_empty() { Ok(()) } else { graphics_pipeline(scope, &graphics, layout) }
}

fn pipeline_layout(scope: &Scope<'_>, wanted: &PipelineLayout) -> Result<vk::PipelineLayout> {
    let sets: Result<Vec<_>> = wanted.ash_sets().iter().map(|set| scope.set_layout(set)).collect();
    scope.layout_of(&sets?, &wanted.ash_push_constant_ranges())
}

/// It draws into a pass with no attachments, which every version has without a feature.
fn graphics_pipeline(
    scope: &Scope<'_>,
    stages: &[vk::PipelineShaderStageCreateInfo<'_>],
    layout: vk::PipelineLayout,
) -> Result<()> {
    let device = &scope.gpu.device;
    let subpasses = [vk::SubpassDescription::default()];
    let pass = vk::RenderPassCreateInfo::default().subpasses(&subpasses);
    let pass = unsafe { device.create_render_pass(&pass, None) };
    let no_inputs = vk::PipelineVertexInputStateCreateInfo::default();
    let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let one_viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let set_later = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let filled = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let one_sample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::TYPE_1);
    let info = vk::GraphicsPipelineCreateInfo::default()
        .stages(stages)
        .layout(layout)
        .render_pass(scope.own(pass, Device::destroy_render_pass)?)
        .vertex_input_state(&no_inputs)
        .input_assembly_state(&triangles)
        .viewport_state(&one_viewport)
        .dynamic_state(&set_later)
        .rasterization_state(&filled)
        .multisample_state(&one_sample);
    let created = unsafe { device.create_graphics_pipelines(Default::default(), &[info], None) };
    scope.own_pipeline(vk::PipelineBindPoint::GRAPHICS, created).map(drop)
}

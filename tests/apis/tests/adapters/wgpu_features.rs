//! `wgpu_features` is enough, and has nothing to spare. wgpu's own validation is the judge, on a
//! device that runs nothing and so can have any feature. The driver then takes what it has.

use shader_apis::wgpu_plumbing::{Gpu, adapter};
use shader_macros::{Shader, Sizing, Stage, Stages};
use wgpu::Features;

use crate::shaders::wgpu::features::{
    corner_vert as corner, pixel_frag as pixel, work_comp as work,
};
use crate::with_wgpu::compute_pipeline;

const ARRAY: &str = "TEXTURE_BINDING_ARRAY";
const ANY_INDEX: &str =
    "TEXTURE_BINDING_ARRAY SAMPLED_TEXTURE_AND_STORAGE_BUFFER_ARRAY_NON_UNIFORM_INDEXING";

/// Makes the layout and the module, and the pipeline if it needs no other shader.
fn load(gpu: &Gpu, shader: Shader) -> Result<(), String> {
    let open_arrays = shader.bindings.iter().filter(|it| it.sizing == Sizing::Runtime);
    let layout = open_arrays.fold(shader.layout(), |layout, &array| layout.count(array, 4));
    gpu.checked(|| {
        let layouts = layout.wgpu_layouts(&gpu.device);
        let module = &gpu.device.create_shader_module(shader.wgpu_module());
        match shader.stage {
            Stage::Compute => drop(compute_pipeline(gpu, shader, &layouts, &[])),
            Stage::Vertex => vertex_pipeline(gpu, shader, module, &layouts.pipeline),
            _ => {}
        }
    })
}

fn vertex_pipeline(
    gpu: &Gpu,
    shader: Shader,
    module: &wgpu::ShaderModule,
    layout: &wgpu::PipelineLayout,
) {
    let buffer = shader_macros::VertexBuffer::of::<f64>();
    let buffer = shader.inputs.iter().fold(buffer, |buffer, &input| buffer.input(input, 0));
    let _ = gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: Some(layout),
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[Some(buffer.wgpu_layout())],
        },
        fragment: None,
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: wgpu::TextureFormat::Depth16Unorm,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
}

/// Each shader must need exactly the features that are named, with spaces between them.
fn assert_needs(cases: impl Iterator<Item = (Shader, &'static str)>) {
    let driver = adapter(wgpu::InstanceFlags::default());
    for (index, (shader, names)) in cases.enumerate() {
        let case = format!("case {index} of {}", shader.path);
        let features = shader.wgpu_features();
        let named = names.split_whitespace().map(|name| Features::from_name(name).unwrap());
        assert_eq!(features, named.fold(Features::empty(), Features::union), "{case}");
        // The idle device has no formats beyond WebGPU's, so only the driver can show this one.
        if !features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
            assert_eq!(load(&Gpu::idle(features), shader), Ok(()), "{case}");
        }
        for feature in features.iter() {
            // wgpu lets the feature for vertex shaders stand for the one that it builds on.
            if feature != Features::SUBGROUP || !features.contains(Features::SUBGROUP_VERTEX) {
                let fewer = Gpu::idle(features - feature);
                assert!(load(&fewer, shader).is_err(), "{case} does without {feature:?}");
            }
        }
        match features - driver.features() {
            lacking if lacking.is_empty() => {
                assert_eq!(load(&Gpu::on(&driver, features), shader), Ok(()), "{case}");
            }
            lacking => println!("{case}: the driver lacks {lacking}"),
        }
    }
}

#[test]
fn compute_shaders() {
    use work::Case;
    let needs = |case| match case {
        Case::Nothing | Case::WrittenImage => "",
        Case::Pushed | Case::UnusedPushed => "IMMEDIATES",
        Case::Double => "SHADER_F64",
        Case::Half => "SHADER_F16",
        Case::Long => "SHADER_INT64",
        Case::LongAtomic => "SHADER_INT64 SHADER_INT64_ATOMIC_ALL_OPS",
        Case::FloatAtomic => "SHADER_FLOAT32_ATOMIC",
        Case::UnusedArray | Case::UniformIndex | Case::SpecializedIndex | Case::RuntimeArray => {
            ARRAY
        }
        Case::WritableIndex | Case::LocalIndex | Case::MarkedIndex => ANY_INDEX,
        Case::ChangedImage => "TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES",
        Case::NormalizedImage => "TEXTURE_FORMAT_16BIT_NORM",
        Case::Coherent => "MEMORY_DECORATION_COHERENT",
        Case::Volatile => "MEMORY_DECORATION_COHERENT MEMORY_DECORATION_VOLATILE",
        Case::Subgroup | Case::SubgroupSize => "SUBGROUP",
        Case::Print => "DEBUG_PRINTF",
    };
    assert_needs(work::Variant::all().map(|it| (it.shader(), needs(it.case))));
}

#[test]
fn vertex_shaders() {
    use corner::Case;
    let needs = |case| match case {
        Case::Nothing => "",
        Case::Store => "VERTEX_WRITABLE_STORAGE",
        Case::Clip => "CLIP_DISTANCES",
        Case::View => "MULTIVIEW",
        Case::Subgroup => "SUBGROUP SUBGROUP_VERTEX",
        Case::DoubleInput => "SHADER_F64 VERTEX_ATTRIBUTE_64BIT",
    };
    assert_needs(corner::Variant::all().map(|it| (it.shader(), needs(it.case))));
}

#[test]
fn fragment_shaders() {
    use pixel::Case;
    let needs = |case| match case {
        Case::Nothing => "",
        Case::Primitive => "PRIMITIVE_INDEX",
        Case::Barycentric => "SHADER_BARYCENTRICS",
        Case::PerVertex => "SHADER_PER_VERTEX",
        Case::Early => "SHADER_EARLY_DEPTH_TEST",
        Case::TwoSources => "DUAL_SOURCE_BLENDING",
    };
    assert_needs(pixel::Variant::all().map(|it| (it.shader(), needs(it.case))));
}

#[test]
fn an_override_adds_to_the_layouts_features() {
    let layout = work::SHADER.layout().visible_to(work::BINDINGS.data, Stages::VERTEX);
    assert_eq!(layout.wgpu_features(), Features::VERTEX_WRITABLE_STORAGE);
}

#[test]
#[should_panic = "compile it with `target = \"wgpu\"`"]
fn a_shader_for_vulkan_asks_for_the_target() {
    crate::shaders::ash::kinds_comp::SHADER.wgpu_features();
}

//! The forms of `include_shader!`, the settings, and the names that are generated.

use std::fmt::Debug;
use std::hash::Hash;
use std::mem::offset_of;

use shader_macros::bytemuck::{Pod, Zeroable, bytes_of, pod_read_unaligned};
use shader_macros::layout::{After, Bool, RowMajor, Stride};
use shader_macros::{
    Binding, DeviceAddress, F16, Padded, Program, PushConstantRange, RuntimeArray, SetLayout, Shader,
    SpecEntry, Stage, Stages, Varying, VertexAttribute, include_shader,
};

use crate::shaders;

const VALUE: Shader = include_shader!("scene.vert");
static WITH_COMMA: Shader = shader_macros::include_shader!("post/2d blur.comp",);
include_shader!(mod private = "scene.frag");
include_shader!(pub(crate) mod scene = "scene";);
include_shader! {
    /// A comment and an attribute.
    #[cfg(test)]
    pub mod post = "post"
}
include_shader!(mod post_with_slash = "post/");
include_shader!(mod shadow = "shadow");

#[test]
fn every_form_of_the_macro() {
    include_shader!(mod local = r"lit.frag");
    assert_eq!(VALUE, scene::vert::SHADER);
    assert_eq!(VALUE, shaders::scene_vert::SHADER);
    assert_eq!(WITH_COMMA, post::_2d_blur_comp::SHADER);
    assert_eq!(WITH_COMMA, post_with_slash::_2d_blur_comp::SHADER);
    assert_eq!(WITH_COMMA, shaders::post::_2d_blur_comp::SHADER);
    assert_eq!(shadow::PROGRAM, shaders::shadow::PROGRAM);
    assert_eq!(local::SHADER, shaders::lit_frag::SHADER);
    let words: &'static [u32] = private::WORDS;
    assert_eq!(words[0], 0x0723_0203);
}

fn holds(shader: Shader, text: &str) -> bool {
    shader.bytes().windows(text.len()).any(|bytes| bytes == text.as_bytes())
}

#[test]
fn every_setting() {
    use shaders::settings_glsl as settings;
    assert_eq!(settings::SHADER.stage, Stage::Compute);
    assert_eq!([settings::MAX_LIGHTS, settings::FROM_LIBRARY], [2_i32, 5]);
    assert_eq!((settings::EXPONENT, settings::NINE, settings::INHERITED), (2.5_f32, 9_u32, true));
    assert_eq!((VALUE.spirv_version, WITH_COMMA.spirv_version), ((1, 0), (1, 6)));
    assert!(holds(VALUE, "Camera") && !holds(WITH_COMMA, "Kernel"));
    assert!(holds(shadow::frag::SHADER, "void main()") && !holds(VALUE, "void main()"));
}

#[test]
fn a_shaders_module() {
    let _: [Binding; 3] = [private::BINDINGS.albedo_map, private::BINDINGS.camera, private::BINDINGS.below];
    let _: [Varying; 3] = [private::INPUTS.uv, private::OUTPUTS.color, scene::vert::INPUTS.in_uv];
    let _: (private::Bindings, private::Inputs, private::Outputs) =
        (private::BINDINGS, private::INPUTS, private::OUTPUTS);
    implement!([Copy + Debug]: private::Bindings, private::Inputs, private::Outputs);

    let range: PushConstantRange = scene::vert::PUSH_CONSTANT_RANGE;
    assert_eq!((range.stages, range.offset, range.size), (Stages::VERTEX, 64, 12));
    assert_eq!(bytes_of(&scene::vert::Push { shift: [0.0; 3] }).len(), 12);
    assert_eq!(shaders::kinds_rgen::Record { material: 1 }.material, 1_u32);

    use scene::vert::Vertex;
    let _ = Vertex { position: [0.0; 3], in_uv: [0.0; 2], turn: [[0.0; 2]; 2] };
    let attributes: &'static [VertexAttribute] = Vertex::ATTRIBUTES;
    let places: Vec<_> = attributes.iter().map(|it| (it.name, it.location, it.offset)).collect();
    assert_eq!(places, [("position", 0, 0), ("inUV", 1, 12), ("turn", 2, 20), ("turn", 3, 28)]);
    assert_eq!((Vertex::STRIDE, attributes[0].format.components), (36_u32, 3));
    implement!([Pod + PartialEq + Debug]: Vertex, scene::Camera);
}

/// Generated types belong to the user's crate, which may give them traits and methods.
impl Default for scene::Camera {
    fn default() -> Self {
        Zeroable::zeroed()
    }
}

impl scene::Camera {
    fn new() -> Self {
        Self::default()
    }
}

#[test]
fn blocks_and_structs() {
    let camera = scene::Camera {
        view: [[1.0; 4]; 4],
        normal: [[2.0; 3]; 3].into(),
        eye: [3.0; 3],
        flipped: true.into(),
    };
    assert_eq!(pod_read_unaligned::<scene::vert::Camera>(bytes_of(&camera)), camera);
    assert_ne!(scene::Camera::new(), camera);
    assert_eq!((size_of::<scene::Camera>(), offset_of!(scene::Camera, flipped)), (128, 124));
    fields!(scene::Camera { normal: Padded<[[f32; 3]; 3], 48, Stride<16>>, flipped: Padded<bool, 4, Bool> });

    use shaders::types_comp as types;
    fields!(types::Ubo {
        light: types::LightStd140,
        wide: Padded<[[f32; 3]; 2], 48, RowMajor<16>>,
        flags: Padded<[bool; 2], 16, Stride<4, Bool>>,
        weights: Padded<[f32; 2], 32, Stride<16>>,
        r#type: u32,
        self_: Padded<u32, 12>,
    });
    fields!(types::Tight { light: types::LightStd430, head: Padded<DeviceAddress<types::Node>, 16> });
    fields!(types::Node { next: DeviceAddress<types::Node>, value: Padded<u32, 8> });
    fields!(types::Numbers {
        f64: f64, i64: i64, u64: u64, pair: [i32; 2], f16: F16, i16: i16, u16: u16, i8: i8, u8: u8,
    });
    fields!(types::LightScalar { color: [f32; 3], range: [f32; 2] });
    fields!(types::MiddleAtDefaultSize { some: [f32; 2], after: f32 });
    fields!(types::Late { value: Padded<[f32; 4], 32, After<16>> });
    fields!(types::Bindings2 { value: [f32; 4] });
    let bindings = types::BINDINGS;
    assert_eq!([bindings.numbers, bindings.my_tex_2, bindings.my_tex].map(|it| it.binding), [2, 7, 8]);
}

#[test]
fn run_time_arrays() {
    use shaders::types_comp::{Particle, Points, Swarm};
    let particles: [<Swarm as RuntimeArray>::Value; 2] = [Particle { at: [1.0; 3], life: 2.0 }; 2];
    let header = Swarm { count: 2.into() };
    assert_eq!((Swarm::OFFSET, Swarm::STRIDE), (16, 16));
    assert_eq!((Swarm::size_for(2), Swarm::length_for(48)), (48, 2));
    let bytes: Vec<u8> = header.to_bytes(&particles);
    let mut mapped = [0; 48];
    header.write(&particles, &mut mapped);
    assert_eq!(bytes, mapped);
    let (read, elements) = Swarm::read(&bytes);
    assert_eq!((read, elements.len(), elements.clone().next_back()), (header, 2, Some(particles[1])));
    let _: <Points as RuntimeArray>::Element = [0.0_f32; 3].into();
    assert_eq!(Points {}.to_bytes::<Vec<u8>>(&[[0.0; 3]]).len(), 16);
    assert_eq!(post::_2d_blur_comp::Kernel::size_for(9), 40);
}

#[test]
fn specialization_constants() {
    use post::_2d_blur_comp::{SpecConstants, WORKGROUP_SIZE};
    const CONSTANTS: SpecConstants = SpecConstants { taps: 9, fog: false, local_size_y: 2 };
    const SIZE: [u32; 3] = CONSTANTS.workgroup_size();
    assert_eq!((WORKGROUP_SIZE, SIZE), ([16, 1, 1], [16, 2, 1]));
    assert_eq!(SpecConstants::default(), SpecConstants::DEFAULT);
    let entries: &'static [SpecEntry] = SpecConstants::ENTRIES;
    let bytes: [u8; 12] = CONSTANTS.to_bytes();
    let taps = entries.iter().find(|entry| entry.id == 0).unwrap();
    assert_eq!(bytes[taps.offset as usize..][..taps.size], 9_i32.to_ne_bytes());
    implement!([Copy + PartialEq + Debug + Default]: SpecConstants);
}

#[test]
fn programs() {
    let program: Program = scene::PROGRAM;
    let sets: &'static [SetLayout] = scene::SETS;
    let ranges: &'static [PushConstantRange] = scene::PUSH_CONSTANT_RANGES;
    assert_eq!((program.name, program.sets, program.push_constant_ranges), ("scene", sets, ranges));
    assert_eq!(program.shaders, [scene::vert::SHADER, scene::frag::SHADER]);
    assert_eq!((sets[1].set, sets[1].bindings.len()), (1, 3));
    let camera = scene::BINDINGS.camera;
    assert_eq!((camera.stages, camera.used_stages), (Stages::VERTEX | Stages::FRAGMENT, Stages::VERTEX));
    assert_eq!((shadow::BINDINGS.camera_vert.set, shadow::BINDINGS.camera_frag.set), (0, 2));
    let _: fn(shaders::scene_frag::Camera) -> shaders::scene_vert::Camera = |same| same;
}

#[test]
fn variants() {
    use shaders::lit_frag::{self as lit, Quality, Taps, Variant};
    const BEST: Shader = Variant { skinned: true, quality: Quality::High, taps: Taps::_4 }.shader();
    assert_eq!(BEST, lit::skinned_true_quality_high_taps_4::SHADER);
    assert_eq!(lit::skinned_true_quality_high_taps_4::SAMPLES, 8);
    assert_eq!(lit::skinned_true_quality_low_taps_4::BINDINGS.bones.binding, 1);
    assert_eq!((lit::BINDINGS.tint.binding, Variant::all().count()), (0, 4));
    assert_eq!((Variant::default(), Variant::DEFAULT.shader()), (Variant::DEFAULT, lit::SHADER));
    match Variant::DEFAULT.quality {
        Quality::Low => {}
        Quality::High => panic!("the first value is the default"),
    }
    let both: [Shader; 2] = shaders::lit::Variant { skinned: true, ..Default::default() }.shaders();
    assert_eq!(both.map(|shader| shader.bindings.len()), [0, 2]);
    implement!([Copy + Eq + Hash + Debug]: Variant, Quality, shaders::lit::Variant);
}

#[test]
fn names_that_had_to_change() {
    use shaders::odd::{self, lit_vert as lit};
    assert_eq!([odd::ue9_comp::SHADER.path, odd::lit::plain_comp::SHADER.path], ["odd/é.comp", "odd/lit/plain.comp.glsl"]);
    assert_eq!(odd::lit_program::PROGRAM.shaders, [lit::SHADER, odd::lit_frag::SHADER]);
    assert_eq!(lit::WORDS_2, 1);
    fields!(lit::Vertex2 { first: lit::MyPart2, second: lit::MyPart, third: lit::Self_ });
    fields!(lit::MyPart2 { crate_: f32, super_: f32 });
    assert_eq!(shaders::rays::rgen::SHADER.stage, Stage::RayGeneration);
    assert_eq!([shaders::rays::near_rmiss::SHADER.path, shaders::rays::far_rmiss::SHADER.path], ["near.rmiss", "far.rmiss"]);
    // These two share a stem and disagree, which does not stop their folder.
    assert_ne!(odd::chance_vert::OUTPUTS.uv.format, odd::chance_frag::INPUTS.id.format);
}

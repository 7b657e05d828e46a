//! The types of shader-macros.

use std::ffi::CStr;
use std::fmt::Debug;
use std::hash::Hash;

use shader_macros::bytemuck::{Pod, bytes_of};
use shader_macros::layout::{After, Bool, Layout, Plain, RowMajor, Stride};
use shader_macros::{
    Access, Binding, BindingKind, DeviceAddress, Dimension, F16, Field, Format, Image, MathType, Padded,
    Program, PushConstantRange, Scalar, SetLayout, Shader, Sizing, SpecConstant, SpecEntry, Stage, Stages,
    Varying, VertexAttribute,
};

use crate::shaders::{kinds_rgen as kinds, post::_2d_blur_comp as blur, scene, types_comp as types};

#[test]
fn fields_and_traits() {
    fields!(Shader {
        path: &'static str, stage: Stage, words: &'static [u32], entry_point: &'static CStr,
        bindings: &'static [Binding], inputs: &'static [Varying], outputs: &'static [Varying],
        push_constants: Option<PushConstantRange>, spec_constants: &'static [SpecConstant],
        workgroup_size: Option<[u32; 3]>, spirv_version: (u8, u8), capabilities: &'static [&'static str],
        extensions: &'static [&'static str], scalar_blocks: bool, std430_uniforms: bool,
    });
    fields!(Binding {
        name: &'static str, set: u32, binding: u32, kind: BindingKind, count: u32, sizing: Sizing,
        access: Access, stages: Stages, used: bool, used_stages: Stages, min_size: Option<u64>,
        image: Option<Image>, comparison: bool, input_attachment_index: Option<u32>,
    });
    fields!(Image {
        dimension: Dimension, arrayed: bool, multisampled: bool, scalar: Scalar, format: Option<&'static str>,
    });
    fields!(Varying {
        name: &'static str, location: u32, locations: u32, component: u32, index: u32,
        format: Option<Format>, used: bool,
    });
    fields!(Program {
        name: &'static str, shaders: &'static [Shader], sets: &'static [SetLayout],
        push_constant_ranges: &'static [PushConstantRange],
    });
    fields!(SetLayout { set: u32, bindings: &'static [Binding] });
    fields!(PushConstantRange { stages: Stages, offset: u32, size: u32 });
    fields!(VertexAttribute { name: &'static str, location: u32, offset: u32, format: Format });
    fields!(Format { scalar: Scalar, components: u32 });
    fields!(SpecConstant { name: &'static str, id: u32, scalar: Scalar, default_bits: u64 });
    fields!(SpecEntry { id: u32, offset: u32, size: usize });
    implement!([Copy + Eq + Hash + Debug + Send + Sync]:
        Access, Binding, BindingKind, Dimension, Format, Image, Program, PushConstantRange, Scalar,
        SetLayout, Shader, Sizing, SpecConstant, SpecEntry, Stage, Stages, Varying, VertexAttribute);
    implement!([Pod + Default + PartialEq + Debug + Send + Sync]: F16, DeviceAddress<()>, Padded<u32, 16>);
    implement!([Eq]: DeviceAddress<()>);
    implement!([Debug]: Plain, Bool, Stride<16>, RowMajor<16>, After<4>);
}

#[test]
fn what_a_shader_declares() {
    let shader = blur::SHADER;
    assert_eq!((shader.path, shader.entry_point), ("post/2d blur.comp", c"main"));
    assert_eq!((shader.bytes().len(), shader.workgroup_size), (4 * shader.words.len(), Some([16, 1, 1])));
    let taps = shader.spec_constants.iter().find(|constant| constant.name == "TAPS").unwrap();
    assert_eq!((taps.id, taps.scalar, taps.default_bits), (0, Scalar::I32, 3));
    assert!(types::SHADER.scalar_blocks && types::SHADER.std430_uniforms && !shader.scalar_blocks);
    assert!(kinds::SHADER.capabilities.contains(&"RayTracingKHR"));
    assert!(kinds::SHADER.extensions.contains(&"SPV_KHR_ray_tracing"));
    assert_eq!((scene::frag::OUTPUTS.weight.index, scene::vert::INPUTS.turn.locations), (1, 2));
}

#[test]
fn bindings() {
    use BindingKind::*;
    let (ray, pixel) = (kinds::BINDINGS, scene::BINDINGS);
    let all = [
        (ray.plain, Sampler, 0), (pixel.albedo_map, CombinedImageSampler, 1), (ray.volume, SampledImage, 2),
        (ray.picture, StorageImage, 3), (ray.table, UniformTexelBuffer, 4), (ray.texels, StorageTexelBuffer, 5),
        (pixel.camera, UniformBuffer, 6), (ray.parts, StorageBuffer, 7), (pixel.below, InputAttachment, 10),
        (ray.world, AccelerationStructure, 1_000_150_000),
    ];
    for (binding, kind, raw) in all {
        assert_eq!((binding.kind, kind.as_raw()), (kind, raw));
    }
    assert_eq!(
        [ray.plain, pixel.shadows, ray.parts, ray.maps].map(|it| (it.sizing, it.count)),
        [(Sizing::Single, 1), (Sizing::Fixed, 2), (Sizing::Specialized(Some(4)), 2), (Sizing::Runtime, 0)]
    );
    let rank = |binding: Binding| match binding.access {
        Access::None => 0,
        Access::Read => 1,
        Access::Write => 2,
        Access::ReadWrite => 3,
    };
    assert_eq!([ray.texels, ray.parts, ray.picture, types::BINDINGS.swarm].map(rank), [0, 1, 2, 3]);
    assert_eq!(
        [ray.picture, ray.volume, ray.maps, ray.table, pixel.below].map(|it| it.image.unwrap().dimension),
        [Dimension::D2, Dimension::D3, Dimension::Cube, Dimension::Buffer, Dimension::Subpass]
    );
    assert_ne!(Dimension::D1, Dimension::D2);
    assert!(pixel.shadows.comparison && pixel.shadows.image.unwrap().arrayed);
    assert!(ray.picture.used && !ray.volume.used);
    assert_eq!((pixel.camera.min_size, pixel.below.input_attachment_index), (Some(128), Some(3)));
    assert_eq!(ray.picture.image.unwrap().format, Some("rgba8"));
}

#[test]
fn stages_and_formats() {
    use Stage::*;
    let all = [
        (Vertex, Stages::VERTEX, 0x1), (TessellationControl, Stages::TESSELLATION_CONTROL, 0x2),
        (TessellationEvaluation, Stages::TESSELLATION_EVALUATION, 0x4), (Geometry, Stages::GEOMETRY, 0x8),
        (Fragment, Stages::FRAGMENT, 0x10), (Compute, Stages::COMPUTE, 0x20), (Task, Stages::TASK, 0x40),
        (Mesh, Stages::MESH, 0x80), (RayGeneration, Stages::RAY_GENERATION, 0x100),
        (AnyHit, Stages::ANY_HIT, 0x200), (ClosestHit, Stages::CLOSEST_HIT, 0x400), (Miss, Stages::MISS, 0x800),
        (Intersection, Stages::INTERSECTION, 0x1000), (Callable, Stages::CALLABLE, 0x2000),
    ];
    for (stage, alone, raw) in all {
        assert_eq!((Stages::from(stage), stage.as_raw(), alone.as_raw()), (alone, raw, raw));
    }
    const BOTH: Stages = Stages::FRAGMENT.union(Stages::VERTEX);
    const _: () = assert!(BOTH.contains(Vertex) && BOTH.as_raw() == 0x11 && Vertex.as_raw() == 1);
    assert_eq!((BOTH.iter().collect::<Vec<_>>(), Stages::default()), (vec![Vertex, Fragment], Stages::NONE));

    use Scalar::*;
    let scalars = [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64];
    assert_eq!(scalars.map(Scalar::size), [4, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8]);
    const FORMAT: Format = scene::vert::INPUTS.position.format.unwrap();
    const _: () = assert!(FORMAT.size() == 12 && FORMAT.as_raw() == 106 && FORMAT.scalar.size() == 4);
    const _: () = assert!(BindingKind::Sampler.as_raw() == 0);
}

#[test]
fn values_in_buffers() {
    const HALF: F16 = F16::from_f32(1.5);
    const _: () = assert!(HALF.to_bits() == 0x3e00 && F16::from_bits(0xc000).to_f32() == -2.0);
    assert_eq!(f32::from(F16::from(1.5)), 1.5);
    const ADDRESS: DeviceAddress<types::Node> = DeviceAddress::new(16).byte_add(8);
    const _: () = assert!(ADDRESS.get() == 24 && DeviceAddress::<()>::NULL.get() == 0);

    let mut weights: Padded<[f32; 2], 32, Stride<16, Plain>> = Padded::default();
    weights.set([1.0, 2.0]);
    weights.set_at(1, 3.0);
    assert_eq!((weights.get(), weights.at(1)), ([1.0, 3.0], 3.0));
    assert!(weights == [1.0, 3.0] && bytes_of(&weights)[16..20] == 3.0_f32.to_ne_bytes());
    assert_eq!((Field::<[f32; 2]>::into_value(weights), Field::<u8>::into_value(4_u8)), ([1.0, 3.0], 4));
}

/// The traits are open to the user's own types.
#[derive(Clone, Copy, PartialEq, Debug)]
struct Metres(f32);

impl MathType for Metres {
    type Value = f32;
    fn to_value(self) -> f32 { self.0 }
    fn from_value(value: f32) -> Self { Self(value) }
}

impl Layout<Metres> for Metres {
    fn write(value: &Metres, bytes: &mut [u8]) { <Plain as Layout<f32>>::write(&value.0, bytes) }
    fn read(bytes: &[u8]) -> Metres { Metres(<Plain as Layout<f32>>::read(bytes)) }
}

#[test]
fn maths_libraries() {
    assert_eq!(Padded::<Metres, 8, Metres>::from(Metres(2.0)).get(), Metres(2.0));
    assert_eq!([Metres(2.0); 2].to_field::<[f32; 2]>(), [2.0; 2]);
    let camera = scene::Camera {
        view: glam::Mat4::IDENTITY.to_field(),
        normal: glam::Mat3::IDENTITY.into(),
        eye: mint::Vector3 { x: 1.0, y: 2.0, z: 3.0 }.to_field(),
        flipped: false.into(),
    };
    assert_eq!(glam::Mat3::from_field(camera.normal), glam::Mat3::IDENTITY);
    assert_eq!(glam::Vec3::from_value(camera.eye).to_value(), [1.0, 2.0, 3.0]);
    let _: Padded<[f32; 3], 16> = mint::Point3::from([0.0_f32; 3]).into();

    use glam::*;
    implement!([MathType]:
        Vec2, Vec3, Vec3A, Vec4, Quat, DVec2, DVec3, DVec4, DQuat, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4,
        BVec2, BVec3, BVec4, Mat2, Mat3, Mat3A, Mat4, Affine2, Affine3A, DMat2, DMat3, DMat4);
    use mint::*;
    implement!([MathType]:
        Vector2<f32>, Vector3<i32>, Vector4<f64>, Point2<f32>, Point3<f32>, Quaternion<f32>,
        ColumnMatrix2<f32>, ColumnMatrix2x3<f32>, ColumnMatrix2x4<f32>, ColumnMatrix3x2<f32>, ColumnMatrix3<f32>,
        ColumnMatrix3x4<f32>, ColumnMatrix4x2<f32>, ColumnMatrix4x3<f32>, ColumnMatrix4<f32>);
}

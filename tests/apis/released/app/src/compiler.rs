//! shader-build as a library.

use std::fmt::{Debug, Display};
use std::hash::Hash;

use serde::{Serialize, de::DeserializeOwned};
use shader_build::reflect::{
    Block, Constant, Dimension, Image, Length, Member, Origin, Packing, Reflection, Resource, ResourceKind,
    Scalar, SpecConstant, Struct, Type, Varying,
};
use shader_build::{
    BindingClass, Builder, Compiled, Diagnostic, Error, Expanded, Include, IncludeRequest, Options, SourceFiles,
    Stage, Target, compile, disassemble, expand,
};

fn files() -> SourceFiles {
    SourceFiles::new().include_dir("include")
}

fn reflect(path: &str) -> Reflection {
    files().compile_file(path, &Options::new().define("TILE", "16")).unwrap().reflection
}

fn no_includes(_: &IncludeRequest<'_>) -> Result<Include, String> {
    Err("there are none".to_owned())
}

#[test]
fn fields_and_traits() {
    fields!(Compiled { words: Vec<u32>, reflection: Reflection, warnings: Vec<Diagnostic> });
    fields!(Expanded { text: String, files: Vec<String>, warnings: Vec<Diagnostic> });
    fields!(Reflection {
        stage: Stage, spirv_version: (u8, u8), capabilities: Vec<String>, extensions: Vec<String>,
        resources: Vec<Resource>, push_constants: Option<Block>, shader_record: Option<Block>,
        inputs: Vec<Varying>, outputs: Vec<Varying>, spec_constants: Vec<SpecConstant>, constants: Vec<Constant>,
        workgroup_size: Option<[Length; 3]>, structs: Vec<Struct>, files: Vec<String>,
    });
    fields!(Origin { file: usize, line: u32, column: u32 });
    fields!(Resource {
        name: String, type_name: String, set: u32, binding: u32, automatic: bool, kind: ResourceKind,
        count: Option<Length>, readable: bool, writable: bool, used: bool, block: Option<usize>,
        image: Option<Image>, comparison: bool, input_attachment_index: Option<u32>, origin: Origin,
    });
    fields!(Image { dimension: Dimension, arrayed: bool, multisampled: bool, scalar: Scalar, format: Option<String> });
    fields!(Block { name: String, block: usize, offset: u32, size: u32, used: bool });
    fields!(Varying {
        name: String, ty: Type, location: u32, locations: u32, component: u32, index: u32, automatic: bool,
        patch: bool, per_primitive: bool, used: bool, origin: Origin,
    });
    fields!(SpecConstant { id: u32, default: Constant });
    fields!(Constant { name: String, scalar: Scalar, bits: u64, origin: Origin });
    fields!(Struct {
        name: String, is_block: bool, packing: Option<Packing>, size: u32, align: u32, members: Vec<Member>,
        origin: Origin,
    });
    fields!(Member { name: String, ty: Type, offset: u32, size: u32, location: Option<u32>, origin: Origin });

    implement!([Clone + Debug + Serialize + DeserializeOwned + Send + Sync]:
        Block, Constant, Dimension, Image, Length, Member, Origin, Packing, Reflection, Resource, ResourceKind,
        Scalar, SpecConstant, Stage, Struct, Type, Varying);
    implement!([Copy + Eq + Debug]: BindingClass, Dimension, Length, Origin, Packing, ResourceKind);
    implement!([Eq]: Image, Type);
    implement!([Copy + Eq + Hash + Debug]: Scalar, Stage, Target);
    implement!([Ord + Display]: Stage);
    implement!([Default + Debug + Send + Sync]: Builder, Options, SourceFiles, Target);
    implement!([Clone + Debug + Send + Sync]: Builder, Compiled, Diagnostic, Error, Expanded, Include, Options);
    implement!([Eq + Hash + Display]: Diagnostic);
    implement!([std::error::Error + From<Diagnostic>]: Error);
    implement!([Debug]: IncludeRequest<'static>);
}

#[test]
fn names_and_variants() {
    use Stage::*;
    let stages = [
        Vertex, TessellationControl, TessellationEvaluation, Geometry, Task, Mesh, Fragment, Compute,
        RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable,
    ];
    let endings = "vert tesc tese geom task mesh frag comp rgen rint rahit rchit rmiss rcall";
    let words = "vertex tesscontrol tesseval geometry task mesh fragment compute raygen intersect anyhit closest \
                 miss callable";
    for names in [endings, words] {
        assert_eq!(names.split(' ').map(Stage::from_name).collect::<Vec<_>>(), stages.map(Some));
    }
    assert!(Vertex < Fragment);
    use Target::*;
    assert_eq!(
        ["auto", "vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "vulkan1.4", "wgpu"].map(Target::from_name),
        [Auto, Vulkan1_0, Vulkan1_1, Vulkan1_2, Vulkan1_3, Vulkan1_4, Wgpu].map(Some)
    );
    use Scalar::*;
    let _ = [Bool, I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64];
    let _ = [Dimension::D1, Dimension::D2, Dimension::D3, Dimension::Cube, Dimension::Buffer, Dimension::Subpass];
}

#[test]
fn options() {
    let source = "uniform sampler2D a; uniform sampler b; layout(r32f) uniform image2D c;
        uniform D { int d; }; buffer E { int e; }; out vec4 color; const int N = NUMBER; void main() {}";
    let options = Options::new()
        .target(Target::Vulkan1_2)
        .spirv_minor_version(4)
        .stage(Stage::Fragment)
        .glsl_version(450, false)
        .define(String::from("NUMBER"), "3")
        .binding_base(BindingClass::Texture, 10)
        .binding_base(BindingClass::Sampler, 20)
        .binding_base(BindingClass::Image, 30)
        .binding_base(BindingClass::UniformBuffer, 40)
        .binding_base(BindingClass::StorageBuffer, 50)
        .debug(false);
    let run = |options: Options| compile("any name", source, &options, no_includes);
    let compiled = run(options.clone()).unwrap();
    let reflection = &compiled.reflection;
    assert_eq!((reflection.stage, reflection.spirv_version), (Stage::Fragment, (1, 4)));
    assert_eq!(reflection.resources.iter().map(|it| it.binding).collect::<Vec<_>>(), [10, 20, 30, 40, 50]);
    assert_eq!((reflection.constants[0].bits, reflection.outputs[0].automatic), (3, true));
    assert!(disassemble(&compiled.words).unwrap().contains("OpEntryPoint Fragment"));
    assert!(run(options.clone().strip(true)).unwrap().words.len() < compiled.words.len());
    assert!(run(options.clone().debug(true)).unwrap().words.len() > compiled.words.len());
    assert!(run(options.clone().auto_bindings(false)).is_err() && run(options.auto_locations(false)).is_err());
}

#[test]
fn includes_and_diagnostics() {
    let source = "#version 450\n#include \"a.glsl\"\nvoid main() {}\n";
    let mut asked = Vec::new();
    let error: Error = compile("a.comp", source, &Options::default(), |request| {
        let &IncludeRequest { path, quoted, from, .. } = request;
        asked.push((path.to_owned(), quoted, from.to_owned()));
        Ok(Include::new("found.glsl", "\nint x = unknown;\n"))
    })
    .unwrap_err();
    assert_eq!(asked, [("a.glsl".to_owned(), true, "a.comp".to_owned())]);
    let first: &Diagnostic = &error.diagnostics()[0];
    assert!(first.is_error() && first.message().contains("unknown") && error.to_string().contains("found.glsl:2"));
    assert_eq!((first.file(), first.line(), first.column()), (Some("found.glsl"), Some(2_u32), Some(9_u32)));

    let text: String = SourceFiles::read("glsl/scene.vert").unwrap();
    let (files, options) = (files(), Options::new());
    let expanded = expand("scene.vert", &text, &options, |request| files.include(request)).unwrap();
    assert!(expanded.text.contains("Camera") && expanded.files.len() == 2);
    assert_eq!(files.expand("scene.vert", &text, &options).unwrap().text, expanded.text);
    assert_eq!(files.compile("scene.vert", &text, &options).unwrap().reflection.files, expanded.files);
}

#[test]
fn reflection() {
    use ResourceKind::*;
    let kinds = |reflection: &Reflection| reflection.resources.iter().map(|it| it.kind).collect::<Vec<_>>();
    let ray = reflect("glsl/kinds.rgen");
    assert_eq!(kinds(&ray), [
        Sampler, SampledImage, StorageImage, UniformTexelBuffer, StorageTexelBuffer, AccelerationStructure,
        StorageBuffer, SampledImage,
    ]);
    assert!(matches!(ray.resources[6].count, Some(Length::Specialized { default: 2, id: Some(4), .. })));
    assert_eq!((ray.resources[7].count, ray.shader_record.unwrap().size), (Some(Length::Runtime), 4));
    let pixel = reflect("glsl/scene.frag");
    assert_eq!(kinds(&pixel), [UniformBuffer, CombinedImageSampler, CombinedImageSampler, InputAttachment]);
    assert_eq!(pixel.inputs[0].ty, Type::Vector(Scalar::F32, 2_u8));

    let types = reflect("glsl/types.comp");
    let block = |resource: usize| &types.structs[types.resources[resource].block.unwrap()];
    assert_eq!([0, 1, 2].map(|at| block(at).packing.unwrap()), [Packing::Std140, Packing::Std430, Packing::Scalar]);
    let members = &block(0).members;
    assert!(matches!(members[0].ty, Type::Struct(at) if types.structs[at].name == "Light"));
    assert!(matches!(
        members[1].ty,
        Type::Matrix { scalar: Scalar::F32, columns: 2_u8, rows: 3_u8, stride: 16_u32, row_major: true, .. }
    ));
    let Type::Array { element, length: Length::Fixed(2_u32), stride: 16_u32, .. } = &members[3].ty else { panic!() };
    assert_eq!(*element, Box::new(Type::Scalar(Scalar::F32)));
    assert!(matches!(block(1).members[1].ty, Type::Reference(at) if types.structs[at].name == "Node"));
}

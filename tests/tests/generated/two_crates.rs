//! What ties shader-build to shader-macros: their version, and the enums that both have.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};
use shader_build::reflect::{Dimension, ResourceKind, Scalar};
use shader_build::{Options, Stage, Target};
use shader_tests::scratch::{Scratch, assert_contains, manifest, repository};

use crate::copy_folder;

#[test]
fn another_version_of_shader_macros_is_told_what_to_do() {
    let other = Scratch::empty();
    copy_folder(&repository().join("shader-macros"), &other, "macros");
    let root = std::fs::read_to_string(repository().join("Cargo.toml")).unwrap();
    let inherited = &root[root.find("[workspace.").unwrap()..];
    other.write("Cargo.toml", format!("[workspace]\nmembers = [\"macros\"]\n{inherited}"));
    other.replace("macros/Cargo.toml", "\nversion.workspace = true", "\nversion = \"99.0.0\"");

    let scratch = Scratch::new("other-version");
    let ours = format!("{:?}", repository().join("shader-macros"));
    let theirs = format!("{:?}", other.path("macros"));
    scratch.write("Cargo.toml", manifest("other-version").replace(&ours, &theirs));
    scratch.write("shaders/a.comp", "#version 450\nvoid main() {}\n");
    let compiler = format!("compiled by shader-build {}", env!("CARGO_PKG_VERSION"));
    for form in
        ["let _ = include!(\"a.comp\")", "include!(mod a = \"a.comp\")", "include!(mod a = \".\")"]
    {
        let main =
            format!("use shader_macros::include_shader as include;\nfn main() {{ {form}; }}");
        assert_contains(
            &scratch.write("src/main.rs", main).failure(),
            &[
                &compiler,
                "ask for the same version of both in Cargo.toml",
                "due to 1 previous error",
            ],
        );
    }
}

/// With the shaders of [`OTHER_STAGES`], this has every variant of every mirrored enum.
const FRAGMENT: &str = "#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_float_e5m2 : require
#extension GL_EXT_float_e4m3 : require
#extension GL_EXT_float_e3m2 : require
#extension GL_EXT_float_e2m3 : require
#extension GL_EXT_float_e2m1 : require
#extension GL_EXT_float_ue8m0 : require
#extension GL_EXT_float_mxint8 : require
uniform sampler a; uniform sampler1D b; uniform texture2D c; uniform writeonly image3D d;
uniform samplerBuffer e; uniform writeonly imageBuffer f; uniform samplerCube g;
uniform U { int u; }; buffer B { int s; }; uniform accelerationStructureEXT h;
layout(input_attachment_index = 0) uniform subpassInput i;
#define C(id, type) layout(constant_id = id) const type c##id = type(1);
C(0, bool) C(1, int8_t) C(2, uint8_t) C(3, int16_t) C(4, uint16_t) C(5, int) C(6, uint)
C(7, int64_t) C(8, uint64_t) C(9, float16_t) C(10, float) C(11, double)
C(12, bfloat16_t) C(13, floate5m2_t) C(14, floate4m3_t) C(15, floate3m2_t) C(16, floate2m3_t)
C(17, floate2m1_t) C(18, floatue8m0_t) C(19, floatmxint8_t)
layout(location = 0) out vec4 color;
void main() {}
";

const MESH: &str = "#extension GL_EXT_mesh_shader : require";
const RAYS: &str = "#extension GL_EXT_ray_tracing : require";

/// A file ending, the extension that the stage needs, and its layout.
const OTHER_STAGES: [(&str, &str, &str); 13] = [
    ("vert", "", ""),
    ("tesc", "", "layout(vertices = 3) out;"),
    ("tese", "", "layout(triangles) in;"),
    ("geom", "", "layout(points) in; layout(points, max_vertices = 1) out;"),
    ("task", MESH, ""),
    ("mesh", MESH, "layout(points, max_vertices = 1, max_primitives = 1) out;"),
    ("comp", "#extension GL_ARM_tensors : require", "uniform tensorARM<float, 1> t;"),
    ("rgen", RAYS, ""),
    ("rint", RAYS, ""),
    ("rahit", RAYS, ""),
    ("rchit", RAYS, ""),
    ("rmiss", RAYS, ""),
    ("rcall", RAYS, ""),
];

/// Prints shader-macros' variants on one line, and then a line of those in each shader.
const PRINTER: &str = r#"
use shader_macros::{BindingKind, Dimension, Scalar, Shader, Stage, include_shader};

fn names<T: std::fmt::Debug>(variants: impl IntoIterator<Item = T>) -> Vec<String> {
    variants.into_iter().map(|variant| format!("{variant:?}")).collect()
}

fn print(shader: Shader) {
    assert!(shader.bindings.iter().all(|it| it.stages == shader.stage.into()));
    let kinds = names(shader.bindings.iter().map(|it| it.kind));
    let dimensions = names(shader.bindings.iter().filter_map(|it| Some(it.image?.dimension)));
    let scalars = names(shader.spec_constants.iter().map(|it| it.scalar));
    println!("{:?}", [names([shader.stage]), kinds, dimensions, scalars]);
}

fn main() {
    let kinds = names(BindingKind::ALL);
    println!("{:?}", [names(Stage::ALL), kinds, names(Dimension::ALL), names(Scalar::ALL)]);
"#;

/// serde names all of an enum's variants when it is given none of them.
fn variants_of<T: DeserializeOwned>() -> Vec<String> {
    let error = T::deserialize(StrDeserializer::<Error>::new("?")).err().unwrap().to_string();
    error.split('`').skip(3).step_by(2).map(str::to_owned).collect()
}

fn names<T: std::fmt::Debug>(variants: impl IntoIterator<Item = T>) -> Vec<String> {
    variants.into_iter().map(|variant| format!("{variant:?}")).collect()
}

#[test]
fn every_variant_of_a_mirrored_enum_arrives_as_its_namesake() {
    let all = [
        variants_of::<Stage>(),
        variants_of::<ResourceKind>(),
        variants_of::<Dimension>(),
        variants_of::<Scalar>(),
    ];
    let others = OTHER_STAGES.map(|(ending, extension, layout)| {
        let sampler = "uniform sampler a;\nvoid main() {}";
        (ending, format!("#version 460\n{extension}\n{layout}\n{sampler}\n"))
    });
    let scratch = Scratch::new("mirrored-enums");
    let mut main = PRINTER.to_owned();
    let mut expected = format!("{all:?}\n");
    let mut covered = [const { BTreeSet::new() }; 4];
    for (ending, source) in others.into_iter().chain([("frag", FRAGMENT.to_owned())]) {
        let name = format!("{ending}.{ending}");
        scratch.write(&format!("shaders/{name}"), &source);
        main += &format!("    print(include_shader!({name:?}));\n");

        let options = Options::new().target(Target::Auto).auto_bindings(true);
        let compiled = shader_build::compile(&name, &source, &options, |_| Err(String::new()));
        let reflection = compiled.unwrap_or_else(|error| panic!("{error}")).reflection;
        let resources = &reflection.resources;
        let found = [
            names([reflection.stage]),
            names(resources.iter().map(|it| it.kind)),
            names(resources.iter().filter_map(|it| Some(it.image.as_ref()?.dimension))),
            names(reflection.spec_constants.iter().map(|it| it.default.scalar)),
        ];
        expected += &format!("{found:?}\n");
        covered.iter_mut().zip(found).for_each(|(covered, found)| covered.extend(found));
    }
    assert_eq!(covered, all.map(BTreeSet::from_iter), "the shaders must have every variant");
    assert_eq!(scratch.write("src/main.rs", main + "}\n").run(), expected);
}

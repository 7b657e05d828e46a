//! Writes a call to every overload in the tables, and holds it against spirv-val and glslc.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use spirv::Op;

use super::signatures::{self, Signature};
use super::written_calls::{WRITTEN_HEAD, written_call};
use crate::ir::{Length, Module};
use crate::language::Extension::{EXT_mesh_shader, KHR_compute_shader_derivatives};
use crate::language::Scalar::F16;
use crate::language::builtins::{
    BuiltInFunction, Lowering, Passing, Pattern, Rule, functions, type_named,
};
use crate::language::{
    Contents, Dim, Extension, FORMATS, Gate, Image, ImageClass, Scalar, Stage, Storage, Type,
    Version,
};
use crate::source::names::Names;
use crate::{Options, Target};

const VERSION: Version = Version { number: 460, es: false };

const TILE_READ: &str = "AttachmentReadEXT";

/// Each call goes into the first of these stages that has it.
const STAGES: [(Stage, &str); 9] = [
    (Stage::Fragment, ""),
    (Stage::Compute, ""),
    (Stage::Geometry, "layout(points) in; layout(points, max_vertices = 2) out;"),
    (Stage::Task, ""),
    (Stage::Mesh, "layout(points, max_vertices = 1, max_primitives = 1) out;"),
    (
        Stage::RayGeneration,
        "layout(location = 0) rayPayloadEXT int ray;
         layout(location = 0) callableDataEXT int data;
         layout(location = 0) hitObjectAttributeEXT vec2 hit;
         layout(location = 1) hitObjectAttributeNV vec2 hit_nv;",
    ),
    (Stage::Intersection, ""),
    (Stage::AnyHit, ""),
    // For tile images, which cannot share a shader with subpass inputs.
    (Stage::Fragment, ""),
];

#[derive(Default)]
struct Shader {
    /// Whether it has a call from [`written_call`].
    has_written: bool,
    /// By the name that each declares.
    declarations: BTreeMap<String, String>,
    calls: Vec<String>,
}

impl Shader {
    /// Numbers come from buffers and go to buffers, so that a run of the shader shows each result.
    fn call(&mut self, module: &Module, row: &BuiltInFunction, signature: &Signature) {
        if let Some(call) = written_call(row) {
            self.has_written = true;
            return self.calls.push(call);
        }
        // Scopes, storage classes and semantics, in order.
        let mut literals = match row.lowering {
            Lowering::ExplicitBarrier(Op::MemoryBarrier) => [1, 0x40, 0x8].iter(),
            Lowering::ExplicitBarrier(_) | Lowering::SplitBarrier(..) => [3, 3].iter(),
            Lowering::Atomic(_) => [1].iter(),
            _ => [].iter(),
        };
        let argument = |(position, &(ty, passing)): (usize, &(Type, Passing))| match passing {
            Passing::Literal => literals.next().unwrap_or(&0).to_string(),
            Passing::Interpolant if row.name == "interpolateAtVertexAMD" => {
                let name = format!("vertices_{}", module.describe(ty));
                let declaration = format!("__explicitInterpAMD in {} {name};", module.describe(ty));
                self.declarations.insert(name.clone(), declaration);
                name
            }
            _ if matches!(ty, Type::Image(_))
                && matches!(row.lowering, Lowering::Atomic(_))
                && !signature.generic.is_scalar() =>
            {
                let format =
                    if signature.generic == Type::Vector(F16, 2) { "rg16f" } else { "rgba16f" };
                let name = format!("{format}_{}", module.describe(ty));
                let declaration =
                    format!("layout({format}) BINDING uniform {} {name};", module.describe(ty));
                self.declarations.insert(name.clone(), declaration);
                name
            }
            // A texture that is processed may be used for nothing else.
            _ if matches!(row.lowering, Lowering::Processing(..)) => {
                self.argument(module, ty, passing, 1000 + 8 * self.calls.len() + position)
            }
            _ => self.argument(module, ty, passing, position),
        };
        let arguments = Vec::from_iter(signature.parameters.iter().enumerate().map(argument));
        let call = format!("{}({});", row.name, arguments.join(", "));
        let call = match signature.result {
            Type::Void => call,
            ty => {
                format!(
                    "{} = {call}",
                    self.argument(module, ty, Passing::Out, 100 + self.calls.len())
                )
            }
        };
        self.calls.push(call);
    }

    fn argument(&mut self, module: &Module, ty: Type, passing: Passing, position: usize) -> String {
        let text = module.describe(ty);
        let template = match (passing, ty) {
            (_, Type::String) => return "\"%d\"".into(),
            (Passing::Constant, Type::Array(_)) => {
                return format!("{text}(ivec2(0), ivec2(1), ivec2(2), ivec2(3))");
            }
            (Passing::Payload(Storage::HitObjectAttributeNV), _) => return "1".into(),
            (Passing::Payload(_), _) => return "0".into(),
            (Passing::Constant | Passing::Lane | Passing::ClusterSize | Passing::Committed, _) => {
                return format!("{text}(1)");
            }
            (Passing::Interpolant, _) => "flat in TYPE NAME;".into(),

            (_, Type::Image(Image { class: ImageClass::Tile, scalar, .. })) => {
                format!("layout(location = {}) tileImageEXT TYPE NAME;", scalar as u32 % 8)
            }
            (_, Type::Image(image)) => format!("{} BINDING uniform TYPE NAME;", layout(image)),
            (_, Type::Opaque(it)) if it.is_object() => "TYPE NAME;".into(),
            _ if module.types.contents(ty).any(Contents::COOPERATIVE.or(Contents::SUB_BYTE)) => {
                "TYPE NAME;".into()
            }
            _ if module.types.is_opaque(ty) => "BINDING uniform TYPE NAME;".into(),
            _ => "BINDING buffer NAME_block { TYPE NAME; };".into(),
        };
        let kind = if passing == Passing::Interpolant { "input" } else { "at" };
        let name = format!("{kind}{position}_{}", text.replace(|c: char| !c.is_alphanumeric(), ""));
        self.declarations
            .insert(name.clone(), template.replace("TYPE", &text).replace("NAME", &name));
        name
    }

    fn source(&self, stage: Stage, head: &str) -> String {
        let suits = |extension: &Extension| match extension {
            // A shader has one of the two.
            EXT_mesh_shader => matches!(stage, Stage::Task | Stage::Mesh),
            Extension::NV_mesh_shader => false,
            Extension::EXT_shader_tile_image => self.calls.iter().any(|it| it.contains(TILE_READ)),
            // Each of these demands or sets an execution mode.
            KHR_compute_shader_derivatives | Extension::EXT_opacity_micromap_ray_query_mode => {
                false
            }
            _ => extension.exists_in(VERSION),
        };
        let mut lines = vec!["#version 460".to_string()];
        lines.extend(
            Extension::all().filter(suits).map(|it| format!("#extension {} : enable", it.name())),
        );
        for (binding, declaration) in self.declarations.values().enumerate() {
            lines.push(declaration.replace("BINDING", &format!("layout(binding = {binding})")));
        }
        lines.extend(self.has_written.then(|| WRITTEN_HEAD.to_owned()));
        format!("{}\n{head}\nvoid main() {{\n{}\n}}\n", lines.join("\n"), self.calls.join("\n"))
    }
}

fn layout(image: Image) -> String {
    let format = FORMATS.iter().find(|format| format.scalar == image.scalar && format.is_atomic());
    match image.class {
        ImageClass::Storage => format!("layout({})", format.unwrap().name),
        ImageClass::Subpass => "layout(input_attachment_index = 0)".into(),
        _ => String::new(),
    }
}

fn images(module: &Module) -> Vec<Type> {
    let mut images = Vec::new();
    for (class, _) in ImageClass::SPELLINGS {
        for (dim, _) in Dim::SPELLINGS {
            for (scalar, flags) in
                Scalar::ALL.into_iter().flat_map(|scalar| (0..8).map(move |flags| (scalar, flags)))
            {
                let [arrayed, multisampled, shadow] = [1, 2, 4].map(|flag| flags & flag != 0);
                images.push(Type::Image(Image {
                    class,
                    scalar,
                    dim,
                    arrayed,
                    multisampled,
                    shadow,
                }));
            }
        }
    }
    images.retain(|&ty| type_named(&module.describe(ty)).is_some_and(|named| named.0 == ty));
    images
}

/// The argument lists that a row derives its overloads from.
fn seeds(module: &mut Module, row: &BuiltInFunction, images: &[Type]) -> Vec<Vec<Type>> {
    let [a, b, c] = [0, 1, 2].map(|usage| {
        module.types.cooperative_of(F16, [3, 16, 16, usage].map(Length::Fixed), false).unwrap()
    });
    match row.lowering {
        Lowering::CooperativeMulAdd => vec![vec![a, b, c]],
        Lowering::CooperativeLoad | Lowering::CooperativeStore => {
            vec![vec![a, module.types.array_of(Type::UINT, Length::Fixed(256))]]
        }
        _ if matches!(row.rule, Some(Rule::Prints)) => vec![vec![Type::String, Type::INT]],
        _ if signatures::is_derived(row)
            || row.parameters.first().is_some_and(|it| matches!(it.pattern, Pattern::ImageAt)) =>
        {
            images.iter().map(|&image| vec![image]).collect()
        }
        _ => vec![Vec::new()],
    }
}

fn for_each_overload(mut visit: impl FnMut(&Module, &'static BuiltInFunction, &Signature)) {
    let mut module = Module::new(Stage::Fragment, VERSION, Names::default());
    let images = images(&module);
    // This one cannot share a shader with the others of its stage. `nvidia.mesh.txt` has it.
    for row in functions().filter(|row| row.name != "writePackedPrimitiveIndices4x8NV") {
        if written_call(row).is_some() {
            let signature = Signature {
                parameters: Vec::new(),
                result: Type::Void,
                gate: Gate::ALWAYS,
                generic: Type::Void,
            };
            visit(&module, row, &signature);
            continue;
        }
        let mut signatures = Vec::new();
        for seed in seeds(&mut module, row, &images) {
            signatures::expand(
                row,
                &mut module.types,
                &seed,
                Contents::SCALARS.or(Contents::ENCODED),
                &mut signatures,
            );
        }
        assert!(!signatures.is_empty(), "{} has no overload", row.name);
        signatures.iter().for_each(|signature| visit(&module, row, signature));
    }
}

fn is_in(stage: Stage, row: &BuiltInFunction, signature: &Signature) -> bool {
    row.gate.stages.has(stage) && signature.gate.stages.has(stage)
}

/// Each stage with a shader that holds the calls for which `wanted` is true.
fn shaders(wanted: fn(&BuiltInFunction, &Signature) -> bool) -> Vec<(Stage, String)> {
    let mut shaders = STAGES.map(|_| Shader::default());
    for_each_overload(|module, row, signature| {
        if wanted(row, signature) {
            let first = STAGES.iter().position(|&(stage, _)| is_in(stage, row, signature));
            let is_tile = row.name.ends_with(TILE_READ);
            shaders[if is_tile { STAGES.len() - 1 } else { first.unwrap() }]
                .call(module, row, signature);
        }
    });
    let sources = STAGES.iter().zip(shaders);
    sources.map(|(&(stage, head), shader)| (stage, shader.source(stage, head))).collect()
}

fn compile(stage: Stage, source: &str) -> Vec<u32> {
    let options = Options::new().stage(stage).target(Target::Vulkan1_3);
    let compiled = crate::compile("calls", source, &options, |_| Err("no includes".into()));
    compiled.unwrap_or_else(|error| panic!("{error}")).words
}

/// Runs a command line on `input`. The error is its messages.
fn run(line: &str, input: &[u8]) -> Result<(), String> {
    let (tool, arguments) = line.split_once(' ').unwrap();
    let mut command = Command::new(tool);
    command
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped());
    let mut child = command
        .spawn()
        .unwrap_or_else(|error| panic!("cannot run {tool} ({error}); tests/run provides it"));
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    if output.status.success() {
        Ok(())
    } else {
        Err(String::from_utf8_lossy(&output.stderr).into_owned())
    }
}

/// False for the overloads that a specification has and glslc lacks.
fn glslc_has(row: &BuiltInFunction, signature: &Signature) -> bool {
    (row.name, signature.generic) != ("halfBitsToInt16", Type::Vector(F16, 3))
}

#[test]
fn every_overload_compiles() {
    for (stage, source) in shaders(|_, _| true) {
        assert_eq!(compile(stage, &source)[0], spirv::MAGIC_NUMBER);
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn every_overload_gives_valid_spirv() {
    for (stage, source) in shaders(|_, _| true) {
        let words = compile(stage, &source);
        run(
            "spirv-val --target-env vulkan1.3 --allow-offset-texture-operand -",
            bytemuck::cast_slice(&words),
        )
        .unwrap_or_else(|message| panic!("in the {stage} shader: {message}"));
    }
}

#[test]
#[ignore = "needs glslc"]
fn glslc_accepts_every_overload() {
    let mut refusals = String::new();
    for (stage, source) in shaders(glslc_has) {
        let flags = "--target-env=vulkan1.3 -fauto-bind-uniforms -fauto-map-locations -w";
        let line = format!("glslc {flags} -fshader-stage={} - -o -", stage.ending());
        let Err(messages) = run(&line, source.as_bytes()) else { continue };
        let lines: Vec<&str> = source.lines().collect();
        let quote = |message: &str| {
            let number = message.split(':').nth(1).and_then(|number| number.parse::<usize>().ok());
            format!("{} {message}\n", number.map_or("", |number| lines[number - 1]))
        };
        refusals +=
            &format!("in the {stage} shader:\n{}", String::from_iter(messages.lines().map(quote)));
    }
    assert!(refusals.is_empty(), "{refusals}");
}

/// With `WGPU_OVERLOADS` set to a folder, this also writes the calls that compile there, for a tool
/// to follow through naga: one shader for each function, stage and component type.
#[test]
fn every_overload_compiles_for_wgpu_or_is_refused_at_its_line() {
    let mut accepted: BTreeMap<String, (Stage, Shader)> = BTreeMap::new();
    for_each_overload(|module, row, signature| {
        let stages = [Stage::Fragment, Stage::Compute].into_iter();
        for stage in stages.filter(|&stage| is_in(stage, row, signature)) {
            // Only what may depend on the stage goes into both.
            let is_arithmetic = matches!(row.lowering, Lowering::Direct(_) | Lowering::Pair(_));
            if stage == Stage::Compute && is_arithmetic && is_in(Stage::Fragment, row, signature) {
                continue;
            }
            let mut alone = Shader::default();
            alone.call(module, row, signature);
            let source = alone.source(stage, "");
            let options = Options::new().stage(stage).target(Target::Wgpu);
            if let Err(error) = crate::compile("call", &source, &options, |_| Err(String::new())) {
                let line = error.diagnostics().iter().find(|it| it.is_error()).unwrap().line();
                assert!(line >= Some(source.lines().count() as u32 - 2), "{error}");
                continue;
            }
            let scalar = signature.parameters.first().and_then(|it| it.0.scalar());
            let kind = scalar.filter(|it| it.width() != 32).map_or(32, Scalar::width);
            let name = format!("{}-{kind}.{}", row.name, stage.ending());
            let (_, shader) = accepted.entry(name).or_insert((stage, Shader::default()));
            shader.call(module, row, signature);
        }
    });
    assert!(accepted.contains_key("inverse-32.frag") && accepted.contains_key("barrier-32.comp"));
    if let Some(folder) = std::env::var_os("WGPU_OVERLOADS").map(PathBuf::from) {
        std::fs::create_dir_all(&folder).unwrap();
        for (name, (stage, shader)) in accepted {
            std::fs::write(folder.join(name), shader.source(stage, "")).unwrap();
        }
    }
}

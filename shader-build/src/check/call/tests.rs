//! Writes a call to every overload in the tables, and holds it against spirv-val and glslc.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::{Command, Stdio};

use spirv::Op;

use super::signatures::{self, Signature};
use crate::ir::{Length, Module};
use crate::language::Extension::{EXT_mesh_shader, KHR_compute_shader_derivatives};
use crate::language::Scalar::F16;
use crate::language::builtins::{
    BuiltInFunction, Lowering, Passing, Pattern, Rule, functions, type_named,
};
use crate::language::{
    Contents, Dim, Extension, FORMATS, Image, ImageClass, Scalar, Stage, Type, Version,
};
use crate::source::names::Names;
use crate::{Options, Target};

const VERSION: Version = Version { number: 460, es: false };

/// Each call goes into the first of these stages that has it.
const STAGES: [(Stage, &str); 7] = [
    (Stage::Fragment, ""),
    (Stage::Compute, ""),
    (Stage::Geometry, "layout(points) in; layout(points, max_vertices = 2) out;"),
    (Stage::Task, ""),
    (Stage::Mesh, "layout(points, max_vertices = 1, max_primitives = 1) out;"),
    (
        Stage::RayGeneration,
        "layout(location = 0) rayPayloadEXT int ray;
         layout(location = 0) callableDataEXT int data;",
    ),
    (Stage::Intersection, ""),
];

#[derive(Default)]
struct Shader {
    /// By the name that each declares.
    declarations: BTreeMap<String, String>,
    calls: Vec<String>,
}

impl Shader {
    pub fn call(&mut self, module: &Module, row: &BuiltInFunction, signature: &Signature) {
        // Scopes, storage classes and semantics, in order.
        let mut literals = match row.lowering {
            Lowering::ExplicitBarrier(Op::MemoryBarrier) => [1, 0x40, 0x8].iter(),
            Lowering::ExplicitBarrier(_) => [3, 3].iter(),
            Lowering::Atomic(_) => [1].iter(),
            _ => [].iter(),
        };
        let argument = |&(ty, passing): &(Type, Passing)| match passing {
            Passing::Literal => literals.next().unwrap_or(&0).to_string(),
            _ => self.argument(module, ty, passing),
        };
        let call = format!(
            "{}({})",
            row.name,
            signature.parameters.iter().map(argument).collect::<Vec<_>>().join(", ")
        );
        self.calls.push(match signature.result {
            Type::Void => format!("{call};"),
            result => format!("{{ {} result = {call}; }}", module.describe(result)),
        });
    }

    fn argument(&mut self, module: &Module, ty: Type, passing: Passing) -> String {
        let text = module.describe(ty);
        let (prefix, template) = match (passing, ty) {
            (_, Type::String) => return "\"%d\"".into(),
            (Passing::Constant, Type::Array(_)) => {
                return format!("{text}(ivec2(0), ivec2(1), ivec2(2), ivec2(3))");
            }
            (Passing::Payload(_), _) => return "0".into(),
            (Passing::Constant | Passing::Lane | Passing::ClusterSize | Passing::Committed, _) => {
                return format!("{text}(1)");
            }
            (Passing::Memory, _) => ("memory", "buffer NAME_block { TYPE NAME; };".into()),
            (Passing::Interpolant, _) => ("input", "flat in TYPE NAME;".into()),
            (_, Type::Image(image)) => ("bound", format!("{} uniform TYPE NAME;", layout(image))),
            (_, Type::Opaque(it)) if !it.is_object() => ("bound", "uniform TYPE NAME;".into()),
            _ => ("global", "TYPE NAME;".into()),
        };
        let name = format!("{prefix}_{}", text.replace(|c: char| !c.is_alphanumeric(), ""));
        self.declarations
            .insert(name.clone(), template.replace("TYPE", &text).replace("NAME", &name));
        name
    }

    fn source(&self, stage: Stage, head: &str) -> String {
        let suits = |extension: &Extension| match extension {
            EXT_mesh_shader => matches!(stage, Stage::Task | Stage::Mesh),
            KHR_compute_shader_derivatives => false,
            _ => extension.exists_in(VERSION),
        };
        let mut lines = vec!["#version 460".to_string()];
        lines.extend(
            Extension::all().filter(suits).map(|it| format!("#extension {} : enable", it.name())),
        );
        lines.extend(self.declarations.values().cloned());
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
    let [a, b, c] = [0, 1, 2]
        .map(|usage| module.types.cooperative_of(F16, [3, 16, 16, usage].map(Length::Fixed)));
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

/// Each stage with a shader that holds the calls for which `wanted` is true.
fn shaders(wanted: fn(&BuiltInFunction, &Signature) -> bool) -> Vec<(Stage, String)> {
    let mut module = Module::new(Stage::Fragment, VERSION, Names::default());
    let images = images(&module);
    let mut shaders = STAGES.map(|_| Shader::default());
    for row in functions() {
        let mut signatures = Vec::new();
        for seed in seeds(&mut module, row, &images) {
            signatures::expand(row, &mut module.types, &seed, Contents::SCALARS, &mut signatures);
        }
        assert!(!signatures.is_empty(), "{} has no overload", row.name);
        for signature in signatures.iter().filter(|signature| wanted(row, signature)) {
            let has = |(stage, _): &(Stage, &str)| {
                row.gate.stages.has(*stage) && signature.gate.stages.has(*stage)
            };
            shaders[STAGES.iter().position(has).unwrap()].call(&module, row, signature);
        }
    }
    STAGES
        .iter()
        .zip(shaders)
        .map(|(&(stage, head), shader)| (stage, shader.source(stage, head)))
        .collect()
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
    for (stage, source) in shaders(glslc_has) {
        let flags = "--target-env=vulkan1.3 -fauto-bind-uniforms -fauto-map-locations -w";
        let line = format!("glslc {flags} -fshader-stage={} - -o -", stage.ending());
        let Err(messages) = run(&line, source.as_bytes()) else { continue };
        let lines: Vec<&str> = source.lines().collect();
        let quote = |message: &str| {
            let number = message.split(':').nth(1).and_then(|number| number.parse::<usize>().ok());
            format!("{} {message}\n", number.map_or("", |number| lines[number - 1]))
        };
        panic!("in the {stage} shader:\n{}", messages.lines().map(quote).collect::<String>());
    }
}

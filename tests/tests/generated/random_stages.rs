//! Random pairs of stages link exactly if the validation layer accepts their pipeline.
//!
//! A pair starts as outputs and inputs that match. Some inputs then get a twist, which may or may
//! not be a fault; the test does not know. The twists leave out what we refuse and the layer
//! lets pass: reading a part of an output, `int` for `uint`, `patch` on one side only, and a block
//! whose members swap names.

use ash::vk::{self, ShaderStageFlags as Flags};
use fastrand::Rng;
use offscreen::Graphics;
use shader_tests::by_hand::ByHand;
use shader_tests::scratch::Scratch;
use shader_tests::vulkan::{Buffer, Vulkan, upload};

use crate::stages::{source, words_in};

const PROGRAMS: u64 = 150;

/// The stages of a pipeline, and the position of the first of the two that are random.
const PIPELINES: [(&[&str], usize); 5] = [
    (&["vert", "frag"], 0),
    (&["vert", "geom", "frag"], 0),
    (&["vert", "geom", "frag"], 1),
    (&["vert", "tesc", "tese", "frag"], 0),
    (&["vert", "tesc", "tese", "frag"], 1),
];

/// The scalar types, each with the prefix of its vectors.
const SCALARS: [(&str, &str); 3] = [("float", ""), ("int", "i"), ("uint", "u")];

/// An input or an output.
#[derive(Clone)]
struct Varying {
    name: String,
    scalar: usize,
    size: u32,
    is_array: bool,
    /// Whether it is the one member of a block.
    is_member: bool,
    is_patch: bool,
    /// The location and the component, unless they are automatic.
    start: Option<(u32, u32)>,
    is_used: bool,
}

impl Varying {
    /// Each has four locations to itself, and fills two at most.
    fn random(rng: &mut Rng, index: u32, has_patches: bool) -> Self {
        let size = rng.u32(1..=4);
        Self {
            name: format!("v{index}"),
            scalar: rng.usize(..SCALARS.len()),
            size,
            is_array: rng.u8(..4) == 0,
            is_member: rng.u8(..3) == 0,
            is_patch: has_patches && rng.bool(),
            start: (rng.u8(..3) > 0).then(|| (4 * index, rng.u32(0..=4 - size))),
            is_used: rng.u8(..3) > 0,
        }
    }

    fn twist(&mut self, rng: &mut Rng) {
        match (rng.u8(..6), &mut self.start) {
            (0, _) => self.scalar = if self.scalar == 0 { rng.usize(1..SCALARS.len()) } else { 0 },
            (1, None | Some((_, 0))) if self.size < 4 => self.size += 1,
            (2, Some((location, _))) => *location += 2,
            (3, Some((_, component))) if self.size < 3 => {
                *component = if *component >= self.size { 0 } else { 4 - self.size };
            }
            (4, Some((_, 0))) => self.start = None,
            _ => self.name.push('x'),
        }
    }

    /// Its declaration, and an expression for its first scalar.
    fn glsl(&self, ending: &str, storage: &str) -> (String, String) {
        let Self { name, size, .. } = self;
        let (scalar, prefix) = SCALARS[self.scalar];
        let ty = if *size == 1 { scalar.to_owned() } else { format!("{prefix}vec{size}") };
        let layout = self.start.map_or(String::new(), |(location, component)| {
            format!("layout(location = {location}, component = {component}) ")
        });
        let flat = if ending == "frag" { "flat " } else { "" };
        let patch = if self.is_patch { "patch " } else { "" };
        let (length, element) = if self.is_array { ("[2]", "[0]") } else { ("", "") };
        let (vertices, vertex) = match (ending, storage) {
            _ if self.is_patch => ("", ""),
            ("tesc", "out") => ("[]", "[gl_InvocationID]"),
            ("tesc" | "tese" | "geom", "in") => ("[]", "[0]"),
            _ => ("", ""),
        };
        if !self.is_member {
            return (
                format!("{layout}{flat}{patch}{storage} {ty} {name}{vertices}{length};"),
                format!("{name}{vertex}{element}.x"),
            );
        }
        let member = format!("{flat}{ty} m{length};");
        (
            format!("{patch}{storage} B{name} {{ {layout}{member} }} {name}{vertices};"),
            format!("{name}{vertex}.m{element}.x"),
        )
    }
}

/// The file ending and the text of each stage.
fn random_program(seed: u64) -> Vec<(&'static str, String)> {
    let rng = &mut Rng::with_seed(seed);
    let (endings, first) = PIPELINES[rng.usize(..PIPELINES.len())];
    let writer = endings[first];
    let reader = endings[first + 1];
    let has_patches = writer == "tesc";
    let mut outputs = String::new();
    let mut inputs = String::new();
    let mut writes = String::new();
    let mut reads = "float sum = 0;".to_owned();
    for index in 0..rng.u32(1..=4) {
        let output = Varying::random(rng, index, has_patches);
        let mut input = output.clone();
        if rng.u8(..4) == 0 {
            input.twist(rng);
        }
        if rng.u8(..6) > 0 {
            let (declaration, scalar) = output.glsl(writer, "out");
            outputs += &declaration;
            writes += &format!("{scalar} = 1;");
        }
        if rng.u8(..6) > 0 {
            let (declaration, scalar) = input.glsl(reader, "in");
            inputs += &declaration;
            reads.extend(input.is_used.then(|| format!("sum += {scalar};")));
        }
    }
    if writer == "vert" && reader != "frag" {
        let short_block = "gl_PerVertex { vec4 gl_Position; }";
        outputs.extend((rng.u8(..6) == 0).then(|| format!("out {short_block};")));
        inputs.extend((rng.u8(..6) == 0).then(|| format!("in {short_block} gl_in[];")));
        reads += "sum += gl_in[0].gl_Position.x;";
    }
    let stage = |&ending: &&'static str| {
        let (declarations, body) = match ending {
            _ if ending == writer => (&*outputs, format!("float sum = 0; {writes}")),
            _ if ending == reader => (&*inputs, reads.clone()),
            _ => ("", "float sum = 0;".to_owned()),
        };
        let result = match ending {
            "frag" => "result = sum;",
            "tesc" => "gl_TessLevelInner[0] = sum;",
            _ => "gl_Position = vec4(sum);",
        };
        (ending, source((ending, declarations, &(body + result))))
    };
    endings.iter().map(stage).collect()
}

/// The layer's errors about the pipeline. It also warns of outputs that nothing reads.
fn layer_errors(vulkan: &Vulkan, modules: &[(&str, Vec<u32>)]) -> Option<String> {
    let outcome = vulkan.scoped(|scope| {
        let mut stages = Vec::new();
        for (ending, words) in modules {
            let flags = match *ending {
                "vert" => Flags::VERTEX,
                "tesc" => Flags::TESSELLATION_CONTROL,
                "tese" => Flags::TESSELLATION_EVALUATION,
                "geom" => Flags::GEOMETRY,
                _ => Flags::FRAGMENT,
            };
            stages.push(scope.stage(flags, words)?);
        }
        let (_, descriptor) = upload(scope, &Buffer::uniform(0, &[0; 4]))?;
        let extent = vk::Extent2D { width: 1, height: 1 };
        let usage = vk::ImageUsageFlags::COLOR_ATTACHMENT;
        let pass = Graphics {
            stages: &stages,
            layout: &scope.layout(&[descriptor], &[])?,
            vertex_input: Default::default(),
            patch_size: modules.iter().any(|module| module.0 == "tesc").then_some(3),
            target: scope.image(vk::Format::R32_SFLOAT, extent, usage)?,
        };
        scope.draw(&pass, |_, _| {})
    });
    let is_warning = |line: &str| line.contains("but there is no corresponding Input");
    outcome.err().filter(|messages| !messages.lines().all(is_warning))
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn a_program_links_exactly_if_the_layer_accepts_its_pipeline() {
    let scratch = Scratch::new("random-stages");
    let programs: Vec<_> = (0..PROGRAMS).map(random_program).collect();
    let mut prints = String::new();
    for (seed, stages) in programs.iter().enumerate() {
        prints += &format!("println!(\"{{:?}}\", all::p{seed}::PROGRAM);\n");
        for (ending, text) in stages {
            scratch.write(&format!("shaders/p{seed}.{ending}"), text);
            prints += &format!("println!(\"{{:?}}\", all::p{seed}_{ending}::WORDS);\n");
        }
    }
    let items = "#![allow(deprecated)]\nshader_macros::include_shader!(mod all = \".\");";
    let printed = scratch.write("src/main.rs", format!("{items}\nfn main() {{\n{prints}}}")).run();

    let mut vulkan = Vulkan::open();
    let mut lines = printed.lines();
    let mut linked = 0;
    let mut disputes = String::new();
    for (seed, stages) in programs.iter().enumerate() {
        let links = lines.next().unwrap().starts_with("Program");
        let modules: Vec<_> =
            stages.iter().map(|stage| (stage.0, words_in(lines.next().unwrap()))).collect();
        let errors = layer_errors(&vulkan, &modules);
        if errors.is_some() {
            // An instance of the layer falls silent about a rule that is broken again and again.
            vulkan = Vulkan::open();
        }
        let agrees = match &errors {
            None => links,
            Some(errors) => !links && errors.contains("(SPIR-V Interface)"),
        };
        if !agrees {
            let texts: String = stages.iter().map(|stage| &*stage.1).collect();
            disputes += &format!("seed {seed}:\n{texts}links: {links}\nlayer: {errors:?}\n\n");
        }
        linked += u64::from(links);
    }
    assert!(disputes.is_empty(), "{disputes}");
    assert!((PROGRAMS / 4..PROGRAMS * 3 / 4).contains(&linked), "{linked} programs link");
}

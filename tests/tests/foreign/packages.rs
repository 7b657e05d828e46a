//! The setting `spirv` in users' crates.

use shader_tests::scratch::{Scratch, assert_contains, repository};
use shader_tests::tools;

use crate::{assembled, compile};

const VERTEX: &str = "#version 450
    layout(binding = 4) uniform Camera { mat4 view; } camera;
    layout(location = 0) in vec4 position;
    layout(location = 3) out vec4 tint;
    void main() { gl_Position = camera.view * position; tint = position; }";

/// It leaves its numbers to the other stage.
const FRAGMENT: &str = "#version 450
    uniform sampler2D map;
    uniform Camera { mat4 view; } camera;
    in vec4 tint;
    layout(location = 0) out vec4 color;
    void main() { color = camera.view * tint * texture(map, vec2(0)); }";

fn package(name: &str, settings: &str) -> Scratch {
    let scratch = Scratch::new(name);
    scratch.append("Cargo.toml", &format!("[package.metadata.shaders]\n{settings}\n"));
    scratch
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

#[test]
fn a_module_joins_a_program_unchanged_and_follows_its_file() {
    let scratch = package("foreign-mixed", "spirv = [\"sky*\"]\nstrip = true");
    let words = compile("a.vert", VERTEX);
    let big_endian = Vec::from_iter(words.iter().flat_map(|word| word.to_be_bytes()));
    scratch.write("shaders/sky.vert.spv", big_endian).write("shaders/sky.frag", FRAGMENT);
    scratch.write("shaders/ignored.spv", "no setting names this");
    let main = r#"shader_macros::include_shader!(mod sky = "sky");
        fn main() {
            let value = shader_macros::include_shader!("sky.vert.spv");
            assert_eq!(value, sky::vert::SHADER);
            assert_eq!((value.path, value.entry_point), ("sky.vert.spv", c"main"));
            let _ = (sky::Camera { view: [[0.0; 4]; 4] }, sky::vert::Vertex { position: [0.0; 4] });
            let [camera, map] = [sky::frag::BINDINGS.camera, sky::frag::BINDINGS.map];
            let tint = sky::frag::INPUTS.tint.location;
            print!("{} {} {tint} {:?}", camera.binding, map.binding, value.words);
        }"#;
    assert_eq!(scratch.write("src/main.rs", main).run(), format!("4 0 3 {words:?}"));
    assert!(scratch.build().was_fresh());

    let words = compile("a.vert", &VERTEX.replace("binding = 4", "binding = 0"));
    scratch.write("shaders/sky.vert.spv", bytes(&words));
    assert_eq!(scratch.run(), format!("0 1 3 {words:?}"));

    let words = compile("a.vert", &VERTEX.replace("mat4 view", "vec2 pad; mat4 view"));
    scratch.write("shaders/sky.vert.spv", bytes(&words));
    let parts = ["`mat4 view` at offset 16", "sky.frag:3:", "is `main` in `shaders/sky.vert.spv`"];
    assert_contains(&scratch.failure(), &parts);
}

#[test]
fn an_input_that_cannot_be_taken_out_needs_an_output() {
    let scratch = package("foreign-idle", "");
    scratch.replace("build.rs", "build()", "Builder::new().spirv(\"*.bin\").build()");
    let fragment = "#version 450\nlayout(location = 7) in float idle;\nvoid main() {}";
    scratch.write("shaders/sky.bin", bytes(&compile("a.frag", fragment)));
    scratch.write("shaders/sky.vert", VERTEX);
    scratch
        .write("src/main.rs", "shader_macros::include_shader!(mod sky = \"sky\");\nfn main() {}");
    assert_contains(&scratch.failure(), &["reads `float idle`", "an output for each input"]);
}

#[test]
fn every_mistake_is_reported_with_its_file() {
    let settings = r#"spirv = ["*.spv", "gone/*.spv"]
        target = "wgpu"
        overrides."vulkan.spv" = { target = "auto" }
        variants."sky.spv" = { A = [1, 2] }"#;
    let scratch = package("foreign-mistakes", settings);
    let vertex = bytes(&compile("a.vert", VERTEX));
    let combined = bytes(&compile("a.frag", FRAGMENT));
    scratch.write("shaders/sky.spv", &vertex).write("shaders/cut.spv", &vertex[..100]);
    scratch.write("shaders/lit.spv", &combined).write("shaders/vulkan.spv", &combined);
    let failure = scratch.write("shaders/text.spv", VERTEX).failure();
    let parts = [
        "`gone/*.spv` matches no SPIR-V file",
        "cannot use `shaders/cut.spv` as SPIR-V: ",
        "cannot use `shaders/text.spv` as SPIR-V: it does not start with SPIR-V's magic number",
        "`shaders/sky.spv` is compiled already",
        "wgpu cannot take `shaders/lit.spv`: it has `map`, a texture that is combined",
        "5 previous errors",
    ];
    assert_contains(&failure, &parts);
}

#[test]
#[ignore = "needs spirv-as"]
fn each_entry_point_is_a_module_and_all_share_the_words() {
    let settings = r#"spirv = ["*.spv"]
        programs.draw = ["all.spv#vertexMain", "all.spv#fragmentMain"]
        programs.mixed = ["flat.vert", "dxc.spv"]"#;
    let scratch = package("foreign-entries", settings);
    let no_compute = [("OpEntryPoint GLCompute", ";"), ("OpExecutionModeId", ";")];
    let one_name = [&no_compute[..], &[("vertexMain\"", "main\""), ("fragmentMain\"", "main\"")]];
    let twice = [(
        "OpEntryPoint GLCompute %compute \"walk/list\" %params %values",
        "OpEntryPoint Vertex %vertex \"*/ \\\"é\n`\" %camera %position %tint_out",
    )];
    for (name, words) in [
        ("all", assembled("slang", &[])),
        ("pair", assembled("slang", &one_name.concat())),
        ("many", assembled("slang", &twice)),
        ("dxc", assembled("dxc", &[("\"power\"", "\"po*/\nwer`\"")])),
    ] {
        scratch.write(&format!("shaders/{name}.spv"), bytes(&words));
    }
    // The same bytes and descriptors as in the module from DXC, as GLSL spells them.
    let flat = "#version 450
        layout(binding = 0) uniform Scene { vec4 columns[4]; float power; };
        layout(binding = 3) uniform sampler2D map;
        layout(location = 0) out vec2 uv;
        void main() { uv = columns[0].xy; }";
    let main = r#"//! A strict host.
        #![deny(warnings, missing_docs, clippy::all, clippy::pedantic)]
        shader_macros::include_shader!(pub mod shaders = ".");
        shader_macros::include_shader!(mod all = "all.spv");
        shader_macros::include_shader!(mod mixed = "mixed");
        fn main() {
            use shaders::{draw, many_spv, pair_spv};
            assert_eq!(all::walk_list::SHADER.entry_point.to_str(), Ok("walk/list"));
            assert_eq!(all::vertex_main::SHADER.path, "all.spv");
            assert!(std::ptr::eq(all::vertex_main::WORDS, all::fragment_main::WORDS));
            assert_eq!(std::mem::size_of::<all::Node>(), 24);
            assert_eq!(draw::frag::SHADER, all::fragment_main::SHADER);
            let pair = [pair_spv::main_vert::SHADER, pair_spv::main_frag::SHADER];
            assert_eq!(pair_spv::PROGRAM.shaders, pair);
            assert_eq!(many_spv::ue9::SHADER.entry_point.to_str(), Ok("*/ \"é\n`"));
            assert_eq!(mixed::PROGRAM.shaders.len(), 2);
        }"#;
    scratch.replace("Cargo.toml", "edition = \"2024\"", "edition = \"2018\"");
    scratch.write("shaders/flat.vert", flat).write("src/main.rs", main).run();
    scratch.cargo(&["clippy"]).success();

    scratch.append("src/main.rs", "const _: usize = all::PROGRAM.shaders.len();");
    scratch.append("src/main.rs", "const _: usize = shaders::many_spv::PROGRAM.shaders.len();");
    scratch.replace("shaders/flat.vert", "vec4 columns[4]", "ivec4 columns[4]");
    let parts = ["in the compute shader", "several pipelines", "`ivec4 columns[4]` at offset 0"];
    assert_contains(&scratch.failure(), &parts);
}

const COMPUTE: &str = "#version 450
    layout(local_size_x_id = 0) in;
    struct Particle { vec3 position; float mass; vec2 spin; };
    layout(binding = 2) uniform Forces { layout(row_major) mat3 turn; float weights[2]; } forces;
    layout(binding = 5) buffer Particles { uint count; Particle all[]; } particles;
    layout(push_constant) uniform Step { layout(offset = 8) float time; } step;
    void main() {
        uint i = gl_LocalInvocationID.x;
        particles.all[i].position = forces.turn * particles.all[i].position * step.time;
        particles.all[i].spin.y = particles.all[i].mass * forces.weights[i];
    }";

const RUN: &str = r#"
use ash::vk::BufferUsageFlags as Usage;
use shader_macros::{RuntimeArray, bytemuck::bytes_of};

shader_macros::include_shader!(mod step = "step.spv");

fn main() -> offscreen::Result<()> {
    let gpu = offscreen::Gpu::open(&[], &mut [])?;
    let scope = offscreen::Scope::new(&gpu);
    let turn = [[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]].into();
    let forces = step::Forces { turn, weights: [10.0, 100.0].into() };
    let forces = scope.buffer(Usage::UNIFORM_BUFFER, bytes_of(&forces))?;
    let particle = |mass| step::Particle { position: [1.0, 2.0, 3.0], mass, spin: [0.0; 2].into() };
    let header = step::Particles { count: 2.into() };
    let particles: Vec<u8> = header.to_bytes(&[particle(4.0), particle(5.0)]);
    let particles = scope.buffer(Usage::STORAGE_BUFFER, &particles)?;

    let wanted = step::SHADER.layout();
    let ranges = wanted.ash_push_constant_ranges();
    let layout = scope.pipeline_layout(&wanted.ash_sets(), &wanted.ash_pool_sizes(1), &ranges)?;
    let set = step::AshSet0 { forces: forces.handle.into(), particles: particles.handle.into() };
    scope.update(&set.writes(&wanted, layout.sets[0]).list());
    let constants = step::SpecConstants { local_size_x: 2 }.ash_specialization();
    let constants = constants.info();
    let stage = step::SHADER.ash_stage(scope.module(&step::SHADER.ash_module())?);
    let pipeline = scope.compute_pipeline(stage.specialization_info(&constants), &layout)?;
    scope.run(pipeline, &layout, |device, commands| unsafe {
        let range = step::PUSH_CONSTANT_RANGE;
        let push = step::Step { time: 2.0 };
        let stages = range.stages.into();
        device.cmd_push_constants(commands, layout.handle, stages, range.offset, bytes_of(&push));
        device.cmd_dispatch(commands, 1, 1, 1);
    })?;
    for particle in step::Particles::read(&particles.read()).1 {
        print!("{:?} {:?} ", particle.position, particle.spin.get());
    }
    assert_eq!(gpu.take_messages(), Some(Vec::new()));
    Ok(())
}"#;

#[test]
#[ignore = "needs glslc, spirv-as, a Vulkan driver and the validation layer"]
fn glslcs_module_runs_through_the_generated_types() {
    let text = tools::disassemble(&tools::glslc("a.comp", COMPUTE, &[]).unwrap());
    let words = tools::assemble(&text.replace("\"main\"", "\"advance\""), "spv1.0");
    let scratch = Scratch::new("foreign-run");
    let offscreen = repository().join("example-app/offscreen");
    let rest = format!(
        "ash = \"0.38\"\noffscreen = {{ path = {offscreen:?} }}\n\
         [package.metadata.shaders]\nspirv = [\"step.spv\"]\n"
    );
    scratch.replace("Cargo.toml", "shader-macros = {", "shader-macros = { features = [\"ash\"],");
    scratch.append("Cargo.toml", &rest).write("shaders/step.spv", bytes(&words));
    let expected = "[6.0, 2.0, 4.0] [0.0, 40.0] [6.0, 2.0, 4.0] [0.0, 500.0] ";
    assert_eq!(scratch.write("src/main.rs", RUN).run(), expected);
}

//! Any input gives diagnostics, or SPIR-V that validates.

#![no_main]

// By path, so that the tests' Vulkan harness is not built with instrumentation.
#[path = "../../src/mutation.rs"]
mod mutation;
#[expect(dead_code, reason = "only spirv-val is needed here")]
#[path = "../../src/tools.rs"]
mod tools;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};
use std::sync::{LazyLock, Mutex};

use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
use shader_build::{Include, Options, Target};

/// The seed corpus is plain shaders, so the text itself picks the stage.
const STAGES: [(&str, &str); 10] = [
    ("max_primitives", "mesh"),
    ("EmitMeshTasksEXT", "task"),
    ("local_size", "comp"),
    ("EmitVertex", "geom"),
    ("gl_TessCoord", "tese"),
    ("gl_TessLevel", "tesc"),
    ("reportIntersectionEXT", "rint"),
    ("ignoreIntersectionEXT", "rahit"),
    ("GL_EXT_ray_tracing", "rchit"),
    ("gl_Position", "vert"),
];

const TARGETS: [Target; 4] = [Target::Auto, Target::Vulkan1_2, Target::Vulkan1_3, Target::Wgpu];

/// The hashes of the modules that spirv-val has seen. Starting it costs as much as many
/// compilations.
static VALIDATED: LazyLock<Mutex<HashSet<u64, RandomState>>> = LazyLock::new(Mutex::default);

fuzz_target!(|bytes: &[u8]| {
    let source = String::from_utf8_lossy(bytes);
    let ending = STAGES.iter().find(|row| source.contains(row.0)).map_or("frag", |row| row.1);
    let options = Options::new().target(TARGETS[bytes.len() % 4]).debug(bytes.len() % 17 == 0);
    let include = |_: &shader_build::IncludeRequest<'_>| Ok(Include::new("included.glsl", &source));
    match shader_build::compile(&format!("fuzzed.{ending}"), &source, &options, include) {
        Ok(compiled) => {
            let mut validated = VALIDATED.lock().unwrap();
            let hash = validated.hasher().hash_one(&compiled.words);
            if validated.insert(hash) {
                tools::assert_valid(
                    &format!("the {ending} shader for {:?}", TARGETS[bytes.len() % 4]),
                    &compiled.words,
                );
            }
        }
        Err(error) => assert!(
            error.diagnostics().iter().any(|it| it.is_error()) && !error.to_string().is_empty()
        ),
    }
});

fn write(text: &str, room: &mut [u8]) -> usize {
    let length = text.len().min(room.len());
    room[..length].copy_from_slice(&text.as_bytes()[..length]);
    length
}

fuzz_mutator!(|bytes: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    if rng.u8(..4) == 0 {
        return fuzzer_mutate(bytes, size, max_size);
    }
    let source = String::from_utf8_lossy(&bytes[..size]).into_owned();
    write(&mutation::mutate(&source, &source, &mut rng), &mut bytes[..max_size])
});

fuzz_crossover!(|first: &[u8], second: &[u8], room: &mut [u8], seed: u32| {
    let [source, donor] = [first, second].map(String::from_utf8_lossy);
    write(&mutation::mutate(&source, &donor, &mut fastrand::Rng::with_seed(seed.into())), room)
});

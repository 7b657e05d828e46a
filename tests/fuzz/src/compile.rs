//! Any input gives diagnostics, or SPIR-V that validates. With `OPTIMISE` set, it is optimised.

#![no_main]

// By path, so that the tests' Vulkan harness is not built with instrumentation.
#[path = "../../src/mutation.rs"]
mod mutation;
mod validator;

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_crossover, fuzz_mutator, fuzz_target, fuzzer_mutate};
use shader_build::{DebugInfo, Include, IncludeRequest, Options, Target};

const TARGETS: [Target; 4] = [Target::Auto, Target::Vulkan1_2, Target::Vulkan1_3, Target::Wgpu];

static OPTIMISES: LazyLock<bool> = LazyLock::new(|| std::env::var_os("OPTIMISE").is_some());

fuzz_target!(|bytes: &[u8]| {
    let source = String::from_utf8_lossy(bytes);
    // Each seed starts with its file's ending, as in `//comp`.
    let ending = source.lines().next().and_then(|line| line.strip_prefix("//")).unwrap_or("frag");
    let target = TARGETS[bytes.len() % TARGETS.len()];
    let options = Options::new().target(target).optimize(*OPTIMISES);
    let options = match bytes.len() % 17 {
        0 => options.debug(true),
        1 => options.debug_info(DebugInfo::Full),
        _ => options,
    };
    let include = |_: &IncludeRequest<'_>| Ok(Include::new("included.glsl", &source));
    match shader_build::compile(&format!("fuzzed.{ending}"), &source, &options, include) {
        // What a shader spells by its numbers is not checked.
        Ok(_) if source.contains("GL_EXT_spirv_intrinsics") => {}
        Ok(compiled) => {
            if let Err(fault) = validator::validate(&compiled.words) {
                panic!("the module for {options:?} is invalid: {fault}");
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

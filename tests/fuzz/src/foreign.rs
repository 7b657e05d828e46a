//! Any bytes give an error, or a reflection and its Rust.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(error) = shader_build::try_spirv("fuzzed.spv", bytes) {
        assert!(error.to_string().contains("fuzzed.spv"), "{error}");
    }
});

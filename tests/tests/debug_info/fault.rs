//! The validation layer finds a fault while the shader runs, and quotes its line.

use std::env;

use shader_tests::vulkan::{Buffer, Dispatch, Vulkan};

use crate::{compile, full};

const LIBRARY: &str = "\
void put(uint at) {
    values[0] = 1;
    values[at] = 2;
    values[1] = 3;
}";

const SHADER: &str = "\
#version 450
layout(binding = 0) buffer Data { uint values[]; };
#include \"lib.glsl\"
void main() {
    put(gl_LocalInvocationIndex + 100);
}";

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn the_layer_quotes_the_line_of_a_write_out_of_bounds() {
    // SAFETY: only a driver reads the environment without Rust's lock, and no other test of this
    // binary opens one.
    unsafe { env::set_var("VK_LAYER_GPUAV_ENABLE", "1") };
    let vulkan = Vulkan::open();
    let words = compile(SHADER, LIBRARY, &full());
    let result = vulkan.compute_each(Dispatch::of(&words), &[vec![Buffer::storage(0, &[0; 16])]]);
    let said = result.expect_err("the layer sees no fault");
    assert!(said.contains("lib.glsl:3:5") && said.contains("values[at] = 2;"), "{said}");
    assert!(!said.contains("values[0]") && !said.contains("values[1]"), "{said}");
}

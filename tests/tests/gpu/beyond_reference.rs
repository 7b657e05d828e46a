//! Valid shaders that glslc gets wrong. The expected results are worked out from the specification.

use shader_tests::compilers::Compiler;
use shader_tests::fixture;
use shader_tests::vulkan::{Buffer, Dispatch, Vulkan};

const F: [f32; 4] = [0.5, 2.0, 8.0, 32.0];

/// Runs a shader whose uniform block starts with `n` and `F`, zero after that, and gives the buffer
/// at binding 1.
fn run(name: &str, n: [i32; 4], spec_constants: &[(u32, &[u8])]) -> Buffer {
    let words = Compiler::Ours.compile_file(&fixture(&format!("beyond-reference/{name}.comp")));
    let uniform = [bytemuck::cast_slice(&n), bytemuck::cast_slice(&F), &[0; 256][..]].concat();
    let buffers = [
        Buffer::uniform(0, &uniform),
        Buffer::storage(1, &[0xcd; 20]),
        Buffer::storage(2, &[0; 8]),
    ];
    Vulkan::open().compute(Dispatch { spec_constants, ..Dispatch::of(&words) }, &buffers).remove(1)
}

fn integers(name: &str, n: [i32; 4]) -> Vec<i32> {
    run(name, n, &[]).values()
}

#[test]
#[ignore = "needs spirv-val, a Vulkan driver and the validation layer"]
fn arguments_are_evaluated_left_to_right() {
    assert_eq!(integers("arguments-evaluated-left-to-right", [1, 1, 0, 0])[..3], [112, 122, 21]);
}

#[test]
#[ignore = "needs spirv-val, a Vulkan driver and the validation layer"]
fn a_declarator_may_be_named_like_a_struct() {
    let r: Vec<f32> = run("declarator-named-like-a-struct", [0; 4], &[]).values();
    assert_eq!(r[..4], [F[1], F[2], F[0] + F[2], F[0]]);
}

#[test]
#[ignore = "needs spirv-val, a Vulkan driver and the validation layer"]
fn floats_fold_in_single_precision() {
    let out = run("fold-float-in-single-precision", [3, 0, 0, 0], &[]);
    let r: Vec<f32> = out.values();
    assert_eq!(r[0], 0.0);
    assert!((r[1] - (F[0] + 1.490_116)).abs() < 1e-5, "{}", r[1]);
    assert_eq!(out.values::<i32>()[2..4], [1, 16_777_216 + 3]);
}

#[test]
#[ignore = "needs spirv-val, a Vulkan driver and the validation layer"]
fn pasted_tokens_are_rescanned_in_conditions() {
    assert_eq!(
        integers("paste-result-rescanned-in-if", [1, 2, 3, 0])[..3],
        [100 + 2, 9 + 2, 6 * 3]
    );
}

#[test]
#[ignore = "needs spirv-val, a Vulkan driver and the validation layer"]
fn a_macro_that_names_itself_expands_once() {
    let expected = [2 * (1 + 10), 2 * ((2 + 1) * 2), 4 * (3 * 2 + 1)];
    assert_eq!(integers("self-referential-macro-in-argument", [1, 2, 3, 0])[..3], expected);
}

#[test]
#[ignore = "needs spirv-val, a Vulkan driver and the validation layer"]
fn arrays_of_specialized_length_take_constant_indices() {
    let name = "spec-constant-sized-array-constant-index";
    let n = [1, 2, 3, 0];
    assert_eq!(integers(name, n)[..3], [41 + 31, 21 + 2, 53]);
    assert_eq!(
        run(name, n, &[(0, &3i32.to_ne_bytes())]).values::<i32>()[..3],
        [41 + 31, 21 + 2, 75]
    );
}

#[test]
#[ignore = "needs spirv-val, a Vulkan driver and the validation layer"]
fn a_struct_with_a_bool_equals_its_copy_in_a_block() {
    // `given.cells[0].live` has the bytes of `F[2]`, so it is true but not 1.
    let name = "struct-equality-with-block-bool";
    assert_eq!(integers(name, [0, 0, 2, 0]), [1, 0, 1, 1, 0]);
    assert_eq!(integers(name, [1, 1, 0, 7]), [1, 1, 0, 1, 1]);
}

#[test]
#[ignore = "needs spirv-val, a Vulkan driver and the validation layer"]
fn bit_functions_take_64_bits() {
    for value in [0, -1, 0x0123_4567_89ab_cdef, -0x30_0000_0000, 0x8000_0000_i64] {
        let lowest = if value == 0 { -1 } else { value.trailing_zeros() as i32 };
        let highest = 63 - (value ^ value >> 63).leading_zeros() as i32;
        let expected = [value.count_ones() as i32, lowest * 100 + highest];
        let n = [value as i32, (value >> 32) as i32, 0, 0];
        assert_eq!(integers("bit-functions-on-64-bits", n)[..2], expected, "{value:x}");
    }
}

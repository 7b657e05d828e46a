//! A damaged module gives an error that names it, or a reflection: never a panic or a hang.
//!
//! `MUTANTS=N` tries more than the first 4,000.

use std::env;

use fastrand::Rng;
use shader_tests::fixture;
use shader_tests::scratch::assert_contains;

use crate::{assembled, compile, read, shaders_in};

const EDGES: [u32; 9] = [0, 1, 2, 3, 5, 0xffff, 0x4000_0000, 0x7fff_fffc, u32::MAX];
const OP_TYPE_ARRAY: u32 = 28;
const OP_TYPE_STRUCT: u32 = 30;
const OP_FUNCTION: u32 = 54;

/// Where each instruction starts, and then the end.
fn starts(words: &[u32]) -> Vec<usize> {
    let next = |&at: &usize| words.get(at).map(|word| at + (word >> 16) as usize);
    std::iter::successors(Some(5), next).collect()
}

/// Mostly changes the declarations, and keeps the lengths of instructions, so as to get far.
fn mutate(words: &[u32], rng: &mut Rng) -> Vec<u32> {
    let starts = starts(words);
    let declarations = starts.iter().position(|&at| words[at] & 0xffff == OP_FUNCTION).unwrap();
    let mut pick = || {
        let count = if rng.u8(..8) == 0 { starts.len() - 1 } else { declarations };
        let index = rng.usize(..count);
        starts[index]..starts[index + 1]
    };
    let picks = [pick(), pick(), pick()];
    let mut mutant = words.to_vec();
    for instruction in &picks[..rng.usize(1..=3)] {
        let at = rng.usize(instruction.clone()).max(instruction.start + 1).min(words.len() - 1);
        match rng.u8(..10) {
            0..=2 => mutant[at] = rng.u32(..words[3]),
            3..=4 => mutant[at] = EDGES[rng.usize(..EDGES.len())],
            5 => mutant[at] = mutant[at].wrapping_add_signed(rng.i32(-4..=4)),
            6 => mutant[rng.usize(..words.len())] ^= 1 << rng.u32(..32),
            // An opcode that is not in use makes the instruction one to pass over.
            7 => mutant[instruction.start] |= 0xfff0,
            8 => mutant[instruction.start] = mutant[instruction.start] & !0xffff | rng.u32(19..60),
            _ => mutant[at] = words[rng.usize(picks[0].clone())],
        }
    }
    mutant
}

fn try_mutants(modules: &[Vec<u32>]) {
    let count = env::var("MUTANTS").map_or(4000, |count| count.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..count {
        let mut rng = Rng::with_seed(seed);
        match read(&mutate(&modules[rng.usize(..modules.len())], &mut rng)) {
            Ok(_) => accepted += 1,
            // A panic would have become an "internal compiler error".
            Err(error) => assert!(
                error.contains("`a.spv`") && !error.contains("internal compiler error"),
                "seed {seed}: {error}"
            ),
        }
    }
    assert!((count / 10..count * 9 / 10).contains(&accepted), "{accepted} of {count} are accepted");
}

#[test]
fn mutants_of_our_modules_are_read_or_refused() {
    let shaders = shaders_in(&fixture("")).into_iter().map(|(_, compiled)| compiled.words);
    try_mutants(&Vec::from_iter(shaders.filter(|words| words.len() < 2000)));
}

#[test]
#[ignore = "needs spirv-as"]
fn mutants_with_other_compilers_habits_are_read_or_refused() {
    try_mutants(&[assembled("dxc", &[]), assembled("slang", &[])]);
}

fn small() -> Vec<u32> {
    let source = "#version 450
        layout(binding = 0) buffer Data { uint number; } data;
        void set() { data.number = 1; }
        void main() { set(); }";
    compile("a.comp", source)
}

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    let words = small();
    let bytes: &[u8] = bytemuck::cast_slice(&words);
    for length in 0..bytes.len() {
        let error = shader_build::try_spirv("a.spv", &bytes[..length]).unwrap_err().to_string();
        assert_contains(&error, &["cannot use `a.spv` as SPIR-V: "]);
    }
}

/// `small`, with a chain of types in place of its `uint`. `next` gives the opcode and the operands
/// of each from the one before it and from the constant 1.
fn with_nested_member(depth: u32, next: fn(u32, u32) -> Vec<u32>) -> Vec<u32> {
    let mut words = small();
    let starts = starts(&words);
    let block = *starts.iter().find(|&&at| words[at] & 0xffff == OP_TYPE_STRUCT).unwrap();
    let one = words[3];
    let mut inner = words[block + 2];
    let mut added = vec![4 << 16 | 43, inner, one, 1];
    for id in one + 1..=one + depth {
        let instruction = next(inner, one);
        added.extend([(instruction.len() as u32 + 1) << 16 | instruction[0], id]);
        added.extend(&instruction[1..]);
        // `OpDecorate ArrayStride`, and `OpMemberDecorate Offset` for two members.
        added.extend([4 << 16 | 71, id, 6, 4]);
        added.extend([5 << 16 | 72, id, 0, 35, 0]);
        added.extend([5 << 16 | 72, id, 1, 35, 2u32.saturating_pow(id - one + 1)]);
        inner = id;
    }
    words[3] = inner + 1;
    words[block + 2] = inner;
    words.splice(block..block, added);
    words
}

#[test]
fn types_that_are_deep_or_double_cost_little() {
    let array = |inner, one| vec![OP_TYPE_ARRAY, inner, one];
    read(&with_nested_member(250, array)).unwrap();
    assert_contains(
        &read(&with_nested_member(50_000, array)).unwrap_err(),
        &["limit of 260 levels"],
    );

    let pair = |inner, _| vec![OP_TYPE_STRUCT, inner, inner];
    let reflection = &read(&with_nested_member(28, pair)).unwrap()[0];
    assert_eq!(reflection.structs[0].size, 1 << 30);
    assert_contains(&read(&with_nested_member(200, pair)).unwrap_err(), &["`Data`", "2 GiB"]);
}

#[test]
fn what_is_newer_than_the_reader_is_passed_over() {
    let mut words = small();
    let starts = starts(&words);
    let find = |opcode| *starts.iter().find(|&&at| words[at] & 0xffff == opcode).unwrap();
    let [access_chain, name, capability] = [65, 5, 17].map(find);
    // The only use of the buffer is now in an unknown instruction.
    words[access_chain] = words[access_chain] & !0xffff | 0xfff0;
    words.splice(name..name, [4 << 16 | 71, 1, 99_999, 7]);
    words.splice(capability..capability, [2 << 16 | 17, 99_999]);
    let reflection = &read(&words).unwrap()[0];
    assert!(reflection.resources[0].used);
    assert_eq!(reflection.capabilities, ["99999", "Shader"]);
}

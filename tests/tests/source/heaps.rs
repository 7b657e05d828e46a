//! The offsets of the members of a heap block, which depend on the device's sizes of descriptors.

use std::collections::HashMap;

use shader_build::{Options, Target};

const SHADER: &str = "
#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_structured_descriptor_heap : require
#extension GL_EXT_samplerless_texture_functions : require
layout(buffer_type) buffer Result { double sum; };
struct Tail { double a; float b; };
struct Mixed { float c; texture2D maps[3]; vec3 d; };
layout(heap_offset = 1000) resourceheap Heap {
    float first;
    Tail tail;
    Tail tails[2];
    float after;
    layout(descriptor_size = 64) texture2D large[2];
    Result result;
    layout(offset = 500) float placed;
    Mixed mixed[];
} heap;
void main() {
    double sum = heap.first;
    sum += heap.tails[1].b;
    sum += heap.after;
    sum += textureSize(heap.large[1], 0).x;
    sum += heap.placed;
    sum += textureSize(heap.mixed[2].maps[1], 0).x;
    sum += heap.mixed[2].d.y;
    heap.result.sum = sum;
}";

/// Where in the heap each member that the shader reaches starts, on a device with these sizes.
fn offsets(listing: &str, image: u32, buffer: u32) -> Vec<u32> {
    let mut values = HashMap::new();
    let mut heap = "";
    let mut offsets = Vec::new();
    for line in listing.lines() {
        let words = Vec::from_iter(line.split_whitespace());
        let [id, "=", ref instruction @ ..] = words[..] else { continue };
        let value = match *instruction {
            ["OpTypeImage", ..] => image,
            ["OpTypeBufferEXT", ..] => buffer,
            ["OpConstant", _, number] => number.parse().unwrap(),
            ["OpConstantSizeOfEXT", _, descriptor] => values[descriptor],
            ["OpSpecConstantOp", _, "Select", test, yes, no] => {
                values[if values[test] != 0 { yes } else { no }]
            }
            ["OpSpecConstantOp", _, op, a, b] => match (op, values[a], values[b]) {
                ("IAdd", a, b) => a + b,
                ("ISub", a, b) => a - b,
                ("IMul", a, b) => a * b,
                ("UDiv", a, b) => a / b,
                ("UGreaterThan", a, b) => u32::from(a > b),
                _ => panic!("{line}"),
            },
            ["OpUntypedVariableKHR", ..] => {
                heap = id;
                continue;
            }
            ["OpUntypedAccessChainKHR", _, _, base, index] if base == heap => {
                offsets.push(values[index] - 1000);
                continue;
            }
            _ => continue,
        };
        values.insert(id, value);
    }
    offsets
}

#[test]
#[ignore = "needs spirv-dis"]
fn members_follow_each_other_at_the_sizes_of_the_device() {
    let options = Options::new().target(Target::Vulkan1_3);
    let compiled = shader_build::compile("heap.comp", SHADER, &options, |_| Err(String::new()));
    let listing = shader_tests::tools::disassemble(&compiled.unwrap().words);
    // `Mixed` has 160 bytes and starts at 512, and then 48 bytes and starts at 504.
    assert_eq!(offsets(&listing, 32, 16), [0, 24, 52, 128, 500, 896, 960, 192]);
    assert_eq!(offsets(&listing, 8, 128), [0, 24, 52, 128, 500, 616, 632, 256]);
}

//! Subgroup operations and atomics, which only a whole workgroup shows.

use shader_tests::vulkan::{Buffer, Dispatch};

use crate::routes::{Rig, Tally, same_bytes};

const INVOCATIONS: usize = 32;
/// How many values an invocation may keep.
const ROOM: usize = 96;
const HEADER: &str = "#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Kept { uint kept[]; };
#define ME gl_LocalInvocationIndex
uint count = 0;
void keep(uint x) { kept[32 * count++ + ME] = x; }
void keep(int x) { keep(uint(x)); }
void keep(bool x) { keep(uint(x)); }
void keep(float x) { keep(floatBitsToUint(x == 0.0 ? 0.0 : x)); }
void keep(uvec2 x) { keep(x.x); keep(x.y); }
void keep(ivec2 x) { keep(x.x); keep(x.y); }
void keep(bvec2 x) { keep(x.x); keep(x.y); }
void keep(vec2 x) { keep(x.x); keep(x.y); }
";

/// The floats are powers of two, so that no order of the operations rounds.
const OPERANDS: [(&str, &[&str]); 7] = [
    ("ME * 2654435761u", &["Add", "Mul", "Min", "Max", "And", "Or", "Xor"]),
    ("int(ME * 37 % 11) - 5", &["Add", "Mul", "Min", "Max", "And", "Or", "Xor"]),
    ("ivec2(7 - int(ME), ME * ME)", &["Add", "Mul", "Min", "Max", "And", "Or", "Xor"]),
    ("float[](2, -1, 0.5)[ME % 3]", &["Add", "Mul", "Min", "Max"]),
    ("vec2(1 << ME % 3, -0.5)", &["Add", "Mul", "Min", "Max"]),
    ("ME % 5 != 2", &["And", "Or", "Xor"]),
    ("bvec2(ME % 3 == 1, ME < 6)", &["And", "Or", "Xor"]),
];

#[rustfmt::skip]
const OTHER_OPERATIONS: &[&str] = &[
    "subgroupElect()", "subgroupAll(ME != 9)", "subgroupAny(ME == 9)", "subgroupAllEqual(ME / 6)",
    "subgroupAllEqual(vec2(ME / 6, 1))", "subgroupBroadcastFirst(ME)",
    "subgroupBroadcastFirst(ME % 2 == 0)", "subgroupBallot(ME % 3 == 0).xy",
    "subgroupBallotBitCount(subgroupBallot(ME % 3 == 0))",
    "subgroupBallotInclusiveBitCount(subgroupBallot(ME % 3 == 0))",
    "subgroupBallotExclusiveBitCount(subgroupBallot(ME % 3 == 0))",
    "subgroupBallotBitExtract(uvec4(5), ME % 4)", "subgroupInverseBallot(uvec4(5))",
    "subgroupBallotFindLSB(subgroupBallot(true))", "subgroupBallotFindMSB(subgroupBallot(true))",
    "subgroupShuffle(ME * 3, gl_SubgroupInvocationID)",
];

/// Declarations, and a body whose results do not depend on the order of the invocations.
const ATOMICS: [(&str, &str); 5] = [
    (
        "layout(binding = 1) buffer B { uint first; uvec3 v; ivec4 w[2]; uvec2 tail[]; };",
        "atomicAdd(v.y, ME); atomicMin(w[ME % 2][ME % 4], -int(ME)); atomicOr(tail[ME % 3].y, 1 << ME);
         memoryBarrierBuffer(); barrier(); keep(v.xy); keep(w[1].yw); keep(tail[2]);",
    ),
    (
        "struct S { float f; uvec2 v; mat2 m; int n; };
         layout(binding = 1, std140) buffer B { S s[2]; S copy; };",
        "atomicXor(s[ME % 2].v.y, ME * 77); atomicMax(s[1].n, int(ME) << 24);
         memoryBarrierBuffer(); barrier(); if (ME == 0) copy = s[1];",
    ),
    (
        "struct S { uint n; float f; ivec3 v; }; shared S s; shared S t[2];",
        "if (ME == 0) { s = S(1, 2.5, ivec3(3, 4, 5)); t = S[](s, s); } barrier();
         atomicAdd(s.n, ME); atomicMax(s.v.y, int(ME)); atomicAnd(t[ME % 2].v[ME % 3], ~int(ME));
         barrier(); S c = s; keep(c.n); keep(c.f); keep(c.v.xy); keep(t[1].v.zy); keep(t[0] == s);",
    ),
    (
        "shared uvec4 v; shared uint bins[4];",
        "if (ME == 0) { v = uvec4(1, 2, 3, 4); bins = uint[](0, 0, 0, 9); } barrier();
         atomicAdd(v[ME % 4], 1); atomicAdd(bins[ME % 3], ME); atomicCompSwap(bins[3], 9, 11);
         barrier(); if (ME == 0) v.zx += uvec2(10, 20); barrier();
         uint c[4] = bins; keep(v.xy); keep(v.wz); keep(c[ME % 4]);",
    ),
    (
        "shared int n; shared ivec2 own[32]; void bump(inout ivec2 x) { x++; }",
        "own[ME] = ivec2(ME, 7); n = 0; barrier(); keep(atomicExchange(own[ME].y, -3));
         keep(atomicCompSwap(own[ME].x, 4, 40)); bump(own[ME]); keep(own[ME]); atomicAdd(n, -2);
         barrier(); keep(n);",
    ),
];

fn check(rig: &Rig, tally: &mut Tally, declarations: &str, body: &str) {
    let source = format!("{HEADER}{declarations}\nvoid main() {{ {body} }}\n");
    let words = Vec::from_iter((0..128_u32).map(|word| 0x0100_0000 + 3 * word));
    let buffers = vec![
        Buffer::storage(0, &[0xff; 4 * INVOCATIONS * ROOM]),
        Buffer::storage(1, bytemuck::cast_slice(&words)),
    ];
    tally.add(body, rig.compare(&source, Dispatch::default(), &[buffers], same_bytes), &[]);
}

/// Keeps each value once for all invocations, and once for some of them.
fn keeping(values: impl Iterator<Item = String>) -> String {
    let statements: String = values.map(|value| format!("keep({value}); ")).collect();
    format!("{statements}if (ME % 7 != 0 && ME != 10) {{ {statements}}}")
}

#[test]
fn subgroup_operations_agree() {
    let rig = Rig::open();
    let mut tally = Tally::default();
    for (operand, operations) in OPERANDS {
        let calls = ["", "Inclusive", "Exclusive"].into_iter().flat_map(|scan| {
            operations.iter().map(move |name| format!("subgroup{scan}{name}({operand})"))
        });
        check(&rig, &mut tally, "", &keeping(calls));
    }
    check(&rig, &mut tally, "", &keeping(OTHER_OPERATIONS.iter().map(|&call| call.to_owned())));
    tally.assert_at_least(OPERANDS.len() + 1);
}

#[test]
fn atomics_on_components_and_members_agree() {
    let rig = Rig::open();
    let mut tally = Tally::default();
    for (declarations, body) in ATOMICS {
        check(&rig, &mut tally, declarations, body);
    }
    tally.assert_at_least(ATOMICS.len());
}

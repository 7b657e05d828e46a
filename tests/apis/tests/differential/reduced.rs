//! What naga gets wrong or refuses unless the target rewrites it, each in its smallest form.

use shader_tests::vulkan::{Buffer, Dispatch};

use crate::routes::{Rig, Tally, same_bytes};

const HEADER: &str = "#version 450
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
layout(constant_id = 0) const int CHOSEN = 3;
layout(binding = 0) buffer Data { uvec4 u; ivec4 i; vec4 f; ivec2 grid[2][2]; };
";

const BODIES: &[&str] = &[
    "u.x = -u.y; u.zw = -u.wz;",
    "i.xyz = ivec3(ivec2(1, 2), CHOSEN); u = uvec4(uvec3(1, 2, 3), u.x);",
    "i = ivec4(ivec2(CHOSEN, 2), ivec2(4, 5)) + ivec4(ivec3(CHOSEN), 1);",
    "const ivec2 PAIR = ivec2(7, 8); i = ivec4(PAIR.yx, PAIR[CHOSEN - 2], CHOSEN);",
    "u.x = uint(uint64_t(i.y) >> 40); u.zw = uvec2(u64vec2(i.wx) >> 32);",
    "uint64_t n = u.z; u.x = uint((n << 40ul) >> n * 13); i.y >>= int64_t(1); i.zw <<= n;",
    "i.x = CHOSEN << 30; i.y = (i.z = 7) << 30; i.w = (u.x++, 6) << 29;",
    "if (CHOSEN != 3) { i.x /= CHOSEN - 3; i.y = i[CHOSEN + 1]; } else { i.z = 1; }",
    "f.x = float(double(CHOSEN) * -4.0lf); u.y = uint(int64_t(double(CHOSEN)));",
    "i.x = CHOSEN; grid = ivec2[][](ivec2[](ivec2(1), ivec2(2)), ivec2[](ivec2(3), ivec2(4)));",
    "i.x = CHOSEN; u.x = uint(mat2(f) == mat2(0.5, -1.5, 2, 7)); f += vec4(mat2(f) + mat2(3));",
    "for (int n = 0; n < 3; n++) { switch (CHOSEN) {
        case 3: switch (u.x) { case 1: { continue; } i.x++; case 2: { break; } i.y++; } i.z++;
        case 4: break;
    } i.w++; }",
];

#[test]
fn reduced_shaders_leave_the_same_bytes() {
    let rig = Rig::open();
    let mut tally = Tally::default();
    let floats = [0.5_f32, -1.5, 2.0, 7.0].map(f32::to_bits);
    let data =
        [[1, 2, 3, u32::MAX], [5, -6, 7, i32::MIN].map(i32::cast_unsigned), floats, [0; 4], [0; 4]];
    let inputs = [vec![Buffer::storage(0, bytemuck::bytes_of(&data))]];
    for body in BODIES {
        let source = format!("{HEADER}void main() {{ {body} }}\n");
        tally.add(body, rig.compare(&source, Dispatch::default(), &inputs, same_bytes), &[]);
    }
    tally.assert_at_least(BODIES.len());
}

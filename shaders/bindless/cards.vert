// One card for each instance, read through its device address.
#version 460
#include "shared.glsl"

layout(push_constant) uniform View {
    Cards table;
    vec2 half_size;
};

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uint slot;

const vec2 CORNERS[6] = { vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1) };

void main() {
    Card card = table.cards[gl_InstanceIndex];
    mat2 turn = mat2(cos(card.angle), sin(card.angle), -sin(card.angle), cos(card.angle));
    uv = CORNERS[gl_VertexIndex];
    slot = card.slot;
    gl_Position = vec4(card.center + half_size * (turn * (2.0 * uv - 1.0)), 0.5, 1.0);
}

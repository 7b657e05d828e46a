#version 460
#include "shared.glsl"

layout(push_constant) uniform Border { layout(offset = 16) vec4 border_color; };

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint slot;
layout(location = 0) out vec4 color;

void main() {
    vec4 face = texture(nonuniformEXT(sampler2D(heap[slot], filtering)), uv);
    color = any(greaterThan(abs(uv - 0.5), vec2(0.42))) ? border_color : face;
}

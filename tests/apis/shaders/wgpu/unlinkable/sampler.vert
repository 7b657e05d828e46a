// One sampler, with and without comparison.
#version 450
#include "../cover.glsl"
layout(binding = 0) uniform sampler how;
layout(binding = 1) uniform texture2D heights;
void main() {
    cover();
    gl_Position.z = textureLod(sampler2D(heights, how), vec2(0), 0).x;
}

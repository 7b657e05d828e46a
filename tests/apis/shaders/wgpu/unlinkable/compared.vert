// One texture, with and without comparison.
#version 450
#include "../cover.glsl"
layout(binding = 0) uniform sampler2D map;
void main() {
    cover();
    gl_Position.z = textureLod(map, vec2(0), 0).x;
}

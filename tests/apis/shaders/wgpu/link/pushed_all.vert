// This stage's push constants reach those of the fragment shader.
#version 450
#include "../cover.glsl"
layout(push_constant) uniform Early { vec4 first; };
out float a;
void main() {
    cover();
    a = first.x;
}

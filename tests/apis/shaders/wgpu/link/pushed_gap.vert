// There is a gap between this stage's push constants and those of the fragment shader.
#version 450
#include "../cover.glsl"
layout(push_constant) uniform Early { float first; };
out float a;
void main() {
    cover();
    a = first;
}

// One buffer, `readonly` in one stage.
#version 450
#include "../cover.glsl"
layout(binding = 0) readonly buffer Data { float x; };
void main() {
    cover();
    gl_Position.z = x;
}

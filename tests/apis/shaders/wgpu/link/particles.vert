// The compute shader of this stem writes the buffer, in a pipeline of its own.
#version 450
#include "../cover.glsl"
layout(binding = 0) readonly buffer Sizes { float size; };
void main() {
    cover();
    gl_Position.z = size;
}

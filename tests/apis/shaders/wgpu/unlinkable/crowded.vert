// A uniform block in the set of an array.
#version 450
#include "../cover.glsl"
layout(binding = 0) uniform Camera { float z; };
void main() {
    cover();
    gl_Position.z = z;
}

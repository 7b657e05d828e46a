// One image, `readonly` in one stage.
#version 450
#include "../cover.glsl"
layout(binding = 0, r32f) readonly uniform image2D picture;
void main() {
    cover();
    gl_Position.z = imageLoad(picture, ivec2(0)).x;
}

#version 450
#include <camera.glsl>
layout(push_constant) uniform Push { layout(offset = 64) vec3 shift; } push;
layout(location = 0) in vec3 position;
layout(location = 1) in vec2 inUV;
layout(location = 2) in mat2 turn;
layout(location = 0) out vec2 uv;
void main() {
    uv = turn * inUV;
    gl_Position = camera.view * vec4(position + push.shift, 1.0);
}

#version 450
layout(set = 0, binding = 0) uniform Placement { vec2 shift; } placement;

layout(location = 0) in vec2 position;
layout(location = 0) out vec2 uv;

void main() {
    uv = position;
    gl_Position = vec4(position + placement.shift, 0.0, 1.0);
}

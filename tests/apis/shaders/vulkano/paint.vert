#version 450
layout(push_constant) uniform Push { vec4 shift; float zoom; };

layout(location = 0) in vec2 inPosition;
layout(location = 1) in vec3 inColor;
layout(location = 0) out vec3 tint;

void main() {
    tint = inColor;
    gl_Position = vec4(zoom * inPosition, 0.0, 1.0) + shift;
}

#version 450
layout(push_constant) uniform Push { vec2 shift; };
layout(location = 0) in vec2 position;
void main() { gl_Position = vec4(position + shift, 0.0, 1.0); }

#version 450
in float a;
layout(push_constant) uniform Late { layout(offset = 16) float b; layout(offset = 32) vec2 c; };
layout(location = 0) out vec4 color;
void main() { color = vec4(a, b, c); }

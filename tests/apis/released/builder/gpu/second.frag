#version 450
const int COUNT = TAPS;
layout(binding = 0) uniform Tint { vec3 color; } tint;
layout(location = 0) out vec4 color;
void main() { color = vec4(tint.color, COUNT); }

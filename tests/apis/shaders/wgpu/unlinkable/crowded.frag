#version 450
layout(binding = 1) uniform sampler2D maps[2];
layout(location = 0) out vec4 color;
void main() { color = texture(maps[1], vec2(0)); }

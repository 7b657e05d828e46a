#version 450
layout(binding = 0) buffer Result { vec4 result; };
layout(binding = 1) uniform sampler2D maps[];
void main() { result = textureLod(maps[1], vec2(0.5), 0.0); }

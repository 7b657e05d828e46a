#version 450
layout(binding = 0) uniform sampler2DShadow map;
layout(location = 0) out vec4 color;
void main() { color = vec4(texture(map, vec3(0))); }

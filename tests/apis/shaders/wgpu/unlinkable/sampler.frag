#version 450
layout(binding = 0) uniform samplerShadow how;
layout(binding = 2) uniform texture2D depths;
layout(location = 0) out vec4 color;
void main() { color = vec4(texture(sampler2DShadow(depths, how), vec3(0))); }

#version 450
layout(binding = 0, r32f) uniform image2D picture;
layout(location = 0) out vec4 color;
void main() { color = imageLoad(picture, ivec2(0)); }

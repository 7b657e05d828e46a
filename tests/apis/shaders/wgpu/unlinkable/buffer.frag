#version 450
layout(binding = 0) buffer Data { float x; };
layout(location = 0) out vec4 color;
void main() { color = vec4(x++); }

#version 450
layout(location = 0) in float a;
layout(location = 1) flat in float b;
layout(location = 2) in vec2 unwritten;
layout(location = 3) in mat2 split;
layout(location = 0) out vec4 color;
void main() { color = vec4(a); }

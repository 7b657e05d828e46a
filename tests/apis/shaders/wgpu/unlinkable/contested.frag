#version 450
#if FLAT
flat
#endif
in float a;
layout(location = 0) out vec4 color;
void main() { color = vec4(a); }

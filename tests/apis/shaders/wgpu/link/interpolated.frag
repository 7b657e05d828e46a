#version 450
flat in float a;
noperspective in float b;
in Rest { noperspective sample float c; float d[1]; };
layout(location = 0) out vec4 color;
void main() { color = vec4(a, b, c, d[0]); }

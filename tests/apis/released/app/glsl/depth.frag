#version 450
layout(set = 2, binding = 0) uniform Other { float bias; } camera;
void main() { gl_FragDepth = camera.bias; }

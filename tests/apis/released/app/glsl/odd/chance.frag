#version 450
layout(location = 0) flat in int id;
void main() { gl_FragDepth = id; }

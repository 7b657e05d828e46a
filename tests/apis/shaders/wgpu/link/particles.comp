#version 450
layout(binding = 0) buffer Sizes { float size; };
void main() { size = 0.5; }

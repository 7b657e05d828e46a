#version 450
const int WORDS = 1;
struct my_part { float crate; float super; };
struct MyPart { int value; };
struct Self { float value; };
layout(binding = 0) buffer Vertex { my_part first; MyPart second; Self third; } vertex;
layout(location = 0) in vec4 position;
void main() { gl_Position = position; }

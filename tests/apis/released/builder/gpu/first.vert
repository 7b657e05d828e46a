#version 450
#include <six.glsl>
#include <released-library/five.glsl>
#if !ON || defined(OFF)
#error The switches are wrong.
#endif
const int DEFINED = NUMBER;
void main() { gl_Position = vec4(0.0); }

// The variants of the fragment shader interpolate one output in two ways.
#version 450
#include "../cover.glsl"
out float a;
void main() {
    cover();
    a = 1;
}

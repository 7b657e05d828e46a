// No stage has the bytes before the fragment shader's push constants.
#version 450
#include "../cover.glsl"
out float a;
void main() {
    cover();
    a = 0.2;
}

// The fragment shader declares inputs that it does not read, and that do not fit.
#version 450
#include "../cover.glsl"
layout(location = 0) out float a;
layout(location = 1) out float b;
void main() {
    cover();
    a = 0.2;
}

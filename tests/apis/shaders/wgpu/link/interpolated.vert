// Each input is interpolated in another way than its output.
#version 450
#include "../cover.glsl"
out float a;
flat out float b;
out Rest { float c; noperspective float d[1]; };
void main() {
    cover();
    a = b = c = d[0] = 0.2 + 0.4 * gl_VertexIndex;
}

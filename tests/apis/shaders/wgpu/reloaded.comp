#version 450
#include <edited.glsl>

layout(binding = 0) buffer Numbers { float x; };

void main() {
    x = float(NUMBER(x) * NUMBER(x));
}

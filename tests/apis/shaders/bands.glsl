// One instance for each of two rows, with a matrix and a normalised colour, and a tint at a dynamic
// offset.
layout(set = 0, binding = 0) uniform Tint { vec4 factor; } tint;

layout(location = 0) in vec2 corner;
layout(location = 1) in mat2 turn;
layout(location = 3) in vec4 paint;
layout(location = 0) out vec4 shade;

void main() {
    shade = paint * tint.factor;
    gl_Position = vec4(turn * corner, 0.0, 1.0);
}

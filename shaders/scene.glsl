// What both stages of the scene share.

const int LIGHT_COUNT = 3;

struct Light {
    vec3 direction;
    vec3 color;
};

layout(set = 0, binding = 0) uniform Frame {
    mat4 view_projection;
    vec3 eye;
    Light lights[LIGHT_COUNT];
} frame;

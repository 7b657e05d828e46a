layout(set = 0, binding = 0) uniform Camera { mat4 view; mat3 normal; vec3 eye; bool flipped; } camera;

#version 450
layout(constant_id = 0) const float OPACITY = 1.0;
layout(set = 0, binding = 0) uniform Grade { mat3 mixer; bool enabled; } grade;

layout(location = 0) in vec3 tint;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(grade.enabled ? grade.mixer * tint : tint, OPACITY);
}

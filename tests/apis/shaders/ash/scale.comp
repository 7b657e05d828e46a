#version 450
layout(local_size_x = 4) in;

layout(constant_id = 0) const bool NEGATE = false;
layout(push_constant) uniform Push { float bias; };
layout(set = 0, binding = 0) uniform Scale { double factor; } scale;
layout(set = 0, binding = 1) buffer Numbers { float values[]; } numbers;

void main() {
    float value = float(numbers.values[gl_GlobalInvocationID.x] * scale.factor) + bias;
    numbers.values[gl_GlobalInvocationID.x] = NEGATE ? -value : value;
}

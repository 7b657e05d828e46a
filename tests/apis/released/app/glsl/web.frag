#version 450
layout(constant_id = 3) const float OPACITY = 1.0;
layout(binding = 0) uniform Tint { vec4 factor; } tint;
layout(binding = 1) uniform sampler2D albedo;
layout(set = 1, binding = 0) uniform texture2D pair[2];
layout(location = 0) out vec4 color;
void main() { color = OPACITY * tint.factor * texture(albedo, vec2(0.5)); }

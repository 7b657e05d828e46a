#version 450
layout(binding = 0) readonly buffer Given { float given; };
layout(binding = 1) uniform sampler2D map;
layout(set = 1, binding = 1) uniform texture2D maps[2];
layout(set = 1, binding = 2) uniform sampler plain;
layout(set = 2, binding = 1) uniform Tint { vec4 tint; };
layout(location = 0) out vec4 color;
void main() {
    float second = texture(sampler2D(maps[1], plain), vec2(0)).x;
    color = vec4(given, texture(map, vec2(0)).x, second, tint.x);
}

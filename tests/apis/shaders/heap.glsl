// An array with no size, which only a constant indexes: a layout needs no count for it.
layout(binding = 0) buffer Result { float result; };
layout(binding = 1) uniform sampler plain;
layout(binding = 2) uniform texture2D maps[];

void main() {
    result = textureLod(sampler2D(maps[1], plain), vec2(0.5), 0.0).r;
}

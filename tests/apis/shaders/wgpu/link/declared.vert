// What this stage only declares does not fit what the fragment shader uses.
#version 450
#include "../cover.glsl"
layout(binding = 0) buffer Given { float given; };
layout(binding = 1) uniform sampler2DShadow map;
layout(set = 1, binding = 0) uniform Unused { vec4 unused; };
layout(set = 2, binding = 0) uniform texture2D spare[2];
void main() {
    cover();
}

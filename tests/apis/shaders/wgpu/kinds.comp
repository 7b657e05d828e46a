// One resource of each kind that WebGPU has, with a set left out, and blocks that WGSL's rules make
// longer.
#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(local_size_x = 1) in;
layout(constant_id = 7) const int STEPS = 1;
layout(constant_id = 2) const bool DOUBLED = false;
layout(constant_id = 4) const float UNUSED = 0.5;
layout(push_constant) uniform Push { vec4 wide; float last; };

layout(set = 0, binding = 0) buffer Results { vec4 head; float sums[]; } results;
layout(set = 0, binding = 1) readonly buffer Given { float value; } given;
layout(set = 0, binding = 2) uniform sampler2D heights;
layout(set = 0, binding = 3) uniform usampler2D ids;
layout(set = 0, binding = 4) uniform sampler2DShadow shadows;
layout(set = 0, binding = 5, rgba8) uniform writeonly image2D picture;
layout(set = 2, binding = 0) uniform texture2D pair[2];
layout(set = 2, binding = 1) uniform texture2D maps[];
layout(set = 2, binding = 2) uniform sampler plain;

void main() {
    results.sums[0] = given.value * STEPS * (DOUBLED ? 2.0 : 1.0) + last;
    results.sums[1] = textureLod(heights, vec2(0.5), 0.0).r;
    results.sums[2] = textureGather(ids, vec2(0.5)).r;
    results.sums[3] = textureLod(shadows, vec3(0.5), 0.0);
    results.sums[4] = textureLod(sampler2D(pair[1], plain), vec2(0.5), 0.0).r;
    results.sums[5] = textureLod(sampler2D(maps[gl_WorkGroupID.x + 2], plain), vec2(0.5), 0.0).r;
    imageStore(picture, ivec2(0), vec4(1.0));
}

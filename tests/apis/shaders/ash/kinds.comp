// Every shape of field: single, fixed, specialized and run-time, with a set left out and two names
// for one binding.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_ray_query : require
#extension GL_EXT_scalar_block_layout : require
layout(local_size_x = 1) in;
layout(constant_id = 3) const int PARTS = 1;

layout(set = 0, binding = 0, scalar) buffer Results { float sums[]; } results;
layout(set = 0, binding = 0) buffer Bits { uint words[]; } bits;
layout(set = 0, binding = 1) uniform Part { float value; } parts[PARTS];
layout(set = 0, binding = 2) uniform textureBuffer table;
layout(set = 0, binding = 3) uniform accelerationStructureEXT world;
layout(set = 2, binding = 0) uniform sampler samplers[2];
layout(set = 2, binding = 1) uniform texture2D maps[];

void main() {
    results.sums[0] = parts[PARTS - 1].value;
    results.sums[1] = texelFetch(table, 1).r;
    uint map = gl_WorkGroupID.x + 2;
    results.sums[2] = textureLod(sampler2D(maps[nonuniformEXT(map)], samplers[1]), vec2(0.5), 0).r;
    bits.words[3] = floatBitsToUint(4.0);
}

// One resource of each kind that can be updated after it is bound.
#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 1) in;

layout(binding = 0) uniform Settings { float scale; } settings;
layout(binding = 1) buffer Results { float sum; } results;
layout(binding = 2) uniform sampler filtering;
layout(binding = 3) uniform sampler2D combined;
layout(binding = 4, r32f) uniform image2D canvas;
layout(binding = 5) uniform textureBuffer table;
layout(binding = 6, r32f) uniform imageBuffer tally;
layout(binding = 7) uniform accelerationStructureEXT world;
layout(binding = 8) uniform texture2D maps[4];

void main() {}

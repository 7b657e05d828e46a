// What the pipelines of the bindless example share.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require

const uint COLUMNS = 8, ROWS = 4;

layout(set = 0, binding = 0) uniform sampler filtering;
layout(set = 0, binding = 1) uniform texture2D heap[];

struct Card {
    vec2 center;
    float angle;
    // Where in the heap its texture is.
    uint slot;
};

layout(buffer_reference, std430) buffer Cards { Card cards[COLUMNS * ROWS]; };

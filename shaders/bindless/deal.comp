// Lays the cards out in a grid, each a little more turned than the one before.
#version 460
#include "shared.glsl"
layout(local_size_x = COLUMNS, local_size_y = ROWS) in;

layout(buffer_reference, std430) readonly buffer Slots { uint slots[COLUMNS * ROWS]; };

layout(push_constant) uniform Deal {
    Cards table;
    Slots deck;
    vec2 turns;
};

void main() {
    vec2 cell = vec2(gl_LocalInvocationID.xy);
    vec2 center = (2.0 * cell + 1.0) / vec2(COLUMNS, ROWS) - 1.0;
    uint card = gl_LocalInvocationIndex;
    table.cards[card] = Card(center, dot(cell, turns), deck.slots[card]);
}

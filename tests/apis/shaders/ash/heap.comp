#version 450
#include "../heap.glsl"

#version 450
#include "../bands.glsl"

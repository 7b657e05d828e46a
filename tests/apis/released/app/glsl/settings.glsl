#version 450
#pragma shader_stage(compute)
#include <released-library/five.glsl>
#if !ON || defined(OFF) || !CARGO_FEATURE_SOFT_SHADOWS
#error The switches are wrong.
#endif
const int three = 3;
const int maxLights = LIGHTS;
const float EXPONENT = GAMMA;
const uint NINE = SQUARE(WORD);
const bool INHERITED = FROM_WORKSPACE == 7;
void main() {}

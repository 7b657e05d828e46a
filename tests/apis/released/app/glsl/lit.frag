#version 450
layout(binding = 0) uniform Tint { vec4 tint; };
#if SKINNED
layout(binding = 1) uniform Bones { vec4 bones; };
#endif
#ifdef QUALITY_HIGH
const int SAMPLES = 2 * TAPS;
#else
const int SAMPLES = TAPS;
#endif
layout(location = 0) out vec4 color;
void main() { color = tint * SAMPLES; }

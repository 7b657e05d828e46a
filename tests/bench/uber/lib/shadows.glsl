#ifndef SHADOWS_GLSL
#define SHADOWS_GLSL
#include "bindings.glsl"
#include "noise.glsl"

#if USE_SHADOWS
float filter_shadow(mat4 to_shadow, vec3 position, int layer) {
    vec4 clip = to_shadow * vec4(position, 1);
    vec3 at = clip.xyz / clip.w;
    mat2 spin = rotation(2.0 * PI * random(gl_FragCoord.xy)) * (2.0 / textureSize(shadow_maps, 0).x);
#define SHADOW_TAP(i) + texture(shadow_maps, vec4(at.xy + spin * SPIRAL(i, SHADOW_TAPS), layer, at.z))
    return (0.0 REPEAT(SHADOW_TAPS, SHADOW_TAP)) / SHADOW_TAPS;
}

float sun_shadow(vec3 position) {
    float depth = distance(position, frame.eye);
#define TRY_CASCADE(i) \
    if (depth < frame.splits[i]) \
        return mix(filter_shadow(frame.to_cascade[i], position, i), 1.0, REMAP(depth / frame.splits.w, 0.9, 1.0));
    REPEAT(CASCADES, TRY_CASCADE)
    return 1.0;
}
#else
#define filter_shadow(to_shadow, position, layer) 1.0
#define sun_shadow(position) 1.0
#endif

#endif

#ifndef FOG_GLSL
#define FOG_GLSL
#include "noise.glsl"
#include "probes.glsl"
#include "shadows.glsl"

#if USE_FOG
#define DENSITY(p) (frame.fog.w * exp(-0.2 * (p).y) IF(USE_PROCEDURAL)(* clouds((p) * 0.1 + frame.time)))

vec3 apply_fog(vec3 color, vec3 position) {
    vec3 stride = (frame.eye - position) / FOG_STEPS, ambient = irradiance(vec3(0, 1, 0)), p;
    float jitter = random(gl_FragCoord.xy);
#define FOG_STEP(i) \
    p = position + stride * (i + jitter); \
    color = mix(frame.fog.rgb * (ambient + lights.sun_list[0].color * sun_shadow(p)), color, \
        exp(-DENSITY(p) * length(stride)));
    REPEAT(FOG_STEPS, FOG_STEP)
    return color;
}
#endif

#endif

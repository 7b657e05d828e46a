#ifndef PROBES_GLSL
#define PROBES_GLSL
#include "brdf.glsl"

#define BASIS_0 1.0
#define BASIS_1 n.y
#define BASIS_2 n.z
#define BASIS_3 n.x
#define BASIS_4 (n.x * n.y)
#define BASIS_5 (n.y * n.z)
#define BASIS_6 (3.0 * SQUARE(n.z) - 1.0)
#define BASIS_7 (n.x * n.z)
#define BASIS_8 (SQUARE(n.x) - SQUARE(n.y))
#define HARMONIC(i) + frame.harmonics[i] * CAT(BASIS_, i)

vec3 irradiance(vec3 n) {
    return max(vec3(0) REPEAT(9, HARMONIC), 0.0);
}

#define MIRROR(axis, roughness) \
    textureLod(environment, reflect(-surface.view, axis), (roughness) * (textureQueryLevels(environment) - 1)).rgb

vec3 shade_probe(Surface surface) {
    vec3 fresnel = FRESNEL(REFLECTANCE(surface), DOT_PLUS(surface.normal, surface.view));
    vec3 diffuse = irradiance(surface.normal) * surface.albedo * (1.0 - surface.metallic);
    vec3 color = mix(diffuse, MIRROR(surface.normal, surface.roughness), fresnel);
#if USE_CLEAR_COAT
    float coat = material.coat * FRESNEL(0.04, DOT_PLUS(surface.coat_normal, surface.view));
    color = mix(color, MIRROR(surface.coat_normal, material.coat_roughness), coat);
#endif
    return color;
}

#endif

#ifndef BRDF_GLSL
#define BRDF_GLSL
#include "bindings.glsl"
#include "math.glsl"

#define FRESNEL(f0, cosine) ((f0) + (1.0 - (f0)) * POW5(1.0 - (cosine)))
#define DISTRIBUTION(alpha, nh) (SQUARE(alpha) / (PI * SQUARE(SQUARE(nh) * (SQUARE(alpha) - 1.0) + 1.0)))
#define MASKING(alpha, cosine) (1.0 / ((cosine) + sqrt(mix(SQUARE(cosine), 1.0, SQUARE(alpha)))))
#define REFLECTANCE(surface) mix(vec3(0.04), surface.albedo, surface.metallic)

#define DEFINE_LOBE(name, axis, roughness) \
    float CAT(name, _lobe)(Surface surface, vec3 light, vec3 halfway) { \
        float alpha = SQUARE(roughness), nh = DOT_PLUS(surface.axis, halfway), nl = DOT_PLUS(surface.axis, light); \
        return DISTRIBUTION(alpha, nh) * MASKING(alpha, nl) * MASKING(alpha, DOT_PLUS(surface.axis, surface.view)) * nl; \
    }
DEFINE_LOBE(base, normal, surface.roughness)
DEFINE_LOBE(coat, coat_normal, material.coat_roughness)

vec3 respond(Surface surface, vec3 light) {
    vec3 halfway = safe_normalize(light + surface.view);
    float cosine = DOT_PLUS(light, halfway);
    vec3 fresnel = FRESNEL(REFLECTANCE(surface), cosine);
    vec3 diffuse = surface.albedo * (1.0 - surface.metallic) / PI * DOT_PLUS(surface.normal, light);
    vec3 color = mix(diffuse, vec3(base_lobe(surface, light, halfway)), fresnel);
#if USE_CLEAR_COAT
    color = mix(color, vec3(coat_lobe(surface, light, halfway)), material.coat * FRESNEL(0.04, cosine));
#endif
    return color;
}

#endif

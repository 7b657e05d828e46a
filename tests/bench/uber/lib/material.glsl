#ifndef MATERIAL_GLSL
#define MATERIAL_GLSL
#include "bindings.glsl"
#include "math.glsl"
#include "noise.glsl"

#define LAYER(i) material.layers[i]
#define LAYER_UV(i) vec3(rotation(LAYER(i).angle) * point.uv * LAYER(i).scale, i)
#define SAMPLE(name, i) texture(CAT(name, _map), LAYER_UV(i))

vec4 layer_weights(Point point) {
    vec4 heights;
#define LAYER_HEIGHT(i) heights[i] = SAMPLE(height, i).r * LAYER(i).height + point.color[i];
    REPEAT(LAYERS, LAYER_HEIGHT)
    vec4 weights = POW4(max(heights, 0.0));
    return weights * safe_inverse(total(weights));
}

#if USE_PROCEDURAL
void weather(inout Surface surface) {
    vec3 p = surface.position;
    float rust = REMAP(ridges(p * 3.0) + material.wear, 0.9, 1.2), moss = REMAP(clouds(p) * surface.normal.y, 0.4, 0.6);
    surface.albedo = mix(mix(surface.albedo, vec3(0.4, 0.15, 0.05), rust), vec3(0.1, 0.25, 0.05), moss);
    surface.roughness = mix(surface.roughness, 0.9, max(rust, moss));
    surface.metallic *= (1.0 - rust) * (1.0 - moss);
    surface.occlusion *= REMAP(cracks(p * 8.0), 0.05, 0.3);
}
#endif

Surface evaluate_material(Point point) {
    vec4 weights = layer_weights(point), albedo = vec4(0);
    vec3 packed_surface = vec3(0), emission = vec3(0), bump = vec3(0);
#define BLEND_LAYER(i) \
    if (weights[i] > 0.001) { \
        albedo += weights[i] * LAYER(i).tint * SAMPLE(albedo, i); \
        packed_surface += weights[i] * vec3(1, LAYER(i).roughness, LAYER(i).metallic) * SAMPLE(surface, i).rgb; \
        emission += weights[i] * SAMPLE(emission, i).rgb; \
        IF(USE_NORMAL_MAP)(bump += weights[i] * (SAMPLE(normal, i).xyz * 2.0 - 1.0);) \
    }
    REPEAT(LAYERS, BLEND_LAYER)
    if (HAS_FLAG(material.flags, VERTEX_COLOR)) albedo *= point.color;

    vec3 flat_normal = safe_normalize(point.normal), normal;
    if (HAS_FLAG(material.flags, TWO_SIDED) && !gl_FrontFacing) flat_normal = -flat_normal;
#if USE_NORMAL_MAP
    vec3 tangent = safe_normalize(point.tangent.xyz);
    normal = safe_normalize(mat3(tangent, cross(flat_normal, tangent) * point.tangent.w, flat_normal) * bump);
#else
    normal = flat_normal;
#endif
    Surface surface = Surface(point.position, normal, flat_normal, safe_normalize(frame.eye - point.position),
        albedo.rgb, emission, albedo.a, max(packed_surface.g, 0.04), packed_surface.b, packed_surface.r);
    IF(USE_PROCEDURAL)(weather(surface);)
    return surface;
}

#endif

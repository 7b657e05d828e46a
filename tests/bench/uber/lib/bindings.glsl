#ifndef BINDINGS_GLSL
#define BINDINGS_GLSL
#include "config.glsl"

#define PER_FRAME(slot) layout(set = 0, binding = slot) uniform
#define PER_MATERIAL(slot) layout(set = 1, binding = slot) uniform

#define LIGHT_FIELDS vec3 color; float intensity;
struct Sun { LIGHT_FIELDS vec3 direction; };
struct Bulb { LIGHT_FIELDS vec3 position; float range; };
struct Spot { LIGHT_FIELDS vec3 position; float range; vec3 direction; vec2 cone; mat4 to_shadow; };
struct Tube { LIGHT_FIELDS vec3 position; float range; vec3 end; };
struct Layer { vec4 tint; vec2 scale; float angle, roughness, metallic, height; };

PER_FRAME(0) Frame {
    vec3 eye;
    float time, exposure, saturation;
    int debug_view, tone_curve;
    vec4 fog, splits;
    mat4 to_cascade[CASCADES];
    vec3 harmonics[9];
} frame;

#define DECLARE_LIGHTS(kind, Kind, most) int CAT(kind, _count); Kind CAT(kind, _list)[most];
PER_FRAME(1) Lights { LIGHT_KINDS(DECLARE_LIGHTS) } lights;
PER_FRAME(2) samplerCube environment;
IF(USE_SHADOWS)(PER_FRAME(3) sampler2DArrayShadow shadow_maps;)

PER_MATERIAL(0) Material {
    Layer layers[LAYERS];
    uint flags;
    float alpha_cutoff, coat, coat_roughness, wear;
} material;

#define DECLARE_TEXTURE(slot, name) PER_MATERIAL(slot) sampler2DArray CAT(name, _map);
TEXTURES(DECLARE_TEXTURE)

#define DECLARE_FIELD(slot, type, name) type name;
struct Point { VARYINGS(DECLARE_FIELD) };

struct Surface {
    vec3 position, normal, coat_normal, view, albedo, emission;
    float alpha, roughness, metallic, occlusion;
};

#endif

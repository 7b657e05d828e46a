#ifndef LIGHTS_GLSL
#define LIGHTS_GLSL
#include "brdf.glsl"
#include "shadows.glsl"

#define FALLOFF(offset) \
    (SQUARE(SATURATE(1.0 - SQUARE(length_squared(offset) / SQUARE(light.range)))) / (length_squared(offset) + 0.01))

#define AIM_sun offset = -light.direction; reach = index == 0 ? sun_shadow(surface.position) : 1.0;
#define AIM_bulb offset = light.position - surface.position; reach = FALLOFF(offset);
#define AIM_spot \
    AIM_bulb \
    reach *= SQUARE(REMAP(-dot(normalize(offset), light.direction), light.cone.x, light.cone.y)); \
    reach *= filter_shadow(light.to_shadow, surface.position, CASCADES + index);
#define AIM_tube \
    vec3 along = light.end - light.position; \
    offset = light.position - surface.position; \
    offset += along * SATURATE(-dot(offset, along) / length_squared(along)); \
    reach = FALLOFF(offset);

#define DEFINE_LIGHT(kind, Kind, most) \
    vec3 CAT(shade_, kind)(Kind light, Surface surface, int index) { \
        vec3 offset; \
        float reach; \
        CAT(AIM_, kind) \
        return reach > 0.0 ? light.color * light.intensity * reach * respond(surface, safe_normalize(offset)) : vec3(0); \
    }
LIGHT_KINDS(DEFINE_LIGHT)

#endif

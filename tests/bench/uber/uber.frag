// A forward renderer's one material shader, written as engines write them: macros stamp out most of the code.
// Its switches are SHADOWS, NORMAL_MAP, CLEAR_COAT, PROCEDURAL and FOG.
#version 450
#include "lib/config.glsl"
#include "lib/bindings.glsl"
#include "lib/material.glsl"
#include "lib/lights.glsl"
#include "lib/probes.glsl"
#include "lib/fog.glsl"
#include "lib/color.glsl"

#define DECLARE_VARYING(slot, type, name) layout(location = slot) in type CAT(in_, name);
VARYINGS(DECLARE_VARYING)
layout(location = 0) out vec4 out_color;

#define DEBUG_VIEWS(X) X(1, albedo) X(2, normal) X(3, emission) X(4, roughness) X(5, metallic) X(6, occlusion)

void main() {
    Point point;
#define COPY_VARYING(slot, type, name) point.name = CAT(in_, name);
    VARYINGS(COPY_VARYING)
    Surface surface = evaluate_material(point);
    if (HAS_FLAG(material.flags, ALPHA_TEST) && surface.alpha < material.alpha_cutoff) discard;

    vec3 color = surface.emission + shade_probe(surface) * surface.occlusion;
#define ADD_LIGHTS(kind, Kind, most) \
    for (int i = 0; i < min(lights.CAT(kind, _count), most); i++) \
        color += CAT(shade_, kind)(lights.CAT(kind, _list)[i], surface, i);
    LIGHT_KINDS(ADD_LIGHTS)
    IF(USE_FOG)(color = apply_fog(color, surface.position);)

    switch (frame.debug_view) {
#define DEBUG_CASE(number, field) case number: color = vec3(surface.field); break;
        DEBUG_VIEWS(DEBUG_CASE)
        default: color = grade(color * frame.exposure);
    }
    out_color = vec4(encode_srgb(color), surface.alpha);
}

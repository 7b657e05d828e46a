#version 450
#include "scene.glsl"

// Alpha says how much a texel glows.
layout(set = 1, binding = 0) uniform sampler2D albedo_map;

layout(location = 0) in Surface {
    vec3 position;
    vec3 normal;
    vec2 uv;
} surface;

layout(location = 0) out vec4 color;

vec3 shade(Light light, vec3 albedo, vec3 normal, vec3 view) {
    vec3 direction = normalize(light.direction);
    float highlight = pow(max(dot(normal, normalize(direction + view)), 0.0), 90.0);
    float fresnel = 0.06 + pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 4.0);
    return light.color * max(dot(normal, direction), 0.0) * (albedo + 14.0 * highlight * fresnel + 0.3 * fresnel);
}

void main() {
    vec4 albedo = texture(albedo_map, surface.uv);
    vec3 normal = normalize(surface.normal), view = normalize(frame.eye - surface.position);
    color = vec4(albedo.rgb * (0.03 + 4.0 * albedo.a), 1.0);
    for (int i = 0; i < LIGHT_COUNT; i++)
        color.rgb += shade(frame.lights[i], albedo.rgb, normal, view);
}

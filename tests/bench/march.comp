// A ray marcher with reflections and soft shadows: small functions, structs and loops, called from many places.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly buffer Picture { uint pixels[]; };

struct Ray { vec3 origin; vec3 direction; };
struct Hit { float distance; int material; };
struct Material { vec3 albedo; float shine; float mirror; };

const Material MATERIALS[] = {
    Material(vec3(0.6), 8.0, 0.1),
    Material(vec3(0.9, 0.2, 0.1), 64.0, 0.3),
    Material(vec3(0.1, 0.4, 0.9), 32.0, 0.5),
};
const vec3 SUN = normalize(vec3(0.6, 0.7, -0.4));
const float FAR = 30.0;

float ball(vec3 point, float radius) { return length(point) - radius; }

float box(vec3 point, vec3 extent) {
    vec3 beyond = abs(point) - extent;
    return length(max(beyond, 0.0)) + min(max(beyond.x, max(beyond.y, beyond.z)), 0.0);
}

void keep_nearer(inout Hit hit, float distance, int material) {
    if (distance < hit.distance) hit = Hit(distance, material);
}

Hit scene(vec3 point) {
    Hit hit = Hit(point.y + 1.0, 0);
    vec3 cell = vec3(mod(point.x, 4.0) - 2.0, point.y, mod(point.z, 4.0) - 2.0);
    keep_nearer(hit, ball(cell, 0.9), 1);
    keep_nearer(hit, box(cell - vec3(1.2, -0.6, -1.0), vec3(0.3)) - 0.05, 2);
    return hit;
}

vec3 normal_at(vec3 point) {
    vec3 slope;
    for (int axis = 0; axis < 3; axis++) {
        vec3 nudge = vec3(0.0);
        nudge[axis] = 0.001;
        slope[axis] = scene(point + nudge).distance - scene(point - nudge).distance;
    }
    return normalize(slope);
}

bool march(Ray ray, out Hit found) {
    float along = 0.02;
    for (int i = 0; i < 96 && along < FAR; i++) {
        Hit hit = scene(ray.origin + along * ray.direction);
        if (hit.distance < 0.001 * along) {
            found = Hit(along, hit.material);
            return true;
        }
        along += hit.distance;
    }
    return false;
}

float sunlight(vec3 point) {
    float light = 1.0;
    float along = 0.05;
    for (int i = 0; i < 24; i++) {
        float gap = scene(point + along * SUN).distance;
        light = min(light, 8.0 * gap / along);
        if (light < 0.01) break;
        along += clamp(gap, 0.05, 0.5);
    }
    return max(light, 0.0);
}

vec3 sky(vec3 direction) { return mix(vec3(0.9), vec3(0.3, 0.5, 0.9), clamp(direction.y, 0.0, 1.0)); }

vec3 trace(Ray ray) {
    vec3 color = vec3(0.0);
    float share = 1.0;
    for (int bounce = 0; bounce < 3; bounce++) {
        Hit hit;
        if (!march(ray, hit)) return color + share * sky(ray.direction);
        Material material = MATERIALS[hit.material];
        vec3 point = ray.origin + hit.distance * ray.direction;
        vec3 normal = normal_at(point);
        ray = Ray(point, reflect(ray.direction, normal));
        float glint = pow(max(dot(ray.direction, SUN), 0.0), material.shine);
        vec3 lit = material.albedo * max(dot(normal, SUN), 0.0) + glint;
        color += share * (1.0 - material.mirror) * (lit * sunlight(point) + 0.1 * material.albedo);
        share *= material.mirror;
    }
    return color;
}

void main() {
    uvec2 size = gl_NumWorkGroups.xy * gl_WorkGroupSize.xy;
    uvec2 pixel = gl_GlobalInvocationID.xy;
    vec2 screen = (vec2(pixel) + 0.5) / vec2(size) - 0.5;
    vec3 color = trace(Ray(vec3(0.0, 1.5, 0.0), normalize(vec3(screen.x, -screen.y - 0.3, 1.0))));
    pixels[pixel.y * size.x + pixel.x] = packUnorm4x8(vec4(sqrt(color), 1.0));
}

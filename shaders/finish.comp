// Puts the scene over a backdrop, adds a glow around what is bright, and maps it to the screen's range.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform sampler2D scene;
layout(set = 0, binding = 1, rgba8) uniform writeonly image2D picture;

layout(push_constant) uniform Look {
    vec3 backdrop;
    float glow;
};

const int TAPS = 128;
const float GOLDEN_ANGLE = 2.39996;

vec3 halo(vec2 uv, vec2 reach) {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS; i++) {
        float radius = sqrt(float(i) / TAPS), angle = i * GOLDEN_ANGLE;
        vec2 at = clamp(uv + reach * radius * vec2(cos(angle), sin(angle)), 0.01, 0.99);
        sum += clamp(textureLod(scene, at, 0.0).rgb - 0.6, 0.0, 2.0) * pow(1.0 - radius, 3.0);
    }
    return 10.0 * sum / TAPS;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy), size = imageSize(picture);
    if (any(greaterThanEqual(pixel, size))) return;
    vec2 uv = (pixel + 0.5) / size;
    vec3 behind = backdrop * exp(-7.0 * dot(uv - 0.5, uv - 0.5)), added = glow * halo(uv, 16.0 / size);

    // The scene has four pixels for each of the picture's. Averaging them last keeps bright edges smooth.
    vec3 color = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        vec4 front = texelFetch(scene, 2 * pixel + ivec2(i & 1, i >> 1), 0);
        color += pow(1.0 - exp(-(mix(behind, front.rgb, front.a) + added)), vec3(1.0 / 2.2)) / 4.0;
    }
    imageStore(picture, pixel, vec4(color, 1.0));
}

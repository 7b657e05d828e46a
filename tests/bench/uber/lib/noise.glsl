#ifndef NOISE_GLSL
#define NOISE_GLSL
#include "config.glsl"
#include "math.glsl"

#define STIR(h, shift, factor) h = (h ^ h >> shift) * factor;
uint scramble(uint h) { STIR(h, 16, 0x2c1b3c6du) STIR(h, 13, 0x297a2d39u) return h ^ h >> 15; }
uint scramble(uvec2 v) { return scramble(v.x + scramble(v.y)); }
uint scramble(uvec3 v) { return scramble(v.x + scramble(v.yz)); }

#define DEFINE_RANDOM(n) \
    float random(CAT(vec, n) cell) { return float(scramble(CAT(uvec, n)(CAT(ivec, n)(cell))) >> 8) / 16777216.0; }
DEFINE_RANDOM(2)
DEFINE_RANDOM(3)

#define CORNER(i) vec3(i & 1, i >> 1 & 1, i >> 2)
float value_noise(vec3 p) {
    vec3 cell = floor(p), t = quintic(p - cell), w;
    float sum = 0.0;
#define ADD_CORNER(i) w = mix(1.0 - t, t, CORNER(i)); sum += w.x * w.y * w.z * random(cell + CORNER(i));
    REPEAT(8, ADD_CORNER)
    return sum;
}

float cell_noise(vec3 p) {
    vec3 cell = floor(p - 0.5);
    float nearest = 8.0;
#define TRY_CORNER(i) nearest = soft_min(nearest, length_squared(cell + CORNER(i) + random(cell + CORNER(i)) - p), 0.1);
    REPEAT(8, TRY_CORNER)
    return sqrt(max(nearest, 0.0));
}

#define OCTAVE(i) + SHAPE(p * float(1 << i) + 17.0 * i) / float(2 << i)
#define DEFINE_FRACTAL(name) float name(vec3 p) { return 0.0 REPEAT(OCTAVES, OCTAVE); }
#define SHAPE(p) value_noise(p)
DEFINE_FRACTAL(clouds)
#undef SHAPE
#define SHAPE(p) SQUARE(triangle_wave(value_noise(p)))
DEFINE_FRACTAL(ridges)
#undef SHAPE
#define SHAPE(p) cell_noise(p)
DEFINE_FRACTAL(cracks)
#undef SHAPE

#endif

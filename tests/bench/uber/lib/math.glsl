#ifndef MATH_GLSL
#define MATH_GLSL
#include "meta.glsl"

#define PI 3.14159265
#define GOLDEN_ANGLE (PI * (3.0 - sqrt(5.0)))
#define SQUARE(x) ((x) * (x))
#define POW4(x) SQUARE(SQUARE(x))
#define POW5(x) (POW4(x) * (x))
#define SATURATE(x) clamp(x, 0.0, 1.0)
#define DOT_PLUS(a, b) SATURATE(dot(a, b))
#define REMAP(x, from, to) SATURATE(((x) - (from)) / ((to) - (from)))

#define DEFINE_COMMON(T) \
    T quintic(T t) { return t * t * t * (t * (t * 6.0 - 15.0) + 10.0); } \
    T safe_inverse(T x) { return sign(x) / max(abs(x), T(1e-6)); } \
    T soft_min(T a, T b, float k) { T h = SATURATE(0.5 + 0.5 * (b - a) / k); return mix(b, a, h) - k * h * (1.0 - h); } \
    T triangle_wave(T x) { return abs(fract(x) * 2.0 - 1.0); }
FLOAT_TYPES(DEFINE_COMMON)

#define DEFINE_VECTOR(T) \
    float length_squared(T v) { return dot(v, v); } \
    float total(T v) { return dot(v, T(1)); } \
    T safe_normalize(T v) { return v * inversesqrt(max(length_squared(v), 1e-12)); }
VECTOR_TYPES(DEFINE_VECTOR)

#define SPIRAL(i, count) (sqrt((i + 0.5) / count) * vec2(cos(i * GOLDEN_ANGLE), sin(i * GOLDEN_ANGLE)))

mat2 rotation(float angle) {
    float c = cos(angle), s = sin(angle);
    return mat2(c, s, -s, c);
}

#endif

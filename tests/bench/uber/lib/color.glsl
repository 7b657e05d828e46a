#ifndef COLOR_GLSL
#define COLOR_GLSL
#include "bindings.glsl"
#include "math.glsl"

#define LUMINANCE(c) dot(c, vec3(0.2126, 0.7152, 0.0722))
#define RATIONAL(x, a, b, c, d, e) ((x) * ((a) * (x) + (b)) / ((x) * ((c) * (x) + (d)) + (e)))
#define TONE_CURVES(X) \
    X(0, linear, x) \
    X(1, simple, x / (1.0 + LUMINANCE(x))) \
    X(2, filmic, RATIONAL(x, 2.5, 0.03, 2.4, 0.6, 0.14)) \
    X(3, exponential, 1.0 - exp(-x))

#define DEFINE_CURVE(number, name, value) vec3 CAT3(tone_, name, _curve)(vec3 x) { return SATURATE(value); }
TONE_CURVES(DEFINE_CURVE)

vec3 grade(vec3 color) {
    color = max(mix(vec3(LUMINANCE(color)), color, frame.saturation), 0.0);
    switch (frame.tone_curve) {
#define CURVE_CASE(number, name, value) case number: return CAT3(tone_, name, _curve)(color);
        TONE_CURVES(CURVE_CASE)
    }
    return color;
}

vec3 encode_srgb(vec3 c) {
    return mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308)));
}

#endif

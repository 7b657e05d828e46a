#ifndef CONFIG_GLSL
#define CONFIG_GLSL
#include "meta.glsl"

#ifdef SHADOWS
#define USE_SHADOWS 1
#else
#define USE_SHADOWS 0
#endif

#ifdef NORMAL_MAP
#define USE_NORMAL_MAP 1
#else
#define USE_NORMAL_MAP 0
#endif

#ifdef CLEAR_COAT
#define USE_CLEAR_COAT 1
#else
#define USE_CLEAR_COAT 0
#endif

#ifdef PROCEDURAL
#define USE_PROCEDURAL 1
#else
#define USE_PROCEDURAL 0
#endif

#ifdef FOG
#define USE_FOG 1
#else
#define USE_FOG 0
#endif

#if USE_SHADOWS && USE_FOG
#define SHADOW_TAPS 9
#else
#define SHADOW_TAPS 16
#endif
#define CASCADES 4
#define LAYERS 4
#define OCTAVES 6
#define FOG_STEPS 8

#define FLAG_ALPHA_TEST 0
#define FLAG_TWO_SIDED 1
#define FLAG_VERTEX_COLOR 2

#define VARYINGS(X) X(0, vec3, position) X(1, vec3, normal) X(2, vec4, tangent) X(3, vec2, uv) X(4, vec4, color)
#define LIGHT_KINDS(X) X(sun, Sun, 2) X(bulb, Bulb, 32) X(spot, Spot, 16) X(tube, Tube, 8)
#define TEXTURES(X) X(1, albedo) X(2, normal) X(3, surface) X(4, emission) X(5, height)

#endif

#version 460
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_image_int64 : require

#ifdef OPERATION_INT64
layout(binding = 0, r64ui) uniform u64image2D picture;
#else
layout(binding = 0, r32f) uniform image2D picture;
#endif

void main() {
#if defined(OPERATION_EXCHANGE)
    imageAtomicExchange(picture, ivec2(0), 1.0);
#elif defined(OPERATION_ADD)
    imageAtomicAdd(picture, ivec2(0), 1.0);
#elif defined(OPERATION_MAX)
    imageAtomicMax(picture, ivec2(0), 1.0);
#else
    imageAtomicAdd(picture, ivec2(0), 1ul);
#endif
}

#version 460
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_fragment_shading_rate : require
#if defined(CASE_STORE)
layout(binding = 0) buffer Count { uint count; };
#elif defined(CASE_REFERENCE_STORE)
layout(buffer_reference) buffer Count { uint count; };
#endif

void main() {
    gl_Position = vec4(0.0);
#if defined(CASE_STORE)
    count = 1;
#elif defined(CASE_REFERENCE_STORE)
    Count(uvec2(gl_VertexIndex, 0)).count = 1;
#elif defined(CASE_RATE)
    gl_PrimitiveShadingRateEXT = gl_ShadingRateFlag2VerticalPixelsEXT;
#endif
}

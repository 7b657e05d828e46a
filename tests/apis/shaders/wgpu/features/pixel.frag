#version 460
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 0) out vec4 color;

#if defined(CASE_NOTHING)
void main() { color = vec4(gl_SampleID); }
#elif defined(CASE_PRIMITIVE)
void main() { color = vec4(gl_PrimitiveID); }
#elif defined(CASE_BARYCENTRIC)
void main() { color = vec4(gl_BaryCoordEXT, 1); }
#elif defined(CASE_PER_VERTEX)
layout(location = 0) pervertexEXT in float a[3];
void main() { color = vec4(a[1]); }
#elif defined(CASE_EARLY)
layout(early_fragment_tests) in;
void main() { color = vec4(1); }
#elif defined(CASE_TWO_SOURCES)
layout(location = 0, index = 1) out vec4 factor;
void main() { color = factor = vec4(1); }
#endif

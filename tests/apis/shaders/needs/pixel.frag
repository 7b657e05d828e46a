#version 460
#extension GL_EXT_texture_offset_non_const : require
layout(push_constant) uniform Push { ivec2 shift; };

#if defined(CASE_STORE)
layout(binding = 1) buffer Count { uint count; };
void main() { count = 1; }
#elif defined(CASE_UNUSED_STORAGE)
layout(binding = 1) buffer Count { uint count; };
void main() {}
#elif defined(CASE_OFFSET)
layout(binding = 1) uniform sampler2D depths;
void main() { gl_FragDepth = textureOffset(depths, vec2(0.5), shift).x; }
#elif defined(CASE_SHADOW_OFFSET)
layout(binding = 1) uniform sampler2DShadow depths;
void main() { gl_FragDepth = textureLodOffset(depths, vec3(0.5), 0.0, shift); }
#elif defined(CASE_GATHER)
layout(binding = 1) uniform sampler2D depths;
void main() { gl_FragDepth = textureGatherOffset(depths, vec2(0.5), shift).x; }
#else
void main() {}
#endif

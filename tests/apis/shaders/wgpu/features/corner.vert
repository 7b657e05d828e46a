#version 460
#extension GL_EXT_multiview : require
#extension GL_KHR_shader_subgroup_arithmetic : require

#if defined(CASE_NOTHING)
layout(binding = 0) buffer Unused { float x; };
void main() { gl_Position = vec4(0); }
#elif defined(CASE_STORE)
layout(binding = 0) buffer Data { float x; };
void main() { gl_Position = vec4(x++); }
#elif defined(CASE_CLIP)
void main() { gl_Position = vec4(0); gl_ClipDistance[0] = 1; }
#elif defined(CASE_VIEW)
void main() { gl_Position = vec4(gl_ViewIndex); }
#elif defined(CASE_SUBGROUP)
void main() { gl_Position = vec4(subgroupAdd(1.0)); }
#elif defined(CASE_DOUBLE_INPUT)
layout(location = 0) in double x;
void main() { gl_Position = vec4(x); }
#endif

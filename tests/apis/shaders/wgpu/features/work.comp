#version 460
#extension GL_EXT_debug_printf : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(binding = 0) buffer Data { float x; int n; };
layout(binding = 9) readonly buffer Given { int given; };

#if defined(CASE_NOTHING)
void main() { x = unpackHalf2x16(n).x; }
#elif defined(CASE_PUSHED)
layout(push_constant) uniform Push { float y; };
void main() { x = y; }
#elif defined(CASE_UNUSED_PUSHED)
layout(push_constant) uniform Push { double y; };
void main() {  }
#elif defined(CASE_DOUBLE)
void main() { x = float(double(x) * x); }
#elif defined(CASE_HALF)
void main() { x = float16_t(x) * 2.0hf; }
#elif defined(CASE_LONG)
void main() { n = int(int64_t(n) * n >> 32); }
#elif defined(CASE_LONG_ATOMIC)
layout(binding = 1) buffer Most { uint64_t most; };
void main() { atomicMax(most, 1ul); }
#elif defined(CASE_FLOAT_ATOMIC)
void main() { atomicAdd(x, 1.0); }
#elif defined(CASE_UNUSED_ARRAY)
layout(set = 1, binding = 0) uniform sampler2D maps[2];
void main() {  }
#elif defined(CASE_UNIFORM_INDEX)
layout(set = 1, binding = 0) uniform sampler2D maps[2];
void main() { x = textureLod(maps[given + 1], vec2(0), 0).x; }
#elif defined(CASE_SPECIALIZED_INDEX)
layout(constant_id = 0) const int CHOSEN = 0;
layout(set = 1, binding = 0) uniform sampler2D maps[2];
void main() { x = textureLod(maps[CHOSEN + 1], vec2(0), 0).x; }
#elif defined(CASE_WRITABLE_INDEX)
layout(set = 1, binding = 0) uniform sampler2D maps[2];
void main() { x = textureLod(maps[n], vec2(0), 0).x; }
#elif defined(CASE_LOCAL_INDEX)
layout(set = 1, binding = 0) uniform sampler2D maps[2];
void main() { int at = given; x = textureLod(maps[at], vec2(0), 0).x; }
#elif defined(CASE_MARKED_INDEX)
layout(set = 1, binding = 0) uniform sampler2D maps[2];
void main() { x = textureLod(maps[nonuniformEXT(given)], vec2(0), 0).x; }
#elif defined(CASE_RUNTIME_ARRAY)
layout(set = 1, binding = 0) uniform sampler2D maps[];
void main() { x = textureLod(maps[given], vec2(0), 0).x; }
#elif defined(CASE_WRITTEN_IMAGE)
layout(binding = 1, rgba8) writeonly uniform image2D picture;
void main() { imageStore(picture, ivec2(0), vec4(x)); }
#elif defined(CASE_CHANGED_IMAGE)
layout(binding = 1, rgba8) uniform image2D picture;
void main() { imageStore(picture, ivec2(0), vec4(x)); }
#elif defined(CASE_NORMALIZED_IMAGE)
layout(binding = 1, rgba16) writeonly uniform image2D picture;
void main() { imageStore(picture, ivec2(0), vec4(x)); }
#elif defined(CASE_COHERENT)
layout(binding = 1) coherent buffer Flag { int flag; };
void main() { flag = 1; }
#elif defined(CASE_VOLATILE)
layout(binding = 1) volatile buffer Flag { int flag; };
void main() { flag = 1; }
#elif defined(CASE_SUBGROUP)
void main() { x = subgroupAdd(x); }
#elif defined(CASE_SUBGROUP_SIZE)
void main() { x = gl_SubgroupSize; }
#elif defined(CASE_PRINT)
void main() { debugPrintfEXT("%f", x); }
#endif

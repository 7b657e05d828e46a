// Each case is one use of a compute shader that needs a feature, or a near miss.
#version 460
#extension GL_ARB_shader_clock : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_null_initializer : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_realtime_clock : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_texture_offset_non_const : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_vote : require
#ifdef CASE_MEMORY_MODEL
#pragma use_vulkan_memory_model
#endif
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { uint n; uvec2 pair; };

#if defined(CASE_ZEROED)
shared uint total = {};
void main() { n = total; }
#elif defined(CASE_FETCH_OFFSET)
layout(binding = 1) uniform usampler2D ids;
void main() { n = texelFetchOffset(ids, ivec2(0), 0, ivec2(pair)).x; }
#elif defined(CASE_ROTATE)
void main() { n = subgroupRotate(n, 1); }
#elif defined(CASE_CLUSTERED_ROTATE)
void main() { n = subgroupClusteredRotate(n, 1, 4); }
#elif defined(CASE_SUBGROUP_INT8)
void main() { n = subgroupAdd(u8vec2(pair)).y; }
#elif defined(CASE_SUBGROUP_EQUAL_INT64)
void main() { n = uint(subgroupAllEqual(uint64_t(n))); }
#elif defined(CASE_SUBGROUP_DOUBLE)
void main() { n = uint(subgroupBroadcast(double(n), 1)); }
#elif defined(CASE_VARIABLE_BROADCAST)
void main() { n = subgroupBroadcast(n, pair.x); }
#elif defined(CASE_SUBGROUP_CLOCK)
void main() { pair = clock2x32ARB(); }
#elif defined(CASE_DEVICE_CLOCK)
void main() { pair = clockRealtime2x32EXT(); }
#elif defined(CASE_DEVICE_SCOPE)
void main() { atomicAdd(n, 1); }
#elif defined(CASE_SHARED_BLOCK)
struct Part { vec2 a; float b; };
shared Tile { Part part; layout(offset = 20) float c; mat3 m; vec3 v[2]; } tile;
void main() { n = uint(tile.c); }
#elif defined(CASE_SHARED_SCALAR_BLOCK)
layout(scalar) shared Tile { vec3 v[2]; } tile;
void main() { n = uint(tile.v[1].x); }
#elif defined(CASE_SCALAR_REFERENCE)
// No resource leads to this block, and only the padding of `part` tells it from std430.
struct Part { vec2 a; float b; };
layout(buffer_reference, scalar) buffer Far { Part part; float c; };
void main() { n = uint(Far(pair).c); }
#elif defined(CASE_REFERENCE_BYTES)
layout(buffer_reference) buffer Far { uint8_t byte; };
void main() { n = uint(Far(pair).byte); }
#elif defined(CASE_STD430_UNIFORM)
layout(binding = 1, std430) uniform Table { uint entries[4]; };
void main() { n = entries[n]; }
#elif defined(CASE_UNFORMATTED_IMAGE)
layout(binding = 1) writeonly uniform image2D picture;
void main() { pair = imageSize(picture); }
#elif defined(CASE_WORKGROUP_MATRIX)
#define Tile coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseAccumulator>
void main() { Tile tile = Tile(1.0); n = uint(tile[0]); }
#else
void main() { n++; }
#endif

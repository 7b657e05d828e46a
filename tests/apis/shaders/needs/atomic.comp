// One atomic operation on one type, in one kind of memory.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_memory_scope_semantics : require

#if defined(MEMORY_BUFFER)
layout(binding = 0) buffer Counter { TYPE counter; };
#elif defined(MEMORY_SHARED)
shared TYPE counter;
#else
layout(buffer_reference) buffer Counter { TYPE value; };
layout(push_constant) uniform Push { Counter address; };
#define counter address.value
#endif

void main() {
#if defined(OPERATION_EXCHANGE)
    atomicExchange(counter, TYPE(1));
#elif defined(OPERATION_STORE)
    atomicStore(counter, TYPE(1), gl_ScopeWorkgroup, gl_StorageSemanticsNone, gl_SemanticsRelaxed);
#elif defined(OPERATION_ADD)
    atomicAdd(counter, TYPE(1));
#else
    atomicMin(counter, TYPE(1));
#endif
}

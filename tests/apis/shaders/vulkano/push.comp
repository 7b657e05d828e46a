// Push-constant blocks whose size vulkano works out differently. Each gives its last scalar.
#version 450
#extension GL_EXT_shader_16bit_storage : require
layout(binding = 0) buffer Result { float result; };

#if defined(BLOCK_MAT3)
layout(push_constant) uniform Push { vec4 tint; mat3 turn; };
#define LAST turn[2][2]
#elif defined(BLOCK_OFFSET)
layout(push_constant) uniform Push { layout(offset = 32) mat2x3 turn; };
#define LAST turn[1][2]
#elif defined(BLOCK_ROW_MAJOR)
layout(push_constant, row_major) uniform Push { mat3x2 turn; };
#define LAST turn[2][1]
#elif defined(BLOCK_HALF)
layout(push_constant) uniform Push { vec4 tint; float16_t weight; };
#define LAST float(weight)
#else
struct Light { vec4 color; float range; };
layout(push_constant) uniform Push { Light light; };
#define LAST light.range
#endif

void main() {
    result = LAST;
}

#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
layout(constant_id = 0) const int SOME = 2;
struct Light { vec3 color; float range[2]; };
struct Particle { vec3 at; float life; };
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; uint value; };

layout(binding = 0) uniform UBO {
    Light light;
    layout(row_major) mat2x3 wide;
    bvec2 flags;
    float weights[2];
    uint type;
    uint self;
} ubo;
layout(binding = 1) buffer Tight { Light light; Node head; } tight;
layout(binding = 2, scalar) buffer Numbers {
    double f64; int64_t i64; uint64_t u64; ivec2 pair; float16_t f16; int16_t i16; uint16_t u16;
    int8_t i8; uint8_t u8; Light light;
};
layout(binding = 3) buffer Swarm { uint count; Particle particles[]; };
layout(binding = 4) buffer Points { vec3 points[]; };
layout(binding = 5) buffer Middle { float some[SOME]; float after; } middle;
layout(binding = 6) uniform Late { layout(offset = 16) vec4 value; } late;
layout(binding = 7, std430) uniform Bindings { vec4 value; } myTex;
layout(binding = 8) uniform sampler2D my_tex;
void main() { f64 = double(tight.head.next.value); }

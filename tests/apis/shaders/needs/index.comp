// One index into one array.
#version 460
layout(constant_id = 0) const uint CHOSEN = 0;
layout(binding = 0) buffer Results { int at; vec4 result; vec4 members[2]; };
layout(binding = 1) uniform Uniforms { vec4 value; } uniforms[2];
layout(binding = 2) buffer Buffers { vec4 value; } buffers[2];
layout(binding = 3) uniform sampler2D textures[2];
layout(binding = 4) uniform texture2D plain;
layout(binding = 5) uniform sampler samplers[2];
layout(binding = 6, rgba8) uniform image2D images[2];

#define CONSTANT 1
#define SPECIALIZED CHOSEN + 1u
#define VARIABLE at

void main() {
#if defined(ARRAY_UNIFORM)
    result = uniforms[INDEX].value;
#elif defined(ARRAY_BUFFER)
    result = buffers[INDEX].value;
#elif defined(ARRAY_TEXTURE)
    result = textureLod(textures[INDEX], vec2(0.5), 0.0);
#elif defined(ARRAY_SAMPLER)
    result = textureLod(sampler2D(plain, samplers[INDEX]), vec2(0.5), 0.0);
#elif defined(ARRAY_IMAGE)
    result = imageLoad(images[INDEX], ivec2(0));
#else
    result = members[INDEX] + buffers[1].value[INDEX];
#endif
}

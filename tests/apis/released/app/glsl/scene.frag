#version 450
#include <camera.glsl>
layout(set = 1, binding = 0) uniform sampler2D albedoMap;
layout(set = 1, binding = 1) uniform sampler2DArrayShadow shadows[2];
layout(set = 1, binding = 2, input_attachment_index = 3) uniform subpassInput below;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 0, index = 1) out vec4 weight;
void main() {
    color = texture(albedoMap, uv) * texture(shadows[1], uv.xyxy) + subpassLoad(below);
    weight = vec4(1.0);
}

#version 450
layout(set = 1, binding = 0) uniform sampler2D albedo;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;

// Alpha shows the row that the shader believes it is in.
void main() {
    color = vec4(texture(albedo, uv).rgb, floor(gl_FragCoord.y) / 255.0);
}

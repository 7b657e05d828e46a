#version 460
layout(triangles) in;
layout(points, max_vertices = 1) out;

void main() {
    gl_Position = gl_in[0].gl_Position;
#ifdef SIZED
    gl_PointSize = 2.0;
#endif
    EmitVertex();
}

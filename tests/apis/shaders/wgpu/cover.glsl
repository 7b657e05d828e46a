// One triangle over the whole picture. `w` differs between its corners, so each way to interpolate
// gives another value.
void cover() {
    float w = 1 + 2 * gl_VertexIndex;
    gl_Position = w * vec4(gl_VertexIndex % 2 * 4 - 1, gl_VertexIndex / 2 * 4 - 1, 0, 1);
}

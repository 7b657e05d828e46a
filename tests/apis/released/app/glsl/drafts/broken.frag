This is no GLSL.

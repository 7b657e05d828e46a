#version 450
layout(local_size_x = TILE, local_size_y_id = 5) in;
layout(constant_id = 0) const int TAPS = 3;
layout(constant_id = 1) const bool FOG = true;
layout(binding = 0) buffer Kernel { float scale; float weights[TAPS]; } kernel;
void main() { kernel.scale = FOG ? kernel.weights[TAPS - 1] : 0.0; }

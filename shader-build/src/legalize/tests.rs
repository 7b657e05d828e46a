//! Each pass on a small shader.

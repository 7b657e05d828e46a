#![allow(warnings, clippy::all)]

fn main() {
    shader_build::build();
}

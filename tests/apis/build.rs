fn main() {
    // A file that the test of reloading may edit.
    let out_dir = std::env::var("OUT_DIR").unwrap();
    std::fs::write(format!("{out_dir}/edited.glsl"), "#define NUMBER float").unwrap();
    shader_build::Builder::new().include_dir(out_dir).build();
}

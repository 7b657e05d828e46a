//! What a `Shader` knows about itself.

use shader_macros::Shader;

pub fn print(shader: &Shader) {
    let (major, minor) = shader.spirv_version;
    println!(
        "{}: {:?} stage, {} words of SPIR-V {major}.{minor}",
        shader.path,
        shader.stage,
        shader.words.len()
    );
    for binding in shader.bindings {
        let size = binding.min_size.map_or(String::new(), |size| format!(" of {size} bytes"));
        println!(
            "  set {}, binding {}  {}: {:?}{size}",
            binding.set, binding.binding, binding.name, binding.kind
        );
    }
    for (direction, varyings) in [("in ", shader.inputs), ("out", shader.outputs)] {
        for varying in varyings {
            let format = varying
                .format
                .map(|format| format!(": {} x {:?}", format.components, format.scalar));
            println!(
                "  {direction} location {}    {}{}",
                varying.location,
                varying.name,
                format.unwrap_or_default()
            );
        }
    }
    if let Some(range) = shader.push_constants {
        println!("  push constants    bytes {}..{}", range.offset, range.offset + range.size);
    }
    if let Some([x, y, z]) = shader.workgroup_size {
        println!("  workgroup         {x} x {y} x {z}");
    }
    println!();
}

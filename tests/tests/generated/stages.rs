//! Packages with many small programs, written from a few lines for each stage.

use shader_tests::scratch::Scratch;

/// A stage by its file ending, with its declarations and the body of its `main`.
pub type Stage<'a> = (&'a str, &'a str, &'a str);

/// A whole shader, whose declarations are on its third line.
pub fn source((ending, declarations, body): Stage<'_>) -> String {
    let needs = match ending {
        "tesc" => "layout(vertices = 3) out;",
        "tese" => "layout(triangles) in;",
        "geom" => "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;",
        "frag" => "layout(location = 0) out float result;",
        _ => "",
    };
    format!(
        "#version 450\n#extension GL_EXT_nonuniform_qualifier : enable\n{declarations}\n{needs}\n\
         void main() {{ {body} }}\n"
    )
}

/// Writes `NAME.vert` and so on.
pub fn write_program(scratch: &Scratch, name: &str, stages: &[Stage<'_>]) {
    for &stage in stages {
        scratch.write(&format!("shaders/{name}.{}", stage.0), source(stage));
    }
}

/// Reads the modules that a program printed, each as `{:?}` of its words on a line.
pub fn words_in(line: &str) -> Vec<u32> {
    line.trim_matches(['[', ']']).split(", ").map(|word| word.parse().unwrap()).collect()
}

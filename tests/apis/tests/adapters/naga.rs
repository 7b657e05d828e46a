//! Whatever `target = "wgpu"` lets through, wgpu must accept.

use std::fs;
use std::path::Path;

use shader_apis::naga_verdict;
use shader_build::{Include, IncludeRequest, Options, Target};

fn compile(path: &Path) -> Result<Vec<u32>, String> {
    let include = |request: &IncludeRequest<'_>| {
        let path = path.with_file_name(request.path);
        let text = fs::read_to_string(&path).map_err(|error| error.to_string())?;
        Ok(Include::new(path.to_str().unwrap(), &text))
    };
    let source = String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    let compiled = shader_build::compile(
        path.to_str().unwrap(),
        &source,
        &Options::new().target(Target::Wgpu),
        include,
    );
    compiled.map(|compiled| compiled.words).map_err(|error| error.to_string())
}

#[test]
fn the_projects_shaders_pass_naga_or_are_refused_at_a_line() {
    let (mut passed, mut failures) = (0, Vec::new());
    let patterns = ["../../shaders", "../fixtures", "../bench/uber", "shaders"]
        .map(|folder| ["vert", "frag", "comp"].map(|ending| format!("{folder}/**/*.{ending}")));
    for path in patterns
        .as_flattened()
        .iter()
        .flat_map(|pattern| glob::glob(pattern).unwrap())
        .map(Result::unwrap)
    {
        match compile(&path).map(|words| naga_verdict(bytemuck::cast_slice(&words))) {
            Ok(Ok(())) => passed += 1,
            Ok(Err(verdict)) => failures.push(format!("{}: {verdict}", path.display())),
            Err(refusal) => {
                assert!(refusal.contains(" | "), "the refusal shows no line: {refusal}")
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(passed >= 40, "only {passed} shaders compile for wgpu");
}

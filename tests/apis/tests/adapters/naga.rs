//! Whatever `target = "wgpu"` lets through, wgpu must accept. What it refuses is listed, with the
//! reason, in `refused-for-wgpu.txt`, which `UPDATE_EXPECTED=1` rewrites.

use std::{env, fs};

use shader_apis::naga_verdict;
use shader_build::Target;

use crate::corpus;

const EXPECTED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/adapters/refused-for-wgpu.txt");

#[test]
fn the_projects_shaders_pass_naga_or_get_their_listed_refusal() {
    let mut refusals = String::new();
    let mut failures = Vec::new();
    for (path, _) in corpus::valid_shaders() {
        let name = path.strip_prefix(corpus::repository()).unwrap().to_str().unwrap();
        match corpus::compile(&path, Target::Wgpu) {
            Ok(compiled) => {
                let verdict = naga_verdict(bytemuck::cast_slice(&compiled.words));
                failures.extend(verdict.err().map(|verdict| format!("{name}: {verdict}")));
            }
            Err(error) => {
                let first = error.diagnostics().iter().find(|it| it.is_error()).unwrap();
                assert!(first.line().is_some(), "{name} is refused at no line: {first}");
                refusals += &format!("{}: {}\n", name.replace('\\', "/"), first.message());
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));

    if env::var_os("UPDATE_EXPECTED").is_some() {
        fs::write(EXPECTED, &refusals).unwrap();
    }
    let expected = fs::read_to_string(EXPECTED).unwrap();
    let only_in = |one: &str, other: &str| {
        let lines = one.lines().filter(|line| !other.lines().any(|known| known == *line));
        lines.collect::<Vec<_>>().join("\n")
    };
    let new = only_in(&refusals, &expected);
    let gone = only_in(&expected, &refusals);
    assert!(
        new.is_empty() && gone.is_empty(),
        "new refusals:\n{new}\nrefusals that are gone:\n{gone}\n\
         If these are right, run the test again with UPDATE_EXPECTED=1."
    );
}

//! The Rust that users get from `include_shader!`, built and run in their crates.

mod errors;
mod guest;
mod random_blocks;
mod round_trip;

use std::fs;

use shader_tests::fixture;
use shader_tests::scratch::Scratch;

/// A package named `name` with the shaders, sources and settings of a folder under `tests/fixtures/generated`.
fn project(name: &str, folder: &str) -> Scratch {
    let scratch = Scratch::new(name);
    let root = fixture("generated").join(folder);
    let mut pending = vec![root.clone()];
    while let Some(path) = pending.pop() {
        match path.strip_prefix(&root).unwrap().to_str().unwrap() {
            _ if path.is_dir() => {
                pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()))
            }
            "settings.toml" => {
                _ = scratch.append("Cargo.toml", &fs::read_to_string(&path).unwrap())
            }
            inner => _ = scratch.write(inner, fs::read(&path).unwrap()),
        }
    }
    scratch
}

#[test]
fn shader_data_has_the_gpus_layout_and_natural_values() {
    assert_eq!(project("generated-data", "data").run(), "ok\n");
}

#[test]
fn programs_and_trees_agree_on_numbers_and_types() {
    assert_eq!(project("generated-programs", "programs").run(), "ok\n");
}

#[test]
fn variants_are_picked_by_bools_and_enums() {
    assert_eq!(project("generated-variants", "variants").run(), "ok\n");
}

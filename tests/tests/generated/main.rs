//! The Rust that users get from `include_shader!`, built and run in their crates.

mod errors;
mod guest;
mod random_blocks;
mod random_stages;
mod round_trip;
mod stages;
mod verdicts;

use std::fs;

use shader_tests::fixture;
use shader_tests::long::PACKAGES;
use shader_tests::scratch::Scratch;
use shader_tests::tools::assert_valid;

/// A package named `name` with the shaders, sources and settings of a folder under
/// `tests/fixtures/generated`.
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

fn switch_ash_on(scratch: &Scratch) {
    scratch.replace("Cargo.toml", "shader-macros = {", "shader-macros = { features = [\"ash\"],");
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

/// Runs the assertions of the fixture `linking`, and gives the modules that lost inputs.
fn run_linking(name: &str) -> Vec<Vec<u32>> {
    let scratch = project(name, "linking");
    switch_ash_on(&scratch);
    scratch.run().lines().map(stages::words_in).collect()
}

#[test]
fn linking_settles_counts_bindings_and_idle_inputs() {
    assert_eq!(run_linking("generated-linking").len(), 2);
}

#[test]
#[ignore = "needs spirv-val"]
fn a_module_that_lost_its_idle_inputs_is_valid() {
    for words in run_linking("generated-idle-inputs") {
        assert_valid("a linked module", &words);
    }
}

#[test]
fn a_tenth_of_each_large_package_links_and_builds() {
    for (index, (_, size, package)) in PACKAGES.into_iter().enumerate() {
        let package = package(size / 10);
        let scratch = Scratch::new(&format!("generated-large-{index}"));
        scratch.append("Cargo.toml", &package.settings);
        for (name, text) in &package.shaders {
            scratch.write(&format!("shaders/{name}"), text);
        }
        let main = "shader_macros::include_shader!(mod all = \".\");
            fn main() { print!(\"{}\", all::p0::PROGRAM.shaders.len()); }";
        assert_eq!(scratch.write("src/main.rs", main).run(), "2");
    }
}

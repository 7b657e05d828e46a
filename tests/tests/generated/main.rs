//! The Rust that users get from `include_shader!`, built and run in their crates.

mod derives;
mod errors;
mod guest;
mod own_types;
mod random_stages;
mod round_trip;
mod source;
mod stages;
mod two_crates;
mod verdicts;

use std::fs;
use std::path::Path;

use shader_tests::fixture;
use shader_tests::long::PACKAGES;
use shader_tests::scratch::Scratch;
use shader_tests::tools::assert_valid;

/// A package named `name` with the shaders, sources and settings of a folder under
/// `tests/fixtures/generated`.
fn project(name: &str, folder: &str) -> Scratch {
    let scratch = Scratch::new(name);
    copy_folder(&fixture("generated").join(folder), &scratch, ".");
    if scratch.path("settings.toml").exists() {
        scratch.append("Cargo.toml", &scratch.read("settings.toml"));
    }
    scratch
}

/// Copies all that is in `from` to the folder `to` of the project.
fn copy_folder(from: &Path, scratch: &Scratch, to: &str) {
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let target = format!("{to}/{}", entry.file_name().to_str().unwrap());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), scratch, &target);
        } else {
            scratch.write(&target, fs::read(entry.path()).unwrap());
        }
    }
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

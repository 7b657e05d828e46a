//! Folding equals running: the driver computes for each form what the compiler folded it to.

use shader_build::Target;
use shader_tests::compilers::compile;
use shader_tests::folding::{self, Check};
use shader_tests::vulkan::{Dispatch, Vulkan};

fn run(vulkan: &Vulkan, check: &Check) -> Result<(), String> {
    let words = compile("folding.comp", &check.shader(), Target::Auto)?;
    let runs = vulkan.compute_each(Dispatch::of(&words), &[check.buffers()])?;
    check.compare(&runs[0][1].values())
}

fn assert_agreement(checks: &[Check]) {
    let vulkan = Vulkan::open();
    let mut failures = String::new();
    for check in checks {
        if let Err(message) = run(&vulkan, check) {
            failures +=
                &format!("{}: {}\n", check.name, message.lines().next().unwrap_or_default());
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn operators_fold_as_they_run() {
    assert_agreement(&folding::operators());
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn built_in_functions_fold_as_they_run() {
    assert_agreement(&folding::built_in_functions());
}

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn conversions_fold_as_they_run() {
    assert_agreement(&folding::conversions());
}

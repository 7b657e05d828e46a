//! The folding table: wgpu must read each constant, and compute each form, as Vulkan does.

use std::env;

use shader_tests::folding::{self, Check};
use shader_tests::vulkan::Dispatch;

use crate::routes::{Fault, Rig, Runs, Tally};

/// One check in this many is made, unless `EVERY_FORM` is set.
const SAMPLE: usize = 7;
const REFUSALS: [&str; 3] = ["8-bit", "16-bit", "packDouble2x32"];

fn compare(rig: &Rig, check: &Check, source: &str) -> Result<(), Fault> {
    rig.compare(source, Dispatch::default(), &[check.buffers()], |expected, found| {
        let results = |runs: &Runs| runs[0][1].values::<[u64; 2]>();
        for (column, what) in ["folded", "computed"].into_iter().enumerate() {
            let pairs = results(expected).into_iter().zip(results(found));
            let pairs = Vec::from_iter(pairs.map(|(wanted, got)| [wanted[column], got[column]]));
            check.compare(&pairs).map_err(|message| format!("{what}, {message}"))?;
        }
        Ok(())
    })
}

fn assert_agreement(checks: &[Check]) {
    let step = if env::var_os("EVERY_FORM").is_some() { 1 } else { SAMPLE };
    let rig = Rig::open();
    let mut tally = Tally::default();
    for check in checks.iter().step_by(step) {
        let source = check.shader();
        let verdict = match compare(&rig, check, &source) {
            // Where a result overflows, only the computed values are left to compare.
            Err(Fault::Refused(message)) if message.contains("infinity or NaN") => {
                compare(&rig, check, &source.replace("FOLDED[i]", "run"))
            }
            verdict => verdict,
        };
        tally.add(&check.name, verdict, &REFUSALS);
    }
    tally.assert_at_least(checks.len() / step / 3);
}

#[test]
fn operators_agree() {
    assert_agreement(&folding::operators());
}

#[test]
fn built_in_functions_agree() {
    assert_agreement(&folding::built_in_functions());
}

#[test]
fn conversions_agree() {
    assert_agreement(&folding::conversions());
}

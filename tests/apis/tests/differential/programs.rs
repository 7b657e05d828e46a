//! The random programs. `SEEDS=1000..5000` picks other seeds than the first.

use std::env;
use std::ops::Range;

use shader_tests::random_programs::Program;
use shader_tests::vulkan::Dispatch;

use crate::routes::{Rig, Runs, Tally};

/// A quarter of the seeds use 8- or 16-bit integers, so 100 of these remain.
const FIRST_SEEDS: Range<u64> = 0..140;

fn seeds() -> Range<u64> {
    let Ok(text) = env::var("SEEDS") else { return FIRST_SEEDS };
    let (first, end) = text.split_once("..").expect("SEEDS is FIRST..END");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn random_programs_leave_the_same_values() {
    let rig = Rig::open();
    let mut tally = Tally::default();
    for seed in seeds() {
        let program = Program::generate(seed);
        if program.has_narrow_integers {
            continue;
        }
        let same_values = |expected: &Runs, found: &Runs| {
            let mut pairs = program.values(expected).into_iter().zip(program.values(found));
            match pairs.find(|(expected, found)| expected != found) {
                Some(((place, wanted), (_, got))) => {
                    Err(format!("{place} is {got:#x}, not {wanted:#x}"))
                }
                None => Ok(()),
            }
        };
        let dispatch =
            Dispatch { spec_constants: &program.spec_constants(), ..Dispatch::default() };
        let verdict = rig.compare(&program.source, dispatch, &program.inputs, same_values);
        // WGSL cannot end a struct off its alignment, as the `scalar` layout may.
        let is_tight = program.source.contains("binding = 1, scalar");
        tally.add(
            &format!("seed {seed}"),
            verdict,
            if is_tight { &["block's layout"] } else { &[] },
        );
    }
    tally.assert_at_least(if seeds() == FIRST_SEEDS { 100 } else { 0 });
}

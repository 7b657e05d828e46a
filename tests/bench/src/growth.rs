//! Rows about long shaders: how time and memory grow from a tenth of each size to all of it.

#[path = "../../src/long.rs"]
mod long;

use std::process::Command;

use crate::measure::{best, run};
use crate::report::{Goal, Unit, report};
use crate::setup::{Set, bench, built, fresh_folder, write};

/// Proportion is 10. Larger tables fall out of the processor's caches, and a quadratic step would give 100.
const GOAL: f64 = 20.0;

pub fn growth(_: &Set) {
    let (folder, worker) = (fresh_folder("growth"), built(bench(), "worker", "release"));
    let (shader, list) = (folder.join("long.comp"), folder.join("jobs"));
    write(&list, format!("{}\n", shader.display()));
    for (name, size, source) in long::SHAPES {
        let [whole, tenth] = [size, size / 10].map(|size| {
            write(&shader, source(size));
            best(|| {
                let printed = run(Command::new(&worker).arg(&list)).stdout;
                let figures = Vec::from_iter(
                    printed.split_whitespace().map(|figure| figure.parse().unwrap()),
                );
                [figures[1], figures[2]]
            })
        });
        report(
            &format!("Time for {size} {name}, against a tenth"),
            Unit::Seconds,
            [whole[0], tenth[0]],
            Goal::AtMost(GOAL),
        );
        report("Its peak memory", Unit::Bytes, [whole[1], tenth[1]], Goal::AtMost(GOAL));
    }
}

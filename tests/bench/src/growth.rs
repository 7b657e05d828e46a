//! Rows about long shaders and large packages: how their cost grows from a tenth of each size to
//! all of it. Growth in proportion gives 10, and a quadratic step 100.

#[path = "../../src/long.rs"]
mod long;

use std::process::Command;

use worker::Job;

use crate::building::Script;
use crate::measure::{best, run};
use crate::report::{Unit, share};
use crate::setup::{Set, bench, built, fresh_folder, write};

pub fn growth(_: &Set) {
    long_shaders(false);
    large_packages();
}

pub fn optimiser_growth(_: &Set) {
    long_shaders(true);
}

/// The optimised compiler alone.
fn long_shaders(optimize: bool) {
    let worker = built(bench(), "worker", "release");
    let folder = fresh_folder("growth");
    let shader = folder.join("long.comp");
    let list = folder.join("jobs");
    for (name, size, source) in long::SHAPES {
        let [whole, tenth] = [size, size / 10].map(|size| {
            write(&shader, source(size));
            let job = Job { optimize, ..Job::read(shader.to_str().unwrap()) };
            write(&list, job.line());
            best(|| {
                let printed = run(Command::new(&worker).arg(&list)).stdout;
                let figures = Vec::from_iter(
                    printed.split_whitespace().map(|figure| figure.parse().unwrap()),
                );
                [figures[1], figures[2]]
            })
        });
        share(
            &format!("Time for {size} {name}, against a tenth"),
            Unit::Seconds,
            [whole[0], tenth[0]],
        );
        share("Its peak memory", Unit::Bytes, [whole[1], tenth[1]]);
    }
}

/// The whole build script, unoptimised and on one job.
fn large_packages() {
    for (name, size, package) in long::PACKAGES {
        let times = [size, size / 10].map(|size| {
            let package = package(size);
            let mut script = Script::new(&package.settings);
            for (name, text) in &package.shaders {
                write(&script.root.join(name), text);
            }
            best(|| [script.run_from_scratch("1")])[0]
        });
        let what = format!("The build script for {size} {name}, against a tenth");
        share(&what, Unit::Seconds, times);
    }
}

//! Rows about the compiler itself: its speed in a process and as a binary, its memory, and its
//! output's size.

use std::panic::catch_unwind;
use std::process::Command;
use std::{env, fs};

use shader_build::SourceFiles;
use worker::Job;

use crate::measure::{best, on_one_core, run};
use crate::report::{Unit, share, speed};
use crate::setup::{Set, bench, built, fresh_folder, repository, uber_variants};
use crate::shaderc::{Level, Shaderc};

/// What `worker::run_passes` prints.
struct Passes {
    first: f64,
    later: f64,
    memory: f64,
}

/// Times our worker, built in a profile, and a peer on the same jobs.
fn race(profile: &str, peer: &str, jobs: &[Job]) -> [Passes; 2] {
    let list = fresh_folder("race").join("jobs");
    fs::write(&list, jobs.iter().map(Job::line).collect::<String>()).unwrap();
    let mut ours = Command::new(built(bench(), "worker", profile));
    let mut theirs = Command::new(env::current_exe().unwrap());
    ours.arg(&list);
    theirs.args(["--peer", peer]).arg(&list);
    let figures: [f64; 6] = best(|| {
        let printed = run(&mut ours).stdout + &run(&mut theirs).stdout;
        Vec::from_iter(printed.split_whitespace().map(|figure| figure.parse().unwrap()))
            .try_into()
            .unwrap()
    });
    [0, 3].map(|at| Passes { first: figures[at], later: figures[at + 1], memory: figures[at + 2] })
}

pub fn optimised(set: &Set) {
    let [ours, shaderc] = race("release", "shaderc", &set.jobs);
    speed("Optimised, against shaderc's later passes", [ours.later, shaderc.later]);
}

pub fn naga(set: &Set) {
    let accepted = |job: &&Job| catch_unwind(|| crate::naga::compile(job).is_ok()).unwrap_or(false);
    let jobs: Vec<Job> = set.jobs.iter().filter(accepted).cloned().collect();
    let [ours, naga] = race("release", "naga", &jobs);
    let what = format!("Optimised, against naga on the {} that it accepts", jobs.len());
    speed(&what, [ours.later, naga.later]);
}

pub fn unoptimised(set: &Set) {
    let [ours, shaderc] = race("dev", "shaderc", &set.jobs);
    speed("Unoptimised, against shaderc's first pass", [ours.first, shaderc.first]);
}

pub fn uber(_: &Set) {
    let jobs = uber_variants();
    let what = format!("{} variants of the macro-heavy shader", jobs.len());
    in_both_builds(&what, &jobs);
}

pub fn optimiser(set: &Set) {
    let jobs = Vec::from_iter(set.jobs.iter().map(Job::optimised));
    let what = "With the optimiser, against shaderc's `Performance`";
    in_both_builds(what, &jobs);
}

/// The command lines in the file `list`, as they are and then without `-O`.
pub fn commands(list: &str) {
    let mut jobs = worker::read_jobs(list);
    for how in ["as they are", "without `-O`"] {
        let [ours, shaderc] = race("release", "shaderc", &jobs);
        let what = format!("{} command lines {how}, optimised, against shaderc", jobs.len());
        speed(&what, [ours.later, shaderc.later]);
        jobs.iter_mut().for_each(|job| job.optimize = false);
    }
}

/// Races shaderc with our optimised build on later passes, and with the unoptimised on the first.
fn in_both_builds(what: &str, jobs: &[Job]) {
    let [ours, shaderc] = race("release", "shaderc", jobs);
    speed(&format!("{what}, optimised"), [ours.later, shaderc.later]);
    let [ours, shaderc] = race("dev", "shaderc", jobs);
    let what = format!("{what}, unoptimised");
    speed(&what, [ours.first, shaderc.first]);
}

/// The macro-heavy shader is measured with no switch, and with all.
pub fn optimiser_size(set: &Set) {
    let variants = uber_variants();
    let groups = [
        ("the set", &set.jobs[..]),
        ("the macro-heavy shader with no switch", &variants[..1]),
        ("the same with all", &variants[variants.len() - 1..]),
    ];
    let shaderc = Shaderc::load();
    let files = SourceFiles::new();
    for (name, jobs) in groups {
        let mut sizes = [0.0; 2];
        for job in jobs {
            let [small, fast] = [Level::Size, Level::Performance]
                .map(|level| shaderc.compile_at(job, level).unwrap().len());
            sizes[0] += 4.0 * job.optimised().compile(&files).unwrap().len() as f64;
            sizes[1] += 4.0 * small.min(fast) as f64;
        }
        let what = format!("Optimised SPIR-V of {name}, against shaderc's smaller");
        share(&what, Unit::Bytes, sizes);
    }
}

pub fn binary(set: &Set) {
    let output = fresh_folder("binary");
    let mut commands =
        [built(repository(), "shader-build", "release"), "glslc".into()].map(on_one_core);
    for command in &mut commands {
        command
            .current_dir(&output)
            .args(["--target-env=vulkan1.2", "-c"])
            .args(set.jobs.iter().map(|job| &job.path));
    }
    let times = best(|| commands.each_mut().map(|command| run(command).wall));
    speed("The binary in one call on one core, against glslc", times);
}

pub fn memory(set: &Set) {
    let [ours, shaderc] = race("release", "shaderc", &set.jobs);
    share("Peak memory, against shaderc", Unit::Bytes, [ours.memory, shaderc.memory]);
}

pub fn size(set: &Set) {
    let total = |side: usize| {
        set.modules.iter().map(|modules| stripped_bytes(&modules[side])).sum::<usize>() as f64
    };
    share("Stripped SPIR-V, against unoptimised shaderc", Unit::Bytes, [0, 1].map(total));
}

/// The size without `OpSourceContinued` to `OpLine`, `OpNoLine` and `OpModuleProcessed`.
fn stripped_bytes(words: &[u32]) -> usize {
    let mut at = 5;
    let mut kept = 5;
    while let Some(word) = words.get(at) {
        let length = (word >> 16) as usize;
        kept += if matches!(word & 0xffff, 2..=8 | 317 | 330) { 0 } else { length };
        at += length;
    }
    4 * kept
}

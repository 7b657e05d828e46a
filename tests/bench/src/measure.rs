//! Runs commands and times them.

use std::mem::zeroed;
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 3;

/// What a command cost in seconds, and what it printed.
pub struct Cost {
    pub wall: f64,
    pub cpu: f64,
    pub stdout: String,
}

/// Runs a command that must succeed.
pub fn run(command: &mut Command) -> Cost {
    let cpu_before = children_cpu();
    let start = Instant::now();
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let wall = start.elapsed().as_secs_f64();
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(
        output.status.success(),
        "{command:?} failed:\n{stdout}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Cost { wall, cpu: children_cpu() - cpu_before, stdout }
}

/// The least of each figure over a few rounds. Rivals take turns within a round, so that noise
/// falls on both.
pub fn best<const N: usize>(mut round: impl FnMut() -> [f64; N]) -> [f64; N] {
    (0..ROUNDS)
        .map(|_| round())
        .fold([f64::INFINITY; N], |best, new| std::array::from_fn(|n| best[n].min(new[n])))
}

/// A command that runs on one core only.
pub fn on_one_core(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new("taskset");
    command.arg("-c").arg(unsafe { libc::sched_getcpu() }.to_string()).arg(program);
    command
}

fn children_cpu() -> f64 {
    let mut usage: libc::rusage = unsafe { zeroed() };
    unsafe { libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage) };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6)
        .sum()
}

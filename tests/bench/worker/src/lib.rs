//! The timing loop that every compiler runs in a process of its own.

use std::fs;
use std::hint::black_box;
use std::time::Instant;

use shader_build::{Options, SourceFiles, Target};

/// One compilation.
#[derive(Clone)]
pub struct Job {
    pub path: String,
    /// Macros that are defined as 1.
    pub switches: Vec<String>,
    pub source: String,
    /// Whether to run the optimiser and strip, as `-O` does.
    pub optimize: bool,
}

impl Job {
    pub fn read(path: &str, switches: Vec<String>) -> Self {
        let source = SourceFiles::read(path).unwrap_or_else(|error| panic!("{error}"));
        Self { path: path.to_owned(), switches, source, optimize: false }
    }

    pub fn optimised(&self) -> Self {
        Self { optimize: true, ..self.clone() }
    }

    /// Its line in a list for [`run_passes`].
    pub fn line(&self) -> String {
        let start = format!("{}\t{}", self.path, self.optimize);
        self.switches.iter().fold(start, |line, switch| line + "\t" + switch) + "\n"
    }

    /// Our compiler's module, for the Vulkan that the peers write for too.
    pub fn compile(&self, files: &SourceFiles) -> Result<Vec<u32>, String> {
        let options =
            Options::new().target(Target::Vulkan1_2).optimize(self.optimize).strip(self.optimize);
        let options =
            self.switches.iter().fold(options, |options, switch| options.define(switch, "1"));
        files
            .compile(&self.path, &self.source, &options)
            .map(|compiled| compiled.words)
            .map_err(|error| error.to_string())
    }
}

/// Compiles the jobs in the file `list` again and again, each pass with a fresh `State` for what it
/// has read. Prints the seconds of the first pass and of the best later one, and the most bytes
/// that were resident.
pub fn run_passes<State: Default>(
    list: &str,
    compile: impl Fn(&Job, &State) -> Result<Vec<u32>, String>,
) {
    let job = |line: &str| {
        let mut fields = line.split('\t');
        let path = fields.next().unwrap();
        let optimize = fields.next().unwrap().parse().unwrap();
        Job { optimize, ..Job::read(path, fields.map(str::to_owned).collect()) }
    };
    let jobs: Vec<Job> = fs::read_to_string(list).unwrap().lines().map(job).collect();
    let pass = || {
        let start = Instant::now();
        let state = State::default();
        for job in &jobs {
            black_box(compile(job, &state).unwrap());
        }
        start.elapsed().as_secs_f64()
    };
    let first = pass();
    let later = (0..4).map(|_| pass()).fold(f64::INFINITY, f64::min);
    // `getrusage` would count the memory of the parent that started this process.
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kibibytes: u64 =
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
    println!("{first} {later} {}", kibibytes * 1024);
}

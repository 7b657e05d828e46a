//! The timing loop that every compiler runs in a process of its own.

use std::fs;
use std::hint::black_box;
use std::time::Instant;

use shader_build::{Options, SourceFiles, Target};

/// A pass of so many seconds is not repeated, since it evens out its own noise.
const ENOUGH_SECONDS: f64 = 20.0;

/// One compilation.
#[derive(Clone)]
pub struct Job {
    pub path: String,
    pub source: String,
    /// The name and the value of each macro.
    pub defines: Vec<(String, String)>,
    /// Whether to run the optimiser and strip, as `-O` does.
    pub optimize: bool,
    /// The minor version of Vulkan 1.
    pub vulkan: usize,
}

impl Job {
    pub fn read(path: &str) -> Self {
        Self::from_line(path)
    }

    /// Takes glslc's arguments, with tabs between them. The file's ending gives the stage.
    pub fn from_line(line: &str) -> Self {
        let mut path = None;
        let mut defines = Vec::new();
        let mut optimize = false;
        let mut vulkan = 2;
        let mut arguments = line.split_terminator('\t');
        while let Some(argument) = arguments.next() {
            if let Some(define) = argument.strip_prefix("-D") {
                let (name, value) = define.split_once('=').unwrap_or((define, ""));
                defines.push((name.to_owned(), value.to_owned()));
            } else if let Some(minor) = argument.strip_prefix("--target-env=vulkan1.") {
                vulkan = minor.parse().unwrap();
            } else {
                match argument {
                    "-O" => optimize = true,
                    "-o" | "-MF" => _ = arguments.next(),
                    _ if argument == "-MD" || argument.starts_with("-fshader-stage=") => {}
                    _ if argument.starts_with('-') => panic!("the benchmark knows no `{argument}`"),
                    _ => path = Some(argument.to_owned()),
                }
            }
        }
        let path = path.unwrap_or_else(|| panic!("`{line}` names no file"));
        let source = SourceFiles::read(&path).unwrap_or_else(|error| panic!("{error}"));
        Self { path, source, defines, optimize, vulkan }
    }

    pub fn optimised(&self) -> Self {
        Self { optimize: true, ..self.clone() }
    }

    /// Its line in a list for [`run_passes`].
    pub fn line(&self) -> String {
        let mut line = format!("{}\t--target-env=vulkan1.{}", self.path, self.vulkan);
        line.extend(self.optimize.then_some("\t-O"));
        line.extend(self.defines.iter().map(|(name, value)| format!("\t-D{name}={value}")));
        line + "\n"
    }

    /// Our compiler's module.
    pub fn compile(&self, files: &SourceFiles) -> Result<Vec<u32>, String> {
        use Target::{Vulkan1_0, Vulkan1_1, Vulkan1_2, Vulkan1_3, Vulkan1_4};
        let target = [Vulkan1_0, Vulkan1_1, Vulkan1_2, Vulkan1_3, Vulkan1_4][self.vulkan];
        let mut options =
            Options::new().target(target).optimize(self.optimize).strip(self.optimize);
        for (name, value) in &self.defines {
            options = options.define(name, value);
        }
        files
            .compile(&self.path, &self.source, &options)
            .map(|compiled| compiled.words)
            .map_err(|error| error.to_string())
    }
}

pub fn read_jobs(list: &str) -> Vec<Job> {
    let lines = fs::read_to_string(list).unwrap_or_else(|error| panic!("{list}: {error}"));
    lines.lines().map(Job::from_line).collect()
}

/// Compiles the jobs in the file `list` again and again, each pass with a fresh `State` for what it
/// has read. Prints the seconds of the first pass and of the best one, and the most bytes that were
/// resident.
pub fn run_passes<State: Default>(
    list: &str,
    compile: impl Fn(&Job, &State) -> Result<Vec<u32>, String>,
) {
    let jobs = read_jobs(list);
    let pass = || {
        let start = Instant::now();
        let state = State::default();
        for job in &jobs {
            black_box(compile(job, &state).unwrap());
        }
        start.elapsed().as_secs_f64()
    };
    let first = pass();
    let more = if first < ENOUGH_SECONDS { 4 } else { 0 };
    let later = (0..more).map(|_| pass()).fold(first, f64::min);
    // `getrusage` would count the memory of the parent that started this process.
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let kibibytes: u64 =
        status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap().parse().unwrap();
    println!("{first} {later} {}", kibibytes * 1024);
}

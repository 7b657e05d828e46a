//! The compiler behind glslc's command line.

#![forbid(unsafe_code)]

mod arguments;
mod check;
mod formats;
mod job;

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use arguments::{Arguments, Command, Product};
use job::{Failure, Job, Outcome};

fn main() -> ExitCode {
    let succeeded = run().unwrap_or_else(|message| {
        say(&format!("shader-build: error: {message}"));
        false
    });
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run() -> Result<bool, String> {
    let not_unicode = |word: OsString| format!("the argument `{}` is not Unicode", word.display());
    let words = std::env::args_os().skip(1).map(|word| word.into_string().map_err(not_unicode));
    let words: Vec<String> = words.collect::<Result<_, _>>()?;
    if words.first().is_some_and(|word| word == "check") {
        match check::Arguments::parse(&words[1..]) {
            Ok(arguments) => return check::run(&arguments),
            // With glslc's flags, the word may be the name of a shader.
            Err(_) if Path::new("check").is_file() => {}
            Err(message) => return Err(message),
        }
    }
    match arguments::parse(words.into())? {
        Command::Help => print(include_bytes!("help.txt")).map(|()| true),
        Command::Version => {
            print(concat!("shader-build ", env!("CARGO_PKG_VERSION"), "\n").as_bytes())
                .map(|()| true)
        }
        Command::Run(arguments) => show(run_jobs(&arguments)),
    }
}

/// The outcome of each input, in their order.
fn run_jobs(arguments: &Arguments) -> Vec<Outcome> {
    let inputs = &arguments.inputs;
    let superseded = superseded(arguments);
    let outcomes: Vec<OnceLock<Outcome>> = inputs.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(input) = inputs.get(index) else { return };
            outcomes[index].get_or_init(|| Job::run(arguments, input, superseded[index]));
        }
    };
    let cores =
        if inputs.len() > 1 { thread::available_parallelism().map_or(1, usize::from) } else { 1 };
    thread::scope(|scope| {
        for _ in 1..cores.min(inputs.len()) {
            // A helper that cannot start leaves its share to the others.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    outcomes.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// For each input, whether a later one has the same output file. As with glslc, the last one wins.
fn superseded(arguments: &Arguments) -> Vec<bool> {
    let mut superseded = vec![false; arguments.inputs.len()];
    let mut writers = HashMap::new();
    for (index, input) in arguments.inputs.iter().enumerate() {
        let Some(output) = job::output(arguments, input) else { continue };
        let Some(earlier) = writers.insert(output.clone(), index) else { continue };
        superseded[earlier] = true;
        let warns = arguments.shows_extra_warnings && !arguments.hides_warnings;
        if warns && arguments.product <= Product::Assembly {
            let (first, second) = (&arguments.inputs[earlier].path, &input.path);
            say(&format!(
                "shader-build: warning: `{second}` takes the place of `{first}` in `{output}`"
            ));
        }
    }
    superseded
}

/// Returns whether every job succeeded. What several shaders report of one include is shown once.
fn show(outcomes: Vec<Outcome>) -> Result<bool, String> {
    let mut shown = HashSet::new();
    for outcome in &outcomes {
        for diagnostic in outcome.diagnostics.iter().filter(|&diagnostic| shown.insert(diagnostic))
        {
            say(&format!("{diagnostic}\n"));
        }
        if let Some(Failure::Other(message)) = &outcome.failure {
            say(&format!("shader-build: error: {message}"));
        }
        print(&outcome.stdout)?;
    }
    Ok(outcomes.iter().all(|outcome| outcome.failure.is_none()))
}

fn print(bytes: &[u8]) -> Result<(), String> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(bytes).and_then(|()| stdout.flush());
    written.map_err(|error| format!("cannot write to standard output: {error}"))
}

/// Unlike `eprintln!`, it does not panic when nobody listens.
fn say(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}

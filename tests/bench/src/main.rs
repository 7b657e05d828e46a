//! Measures shader-build beside its peers on a folder of shaders. Every row is a ratio from one
//! run. Linux only.

mod building;
mod compiling;
mod growth;
mod measure;
mod naga;
mod pipelines;
mod report;
mod setup;
mod shaderc;

use std::process::ExitCode;

use crate::setup::Set;
use crate::shaderc::Shaderc;

type Row = (&'static str, fn(&Set));

const ROWS: [Row; 17] = [
    ("optimised", compiling::optimised),
    ("naga", compiling::naga),
    ("unoptimised", compiling::unoptimised),
    ("uber", compiling::uber),
    ("binary", compiling::binary),
    ("memory", compiling::memory),
    ("size", compiling::size),
    ("optimiser", compiling::optimiser),
    ("optimiser-size", compiling::optimiser_size),
    ("pipelines", pipelines::pipelines),
    ("jobs", building::jobs),
    ("edit", building::edit),
    ("reload", building::reload),
    ("first-build", building::first_build),
    ("rustc", building::rustc),
    ("growth", growth::growth),
    ("optimiser-growth", growth::optimiser_growth),
];

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let names = ROWS.map(|row| row.0);
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["--peer", "naga", list] => worker::run_passes(list, |job, ()| naga::compile(job)),
        ["--peer", "shaderc", list] => {
            let shaderc = Shaderc::load();
            worker::run_passes(list, |job, ()| shaderc.compile(job));
        }
        // A peer that is built without optimisation would flatter us.
        ["--commands", list] if !cfg!(debug_assertions) => {
            println!("{}", report::HEAD);
            compiling::commands(list);
        }
        [folder, ref chosen @ ..]
            if !cfg!(debug_assertions)
                && !folder.starts_with('-')
                && chosen.iter().all(|name| names.contains(name)) =>
        {
            let set = Set::find(folder.as_ref());
            println!("{}", report::HEAD);
            ROWS.iter()
                .filter(|row| chosen.is_empty() || chosen.contains(&row.0))
                .for_each(|row| row.1(&set));
        }
        _ => {
            eprintln!(
                "usage: tests/run cargo run --release --manifest-path tests/bench/Cargo.toml \
                 -- FOLDER [ROW]..."
            );
            eprintln!("   or: the same with -- --commands FILE");
            eprintln!("rows: {}", names.join(" "));
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

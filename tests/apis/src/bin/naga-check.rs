//! `naga-check FILE.spv...` prints for each file whether wgpu would accept it, and fails unless it
//! would accept all.

use std::process::ExitCode;
use std::{env, fs, panic};

fn main() -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for path in env::args().skip(1) {
        match verdict(&path) {
            Ok(()) => println!("{path}: ok"),
            Err(reason) => {
                println!("{path}: {reason}");
                status = ExitCode::FAILURE;
            }
        }
    }
    status
}

fn verdict(path: &str) -> Result<(), String> {
    let bytes = fs::read(path).map_err(|error| error.to_string())?;
    panic::catch_unwind(|| shader_apis::naga_verdict(&bytes))
        .unwrap_or_else(|_| Err("naga panicked".into()))
}

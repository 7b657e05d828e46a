//! Any input gives diagnostics with a place, or SPIR-V that validates. This tries it on seeded mutants of shaders.

use std::collections::HashSet;
use std::ops::Range;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use fastrand::Rng;
use shader_build::{Options, Stage, Target};
use shader_tests::mutation::mutate;
use shader_tests::tools::validate;

const USAGE: &str = "\
usage: mutants FOLDER FIRST COUNT   checks COUNT seeds from FIRST on
       mutants FOLDER SEED          prints that seed's mutant";

const TARGETS: [Target; 4] = [Target::Auto, Target::Vulkan1_2, Target::Vulkan1_3, Target::Wgpu];

struct Shader {
    name: String,
    source: String,
}

fn compile(shader: &Shader, target: Target) -> Result<shader_build::Compiled, shader_build::Error> {
    shader_build::compile(&shader.name, &shader.source, &Options::new().target(target), |_| {
        Err("no includes".into())
    })
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
    let mut files: Vec<PathBuf> =
        entries.flat_map(|entry| files_under(entry.unwrap().path())).collect();
    files.sort();
    files
}

/// The shaders under a folder that compile.
fn corpus(folder: &Path) -> Vec<Shader> {
    let read = |path: PathBuf| {
        Stage::from_name(path.extension()?.to_str()?)?;
        Some(Shader {
            name: path.file_name()?.to_str()?.into(),
            source: fs::read_to_string(path).ok()?,
        })
    };
    files_under(folder.into())
        .into_iter()
        .filter_map(read)
        .filter(|shader| compile(shader, Target::Auto).is_ok())
        .collect()
}

/// Up to eight changes. Those that break the shader are mostly undone, so that the others add up.
fn mutant(corpus: &[Shader], seed: u64) -> (Shader, Target) {
    let mut rng = Rng::with_seed(seed);
    let [parent, donor] = [(); 2].map(|()| &corpus[rng.usize(..corpus.len())]);
    let mut shader = Shader { name: parent.name.clone(), source: parent.source.clone() };
    for _ in 0..rng.u8(1..=8) {
        let changed = Shader {
            name: shader.name.clone(),
            source: mutate(&shader.source, &donor.source, &mut rng),
        };
        match catch_unwind(|| compile(&changed, Target::Auto).is_ok()) {
            Ok(true) => shader = changed,
            Ok(false) if rng.u8(..20) > 0 => {}
            _ => return (changed, Target::Auto),
        }
    }
    (shader, TARGETS[rng.usize(..TARGETS.len())])
}

/// Prints each failure. Returns how many different modules were validated, and how many seeds failed.
fn check(corpus: &[Shader], seeds: Range<u64>) -> (usize, usize) {
    let (mut modules, mut failures) = (HashSet::new(), 0);
    for seed in seeds {
        let (shader, target) = mutant(corpus, seed);
        let fault = match catch_unwind(|| compile(&shader, target)) {
            Ok(Ok(compiled)) if modules.insert(compiled.words.clone()) => {
                validate(&compiled.words).err()
            }
            Ok(Ok(_)) => None,
            Ok(Err(error))
                if error.diagnostics().iter().any(|it| it.is_error() && it.line().is_some()) =>
            {
                None
            }
            Ok(Err(error)) => Some(format!("an error with no place: {error}")),
            Err(_) => Some("the compiler panicked".into()),
        };
        if let Some(fault) = fault {
            println!("seed {seed}, {} for {target:?}: {}", shader.name, fault.trim());
            failures += 1;
        }
    }
    (modules.len(), failures)
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let numbers: Vec<Option<u64>> =
        arguments.iter().map(|argument| argument.parse().ok()).collect();
    match numbers[..] {
        [_, Some(seed)] => print!("{}", mutant(&corpus(arguments[0].as_ref()), seed).0.source),
        [_, Some(first), Some(count)] => {
            let (modules, failures) = check(&corpus(arguments[0].as_ref()), first..first + count);

            println!("{modules} modules validated, {failures} failed");
            return ExitCode::from(u8::from(failures > 0));
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

#[test]
#[ignore = "needs spirv-val"]
fn mutants_of_the_fixtures_are_refused_or_valid() {
    let (modules, failures) = check(&corpus(&shader_tests::fixture("")), 0..1000);
    assert!(modules > 300 && failures == 0, "{modules} modules validated, {failures} failed");
}

//! Any input gives diagnostics with a place, or SPIR-V that validates. This tries it on seeded
//! mutants of shaders.

use std::collections::HashSet;
use std::ops::Range;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use fastrand::Rng;
use shader_build::{Compiled, Error, Options, SourceFiles, Stage, Target};
use shader_tests::mutation::mutate;
use shader_tests::tools::validate;

const USAGE: &str = "\
usage: mutants FOLDER FIRST COUNT   checks COUNT seeds from FIRST on
       mutants FOLDER SEED          prints that seed's mutant";

const TARGETS: [Target; 4] = [Target::Auto, Target::Vulkan1_2, Target::Vulkan1_3, Target::Wgpu];

struct Shader {
    path: String,
    source: String,
}

/// The shaders under a folder, by whether they compile as they are.
#[derive(Default)]
struct Corpus {
    valid: Vec<Shader>,
    refused: Vec<Shader>,
}

fn compile(shader: &Shader, target: Target) -> Result<Compiled, Error> {
    compile_with(shader, &Options::new().target(target))
}

fn compile_with(shader: &Shader, options: &Options) -> Result<Compiled, Error> {
    // Not `SourceFiles::compile`, which would turn a panic into an error.
    let files = SourceFiles::new();
    shader_build::compile(&shader.path, &shader.source, options, |request| files.include(request))
}

fn files_under(path: PathBuf) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(&path) else { return vec![path] };
    let mut files: Vec<PathBuf> =
        entries.flat_map(|entry| files_under(entry.unwrap().path())).collect();
    files.sort();
    files
}

fn corpus(folder: &Path) -> Corpus {
    let mut corpus = Corpus::default();
    for path in files_under(folder.into()) {
        if path.extension().and_then(|ending| Stage::from_name(ending.to_str()?)).is_some() {
            let source = SourceFiles::read(&path).unwrap();
            let shader = Shader { path: path.display().to_string(), source };
            match compile(&shader, Target::Auto) {
                Ok(_) => corpus.valid.push(shader),
                Err(_) => corpus.refused.push(shader),
            }
        }
    }
    corpus
}

/// The shaders to change. It names those that it leaves out.
fn parents(folder: &str) -> Vec<Shader> {
    let Corpus { valid, refused } = corpus(folder.as_ref());
    for shader in refused {
        eprintln!("{} does not compile, and is left out", shader.path);
    }
    assert!(!valid.is_empty(), "no shader under {folder} compiles");
    valid
}

/// Up to eight changes. Those that break the shader are mostly undone, so that the others add up.
fn mutant(parents: &[Shader], seed: u64) -> (Shader, Target) {
    let mut rng = Rng::with_seed(seed);
    let [parent, donor] = [(); 2].map(|()| &parents[rng.usize(..parents.len())]);
    let mut shader = Shader { path: parent.path.clone(), source: parent.source.clone() };
    for _ in 0..rng.u8(1..=8) {
        let changed = Shader {
            path: shader.path.clone(),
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

/// Prints each failure. Returns how many different modules were validated, and how many seeds
/// failed.
fn check(parents: &[Shader], seeds: Range<u64>) -> (usize, usize) {
    let mut modules = HashSet::new();
    let mut failures = 0;
    for seed in seeds {
        let (shader, target) = mutant(parents, seed);
        // Odd seeds are optimised, and half of those have lines.
        let options = Options::new().target(target).optimize(seed % 2 == 1).debug(seed % 4 == 3);
        let fault = match catch_unwind(|| compile_with(&shader, &options)) {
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
            println!("seed {seed}, {} for {target:?}: {}", shader.path, fault.trim());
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
        [_, Some(seed)] => print!("{}", mutant(&parents(&arguments[0]), seed).0.source),
        [_, Some(first), Some(count)] => {
            let (modules, failures) = check(&parents(&arguments[0]), first..first + count);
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

/// Fixtures that compile only with the macros of their package's settings.
#[cfg(test)]
const NEED_SETTINGS: [&str; 2] =
    ["generated/linking/shaders/some.frag", "generated/variants/shaders/sum.comp"];

#[test]
fn every_fixture_compiles_unless_it_expects_an_error() {
    let folder = shader_tests::fixture("");
    let unexpected: Vec<_> = corpus(&folder)
        .refused
        .iter()
        .filter(|shader| !shader.source.contains("// error: "))
        .map(|shader| Path::new(&shader.path).strip_prefix(&folder).unwrap().to_owned())
        .collect();
    assert_eq!(unexpected, NEED_SETTINGS.map(Path::new));
}

#[test]
#[ignore = "needs spirv-val"]
fn every_fixture_is_valid_when_optimised_and_keeps_its_reflection() {
    for shader in corpus(&shader_tests::fixture("")).valid {
        for target in [Target::Auto, Target::Wgpu] {
            let Ok(plain) = compile(&shader, target) else { continue };
            let options = Options::new().target(target).optimize(true);
            let optimised = compile_with(&shader, &options).unwrap();
            shader_tests::tools::assert_valid(&shader.path, &optimised.words);
            let [found, expected] = [optimised, plain].map(|it| format!("{:?}", it.reflection));
            assert_eq!(found, expected, "{}", shader.path);
        }
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn mutants_of_the_fixtures_are_refused_or_valid() {
    let (modules, failures) = check(&corpus(&shader_tests::fixture("")).valid, 0..1000);
    assert!(modules > 300 && failures == 0, "{modules} modules validated, {failures} failed");
}

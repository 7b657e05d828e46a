//! Hunts miscompiles with random, well-defined compute shaders, held against glslc on a Vulkan
//! driver.

mod compare;

use std::io::{IsTerminal, stderr};
use std::ops::Range;
use std::process::ExitCode;
use std::{env, fs};

use shader_tests::random_programs::Program;
use shader_tests::vulkan::Vulkan;

use crate::compare::{Verdict, judge, references, target_of};

const USAGE: &str = "\
usage: random-programs FIRST COUNT   checks COUNT seeds from FIRST on
       random-programs SEED          prints that seed's program
       random-programs SEED FILE     checks an edited copy of it on the same inputs";

/// How many programs share one start of glslc.
const BATCH: usize = 50;

/// Seeds that would end or stall a long run through no fault of ours. They change when the
/// generator does.
const UNRUNNABLE: [(u64, &str); 2] = [
    (7077, "lavapipe crashes, on glslc's module of the same text too"),
    (8250, "lavapipe's compiler does not finish, on glslc's module either"),
];

#[derive(Default, Debug)]
struct Tally {
    same: usize,
    not_judged: usize,
    failed: usize,
}

impl Tally {
    fn check(&mut self, vulkan: &Vulkan, seeds: &[u64], programs: &[Program]) {
        for ((&seed, program), reference) in seeds.iter().zip(programs).zip(references(programs)) {
            let (target, target_name) = target_of(seed);
            let verdict = match UNRUNNABLE.iter().find(|known| known.0 == seed) {
                Some((_, reason)) => Verdict::NotJudged((*reason).into()),
                None => judge(vulkan, program, target, reference),
            };
            match verdict {
                Verdict::Same => self.same += 1,
                Verdict::NotJudged(message) => {
                    self.not_judged += 1;
                    println!(
                        "seed {seed}: not judged: {}",
                        message.lines().take(2).collect::<Vec<_>>().join(" ")
                    );
                }
                Verdict::Failed(message) => {
                    self.failed += 1;
                    println!("seed {seed}: FAILED for target {target_name}: {message}");
                }
            }
        }
    }

    fn of_seeds(seeds: Range<u64>) -> Self {
        let vulkan = Vulkan::open_for_many_modules();
        let mut tally = Self::default();
        for seeds in Vec::from_iter(seeds).chunks(BATCH) {
            tally.check(
                &vulkan,
                seeds,
                &Vec::from_iter(seeds.iter().copied().map(Program::generate)),
            );
            if stderr().is_terminal() {
                eprint!("up to seed {}\r", seeds[seeds.len() - 1]);
            }
        }
        tally
    }

    fn of_file(seed: u64, path: &str) -> Self {
        let source =
            fs::read_to_string(path).unwrap_or_else(|error| panic!("cannot read {path}: {error}"));
        let mut tally = Self::default();
        let mut program = Program::generate(seed);
        program.source = source;
        tally.check(&Vulkan::open_for_many_modules(), &[seed], &[program]);
        tally
    }
}

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let numbers: Vec<Option<u64>> =
        arguments.iter().map(|argument| argument.parse().ok()).collect();
    let tally = match numbers[..] {
        [Some(first), Some(count)] => Tally::of_seeds(first..first + count),
        [Some(seed), None] => Tally::of_file(seed, &arguments[1]),
        [Some(seed)] => {
            print!("{}", Program::generate(seed).source);
            return ExitCode::SUCCESS;
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::FAILURE;
        }
    };
    println!("{} the same, {} not judged, {} failed", tally.same, tally.not_judged, tally.failed);
    ExitCode::from(u8::from(tally.failed > 0))
}

#[test]
#[ignore = "needs glslc, a Vulkan driver and the validation layer"]
fn the_first_programs_behave_as_with_glslc() {
    let tally = Tally::of_seeds(0..100);
    assert!(tally.failed == 0 && tally.same >= 90, "{tally:?}");
}

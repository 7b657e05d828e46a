//! The shaders that are measured, and the programs and folders that the rows share.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use shader_build::SourceFiles;
use worker::Job;

use crate::measure::run;
use crate::shaderc::Shaderc;

/// The switches of `uber/uber.frag`. Every combination is a variant.
pub const SWITCHES: [&str; 5] = ["SHADOWS", "NORMAL_MAP", "CLEAR_COAT", "PROCEDURAL", "FOG"];

/// The vertex, fragment and compute shaders of a folder that both shaderc and we accept.
pub struct Set {
    pub folder: PathBuf,
    pub jobs: Vec<Job>,
    /// For each job, our module and shaderc's.
    pub modules: Vec<[Vec<u32>; 2]>,
}

impl Set {
    pub fn find(folder: &Path) -> Self {
        let folder = folder
            .canonicalize()
            .unwrap_or_else(|error| panic!("cannot open {}: {error}", folder.display()));
        let shaderc = Shaderc::load();
        let files = SourceFiles::new();
        let mut jobs = Vec::new();
        let mut modules = Vec::new();
        let mut unfit = 0;
        for path in files_in(&folder).filter(|path| has_ending(path, &["vert", "frag", "comp"])) {
            let job = Job::read(path.to_str().unwrap());
            match (job.compile(&files), shaderc.compile(&job)) {
                (_, Err(_)) => unfit += 1,
                (Err(message), _) => {
                    println!("LEFT OUT, because we refuse what shaderc accepts:\n{message}")
                }
                (Ok(ours), Ok(theirs)) => {
                    jobs.push(job);
                    modules.push([ours, theirs]);
                }
            }
        }
        assert!(!jobs.is_empty(), "no shader to measure in {}", folder.display());
        let bytes: usize = jobs.iter().map(|job| job.source.len()).sum();
        println!("{} shaders, {} kB; shaderc refuses {unfit} more\n", jobs.len(), bytes / 1000);
        Self { folder, jobs, modules }
    }

    /// Copies the set, and whatever it may include, to a project's shader root. Gives the middle
    /// shader's copy.
    pub fn copy_to(&self, root: &Path) -> PathBuf {
        let copy_of = |path: &Path| root.join(path.strip_prefix(&self.folder).unwrap());
        let includes =
            files_in(&self.folder).filter(|path| has_ending(path, &["glsl", "h", "inc"]));
        for path in includes.chain(self.jobs.iter().map(|job| job.path.clone().into())) {
            write(&copy_of(&path), fs::read(&path).unwrap());
        }
        copy_of(self.jobs[self.jobs.len() / 2].path.as_ref())
    }
}

pub fn uber_variants() -> Vec<Job> {
    let path = bench().join("uber/uber.frag");
    let on = |variant: usize| (0..SWITCHES.len()).filter(move |bit| variant >> bit & 1 == 1);
    let define = |bit: usize| (SWITCHES[bit].to_owned(), "1".to_owned());
    let plain = Job::read(path.to_str().unwrap());
    let job = |variant| Job { defines: on(variant).map(define).collect(), ..plain.clone() };
    (0..1 << SWITCHES.len()).map(job).collect()
}

pub fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let pattern = glob::Pattern::escape(folder.to_str().unwrap()) + "/**/*";
    glob::glob(&pattern).unwrap().map(Result::unwrap).filter(|path| path.is_file())
}

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|wanted| ending == *wanted))
}

pub fn bench() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn repository() -> &'static Path {
    bench().ancestors().nth(2).unwrap()
}

/// An empty folder under the benchmark's target folder.
pub fn fresh_folder(name: &str) -> PathBuf {
    let folder = bench().join("target/work").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

pub fn write(path: &Path, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// Cargo in a workspace, with that workspace's own target folder.
pub fn cargo(workspace: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command
        .current_dir(workspace)
        .env("CARGO_TARGET_DIR", workspace.join("target"))
        .args(arguments);
    command
}

/// Builds a package's binary in the profile `dev` or `release`, and gives its path.
pub fn built(workspace: &Path, package: &str, profile: &str) -> PathBuf {
    run(&mut cargo(workspace, &["build", "--profile", profile, "--package", package]));
    workspace.join("target").join(profile.replace("dev", "debug")).join(package)
}

//! Rows about a user's Cargo build: the build script, the first build, and what the generated Rust
//! costs rustc.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{best, run};
use crate::report::{Unit, share, speed};
use crate::setup::{SWITCHES, Set, bench, built, cargo, files_in, fresh_folder, repository, write};

/// A package that has only its manifest and build script so far.
fn package(name: &str, dependencies: &str, build_script: &str) -> PathBuf {
    let folder = fresh_folder(name);
    let manifest =
        format!("[workspace]\n[package]\nname = {name:?}\nedition = \"2024\"\n{dependencies}\n");
    write(&folder.join("Cargo.toml"), manifest);
    write(&folder.join("build.rs"), format!("fn main() {{ {build_script} }}\n"));
    fs::copy(bench().join("Cargo.lock"), folder.join("Cargo.lock")).unwrap();
    folder
}

fn user_package(name: &str) -> PathBuf {
    let [build, macros] = ["shader-build", "shader-macros"].map(|name| repository().join(name));
    let dependencies = format!(
        "[build-dependencies]\nshader-build.path = {build:?}\n\
         [dependencies]\nshader-macros.path = {macros:?}"
    );
    package(name, &dependencies, "shader_build::build();")
}

/// The unoptimised build script of a package.
pub struct Script {
    command: Command,
    /// The package's shader root, which starts empty.
    pub root: PathBuf,
}

impl Script {
    /// `settings` is the end of the package's Cargo.toml.
    pub fn new(settings: &str) -> Self {
        let package = user_package("script");
        let manifest = package.join("Cargo.toml");
        write(&manifest, fs::read_to_string(&manifest).unwrap() + settings);
        let mut command = Command::new(built(bench(), "worker", "dev"));
        command
            .current_dir(&package)
            .env("CARGO_MANIFEST_DIR", &package)
            .env_remove("CARGO_MAKEFLAGS");
        Self { command, root: package.join("shaders") }
    }

    pub fn run_from_scratch(&mut self, jobs: &str) -> f64 {
        run(self.command.env("OUT_DIR", fresh_folder("out")).env("NUM_JOBS", jobs)).wall
    }

    /// The edit changes both the module and its Rust.
    fn run_after_edit(&mut self, shader: &Path) -> f64 {
        let source = fs::read_to_string(shader).unwrap();
        write(shader, format!("{source}\nlayout(constant_id = 999) const int edited = 1;\n"));
        let wall = run(&mut self.command).wall;
        write(shader, source);
        wall
    }
}

pub fn jobs(set: &Set) {
    let mut script = Script::new("");
    set.copy_to(&script.root);
    let times = best(|| ["2", "1"].map(|jobs| script.run_from_scratch(jobs)));
    speed("The build script on two jobs, against one", times);
}

pub fn edit(set: &Set) {
    let mut script = Script::new("");
    let edited = set.copy_to(&script.root);
    let [full, edit] = best(|| [script.run_from_scratch("1"), script.run_after_edit(&edited)]);
    share(
        "The build script after an edit that changes Rust types, against its full run",
        Unit::Seconds,
        [edit, full],
    );
}

/// The shader is the macro-heavy one with all its switches on.
pub fn reload(_: &Set) {
    let package = user_package("reload");
    let manifest = package.join("Cargo.toml");
    let defines = SWITCHES.map(|switch| format!("defines.{switch} = true\n")).concat();
    let more =
        format!("shader-macros.features = [\"reload\"]\n[package.metadata.shaders]\n{defines}");
    write(&manifest, fs::read_to_string(&manifest).unwrap() + &more);
    let uber = bench().join("uber");
    for path in files_in(&uber) {
        write(
            &package.join("shaders").join(path.strip_prefix(&uber).unwrap()),
            fs::read(&path).unwrap(),
        );
    }
    write(&package.join("src/main.rs"), include_str!("../saving/main.rs"));
    let mut program = Command::new(built(&package, "reload", "dev"));
    let [time] = best(|| [run(program.current_dir(&package)).stdout.parse().unwrap()]);
    let what = "From a save to the new words, unoptimised, against 50 ms";
    share(what, Unit::Seconds, [time, 0.05]);
}

/// Measured once, since it takes minutes and CPU time is steady.
pub fn first_build(_: &Set) {
    let ours = user_package("first-ours");
    write(&ours.join("shaders/empty.comp"), "#version 450\nvoid main() {}\n");
    write(&ours.join("src/lib.rs"), "shader_macros::include_shader!(pub mod shaders = \".\");\n");
    let dependency =
        "[build-dependencies]\nnaga = { version = \"31\", features = [\"glsl-in\", \"spv-out\"] }";
    let naga = package("first-naga", dependency, "naga::front::glsl::Frontend::default();");
    write(&naga.join("src/lib.rs"), "");
    let times = [ours, naga].map(|package| {
        run(&mut cargo(&package, &["fetch"]));
        // Cargo compiles path dependencies incrementally, but not those of a registry.
        run(cargo(&package, &["build"]).env("CARGO_INCREMENTAL", "0")).cpu
    });
    share("A first build in CPU time, against naga's", Unit::Seconds, times);
}

pub fn rustc(set: &Set) {
    let package = user_package("rustc");
    set.copy_to(&package.join("shaders"));
    let mut bytes = String::new();
    for (index, [words, _]) in set.modules.iter().enumerate() {
        write(
            &package.join(format!("src/bin/{index}.spv")),
            Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())),
        );
        bytes += &format!("pub const S{index}: &[u8] = include_bytes!(\"{index}.spv\");\n");
    }
    let crates = [
        ("tree", "shader_macros::include_shader!(pub mod shaders = \".\");\n"),
        ("bytes", &*bytes),
    ];
    let rows = [
        ("check", Rebuild::Whole, ""),
        ("check", Rebuild::Incremental, ", incremental after an edit,"),
        ("build", Rebuild::Whole, ""),
    ];
    for (verb, rebuild, how) in rows {
        let times =
            best(|| crates.map(|(name, source)| recompile(&package, verb, rebuild, name, source)));
        let what = format!(
            "`cargo {verb}` of the generated tree{how} in CPU time, against `include_bytes!`"
        );
        share(&what, Unit::Seconds, times);
    }
}

/// The values of `CARGO_INCREMENTAL`.
#[derive(Clone, Copy)]
enum Rebuild {
    Whole = 0,
    Incremental = 1,
}

/// What compiling one binary after an edit of `main` costs beyond a run of Cargo that has nothing
/// to do.
fn recompile(package: &Path, verb: &str, rebuild: Rebuild, name: &str, source: &str) -> f64 {
    let path = package.join(format!("src/bin/{name}.rs"));
    let save = |body: &str| write(&path, format!("{source}fn main() {{{body}}}\n"));
    let mut command = cargo(package, &[verb, "--bin", name]);
    command.env("CARGO_INCREMENTAL", (rebuild as u8).to_string());
    let mut cpu = || run(&mut command).cpu;
    save("");
    cpu();
    let idle = cpu().min(cpu());
    save(" let _edited = 1; ");
    cpu() - idle
}

//! Users' crates, written to a temporary folder and built by the real Cargo, offline.
//!
//! All of them share one target folder, so shader-build and its dependencies compile once. Cargo
//! locks that folder: builds take turns, and two crates that are tested side by side need different
//! names.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::SystemTime;
use std::{env, fs};

use tempfile::TempDir;

/// The root of this repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The target folder of every scratch crate: `SCRATCH_TARGET_DIR`, or else `target/scratch` in the
/// repository.
pub fn target_dir() -> PathBuf {
    env::var_os("SCRATCH_TARGET_DIR")
        .map_or_else(|| repository().join("target").join("scratch"), PathBuf::from)
}

/// The `shader-build` binary, which is built when it is first asked for.
pub static BINARY: LazyLock<PathBuf> = LazyLock::new(|| {
    let manifest = repository().join("shader-build/Cargo.toml");
    Scratch::empty()
        .cargo(&["build", "--bins", "--manifest-path", manifest.to_str().unwrap()])
        .success();
    target_dir().join("debug").join(format!("shader-build{}", env::consts::EXE_SUFFIX))
});

/// The manifest of a package that takes both crates from this repository. It ends inside
/// `[dependencies]`.
pub fn manifest(name: &str) -> String {
    let (build, macros) = (repository().join("shader-build"), repository().join("shader-macros"));
    format!(
        "[package]\nname = {name:?}\nversion = \"0.1.0\"\nedition = \"2024\"\n\n\
         [build-dependencies]\nshader-build = {{ path = {build:?} }}\n\n\
         [dependencies]\nshader-macros = {{ path = {macros:?} }}\n"
    )
}

/// A project folder, which is removed when this is dropped.
pub struct Scratch {
    folder: TempDir,
}

impl Scratch {
    /// A folder with nothing but the repository's lock file, which names versions that are
    /// downloaded already.
    pub fn empty() -> Self {
        // Cargo takes a package's place in its workspace, not on disk, for its identity in the
        // target folder. Every file here is newer than the last run's outputs, so those are never
        // mistaken for fresh.
        let scratch =
            Self { folder: tempfile::Builder::new().prefix("scratch é ").tempdir().unwrap() };
        scratch.write("Cargo.lock", fs::read(repository().join("Cargo.lock")).unwrap());
        scratch
    }

    /// A binary package with the one-line build.rs, an empty `main` and no shaders.
    pub fn new(name: &str) -> Self {
        let scratch = Self::empty();
        scratch.package(".", name);
        scratch
    }

    /// Writes such a package into `folder`.
    pub fn package(&self, folder: &str, name: &str) -> &Self {
        self.write(&format!("{folder}/Cargo.toml"), manifest(name))
            .write(&format!("{folder}/build.rs"), "fn main() {\n    shader_build::build();\n}\n")
            .write(&format!("{folder}/src/main.rs"), "fn main() {}\n")
    }

    /// The absolute path of something in the project.
    pub fn path(&self, path: &str) -> PathBuf {
        self.folder.path().join(path)
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, contents).unwrap();
        // The file system's own clock can lag behind the one that Cargo stamped the last build
        // with.
        fs::File::options()
            .write(true)
            .open(path)
            .unwrap()
            .set_modified(SystemTime::now())
            .unwrap();
        self
    }

    /// Adds text to the end of a file.
    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    /// Replaces text that a file must hold.
    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "no {old:?} in {path}");
        self.write(path, text.replace(old, new))
    }

    /// The text of a file.
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    /// The command that [`Self::cargo`] runs, for a test to add to and pass to [`Run::of`].
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO"));
        command.current_dir(&self.folder).args(arguments);
        command.env("CARGO_TARGET_DIR", target_dir()).env("CARGO_NET_OFFLINE", "true");
        command
            .env("CARGO_TERM_COLOR", "never")
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_PROFILE_DEV_DEBUG", "0");
        command
    }

    /// Runs Cargo in the project.
    pub fn cargo(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    /// Runs `cargo build -vv`, which shows what build scripts print, and expects success.
    #[track_caller]
    pub fn build(&self) -> Run {
        self.cargo(&["build", "-vv"]).success()
    }

    /// Builds and runs the program, expects success, and gives what it printed.
    #[track_caller]
    pub fn run(&self) -> String {
        self.cargo(&["run"]).success().stdout
    }

    /// Expects `cargo build` to fail, and gives what the user sees.
    #[track_caller]
    pub fn failure(&self) -> String {
        let run = self.cargo(&["build"]);
        assert!(!run.succeeded, "the build succeeded:\n{}", run.stderr);
        run.stderr
    }
}

/// What a command did.
pub struct Run {
    /// Whether it exited with 0.
    pub succeeded: bool,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Run {
    /// Runs a command to its end.
    pub fn of(command: &mut Command) -> Self {
        let output =
            command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            succeeded: output.status.success(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// Panics with the output unless the command succeeded.
    #[track_caller]
    pub fn success(self) -> Self {
        assert!(self.succeeded, "the command failed:\n{}\n{}", self.stdout, self.stderr);
        self
    }

    /// The shaders that a `-vv` build compiled, sorted, each variant with its macros in brackets.
    pub fn compiled(&self) -> Vec<&str> {
        let mut shaders: Vec<&str> = self
            .stdout
            .lines()
            .filter_map(|line| Some(line.split_once("] compiled ")?.1))
            .collect();
        shaders.sort_unstable();
        shaders
    }

    /// Whether a `-vv` build ran no compiler and no build script.
    pub fn was_fresh(&self) -> bool {
        !self.stderr.contains("Running `")
    }
}

/// Panics unless `text` holds each of `parts`.
#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no {part:?} in:\n{text}");
    }
}

//! The crates as users get them: from git, packaged, and vendored.

use std::fs;
use std::path::Path;
use std::process::Command;

use shader_tests::scratch::{Run, Scratch, repository, target_dir};

use crate::libraries::library;
use crate::{SETTINGS, compute, print_widths};

/// Unpacks the archives of `cargo package` for these packages of `workspace` into `destination`.
fn package(project: &Scratch, workspace: &Path, names: &[&str], destination: &Path) {
    let archives = tempfile::tempdir().unwrap();
    let mut command =
        project.command(&["package", "--no-verify", "--allow-dirty", "--exclude-lockfile"]);
    command.current_dir(workspace).env("CARGO_TARGET_DIR", archives.path());
    Run::of(command.args(names.iter().flat_map(|name| ["-p", name]))).success();
    for archive in
        fs::read_dir(archives.path().join("package")).unwrap().map(|entry| entry.unwrap().path())
    {
        if archive.extension().is_some_and(|ending| ending == "crate") {
            Run::of(Command::new("tar").arg("-xzf").arg(&archive).current_dir(destination))
                .success();
            let checksums =
                destination.join(archive.file_stem().unwrap()).join(".cargo-checksum.json");
            fs::write(checksums, r#"{"files": {}, "package": null}"#).unwrap();
        }
    }
}

fn copy(from: &Path, to: &Path) {
    if from.is_dir() {
        fs::create_dir_all(to).unwrap();
        fs::read_dir(from)
            .unwrap()
            .flatten()
            .for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
    } else {
        fs::copy(from, to).unwrap();
    }
}

/// A manifest whose dependencies on our crates have `source` in place of a path. It ends inside
/// `[dependencies]`.
fn manifest(name: &str, source: &str) -> String {
    format!(
        "[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2024\"\n\
         [build-dependencies]\nshader-build = {source}\n[dependencies]\nshader-macros = {source}\n"
    )
}

/// Makes a git repository of our crates and a shader library, and gives its URL. With the same
/// files it has the same place and commit, so Cargo's cache of checkouts does not grow with each
/// run.
fn git_repository(project: &Scratch) -> String {
    let folder = target_dir().join("git-repository");
    drop(fs::remove_dir_all(&folder));
    library(project, "noise", "noise-glsl", "");
    project.write("noise/glsl/n.glsl", "#define N 6");
    copy(&project.path("noise"), &folder.join("noise"));
    for name in ["Cargo.toml", "shader-build", "shader-macros"] {
        copy(&repository().join(name), &folder.join(name));
    }
    let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
    let shared = &manifest[manifest.find("[workspace.").unwrap()..];
    fs::write(
        folder.join("Cargo.toml"),
        format!("[workspace]\nmembers = [\"noise\", \"shader-*\"]\n{shared}"),
    )
    .unwrap();
    for arguments in
        [&["init"][..], &["add", "."], &["commit", "--no-gpg-sign", "--no-verify", "-m", "Crates"]]
    {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test"])
            .args(arguments)
            .current_dir(&folder);
        Run::of(git.envs(
            ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2020-01-01T00:00Z")),
        ))
        .success();
    }
    format!("file:///{}", folder.to_str().unwrap().replace('\\', "/").trim_start_matches('/'))
}

#[test]
fn builds_from_a_git_url_with_no_c_compiler() {
    let project = Scratch::new("from-git");
    let source = format!("{{ git = {:?} }}", git_repository(&project));
    // Offline, Cargo clones nothing, even from a folder. This fetch has no other dependency to go
    // online for.
    let fetcher = Scratch::empty();
    library(&fetcher, ".", "fetcher", &format!("noise-glsl = {source}"));
    Run::of(fetcher.command(&["fetch"]).env("CARGO_NET_OFFLINE", "false")).success();

    let settings = format!("noise-glsl = {source}{SETTINGS}libraries = [\"noise-glsl\"]");
    project.write("Cargo.toml", manifest("from-git", &source) + &settings);
    project.write("shaders/a.comp", compute("#include <noise-glsl/n.glsl>", "N"));
    project.write("src/main.rs", print_widths(&["a.comp"]));
    assert_eq!(
        Run::of(project.command(&["run"]).env("CC", "false").env("CXX", "false")).success().stdout,
        "[6]"
    );
}

/// Writes a workspace with the library `noise-glsl`, and `effects`, whose shader includes it.
fn published_crates() -> Scratch {
    let author = Scratch::empty();
    author.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"noise\", \"effects\"]");
    library(&author, "noise", "noise-glsl", "");
    author.write("noise/glsl/n.glsl", "#define N 7").package("effects", "effects");
    let settings = format!(
        "noise-glsl = {{ version = \"0.1\", path = \"../noise\" }}\n[dev-dependencies]\n\
         never-downloaded = \"1\"\n\
         {SETTINGS}libraries = [\"noise-glsl\"]\ndefines.M = 10"
    );
    author.write("effects/Cargo.toml", manifest("effects", "\"*\"") + &settings);
    let lines =
        "#include <noise-glsl/n.glsl>\n#ifdef GAME\n#error the user's workspace leaks in\n#endif";
    author.write("effects/shaders/a.comp", compute(lines, "M + N"));
    author.write("effects/src/lib.rs", format!("pub {}", print_widths(&["a.comp"])));
    author
}

#[test]
fn packaged_crates_build_vendored_and_offline_inside_a_workspace() {
    let project = Scratch::new("vendoring");
    // Vendoring takes the crates of every platform, which building the tests has not downloaded.
    Run::of(
        project.command(&["vendor", "--respect-source-config"]).env_remove("CARGO_NET_OFFLINE"),
    )
    .success();
    let vendor = project.path("vendor");
    let author = published_crates();
    package(
        &project,
        repository(),
        &["shader-build", "shader-macros", "shader-macros-proc"],
        &vendor,
    );
    package(&project, &author.path(""), &["noise-glsl", "effects"], &vendor);

    let config = "[source.crates-io]\nreplace-with = \"vendored\"\n[source.vendored]\n\
                  directory = \"vendor\"";
    let workspace = "[workspace]\nresolver = \"3\"\nmembers = [\"game\"]\n\
                     [workspace.metadata.shaders]\ndefines.GAME = 2";
    project
        .write(".cargo/config.toml", config)
        .write("Cargo.toml", workspace)
        .package("game", "game");
    let settings = format!(
        "effects = \"0.1\"\nnoise-glsl = \"0.1\"{SETTINGS}include-dirs = [\"..\"]\n\
         libraries = [\"noise-glsl\"]"
    );
    project.write("game/Cargo.toml", manifest("game", "\"*\"") + &settings);
    project.write("game/shaders/b.comp", compute("#include <noise-glsl/n.glsl>", "GAME * N"));
    project.write(
        "game/src/main.rs",
        print_widths(&["b.comp"]).replace("{ print!", "{ effects::main(); print!"),
    );

    // With an empty home, nothing can come from anywhere but the vendor folder.
    let home = tempfile::tempdir().unwrap();
    // Vendored sources would evict the shared target folder's builds of the same crates.
    let cargo = |arguments: &[&str]| {
        let mut command = project.command(arguments);
        Run::of(
            command.env("CARGO_TARGET_DIR", project.path("target")).env("CARGO_HOME", home.path()),
        )
        .success()
    };
    assert_eq!(cargo(&["run", "--offline"]).stdout, "[17][14]");
    assert!(
        cargo(&["build", "--offline", "-vv"]).was_fresh(),
        "though an include folder holds the target folder"
    );
}

//! What is compiled and written again after a change, and what is not.

use std::fs::{self, File};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, SystemTime};

use shader_tests::scratch::{Scratch, assert_contains};

use crate::{SETTINGS, compute, generated_files, out_dir, outputs, print_widths, shader};

/// Three compute shaders, of which `a` and `b` include `size.glsl`, and a program.
fn project(name: &str) -> Scratch {
    let project = Scratch::new(name);
    project.append("Cargo.toml", &format!("{SETTINGS}include-dirs = [\"lib\"]\n"));
    project.write("lib/size.glsl", "#define N 2").write("shaders/c.comp", compute("", "1"));
    for name in ["shaders/a.comp", "shaders/post/b.comp"] {
        project.write(name, compute("#include \"size.glsl\"", "N"));
    }
    project
        .write("shaders/lit.vert", shader("out vec2 uv;"))
        .write("shaders/lit.frag", shader("in vec2 uv;"));
    project.write("src/main.rs", print_widths(&["a.comp", "post/b.comp", "c.comp"]));
    assert_eq!(
        project.build().compiled(),
        ["a.comp", "c.comp", "lit.frag", "lit.vert", "post/b.comp"]
    );
    project
}

/// Makes Cargo run the build script, with nothing for it to compile.
fn nudge(project: &Scratch) -> &Scratch {
    project.write("shaders/notes.txt", "")
}

#[test]
fn an_edit_recompiles_only_the_shaders_that_read_the_file() {
    let project = project("edits");
    assert!(project.build().was_fresh());
    assert!(nudge(&project).build().compiled().is_empty());
    assert!(project.append("Cargo.toml", "# a remark\n").build().compiled().is_empty());
    assert_eq!(
        project.write("lib/size.glsl", "#define N 3").build().compiled(),
        ["a.comp", "post/b.comp"]
    );
    assert_eq!(project.replace("shaders/lit.frag", "uv", "st").build().compiled(), ["lit.frag"]);
    assert_eq!(project.run(), "[3, 3, 1]");

    assert_eq!(
        project.write("shaders/post/size.glsl", "#define N 4").build().compiled(),
        ["post/b.comp"]
    );
    assert_eq!(project.run(), "[3, 4, 1]");
    fs::remove_file(project.path("shaders/post/size.glsl")).unwrap();
    assert_eq!(project.run(), "[3, 3, 1]");

    project.write("other/size.glsl", "#define N 5").replace(
        "Cargo.toml",
        "[\"lib\"",
        "[\"other\", \"lib\"",
    );
    assert_eq!(project.run(), "[5, 5, 1]");
    assert_eq!(
        project.append("Cargo.toml", "target = \"vulkan1.1\"\n").build().compiled().len(),
        5
    );
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let project = project("same-stamp");
    let path = project.path("lib/size.glsl");
    let time = fs::metadata(&path).unwrap().modified().unwrap();
    project.write("lib/size.glsl", "#define N 9");
    File::options().write(true).open(path).unwrap().set_modified(time).unwrap();
    assert_eq!(nudge(&project).run(), "[9, 9, 1]");
}

#[test]
fn includes_outside_every_folder_are_watched() {
    let project = project("outside");
    project.write("common/a.glsl", "#include \"size.glsl\"");
    project.write("shaders/c.comp", compute("#include \"../common/a.glsl\"", "N"));
    assert_eq!(project.run(), "[2, 2, 2]");
    assert!(project.build().was_fresh());
    assert_eq!(project.write("common/size.glsl", "#define N 6").run(), "[2, 2, 6]");
    assert_eq!(project.write("common/a.glsl", "#define N 7").run(), "[2, 2, 7]");
}

/// Writes `#define N value` to a file that is older than any build.
fn write_old(project: &Scratch, path: &str, value: u32) {
    let path = project.write(path, format!("#define N {value}")).path(path);
    let long_ago = SystemTime::now() - Duration::from_secs(3600);
    File::options().write(true).open(path).unwrap().set_modified(long_ago).unwrap();
}

/// Lets the file system's clock pass the start of the last build, which it may lag behind.
fn tick() {
    thread::sleep(Duration::from_millis(20));
}

#[test]
fn an_older_file_moved_over_an_include_is_seen() {
    let project = Scratch::new("moved-over");
    project.write("shaders/a.comp", compute("#include \"../common/n.glsl\"", "N"));
    write_old(&project, "common/n.glsl", 2);
    write_old(&project, "spare/n.glsl", 3);
    assert_eq!(project.write("src/main.rs", print_widths(&["a.comp"])).run(), "[2]");
    tick();
    fs::rename(project.path("spare/n.glsl"), project.path("common/n.glsl")).unwrap();
    assert_eq!(project.run(), "[3]");
    assert!(project.build().was_fresh());

    project.write("common/.git/index", "").build();
    assert!(project.write("common/.git/index", "").build().was_fresh(), "tools write there");
    assert_eq!(project.write("common/n.glsl", "#define N 4").run(), "[4]");
}

#[test]
#[cfg(unix)]
fn a_link_that_is_pointed_at_an_older_file_is_seen() {
    let project = Scratch::new("relinked");
    let link = |path: &str, destination: &str| {
        let path = project.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        tick();
        drop(fs::remove_file(&path));
        std::os::unix::fs::symlink(destination, path).unwrap();
    };
    for value in [2, 3] {
        write_old(&project, &format!("v{value}/glsl/n.glsl"), value);
    }
    link("common/n.glsl", "../v2/glsl/n.glsl");
    link("current", "v2");
    link("chosen/n.glsl", "../v2/glsl/n.glsl");
    link("shaders/n.glsl", "../chosen/n.glsl");
    for (name, include) in [("a", "../common/"), ("b", "../current/glsl/"), ("c", "")] {
        let source = compute(&format!("#include \"{include}n.glsl\""), "N");
        project.write(&format!("shaders/{name}.comp"), source);
    }
    project.write("src/main.rs", print_widths(&["a.comp", "b.comp", "c.comp"]));
    assert_eq!(project.run(), "[2, 2, 2]");
    link("common/n.glsl", "../v3/glsl/n.glsl");
    assert_eq!(project.run(), "[3, 2, 2]");
    link("current", "v3");
    assert_eq!(project.run(), "[3, 3, 2]");
    link("chosen/n.glsl", "../v3/glsl/n.glsl");
    assert_eq!(project.run(), "[3, 3, 3]");
    assert!(project.build().was_fresh());
}

#[test]
#[cfg(unix)]
fn a_link_that_becomes_a_copy_is_no_longer_included_once() {
    let project = Scratch::new("link-to-copy");
    let text = "#pragma once\n#ifdef N\n#undef N\n#define N 2\n#else\n#define N 1\n#endif";
    project.write("shaders/a.comp", compute("#include \"n.glsl\"\n#include \"m.glsl\"", "N"));
    project.write("shaders/n.glsl", text).write("src/main.rs", print_widths(&["a.comp"]));
    std::os::unix::fs::symlink("n.glsl", project.path("shaders/m.glsl")).unwrap();
    assert_eq!(project.run(), "[1]");
    fs::remove_file(project.path("shaders/m.glsl")).unwrap();
    assert_eq!(project.write("shaders/m.glsl", text).run(), "[2]");
}

#[test]
fn an_emptied_out_dir_is_filled_again() {
    let project = project("emptied");
    for folder in ["shaders", ""] {
        let out_dir = out_dir(&project);
        fs::remove_dir_all(out_dir.join(folder)).unwrap();
        fs::create_dir_all(out_dir).unwrap();
        assert_eq!(project.append("src/main.rs", "\n").run(), "[2, 2, 1]");
        assert!(project.build().was_fresh());
    }
}

#[test]
fn new_renamed_and_deleted_shaders_are_noticed() {
    let project = project("files");
    let before = outputs(&project);
    assert_eq!(project.write("shaders/new/d.frag", shader("")).build().compiled(), ["new/d.frag"]);
    fs::rename(project.path("shaders/new/d.frag"), project.path("shaders/new/e.frag")).unwrap();
    assert_eq!(project.build().compiled(), ["new/e.frag"]);
    fs::remove_dir_all(project.path("shaders/new")).unwrap();
    assert!(project.build().compiled().is_empty());
    assert!(outputs(&project) == before);

    fs::remove_file(project.path("shaders/c.comp")).unwrap();
    assert_contains(&project.failure(), &["c.comp", "src/main.rs"]);
}

#[test]
fn only_outputs_that_differ_are_written() {
    let project = project("writes");
    let state = |path: PathBuf| {
        (fs::metadata(&path).unwrap().modified().unwrap(), fs::read(&path).unwrap(), path)
    };
    for (text, changes) in [("#define N 2 // the same", false), ("#define N 3", true)] {
        let before: Vec<_> = generated_files(&project).into_iter().map(state).collect();
        assert_eq!(project.write("lib/size.glsl", text).build().compiled().len(), 2);
        let mut changed = false;
        for (time, bytes, path) in before {
            let now = state(path);
            assert_eq!(now.0 == time, now.1 == bytes, "{}", now.2.display());
            changed |= now.1 != bytes;
        }
        assert_eq!(changed, changes);
    }
}

#[test]
fn edits_of_types_leave_what_a_first_build_would_write() {
    let project = project("types");
    let with_block = |members: &str| compute(&format!("uniform Block {{ {members} }};"), "1");
    // `post-fx` sorts between `post` and `post/deep`.
    let paths = ["post/deep/d.comp", "post-fx/e.comp", "post/b.comp", "c.comp"];
    for path in paths {
        project.write(&format!("shaders/{path}"), with_block("float x;"));
    }
    project.build();
    for path in paths {
        project.write(&format!("shaders/{path}"), with_block("vec2 y;"));
        let updated = outputs(&project);
        fs::remove_dir_all(out_dir(&project).join("shaders")).unwrap();
        assert!(outputs(&project) == updated, "{path}");
    }
    let main = "shader_macros::include_shader!(mod post = \"post\");
        fn main() { print!(\"{:?}\", post::deep::types::Block { y: [1.0, 2.0].into() }); }";
    assert_eq!(project.write("src/main.rs", main).run(), "Block { y: [1.0, 2.0] }");
}

#[test]
fn a_failed_build_keeps_what_did_compile() {
    let project = project("failed");
    project.write("lib/size.glsl", "#define N 3").write("shaders/c.comp", "oops").failure();
    assert_eq!(project.write("shaders/c.comp", compute("", "8")).build().compiled(), ["c.comp"]);
    assert_eq!(project.run(), "[3, 3, 8]");
}

#[test]
fn damage_to_the_cache_or_the_outputs_is_repaired() {
    let project = project("damage");
    let expected = outputs(&project);
    let cache = out_dir(&project).join("shader-build.cache");
    let damages: [fn(&mut Vec<u8>); 4] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().skip(40).step_by(300).for_each(|byte| *byte ^= 1),
        |bytes| bytes.iter_mut().skip(8).for_each(|byte| *byte = 0xff),
        Vec::clear,
    ];
    for damage in damages {
        for files in
            [generated_files(&project), [generated_files(&project), vec![cache.clone()]].concat()]
        {
            for path in files {
                let mut bytes = fs::read(&path).unwrap();
                damage(&mut bytes);
                fs::write(path, bytes).unwrap();
            }
            assert!(outputs(nudge(&project)) == expected);
        }
    }
}

#[test]
fn a_build_that_dies_among_its_writes_leaves_nothing_wrong() {
    let project = project("killed");
    let expected = outputs(&project);
    let files = generated_files(&project);
    // A folder in the place of one output stops the build after it has written others.
    let obstacle = files
        .iter()
        .filter(|path| path.extension().is_some_and(|ending| ending == "spv"))
        .max()
        .unwrap();
    fs::remove_file(obstacle).unwrap();
    fs::create_dir(obstacle).unwrap();
    assert_contains(&project.write("lib/size.glsl", "#define N 3").failure(), &["cannot write"]);
    fs::remove_dir(obstacle).unwrap();
    assert!(outputs(project.write("lib/size.glsl", "#define N 2")) == expected);
}

#[test]
fn the_output_is_the_same_at_any_job_count_and_in_any_folder() {
    let [one, many] = [("one-job", "-j1"), ("many-jobs", "-j8")].map(|(name, jobs)| {
        let project = Scratch::new(name);
        project.append("Cargo.toml", &format!("{SETTINGS}debug = true\n"));
        project.write(
            "shaders/lib/light.glsl",
            "struct Light { vec3 color; };\nuniform Lights { Light light; };",
        );
        for index in 0..40 {
            let stage = ["vert", "frag"][index % 2];
            project.write(
                &format!("shaders/s{}.{stage}", index / 2),
                shader("#include \"lib/light.glsl\""),
            );
        }
        project.cargo(&["build", jobs]).success();
        outputs(&project)
    });
    assert!(one.len() > 40 && one == many);
}

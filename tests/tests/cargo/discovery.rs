//! Which files are shaders, and the ways in which people save them.

use std::fs;

use shader_tests::scratch::{Run, Scratch, assert_contains, target_dir};

use crate::{SETTINGS, compute, print_widths, shader};

#[test]
fn finds_shaders_by_ending_and_by_pragma() {
    let project = Scratch::new("discovery");
    assert_contains(
        &project.failure(),
        &["cannot find the shader root", &project.path("shaders").to_string_lossy()],
    );

    project.append("Cargo.toml", &format!("{SETTINGS}exclude = [\"experiments/**\"]"));
    project.write("shaders/A.FRAG", shader("")).write("shaders/déjà vu/b.Vert.glsl", shader(""));
    project.write("shaders/c.glsl", compute("#pragma shader_stage(compute)", "1"));
    let ignored = "#pragma shader_stage(vertex)\n#error";
    for name in
        ["a.frag~", "#a.frag#", ".#a.frag", "._a.frag", "a.frag.bak", ".old/a.frag", "README.md"]
    {
        project.write(&format!("shaders/{name}"), ignored);
    }
    project
        .write("shaders/experiments/a.frag", ignored)
        .write("shaders/lib.glsl", format!("/*\n{ignored}\n*/ oops"));
    assert_eq!(project.build().compiled(), ["A.FRAG", "c.glsl", "déjà vu/b.Vert.glsl"]);

    let endings =
        "vert tesc tese geom task mesh frag comp rgen rint rahit rchit rmiss rcall".split(' ');
    for ending in endings.clone() {
        project.write(&format!("shaders/all.{ending}"), "#version 460\n#error found\n");
    }
    let shown = project.failure();
    endings.for_each(|ending| assert_contains(&shown, &[&format!("--> shaders/all.{ending}:2:")]));
}

#[test]
fn files_as_people_save_them_give_the_same_words() {
    let project = Scratch::new("encodings");
    let text = format!("// ~\n{}", compute("#include \"my lib\\é.glsl\"", "N"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
    };
    let forms: [Vec<u8>; 7] = [
        text.clone().into(),
        text.replace('\n', "\r\n").trim_end().into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.bytes().map(|byte| if byte == b'~' { 0xe9 } else { byte }).collect(),
    ];
    let mut words = String::new();
    for (index, bytes) in forms.iter().enumerate() {
        project.write(&format!("shaders/{index}.comp"), bytes);
        words += &format!("shader_macros::include_shader!(\"{index}.comp\").words,");
    }
    project.write("shaders/my lib/é.glsl", "\u{feff}#define N 3");
    project.write(
        "src/main.rs",
        format!("fn main() {{ let all = [{words}]; print!(\"{{}}\", all == [all[0]; 7]); }}"),
    );
    assert_eq!(project.run(), "true");
}

#[test]
#[cfg(unix)]
fn a_root_that_holds_the_target_folder_does_not_always_rebuild() {
    let project = Scratch::new("root-above-target");
    std::os::unix::fs::symlink(target_dir(), project.path("target")).unwrap();
    project.append("Cargo.toml", &format!("{SETTINGS}root = \".\""));
    project.write("a.comp", compute("", "1")).write("src/main.rs", print_widths(&["a.comp"]));
    assert_eq!(project.build().compiled(), ["a.comp"]);
    assert!(project.build().was_fresh());
    assert_eq!(project.write("a.comp", compute("", "2")).run(), "[2]");
    assert_eq!(project.write("src/b.comp", compute("", "2")).build().compiled(), ["src/b.comp"]);
}

#[test]
fn a_root_that_holds_the_target_folder_but_not_the_build_folder_does_not_always_rebuild() {
    let project = Scratch::new("root-and-build-dir");
    project.append("Cargo.toml", &format!("{SETTINGS}root = \".\""));
    project.write("a.comp", compute("", "1")).write("src/main.rs", print_widths(&["a.comp"]));
    // Cargo does not tag a target folder that is there already.
    fs::create_dir_all(project.path("out/untagged")).unwrap();
    for (target, width) in [("target", "2"), ("out/untagged", "3")] {
        let cargo = |arguments: &[&str]| {
            let mut command = project.command(arguments);
            command.env("CARGO_TARGET_DIR", project.path(target));
            Run::of(command.env("CARGO_BUILD_BUILD_DIR", target_dir())).success()
        };
        project.write("a.comp", compute("", width));
        assert_eq!(cargo(&["run"]).stdout, format!("[{width}]"));
        assert!(cargo(&["build", "-vv"]).was_fresh(), "{target}");
        fs::remove_dir_all(project.path(target)).unwrap();
    }
}

#[test]
#[cfg(unix)]
fn follows_links_but_not_in_circles() {
    use std::os::unix::fs::symlink;

    let project = Scratch::new("links");
    project.write("shaders/size.glsl", "#error").write("art/size.glsl", "#define N 4");
    project.write("art/post/a.comp", compute("#include \"../size.glsl\"", "N"));
    symlink("../art/post", project.path("shaders/post")).unwrap();
    symlink("../../shaders", project.path("art/post/back")).unwrap();
    project.write("src/main.rs", print_widths(&["post/a.comp"]));
    assert_eq!(project.build().compiled(), ["post/a.comp"]);
    assert_eq!(project.write("art/size.glsl", "#define N 5").run(), "[5]");
}

#[test]
#[cfg(unix)]
fn a_line_break_in_a_name_is_no_directive() {
    let project = Scratch::new("line-break");
    project.write(
        "shaders/a\ncargo:rustc-cfg=injected\n.frag",
        shader("#extension GL_EXT_unheard_of : enable"),
    );
    project.write("src/main.rs", "fn main() { print!(\"{}\", cfg!(injected)); }");
    assert_eq!(project.run(), "false");
}

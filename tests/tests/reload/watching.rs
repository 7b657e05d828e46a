//! The watcher. A test waits for what it expects; that something is not reported is shown by the
//! report of a later edit coming first.

use std::fs;

use shader_tests::scratch::assert_contains;

use crate::{Guest, edit, project, save};

const VERT: &str = "#version 450
flat out uint red;
flat out uint green;
void main() {
    gl_Position = vec4(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4 - 1, 0, 1);
    red = 10;
    green = 20;
}";

/// Its inputs are in the other order, so the pixels show whether they keep their numbers.
const FRAG: &str = "#version 450
#include \"lib/tone.glsl\"
layout(push_constant) uniform Push { uint blue; uint alpha; };
flat in uint green;
flat in uint red;
layout(location = 0) out uvec4 color;
void main() { color = uvec4(red + uint(gl_FragCoord.x), green + TONE, blue, alpha); }";

const PUSHED: &str = "pub fn pushed() -> Vec<u8> {
    shader_macros::bytemuck::bytes_of(&all::scene::Push { blue: 30, alpha: 40 }).to_vec()
}";

#[test]
#[ignore = "needs a Vulkan driver and the validation layer"]
fn a_running_pipeline_is_edited_broken_and_mended() {
    let project = project("reload-pixels");
    project.write("shaders/scene.vert", VERT).write("shaders/scene.frag", FRAG);
    project.write("shaders/lib/tone.glsl", "#define TONE 1");
    let subjects = [("scene", "all::scene::PROGRAM")];
    let mut guest = Guest::start(&project, "reload-pixels", &subjects, PUSHED);
    let pixels =
        |red: u8, green: u8| format!("{:?} Some([])", [red, green, 30, 40, red + 1, green, 30, 40]);
    guest.ask("watch scene");
    assert_eq!(guest.ask("draw scene"), pixels(10, 21));

    edit(&project, "shaders/lib/tone.glsl", "1", "2");
    assert_eq!(guest.ask("next"), "scene: changed");
    assert_eq!(guest.ask("draw scene"), pixels(10, 22));

    edit(&project, "shaders/scene.vert", "red = 10;", "red = 50");
    assert_contains(&guest.ask("next"), &["scene: error", "shaders/scene.vert:"]);
    assert_eq!(guest.ask("draw scene"), pixels(10, 22));

    edit(&project, "shaders/scene.vert", "red = 50", "red = 50;");
    assert_eq!(guest.ask("next"), "scene: changed");
    assert_eq!(guest.ask("draw scene"), pixels(50, 22));

    edit(&project, "shaders/scene.frag", "uint blue; uint alpha;", "uint alpha; uint blue;");
    assert_contains(&guest.ask("next"), &["`alpha` of `Push` has moved", "rebuild"]);
    assert_eq!(guest.ask("draw scene"), pixels(50, 22));

    let with_varying = FRAG.replace("flat in uint green;", "flat in uint more, green;");
    edit(
        &project,
        "shaders/scene.vert",
        "void main() {",
        "flat out uint more; void main() { more = 7;",
    );
    save(&project, "shaders/scene.frag", &with_varying.replace("TONE", "more"));
    while guest.ask("next") != "scene: changed" {}
    assert_eq!(guest.ask("draw scene"), pixels(50, 27));
}

#[test]
fn the_watcher_follows_includes_and_reports_only_changes() {
    let project = project("reload-watcher");
    let source = |include: &str| {
        format!(
            "#version 450\n#include \"{include}\"\nbuffer B {{ int x; }};\nvoid main() {{ x = N; }}"
        )
    };
    project.write("shaders/a.comp", source("a.glsl")).write("shaders/a.glsl", "#define N 1");
    project.write("shaders/b.comp", source("b.glsl")).write("shaders/b.glsl", "#define N 1");
    let subjects = [("a", "all::a_comp::SHADER"), ("b", "all::b_comp::SHADER")];
    let mut guest = Guest::start(&project, "reload-watcher", &subjects, "");

    edit(&project, "shaders/b.glsl", "1", "2");
    guest.ask("watch a");
    guest.ask("watch b");
    assert_eq!(guest.ask("next"), "b: changed", "an edit from before the watch counts");

    edit(&project, "shaders/a.glsl", "1", "1 // the same words");
    edit(&project, "shaders/b.glsl", "2", "1");
    assert_eq!(guest.ask("next"), "b: as built");

    save(&project, "shaders/a.comp", &source("../new/deep/n.glsl"));
    assert_contains(&guest.ask("next"), &["a: error", "new/deep/n.glsl"]);
    save(&project, "new/deep/n.glsl", "#define N 3");
    await_answer(&mut guest, "a: changed");

    fs::remove_dir_all(project.path("new")).unwrap();
    assert_contains(&guest.ask("next"), &["a: error"]);
    save(&project, "new/deep/n.glsl", "#define N 1");
    await_answer(&mut guest, "a: as built");
    edit(&project, "new/deep/n.glsl", "1", "4");
    assert_eq!(guest.ask("next"), "a: changed", "the folder in the old one's place is watched");

    // An editor that writes in place, and is seen half way.
    project.write("shaders/b.comp", &source("b.glsl")[..50]);
    assert_contains(&guest.ask("next"), &["b: error"]);
    project.write("shaders/b.comp", source("b.glsl"));
    await_answer(&mut guest, "b: as built");
}

/// The steps of a save may each be seen, and give errors of their own.
fn await_answer(guest: &mut Guest, expected: &str) {
    loop {
        match guest.ask("next") {
            answer if answer == expected => return,
            answer => assert_contains(&answer, &[": error"]),
        }
    }
}

//! What Rust takes from the source alone: macros, constants and comments. And a folder's own items.

use std::fs;

use shader_tests::scratch::{assert_contains, target_dir};

use crate::guest::host;
use crate::project;

#[test]
fn macros_constants_and_folders_reach_rust() {
    let scratch = project("generated-source", "source");
    let too_deep = format!("#define DEEP {}1{}\n", "-(".repeat(1100), ")".repeat(1100));
    scratch.append("shaders/lit.frag", &too_deep);
    assert_eq!(scratch.run(), "ok\n");
    scratch.append("src/main.rs", "type Either = shaders::types_2::Settings;\n");
    assert_contains(&scratch.failure(), &["cannot find type `Settings` in module"]);
}

#[test]
fn comments_reach_rustdoc_as_text_and_follow_edits() {
    let scratch = host("generated-comments", "source", "2021", "");
    fs::remove_file(scratch.path("src/main.rs")).unwrap();
    scratch.cargo(&["clippy", "--lib"]).success();
    assert_contains(&scratch.cargo(&["test", "--doc"]).success().stdout, &["running 0 tests"]);
    scratch.cargo(&["doc", "--no-deps"]).success();
    let folder = target_dir().join("doc/generated_comments/public");
    let page = |path: &str| fs::read_to_string(folder.join(format!("{path}.html"))).unwrap();
    let light = page("bare_vert/struct.Light");
    assert_contains(&light, &["a range in [0, 1] and a &lt;color&gt;.", "a fenced block"]);
    assert_contains(&light, &["<p>Where it is.</p>", "<p>How far it reaches.</p>"]);
    assert!(!light.contains("A rule"));
    for (path, text) in [
        ("constant.FLAG_GLOW", "Whether it glows."),
        ("constant.FLAG_ALL", "Every flag."),
        ("constant.UP", "s direction."),
        ("constant.MAX_LIGHTS", "How many there can be."),
        ("struct.SpecConstants", "Whether there is fog."),
        ("struct.Bindings", "All the lights."),
        ("struct.Bindings", "The albedo."),
        ("struct.Outputs", "What is drawn."),
    ] {
        assert_contains(&page(&format!("lit_frag/{path}")), &[text]);
    }
    assert_contains(&page("bare_vert/struct.Vertex"), &["In model space."]);
    // The block's comment is not that of the member on its line.
    assert_eq!(page("lit_frag/struct.Lights").matches("<p>All the lights.").count(), 1);

    scratch.replace("shaders/common.glsl", "Where it is.", "Where it was.");
    scratch.cargo(&["doc", "--no-deps"]).success();
    assert_contains(&page("bare_vert/struct.Light"), &["Where it was."]);
}

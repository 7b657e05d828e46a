//! Which edits are taken, and what the others are told.

use shader_tests::scratch::assert_contains;

use crate::{Guest, edit, project};

const VERT: &str = "#version 450
layout(location = 0) in vec3 position;
out vec2 uv;
out float fog;
void main() { gl_Position = vec4(position, 1); uv = position.xy; fog = 1.0; }
";

const FRAG: &str = "#version 450
#extension GL_KHR_shader_subgroup_basic : enable
struct Light { vec3 color; float power; };
uniform Scene { mat4 view; vec4 tint; Light lights[2]; } scene;
uniform sampler2D albedo;
uniform sampler2D spare;
layout(set = 1, binding = 0) uniform sampler2D maps[];
layout(set = 1, binding = 1) buffer Log { uint count; };
layout(constant_id = 0) const int STEPS = 4;
const float GAIN = 2.0;
in vec2 uv;
in float fog;
in float never_written;
layout(location = 0) out vec4 color;
void main() {
    color = texture(albedo, uv) * scene.tint * GAIN + texture(maps[1], uv) * STEPS;
}
";

const COMP: &str = "#version 450
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 8) in;
layout(buffer_reference) buffer Node { Node next; float weight; };
layout(push_constant) uniform Push { Node first; };
void main() { first.next.weight = 1.0; }
";

/// The file, the old text and the new.
type Edit = (&'static str, &'static str, &'static str);

const TAKEN: &[Edit] = &[
    ("a.frag", "GAIN = 2.0", "GAIN = 3.0"),
    ("a.frag", "texture(albedo, uv)", "texture(spare, uv) * fog"),
    (
        "a.frag",
        "uniform sampler2D albedo;\nuniform sampler2D spare;",
        "uniform sampler2D spare;\nuniform sampler2D albedo;",
    ),
    ("a.frag", "uniform sampler2D spare;", ""),
    ("a.frag", "maps[1]", "maps[0]"),
    ("a.frag", "texture(albedo, uv)", "dFdxFine(uv).xyxy * textureSize(albedo, 0).x"),
    ("a.vert", "out vec2 uv;", "out vec4 extra;\nout vec2 uv;"),
    ("b.comp", "= 1.0", "+= 2.0"),
];

/// Each with what the error says, for the shader alone and in its program.
const REFUSED: &[(Edit, &[&str])] = &[
    (
        ("a.frag", "mat4 view;", "mat4 view; vec4 fog;"),
        &[
            "`Scene` has a new member `fog`",
            "`tint` of `Scene` has moved from offset 64 to 80",
            "a.frag:4:",
        ],
    ),
    (
        ("a.frag", "vec3 color; float power;", "float power; vec3 color;"),
        &["another stride", "a.frag:4:"],
    ),
    (
        ("a.frag", "float power;", "int power;"),
        &["in `Light`, `float power` is now `int power`", "a.frag:3:"],
    ),
    (
        ("a.frag", "mat4 view;", "layout(row_major) mat4 view;"),
        &["is now `layout(row_major) mat4 view`"],
    ),
    (("a.frag", "lights[2]", "lights[3]"), &["`Light lights[2]` is now `Light lights[3]`"]),
    (("a.frag", " Light lights[2];", ""), &["`Scene` has lost its member `lights`"]),
    (("a.frag", "uniform Scene", "buffer Scene"), &["is now `buffer Scene { ... } scene`"]),
    (
        ("a.frag", "sampler2D spare", "samplerCube spare"),
        &["is now `uniform samplerCube spare`", "a.frag:6:"],
    ),
    (
        ("a.frag", "const float", "uniform sampler2D more; const float"),
        &["the resource `more` is new", "a.frag:10:"],
    ),
    (
        ("a.frag", "binding = 1", "binding = 2"),
        &["`Log` has moved from set 1, binding 1 to set 1, binding 2"],
    ),
    (("a.frag", "maps[1]", "maps[2]"), &["`maps` is indexed beyond the 2"]),
    (("a.frag", "STEPS = 4", "STEPS = 5"), &["`STEPS` has another default", "a.frag:9:"]),
    (("a.frag", "* GAIN", "* never_written"), &["never_written`", "a.frag:13:"]),
    (("a.frag", "in float fog", "in vec2 fog"), &["`float fog` is now `vec2 fog`"]),
    (
        ("a.frag", "location = 0", "location = 1"),
        &["`color` has moved from location 0 to location 1"],
    ),
    (("a.frag", "* GAIN", "* float(double(uv.x) * uv.y)"), &["`shader_float64`", "a.frag:16:"]),
    (("a.frag", "* GAIN", "* count++"), &["`fragment_stores_and_atomics`", "a.frag:8:"]),
    (("a.frag", "* GAIN", "* gl_SubgroupSize"), &["Vulkan 1.1"]),
    (("a.vert", "out vec2 uv;", "vec2 uv;"), &["uv`"]),
    (
        ("a.vert", "out float", "layout(location = 1) in float weight; out float"),
        &["the input `weight` is new"],
    ),
    (
        ("a.vert", "out float", "layout(location = 0) out float w; out float"),
        &["`w` takes a location that the build gave to `uv`"],
    ),
    (("b.comp", "x = 8", "x = 16"), &["the workgroup size has changed", "b.comp:3:"]),
    (("b.comp", "Node next;", "int tag; Node next;"), &["`next` of `Node` has moved"]),
    (("b.comp", "Node first;", "int tag; Node first;"), &["`first` of `Push` has moved"]),
];

#[test]
fn an_edit_is_taken_only_if_the_rust_still_fits() {
    let project = project("reload-edits");
    let originals = [("a.vert", VERT), ("a.frag", FRAG), ("b.comp", COMP)];
    let restore = || {
        for (file, text) in originals {
            project.write(&format!("shaders/{file}"), text);
        }
    };
    restore();
    let subjects = [
        ("a", "all::a::PROGRAM"),
        ("a.vert", "all::a_vert::SHADER"),
        ("a.frag", "all::a_frag::SHADER"),
        ("b.comp", "all::b_comp::SHADER"),
    ];
    let mut guest = Guest::start(&project, "reload-edits", &subjects, "");
    let mut try_edit = |(file, old, new): Edit| {
        restore();
        edit(&project, &format!("shaders/{file}"), old, new);
        let names = if file == "b.comp" { vec![file] } else { vec![file, "a"] };
        Vec::from_iter(names.iter().map(|name| guest.ask(&format!("reload {name}"))))
    };
    for &taken in TAKEN {
        for answer in try_edit(taken) {
            assert!(answer == "changed" || answer == "as built", "{taken:?}: {answer}");
        }
    }
    for &(refused, words) in REFUSED {
        for answer in try_edit(refused) {
            assert_contains(&answer, words);
            assert_contains(&answer, &["rebuild"]);
        }
    }

    restore();
    edit(&project, "shaders/a.frag", "texture(albedo, uv)", "texture(spare, uv)");
    assert_eq!(guest.ask("reload a.frag"), "changed");
    let described = guest.ask("describe a.frag");
    let is_used = |name: &str| {
        let binding = described.split_once(&format!("name: {name:?}")).unwrap().1;
        binding.split_once(" used: ").unwrap().1.starts_with("true")
    };
    assert_eq!(["albedo", "spare"].map(is_used), [false, true]);

    restore();
    edit(
        &project,
        "shaders/a.vert",
        "void main() {",
        "out vec3 glow; void main() { glow = position;",
    );
    edit(&project, "shaders/a.frag", "in vec2 uv;", "in vec3 glow; in vec2 uv;");
    edit(&project, "shaders/a.frag", "* GAIN", "* glow.x");
    assert_contains(&guest.ask("reload a.frag"), &["the input `glow` is new"]);
    assert_eq!(guest.ask("reload a"), "changed", "together, stages may gain a varying");
    assert_eq!(guest.ask("describe a").matches("name: \"glow\", location: 3,").count(), 2);
}

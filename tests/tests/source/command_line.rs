//! The binary, as a makefile runs it.

use std::fs;
use std::process::Command;

use shader_tests::scratch::{BINARY, Run, Scratch, assert_contains};
use shader_tests::tools::words_of;

const LIT: &str = "#version 450\n#include <my lib.glsl>\nlayout(location = 0) out vec4 color;\n\
                   void main() { color = texture(albedo, vec2(0.5)); }\n";
const LIBRARY: &str = "layout(binding = 3) uniform sampler2D albedo;\n";
const EMPTY: &str = "#version 450\nvoid main() {}\n";

struct Project(Scratch);

impl Project {
    fn new() -> Self {
        let scratch = Scratch::empty();
        scratch
            .write("src/lit.frag", LIT)
            .write("lib/my lib.glsl", LIBRARY)
            .write("empty.vert", EMPTY);
        Self(scratch)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(&*BINARY);
        command.current_dir(self.0.path(".")).arg("-Ilib").args(line.split_whitespace());
        command
    }

    /// Expects success, and gives the standard output.
    #[track_caller]
    fn run(&self, line: &str) -> String {
        Run::of(&mut self.command(line)).success().stdout
    }

    /// Expects the exit code 1, and gives the standard error.
    #[track_caller]
    fn fail(&self, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }

    #[track_caller]
    fn words(&self, path: &str) -> Vec<u32> {
        words_of(&fs::read(self.0.path(path)).unwrap())
    }
}

#[test]
fn outputs_are_named_as_glslc_names_them() {
    let project = Project::new();
    project.0.write("b.comp.glsl", EMPTY).write("c.glsl", EMPTY);
    project.run("src/lit.frag");
    project.run("src/lit.frag -o named.spv");
    project.run("-c src/lit.frag empty.vert b.comp.glsl -fshader-stage=vertex c.glsl");
    assert_eq!(project.words("a.spv"), project.words("named.spv"));
    assert_eq!(project.words("a.spv"), project.words("lit.frag.spv"));
    assert_eq!(project.words("c.spv"), project.words("empty.vert.spv"));
    assert_ne!(project.words("c.spv"), project.words("b.comp.spv"));
    project.run("-S src/lit.frag");
    assert_contains(
        &project.0.read("lit.frag.spvasm"),
        &["OpEntryPoint Fragment", "\"albedo\"", "Binding 3", " 0.5\n"],
    );
}

#[test]
fn words_come_as_numbers_or_c() {
    let project = Project::new();
    project.run("empty.vert");
    let numbers = project.run("empty.vert -mfmt=num -o -");
    let parsed: Vec<_> =
        numbers.split(',').map(|n| u32::from_str_radix(&n.trim()[2..], 16).unwrap()).collect();
    assert_eq!(parsed, project.words("a.spv"));
    assert_eq!(project.run("empty.vert -mfmt=c -o -"), format!("{{{}}}\n", numbers.trim_end()));
}

#[test]
fn flags_reach_the_compiler() {
    let project = Project::new();
    project.0.write(
        "loose.frag",
        "#version 450\nuniform sampler2D t;\nout vec4 c;\nvoid main() { c = texture(t, c.xy); }",
    );
    let assembly = |flags: &str| project.run(&format!("-S -o - {flags}"));
    assert_contains(&assembly("src/lit.frag"), &["Version: 1.0", "OpName"]);
    assert_contains(&assembly("src/lit.frag --target-env=vulkan1.2"), &["Version: 1.5"]);
    assert_contains(
        &assembly("src/lit.frag --target-env=vulkan1.1 --target-spv=spv1.4"),
        &["Version: 1.4"],
    );
    assert_contains(&assembly("src/lit.frag -g"), &["OpLine", "texture(albedo"]);
    assert_contains(
        &assembly("src/lit.frag -ftexture-binding-base 10 -fubo-binding-base 20"),
        &["Binding 13"],
    );
    assert_contains(
        &assembly("src/lit.frag -ftexture-binding-base frag 5 -ftexture-binding-base vert 7"),
        &["Binding 8"],
    );
    for base in ["0x10", "0X10", "020"] {
        let flags = format!("src/lit.frag -fmax-id-bound={base} -ftexture-binding-base {base}");
        assert_contains(&assembly(&flags), &["Binding 19"]);
    }
    assert!(!assembly("src/lit.frag -O").contains("OpName"));
    assert_contains(&project.fail("loose.frag"), &["loose.frag:2:", "loose.frag:3:"]);
    assert_contains(
        &assembly("loose.frag -fauto-bind-uniforms -fauto-map-locations"),
        &["Binding 0", "Location 0"],
    );
}

#[test]
fn a_binding_base_never_puts_two_resources_on_one_number() {
    let project = Project::new();
    let two = "#version 450\nN(0) uniform texture2D a;\nN(1) uniform texture2D b;\nvoid main() {}";
    project.0.write("two.frag", two);
    for numbers in ["-DN(n)=layout(binding=n)", "-DN(n)= -fauto-bind-uniforms"] {
        let line = |base| format!("-S -o - two.frag {numbers} -ftexture-binding-base {base}");
        let highest = ["Binding 4294967293", "Binding 4294967294"];
        assert_contains(&project.run(&line("0xfffffffd")), &highest);
        assert_contains(&project.fail(&line("0xfffffffe")), &["two.frag:3:", "above 4294967294"]);
    }
}

#[test]
fn standard_input_is_preprocessed_with_defines() {
    let project = Project::new();
    let utf16: Vec<u8> =
        "\u{feff}A+B __VERSION__".encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.0.write("input", utf16);
    let mut command = project.command("-E -DA=2 -D B -std=310es -");
    command.stdin(fs::File::open(project.0.path("input")).unwrap());
    assert_eq!(Run::of(&mut command).success().stdout, "#version 310 es\n#line 1\n2+ 310\n");
}

#[test]
fn make_rules_list_the_includes() {
    let project = Project::new();
    let rule = |target: &str| format!("{target}: src/lit.frag lib/my\\ lib.glsl\n");
    assert_eq!(
        project.run("-M src/lit.frag empty.vert"),
        rule("lit.frag.spv") + "empty.vert.spv: empty.vert\n"
    );
    project.run("-MD src/lit.frag -o out.spv");
    assert_eq!(project.0.read("out.spv.d"), rule("out.spv"));
    project.run("-c -MD -MF deps -MT $(OUT) src/lit.frag");
    assert_eq!(project.0.read("deps"), rule("$(OUT)"));
}

#[test]
fn reflection_is_json_and_writes_no_module() {
    let project = Project::new();
    let json = project.run("--reflect src/lit.frag");
    assert_contains(&json, &[r#""name": "albedo""#, r#""binding": 3"#, r#""stage": "Fragment""#]);
    assert!(!json.contains(r#""id""#) && !project.0.path("a.spv").exists());
}

#[test]
fn every_shader_is_reported_and_a_shared_error_once() {
    let project = Project::new();
    project.0.write("lib/my lib.glsl", "int a = ;").write("other.frag", LIT);
    let errors = project.fail("-c src/lit.frag missing.frag other.frag empty.vert");
    assert_eq!(errors.matches("lib/my lib.glsl:1:9").count(), 1, "{errors}");
    assert_contains(&errors, &["cannot read `missing.frag`"]);
    assert!(project.0.path("empty.vert.spv").exists() && !project.0.path("lit.frag.spv").exists());
}

#[test]
fn warnings_are_shown_hidden_or_denied() {
    let project = Project::new();
    project.0.write("w.vert", EMPTY.replace("void", "#extension GL_NV_x : enable\nvoid"));
    assert_contains(&project.fail("w.vert -Werror"), &["w.vert:2:12", "-Werror"]);
    assert!(!project.0.path("a.spv").exists());
    assert_contains(
        &Run::of(&mut project.command("w.vert")).success().stderr,
        &["warning: ", "w.vert:2:12"],
    );
    assert_eq!(Run::of(&mut project.command("w.vert -w")).success().stderr, "");
}

/// The body of a fragment shader of version 440 that gets one warning, and whether glslc warns too.
const WARNED: [(&str, bool); 9] = [
    ("#extension GL_NV_x : enable\nvoid main() {}", true),
    ("#extension GL_ARB_gpu_shader_int64 : warn\nvoid main() { 1l; }", true),
    (
        "#extension GL_EXT_demote_to_helper_invocation : warn\n\
         void main() { helperInvocationEXT(); }",
        true,
    ),
    (
        "#extension GL_EXT_control_flow_attributes : enable\nvoid main() { [[unroll]] if (true); }",
        true,
    ),
    ("void main() { switch (1) { case 1: } }", true),
    ("layout(std140) struct S { int x; };\nvoid main() {}", true),
    ("layout(binding = 0) writeonly buffer B { int x; };\nvoid main() { x += 1; }", false),
    ("layout(location = 0) in B { int x; };\nvoid main() {}", false),
    ("void main() { double d = 0.1; }", false),
];

#[test]
fn a_warning_that_glslc_does_not_give_needs_wall() {
    let project = Project::new();
    for (body, glslc_warns) in WARNED {
        project.0.write("w.frag", format!("#version 440\n{body}"));
        let stderr = |line| Run::of(&mut project.command(line)).success().stderr;
        assert_eq!(stderr("w.frag").contains("warning: "), glslc_warns, "{body}");
        assert_contains(&project.fail("w.frag -Wall -Werror"), &["warning: ", "w.frag:"]);
        assert_eq!(stderr("w.frag -Wall -w"), "");
        if !glslc_warns {
            assert_eq!(stderr("w.frag -Werror"), "");
        }
    }
    project.0.write("w.frag", "#version 450\nlayout(location = 0) in B { int x; }; void main() {}");
    assert_contains(&project.fail("w.frag --target-env=wgpu -Werror"), &["warning: "]);

    project.0.write("src/empty.vert", EMPTY);
    let twice = |flag| Run::of(project.command(flag).args(["empty.vert", "src/empty.vert"]));
    assert_eq!(twice("-c").success().stderr, "");
    assert_contains(&twice("-c -Wall").success().stderr, &["takes the place of"]);
}

#[test]
#[ignore = "needs glslc"]
fn glslc_warns_where_the_table_says() {
    let scratch = Scratch::empty();
    for (body, glslc_warns) in WARNED {
        scratch.write("w.frag", format!("#version 440\n{body}"));
        let run = Run::of(Command::new("glslc").current_dir(scratch.path(".")).arg("w.frag"));
        assert_eq!(run.success().stderr.contains("warning: "), glslc_warns, "{body}");
    }
}

#[test]
fn an_unknown_extension_is_refused_in_the_words_that_build_systems_search_for() {
    let project = Project::new();
    project.0.write("x.vert", EMPTY.replace("void", "#extension GL_NV_x : require\nvoid"));
    assert_contains(&project.fail("x.vert"), &["extension not supported: GL_NV_x"]);
}

#[test]
fn debug_information_keeps_names_but_not_unused_resources() {
    let project = Project::new();
    project
        .0
        .write("lib/my lib.glsl", format!("{LIBRARY}layout(binding = 4) uniform sampler idle;"));
    for flags in ["-g -O", "-Os -g", "-gVS -g -O"] {
        let assembly = project.run(&format!("-S -o - src/lit.frag {flags}"));
        assert_eq!(assembly.contains("NonSemantic.Shader.DebugInfo.100"), flags.contains("-gVS"));
        assert_contains(&assembly, &["OpName", "\"albedo\""]);
        assert!(!assembly.contains("Binding 4"));
    }
}

#[test]
fn the_last_define_of_a_name_counts() {
    let project = Project::new();
    project.0.write("x.glsl", "X F(1)").write("again.glsl", "#define X 1");
    assert_eq!(project.run("-E x.glsl -DX=1 -DF(a)=a -DX=2 -DF(b)=-b"), "2 -1\n");
    assert_contains(&project.fail("-E again.glsl -DX=1 -DX=2"), &["already defined"]);
}

#[test]
fn pragma_once_knows_a_file_under_any_name() {
    let project = Project::new();
    let absolute = project.0.path("lib/once.glsl");
    project.0.write("lib/once.glsl", "#pragma once\nonce").write("copy.glsl", "#pragma once\nonce");
    let includes = format!("#include <once.glsl>\n#include \"{}\"\n", absolute.display());
    project.0.write("x.glsl", &includes);
    assert_eq!(project.run("-E x.glsl").matches("\nonce").count(), 1);
    project.0.append("x.glsl", "#include \"copy.glsl\"");
    assert_eq!(project.run("-E x.glsl").matches("\nonce").count(), 2);
}

#[test]
fn a_wrong_command_line_is_refused_by_name() {
    let project = Project::new();
    for (line, message) in [
        ("", "no input files"),
        ("empty.vert -fhlsl-offsets", "`-fhlsl-offsets` is not supported"),
        ("empty.vert --frobnicate=2", "unknown flag `--frobnicate`"),
        ("empty.vert --target-env=opengl", "not `opengl`"),
        ("empty.vert -x hlsl", "`-x` takes only `glsl`"),
        ("empty.vert -fubo-binding-base 0x", "takes a number, not `0x`"),
        ("empty.vert -fmax-id-bound=many", "takes a number, not `many`"),
        ("empty.vert -o", "`-o` needs a value"),
        ("empty.vert src/lit.frag", "need `-c`"),
        ("-c empty.vert src/lit.frag -o x", "single input file"),
        ("empty.vert -o no/such/folder", "cannot write `no/such/folder`"),
    ] {
        assert_contains(&project.fail(line), &[message]);
    }
    assert_contains(&project.run("--help"), &["-Os", "Optimise"]);
    assert_contains(&project.run("--version"), &[env!("CARGO_PKG_VERSION")]);
}

#[test]
#[ignore = "needs spirv-as"]
fn assembly_turns_back_into_the_same_instructions() {
    let project = Project::new();
    let source = r#"#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_debug_printf : require
        layout(constant_id = 0) const float S = 0.1;
        layout(constant_id = 1) const int N = -3;
        const ivec3 V = ivec3(N, 1, 2).zyx;
        layout(local_size_x_id = 2) in;
        layout(binding = 0) buffer B {
            float16_t h; float f[N + 5]; double d; int64_t l; int16_t s;
        };
        void main() {
            h += 0.3hf; f[0] = sin(f[1] * S) * 1e-42 + 1e60;
            d += 1e-7lf; l += -5000000000l; s += -2s;
            switch (V[s]) { case -1: s++; }
            debugPrintfEXT("a \"b\" \\ \n");
        }"#;
    project.0.write("a.comp", source);
    project.run("a.comp --target-env=vulkan1.3");
    project.run("a.comp --target-env=vulkan1.3 -S");
    let mut assemble = Command::new("spirv-as");
    assemble.current_dir(project.0.path(".")).args([
        "--preserve-numeric-ids",
        "a.comp.spvasm",
        "-o",
        "back.spv",
    ]);
    Run::of(&mut assemble).success();
    assert_eq!(project.words("back.spv")[5..], project.words("a.spv")[5..]);
}

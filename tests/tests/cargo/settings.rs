//! Settings in manifests and in the builder, and variants.

use shader_tests::scratch::{Scratch, assert_contains};

use crate::{SETTINGS, compute, print_widths, shader};

#[test]
fn the_builder_is_over_the_package_which_is_over_the_workspace() {
    let project = Scratch::empty();
    let workspace = "[workspace]\nresolver = \"3\"\nmembers = [\"app\"]\n\
                     [workspace.metadata.shaders]\n\
                     defines = { A = 1, B = 1, C = 1 }\ninclude-dirs = [\"glsl\"]\n\
                     variants.\"other.frag\".X = [1]\n";
    project.write("Cargo.toml", workspace).package("app", "layers");
    project.append(
        "app/Cargo.toml",
        &format!("{SETTINGS}root = \"../shaders\"\ndefines = {{ B = 2, C = 2 }}\n"),
    );
    project.write(
        "app/build.rs",
        "fn main() { shader_build::Builder::new().define(\"C\", 3).build(); }",
    );
    project.write("glsl/sum.glsl", "#define SUM (A * 100 + B * 10 + C)");
    project.write("shaders/a.comp", compute("#include <sum.glsl>", "SUM"));
    project.write("app/src/main.rs", print_widths(&["a.comp"]));
    assert_eq!(project.run(), "[123]");
    assert!(project.build().was_fresh());

    assert_eq!(project.replace("Cargo.toml", "A = 1", "A = 2").run(), "[223]");
    assert_eq!(project.replace("shaders/a.comp", "= SUM", "= SUM + 1").run(), "[224]");
    assert_contains(
        &project.append("shaders/a.comp", "oops").failure(),
        &["--> shaders/a.comp:5:"],
    );
}

#[test]
fn overrides_and_features_reach_the_shaders_that_they_are_for() {
    let project = Scratch::new("overrides");
    let settings = "defines = { N = 2, OFF = false }\n\
                    overrides.\"post/**\" = { defines = { N = 4 }, target = \"vulkan1.2\" }\n\
                     [features]\nsoft-shadows = []\n";
    project.append("Cargo.toml", &format!("{SETTINGS}{settings}"));
    let lines = "#ifdef OFF\n#error\n#endif\n#ifdef CARGO_FEATURE_SOFT_SHADOWS\n#define M 10\n\
                 #else\n#define M 0\n#endif";
    project
        .write("shaders/a.comp", compute(lines, "N + M"))
        .write("shaders/post/b.comp", compute("", "N"));
    project.write("src/main.rs", print_widths(&["a.comp", "post/b.comp"]));
    assert_eq!(project.run(), "[2, 4]");
    assert_eq!(project.cargo(&["run", "--features=soft-shadows"]).success().stdout, "[12, 4]");

    assert_eq!(project.replace("Cargo.toml", "N = 4", "N = 5").build().compiled(), ["post/b.comp"]);
    project.replace(
        "src/main.rs",
        "w[0] == 0x6_0010 && w[2] == 17).unwrap()[3]",
        "w.len() > 1).unwrap()[1] >> 8 & 15",
    );
    assert_eq!(project.run(), "[0, 5]", "the SPIR-V minor versions");
}

#[test]
fn debug_embeds_the_source_and_strip_removes_names() {
    let project = Scratch::new("debug-and-strip");
    project.append("Cargo.toml", SETTINGS);
    project.write(
        "shaders/a.frag",
        "#version 450\n// remark\nout vec4 tint;\nvoid main() { tint = vec4(1); }",
    );
    let main = r#"fn main() {
        let words = shader_macros::include_shader!("a.frag").words;
        let module = String::from_utf8_lossy(shader_macros::bytemuck::cast_slice(words));
        print!("{:?}", ["remark", "tint", "DebugInfo"].map(|text| module.contains(text)));
    }"#;
    assert_eq!(project.write("src/main.rs", main).run(), "[false, true, false]");
    assert_eq!(project.append("Cargo.toml", "debug = true").run(), "[true, true, false]");
    let full = "debug = \"full\"";
    assert_eq!(project.replace("Cargo.toml", "debug = true", full).run(), "[true, true, true]");
    assert_eq!(project.replace("Cargo.toml", full, "strip = true").run(), "[false, false, false]");
}

#[test]
fn a_disabled_extension_has_no_macro_and_an_enabled_one_reaches_rust() {
    let project = Scratch::new("disabled-extension");
    project.append("Cargo.toml", SETTINGS);
    let shader = "#version 460
        #ifdef GL_EXT_bfloat16
        #extension GL_EXT_bfloat16 : require
        #else
        #define bfloat16_t float
        #endif
        layout(constant_id = 0) const bfloat16_t HALF = bfloat16_t(0.5);
        buffer Data { bfloat16_t weight; } data;
        void main() { data.weight = HALF; }";
    let main = r#"shader_macros::include_shader!(mod a = "a.comp");
        fn main() { print!("{:?}", a::Data { weight: a::SpecConstants::DEFAULT.half }); }"#;
    project.write("shaders/a.comp", shader).write("src/main.rs", main);
    assert_eq!(project.run(), format!("Data {{ weight: {} }}", 0x3f00));
    project.append("Cargo.toml", r#"disable-extensions = ["GL_EXT_bfloat16"]"#);
    assert_eq!(project.run(), "Data { weight: 0.5 }");
    let failure = project.replace("Cargo.toml", "GL_EXT", "EXT").failure();
    assert!(failure.contains("`EXT_bfloat16` is not the name of an extension"), "{failure}");
}

#[test]
fn optimize_is_on_always_or_in_the_release_profile() {
    let project = Scratch::new("optimize");
    project.append("Cargo.toml", &format!("{SETTINGS}optimize = \"release\""));
    project.write("shaders/a.comp", "#version 450\nvoid main() { int idle = 1; }");
    let main = r#"fn main() {
        let words = shader_macros::include_shader!("a.comp").words;
        print!("{}", words.contains(&u32::from_le_bytes(*b"idle")));
    }"#;
    assert_eq!(project.write("src/main.rs", main).run(), "true");
    // `--release` would say the same to the script, after building every dependency again.
    let script = r#"fn main() {
        unsafe { std::env::set_var("PROFILE", "release") };
        shader_build::Builder::new().build();
    }"#;
    assert_eq!(project.write("build.rs", script).run(), "false");
    assert_eq!(project.replace("build.rs", "new()", "new().optimize(false)").run(), "true");
    project.replace("Cargo.toml", "\"release\"", "\"fast\"");
    assert_contains(&project.failure(), &["unknown profile `fast`"]);
}

#[test]
fn every_mistake_in_the_settings_is_shown_at_its_line() {
    let project = Scratch::new("wrong-settings");
    let manifest = project.write("shaders/lit.frag", shader("")).read("Cargo.toml") + SETTINGS;
    let failure =
        |settings: &str| project.write("Cargo.toml", format!("{manifest}{settings}")).failure();
    let at = |line: usize, column: usize| {
        format!("--> Cargo.toml:{}:{column}", manifest.lines().count() + line)
    };

    let shown = failure(
        "include_dirs = []\ntarget = \"vulcan1.2\"\ndebug = \"yes\"\nexclude = \"old\"\n\
         defines = { \"1A\" = 1, B = \"\\n\" }\n\
         overrides.\"a**\" = { root = \"x\" }\nvariants.lit.frag = { A = [1] }\n",
    );
    assert_contains(
        &shown,
        &["unknown setting `include_dirs`", &at(1, 1), "did you mean `include-dirs`?"],
    );
    assert_contains(
        &shown,
        &["unknown target `vulcan1.2`", &at(2, 10), "did you mean `vulkan1.2`?"],
    );
    assert_contains(
        &shown,
        &["wrong value for `debug`: string \"yes\", expected a boolean", &at(3, 9)],
    );
    assert_contains(
        &shown,
        &["write `[\"old\"]`", "`1A` is not a macro name", "`B` has a line break"],
    );
    assert_contains(
        &shown,
        &["`a**` is not a glob", "unknown setting `root`", "`variants.\"lit.frag\"`"],
    );

    let shown = failure(
        "programs.p = [\"lit.vert\"]\nvariants.\"lti.frag\".A = [1, 1]\n\
         overrides.\"x/*\".debug = true",
    );
    assert_contains(
        &shown,
        &["there is no shader `lit.vert`", &at(1, 15), "did you mean `lit.frag`?"],
    );
    assert_contains(
        &shown,
        &["`A` has the value `1` twice", "`x/*` matches no shader", &at(3, 11)],
    );

    assert_contains(
        &failure("include-dirs = [\"lib\"]"),
        &["cannot find the include folder", &at(1, 17)],
    );
    let axes: String =
        (0..11).map(|axis| format!("variants.\"lit.frag\".A{axis} = [false, true]\n")).collect();
    assert_contains(
        &failure(&axes),
        &["too many variants of `lit.frag`: 2048 combinations", &at(1, 10)],
    );
    let shown = project.replace("Cargo.toml", "metadata.shaders", "metadata.shader").failure();
    assert_contains(&shown, &["did you mean `package.metadata.shaders`?"]);
}

#[test]
fn each_combination_of_variants_is_compiled_once() {
    let project = Scratch::new("variant-counts");
    let settings = "variants.\"a.comp\" = { WIDE = [false, true], QUALITY = [\"LOW\"] }\n";
    project.append("Cargo.toml", &format!("{SETTINGS}{settings}"));
    let lines = "#ifdef WIDE\n#define W 10\n#else\n#define W 0\n#endif\n#ifdef QUALITY_HIGH\n\
                 #include \"q.glsl\"\n#endif";
    project.write("shaders/a.comp", compute(lines, "W + 1")).write("shaders/q.glsl", "");
    assert_eq!(
        project.build().compiled(),
        ["a.comp [WIDE=false, QUALITY=LOW]", "a.comp [WIDE=true, QUALITY=LOW]"]
    );

    let high = ["a.comp [WIDE=false, QUALITY=HIGH]", "a.comp [WIDE=true, QUALITY=HIGH]"];
    assert_eq!(
        project.replace("Cargo.toml", "\"LOW\"", "\"LOW\", \"HIGH\"").build().compiled(),
        high
    );
    assert_eq!(project.write("shaders/q.glsl", "// only these read it").build().compiled(), high);

    let shown = project.write("shaders/q.glsl", "#error no").failure();
    assert_contains(
        &shown,
        &["in the variant of `a.comp` with WIDE=false, QUALITY=HIGH", "1 previous error"],
    );

    project.write("shaders/a.comp", compute("#if QUALITY == HIGH\n#endif", "1"));
    assert_contains(
        &project.build().stderr,
        &["every value of `QUALITY` gives the same", "#ifdef QUALITY_HIGH"],
    );
}

#[test]
fn the_builder_takes_shaders_and_includes_that_build_rs_writes() {
    let project = Scratch::new("builder");
    let script = r##"fn main() {
        let out = std::path::PathBuf::from(std::env::var_os("OUT_DIR").unwrap()).join("shaders");
        std::fs::create_dir_all(&out).unwrap();
        std::fs::write(out.join("size.glsl"), "#define SIZE 7").unwrap();
        shader_build::Builder::new().root("glsl").include_dir(&out).exclude("old")
            .variants("b.comp", "N", [1, 2])
            .program("pass", ["quad.vert", "fill.frag"]).try_build().unwrap();
        assert!(out.join("size.glsl").exists());
    }"##;
    project.write("build.rs", script).write("glsl/old/c.comp", "not GLSL");
    project
        .write("glsl/a.comp", compute("#include <size.glsl>", "SIZE"))
        .write("glsl/b.comp", compute("", "N"));
    project.write("glsl/quad.vert", shader("")).write("glsl/fill.frag", shader(""));
    project.write(
        "src/main.rs",
        print_widths(&["a.comp"]) + "shader_macros::include_shader!(mod pass = \"pass\");",
    );
    assert_eq!(
        project.build().compiled(),
        ["a.comp", "b.comp [N=1]", "b.comp [N=2]", "fill.frag", "quad.vert"]
    );
    assert!(project.build().was_fresh());
    assert_eq!(project.run(), "[7]");
}

#[test]
fn overrides_give_stages_and_versions_and_one_file_serves_two_stages() {
    let project = Scratch::new("stages");
    let settings = r#"version = 450
overrides."cs.glsl" = { stage = "compute", version = "310 es" }
overrides."water.glsl".stage = ["frag", "vert"]
overrides."water.glsl.frag".defines.SLOT = 3
overrides.kernels.stage = "comp"
variants."water.glsl".DEEP = [false, true]
"#;
    project.append("Cargo.toml", &format!("{SETTINGS}{settings}"));
    let text = "const int V = __VERSION__; void main() {}";
    project.write("shaders/cs.glsl", text).write("shaders/kernels/a.cs", text);
    project.write("shaders/kernels/README", "no shader");
    project.write("shaders/own.comp", format!("#version 430\n{text}"));
    let water = "#ifdef VERTEX\nout vec2 uv;\n#endif\n#ifdef FRAGMENT\nin vec2 uv;\n\
                 layout(location = SLOT) out vec4 color;\n#endif\nvoid main() {}";
    project.write("shaders/water.glsl", water);
    let main = r#"shader_macros::include_shader!(mod all = ".");
        shader_macros::include_shader!(mod water = "water.glsl");
        fn main() {
            print!("{:?} ", [all::cs_glsl::V, all::kernels::a_cs::V, all::own_comp::V]);
            let shaders = water::Variant { deep: true }.shaders();
            print!("{:?} {}", shaders.map(|it| (it.path, it.stage)), shaders[1].outputs[0].location);
        }"#;
    assert_eq!(
        project.write("src/main.rs", main).run(),
        r#"[310, 450, 430] [("water.glsl.vert", Vertex), ("water.glsl.frag", Fragment)] 3"#
    );

    project.replace("Cargo.toml", "\"compute\"", "\"frog\"").replace("Cargo.toml", "450", "451");
    assert_contains(
        &project.append("Cargo.toml", "stage = \"vert\"").failure(),
        &["`451` is not a GLSL version", "unknown stage `frog`", "is for some files, not for all"],
    );
}

#[test]
fn the_builder_supplies_shaders_and_includes_from_memory() {
    let project = Scratch::new("supplied");
    let build = r##"use shader_build::{Builder, Overrides, Stage};
        fn main() {
            println!("cargo:rerun-if-changed=width");
            let width = std::fs::read_to_string("width").unwrap();
            let sized = "layout(local_size_x = N) in; void main() {}";
            Builder::new()
                .source("n.glsl", format!("#define N {width}"))
                .source("./deep/a.comp", format!("#version 450\n#include <n.glsl>\n{sized}"))
                .source("b.txt", sized)
                .overrides("b.txt", Overrides::new().stage(Stage::Compute).version(460).define("N", 5))
                .build();
        }"##;
    project.write("build.rs", build).write("width", "2");
    project.write("src/main.rs", print_widths(&["deep/a.comp", "b.txt"]));
    assert_eq!(project.run(), "[2, 5]", "with no shader root on disk");
    assert!(project.build().was_fresh());
    assert_eq!(project.write("width", "3").build().compiled(), ["deep/a.comp"]);
    assert_eq!(project.run(), "[3, 5]");
    assert_contains(
        &project.replace("build.rs", "./deep/", "../").failure(),
        &["`../a.comp` is not a path in the shader root"],
    );
}

//! What the information says of one shader, as a debugger would read it.

use shader_build::Target;
use shader_tests::tools::assert_valid;

use crate::reading::{Module, info, op};
use crate::{compile, full};

const LIBRARY: &str = "\
float fetch(sampler2D map, float at, inout int count) {
    count++;
    return textureLod(map, vec2(at), 0.0).x;
}";

const SHADER: &str = "\
#version 450
#extension GL_EXT_buffer_reference : require
#include \"lib.glsl\"
layout(buffer_reference) buffer Node;
layout(buffer_reference) buffer Node { Node next; };
struct Light { mat3x2 turn; bool on; };
layout(constant_id = 0) const int N = 3;
layout(binding = 0) buffer Data { Node head; Light lights[]; };
layout(binding = 1) uniform sampler2D heights;
const float PI = 3.0;
double idle;
void main() {
    float sums[N + 1];
    const uint two = 2;
    for (int i = 0; i < N; i++) {
        double unused;
        if (lights[i].on) {
            /* é */ int i = 7;
            sums[i] = fetch(heights, PI, i);
        }
    }
}
";

#[test]
fn variables_have_their_types_places_scopes_and_values() {
    let words = compile(SHADER, LIBRARY, &full());
    let module = Module::read(&words);
    let mut found = Vec::new();
    for entry in module.all(info::GLOBAL).chain(module.all(info::LOCAL)) {
        let &[name, ty, file, line, column, scope, ..] = entry.operands else { panic!() };
        let holder = |kind| module.all(kind).find(|it| it.operands[0] == entry.id);
        let value = match (holder(info::DECLARE), holder(info::VALUE)) {
            _ if entry.kind == info::GLOBAL => module.get(entry.operands[7]).map_or("id", |it| {
                assert_eq!(it.kind, info::NONE);
                "none"
            }),
            (Some(_), _) => "memory",
            (_, Some(_)) => "value",
            _ => "none",
        };
        let [line, column] = [line, column].map(|id| module.number(id).unwrap());
        let [name, file] = [module.string(name), module.file_name(file)];
        let [scope, ty] = [module.scope(scope), module.type_name(ty)];
        found.push(format!("{file}:{line}:{column} {scope} `{name}` {ty} {value}"));
    }
    let expected = [
        "a.comp:7:35  `N` int id",
        "a.comp:8:28  `` Data{head: &Node(1), lights: Light{turn: float*2*3, on: bool}[0]} id",
        "a.comp:9:39  `heights` @sampler2D{} id",
        "a.comp:10:13  `PI` float id",
        "a.comp:11:8  `idle` double none",
        "a.comp:12:6  `gl_WorkGroupSize` uint*3 id",
        "a.comp:13:11 main `sums` float[?] memory",
        "a.comp:14:16 main `two` uint value",
        "a.comp:15:14 main/15:5 `i` int memory",
        "a.comp:16:16 main/15:5 `unused` double none",
        "a.comp:18:25 main/15:5/17:27 `i` int memory",
        "lib.glsl:1:23 fetch `map` @sampler2D{} memory",
        "lib.glsl:1:34 fetch `at` float value",
        "lib.glsl:1:48 fetch `count` int memory",
    ];
    assert_eq!(found, expected);
}

/// For each instruction with one of these opcodes, its scope and the text of its `DebugLine`.
fn sources_of(module: &Module<'_>, opcodes: &[u32]) -> Vec<String> {
    let files = module.files();
    let mut found = Vec::new();
    let mut scope = String::new();
    let mut text = String::new();
    for &instruction in &module.instructions {
        match module.entry(instruction).map(|it| (it.kind, it.operands)) {
            Some((info::SCOPE, &[id])) => scope = module.scope(id),
            Some((info::LINE, &[file, line, _, first, last])) => {
                let file = files.iter().find(|it| it.0 == module.file_name(file)).unwrap();
                let [line, first, last] =
                    [line, first, last].map(|id| module.number(id).unwrap() as usize);
                let line = file.1.lines().nth(line - 1).unwrap();
                text = line.chars().take(last).skip(first - 1).collect();
            }
            _ if instruction.0 == op::LABEL => [&mut scope, &mut text].map(String::clear)[0],
            _ if opcodes.contains(&instruction.0) => found.push(format!("{scope} `{text}`")),
            _ => {}
        }
    }
    found
}

#[test]
fn code_has_its_scope_and_its_columns() {
    const CALL: u32 = 57;
    const ADD: u32 = 128;
    const SAMPLE: u32 = 88;
    const CONDITIONAL: u32 = 250;
    const RETURN: u32 = 253;
    let words = compile(SHADER, LIBRARY, &full());
    let expected = [
        "main/15:5 `i < N`",
        "main/15:5 `lights[i].on`",
        "main/15:5/17:27 `fetch(heights, PI, i)`",
        "main/15:5 `i++`",
        "main `}`",
        "fetch `count++`",
        "fetch `textureLod(map, vec2(at), 0.0)`",
    ];
    let opcodes = [CALL, ADD, SAMPLE, CONDITIONAL, RETURN];
    assert_eq!(sources_of(&Module::read(&words), &opcodes), expected);
}

#[test]
fn a_debugger_does_not_stop_in_a_branch_that_was_not_taken() {
    const BRANCH: u32 = 249;
    let text = "#version 450
        shared int x;
        void main() {
            if (x > 0) { if (x > 1) x = 2; }
        }";
    let words = compile(text, "", &full());
    assert_eq!(sources_of(&Module::read(&words), &[BRANCH]), ["main/4:24 `x = 2`", " ``"]);
}

#[test]
#[ignore = "needs spirv-val"]
fn every_file_is_whole_however_long_and_however_its_lines_end() {
    let library = format!("{}{LIBRARY}", format!("// {}\n", "é".repeat(999)).repeat(300));
    for ending in ["\n", "\r\n", "\r"] {
        let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', ending));
        let words = compile(&saved(SHADER), &saved(&library), &full());
        assert_valid("a.comp", &words);
        let module = Module::read(&words);
        assert!(module.files() == [("a.comp", SHADER.into()), ("lib.glsl", library.clone())]);
        assert_eq!(module.all(info::CONTINUED).count(), 2);
    }
}

#[test]
fn a_long_chain_of_references_needs_no_deep_stack() {
    let mut text = "#version 450\n#extension GL_EXT_buffer_reference : require\n\
        layout(buffer_reference) buffer B0 { int last; };"
        .to_owned();
    for link in 1..=3000 {
        text += &format!("layout(buffer_reference) buffer B{link} {{ B{} next; }};", link - 1);
    }
    let words = compile(&(text + "void main() { B3000 first; }"), "", &full());
    assert_eq!(Module::read(&words).all(info::COMPOSITE).count(), 3001);
}

#[test]
fn wgpu_gets_only_the_source_and_its_lines() {
    let text = "#version 450\nlayout(binding = 0) buffer B { int x; };\nvoid main() { x = 1; }";
    let wgpu = full().target(Target::Wgpu);
    assert_eq!(compile(text, "", &wgpu), compile(text, "", &wgpu.clone().debug(true)));
}

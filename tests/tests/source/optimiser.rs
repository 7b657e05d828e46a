//! What the optimiser makes of small shaders. Each file of `fixtures/optimiser` is about one pass,
//! and each case there is a title, some GLSL and the listing of its functions.
//! `UPDATE_EXPECTED=1` rewrites the listings.

use std::collections::HashMap;
use std::{env, fs};

use shader_build::{DebugInfo, Options, Target, disassemble};
use shader_tests::compilers::compile_with;
use shader_tests::fixture;
use shader_tests::long::{each, shader};
use shader_tests::tools::assert_valid;

/// What every case can use.
const PRELUDE: &str = "#version 460
#extension GL_EXT_control_flow_attributes : enable
layout(binding = 0) uniform In { float x, y; int i, j; vec4 v; };
layout(binding = 1) buffer Out { float f; int n; vec4 w; float a[]; };
";

/// The title may start with `frag:` for another stage, or with `wgpu:` or `lines:` for a setting.
fn optimised(title: &str, glsl: &str) -> Vec<u32> {
    let name = if title.starts_with("frag:") { "case.frag" } else { "case.comp" };
    let target = if title.starts_with("wgpu:") { Target::Wgpu } else { Target::Vulkan1_3 };
    let options = Options::new().target(target).optimize(true).debug(title.starts_with("lines:"));
    compile_with(name, &format!("{PRELUDE}{glsl}"), &options)
        .unwrap_or_else(|error| panic!("{title}: {error}"))
}

/// The functions without their types. Constants stand as their values, pointers as GLSL would spell
/// them, decorations beside their results, and other ids are numbered from 1.
fn listing(words: &[u32]) -> String {
    let text = disassemble(words).unwrap();
    let mut names: HashMap<&str, String> = HashMap::new();
    let mut members = HashMap::new();
    let mut types = HashMap::new();
    let mut decorations: HashMap<&str, String> = HashMap::new();
    let mut listing = String::new();
    let mut count = 0;
    for line in text.lines() {
        let (result, line) = line.split_once(" = ").unwrap_or(("", line));
        let result = result.trim();
        let words = Vec::from_iter(line.split_whitespace().map(|word| word.trim_matches('"')));
        let spell = |word: &str| match word.starts_with('%') {
            true => names.get(word).cloned().unwrap_or_else(|| format!("{word}?")),
            false => word.to_owned(),
        };
        let name = match words[..] {
            ["OpName", id, name] if !name.is_empty() => {
                names.insert(id, name.to_owned());
                continue;
            }
            ["OpMemberName", id, index, name] => {
                members.insert((id, index.to_owned()), name);
                continue;
            }
            ["OpDecorate", id, decoration] => {
                *decorations.entry(id).or_default() += &format!(" [{decoration}]");
                continue;
            }
            ["OpTypePointer", _, ty] | ["OpVariable", ty, ..] if listing.is_empty() => {
                types.insert(result, *types.get(ty).unwrap_or(&ty));
                continue;
            }
            ["OpConstant", _, value] => value.to_owned(),
            ["OpConstantTrue", _] => "true".to_owned(),
            ["OpConstantFalse", _] => "false".to_owned(),
            ["OpUndef", _] => "undefined".to_owned(),
            ["OpConstantComposite", _, ref parts @ ..] => {
                format!("({})", Vec::from_iter(parts.iter().map(|it| spell(it))).join(" "))
            }
            ["OpAccessChain", _, base, ref indices @ ..] if !decorations.contains_key(result) => {
                let member = types.get(base).and_then(|ty| members.get(&(*ty, spell(indices[0]))));
                let start = member.map_or_else(|| spell(base), |it| it.to_string());
                let rest = indices[member.is_some() as usize..].iter();
                rest.fold(start, |whole, index| format!("{whole}[{}]", spell(index)))
            }
            ["OpFunction", ..] => {
                listing += &format!("{}()\n", spell(result));
                continue;
            }
            [op, ref operands @ ..] if !listing.is_empty() && op != "OpFunctionEnd" => {
                let skipped = match op {
                    "OpExtInst" => 2,
                    "OpLabel" => 0,
                    "OpLine" => 1,
                    _ => !result.is_empty() as usize,
                };
                let shown = operands[skipped..].iter().filter(|&&it| it != "None");
                let rest: String = shown.map(|it| format!(" {}", spell(it))).collect();
                let marks = decorations.get(result).map_or("", String::as_str);
                listing += &match (op, result) {
                    ("OpLabel", _) => format!("{}:\n", spell(result)),
                    (_, "") => format!("    {}{rest}\n", &op[2..]),
                    _ => format!("    {} = {}{rest}{marks}\n", spell(result), &op[2..]),
                };
                continue;
            }
            _ => continue,
        };
        names.insert(result, name);
    }
    let mut numbers = HashMap::new();
    let mut pieces = listing.split('%');
    let start = pieces.next().unwrap().to_owned();
    pieces.fold(start, |done, piece| {
        let (id, rest) = piece.split_once('?').unwrap();
        let number = numbers.entry(id).or_insert_with(|| {
            count += 1;
            count
        });
        format!("{done}%{number}{rest}")
    })
}

/// Each case of a file, as its title and its GLSL.
fn cases(file: &str) -> impl Iterator<Item = (&str, &str)> {
    file.split("=== ").skip(1).map(|case| {
        let (title, rest) = case.split_once('\n').unwrap();
        (title, rest.split("---\n").next().unwrap())
    })
}

fn files() -> impl Iterator<Item = (std::path::PathBuf, String)> {
    let paths = fs::read_dir(fixture("optimiser")).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace("\r\n", "\n")))
}

#[test]
fn each_case_gives_its_listing() {
    for (path, expected) in files() {
        let found = Vec::from_iter(cases(&expected).map(|(title, glsl)| {
            format!("=== {title}\n{glsl}---\n{}", listing(&optimised(title, glsl)))
        }));
        if env::var_os("UPDATE_EXPECTED").is_some() {
            fs::write(path, found.join("\n")).unwrap();
            continue;
        }
        assert!(!found.is_empty(), "{path:?} has no case");
        for case in found {
            assert!(expected.contains(&case), "{path:?} does not have:\n{case}");
        }
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn each_case_is_valid() {
    for (_, file) in files() {
        cases(&file).for_each(|(title, glsl)| assert_valid(title, &optimised(title, glsl)));
    }
}

#[test]
fn only_declarations_that_nothing_can_see_go() {
    let glsl = "layout(constant_id = 7) const int IDLE = 3;
        const int DERIVED = IDLE * 2;
        float table[2] = float[](1.5, 2.5);
        void main() { double wide = x; float dead = table[i] + a[DERIVED]; }";
    let text = disassemble(&optimised("", glsl)).unwrap();
    for kept in ["SpecId 7", "Binding 0", "Binding 1"] {
        assert!(text.contains(kept), "{kept} is gone from\n{text}");
    }
    for gone in ["Float64", "OpTypeFloat 64", "table", "1.5", "OpSpecConstantOp", "wide"] {
        assert!(!text.contains(gone), "{gone} is still in\n{text}");
    }
}

#[test]
fn full_debug_information_keeps_the_code_as_it_was_written() {
    let source = format!("{PRELUDE}void main() {{ float t = x; f = t; }}");
    let [plain, optimised] = [false, true].map(|optimize| {
        let options = Options::new().debug_info(DebugInfo::Full).optimize(optimize);
        compile_with("case.comp", &source, &options).unwrap()
    });
    assert_eq!(optimised, plain);
}

/// Without budgets, each of these would be many times as large.
#[test]
fn phis_inlining_and_unrolling_add_little() {
    let cases = each(300, |k| format!("case {k}: v{k} = x; break;"));
    let phis = each(300, |k| format!("float v{k} = 0.0;"))
        + &format!("switch (i) {{ {cases} }}")
        + &each(300, |k| format!("x += v{k};"));
    let doubling = each(40, |k| format!("float f{}(float a) {{ return f{k}(f{k}(a)); }}", k + 1));
    let doubling = format!("float f0(float a) {{ return a * x; }} {doubling}");
    let unrolling = "[[unroll]] for (int k = 0; k < 30; k++) ".repeat(4) + "x += 1.0;";
    for (source, most) in [
        (shader("", &phis), 20_000),
        (shader(&doubling, "x = f40(x);"), 2_000),
        (shader("#extension GL_EXT_control_flow_attributes : require", &unrolling), 100_000),
    ] {
        let words = compile_with("long.comp", &source, &Options::new().optimize(true)).unwrap();
        assert!(words.len() <= most, "{} words for\n{source}", words.len());
    }
}

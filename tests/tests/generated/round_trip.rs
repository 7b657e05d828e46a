//! Random blocks go from generated Rust types to the GPU and back, through our modules and through
//! glslc's.

use std::fmt::Write;
use std::fs;

use shader_tests::random_blocks::{Case, Filling, SCALARS, Storage};
use shader_tests::scratch::Scratch;
use shader_tests::tools;
use shader_tests::vulkan::{Buffer, Dispatch, Vulkan};

const SEED: u64 = 0x5eed;
/// For each of the three layouts.
const COUNTS: [(Storage, usize); 3] =
    [(Storage::Buffer, 100), (Storage::Uniform, 10), (Storage::PushConstant, 10)];

/// `fill` saves each case's module and bytes, and `check` reads back what the GPU left in them.
const PRELUDE: &str = r#"#![allow(unused)]
use shader_macros::{F16, RuntimeArray, Shader, bytemuck, include_shader};
use std::{fs, mem::offset_of};

include_shader!(mod shaders = ".");

fn save(case: usize, shader: Shader, bytes: &[u8]) {
    let start = shader.push_constants.map_or(0, |range| range.offset as usize);
    assert!(shader.push_constants.is_none_or(|range| range.size as usize == bytes.len()));
    fs::write(format!("{case}.spv"), shader.bytes()).unwrap();
    fs::write(format!("{case}.in"), [&vec![0; start], bytes].concat()).unwrap();
}

fn results(case: usize) -> [Vec<u8>; 2] {
    ["ours", "glslc"].map(|compiler| fs::read(format!("{case}.{compiler}")).unwrap())
}
"#;

#[test]
#[ignore = "needs glslc, a Vulkan driver and the validation layer"]
fn every_scalar_of_360_random_blocks_survives() {
    let mut rng = fastrand::Rng::with_seed(SEED);
    let mut cases = Vec::new();
    for (packing, (storage, count)) in ["std140", "std430", "scalar"]
        .into_iter()
        .flat_map(|packing| COUNTS.map(|row| (packing, row)))
    {
        cases.extend((0..count).map(|_| Case::random(&mut rng, &SCALARS, storage, packing)));
    }
    let names: Vec<String> = (0..cases.len()).map(|number| format!("b{number}.comp")).collect();
    let sources: Vec<(&str, &str)> =
        names.iter().zip(&cases).map(|(name, case)| (&**name, &*case.source)).collect();
    let references = tools::glslc_many(&sources, &["--target-env=vulkan1.2"]).unwrap();

    let scratch = Scratch::new("round-trip");
    for (name, source) in sources {
        scratch.write(&format!("shaders/{name}"), source);
    }
    scratch.append("Cargo.toml", "[package.metadata.shaders]\ntarget = \"vulkan1.2\"\n");
    scratch.write("src/main.rs", program(&cases, &references));
    scratch.cargo(&["run", "--", "fill"]).success();
    let vulkan = Vulkan::open();
    for (number, (case, reference)) in cases.iter().zip(&references).enumerate() {
        let read = |ending| fs::read(scratch.path(&format!("{number}.{ending}"))).unwrap();
        for (compiler, words) in [("ours", &tools::words_of(&read("spv"))), ("glslc", reference)] {
            scratch.write(
                &format!("{number}.{compiler}"),
                run(&vulkan, case, compiler, words, &read("in")),
            );
        }
    }
    assert_eq!(scratch.cargo(&["run", "--", "check"]).success().stdout, "checked 300\n");
}

/// Checks what the shader read, and gives the bytes of a buffer block as it left them.
fn run(vulkan: &Vulkan, case: &Case, compiler: &str, words: &[u32], bytes: &[u8]) -> Vec<u8> {
    let expected: Vec<u32> = case.before.scalars.iter().map(|scalar| scalar.2).collect();
    let mut buffers = vec![Buffer::storage(1, &vec![0xff; 4 * expected.len()])];
    let mut dispatch = Dispatch::of(words);
    match case.storage {
        Storage::Buffer => buffers.push(Buffer::storage(0, bytes)),
        Storage::Uniform => buffers.push(Buffer::uniform(0, bytes)),
        Storage::PushConstant => dispatch.push_constants = bytes,
    }
    let results = vulkan.compute_each(dispatch, &[buffers]);
    let mut buffers =
        results.unwrap_or_else(|error| panic!("{compiler}: {error}\n{}", case.source)).remove(0);
    assert_eq!(buffers[0].values::<u32>(), expected, "{compiler}:\n{}", case.source);
    buffers.pop().unwrap().bytes
}

fn program(cases: &[Case], references: &[Vec<u32>]) -> String {
    let mut out = PRELUDE.to_owned();
    let mut fills = String::new();
    let mut checks = String::new();
    for (number, (case, reference)) in cases.iter().zip(references).enumerate() {
        let import = format!("use shaders::b{number}_comp as m;");
        let offsets = offset_assertions(reference);
        let bytes = bytes_of(&case.before);
        writeln!(
            out,
            "fn fill{number}() {{ {import}\n{offsets}save({number}, m::SHADER, {bytes}); }}"
        )
        .unwrap();
        write!(fills, "fill{number}, ").unwrap();
        if case.storage == Storage::Buffer {
            let check = comparison(&case.after);
            writeln!(
                out,
                "fn check{number}() {{ {import} for bytes in results({number}) {{ {check} }} }}"
            )
            .unwrap();
            write!(checks, "check{number}, ").unwrap();
        }
    }
    let main = format!(
        "let fills = std::env::args().any(|word| word == \"fill\");
        let steps: &[fn()] = if fills {{ &[{fills}] }} else {{ &[{checks}] }};
        steps.iter().for_each(|step| step());
        println!(\"checked {{}}\", steps.len());"
    );
    format!("{out}fn main() {{\n{main}\n}}\n")
}

fn bytes_of(Filling { header, tail, .. }: &Filling) -> String {
    match tail {
        Some(tail) => format!("&{header}.to_bytes::<Vec<u8>>(&{tail})"),
        None => format!("bytemuck::bytes_of(&{header})"),
    }
}

fn comparison(Filling { header, tail, .. }: &Filling) -> String {
    match tail {
        Some(tail) => {
            format!(
                "let (header, tail) = m::Block::read(&bytes); \
                 assert!(header == {header} && tail.eq({tail}));"
            )
        }
        None => format!("assert!(bytemuck::pod_read_unaligned::<m::Block>(&bytes) == {header});"),
    }
}

/// Rust that compares each field's offset with the one in glslc's module. A first field also holds
/// the gap before it.
fn offset_assertions(reference: &[u32]) -> String {
    let text = tools::disassemble(reference);
    let mut out = String::new();
    for line in text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
        let [
            "OpMemberDecorate",
            id,
            member @ ("1" | "2" | "3" | "4" | "5" | "6"),
            "Offset",
            offset,
        ] = line[..]
        else {
            continue;
        };
        let name = id.trim_start_matches('%');
        let ours = match name {
            "Block" if text.contains(&format!("OpMemberName %Block {member} \"tail\"")) => {
                "m::Block::OFFSET".to_owned()
            }
            "Block" => format!(
                "offset_of!(m::Block, m{member}) \
                 + m::SHADER.push_constants.map_or(0, |range| range.offset as usize)"
            ),
            _ => format!("offset_of!(m::{name}, m{member})"),
        };
        writeln!(out, "assert!({ours} == {offset});").unwrap();
    }
    out
}

//! Whatever edit is taken, the module has the layouts and numbers that the Rust was generated from.
//!
//! The judge knows nothing of reflection: it reads both from the modules' decorations.

use std::collections::BTreeMap;

use fastrand::Rng;
use shader_tests::tools::assert_valid;

use crate::facts::{Facts, facts};
use crate::{Guest, project};

const SEEDS: u64 = 400;

/// Each line is a declaration or a statement that stands alone.
const VERT: &str = "#version 450
struct Bone { mat3 turn ; vec3 shift ; float scale ; } ;
uniform Camera { mat4 view ; vec3 eye ; float near ; vec2 jitter [ 2 ] ; } ;
readonly buffer Bones { uint count ; uint first ; Bone bones [ ] ; } ;
layout ( push_constant ) uniform Push { vec2 pan ; float zoom ; int frame ; } ;
in vec3 position ;
in vec2 coordinate ;
in float weight ;
out vec2 uv ;
out float fog ;
out vec4 shade ;
void main ( ) {
gl_Position = view [ 1 ] * zoom + position . x ;
uv = coordinate * 2 ;
fog = bones [ 1 ] . scale * weight ;
shade = vec4 ( near * 3 ) ;
}";

const FRAG: &str = "#version 450
uniform sampler2D albedo ;
uniform Material { vec4 tint ; float gloss ; int mode ; vec2 tiling ; } ;
uniform sampler2D detail [ 2 ] ;
layout ( set = 1 , binding = 2 ) uniform sampler2D ramp ;
layout ( constant_id = 1 ) const int steps = 2 ;
in vec4 shade ;
in float fog ;
in vec2 uv ;
out vec4 color ;
out vec4 glow ;
void main ( ) {
color = texture ( albedo , uv ) * tint ;
color += texture ( detail [ 1 ] , uv ) * fog ;
glow = shade * steps * 3 ;
}";

const KINDS: &[&[&str]] = &[
    &["float", "int", "uint", "vec2", "vec3", "vec4", "mat3", "mat4", "layout(row_major) mat4"],
    &["uniform", "readonly buffer", "layout(set = 2) uniform", "layout(binding = 1) uniform"],
    &["in", "layout(location = 1) in", "flat in"],
    &["out", "layout(location = 0) out", "layout(location = 5) out"],
    &["sampler2D", "sampler3D", "usampler2D"],
    &["1", "2", "3", "0"],
];
const NEW_LINES: [&str; 5] = [
    "uniform sampler2D added ;",
    "out vec3 extra ;",
    "in vec3 extra ;",
    "const float unrelated = 1 ;",
    "layout ( constant_id = 2 ) const int more = 1 ;",
];

fn mutate(random: &mut Rng, source: &str) -> String {
    let mut lines = Vec::from_iter(source.lines().map(|line| Vec::from_iter(line.split(' '))));
    let line = random.usize(1..lines.len() - 1);
    let word = random.usize(..lines[line].len());
    match random.u8(..10) {
        0 => drop(lines.remove(line)),
        1..=3 => lines.swap(line, line + 1),
        4 => lines.insert(line, vec![random.choice(NEW_LINES).unwrap()]),
        5 => {
            // Two neighbouring members change places.
            let ends = Vec::from_iter((0..lines[line].len()).filter(|&at| lines[line][at] == ";"));
            if let Some(&end) = random.choice(ends.iter().skip(1).rev().skip(1).collect::<Vec<_>>())
            {
                lines[line][end - 5..=end].rotate_left(3);
            }
        }
        _ => {
            let kind = |word: &str| KINDS.iter().find(|kind| kind.contains(&word));
            let mut from_word = (word..lines[line].len()).chain(0..word);
            if let Some((at, kind)) = from_word.find_map(|at| Some((at, kind(lines[line][at])?))) {
                lines[line][at] = random.choice(kind.iter()).unwrap();
            }
        }
    }
    Vec::from_iter(lines.iter().map(|line| line.join(" "))).join("\n")
}

/// A varying between the stages is all that may be new.
fn assert_fits(built: &[Facts], new: &[Vec<u32>], context: &str) {
    for (built, module) in built.iter().zip(new) {
        assert_valid(context, module);
        for (name, fact) in facts(module) {
            match built.get(&name) {
                Some(known) => assert_eq!(*known, fact, "{name} in\n{context}"),
                None => assert!(name.ends_with("put extra"), "{name} is new in\n{context}"),
            }
        }
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn every_edit_that_is_taken_keeps_the_layouts_and_numbers() {
    let project = project("reload-random");
    project.write("shaders/a.vert", VERT).write("shaders/a.frag", FRAG);
    let subjects = [
        ("a", "all::a::PROGRAM"),
        ("vert", "all::a_vert::SHADER"),
        ("frag", "all::a_frag::SHADER"),
    ];
    let mut guest = Guest::start(&project, "reload-random", &subjects, "");
    let facts_of = |modules: Vec<Vec<u32>>| Vec::from_iter(modules.iter().map(|it| facts(it)));
    let built = BTreeMap::from(subjects.map(|(name, _)| (name, facts_of(guest.modules(name)))));
    assert_eq!(built["a"].iter().map(BTreeMap::len).sum::<usize>(), 19);

    let mut taken = 0;
    let mut misfits = 0;
    for seed in 0..SEEDS {
        let mut random = Rng::with_seed(seed);
        let mut sources = [VERT, FRAG].map(str::to_owned);
        for _ in 0..random.usize(1..=2) {
            let source = &mut sources[random.usize(..2)];
            *source = mutate(&mut random, source);
        }
        project.write("shaders/a.vert", &sources[0]).write("shaders/a.frag", &sources[1]);
        for (name, _) in subjects {
            match guest.ask(&format!("reload {name}")) {
                answer if answer == "changed" => {
                    taken += 1;
                    let context = format!("seed {seed}, {name}:\n{}", sources.join("\n\n"));
                    assert_fits(&built[name], &guest.modules(name), &context);
                }
                answer => {
                    assert!(!answer.contains("internal compiler error"), "seed {seed}: {answer}");
                    misfits += usize::from(answer.contains("rebuild"));
                }
            }
        }
    }
    assert!(taken > 100 && misfits > 100, "{taken} edits were taken, and {misfits} did not fit");
}

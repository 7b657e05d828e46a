//! The items of a program's module, beside the modules of its stages.

use rustc_hash::{FxHashMap, FxHashSet};

use super::module::Module;
use super::names::{self, Case};
use super::shared::{Definitions, Export};
use super::text::{block, put};
use super::{pipeline, variants};
use crate::interface::link::{Program, Shader};
use crate::{Diagnostic, Stage};

/// Each shader of the program in pipeline order, with the name of its module: `vert`, or the file's name where the
/// program has several shaders of one stage.
pub(super) fn stages(program: &Program, shaders: &[Shader]) -> Vec<(usize, String)> {
    let pipeline = program.pipeline(shaders);
    let mut counts: FxHashMap<Stage, usize> = FxHashMap::default();
    for &shader in &pipeline {
        *counts.entry(shaders[shader].stage()).or_default() += 1;
    }
    let wish = |shader: &Shader| match shader.stage() {
        stage if counts[&stage] == 1 => stage.ending().to_owned(),
        _ => names::file_name(&shader.path).to_owned(),
    };
    let wishes: Vec<String> = pipeline.iter().map(|&shader| wish(&shaders[shader])).collect();
    // A module with the name of a primitive type would hide the type.
    pipeline
        .iter()
        .copied()
        .zip(names::distinct(&wishes, Case::Snake, &["sm", "types", "bool", "usize"]))
        .collect()
}

/// `stages` has each shader with its module's name and contents, in pipeline order.
pub(super) fn items(
    name: &str,
    stages: &[(&Shader, &str, &Module)],
    definitions: &mut Definitions,
) -> String {
    let chooser = variants::of_program(
        &stages.iter().map(|stage| (stage.0, stage.1)).collect::<Vec<_>>(),
        definitions,
    );
    let shaders = match chooser {
        Some(_) => "Variant::DEFAULT.shaders()".to_owned(),
        None => format!(
            "[{}]",
            stages
                .iter()
                .map(|stage| format!("self::{}::SHADER", stage.1))
                .collect::<Vec<_>>()
                .join(", ")
        ),
    };
    let mut parts = Vec::new();
    if let Some(layout) =
        pipeline::layout(&stages.iter().map(|stage| stage.0).collect::<Vec<_>>(), definitions)
    {
        parts.push(format!(
            "/// The shaders and their pipeline layout.\n\
             pub const PROGRAM: sm::Program = sm::Program::new({name:?}, &{shaders}, SETS, PUSH_CONSTANT_RANGES);\n"
        ));
        parts.push(layout);
    }
    let reserved = chooser.as_ref().map_or(&[][..], |chooser| &chooser.type_names);
    parts.push(unambiguous_types(stages, reserved).into_iter().map(Export::reexport).collect());
    parts.extend(chooser.map(|chooser| chooser.source));
    parts.join("\n")
}

/// A name that means different types in two stages stays in their modules.
fn unambiguous_types<'a>(
    stages: &[(&Shader, &str, &'a Module)],
    reserved: &[String],
) -> Vec<&'a Export> {
    let mut seen = FxHashSet::default();
    let mut types: Vec<&Export> = Vec::new();
    let mut meanings: FxHashMap<&str, usize> = FxHashMap::default();
    for export in stages.iter().flat_map(|stage| &stage.2.types) {
        if seen.insert(export) {
            *meanings.entry(&export.name).or_default() += 1;
            types.push(export);
        }
    }
    types.retain(|export| meanings[export.name.as_str()] == 1 && !reserved.contains(&export.name));
    types
}

/// The text of the error for including a program whose stages disagree.
pub(super) fn failure(program: &Program, mismatches: &[Diagnostic]) -> String {
    let mut out = format!("the stages of the program {:?} disagree\n", program.name);
    mismatches.iter().for_each(|mismatch| put!(out, "\n{mismatch}"));
    if !program.listed {
        put!(
            out,
            "\nhelp: if the files share their stem by chance, list those that belong together under `programs`"
        );
    }
    out
}

/// What a folder's module has for such a program if its files may share their stem by chance: only a use of it fails.
/// The module is deprecated with the error's text, so that rustc then shows the reason.
pub(super) fn stand_in(stages: &[(&str, &str)]) -> String {
    let constants = |names: &[&str]| {
        let constant = |name| {
            format!("/// Missing.\npub const {name}: sm::StagesDisagree = sm::StagesDisagree;\n")
        };
        names.iter().map(constant).collect::<String>()
    };
    let mut out = constants(&["PROGRAM", "BINDINGS", "SETS", "PUSH_CONSTANT_RANGES"]);
    for (module, _) in stages {
        let body = format!(
            "use super::sm;\n{}",
            constants(&["SHADER", "WORDS", "BINDINGS", "INPUTS", "OUTPUTS"])
        );
        out += &block(&format!("/// Missing.\npub mod {module}"), &body);
    }
    out
}

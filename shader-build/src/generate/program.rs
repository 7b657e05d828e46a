//! The module of a program: its stages' modules, and the items beside them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{self, Case};
use super::shader::ShaderTypes;
use super::shared::{self, Definitions, Export};
use super::summary::{Kind, ListedStage, Listing};
use super::text::{block, file_stem, put, quoted};
use super::{File, Generated, Style, pipeline, variants};
use crate::interface::link::{LinkedProgram, Program, Shader};
use crate::language::Stage;

/// One shader of a program.
struct ProgramStage<'a> {
    shader: &'a Shader,
    /// The name of its module.
    module: String,
    types: &'a ShaderTypes,
}

/// Adds the files and the listing of a program. `types` has an entry for each of `shaders`.
pub(super) fn generate(
    linked: &LinkedProgram,
    shaders: &[Shader],
    types: &[ShaderTypes],
    style: &Style<'_>,
    out: &mut Generated,
) {
    let Program { name, listed, .. } = &linked.program;
    let stem = file_stem('p', name);
    let stages = stages(&linked.program, shaders, types);
    let mut definitions = Definitions::new();
    let mut failure = failure(linked);
    // The entry points of a SPIR-V file need not be meant for one pipeline.
    let obstacle = match linked.program.is_collection(shaders) {
        true => Some(format!("{name:?} has the entry points of several pipelines")),
        false => failure.take_if(|_| linked.program.is_one_module(shaders)),
    };
    let mut items = match obstacle {
        Some(obstacle) => items_without_layout(&stages, &obstacle),
        None => items(name, &stages, style, &mut definitions),
    };
    if let Some(failure) = &failure {
        // From a file, because rustc would print a literal a second time, as the error's place.
        put!(items, "\ncompile_error!(include_str!(\"{stem}.txt\"));");
        out.files.push(File::text(format!("{stem}.txt"), failure.clone()));
    }
    out.files.push(File::text(format!("{stem}.items.rs"), items));
    let modules: String = stages.iter().map(stage_module).collect();
    let mut with_stages = definitions.clone();
    shared::merge(&mut with_stages, stages.iter().flat_map(|it| it.types.definitions.clone()));
    out.files.push(File::top(&stem, &modules, &with_stages));

    let listed_stage = |stage: ProgramStage<'_>| ListedStage {
        module: stage.module,
        path: stage.shader.path.clone(),
    };
    let listing = Listing {
        name: name.clone(),
        stem,
        kind: failure.filter(|_| !listed).map_or(Kind::Program, Kind::Unrelated),
        stages: stages.into_iter().map(listed_stage).collect(),
        variants: Vec::new(),
    };
    out.summary.add(listing, definitions, Vec::new());
}

/// The program's shaders in pipeline order. A module is named after its stage, as `vert` is, or
/// after its file where the program has several shaders of that stage. In the program of one SPIR-V
/// file, it is named after its entry point.
fn stages<'a>(
    program: &Program,
    shaders: &'a [Shader],
    types: &'a [ShaderTypes],
) -> Vec<ProgramStage<'a>> {
    let pipeline = program.pipeline(shaders);
    let mut counts: FxHashMap<Stage, usize> = FxHashMap::default();
    for &index in &pipeline {
        *counts.entry(shaders[index].stage()).or_default() += 1;
    }
    let is_one_module = program.is_one_module(shaders);
    let wish = |shader: &'a Shader| match (counts[&shader.stage()], shader.entry_label()) {
        (count, Some(label)) if is_one_module || count > 1 => label,
        (1, _) => shader.stage().ending(),
        _ => names::file_name(&shader.path),
    };
    let wishes: Vec<&str> = pipeline.iter().map(|&index| wish(&shaders[index])).collect();
    // A module with the name of a primitive type would hide the type. A stage called `types`
    // is `types_2` since the first release.
    let modules = names::distinct(&wishes, Case::Snake, &["sm", "types", "bool", "usize"]);
    let stage = |(index, module): (usize, String)| ProgramStage {
        shader: &shaders[index],
        module,
        types: &types[index],
    };
    pipeline.into_iter().zip(modules).map(stage).collect()
}

fn stage_module(ProgramStage { shader, module, .. }: &ProgramStage<'_>) -> String {
    let stem = file_stem('s', &shader.path);
    let body = format!("{}include!(\"{stem}.items.rs\");", shared::import(1));
    block(&format!("/// The shader {}.\npub mod {module}", quoted(&shader.path)), &body) + "\n"
}

fn items(
    name: &str,
    stages: &[ProgramStage<'_>],
    style: &Style<'_>,
    definitions: &mut Definitions,
) -> String {
    let shaders: Vec<&Shader> = stages.iter().map(|stage| stage.shader).collect();
    let modules: Vec<&str> = stages.iter().map(|stage| stage.module.as_str()).collect();
    let chooser = variants::of_program(&shaders, &modules, &style.derives, definitions);
    let mut parts = Vec::new();
    if let Some(layout) = pipeline::layout(&shaders, definitions) {
        let list = if chooser.is_some() {
            "Variant::DEFAULT.shaders()".to_owned()
        } else {
            let paths: Vec<_> = modules.iter().map(|it| format!("self::{it}::SHADER")).collect();
            format!("[{}]", paths.join(", "))
        };
        parts.push(format!(
            "/// The shaders and their pipeline layout.\n\
             pub const PROGRAM: sm::Program = \
             sm::Program::new({name:?}, &{list}, SETS, PUSH_CONSTANT_RANGES);\n"
        ));
        parts.push(layout);
    }
    let reserved = chooser.as_ref().map_or(&[][..], |chooser| &chooser.type_names);
    parts.push(unambiguous_types(stages, reserved).into_iter().map(Export::reexport).collect());
    parts.extend(chooser.map(|chooser| chooser.source));
    parts.join("\n")
}

/// The types, and a `PROGRAM` whose use fails and shows why.
fn items_without_layout(stages: &[ProgramStage<'_>], reason: &str) -> String {
    let reason = format!("{reason}\nhelp: list those that belong together under `programs`");
    let mut out: String =
        unambiguous_types(stages, &[]).into_iter().map(Export::reexport).collect();
    put!(out, "\n/// Missing.\n#[deprecated = {reason:?}]");
    out + "pub const PROGRAM: sm::StagesDisagree = sm::StagesDisagree;\n"
}

/// A name that means different types in two stages stays in their modules.
fn unambiguous_types<'a>(stages: &[ProgramStage<'a>], reserved: &[String]) -> Vec<&'a Export> {
    let mut seen = FxHashSet::default();
    let mut types: Vec<&Export> = Vec::new();
    let mut namesakes: FxHashMap<&str, usize> = FxHashMap::default();
    for export in stages.iter().flat_map(|stage| &stage.types.exports) {
        if seen.insert(export) {
            *namesakes.entry(&export.name).or_default() += 1;
            types.push(export);
        }
    }
    types.retain(|export| namesakes[export.name.as_str()] == 1 && !reserved.contains(&export.name));
    types
}

/// The text of the error for including a program, if its stages disagree.
fn failure(LinkedProgram { program, mismatches }: &LinkedProgram) -> Option<String> {
    if mismatches.is_empty() {
        return None;
    }
    let mut out = format!("the stages of the program {:?} disagree\n", program.name);
    for mismatch in mismatches {
        put!(out, "\n{mismatch}");
    }
    if !program.listed {
        out.push_str(
            "\nhelp: if the files share their stem by chance, list those that belong together \
             under `programs`\n",
        );
    }
    Some(out)
}

/// What a folder's module has in place of a program whose files disagree, but may share their stem
/// by chance. It has the usual names with a useless type, so only a use of it fails.
pub(super) fn stand_in(stages: &[ListedStage]) -> String {
    let constants = |names: &[&str]| {
        let constant = |name| {
            format!("/// Missing.\npub const {name}: sm::StagesDisagree = sm::StagesDisagree;\n")
        };
        names.iter().map(constant).collect::<String>()
    };
    let mut out = constants(&["PROGRAM", "BINDINGS", "SETS", "PUSH_CONSTANT_RANGES"]);
    let of_stage = constants(&["SHADER", "WORDS", "BINDINGS", "INPUTS", "OUTPUTS"]);
    for ListedStage { module, .. } in stages {
        let head = format!("/// Missing.\npub mod {module}");
        out += &block(&head, &format!("use super::sm;\n{of_stage}"));
    }
    out
}

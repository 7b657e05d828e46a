//! The work of `inline_shader!`: from strings in a Rust file to the files that a build would give.
//!
//! Each string is compiled as a file beside the Rust file, `src/main.rs#fs.frag`, so that its
//! includes are looked for there. Diagnostics are then moved to their places in the Rust file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::discovery::Found;
use super::hints::Hints;
use super::jobs::Jobs;
use super::manifest::{Manifest, entries};
use super::modules::Compiler;
use super::plan::{INLINE, Plan};
use super::project::{self, Project};
use super::settings::{Configuration, Glob, Setting, Settings};
use super::sources::guarded;
use super::{libraries, paths, recipe};
use crate::language::Stages;
use crate::source::Order;
use crate::source::diagnostic::{Lines, Place};
use crate::{Diagnostic, Error, Stage, generate};

/// One call of the macro.
pub struct InlineModule {
    /// The module's name.
    pub name: String,
    /// The package's folder.
    pub package: PathBuf,
    /// How it is being built.
    pub configuration: Configuration,
    /// The Rust file, if the compiler tells.
    pub file: Option<PathBuf>,
    /// At least one.
    pub shaders: Vec<InlineShader>,
}

/// One string of GLSL.
pub struct InlineShader {
    /// The word before it.
    pub stage: String,
    /// Its value.
    pub text: String,
    /// Its spelling in the Rust file, with quotes and escapes.
    pub literal: String,
    /// Where that starts: the line and the column, from 1.
    pub start: (usize, usize),
    /// The offsets in `text` and in `literal` at which each run without escapes starts.
    pub runs: Vec<(usize, usize)>,
}

/// What the macro expands to.
#[derive(Default)]
pub struct Expansion {
    /// The name of the file that is the module's body, unless a shader has an error.
    pub body: Option<String>,
    /// That file and those that it includes, by name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// Each with the index of the shader to show it at.
    pub diagnostics: Vec<(usize, Diagnostic)>,
    /// The files on disk that it depends on.
    pub inputs: Vec<PathBuf>,
}

/// The names that `cfg(feature = "...")` can hold for in the package in `folder`.
pub fn possible_features(folder: &Path) -> Vec<String> {
    // The expansion reports a manifest that cannot be read.
    let Ok(manifest) = Manifest::read(folder) else { return Vec::new() };
    let declared = entries(manifest.get(&["features"])).into_iter().map(|it| &**it.0.get_ref());
    let dependencies = libraries::dependencies(&manifest).into_iter();
    let optional = dependencies.filter(|it| it.1.get_ref().get("optional").is_some());
    declared.chain(optional.map(|it| it.0)).map(str::to_owned).collect()
}

impl InlineModule {
    /// Compiles the shaders, links them and generates their Rust.
    pub fn expand(&self) -> Expansion {
        let mut out = Expansion::default();
        if let Err(error) = self.expand_into(&mut out) {
            out.diagnostics.extend(error.diagnostics().iter().map(|it| (0, it.clone())));
        }
        out
    }

    fn expand_into(&self, out: &mut Expansion) -> Result<(), Error> {
        let Some(stages) = self.stages(out) else { return Ok(()) };
        let Project { package, mut settings, mut files, root, manifests } =
            Project::open(&self.package, &self.configuration)?;
        out.inputs = manifests;
        files.include_dirs.push(root.clone());
        let absolute = self.file.as_ref().and_then(|file| std::path::absolute(file).ok());
        let rust_file = match absolute {
            Some(file) => files.name(&paths::normalize(&paths::plain(&file))),
            None => files.join(&root, INLINE),
        };

        let mut found = Vec::new();
        for (shader, stage) in self.shaders.iter().zip(stages) {
            let file_name = format!("{}.{}", self.name, stage.ending());
            let path = format!("{INLINE}/{file_name}");
            let name = format!("{rust_file}#{file_name}");
            files.supplied.insert(name.clone(), shader.text.clone());
            found.push(Found { file: path.clone(), path, name, stage: Some(stage), foreign: None });
        }
        let names = Vec::from_iter(found.iter().map(|it| it.name.clone()));
        let module = match &found[..] {
            [only] => only.path.clone(),
            _ => format!("{INLINE}/{}", self.name),
        };
        found.order_by(|a, b| a.path.cmp(&b.path));
        keep_what_concerns(&found, &mut settings);
        let plan = Plan::of(found, &settings, &files, &root)?;

        let hints = Hints::new(&files, &root, &package.manifest.folder);
        let compiler = Compiler { plan: &plan, files: &files, hints: &hints };
        let mut diagnostics = Vec::new();
        let mut jobs = Jobs::new(1, None);
        for (unit, mut linked) in project::compile_and_link(&compiler, &mut jobs, &mut diagnostics)
        {
            // The items are generated in spite of a mismatch, so that their uses add no errors.
            for program in &mut linked.programs {
                diagnostics.append(&mut program.mismatches);
            }
            let mut generated =
                guarded(&names[0], || Ok(generate::unit(&linked, &plan.rust)))?.files;
            generated.extend(recipe::of_shaders(&plan, unit, &linked));
            generated.push(recipe::of_package(&compiler));
            out.files.extend(generated.into_iter().map(|file| (file.name, file.bytes)));
            out.body = Some(generate::module_file(&module, names.len() > 1));
        }
        let read = files.looked_at().into_iter().filter(|(_, file)| file.is_some());
        out.inputs.extend(read.map(|(name, _)| files.path(&name)));
        for mut diagnostic in diagnostics {
            let index = names.iter().position(|name| diagnostic.file() == Some(name));
            for (shader, name) in self.shaders.iter().zip(&names) {
                diagnostic.relocate(name, &|start, end| shader.place(&rust_file, start, end));
            }
            out.diagnostics.push((index.unwrap_or(0), diagnostic));
        }
        Ok(())
    }

    /// The stage of each shader, or `None` after an error.
    fn stages(&self, out: &mut Expansion) -> Option<Vec<Stage>> {
        let mut stages = Vec::new();
        for (index, InlineShader { stage: word, .. }) in self.shaders.iter().enumerate() {
            let endings = Vec::from_iter(Stages::ALL.iter().map(Stage::ending));
            let error = match Stage::from_name(word) {
                Some(stage) if stages.contains(&stage) => {
                    Diagnostic::error(format!("`{}` has two {stage} shaders", self.name))
                        .help("give each an `inline_shader!` of its own")
                }
                Some(stage) => {
                    stages.push(stage);
                    continue;
                }
                None => Diagnostic::error(format!("unknown stage `{word}`"))
                    .note(format!("the stages are {}", endings.join(", ")))
                    .suggest(word, endings),
            };
            out.diagnostics.push((index, error));
        }
        out.diagnostics.is_empty().then_some(stages)
    }
}

/// Drops the settings that name other shaders, which the build script checks.
fn keep_what_concerns(shaders: &[Found], settings: &mut Settings) {
    let matches =
        |glob: &Setting<Glob>| shaders.iter().any(|shader| glob.value.matches(&shader.path));
    settings.overrides.retain(|(glob, _)| matches(glob));
    settings.variants.retain(|path, _| path.starts_with(INLINE));
    settings.programs.clear();
}

impl InlineShader {
    /// The place in the Rust file of the text between two lines and columns.
    fn place(&self, file: &str, start: (u32, u32), end: (u32, u32)) -> Place {
        let (line, column) = self.start;
        let before = "\n".repeat(line.saturating_sub(1)) + &" ".repeat(column.saturating_sub(1));
        let lines = Lines::new(&self.text);
        let spelled = |(line, column)| {
            let offset = lines.offset(&self.text, line, column);
            let run = self.runs.iter().rfind(|run| run.0 <= offset);
            before.len() + run.map_or(offset, |(text, literal)| literal + offset - text)
        };
        Place::new(file, &[&*before, &self.literal].concat(), spelled(start)..spelled(end))
    }
}

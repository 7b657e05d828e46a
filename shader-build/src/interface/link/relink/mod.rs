//! Fits shaders that were compiled again into a program that is running.
//!
//! That program has the Rust types, layouts and numbers of the build. So each declaration is looked
//! up by name in the built shader, takes its automatic number from there, and must then be what it
//! was. Declarations may go, and unused ones may come into use. Between two stages that are
//! reloaded together, varyings may also be added: the usual link checks decide there.

mod layouts;
mod resources;
mod varyings;

use super::{Binary, Program, Shader, Sources, link_numbered, wgpu};
use crate::interface::reflect::{Origin, Reflection, Varying};
use crate::source::diagnostic::{Diagnostic, Place};
use layouts::Layouts;

/// The help of every refusal.
pub(crate) const REBUILD: &str = "undo the edit, or rebuild the program to make this change";

/// One way in which a shader is not what it was.
struct Misfit {
    message: String,
    place: Where,
}

enum Where {
    Declaration(Origin),
    /// The first line that has this word.
    Word(&'static str),
    /// It is about a declaration that has gone, or a module that has no lines.
    Nowhere,
}

impl Misfit {
    fn at(origin: Origin, message: String) -> Self {
        Self { message, place: Where::Declaration(origin) }
    }

    fn into_error(self, reflection: &Reflection, sources: Sources<'_>) -> Diagnostic {
        let error = Diagnostic::error(self.message)
            .note("the running program has the Rust types, layouts and numbers of its build")
            .help(REBUILD);
        let place = match self.place {
            Where::Declaration(Origin { file, line, column }) => {
                let file = &reflection.files[file];
                sources(file).map(|text| Place::at_line(file, &text, line, column))
            }
            Where::Word(word) => reflection.files.iter().find_map(|file| {
                let text = sources(file)?;
                text.find(word).map(|start| Place::new(file, &text, start..start + word.len()))
            }),
            Where::Nowhere => None,
        };
        match place {
            Some(place) => error.at(place),
            None => error.note(format!("in `{}`", reflection.files[0])),
        }
    }
}

/// Gives `shaders` the numbers of the `built` ones, and links them with each other. All have one
/// variant. Unchanged sources give the built words.
pub(crate) fn relink(
    built: &[Shader],
    mut shaders: Vec<Shader>,
    sources: Sources<'_>,
) -> Result<Vec<Binary>, Vec<Diagnostic>> {
    let program =
        Program { name: String::new(), shaders: (0..built.len()).collect(), listed: true };
    let hand_overs = program.hand_overs(built);
    varyings::number(built, &mut shaders, &hand_overs);
    let mut errors = Vec::new();
    for (index, shader) in shaders.iter_mut().enumerate() {
        let faces = varyings::Faces {
            writer: hand_overs.iter().any(|it| it.to == index),
            reader: hand_overs.iter().any(|it| it.from == index),
        };
        for mut misfit in fit(built, index, shader, faces) {
            if shader.foreign.is_some() {
                misfit.place = Where::Nowhere;
            }
            let error = misfit.into_error(&shader.variants[0].reflection, sources);
            // Stages share their headers.
            if !errors.contains(&error) {
                errors.push(error);
            }
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    // Linking a shader alone would undo what was mended for the stages that it was built with.
    if !hand_overs.is_empty() {
        let mut linked = link_numbered(shaders, &[program], sources);
        let mismatches = linked.programs.remove(0).mismatches;
        if !mismatches.is_empty() {
            let help = "make the stages agree; a change to what Rust sees needs a rebuild";
            return Err(mismatches.into_iter().map(|mismatch| mismatch.help(help)).collect());
        }
        shaders = linked.shaders;
    }
    let binary = |Shader { mut variants, foreign, .. }| {
        let Binary { words, reflection } = variants.remove(0);
        Binary { words: foreign.map_or(words, |foreign| foreign.words.to_vec()), reflection }
    };
    Ok(shaders.into_iter().map(binary).collect())
}

/// Holds `shader` against the built one at `index`, and mends its module as that was mended.
fn fit(built: &[Shader], index: usize, shader: &mut Shader, faces: varyings::Faces) -> Vec<Misfit> {
    let before = &built[index].variants[0];
    let after = &mut shader.variants[0];
    let [was, is] = [before.reflection.stage, after.reflection.stage];
    if was != is {
        let message = format!("the {was} shader has become a {is} shader");
        return vec![Misfit { message, place: Where::Word("shader_stage") }];
    }
    resources::number(&before.reflection, after);

    let mut misfits = Vec::new();
    let mut layouts = Layouts::new(&before.reflection, &after.reflection);
    resources::compare(&mut layouts, &mut misfits);
    resources::compare_wgpu_entries(built, &before.reflection, &after.reflection, &mut misfits);
    varyings::compare(before, &mut layouts, faces, &mut misfits);
    layouts.finish(&mut misfits);
    compare_constants(&before.reflection, &after.reflection, &mut misfits);
    if !misfits.is_empty() || shader.foreign.is_some() {
        return misfits;
    }

    varyings::unlist_as_built(before, after);
    let mut changed = wgpu::mend_as_built(&built[index], shader);
    changed.retain(|_| !faces.writer);
    let misfit = |input: Varying| {
        let name = input.name;
        let message = format!("the built vertex shader does not interpolate `{name}` in this way");
        Misfit::at(input.origin, message)
    };
    changed.into_iter().map(misfit).collect()
}

/// What Rust passes to a pipeline or a dispatch. Other constants are the shader's own business.
fn compare_constants(built: &Reflection, new: &Reflection, misfits: &mut Vec<Misfit>) {
    for constant in &new.spec_constants {
        let is = &constant.default;
        let change = match built.spec_constants.iter().find(|it| it.default.name == is.name) {
            None => "is new",
            Some(old) if old.id != constant.id => "has another `constant_id`",
            Some(old) if old.default.scalar != is.scalar => "has another type",
            Some(old) if old.default.bits != is.bits => "has another default",
            Some(_) => continue,
        };
        let message = format!("the specialization constant `{}` {change}", is.name);
        misfits.push(Misfit::at(is.origin, message));
    }
    for name in built.spec_constants.iter().map(|it| &it.default.name) {
        if new.spec_constants.iter().all(|it| it.default.name != *name) {
            let message = format!("the specialization constant `{name}` has gone");
            misfits.push(Misfit { message, place: Where::Nowhere });
        }
    }
    if built.workgroup_size != new.workgroup_size {
        let message = "the workgroup size has changed".to_owned();
        misfits.push(Misfit { message, place: Where::Word("local_size_") });
    }
}

//! Programs: which shaders belong together, the numbers that they must agree on, and whether they
//! do.
//!
//! [`units`] splits the shaders into groups that no program crosses. Once a unit's shaders are
//! compiled, [`link`] numbers and checks them, and changes their modules to match.

mod blocks;
mod bytes;
mod check;
mod claims;
mod descriptors;
pub(crate) mod glsl;
mod mismatch;
mod numbering;
mod partition;
mod patch;
mod pieces;
mod programs;
mod relink;
mod shader;
mod types;
mod varyings;
mod wgpu;

pub(crate) use descriptors::take_one_descriptor;
pub(crate) use pieces::location_count;
pub(crate) use programs::{Program, Unit, units};
pub(crate) use relink::{REBUILD, relink};
pub(crate) use shader::{Axis, Binary, Foreign, Shader};

use crate::source::diagnostic::Diagnostic;

/// Gives the text of a file, by the name that a reflection has for it.
pub(crate) type Sources<'a> = &'a dyn Fn(&str) -> Option<String>;

/// A unit whose modules and reflections are final.
pub(crate) struct Linked {
    pub shaders: Vec<Shader>,
    pub programs: Vec<LinkedProgram>,
}

/// A program with the result of its checks.
pub(crate) struct LinkedProgram {
    pub program: Program,
    /// The ways in which its stages disagree, each with a place in both files.
    pub mismatches: Vec<Diagnostic>,
}

/// Links one unit. `shaders` are those of [`Unit::shaders`], in that order and as the compiler
/// returned them.
///
/// Stages that disagree are no error yet, since each can still be used without the program.
/// `sources` is asked only for the lines that a mismatch shows.
pub(crate) fn link(mut shaders: Vec<Shader>, programs: &[Program], sources: Sources<'_>) -> Linked {
    numbering::renumber(&mut shaders, programs);
    link_numbered(shaders, programs, sources)
}

/// All of [`link`] that comes after the numbering.
fn link_numbered(mut shaders: Vec<Shader>, programs: &[Program], sources: Sources<'_>) -> Linked {
    let mut checker = check::ProgramChecker::new(&shaders, sources);
    let check = |program: &Program| LinkedProgram {
        program: program.clone(),
        mismatches: checker.mismatches(program),
    };
    let mut programs = Vec::from_iter(programs.iter().map(check));
    for ((shader, variant), ids) in checker.into_unwritten_inputs() {
        if shaders[shader].foreign.is_none() {
            patch::unlist(&mut shaders[shader].variants[variant].words, &ids);
        }
    }
    wgpu::link(&mut shaders, &mut programs, sources);
    Linked { shaders, programs }
}

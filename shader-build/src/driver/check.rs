//! The work of `shader-build check` on one package.

use std::path::{Path, PathBuf};

use super::SourceFiles;
use super::hints::Hints;
use super::jobs::Jobs;
use super::modules::Compiler;
use super::plan::Plan;
use super::project::{self, Project};
use super::settings::Configuration;
use crate::interface::link::{Linked, LinkedProgram};
use crate::{Diagnostic, Error};

/// What was found in a package.
#[derive(Default)]
pub struct Checked {
    /// How many shaders it has.
    pub shaders: usize,
    /// Its errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    files: SourceFiles,
}

impl Checked {
    /// The place of a downloaded file, which diagnostics know by a name that is no path.
    pub fn downloaded(&self, name: &str) -> Option<PathBuf> {
        self.files.aliased(name)
    }
}

/// Compiles and links the shaders of the package in the absolute `folder`, and writes nothing.
pub fn check_package(folder: &Path, features: Vec<String>) -> Checked {
    try_check(folder, &Configuration { features, is_release: false }).unwrap_or_else(|error| {
        Checked { diagnostics: error.diagnostics().to_vec(), ..Checked::default() }
    })
}

fn try_check(folder: &Path, configuration: &Configuration) -> Result<Checked, Error> {
    let Project { package, settings, files, root, .. } = Project::open(folder, configuration)?;
    let plan = Plan::new(&settings, &files, &root)?;
    let hints = Hints::new(&files, &root, &package.manifest.folder);
    let compiler = Compiler { plan: &plan, files: &files, hints: &hints };
    let mut diagnostics = Vec::new();
    let units = project::compile_and_link(&compiler, &mut Jobs::for_all_cores(), &mut diagnostics);
    // The entry points of a SPIR-V file need not be meant for one pipeline.
    let programs = units.into_iter().flat_map(|(_, Linked { shaders, programs })| {
        programs.into_iter().filter(move |it| !it.program.is_one_module(&shaders))
    });
    for LinkedProgram { program, mismatches } in programs {
        for mut mismatch in mismatches {
            mismatch = mismatch.note(format!("in the program {:?}", program.name));
            if !program.listed {
                mismatch = mismatch.help(
                    "if the files share their stem by chance, list those that belong together \
                     under `programs`",
                );
            }
            diagnostics.push(mismatch);
        }
    }
    if plan.sources.is_empty() {
        diagnostics.push(hints.no_shaders());
    }
    Ok(Checked { shaders: plan.sources.len(), diagnostics, files })
}

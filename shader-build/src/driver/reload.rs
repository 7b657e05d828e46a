//! Compiles shaders again in a running program, and tells when their files have changed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::cache::checksum;
use super::foreign;
use super::hints::Hints;
use super::modules::Compiler;
use super::recipe::{Recipe, Unpacked};
use super::sources::guarded;
use crate::interface::link::{self, Binary, Shader};
use crate::interface::reflect::{Origin, Reflection};
use crate::source::diagnostic::Place;
use crate::{Compiled, Diagnostic, Error, Options};

/// An error that has no place.
pub fn plain_error(message: String) -> Error {
    Diagnostic::error(message).into()
}

/// One reloading of a shader, or of the shaders of a program. It reads each file once.
pub struct Reload {
    shaders: Vec<Unpacked>,
}

impl Reload {
    /// Reads no file yet.
    pub fn new(recipes: &[Recipe]) -> Result<Self, Error> {
        Ok(Self { shaders: recipes.iter().map(Recipe::unpack).collect::<Result<_, _>>()? })
    }

    /// Compiles the shaders as they are now, with the numbers of the build, unless they no longer
    /// fit its Rust. `built` has the words of each. Several shaders are linked with each other.
    pub fn run(&self, built: &[&[u32]]) -> Result<Vec<Compiled>, Error> {
        let mut errors: Vec<Diagnostic> = Vec::new();
        let mut before = Vec::new();
        let mut after = Vec::new();
        for (shader, words) in self.shaders.iter().zip(built) {
            before.push(alone(shader, words.to_vec(), shader.built.clone()));
            match compile(shader) {
                Ok(compiled) => after.push(compiled),
                Err(error) => {
                    let unseen = error.diagnostics().iter().filter(|it| !errors.contains(it));
                    errors.extend(unseen.cloned().collect::<Vec<_>>());
                }
            }
        }
        if !errors.is_empty() {
            return Err(Error::new(errors));
        }
        let text = |name: &str| self.shaders.iter().find_map(|shader| shader.files.text(name));
        let name = before.first().map_or("", |shader| &shader.path);
        let binaries = guarded(name, || link::relink(&before, after, &text).map_err(Error::new))?;
        let compiled =
            |Binary { words, reflection }| Compiled { words, reflection, warnings: Vec::new() };
        Ok(binaries.into_iter().map(compiled).collect())
    }

    /// Whether a shader is compiled for wgpu.
    pub fn is_for_wgpu(&self, shader: usize) -> bool {
        self.shaders[shader].built.is_for_wgpu
    }

    /// The error for a shader that needs `more` of a device than the build did.
    pub fn needs_more(&self, shader: usize, more: &str, capability: Option<&str>) -> Error {
        let shader = &self.shaders[shader];
        let name = &shader.plan.sources[0].name;
        let message = format!("`{name}` now needs {more}, which the built shader did not");
        let error = Diagnostic::error(message)
            .note("the device was created for the shaders as they were built")
            .help(link::REBUILD);
        let place = shader.entry_point.is_none().then(|| cause(shader, capability));
        place.flatten().into_iter().fold(error, Diagnostic::at).into()
    }

    /// The files that [`Self::run`] read or missed. Without the package's folder there are none.
    pub fn inputs(&self) -> Inputs {
        let mut inputs = BTreeMap::new();
        for Unpacked { files, .. } in self.shaders.iter().filter(|it| it.package.is_dir()) {
            for (name, file) in files.looked_at() {
                inputs.insert(files.path(&name), file.map(|file| file.checksum));
            }
        }
        Inputs(inputs)
    }
}

fn alone(shader: &Unpacked, words: Vec<u32>, reflection: Reflection) -> Shader {
    let path = shader.plan.sources[0].path.clone();
    Shader { path, axes: Vec::new(), variants: vec![Binary { words, reflection }], foreign: None }
}

fn compile(shader: &Unpacked) -> Result<Shader, Error> {
    let Unpacked { package, root, files, plan, built, entry_point } = shader;
    let source = &plan.sources[0];
    if files.file(&source.name).is_none() {
        let path = files.path(&source.name);
        let message =
            format!("cannot reload `{}`: its source `{}` is absent", source.path, path.display());
        let note = "reloading reads the sources where they were when the program was built";
        return Err(Diagnostic::error(message).note(note).into());
    }
    if let Some(entry_point) = entry_point {
        return foreign::reread(files, source, entry_point, built.stage);
    }
    let hints = &Hints::new(files, root, package);
    let compiled = Compiler { plan, files, hints }.afresh(&plan.tasks[0])?;
    Ok(alone(shader, compiled.words, compiled.reflection))
}

/// Where a shader first uses `capability`, or else declares a writable resource that has come into
/// use.
fn cause(
    Unpacked { files, plan, built, .. }: &Unpacked,
    capability: Option<&str>,
) -> Option<Place> {
    let name = &plan.sources[0].name;
    let refused_capability = capability.map(str::to_owned);
    let options = Options { refused_capability, ..plan.tasks[0].settings.to_options() };
    let new = match files.compile(name, &files.text(name)?, &options) {
        Ok(compiled) => compiled.reflection,
        Err(refusal) => return refusal.diagnostics().iter().find(|it| it.is_error())?.place(),
    };
    let was_used = |name: &str| built.resources.iter().any(|it| it.name == name && it.used);
    let resource = new.resources.iter().find(|it| it.writable && it.used && !was_used(&it.name))?;
    let Origin { file, line, column } = resource.origin;
    Some(Place::at_line(&new.files[file], &files.text(&new.files[file])?, line, column))
}

/// Files, each with the checksum of what it held, or `None` if it was missing.
#[derive(Default)]
pub struct Inputs(BTreeMap<PathBuf, Option<u64>>);

/// The files as they are now. Each is read once, however many shaders include it.
#[derive(Default)]
pub struct Snapshot(BTreeMap<PathBuf, Option<u64>>);

impl Inputs {
    /// The path of each.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Whether any of them has changed, appeared or gone.
    pub fn differ_from(&self, now: &mut Snapshot) -> bool {
        let read = |path: &PathBuf| {
            path.is_file().then(|| fs::read(path).map_or(0, |bytes| checksum(&bytes)))
        };
        self.0.iter().any(|(path, was)| now.0.entry(path.clone()).or_insert_with_key(read) != was)
    }
}

//! The files that the setting `spirv` names: modules that another compiler wrote.
//!
//! Each entry point is a shader. They are read while the build is planned, since the programs
//! depend on what they hold, and so have no tasks and no records in the cache.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::discovery::{self, Found};
use super::plan::Source;
use super::settings::{Glob, Settings};
use super::sources::guarded;
use super::{SourceFiles, cache};
use crate::interface::link::{self, Binary, Foreign, Shader};
use crate::interface::reflect::{self, Reflection, ResourceKind};
use crate::{Diagnostic, Error, Stage, Target};

/// One entry point of such a file.
pub(super) struct EntryPoint {
    foreign: Foreign,
    reflection: Reflection,
    /// Changes with the file.
    pub key: u64,
}

impl EntryPoint {
    /// `path` is that of [`Found`].
    pub fn to_shader(&self, path: &str) -> Shader {
        Shader {
            path: path.to_owned(),
            axes: Vec::new(),
            variants: vec![Binary { words: Vec::new(), reflection: self.reflection.clone() }],
            foreign: Some(self.foreign.clone()),
        }
    }
}

/// A folder also holds the sources of its modules, so a file with another ending than `.spv` counts
/// only where the glob spells that ending out.
fn names(glob: &Glob, path: &str) -> bool {
    let file_name = path.rsplit('/').next().unwrap_or(path);
    let ending = file_name.rfind('.').map_or(file_name, |dot| &file_name[dot..]);
    if ending.eq_ignore_ascii_case(".spv") {
        glob.matches(path)
    } else {
        glob.as_str().ends_with(ending) && glob.matches_file(path)
    }
}

pub(super) fn is_module(settings: &Settings, path: &str) -> bool {
    settings.spirv.iter().any(|glob| names(&glob.value, path))
}

/// The shaders of the files at `paths` in the folder named `root`, or the errors of all.
pub(super) fn shaders(
    files: &SourceFiles,
    root: &str,
    settings: &Settings,
    paths: &[String],
) -> Result<Vec<Found>, Error> {
    let mut errors = Vec::new();
    for glob in settings.spirv.iter().filter(|glob| !glob.inherited) {
        if !paths.iter().any(|path| names(&glob.value, path)) {
            errors.push(glob.blame(no_match(files, root, &glob.value)));
        }
    }
    let mut shaders = Vec::new();
    for path in paths {
        match load(files, path, &files.join(root, path)) {
            Ok(found) => {
                errors.extend(found.iter().filter_map(|shader| refusal(settings, shader)));
                shaders.extend(found);
            }
            Err(error) => errors.extend_from_slice(error.diagnostics()),
        }
    }
    if errors.is_empty() { Ok(shaders) } else { Err(Error::new(errors)) }
}

fn no_match(files: &SourceFiles, root: &str, glob: &Glob) -> Diagnostic {
    let entries = discovery::entries(&files.path(root), &[]).unwrap_or_default();
    Diagnostic::error(format!("`{}` matches no SPIR-V file", glob.as_str()))
        .note(format!(
            "paths start at the shader root, `{root}/`, and leave out what `exclude` matches"
        ))
        .suggest(glob.as_str(), entries.iter().map(|entry| entry.path.as_str()))
}

/// One entry point, as its file has it now.
pub(super) fn reread(
    files: &SourceFiles,
    Source { path, name, .. }: &Source,
    entry_point: &str,
    stage: Stage,
) -> Result<Shader, Error> {
    let mut all = load(files, path, name)?.into_iter().filter_map(|shader| shader.foreign);
    let found =
        all.find(|it| it.foreign.entry_point == entry_point && it.reflection.stage == stage);
    found.map(|found| found.to_shader(path)).ok_or_else(|| {
        let entry_point = entry_point.escape_debug();
        let message = format!("`{name}` has lost its {stage} entry point `{entry_point}`");
        Diagnostic::error(message).help(link::REBUILD).into()
    })
}

/// The shaders of the file at `path` in the root, which messages call `name`.
fn load(files: &SourceFiles, path: &str, name: &str) -> Result<Vec<Found>, Error> {
    let missing = || Diagnostic::error(format!("cannot read `{name}`: it does not lead to a file"));
    let file = files.file(name).ok_or_else(missing)?;
    read(path, name, file.bytes(name).map_err(Diagnostic::error)?)
}

fn read(path: &str, name: &str, bytes: &[u8]) -> Result<Vec<Found>, Error> {
    let (words, entries) = guarded(name, || {
        let unusable = |why| Diagnostic::error(format!("cannot use `{name}` as SPIR-V: {why}"));
        Ok(reflect::reflect_file(name, bytes).map_err(unusable)?)
    })?;
    let words: Arc<[u32]> = words.into();
    let checksum = cache::checksum(bytes);
    // A slash would make a folder of a part of the name.
    let labels = Vec::from_iter(entries.iter().map(|it| it.name.replace(['/', '\\'], "_")));
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for label in &labels {
        *counts.entry(label).or_default() += 1;
    }
    let mut shaders: Vec<Found> = Vec::new();
    for (entry, label) in entries.into_iter().zip(&labels) {
        let stage = entry.reflection.stage;
        let own_path = match counts[label.as_str()] {
            _ if labels.len() == 1 => path.to_owned(),
            1 => format!("{path}#{label}"),
            _ => format!("{path}#{label}.{}", stage.ending()),
        };
        if shaders.iter().any(|earlier| earlier.path == own_path) {
            let label = label.escape_debug();
            let message = format!("`{name}` has two {stage} entry points called `{label}`");
            return Err(Diagnostic::error(message).into());
        }
        let foreign =
            Foreign { file: path.to_owned(), entry_point: entry.name, words: words.clone() };
        let key = cache::key((name, checksum));
        let foreign = Some(Box::new(EntryPoint { foreign, reflection: entry.reflection, key }));
        shaders.push(Found {
            path: own_path,
            file: path.to_owned(),
            name: name.to_owned(),
            stage: Some(stage),
            foreign,
        });
    }
    Ok(shaders)
}

/// A program of its entry points for each file that has several, unless the settings list one of
/// that name.
pub(super) fn programs(shaders: &[Found], settings: &Settings) -> Vec<(String, Vec<usize>)> {
    let mut programs: BTreeMap<&String, Vec<usize>> = BTreeMap::new();
    for (index, Found { path, file, foreign, .. }) in shaders.iter().enumerate() {
        if foreign.is_some() && path != file && !settings.programs.contains_key(file) {
            programs.entry(file).or_default().push(index);
        }
    }
    programs.into_iter().map(|(file, shaders)| (file.clone(), shaders)).collect()
}

/// The words are never changed, so what the settings would have to change is an error.
fn refusal(settings: &Settings, shader: &Found) -> Option<Diagnostic> {
    let Found { path, file, name, .. } = shader;
    if let Some(axes) = settings.variants.get(file).or(settings.variants.get(path)) {
        let message = format!("`{name}` is compiled already, and so can have no variants");
        return Some(axes.blame(Diagnostic::error(message)));
    }
    let reflection = &shader.foreign.as_ref()?.reflection;
    let is_for_wgpu = settings.of_shader(&[file, path]).target == Some(Target::Wgpu);
    let what = unknown_to_wgpu(reflection).filter(|_| is_for_wgpu)?;
    let error = Diagnostic::error(format!("wgpu cannot take `{name}`: it has {what}"))
        .note("SPIR-V from another compiler is embedded as it is, whatever the `target`")
        .help("change its source, or give it another `target` under `overrides`");
    Some(error)
}

/// What the adapter could make no layout for. Whether naga takes the code shows only in wgpu.
fn unknown_to_wgpu(reflection: &Reflection) -> Option<String> {
    if !matches!(reflection.stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
        return Some(reflection.stage.with_article());
    }
    let mut slots = BTreeMap::new();
    reflection.resources.iter().find_map(|resource| {
        let name = &resource.name;
        if let Some(other) = slots.insert(resource.slot(), name) {
            return Some(format!("`{other}` and `{name}` at one binding"));
        }
        let has_format = resource.image.as_ref().is_some_and(|image| image.format.is_some());
        let what = match resource.kind {
            ResourceKind::Sampler
            | ResourceKind::SampledImage
            | ResourceKind::UniformBuffer
            | ResourceKind::StorageBuffer => return None,
            ResourceKind::StorageImage if has_format => return None,
            ResourceKind::StorageImage => "a storage image without a format",
            ResourceKind::CombinedImageSampler => "a texture that is combined with its sampler",
            ResourceKind::UniformTexelBuffer | ResourceKind::StorageTexelBuffer => "a texel buffer",
            ResourceKind::InputAttachment => "an input attachment",
            ResourceKind::Tensor => "a tensor",
            ResourceKind::AccelerationStructure => "an acceleration structure",
        };
        Some(format!("`{name}`, {what}"))
    })
}

/// For this project's tests: does to one file all that a build script would, but in memory, and
/// gives the reflection of each entry point.
#[cfg(feature = "self-checks")]
#[doc(hidden)]
pub fn try_spirv(name: &str, bytes: &[u8]) -> Result<Vec<Reflection>, Error> {
    let found = read(name, name, bytes)?;
    let paths = Vec::from_iter(found.iter().map(|shader| shader.path.as_str()));
    let units = link::units(&paths, &programs(&found, &Settings::default()));
    let shader = |it: &Found| Some(it.foreign.as_ref()?.to_shader(&it.path));
    let shaders = found.iter().filter_map(shader).collect();
    let linked = link::link(shaders, &units[0].programs, &|_| None);
    let summary = crate::generate::unit(&linked, &Default::default()).summary;
    let types = summary.types();
    crate::generate::folder_modules(&[&summary.listings()]);
    crate::generate::folder_types(&[&types], &[&types]);
    Ok(found.into_iter().filter_map(|shader| Some(shader.foreign?.reflection)).collect())
}

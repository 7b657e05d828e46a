//! Groups shader files into programs, and programs that share a file into units.

use std::collections::{BTreeMap, BTreeSet};

use super::Shader;
use super::partition::Partition;
use crate::language::Stage;
use crate::source::Order;

/// Shaders that run in one pipeline.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Program {
    /// What `include_shader!` calls it: the shared stem with its folder, or its key under
    /// `programs` in the settings.
    pub name: String,
    /// Indices into [`Unit::shaders`].
    pub shaders: Vec<usize>,
    /// Whether the settings list it. Otherwise its files may share their stem by chance.
    pub listed: bool,
}

impl Program {
    /// Its shaders in pipeline order.
    pub fn pipeline(&self, shaders: &[Shader]) -> Vec<usize> {
        let mut pipeline = self.shaders.clone();
        pipeline.order_by_key(|&shader| shaders[shader].stage());
        pipeline
    }

    /// Whether it is the entry points of one SPIR-V file, under that file's name.
    pub fn is_one_module(&self, shaders: &[Shader]) -> bool {
        let file = |&shader: &usize| shaders[shader].foreign.as_ref().map(|it| &it.file);
        self.shaders.iter().all(|shader| file(shader) == Some(&self.name))
    }

    /// Whether it is a SPIR-V file with the entry points of several graphics pipelines.
    pub fn is_collection(&self, shaders: &[Shader]) -> bool {
        let mut stages = BTreeSet::new();
        let mut all = self.shaders.iter().map(|&shader| shaders[shader].stage());
        self.is_one_module(shaders) && all.any(|it| it <= Stage::Fragment && !stages.insert(it))
    }

    pub(super) fn hand_overs(&self, shaders: &[Shader]) -> Vec<HandOver> {
        if self.is_collection(shaders) {
            return Vec::new();
        }
        let mut by_stage: BTreeMap<Stage, Vec<usize>> = BTreeMap::new();
        for &shader in &self.shaders {
            by_stage.entry(shaders[shader].stage()).or_default().push(shader);
        }
        let mut hand_overs = Vec::new();
        for (&stage, writers) in &by_stage {
            let Some(readers) = followers(stage).iter().find_map(|next| by_stage.get(next)) else {
                continue;
            };
            for &from in writers {
                hand_overs.extend(readers.iter().map(|&to| HandOver { from, to }));
            }
        }
        hand_overs
    }
}

/// Two shaders of a unit, of which the first one's outputs are the second one's inputs.
#[derive(Clone, Copy)]
pub(super) struct HandOver {
    pub from: usize,
    pub to: usize,
}

/// The stages that can read a stage's outputs. The first that a program has is the one that does.
fn followers(stage: Stage) -> &'static [Stage] {
    use Stage::{Fragment, Geometry, TessellationControl, TessellationEvaluation};
    match stage {
        Stage::Vertex => &[TessellationControl, TessellationEvaluation, Geometry, Fragment],
        TessellationControl => &[TessellationEvaluation],
        TessellationEvaluation => &[Geometry, Fragment],
        Geometry | Stage::Mesh => &[Fragment],
        Stage::Task
        | Fragment
        | Stage::Compute
        | Stage::RayGeneration
        | Stage::Intersection
        | Stage::AnyHit
        | Stage::ClosestHit
        | Stage::Miss
        | Stage::Callable => &[],
    }
}

/// Shaders that are tied by programs. Nothing outside a unit affects what is generated for it.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Unit {
    /// Indices into the paths given to [`units`], ascending.
    pub shaders: Vec<usize>,
    pub programs: Vec<Program>,
}

/// Puts each of the sorted, root-relative `paths` into one unit.
///
/// `listed` has the programs of the settings, each with indices into `paths`. One replaces a stem
/// of the same name.
pub(crate) fn units(paths: &[&str], listed: &[(String, Vec<usize>)]) -> Vec<Unit> {
    let programs = programs(paths, listed);
    let mut partition = Partition::new(paths.len());
    for program in &programs {
        for &shader in &program.shaders {
            partition.join(program.shaders[0], shader);
        }
    }
    let mut units = Vec::new();
    let mut unit_of = vec![0; paths.len()];
    let mut index_in_unit = vec![0; paths.len()];
    for shaders in partition.into_groups() {
        for (index, &shader) in shaders.iter().enumerate() {
            unit_of[shader] = units.len();
            index_in_unit[shader] = index;
        }
        units.push(Unit { shaders, programs: Vec::new() });
    }
    for mut program in programs {
        let unit = &mut units[unit_of[program.shaders[0]]];
        for shader in &mut program.shaders {
            *shader = index_in_unit[*shader];
        }
        unit.programs.push(program);
    }
    units
}

/// Every program, with indices into `paths`.
fn programs(paths: &[&str], listed: &[(String, Vec<usize>)]) -> Vec<Program> {
    let mut stems: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    // The entry points of one SPIR-V file are a program under that file's name, and in no other.
    let names = BTreeSet::from_iter(listed.iter().map(|(name, _)| name.as_str()));
    for (index, path) in paths.iter().enumerate() {
        if !path.match_indices('#').any(|(end, _)| names.contains(&path[..end])) {
            stems.entry(stem(path)).or_default().push(index);
        }
    }
    let mut programs = Vec::new();
    for (name, shaders) in listed {
        stems.remove(name.as_str());
        let mut shaders = shaders.clone();
        shaders.order();
        shaders.dedup();
        if !shaders.is_empty() {
            programs.push(Program { name: name.clone(), shaders, listed: true });
        }
    }
    for (name, shaders) in stems {
        if shaders.len() > 1 {
            programs.push(Program { name: name.to_owned(), shaders, listed: false });
        }
    }
    programs
}

/// `post/blur` for `post/blur.comp`, `post/blur.comp.glsl` and `post/blur.comp.spv`.
fn stem(path: &str) -> &str {
    let Some((stem, ending)) = path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/'))
    else {
        return path;
    };
    if ending.eq_ignore_ascii_case("spv") && Stage::from_file_name(stem).is_some() {
        return self::stem(stem);
    }
    match stem.rsplit_once('.') {
        Some((inner, _))
            if ending.eq_ignore_ascii_case("glsl") && Stage::from_file_name(path).is_some() =>
        {
            inner
        }
        _ => stem,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn programs_that_share_a_file_are_one_unit() {
        let paths = ["a/mesh.frag", "blur.comp", "depth.frag", "mesh.frag.glsl", "mesh.vert"];
        let units = units(&paths, &[("shadow".to_owned(), vec![4, 2])]);
        let shaders: Vec<_> = units.iter().map(|unit| unit.shaders.clone()).collect();
        assert_eq!(shaders, [vec![0], vec![1], vec![2, 3, 4]]);
        let programs: Vec<_> =
            units[2].programs.iter().map(|program| (&*program.name, &*program.shaders)).collect();
        assert_eq!(programs, [("shadow", &[0, 2][..]), ("mesh", &[1, 2])]);
    }
}

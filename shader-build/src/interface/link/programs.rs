//! Groups shader files into programs, and programs that share a file into units.

use super::Shader;
use crate::Stage;
use std::collections::BTreeMap;

/// Shaders that run in one pipeline.
#[derive(Clone, PartialEq, Debug)]
pub(crate) struct Program {
    /// What `include_shader!` calls it: the shared stem with its folder, or the key under `programs`.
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
        pipeline.sort_by_key(|&shader| shaders[shader].stage());
        pipeline
    }

    /// Each pair of shaders of which the first one's outputs are the second one's inputs.
    pub(super) fn hand_overs(&self, shaders: &[Shader]) -> Vec<(usize, usize)> {
        use Stage::*;
        let stages = || self.shaders.iter().map(|&shader| (shader, shaders[shader].stage()));
        let mut pairs = Vec::new();
        for (from, stage) in stages() {
            let followers: &[Stage] = match stage {
                Vertex => &[TessellationControl, TessellationEvaluation, Geometry, Fragment],
                TessellationControl => &[TessellationEvaluation],
                TessellationEvaluation => &[Geometry, Fragment],
                Geometry | Mesh => &[Fragment],
                _ => &[],
            };
            let next =
                stages().map(|(_, stage)| stage).filter(|stage| followers.contains(stage)).min();
            pairs.extend(
                stages().filter(|&(_, stage)| Some(stage) == next).map(|(to, _)| (from, to)),
            );
        }
        pairs
    }
}

/// Shaders that are tied by programs. Nothing outside a unit affects what is generated for it.
#[derive(Clone, PartialEq, Debug, Default)]
pub(crate) struct Unit {
    /// Indices into the paths given to [`units`], ascending.
    pub shaders: Vec<usize>,
    pub programs: Vec<Program>,
}

/// Puts each of the sorted, root-relative `paths` into one unit.
///
/// `listed` has the programs of the settings, each with indices into `paths`. One replaces a stem of the same name.
pub(crate) fn units(paths: &[&str], listed: &[(String, Vec<usize>)]) -> Vec<Unit> {
    let programs = programs(paths, listed);
    let mut leaders: Vec<usize> = (0..paths.len()).collect();
    for program in &programs {
        for &shader in &program.shaders {
            let (a, b) = (leader(&leaders, program.shaders[0]), leader(&leaders, shader));
            leaders[a.max(b)] = a.min(b);
        }
    }
    let mut units = vec![Unit::default(); paths.len()];
    let mut places = Vec::with_capacity(paths.len());
    for shader in 0..paths.len() {
        let unit = &mut units[leader(&leaders, shader)];
        places.push(unit.shaders.len());
        unit.shaders.push(shader);
    }
    for mut program in programs {
        let unit = &mut units[leader(&leaders, program.shaders[0])];
        for shader in &mut program.shaders {
            *shader = places[*shader];
        }
        unit.programs.push(program);
    }
    units.retain(|unit| !unit.shaders.is_empty());
    units
}

/// Every program, with indices into `paths`.
fn programs(paths: &[&str], listed: &[(String, Vec<usize>)]) -> Vec<Program> {
    let mut stems: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, path) in paths.iter().enumerate() {
        stems.entry(stem(path)).or_default().push(index);
    }
    let mut programs = Vec::new();
    for (name, shaders) in listed {
        stems.remove(name.as_str());
        let mut shaders = shaders.clone();
        shaders.sort_unstable();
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

fn leader(leaders: &[usize], mut shader: usize) -> usize {
    while leaders[shader] != shader {
        shader = leaders[shader];
    }
    shader
}

/// `post/blur` for `post/blur.comp` and for `post/blur.comp.glsl`.
fn stem(path: &str) -> &str {
    let Some((stem, ending)) = path.rsplit_once('.').filter(|(_, ending)| !ending.contains('/'))
    else {
        return path;
    };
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

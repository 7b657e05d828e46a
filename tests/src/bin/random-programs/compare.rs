//! Compiles programs with both compilers, runs them, and compares what they leave in their buffers.

use std::panic::catch_unwind;

use shader_build::{Options, Target};
use shader_tests::compilers::{GLSLC_TARGET, compile_with};
use shader_tests::random_programs::Program;
use shader_tests::tools::{glslc, glslc_many};
use shader_tests::vulkan::{Dispatch, Vulkan};

pub enum Verdict {
    Same,
    /// glslc refused the program or wrote invalid SPIR-V, so our modules were only validated and run.
    NotJudged(String),
    Failed(String),
}

/// Seeds take turns between two targets, because the compiler writes different code for them: only
/// the later one has the `StorageBuffer` class and `OpCopyLogical`.
pub fn target_of(seed: u64) -> (Target, &'static str) {
    [(Target::Auto, "auto"), (Target::Vulkan1_3, "vulkan1.3")][seed as usize % 2]
}

/// glslc's modules for these programs. One refusal fails a whole call, so the halves are then tried
/// apart.
pub fn references(programs: &[Program]) -> Vec<Result<Vec<u32>, String>> {
    let flags = [GLSLC_TARGET, "-DREFERENCE"];
    if let [program] = programs {
        return vec![glslc("random.comp", &program.source, &flags)];
    }
    let names: Vec<_> = (0..programs.len()).map(|index| format!("{index}.comp")).collect();
    let shaders: Vec<_> =
        names.iter().zip(programs).map(|(name, program)| (&**name, &*program.source)).collect();
    match glslc_many(&shaders, &flags) {
        Ok(modules) => modules.into_iter().map(Ok).collect(),
        Err(_) => programs.chunks(programs.len().div_ceil(2)).flat_map(references).collect(),
    }
}

/// Our module is judged twice: as it is lowered, and optimised.
pub fn judge(
    vulkan: &Vulkan,
    program: &Program,
    target: Target,
    reference: Result<Vec<u32>, String>,
) -> Verdict {
    let theirs = reference.and_then(|words| run(vulkan, program, &words));
    for (optimize, which) in [(false, "plain"), (true, "optimised")] {
        let options = Options::new().target(target).optimize(optimize);
        let compiled = catch_unwind(|| compile_with("random.comp", &program.source, &options))
            .unwrap_or(Err("the compiler panicked".into()));
        let ours = match compiled.and_then(|words| run(vulkan, program, &words)) {
            Ok(ours) => ours,
            Err(message) => return Verdict::Failed(format!("{which}: {message}")),
        };
        let mut pairs = ours.iter().zip(theirs.iter().flatten());
        if let Some(((place, ours), (_, theirs))) = pairs.find(|(ours, theirs)| ours != theirs) {
            let message = format!("{which}: {place} is {ours:#x}, but {theirs:#x} with glslc");
            return Verdict::Failed(message);
        }
    }
    theirs.map_or_else(Verdict::NotJudged, |_| Verdict::Same)
}

/// Every value that the runs leave behind, and where. The validation layer runs spirv-val's checks
/// on the way.
fn run(vulkan: &Vulkan, program: &Program, words: &[u32]) -> Result<Vec<(String, u64)>, String> {
    let spec_constants = &program.spec_constants();
    let dispatch = Dispatch { spec_constants, ..Dispatch::of(words) };
    Ok(program.values(&vulkan.compute_each(dispatch, &program.inputs)?))
}

//! What wgpu asks of a vertex and a fragment shader beyond Vulkan's rules.
//!
//! Only those two stages are held against each other: a compute shader that shares their stem runs
//! in a pipeline of its own.

mod immediates;
mod interpolation;
mod resources;

use super::check::meetings;
use super::programs::HandOver;
use super::{LinkedProgram, Shader, Sources, mismatch};
use crate::interface::reflect::Varying;

/// Adds wgpu's mismatches to the programs that have no others, and mends the modules of the rest.
pub(super) fn link(shaders: &mut [Shader], programs: &mut [LinkedProgram], sources: Sources<'_>) {
    for linked in programs.iter_mut() {
        for HandOver { from, to } in hand_overs(shaders, linked) {
            let meetings = meetings(&shaders[from], &shaders[to]);
            let found = meetings.iter().flat_map(resources::mismatches).collect();
            linked.mismatches.extend(mismatch::errors(found, sources));
        }
    }
    interpolation::agree(shaders, programs, sources);
    let pairs = Vec::from_iter(programs.iter().flat_map(|linked| hand_overs(shaders, linked)));
    immediates::unpad(shaders, &pairs);
}

/// Mends a reloaded shader as linking mended the `built` one. Gives the inputs whose interpolation
/// is not what the vertex shader was given.
pub(super) fn mend_as_built(built: &Shader, shader: &mut Shader) -> Vec<Varying> {
    if !built.variants[0].reflection.is_for_wgpu {
        return Vec::new();
    }
    let changed = interpolation::agree_as_built(built, shader);
    immediates::unpad_as_built(&built.variants[0], &mut shader.variants[0]);
    changed
}

/// The pairs of a vertex and a fragment shader for wgpu, in a program that has no mismatch so far.
fn hand_overs(shaders: &[Shader], linked: &LinkedProgram) -> Vec<HandOver> {
    let is_for_wgpu = |shader: usize| shaders[shader].variants[0].reflection.is_for_wgpu;
    let mut pairs = linked.program.hand_overs(shaders);
    pairs.retain(|pair| {
        linked.mismatches.is_empty() && is_for_wgpu(pair.from) && is_for_wgpu(pair.to)
    });
    pairs
}

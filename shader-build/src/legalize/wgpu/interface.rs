//! Passes that qualify outputs and buffers as wgpu expects.

use crate::ir::{Contents, Keyword, Keywords, Module, Storage, Variable};
use crate::language::Stage;

pub(super) const SAMPLING: Keywords = Keywords::of(&[Keyword::Centroid, Keyword::Sample]);

fn is_user_output(variable: &Variable) -> bool {
    variable.storage == Storage::Output && variable.qualifiers.location.is_some()
}

/// wgpu wants `flat` on an integer where it is written, as well as where it is read.
pub(super) fn flatten_integer_outputs(module: &mut Module) {
    if module.stage != Stage::Vertex {
        return;
    }
    for output in module.variables.iter_mut().filter(|it| is_user_output(it)) {
        if !output.ty.is_aggregate() && module.types.contents(output.ty).any(Contents::INTEGERS) {
            output.qualifiers.keywords = output.qualifiers.keywords.with(Keyword::Flat);
        }
    }
}

/// A flat value is the same wherever it is sampled, and naga refuses to be told where.
pub(super) fn drop_sampling_of_flat_varyings(module: &mut Module) {
    for variable in module.variables.iter_mut().filter(|it| it.qualifiers.has(Keyword::Flat)) {
        let keywords = &mut variable.qualifiers.keywords;
        *keywords = keywords.without(SAMPLING);
    }
}

/// wgpu wants an index on both sources of dual-source blending, and otherwise on no output.
pub(super) fn number_blend_sources(module: &mut Module) {
    let is_dual = module.variables.iter().any(|it| it.qualifiers.index == Some(1));
    for output in module.variables.iter_mut().filter(|it| is_user_output(it)) {
        let index = &mut output.qualifiers.index;
        *index = is_dual.then_some(index.unwrap_or(0));
    }
}

/// wgpu reads a buffer's access from the variable alone, and has no write-only buffers.
pub(super) fn put_access_on_buffers(module: &mut Module) {
    for buffer in module.variables.iter_mut().filter(|it| it.storage == Storage::Buffer) {
        let block = module.types.block(buffer.ty).expect("a buffer is a block");
        let keywords = &mut buffer.qualifiers.keywords;
        *keywords = keywords.without(Keywords::NONE.with(Keyword::WriteOnly));
        if block.members.iter().all(|member| member.qualifiers.has(Keyword::ReadOnly)) {
            *keywords = keywords.with(Keyword::ReadOnly);
        }
    }
}

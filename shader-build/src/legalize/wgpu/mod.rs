//! The target for wgpu, which reads SPIR-V with naga and takes only what WGSL can say.

mod constants;
mod instructions;
mod interface;
mod layouts;
mod refusals;
mod samplers;
mod varyings;

use super::vulkan::FLATTEN_BUILT_INS;
use super::{ASSIGN_BINDINGS, Pass, RUN_INITIALIZERS, TargetRow};
use crate::ir::Features;

pub(crate) static WGPU: TargetRow = TargetRow {
    features: Features {
        copy_logical: false,
        // naga finds out for itself what is uniform, and takes no argument to be so.
        nonuniform: false,
        index_arguments: false,
        unused_resources: false,
        narrow_varyings: false,
        source_continued: false,
        holds_matrix: layouts::holds_matrix,
    },
    passes: &[
        Pass("split combined samplers", samplers::split),
        ASSIGN_BINDINGS,
        Pass("defer constants", constants::defer),
        RUN_INITIALIZERS,
        Pass("substitute built-in functions", instructions::substitute_built_ins),
        Pass("discard for every end of a fragment", instructions::only_discard),
        Pass("return zero at the end", instructions::return_zero_at_the_end),
        Pass("split varyings", varyings::split),
        FLATTEN_BUILT_INS,
        Pass("flatten integer outputs", interface::flatten_integer_outputs),
        Pass("number blend sources", interface::number_blend_sources),
        Pass("put access on buffers", interface::put_access_on_buffers),
    ],
    checks: refusals::CHECKS,
};

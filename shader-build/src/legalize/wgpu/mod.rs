//! The target for wgpu, which reads SPIR-V with naga and takes only what WGSL can say.

mod atomics;
mod ballots;
mod constants;
mod control_flow;
mod evaluator;
mod interface;
mod layouts;
mod math;
mod matrices;
mod operators;
mod push_constants;
mod refusals;
mod samplers;
mod subgroups;
mod textures;
mod varyings;
mod warnings;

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
        signed_modulo: false,
        unreachable: false,
    },
    passes: &[
        Pass("split combined samplers", samplers::split),
        ASSIGN_BINDINGS,
        Pass("merge constants of one id", constants::merge_equal_ids),
        Pass("defer constants", constants::defer),
        Pass("renumber large constant ids", constants::renumber_large_ids),
        RUN_INITIALIZERS,
        Pass("expand math functions", math::expand),
        Pass("expand subgroup operations", subgroups::expand),
        Pass("declare depth arrays", textures::declare_depth_arrays),
        Pass("hold non-uniform indices", textures::hold_nonuniform_indices),
        Pass("add fetch offsets", textures::add_fetch_offsets),
        Pass("separate layers", textures::separate_layers),
        Pass("respell operators", operators::respell),
        Pass("hold constant operands", evaluator::hold_constant_operands),
        Pass("discard for every end of a fragment", control_flow::only_discard),
        Pass("remove fall-through", control_flow::remove_fall_through),
        Pass("return zero at the end", control_flow::return_zero_at_the_end),
        Pass("split varyings", varyings::split),
        FLATTEN_BUILT_INS,
        Pass("flatten integer outputs", interface::flatten_integer_outputs),
        Pass("drop the sampling of flat varyings", interface::drop_sampling_of_flat_varyings),
        Pass("number blend sources", interface::number_blend_sources),
        Pass("put access on buffers", interface::put_access_on_buffers),
        Pass("flatten push constants", push_constants::flatten),
        Pass("hold atomics as scalars", atomics::hold_as_scalars),
        Pass("spell blocks", layouts::spell_blocks),
    ],
    checks: refusals::CHECKS,
    warnings: warnings::warnings,
};

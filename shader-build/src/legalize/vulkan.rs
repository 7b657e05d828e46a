//! The target for every version of Vulkan.

use super::{ASSIGN_BINDINGS, Pass, RUN_INITIALIZERS, TargetRow};
use crate::ir::{Contents, Features, Jump, Keyword, Module, Statement, Storage};
use crate::language::Stage;

pub(crate) static VULKAN: TargetRow = TargetRow {
    features: Features {
        copy_logical: true,
        nonuniform: true,
        index_arguments: true,
        unused_resources: true,
        narrow_varyings: true,
        source_continued: true,
        signed_modulo: true,
        unreachable: true,
    },
    passes: &[
        ASSIGN_BINDINGS,
        RUN_INITIALIZERS,
        FLATTEN_BUILT_INS,
        Pass("terminate on discard", terminate_on_discard),
    ],
    checks: &[],
    warnings: |_| Vec::new(),
};

pub(super) const FLATTEN_BUILT_INS: Pass = Pass("flatten integer built-ins", flatten_built_ins);

/// Vulkan wants `Flat` on every integer input of a fragment shader, the built-in ones too.
fn flatten_built_ins(module: &mut Module) {
    if module.stage != Stage::Fragment {
        return;
    }
    for id in &module.globals {
        let variable = &mut module.variables[id.0 as usize];
        if variable.qualifiers.built_in.is_some()
            && variable.storage == Storage::Input
            && module.types.contents(variable.ty).any(Contents::INTEGERS)
        {
            variable.qualifiers.keywords = variable.qualifiers.keywords.with(Keyword::Flat);
        }
    }
}

/// SPIR-V 1.6 deprecates `OpKill`, which `discard` otherwise becomes.
fn terminate_on_discard(module: &mut Module) {
    if module.spirv < 6 || module.stage != Stage::Fragment {
        return;
    }
    module.walk_statements_mut(|statement| {
        if let Statement::Jump(jump @ Jump::Discard, _) = statement {
            *jump = Jump::TerminateInvocation;
        }
    });
}

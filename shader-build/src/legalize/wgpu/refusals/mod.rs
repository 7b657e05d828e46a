//! What wgpu cannot do, or would silently do differently.

mod code;
mod tables;
mod variables;

use spirv::Capability;

use crate::language::Stage;
use crate::legalize::{Check, Lowered};
use crate::source::diagnostic::{Report, Span};

/// Those that can say best what is wrong come first.
pub(super) const CHECKS: &[Check] = &[
    stage,
    variables::each_global,
    code::each_expression,
    capabilities,
    code::specialization,
    code::layer_counts,
    variables::taken_together,
];

type Verdict = Result<(), Report>;

fn refuse(span: Span, what: &str) -> Verdict {
    Err(Report::error(span, format!("wgpu does not support {what}")).help("the target is `wgpu`"))
}

fn stage(&Lowered { module, .. }: &Lowered<'_>) -> Verdict {
    let main = module[module.entry].span;
    if !matches!(module.stage, Stage::Vertex | Stage::Fragment | Stage::Compute) {
        return refuse(main, &format!("{} shaders", module.stage));
    }
    if let Some(intrinsic) = module.intrinsics.all.first() {
        return refuse(intrinsic.span, "SPIR-V that is spelled by its numbers");
    }
    if let Some(&size) = module.modes.local_size_constants.iter().flatten().next() {
        let what = "a workgroup size that specialization constants set: use variants";
        return refuse(module[size].span, what);
    }
    let mut modes = module.modes.flags.iter().map(|flag| flag.0.mode);
    match modes.find(|mode| !tables::MODES.contains(mode)) {
        Some(mode) => refuse(main, &format!("the execution mode `{mode:?}`")),
        None => Ok(()),
    }
}

fn capabilities(lowered: &Lowered<'_>) -> Verdict {
    for &(capability, span) in lowered.capabilities {
        let what = match capability {
            _ if tables::CAPABILITIES.contains(&capability) => continue,
            Capability::InputAttachment => "input attachments",
            Capability::SampledBuffer | Capability::ImageBuffer => "texel buffers",
            Capability::PhysicalStorageBufferAddresses => "buffer references",
            Capability::ImageGatherExtended => "texel offsets that are not one constant",
            Capability::Int8 | Capability::Int16 => "8- and 16-bit integers",
            _ => &format!("the SPIR-V capability `{capability:?}`, which this needs"),
        };
        return refuse(span, what);
    }
    Ok(())
}

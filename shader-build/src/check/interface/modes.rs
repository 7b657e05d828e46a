//! The execution modes that each stage must have, and those that it has by default.

use spirv::ExecutionMode;

use crate::check::log::{Checked, Log};
use crate::ir::{ExprId, Modes, Module};
use crate::language::Extension::{
    ARB_compute_shader, ARB_post_depth_coverage, ARB_tessellation_shader, EXT_geometry_shader,
    EXT_mesh_shader, EXT_ray_query, EXT_ray_tracing, EXT_tessellation_shader,
    KHR_compute_shader_derivatives, NV_compute_shader_derivatives, NV_mesh_shader, NV_ray_tracing,
    OES_geometry_shader, OES_tessellation_shader,
};
use crate::language::builtins::RAY_TRACING;
use crate::language::{Behavior, Dialect, Gate, ModeGroup, ModeRow, Stage};
use crate::source::diagnostic::{Report, Span};

/// What a shader of the dialect's stage needs.
pub(super) fn stage_gate(dialect: &Dialect) -> Gate {
    match dialect.stage {
        Stage::TessellationControl | Stage::TessellationEvaluation => Gate::since(400, 320).or(&[
            ARB_tessellation_shader,
            EXT_tessellation_shader,
            OES_tessellation_shader,
        ]),
        Stage::Geometry => Gate::since(150, 320).or(&[EXT_geometry_shader, OES_geometry_shader]),
        Stage::Compute => Gate::since(420, 310).or(&[ARB_compute_shader]),
        Stage::Task | Stage::Mesh if dialect.has(NV_mesh_shader) => Gate::ALWAYS,
        Stage::Task | Stage::Mesh => Gate::extension(&[EXT_mesh_shader]).spirv(4),
        Stage::RayGeneration
        | Stage::Intersection
        | Stage::AnyHit
        | Stage::ClosestHit
        | Stage::Miss
        | Stage::Callable => match dialect.has(EXT_ray_tracing) {
            true => Gate::ALWAYS.spirv(4),
            // A shader that uses nothing of it, such as an empty miss shader, need not name it.
            false => Gate::desktop(460).or(&[EXT_ray_tracing, EXT_ray_query]),
        },
        Stage::Vertex | Stage::Fragment => Gate::ALWAYS,
    }
}

/// The SPIR-V version for a target that is not fixed. The Vulkan extensions behind some features
/// ask for a newer one than glslc does.
pub(super) fn preferred_spirv(module: &Module, dialect: &Dialect) -> u8 {
    let is_vendors = dialect.has(NV_ray_tracing) && !dialect.has(EXT_ray_tracing);
    let has_rays = RAY_TRACING.has(module.stage) && !is_vendors || dialect.has(EXT_ray_query);
    let lowest = module.spirv.max(if has_rays { 4 } else { 0 });
    module.modes.flags.iter().map(|entry| entry.0.preferred_spirv).fold(lowest, u8::max)
}

pub(super) fn finish_modes(module: &mut Module, log: &mut Log, dialect: &Dialect) -> Checked {
    let stage = module.stage;
    let span = module[module.entry].span;
    if stage == Stage::Geometry
        && module.globals.iter().any(|&id| module.passes_through(&module[id]))
    {
        derive_passthrough_output(&mut module.modes, log, span)?;
    }
    let modes = &mut module.modes;
    if let Some(example) = missing_declaration(modes, stage) {
        return log.fail(span, format!("a {stage} shader needs a declaration such as `{example}`"));
    }
    let has_both = dialect.has(NV_mesh_shader) && dialect.has(EXT_mesh_shader);
    let message = "a shader cannot have both GL_NV_mesh_shader and GL_EXT_mesh_shader";
    log.refuse(has_both && matches!(stage, Stage::Task | Stage::Mesh), span, message)?;
    if stage == Stage::Geometry && modes.number(ExecutionMode::Invocations).is_none() {
        modes.numbers.push((ModeRow::new(ExecutionMode::Invocations), 1));
    }
    if stage == Stage::TessellationEvaluation {
        modes.declare_default(ModeGroup::Spacing.mode(ExecutionMode::SpacingEqual), span);
        modes.declare_default(ModeGroup::Winding.mode(ExecutionMode::VertexOrderCcw), span);
    }
    if stage == Stage::Fragment {
        modes.declare(ModeRow::new(ExecutionMode::OriginUpperLeft), span);
    }
    if modes.has(ExecutionMode::PostDepthCoverage) {
        // The ARB extension implies early tests, and the EXT one asks for them.
        let is_early =
            dialect.has(ARB_post_depth_coverage) || modes.has(ExecutionMode::EarlyFragmentTests);
        log.refuse(!is_early, span, "`post_depth_coverage` needs `early_fragment_tests`")?;
        modes.declare(ModeRow::new(ExecutionMode::EarlyFragmentTests), span);
    }
    Ok(())
}

/// A geometry shader that passes its inputs through makes one primitive, like the one that it takes.
fn derive_passthrough_output(modes: &mut Modes, log: &mut Log, span: Span) -> Checked {
    let (output, corners) = match modes.in_group(ModeGroup::Input) {
        None => return Ok(()),
        Some(ExecutionMode::InputPoints) => (ExecutionMode::OutputPoints, 1),
        Some(ExecutionMode::InputLines) => (ExecutionMode::OutputLineStrip, 2),
        Some(ExecutionMode::Triangles) => (ExecutionMode::OutputTriangleStrip, 3),
        Some(_) => return log.fail(span, "a primitive with adjacency cannot be passed through"),
    };
    modes.declare_default(ModeGroup::Output.mode(output), span);
    if modes.number(ExecutionMode::OutputVertices).is_none() {
        modes.numbers.push((ModeRow::new(ExecutionMode::OutputVertices), corners));
    }
    Ok(())
}

/// An example of the first declaration that the stage needs and the shader lacks.
fn missing_declaration(modes: &Modes, stage: Stage) -> Option<&'static str> {
    let lacks_input = modes.in_group(ModeGroup::Input).is_none();
    let lacks_output = modes.in_group(ModeGroup::Output).is_none();
    let lacks_vertices = modes.number(ExecutionMode::OutputVertices).is_none();
    let lacks_primitives = modes.number(ExecutionMode::OutputPrimitivesEXT).is_none();
    Some(match stage {
        Stage::Geometry | Stage::TessellationEvaluation if lacks_input => "layout(triangles) in;",
        Stage::Geometry if lacks_output => "layout(triangle_strip) out;",
        Stage::Mesh if lacks_output => "layout(triangles) out;",
        Stage::Geometry | Stage::Mesh if lacks_vertices => "layout(max_vertices = 3) out;",
        Stage::Mesh if lacks_primitives => "layout(max_primitives = 1) out;",
        Stage::TessellationControl if lacks_vertices => "layout(vertices = 3) out;",
        _ => return None,
    })
}

/// Reports a constant number of vertices or of primitives that is above the declared maximum.
pub(super) fn check_mesh_counts(module: &Module, log: &mut Log, counts: &[ExprId; 2]) {
    const LIMITS: [(ExecutionMode, &str); 2] = [
        (ExecutionMode::OutputVertices, "vertices"),
        (ExecutionMode::OutputPrimitivesEXT, "primitives"),
    ];
    for (&argument, (mode, noun)) in counts.iter().zip(LIMITS) {
        if let (Some(count), Some(most)) = (module.literal(argument), module.modes.number(mode))
            && count > most.into()
        {
            let message = format!("this is {count} {noun}, but `max_{noun}` is {most}");
            log.report(Report::error(module[argument].span, message));
        }
    }
}

/// For a stage with workgroups. `derivative` is the first place that needs derivatives.
pub(super) fn check_derivative_group(
    module: &Module,
    log: &mut Log,
    dialect: &Dialect,
    derivative: Option<Span>,
) -> Checked {
    let span = module[module.entry].span;
    let modes = &module.modes;
    let [x, y, z] = modes.local_size.map(|size| size.unwrap_or(1));
    let is_fixed = modes.local_size_constants.iter().all(Option::is_none);
    match (modes.in_group(ModeGroup::Derivatives), derivative) {
        (Some(ExecutionMode::DerivativeGroupQuadsKHR), _) => {
            let message = "quads need an even `local_size_x` and `local_size_y`";
            log.refuse(is_fixed && (x | y) % 2 != 0, span, message)
        }
        (Some(_), _) => {
            let message = "the workgroup size must be a multiple of 4";
            log.refuse(is_fixed && x * y * z % 4 != 0, span, message)
        }
        (None, Some(at)) if dialect.has(NV_compute_shader_derivatives) => {
            let report =
                Report::warning(at, "without a derivative group, every derivative is zero");
            log.report(report.help("declare `layout(derivative_group_quadsNV) in;`"));
            Ok(())
        }
        (None, Some(at)) => {
            let message = format!("a {} shader has no derivatives by default", module.stage);
            let help = "enable GL_KHR_compute_shader_derivatives and declare \
                        `layout(derivative_group_quadsKHR) in;`";
            Err(log.report(Report::error(at, message).help(help)))
        }
        (None, None) => {
            let is_enabled = dialect.behavior(KHR_compute_shader_derivatives) == Behavior::Enable;
            let message = "GL_KHR_compute_shader_derivatives needs a `derivative_group` layout";
            log.refuse(is_enabled, span, message)
        }
    }
}

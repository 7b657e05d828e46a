//! Sizes the arrays of inputs and outputs that have an element for each vertex or primitive.
//!
//! The array and the layout qualifier that decides its size may come in either order, so both ask.

use spirv::ExecutionMode;

use super::implicit_sizes::{ImplicitSizes, Owner};
use crate::check::log::{Checked, Log};
use crate::ir::{Length, Module, Qualifiers, Struct, Variable, VariableId};
use crate::language::builtins::Elements;
use crate::language::{Keyword, ModeGroup, Stage, Storage};
use crate::source::diagnostic::{Report, Span};

/// `gl_MaxPatchVertices`
const MAX_PATCH_VERTICES: u32 = 32;

/// NVIDIA's extension lets a block have members for each view, of both vertices and primitives. It
/// then has an element for each vertex.
fn is_mixed(block: &Struct) -> bool {
    let any =
        |wanted: fn(&Qualifiers) -> bool| block.members.iter().any(|it| wanted(&it.qualifiers));
    any(|it| it.has(Keyword::PerView)) && any(|it| !it.has(Keyword::PerPrimitive))
}

/// The size that the declarations so far give the array, if they do.
fn per_vertex_length(module: &Module, variable: &Variable) -> Option<u32> {
    let is_primitive = variable.qualifiers.has(Keyword::PerPrimitive)
        || variable.qualifiers.built_in.is_some()
        || module.types.block(variable.ty).is_some_and(|block| {
            block.members[0].qualifiers.has(Keyword::PerPrimitive) && !is_mixed(block)
        });
    match (module.stage, variable.storage) {
        (Stage::Geometry, _) => {
            module.modes.in_group(ModeGroup::Input).map(|primitive| match primitive {
                ExecutionMode::InputPoints => 1,
                ExecutionMode::InputLines => 2,
                ExecutionMode::InputLinesAdjacency => 4,
                ExecutionMode::InputTrianglesAdjacency => 6,
                ExecutionMode::Triangles => 3,
                _ => unreachable!("a geometry shader takes no {primitive:?}"),
            })
        }
        (Stage::Fragment, _) => Some(3),
        (_, Storage::Input) => Some(MAX_PATCH_VERTICES),
        (Stage::Mesh, _)
            if variable
                .qualifiers
                .built_in
                .is_some_and(|row| row.length == Some(Elements::Indices)) =>
        {
            let corners = match module.modes.in_group(ModeGroup::Output)? {
                ExecutionMode::OutputPoints => 1,
                ExecutionMode::OutputLinesEXT => 2,
                _ => 3,
            };
            Some(corners * module.modes.number(ExecutionMode::OutputPrimitivesEXT)?)
        }
        (Stage::Mesh, _) if is_primitive => module.modes.number(ExecutionMode::OutputPrimitivesEXT),
        _ => module.modes.number(ExecutionMode::OutputVertices),
    }
}

fn size_per_vertex_array(
    module: &mut Module,
    log: &mut Log,
    sizes: &ImplicitSizes,
    id: VariableId,
    span: Span,
) -> Checked {
    let variable = &module[id];
    let Some(length) = per_vertex_length(module, variable) else { return Ok(()) };
    match module.types.length(variable.ty) {
        Some(Length::Unsized) => {
            sizes.set_length(module, log, Owner::Variable(id), Length::Fixed(length), span)
        }
        Some(Length::Fixed(size))
            if size == length || size < length && module.stage == Stage::Fragment =>
        {
            Ok(())
        }
        Some(Length::Specialized { default, .. }) if default == length => {
            log.report(Report::warning(
                span,
                format!("this array has {length} elements however it is specialized"),
            ));
            sizes.set_length(module, log, Owner::Variable(id), Length::Fixed(length), span)
        }
        _ => log.fail(
            span,
            format!("`{}` must have {length} elements, or no size", module.public_name(variable)),
        ),
    }
}

/// For when an execution mode has been declared.
pub(crate) fn size_per_vertex_arrays(
    module: &mut Module,
    log: &mut Log,
    sizes: &ImplicitSizes,
    span: Span,
) -> Checked {
    for index in 0..module.globals.len() {
        let id = module.globals[index];
        if module[id].per_vertex {
            size_per_vertex_array(module, log, sizes, id, span)?;
        }
    }
    Ok(())
}

/// For when a variable has been declared.
pub(crate) fn size_newest_variable(
    module: &mut Module,
    log: &mut Log,
    sizes: &ImplicitSizes,
) -> Checked {
    match module.variables.last() {
        Some(&Variable { per_vertex: true, span, .. }) => size_per_vertex_array(
            module,
            log,
            sizes,
            VariableId(module.variables.len() as u32 - 1),
            span,
        ),
        _ => Ok(()),
    }
}

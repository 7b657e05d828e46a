//! What a shader's own inputs and outputs may be.

use super::outputs::OutputDefaults;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{Length, Qualifiers, Variable};
use crate::language::builtins::{RAY_TRACING, WORKGROUP, arithmetic_gate};
use crate::language::{Contents, Dialect, Keyword, Keywords, Scalar, Stage, Storage, Type};
use crate::source::diagnostic::{Report, Span};

/// Whether a fragment input would be interpolated although its type cannot be.
pub(super) fn lacks_flat(contents: Contents, keywords: Keywords) -> bool {
    contents.any(Contents::INTEGERS.or(Contents::BITS_64))
        && !keywords.has(Keyword::Flat)
        && !keywords.has(Keyword::PerVertex)
}

pub(super) fn check_invariant(cx: &mut Context, storage: Storage, span: Span) -> Checked {
    let is_old_input = storage == Storage::Input
        && cx.dialect.stage != Stage::Vertex
        && !cx.dialect.since(420, 300);
    let message = "only an output can be `invariant`";
    cx.refuse(storage != Storage::Output && !is_old_input, span, message)
}

/// `gl_MaxMeshViewCountNV`
pub(super) const VIEWS: Length = Length::Fixed(4);

/// The type of what is `perviewNV`, with the size of its array over views filled in.
pub(super) fn with_views(
    cx: &mut Context,
    ty: Type,
    storage: Storage,
    span: Span,
) -> Checked<Type> {
    match cx.module.types.length(ty) {
        Some(VIEWS | Length::Unsized) if storage == Storage::Output => {
            let element = cx.module.types.part(ty, 0);
            Ok(cx.module.types.array_of(element, VIEWS))
        }
        _ => {
            cx.fail(span, "`perviewNV` is for an output array of `gl_MaxMeshViewCountNV` elements")
        }
    }
}

/// Whether a variable is an array with an element for each vertex or primitive.
fn is_per_vertex(dialect: &Dialect, storage: Storage, keywords: Keywords) -> bool {
    match (dialect.stage, storage) {
        (Stage::Geometry, Storage::Input) | (Stage::Mesh, Storage::Output) => true,
        (Stage::TessellationControl, _) | (Stage::TessellationEvaluation, Storage::Input) => {
            !keywords.has(Keyword::Patch)
        }
        (Stage::Fragment, Storage::Input) => keywords.has(Keyword::PerVertex),
        _ => false,
    }
}

pub(super) fn check_varying(
    cx: &mut Context,
    outputs: &OutputDefaults,
    variable: &mut Variable,
    xfb_stride: Option<u32>,
) -> Checked {
    let &mut Variable { span, mut ty, storage, .. } = variable;
    let stage = cx.dialect.stage;
    if !cx.module.is_user_varying(variable) {
        return Ok(());
    }
    cx.refuse(stage == Stage::Task, span, "a task shader has no inputs or outputs of its own")?;
    if WORKGROUP.has(stage) && storage == Storage::Input {
        return cx.fail(span, format!("{} has no inputs of its own", stage.with_article()));
    }
    if RAY_TRACING.has(stage) {
        let message = format!("nothing gives the inputs of {} a value", stage.with_article());
        cx.report(Report::warning(span, message));
    }
    let block = cx.module.types.block(ty);
    let members = block.map_or(Vec::new(), |block| block.members.clone());
    let is_all_patch =
        block.is_some() && members.iter().all(|member| member.qualifiers.has(Keyword::Patch));
    // What only passes through need not be an array.
    let is_single = variable.qualifiers.has(Keyword::Passthrough) && !matches!(ty, Type::Array(_));
    variable.per_vertex = !is_all_patch
        && !is_single
        && is_per_vertex(&cx.dialect, storage, variable.qualifiers.keywords);
    if variable.per_vertex {
        let Type::Array(id) = ty else {
            let name = cx.module.public_name(variable);
            let message =
                format!("`{name}` must be an array, with an element for each vertex or primitive");
            return cx.fail(span, message);
        };
        ty = cx.module.types[id].element;
    }
    if members.is_empty() {
        check_varying_type(cx, ty, storage, &variable.qualifiers, span)?;
    }
    for member in &members {
        check_varying_type(cx, member.ty, storage, &member.qualifiers, member.span)?;
    }
    let has_location = variable.qualifiers.location.is_some()
        || members.iter().any(|m| m.qualifiers.location.is_some());
    if !has_location && !cx.settings.auto_locations {
        let report = Report::error(
            span,
            format!("`{}` needs `layout(location = N)`", cx.module.public_name(variable)),
        );
        return Err(cx.report(report.help("or let the compiler choose, with -fauto-map-locations")));
    }
    let is_placed = variable.qualifiers.component.or(variable.qualifiers.index).is_some();
    cx.refuse(is_placed && !has_location, span, "`component` and `index` need a `location`")?;
    if storage == Storage::Output {
        outputs.pass_on(cx, variable, xfb_stride)?;
    }
    Ok(())
}

fn check_varying_type(
    cx: &mut Context,
    ty: Type,
    storage: Storage,
    qualifiers: &Qualifiers,
    span: Span,
) -> Checked {
    let contents = cx.contents(ty);
    let keywords = qualifiers.keywords;
    let is_es = cx.dialect.version.es;
    cx.refuse(contents.any(Contents::BOOL), span, "an input or output cannot hold a `bool`")?;
    if contents.any(Contents::BITS_8) {
        cx.require(&arithmetic_gate(Scalar::I8), span, |_| "an 8-bit input or output".into())?;
    }
    let message = "an input or output cannot hold a buffer reference";
    cx.refuse(contents.any(Contents::REFERENCE), span, message)?;
    if contents.any(Contents::ENCODED.or(Contents::LONG)) {
        return cx.fail(span, format!("an input or output cannot be of type {}", cx.shown(ty)));
    }
    let is_input = storage == Storage::Input;
    match cx.dialect.stage {
        Stage::Vertex if is_input => {
            cx.refuse(contents.any(Contents::STRUCT), span, "a vertex input cannot be a struct")?;
            let is_es_array = is_es && contents.any(Contents::ARRAY);
            cx.refuse(is_es_array, span, "in GLSL ES a vertex input cannot be an array")?;
            cx.refuse(keywords.any(Keywords::VARYING), span, "a vertex input is not interpolated")?;
        }
        Stage::Fragment if !is_input => {
            let is_wrong =
                contents.any(Contents::STRUCT.or(Contents::MATRIX).or(Contents::BITS_64));
            let message = "a fragment output cannot be a struct, a matrix or of a 64-bit type";
            cx.refuse(is_wrong, span, message)?;
            let message = "a fragment output is not interpolated";
            cx.refuse(keywords.any(Keywords::VARYING), span, message)?;
        }
        Stage::Fragment if lacks_flat(contents, keywords) => {
            return cx.fail(span, "a fragment input that holds integers or doubles must be `flat`");
        }
        stage if keywords.has(Keyword::Patch) => {
            let is_right = is_input == (stage == Stage::TessellationEvaluation);
            let message = "`patch` is for what the control shader passes to the evaluation shader";
            cx.refuse(!is_right, span, message)?;
        }
        _ => {}
    }
    let is_plain = matches!(cx.dialect.stage, Stage::Vertex | Stage::Fragment);
    let is_nested = is_es && is_plain && cx.module.types.depth(ty) > 1;
    cx.refuse(is_nested, span, "in GLSL ES an input or output cannot nest arrays and structs")
}

//! The rules on a call of a built-in function that go beyond its arguments' types. The function's
//! row says which apply.

use super::atomics::{check_atomic, check_ordering, check_split_barrier};
use super::cooperative::{check_cooperative_product, check_cooperative_transfer};
use super::learning::check_learning;
use super::signatures::Signature;
use super::tensors::check_tensor;
use super::textures::{check_footprint, check_image_readable, check_image_writable, check_texture};
use crate::check::context::Context;
use crate::check::decl::templates::tensor_type;
use crate::check::expr::coercion::convert;
use crate::check::expr::places::storage_of;
use crate::check::flow::Flow;
use crate::check::log::Checked;
use crate::ir::{Expr, ExprId, ExprKind, Module, VariableId};
use crate::language::builtins::{
    self, BuiltInFunction, Instruction, Learning, Lowering, Passing, Pattern, Rule,
};
use crate::language::needs::EXPLICIT_VERTICES;
use crate::language::{Bits, Gate, Keyword, Keywords, Precision, Stage, Storage, Type};
use crate::source::diagnostic::{Report, Span};

/// The arguments have been converted to the signature's types.
pub(super) fn built_in_call(
    cx: &mut Context,
    flow: &mut Flow,
    row: &'static BuiltInFunction,
    signature: &Signature,
    mut arguments: Vec<ExprId>,
    span: Span,
) -> Checked<ExprId> {
    for (index, slot) in arguments.iter_mut().enumerate() {
        let argument = *slot;
        if index < row.parameters.len()
            && matches!(row.parameters[index].pattern, Pattern::Spread)
            && cx.module[argument].ty != signature.generic
        {
            *slot = cx.construct(signature.generic, &[argument], span);
        } else if !matches!(signature.parameters[index].1, Passing::In) {
            *slot = special_argument(cx, row, argument, signature.parameters[index].1)?;
        }
    }
    if let Some(rule) = row.rule {
        check_rule(cx, flow, rule, signature.generic, &arguments, span)?;
    }
    check_lowering(cx, flow, row, signature, &mut arguments, span)?;
    let mut result = signature.result;
    if let Lowering::Learning(Learning::CreateTensor { is_view }) = row.lowering {
        result = tensor_type(cx, &std::mem::take(&mut arguments), is_view, span)?;
    }
    let list = cx.module.add_list(&arguments);
    let call = cx.node(ExprKind::BuiltIn(row, list), result, span);
    // A pass will make this a conversion of a 32-bit call, and a conversion has the precision and
    // the non-uniformity of its operands.
    if row.resizing_for(signature.generic).is_some() {
        return Ok(call);
    }
    cx.module[call].keywords = Keywords::NONE;
    cx.module[call].precision = match (signature.parameters.as_slice(), row.result) {
        _ if row.is_highp => Precision::High,
        ([(Type::Image(_), _), ..], _) => cx.module[arguments[0]].precision,
        (_, Pattern::Generic | Pattern::Component | Pattern::Transposed) => {
            cx.module[call].precision
        }
        _ => Precision::High,
    };
    Ok(call)
}

fn check_rule(
    cx: &mut Context,
    flow: &mut Flow,
    rule: Rule,
    generic: Type,
    arguments: &[ExprId],
    span: Span,
) -> Checked {
    match rule {
        Rule::Derivative => flow.derivatives.push((None, span)),
        Rule::DerivativeIfReached => flow.note_derivative_if_reached(span),
        Rule::Subgroup => {
            let gate = generic.scalar().map_or(Gate::ALWAYS, builtins::subgroup_type_gate);
            cx.require(&gate, span, |module| {
                format!("a subgroup operation on {}", module.shown(generic))
            })?;
        }
        Rule::Prints => check_printed(cx, &arguments[1..])?,
        Rule::CountsOutputs => flow
            .mesh_counts
            .extend(flow.body.map(|body| (body.function, [arguments[0], arguments[1]]))),
        Rule::Begins(section) => flow.delimit_section(&mut cx.log, section, false, span)?,
        Rule::Ends(section) => flow.delimit_section(&mut cx.log, section, true, span)?,
    }
    Ok(())
}

/// The rules that all functions with one kind of lowering share.
fn check_lowering(
    cx: &mut Context,
    flow: &mut Flow,
    row: &BuiltInFunction,
    signature: &Signature,
    arguments: &mut [ExprId],
    span: Span,
) -> Checked {
    match row.lowering {
        Lowering::Learning(how) => check_learning(cx, how, arguments, span),
        Lowering::Tensor(op) => check_tensor(cx, op, arguments, span),
        Lowering::Footprint(_) => check_footprint(cx, arguments, span),
        Lowering::Abort => {
            cx.module.modes.aborts = true;
            check_abort(cx, arguments)
        }
        Lowering::Texture(form) => check_texture(cx, flow, form, arguments, span),
        Lowering::Atomic([op, ..]) => check_atomic(cx, flow, op, signature, arguments, span),
        Lowering::ImageRead { .. } => check_image_readable(cx, arguments[0]),
        Lowering::ImageWrite => check_image_writable(cx, arguments[0]),
        Lowering::Barrier if cx.dialect.stage == Stage::TessellationControl => {
            flow.check_straight_line(&mut cx.log, row.name, span)
        }
        Lowering::SplitBarrier(op, _) if !arguments.is_empty() => {
            check_split_barrier(cx, flow, op, arguments, span)
        }

        Lowering::ExplicitBarrier(op) => check_ordering(cx, flow, op, arguments, span),
        Lowering::CooperativeLoad | Lowering::CooperativeStore => {
            check_cooperative_transfer(cx, row, arguments, span)
        }
        Lowering::CooperativeMulAdd => check_cooperative_product(cx, arguments, span),
        Lowering::Direct([Instruction::Extended(EXPLICIT_VERTICES, _), ..]) => {
            let Expr { keywords, span, .. } = cx.module[arguments[0]];
            let message = "only an input that is `__explicitInterpAMD` can be read at a vertex";
            cx.refuse(!keywords.has(Keyword::ExplicitInterpolation), span, message)
        }
        Lowering::Direct(_)
        | Lowering::Scoped(..)
        | Lowering::ScopedPerComponent(..)
        | Lowering::Pair(_)
        | Lowering::PerComponent(_)
        | Lowering::Hinted(_)
        | Lowering::Located(_)
        | Lowering::Processing(..)
        | Lowering::FragmentFetch(_)
        | Lowering::SplitBarrier(..)
        | Lowering::Select
        | Lowering::Dot
        | Lowering::IntegerDot { .. }
        | Lowering::MatrixCompMult
        | Lowering::QuadSwap(_)
        | Lowering::Ballot64
        | Lowering::Barrier
        | Lowering::FixedBarrier(..)
        | Lowering::Query(_)
        | Lowering::SubpassLoad
        | Lowering::DescriptorSize
        | Lowering::EmitMeshTasks => Ok(()),
    }
}

/// Checks an argument that is more than a value, and returns what is passed for it.
fn special_argument(
    cx: &mut Context,
    row: &BuiltInFunction,
    argument: ExprId,
    passing: Passing,
) -> Checked<ExprId> {
    let Expr { span, value, .. } = cx.module[argument];
    let literal = cx.module.literal(argument);
    match (passing, literal) {
        (Passing::In | Passing::Out | Passing::InOut, _) | (Passing::Literal, Some(_)) => {}
        (Passing::Memory, _) => {
            let is_swizzle =
                matches!(cx.module[argument].kind, ExprKind::Swizzle(_, it) if it.len > 1);
            cx.refuse(is_swizzle, span, "this argument cannot be a swizzle")?;
            let is_memory =
                storage_of(&cx.module, argument).is_some_and(|it| it.row().is_addressable);
            cx.refuse(!is_memory, span, "this argument must be in a buffer or in shared memory")?;
        }
        (Passing::Interpolant, _) => check_interpolant(cx, argument, span)?,
        (Passing::Constant | Passing::Lane, _) if value.is_some() => {}
        (Passing::Lane, _) => cx.require(&Gate::ALWAYS.spirv(5), span, |_| {
            "an invocation id that is no constant".into()
        })?,
        (Passing::ClusterSize, None) if value.is_some() => {}
        (Passing::ClusterSize, Some(size)) => {
            cx.refuse(!size.is_power_of_two(), span, "the cluster size must be a power of two")?
        }
        (Passing::Committed, Some(_)) => return Ok(convert(cx, argument, Type::UINT)),
        (Passing::Payload(space), Some(location)) => {
            let found = payload(&cx.module, space, location);
            if let Some(id) = found {
                return Ok(cx.module.add_use(id, span));
            }
            let keyword = Keyword::of_storage(space).expect("a payload has a keyword").spelling();
            let message = format!("no `{keyword}` variable has location {}", location as i64);
            // These instructions take the number alone, so the module is valid all the same.
            let Lowering::Located(_) = row.lowering else { return cx.log.miss(span, message) };
            cx.report(Report::warning(span, message));
        }
        (
            Passing::Constant
            | Passing::Literal
            | Passing::ClusterSize
            | Passing::Committed
            | Passing::Payload(_),
            _,
        ) => return cx.fail(span, "this argument must be a constant expression"),
    }
    Ok(argument)
}

fn check_interpolant(cx: &mut Context, mut part: ExprId, span: Span) -> Checked {
    let message = "only an input can be interpolated";
    cx.refuse(storage_of(&cx.module, part) != Some(Storage::Input), span, message)?;
    while let ExprKind::Index(base, _) = cx.module[part].kind {
        part = base;
    }
    let is_whole = match cx.module[part].kind {
        ExprKind::Member(base, _) => cx.module.types.block(cx.module[base].ty).is_some(),
        kind => matches!(kind, ExprKind::Variable(_)),
    };
    let is_forbidden = cx.dialect.version.es && !is_whole;
    cx.refuse(is_forbidden, span, "GLSL ES cannot interpolate a swizzle or a member of a struct")
}

fn payload(module: &Module, space: Storage, location: Bits) -> Option<VariableId> {
    module.globals.iter().copied().find(|&id| {
        module[id].storage.row().payload_space == Some(space)
            && module[id].qualifiers.location.map(Bits::from) == Some(location)
    })
}

fn check_abort(cx: &mut Context, arguments: &[ExprId]) -> Checked {
    for &value in arguments.iter().skip(1) {
        let Expr { ty, span, .. } = cx.module[value];
        cx.refuse(matches!(ty, Type::Reference(_)), span, "a message cannot hold a reference")?;
    }
    Ok(())
}

fn check_printed(cx: &mut Context, values: &[ExprId]) -> Checked {
    for &value in values {
        let Expr { ty, span, .. } = cx.module[value];
        let is_unprintable = !matches!(ty, Type::Vector(..) | Type::Reference(_));
        cx.refuse(is_unprintable, span, "only scalars and vectors can be printed")?;
    }
    Ok(())
}

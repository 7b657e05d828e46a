//! The rules on atomic functions, and on the scopes and semantics that they and barriers take.

use spirv::{MemorySemantics, Op, Scope};

use super::signatures::Signature;
use super::textures::{check_image_readable, check_image_writable};
use crate::check::context::Context;
use crate::check::expr::places::check_writable;
use crate::check::flow::Flow;
use crate::check::log::Checked;
use crate::ir::ExprId;
use crate::language::Extension::KHR_memory_scope_semantics;
use crate::language::builtins::{self, Passing, WORKGROUP};
use crate::language::{Format, Gate, Stage, Type};
use crate::source::diagnostic::Span;

type Semantics = MemorySemantics;

const WORKGROUP_SCOPE: u32 = Scope::Workgroup as u32;
const ORDERS: Semantics =
    Semantics::ACQUIRE.union(Semantics::RELEASE).union(Semantics::ACQUIRE_RELEASE);
/// The semantics that only the Vulkan memory model has.
const MODEL_ONLY: Semantics =
    Semantics::MAKE_AVAILABLE.union(Semantics::MAKE_VISIBLE).union(Semantics::VOLATILE);
const CLASSES: Semantics = Semantics::UNIFORM_MEMORY
    .union(Semantics::WORKGROUP_MEMORY)
    .union(Semantics::IMAGE_MEMORY)
    .union(Semantics::OUTPUT_MEMORY);

/// What Vulkan forbids about one pair of storage classes and semantics on an instruction.
fn semantics_fault(op: Op, classes: Semantics, semantics: Semantics) -> Option<&'static str> {
    let order = semantics & ORDERS;
    let acquires = !(order - Semantics::RELEASE).is_empty();
    let releases = !(order - Semantics::ACQUIRE).is_empty();
    let is_barrier = matches!(op, Op::ControlBarrier | Op::MemoryBarrier);
    let faults = [
        (!CLASSES.contains(classes), "the storage classes must be `gl_StorageSemantics` constants"),
        (
            !(ORDERS | MODEL_ONLY).contains(semantics),
            "the semantics must be `gl_Semantics` constants",
        ),
        (
            order.bits().count_ones() > 1,
            "the semantics can have only one of acquire, release and acquire-release",
        ),
        (acquires && op == Op::AtomicStore, "a store cannot acquire"),
        (releases && op == Op::AtomicLoad, "a load or a failed comparison cannot release"),
        (order.is_empty() && op == Op::MemoryBarrier, "a memory barrier must acquire or release"),
        (
            !order.is_empty() && classes.is_empty(),
            "semantics that acquire or release need a storage class",
        ),
        (
            order.is_empty() && !classes.is_empty(),
            "a storage class needs semantics that acquire or release",
        ),
        (
            semantics.contains(Semantics::MAKE_AVAILABLE) && !releases,
            "making writes available needs a release",
        ),
        (
            semantics.contains(Semantics::MAKE_VISIBLE) && !acquires,
            "making writes visible needs an acquire",
        ),
        (semantics.contains(Semantics::VOLATILE) && is_barrier, "a barrier cannot be volatile"),
    ];
    faults.into_iter().find(|fault| fault.0).map(|fault| fault.1)
}

pub(super) fn check_atomic(
    cx: &mut Context,
    flow: &mut Flow,
    op: Op,
    signature: &Signature,
    arguments: &[ExprId],
    span: Span,
) -> Checked {
    let target = arguments[0];
    let reads = op != Op::AtomicStore;
    let writes = op != Op::AtomicLoad;
    let on_image = matches!(cx.module[target].ty, Type::Image(_));
    if on_image {
        if reads {
            check_image_readable(cx, target)?;
        }
        if writes {
            check_image_writable(cx, target)?;
        }
        let format = cx.module.root(target).and_then(|root| cx.module[root].qualifiers.format);
        let name = format.map(|format| format.name);
        let (lacks_format, message) = match signature.generic {
            Type::Vector(_, 2) => (name != Some("rg16f"), "this needs the format `rg16f`"),
            Type::Vector(_, 4) => (name != Some("rgba16f"), "this needs the format `rgba16f`"),
            _ => (
                !format.is_some_and(Format::is_atomic),
                "an image needs a format such as `r32ui` for atomic operations",
            ),
        };
        cx.refuse(lacks_format, span, message)?;
    } else if writes {
        check_writable(cx, target)?;
    }
    let (gate, _) = builtins::atomic_needs(op, signature.generic, on_image);
    cx.require(&gate, span, |module| {
        format!("this atomic operation on {}", module.shown(signature.generic))
    })?;
    match signature.parameters.iter().position(|parameter| parameter.1 == Passing::Literal) {
        Some(first) => check_ordering(cx, flow, op, &arguments[first..], span),
        None => Ok(()),
    }
}

/// `arguments` are the scopes, and then pairs of storage classes and semantics.
pub(super) fn check_ordering(
    cx: &mut Context,
    flow: &mut Flow,
    op: Op,
    arguments: &[ExprId],
    span: Span,
) -> Checked {
    cx.require(&Gate::extension(&[KHR_memory_scope_semantics]), span, |_| {
        "giving a scope and semantics".into()
    })?;
    let number = |&it: &ExprId| cx.module.literal(it).expect("their rows ask for literals") as u32;
    let numbers: Vec<u32> = arguments.iter().map(number).collect();
    let (scopes, pairs) = numbers.split_at(1 + usize::from(op == Op::ControlBarrier));
    check_scopes(cx, flow, scopes, span)?;
    let mut needs_model = scopes.contains(&(Scope::QueueFamily as u32));
    // The second pair is for a comparison that fails, which only loads.
    for (pair, op) in pairs.chunks(2).zip([op, Op::AtomicLoad]) {
        let classes = Semantics::from_bits_retain(pair[0]);
        let semantics = Semantics::from_bits_retain(pair[1]);
        if let Some(fault) = semantics_fault(op, classes, semantics) {
            return cx.fail(span, fault);
        }
        let orders_alone =
            semantics.intersects(ORDERS) && scopes.last() == Some(&(Scope::Invocation as u32));
        flow.refuse_if_reached(
            &mut cx.log,
            orders_alone,
            span,
            "the scope of one invocation takes only relaxed semantics",
        )?;
        let differs = (pair[1] ^ pairs[1]) & Semantics::VOLATILE.bits() != 0;
        cx.refuse(differs, span, "both semantics must be volatile, or neither")?;
        needs_model |=
            semantics.intersects(MODEL_ONLY) || classes.contains(Semantics::OUTPUT_MEMORY);
    }
    if needs_model { cx.use_vulkan_memory_model(span) } else { Ok(()) }
}

/// Arriving at a barrier can only release, and waiting for it only acquire.
pub(super) fn check_split_barrier(
    cx: &mut Context,
    flow: &mut Flow,
    op: Op,
    arguments: &[ExprId],
    span: Span,
) -> Checked {
    check_ordering(cx, flow, Op::ControlBarrier, arguments, span)?;
    let allowed =
        if op == Op::ControlBarrierArriveINTEL { Semantics::RELEASE } else { Semantics::ACQUIRE };
    let forbidden = u64::from((ORDERS - allowed).bits());
    let is_wrong =
        cx.module.literal(arguments[3]).is_some_and(|semantics| semantics & forbidden != 0);
    cx.refuse(is_wrong, span, "arriving can only release, and waiting can only acquire")
}

/// A memory scope, after an execution scope if there are two.
fn check_scopes(cx: &mut Context, flow: &mut Flow, scopes: &[u32], span: Span) -> Checked {
    let is_unknown = scopes
        .iter()
        .any(|&scope| matches!(Scope::from_u32(scope), None | Some(Scope::CrossDevice)));
    cx.refuse(is_unknown, span, "a scope must be one of the `gl_Scope` constants")?;
    let is_too_wide =
        scopes.len() == 2 && scopes[0] != WORKGROUP_SCOPE && scopes[0] != Scope::Subgroup as u32;
    flow.refuse_if_reached(
        &mut cx.log,
        is_too_wide,
        span,
        "the execution scope must be the workgroup or the subgroup",
    )?;
    let has_workgroups =
        WORKGROUP.has(cx.dialect.stage) || cx.dialect.stage == Stage::TessellationControl;
    flow.refuse_if_reached(
        &mut cx.log,
        scopes.contains(&WORKGROUP_SCOPE) && !has_workgroups,
        span,
        "this stage has no workgroups",
    )
}

//! The rules on atomic functions, and on the scopes and semantics that they and barriers take.

use spirv::{MemorySemantics as Semantics, Op, Scope};

use super::call::signatures::Signature;
use super::{Checked, Checker};
use crate::ir::*;
use crate::language::Extension::KHR_memory_scope_semantics;
use crate::language::builtins::{self, Mode, WORKGROUP};
use crate::language::{Gate, Stage};
use crate::source::diagnostic::Span;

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
    let (acquires, releases) =
        (!(order - Semantics::RELEASE).is_empty(), !(order - Semantics::ACQUIRE).is_empty());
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

impl Checker<'_> {
    pub(super) fn check_atomic(
        &mut self,
        op: Op,
        signature: &Signature,
        arguments: &[ExprId],
        span: Span,
    ) -> Checked {
        let (target, reads, writes) = (arguments[0], op != Op::AtomicStore, op != Op::AtomicLoad);
        let on_image = matches!(self.module[target].ty, Type::Image(_));
        if on_image {
            self.check_image_access(target, reads, writes)?;
            let format =
                self.module.root(target).and_then(|root| self.module[root].qualifiers.format);
            let lacks_format = !format.is_some_and(Format::is_atomic);
            self.refuse(
                lacks_format,
                span,
                "an image needs a format such as `r32ui` for atomic operations",
            )?;
        } else if writes {
            self.check_writable(target)?;
        }
        let (gate, _) =
            builtins::atomic_needs(op, signature.generic.scalar().unwrap_or(Scalar::I32), on_image);
        self.require(&gate, span, |checker| {
            format!("this atomic operation on {}", checker.shown(signature.generic))
        })?;
        match signature.parameters.iter().position(|parameter| parameter.1 == Mode::Literal) {
            Some(first) => self.check_ordering(op, &arguments[first..], span),
            None => Ok(()),
        }
    }

    /// `arguments` are the scopes, and then pairs of storage classes and semantics.
    pub(super) fn check_ordering(&mut self, op: Op, arguments: &[ExprId], span: Span) -> Checked {
        self.require(&Gate::extension(&[KHR_memory_scope_semantics]), span, |_| {
            "giving a scope and semantics".into()
        })?;
        let numbers: Vec<u32> =
            arguments.iter().map(|&it| self.module.literal(it).unwrap_or(0) as u32).collect();
        let (scopes, pairs) = numbers.split_at(1 + usize::from(op == Op::ControlBarrier));
        self.check_scopes(scopes, span)?;
        let mut needs_model = scopes.contains(&(Scope::QueueFamily as u32));
        // The second pair is for a comparison that fails, which only loads.
        for (pair, op) in pairs.chunks(2).zip([op, Op::AtomicLoad]) {
            let (classes, semantics) =
                (Semantics::from_bits_retain(pair[0]), Semantics::from_bits_retain(pair[1]));
            if let Some(fault) = semantics_fault(op, classes, semantics) {
                return self.fail(span, fault);
            }
            let orders_alone =
                semantics.intersects(ORDERS) && scopes.last() == Some(&(Scope::Invocation as u32));
            self.refuse_if_reached(
                orders_alone,
                span,
                "the scope of one invocation takes only relaxed semantics",
            )?;
            let differs = (pair[1] ^ pairs[1]) & Semantics::VOLATILE.bits() != 0;
            self.refuse(differs, span, "both semantics must be volatile, or neither")?;
            needs_model |=
                semantics.intersects(MODEL_ONLY) || classes.contains(Semantics::OUTPUT_MEMORY);
        }
        if needs_model { self.use_vulkan_memory_model(span) } else { Ok(()) }
    }

    /// A memory scope, after an execution scope if there are two.
    fn check_scopes(&mut self, scopes: &[u32], span: Span) -> Checked {
        let is_unknown = scopes
            .iter()
            .any(|&scope| matches!(Scope::from_u32(scope), None | Some(Scope::CrossDevice)));
        self.refuse(is_unknown, span, "a scope must be one of the `gl_Scope` constants")?;
        let is_too_wide = scopes.len() == 2
            && scopes[0] != WORKGROUP_SCOPE
            && scopes[0] != Scope::Subgroup as u32;
        self.refuse_if_reached(
            is_too_wide,
            span,
            "the execution scope must be the workgroup or the subgroup",
        )?;
        let has_workgroups =
            WORKGROUP.has(self.dialect.stage) || self.dialect.stage == Stage::TessellationControl;
        self.refuse_if_reached(
            scopes.contains(&WORKGROUP_SCOPE) && !has_workgroups,
            span,
            "this stage has no workgroups",
        )
    }
}

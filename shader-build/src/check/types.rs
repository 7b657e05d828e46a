//! Rules on types that declarations and expressions share.

use rustc_hash::FxHashMap;

use super::context::Context;
use super::log::{Checked, Log};
use super::scope::declared_twice;
use crate::ir::{ExprId, Length, Member, Module};
use crate::language::builtins::arithmetic_gate;
use crate::language::{Contents, INTRINSICS, Scalar, StructId, Type};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::Name;

/// SPIR-V's limits on one struct.
const MAX_MEMBERS: usize = 16_383;
const MAX_DEPTH: u32 = 250;
/// Keeps every size in bytes within 32 bits.
const MAX_COMPONENTS: u32 = 1 << 28;

/// The error for an expression that had to be constant. If it fails only because SPIR-V cannot
/// specialize one of its operations, the report points to that.
pub(super) fn not_constant(module: &Module, whole: ExprId, message: String) -> Report {
    let report = Report::error(module[whole].span, message);
    let mut part = whole;
    loop {
        let mut unvalued = None;
        let mut is_specialized = false;
        module.for_each_operand(module[part].kind, |operand| {
            unvalued = unvalued.or(module[operand].value.is_none().then_some(operand));
            is_specialized |= module[operand].is_specialized();
        });
        match unvalued {
            Some(operand) => part = operand,
            None if is_specialized && module[part].value.is_none() => {
                return report.related(
                    module[part].span,
                    "SPIR-V cannot do this to a specialization constant",
                );
            }
            None => return report,
        }
    }
}

/// Refuses a type whose values cannot be held or copied.
pub(super) fn check_first_class(cx: &mut Context, ty: Type, span: Span, what: &str) -> Checked {
    let is_block =
        matches!(ty, Type::Struct(_) | Type::Array(_)) && cx.module.types.block(ty).is_some();
    match is_block
        || matches!(ty, Type::String)
        || cx.contents(ty).any(Contents::OPAQUE.or(Contents::UNSIZED))
    {
        true => cx.fail(span, format!("{} cannot be {what}", cx.shown(ty))),
        false => Ok(()),
    }
}

/// Refuses a type that cannot be copied or compared as a whole.
pub(super) fn check_aggregate_use(cx: &mut Context, ty: Type, span: Span, what: &str) -> Checked {
    if let Type::Vector(..) | Type::Matrix(..) = ty {
        return Ok(());
    }
    check_first_class(cx, ty, span, what)?;
    if cx.contents(ty).any(Contents::SPECIALIZED) {
        let message =
            format!("an array sized by a specialization constant cannot be {what} as a whole");
        return cx.fail(span, message);
    }
    require_arithmetic(cx, ty, span)
}

/// Refuses a type that holds 8- or 16-bit scalars which the shader may only load and store.
pub(super) fn require_arithmetic(cx: &mut Context, ty: Type, span: Span) -> Checked {
    let contents = cx.contents(ty);
    // The components of a matrix may be a `spirv_type`, which no extension stands behind.
    if !contents.any(Contents::NARROW)
        || matches!(ty, Type::Cooperative(..)) && INTRINSICS.is_provided(&cx.dialect)
    {
        return Ok(());
    }
    for scalar in
        Scalar::ALL.into_iter().filter(|&scalar| scalar.width() < 32 && contents.has(scalar))
    {
        cx.require(&arithmetic_gate(scalar), span, |module| {
            format!("this use of {}", module.shown(ty))
        })?;
    }
    Ok(())
}

pub(super) fn array_of(
    module: &mut Module,
    log: &mut Log,
    element: Type,
    length: Length,
    span: Span,
) -> Checked<Type> {
    let ty = module.types.array_of(element, length);
    check_type_limits(module, log, ty, span).map(|()| ty)
}

pub(super) fn set_members(cx: &mut Context, id: StructId, members: Vec<Member>) -> Checked {
    let span = cx.module.types[id].span;
    cx.refuse(members.is_empty(), span, "a struct or block needs at least one member")?;
    if members.len() > MAX_MEMBERS {
        return cx.fail(span, format!("more members than SPIR-V's limit of {MAX_MEMBERS}"));
    }
    /// Up to here, comparing every pair of names is quicker than hashing them.
    const FEW: usize = 16;
    let mut seen = FxHashMap::default();
    for (index, member) in members.iter().enumerate() {
        let earlier = match members.len() {
            ..=FEW => members[..index]
                .iter()
                .find(|other| other.name.0 == member.name.0)
                .map(|other| other.span),
            _ => seen.insert(member.name.0, member.span),
        };
        if let Some(earlier) = earlier {
            return Err(declared_twice(
                cx,
                Name { symbol: member.name, span: member.span },
                earlier,
            ));
        }
    }
    cx.module.types.set_members(id, members);
    check_type_limits(&cx.module, &mut cx.log, Type::Struct(id), span)
}

fn check_type_limits(module: &Module, log: &mut Log, ty: Type, span: Span) -> Checked {
    if module.types.depth(ty) > MAX_DEPTH {
        return log
            .fail(span, format!("arrays and structs nest deeper than the limit of {MAX_DEPTH}"));
    }
    if module.types.components(ty) > MAX_COMPONENTS {
        return log
            .fail(span, format!("the type has more than the limit of {MAX_COMPONENTS} scalars"));
    }
    Ok(())
}

/// `ty` with the sizes that it lacks taken from `model`.
pub(super) fn sized_like(module: &mut Module, ty: Type, model: Type) -> Type {
    let (Type::Array(own), Type::Array(other)) = (ty, model) else { return ty };
    let own = &module.types[own];
    let other = &module.types[other];
    let length = if own.length == Length::Unsized { other.length } else { own.length };
    let element = sized_like(module, own.element, other.element);
    module.types.array_of(element, length)
}

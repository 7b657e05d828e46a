//! Calls and constants that wgpu cannot take.

use rustc_hash::FxHashSet;
use spirv::GlslStd450Op::{FrexpStruct, PackDouble2x32, UnpackDouble2x32};
use spirv::Op;

use super::{Verdict, refuse, variables};
use crate::ir::{
    Bits, Contents, Dim, Expr, ExprId, ExprKind, Image, Module, Scalar, Storage, Type, Types, fold,
};
use crate::language::Stage;
use crate::language::builtins::texture::{FETCH, Form, GATHER, GRAD, Role};
use crate::language::builtins::{BuiltInFunction, Instruction, Lowering};
use crate::legalize::Lowered;
use crate::legalize::wgpu::constants::MAX_ID;
use crate::source::diagnostic::Span;

pub(super) fn each_expression(&Lowered { module, usage, .. }: &Lowered<'_>) -> Verdict {
    // Each mention of a named table is an expression of its own.
    let mut constants = FxHashSet::default();
    for id in usage.reached() {
        let Expr { kind, ty, span, value, .. } = module[id];
        if module.types.contents(ty).any(Contents::ENCODED.or(Contents::LONG)) {
            return refuse(span, &format!("the type {}", module.shown(ty)));
        }
        if let Some(row) = module.built_in_named(id) {
            variables::built_in(module, row, span)?;
        } else if let ExprKind::BuiltIn(row, arguments) = kind {
            call(module, row, module.list(arguments), span)?;
        } else if module[id].is_constant() && constants.insert((value, ty)) {
            finite(module, id)?;
        }
    }
    Ok(())
}

pub(super) fn specialization(&Lowered { module, usage, .. }: &Lowered<'_>) -> Verdict {
    if let Some(&length) = usage.specialized_lengths.first() {
        return refuse(module[length].span, "arrays sized by specialization constants");
    }
    let constants = module.variables.iter().filter(|it| it.qualifiers.constant_id.is_some());
    for constant in constants {
        if constant.ty.scalar().is_some_and(Scalar::is_encoded) {
            return refuse(constant.span, &format!("the type {}", module.shown(constant.ty)));
        }
        if constant.qualifiers.constant_id > Some(MAX_ID) {
            return refuse(constant.span, &format!("this `constant_id`: use one up to {MAX_ID}"));
        }
        constant.initializer.map_or(Ok(()), |default| finite(module, default))?;
    }
    Ok(())
}

/// naga's size of an array image has no number of layers, so only the other components may be
/// picked.
pub(super) fn layer_counts(&Lowered { module, usage, .. }: &Lowered<'_>) -> Verdict {
    let has_layers = |id: ExprId| match module[id].kind {
        ExprKind::BuiltIn(row, arguments) => {
            matches!(row.lowering, Lowering::Query(Op::ImageQuerySize | Op::ImageQuerySizeLod))
                && matches!(module[module.list(arguments)[0]].ty, Type::Image(it) if it.arrayed)
        }
        _ => false,
    };
    let mut harmless = FxHashSet::default();
    for id in usage.reached() {
        if let ExprKind::Swizzle(mut size, swizzle) = module[id].kind
            && swizzle.as_slice().iter().all(|&component| component < 2)
        {
            while let ExprKind::Convert(inner) = module[size].kind {
                size = inner;
            }
            harmless.insert(size);
        }
    }
    match usage.reached().find(|id| has_layers(*id) && !harmless.contains(id)) {
        Some(id) => refuse(
            module[id].span,
            "the number of layers in a size: put `.xy` right after the call",
        ),
        None => Ok(()),
    }
}

fn finite(module: &Module, constant: ExprId) -> Verdict {
    let Expr { ty, span, .. } = module[constant];
    match module.value(constant) {
        Some(scalars) if !is_finite(&module.types, ty, scalars) => {
            refuse(span, "infinity or NaN in a constant of this type")
        }
        _ => Ok(()),
    }
}

/// `scalars` start with a value of the type.
fn is_finite(types: &Types, ty: Type, scalars: &[Bits]) -> bool {
    if !types.contents(ty).any(Contents::FLOATS) {
        return true;
    }
    if let Some(scalar) = ty.scalar() {
        let own = &scalars[..types.components(ty) as usize];
        return own.iter().all(|&bits| fold::real(scalar, bits).is_finite());
    }
    let mut start = 0;
    (0..types.part_count(ty)).all(|index| {
        let part = types.part(ty, index);
        let own = &scalars[start..];
        start += types.components(part) as usize;
        is_finite(types, part, own)
    })
}

fn call(module: &Module, row: &BuiltInFunction, arguments: &[ExprId], span: Span) -> Verdict {
    let first = arguments.first().map(|&argument| &module[argument]);
    let is_missing = match (row.lowering, first.map(|it| it.ty)) {
        _ if row.needs.iter().any(|need| need.newer.is_some()) => true,
        (Lowering::Texture(form), Some(Type::Image(image))) => {
            return sampling(module, form, image, &arguments[1..], span);
        }
        // A vendor's instruction set needs an extension of SPIR-V but no capability.
        (Lowering::Direct([Instruction::Extended(set, _), ..]), _) if set.starts_with("SPV_") => {
            true
        }
        (Lowering::Atomic(_), Some(Type::Image(_))) => true,
        (Lowering::Atomic(_), Some(Type::Vector(scalar, _))) if scalar.is_float() => {
            let is_shared =
                module.root(arguments[0]).is_some_and(|it| module[it].storage == Storage::Shared);
            is_shared || scalar != Scalar::F32
        }
        (Lowering::Barrier | Lowering::FixedBarrier(..) | Lowering::ExplicitBarrier(_), _)
            if module.stage != Stage::Compute =>
        {
            return refuse(span, &format!("barriers in {} shaders", module.stage));
        }
        (Lowering::Query(op), _) => op == Op::ImageQueryLod,
        (Lowering::Direct([Instruction::Glsl(PackDouble2x32 | UnpackDouble2x32), ..]), _) => true,
        // Only that of a `double` is left.
        (Lowering::Pair(Instruction::Glsl(FrexpStruct)), _) => true,
        // Only `debugPrintfEXT` takes a string.
        _ => match first.map(|it| it.kind) {
            Some(ExprKind::String(text)) => module.strings[text as usize].contains("%v"),
            _ => false,
        },
    };
    if is_missing { refuse(span, &format!("this use of `{}`", row.name)) } else { Ok(()) }
}

/// `arguments` are those after the sampler.
fn sampling(
    module: &Module,
    form: Form,
    image: Image,
    arguments: &[ExprId],
    span: Span,
) -> Verdict {
    let roles = form.roles(image);
    let given = |wanted| arguments.get(roles.iter().position(|&role| role == wanted)?);
    let is_biased = given(Role::Bias).is_some();
    let is_above_base = given(Role::Lod).is_some_and(|&level| module.literal(level) != Some(0));
    let what = match image.shadow {
        _ if form.has(FETCH) => return Ok(()),
        true if is_biased || is_above_base || form.has(GRAD) => {
            "depth comparison with a bias, gradients or a level other than 0"
        }
        false if image.scalar.is_integer() && !form.has(GATHER) => {
            "sampling an integer texture: use `texelFetch`"
        }
        false if image.dim == Dim::D1 && is_biased => "a bias on a one-dimensional texture",
        _ => return Ok(()),
    };
    refuse(span, what)
}

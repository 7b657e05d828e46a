//! The rules on the functions that take a `tensorARM`.

use spirv::Op;

use super::textures::{check_image_readable, check_image_writable};
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::ir::{ExprId, Length, Type};
use crate::source::diagnostic::Span;

/// The `gl_TensorOperands` constants.
const NONTEMPORAL: u64 = 1;
const OUT_OF_BOUNDS_VALUE: u64 = 2;

pub(super) fn check_tensor(cx: &mut Context, op: Op, arguments: &[ExprId], span: Span) -> Checked {
    let Type::StorageTensor(scalar, rank) = cx.module[arguments[0]].ty else {
        unreachable!("its row asks for one")
    };
    let &[tensor, coordinates, data, ref operands @ ..] = arguments else {
        let is_outside = cx.module.literal(arguments[1]) >= Some(rank.into());
        return cx.refuse(is_outside, span, "the dimension must be below the tensor's rank");
    };
    let is_read = op == Op::TensorReadARM;
    if is_read {
        check_image_readable(cx, tensor)?
    } else {
        check_image_writable(cx, tensor)?
    }

    let wanted = cx.module.types.array_of(Type::UINT, Length::Fixed(rank.into()));
    if cx.module[coordinates].ty != wanted {
        let message = format!("the coordinates must be of type {}", cx.shown(wanted));
        return cx.fail(cx.module[coordinates].span, message);
    }
    let element = Type::Vector(scalar, 1);
    let ty = cx.module[data].ty;
    let is_array = matches!(cx.module.types.length(ty), Some(it) if it != Length::Unsized);
    if element != if is_array { cx.module.types.part(ty, 0) } else { ty } {
        let message = format!("expected {}, or a sized array of that", cx.shown(element));
        return cx.fail(cx.module[data].span, message);
    }

    let Some((&mask, values)) = operands.split_first() else { return Ok(()) };
    let mask = cx.module.literal(mask).expect("its row asks for a literal");
    let known = if is_read { NONTEMPORAL | OUT_OF_BOUNDS_VALUE } else { NONTEMPORAL };
    cx.refuse(mask & !known != 0, span, "this access has no such tensor operand")?;
    let fits = match *values {
        [] => mask & OUT_OF_BOUNDS_VALUE == 0,
        [value] => {
            mask & OUT_OF_BOUNDS_VALUE != 0
                && cx.module[value].ty == element
                && cx.module[value].value.is_some()
        }
        _ => false,
    };
    let message =
        "one constant element follows `gl_TensorOperandsOutOfBoundsValueARM`, and nothing else";
    cx.refuse(!fits, span, message)
}

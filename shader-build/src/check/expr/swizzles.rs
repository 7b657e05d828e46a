//! Swizzles.

use crate::check::context::Context;
use crate::check::log::Checked;
use crate::check::types::require_arithmetic;
use crate::ir::{Expr, ExprId, ExprKind, Swizzle};
use crate::language::Extension::ARB_shading_language_420pack;
use crate::language::{Gate, Type};
use crate::source::diagnostic::{Report, Span};
use crate::syntax::ast::Name;

const COMPONENT_NAMES: [&str; 3] = ["xyzw", "rgba", "stpq"];
const PACK_420: Gate = Gate::desktop(420).or(&[ARB_shading_language_420pack]);

pub(super) fn named_swizzle(
    cx: &mut Context,
    base: ExprId,
    size: u8,
    name: Name,
    span: Span,
) -> Checked<ExprId> {
    let letters = cx.text(name.symbol).as_bytes();
    let mut components = [0; 4];
    // One bit for each of `COMPONENT_NAMES` that a letter comes from.
    let mut sets = 0_u8;
    let mut highest = 0;
    let mut count = 0;
    while count < letters.len() && count < 4 {
        let (set, component) = match letters[count] {
            letter @ b'x'..=b'z' => (0, letter - b'x'),
            b'w' => (0, 3),
            b'r' => (1, 0),
            b'g' => (1, 1),
            b'b' => (1, 2),
            b'a' => (1, 3),
            letter @ b's'..=b't' => (2, letter - b's'),
            letter @ b'p'..=b'q' => (2, letter - b'p' + 2),
            _ => break,
        };
        components[count] = component;
        sets |= 1 << set;
        highest = if component > highest { component } else { highest };
        count += 1;
    }
    if count < letters.len() || !sets.is_power_of_two() || highest >= size {
        let ty = cx.shown(cx.module[base].ty);
        let report =
            Report::error(name.span, format!("{ty} has no swizzle {}", cx.quoted(name.symbol)));
        let [a, b, c] = COMPONENT_NAMES.map(|names| &names[..size as usize]);
        let help = match count == letters.len() && highest < size {
            true => format!(
                "did you mean `{}`?",
                components[..count].iter().map(|&at| &a[at as usize..][..1]).collect::<String>()
            ),
            false => {
                format!("a swizzle is one to four letters from one of `{a}`, `{b}` and `{c}`")
            }
        };
        return Err(cx.report(report.help(help)));
    }
    if size == 1 {
        cx.require(&PACK_420, span, |_| "a swizzle of a scalar".into())?;
    }
    if count > 1 {
        require_arithmetic(cx, cx.module[base].ty, span)?;
    }
    Ok(add_swizzle(cx, base, &components[..count], span))
}

/// Picks components of a scalar or vector. A swizzle of a swizzle becomes one.
pub(crate) fn add_swizzle(cx: &mut Context, mut base: ExprId, picked: &[u8], span: Span) -> ExprId {
    let Expr { ty: Type::Vector(scalar, size), kind, value, .. } = cx.module[base] else {
        return base;
    };
    let mut swizzle = Swizzle { components: [0; 4], len: picked.len() as u8 };
    let ty = Type::Vector(scalar, swizzle.len);
    swizzle.components[..picked.len()].copy_from_slice(picked);
    if let (ExprKind::Swizzle(inner, first), None) = (kind, value) {
        swizzle.components = swizzle.components.map(|at| first.components[at as usize]);
        base = inner;
    } else if size == 1 {
        return if swizzle.len == 1 { base } else { cx.construct(ty, &[base], span) };
    }
    cx.node(ExprKind::Swizzle(base, swizzle), ty, span)
}

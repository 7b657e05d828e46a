//! Attributes of statements and functions.

use spirv::{LoopControl, SelectionControl};

use crate::check::Checker;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::language::attributes::{
    ATTRIBUTES, FUNCTION_ATTRIBUTES, INLINING_ATTRIBUTES, LOOP_ATTRIBUTES, SELECTION_ATTRIBUTES,
};
use crate::source::Order;
use crate::source::diagnostic::Report;
use crate::syntax::ast::{Attribute, Name};
use spirv::FunctionControl;

impl Checker<'_> {
    /// A later hint replaces an earlier one that it contradicts.
    pub fn loop_controls(
        &mut self,
        attributes: &[Attribute],
    ) -> Checked<Vec<(LoopControl, Option<u32>)>> {
        let mut controls: Vec<(LoopControl, Option<u32>)> = Vec::new();
        for attribute in attributes {
            let span = attribute.name.span;
            let name = self.cx.text(attribute.name.symbol);
            let row = LOOP_ATTRIBUTES.iter().find(|row| {
                let count = attribute.arguments.len();
                row.name == name
                    && (count == usize::from(row.lowest.is_some())
                        || count == 0 && row.default.is_some())
            });
            self.cx.require(row.map_or(&ATTRIBUTES, |row| &row.gate), span, |_| {
                "an attribute".into()
            })?;
            let Some(row) = row else {
                ignore_attribute(self.cx, attribute);
                continue;
            };
            let mut operand = row.default;
            if let (Some(lowest), [_]) = (row.lowest, &attribute.arguments[..]) {
                let value = self.value(attribute.arguments[0])?;
                if self.cx.module[value].is_specialized() {
                    let message =
                        "this hint is dropped: SPIR-V takes no specialization constant here";
                    self.cx.report(Report::warning(span, message));
                    continue;
                }
                let value =
                    self.integer_constant(attribute.arguments[0], "an attribute's value")?;
                operand = u32::try_from(value).ok().filter(|&value| value >= lowest);
                self.cx.refuse(operand.is_none(), span, "the attribute's value is out of range")?;
            }
            controls.retain(|known| !known.0.intersects(row.rivals | row.control));
            controls.push((row.control, operand));
        }
        controls.order_by_key(|control| control.0.bits());
        Ok(controls)
    }
}

pub(super) fn selection_control(
    cx: &mut Context,
    attributes: &[Attribute],
) -> Checked<SelectionControl> {
    let mut control = SelectionControl::NONE;
    for attribute in attributes {
        cx.require(&ATTRIBUTES, attribute.name.span, |_| "an attribute".into())?;
        let name = cx.text(attribute.name.symbol);
        match SELECTION_ATTRIBUTES.iter().find(|row| row.0 == name) {
            Some(row) if attribute.arguments.is_empty() => control = row.1,
            _ => ignore_attribute(cx, attribute),
        }
    }
    Ok(control)
}

/// Sets the modes among the attributes, and returns what they say about inlining.
pub(crate) fn function_attributes(
    cx: &mut Context,
    attributes: &[Attribute],
) -> Checked<FunctionControl> {
    let mut control = FunctionControl::NONE;
    for attribute in attributes {
        let Name { symbol, span } = attribute.name;
        let name = cx.text(symbol);
        if let Some(row) = FUNCTION_ATTRIBUTES.iter().find(|row| row.name == name) {
            cx.require(&row.gate, span, |module| module.quoted(symbol))?;
            cx.module.modes.declare(row.mode, span);
        } else if let Some(row) = INLINING_ATTRIBUTES.iter().find(|row| row.0 == name) {
            control |= row.1;
        } else {
            ignore_attribute(cx, attribute);
        }
    }
    Ok(control)
}

fn ignore_attribute(cx: &mut Context, attribute: &Attribute) {
    let message = format!("the attribute {} means nothing here", cx.quoted(attribute.name.symbol));
    cx.report(Report::glslc_warning(attribute.name.span, message));
}

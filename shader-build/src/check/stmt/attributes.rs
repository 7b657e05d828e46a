//! Attributes of statements and functions.

use spirv::{LoopControl, SelectionControl};

use crate::check::Checker;
use crate::check::context::Context;
use crate::check::log::Checked;
use crate::language::attributes::{
    ATTRIBUTES, FUNCTION_ATTRIBUTES, LOOP_ATTRIBUTES, SELECTION_ATTRIBUTES,
};
use crate::source::Order;
use crate::source::diagnostic::Report;
use crate::syntax::ast::{Attribute, Name};

impl Checker<'_> {
    /// A later hint replaces an earlier one that it contradicts.
    pub fn loop_controls(
        &mut self,
        attributes: &[Attribute],
    ) -> Checked<Vec<(LoopControl, Option<u32>)>> {
        let mut controls: Vec<(LoopControl, Option<u32>)> = Vec::new();
        for attribute in attributes {
            let span = attribute.name.span;
            self.cx.require(&ATTRIBUTES, span, |_| "an attribute".into())?;
            let name = self.cx.text(attribute.name.symbol);
            let row = LOOP_ATTRIBUTES.iter().find(|row| {
                row.name == name && attribute.arguments.len() == usize::from(row.lowest.is_some())
            });
            let Some(row) = row else {
                ignore_attribute(self.cx, attribute);
                continue;
            };
            let mut operand = None;
            if let Some(lowest) = row.lowest {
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

pub(crate) fn function_attributes(cx: &mut Context, attributes: &[Attribute]) -> Checked {
    for attribute in attributes {
        let Name { symbol, span } = attribute.name;
        match FUNCTION_ATTRIBUTES.iter().find(|row| row.name == cx.text(symbol)) {
            Some(row) => {
                cx.require(&row.gate, span, |module| module.quoted(symbol))?;
                cx.module.modes.declare(row.mode, span);
            }
            None => ignore_attribute(cx, attribute),
        }
    }
    Ok(())
}

fn ignore_attribute(cx: &mut Context, attribute: &Attribute) {
    let message = format!("the attribute {} means nothing here", cx.quoted(attribute.name.symbol));
    cx.report(Report::glslc_warning(attribute.name.span, message));
}

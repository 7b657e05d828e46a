//! The macros that defines, variants and Cargo features become.

use std::collections::BTreeMap;

use crate::Diagnostic;
use crate::interface::link::Axis;

/// Each variant is a module in the user's program and a compilation in each build.
const MOST_VARIANTS: usize = 1024;

/// Values by name. `None` is a macro that is switched off, whatever a lower layer of settings says.
pub(crate) type Macros = BTreeMap<String, Option<String>>;

/// The value of a macro that was given as `text`. `false` leaves it undefined, so `#ifdef` and
/// `#if` agree.
pub(crate) fn switch(text: &str) -> Option<String> {
    match text {
        "false" => None,
        "true" => Some("1".to_owned()),
        _ => Some(text.to_owned()),
    }
}

/// The name of a feature's macro, which is that of its environment variable in a build script.
pub(crate) fn feature_macro(feature: &str) -> String {
    format!(
        "CARGO_FEATURE_{}",
        feature.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_")
    )
}

/// Adds the macros of the variant with this index, and gives its description for messages.
pub(crate) fn define_variant(macros: &mut Macros, axes: &[Axis], mut index: usize) -> String {
    let mut labels = Vec::new();
    for Axis { name, values } in axes.iter().rev() {
        let value = &values[index % values.len()];
        index /= values.len();
        macros.insert(name.clone(), switch(value));
        if is_identifier(value) && !matches!(value.as_str(), "false" | "true") {
            macros.entry(format!("{name}_{value}")).or_insert(switch("true"));
        }
        labels.insert(0, format!("{name}={value}"));
    }
    labels.join(", ")
}

pub(crate) fn check_define(name: &str, value: &str) -> Result<(), Diagnostic> {
    let without_parameters =
        name.strip_suffix(')').and_then(|name| name.split_once('(')).map_or(name, |name| name.0);
    if !is_identifier(without_parameters) || name.contains(['\n', '\r']) {
        let error = Diagnostic::error(format!("`{}` is not a macro name", name.escape_debug()));
        return Err(
            error.help("a name has letters, digits and `_`, and does not start with a digit")
        );
    }
    if value.contains(['\n', '\r']) {
        return Err(Diagnostic::error(format!(
            "the value of `{name}` has a line break, where a macro would end"
        )));
    }
    Ok(())
}

pub(crate) fn check_axes(shader: &str, axes: &[Axis]) -> Result<(), Diagnostic> {
    let count =
        axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.values.len().max(1)));
    if count > MOST_VARIANTS {
        let factors: Vec<String> = axes.iter().map(|axis| axis.values.len().to_string()).collect();
        let message = format!(
            "too many variants of `{shader}`: {count} combinations, and the limit is \
             {MOST_VARIANTS}"
        );
        let note = format!("every combination of the {} values is compiled", factors.join(" × "));
        let help = "a specialization constant can take the place of a macro, with no module for \
                    each value";
        return Err(Diagnostic::error(message).note(note).help(help));
    }
    for Axis { name, values } in axes {
        if values.is_empty() {
            return Err(Diagnostic::error(format!(
                "`{name}` has no values, so `{shader}` would have no variants"
            )));
        }
        for (index, value) in values.iter().enumerate() {
            check_define(name, value)?;
            if values[..index].contains(value) {
                return Err(Diagnostic::error(format!("`{name}` has the value `{value}` twice")));
            }
        }
    }
    Ok(())
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_axis_changes_fastest() {
        let axis = |name: &str, values: [&str; 2]| Axis {
            name: name.into(),
            values: values.map(Into::into).into(),
        };
        let axes = [axis("SKINNED", ["false", "true"]), axis("QUALITY", ["LOW", "HIGH"])];
        let mut macros = Macros::new();
        assert_eq!(define_variant(&mut macros, &axes, 1), "SKINNED=false, QUALITY=HIGH");
        let macros: Vec<_> =
            macros.iter().map(|(name, value)| (name.as_str(), value.as_deref())).collect();
        assert_eq!(
            macros,
            [("QUALITY", Some("HIGH")), ("QUALITY_HIGH", Some("1")), ("SKINNED", None)]
        );
    }
}

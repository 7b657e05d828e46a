//! The struct `Variant`, by which Rust picks a variant of a shader or of a program.

use super::names::{self, Case};
use super::shared::{self, Definitions, Export};
use super::text::{block, put, quoted};
use crate::interface::link::{Axis, Shader};

/// `Variant`, its enums and its methods.
pub(super) struct Chooser {
    pub source: String,
    pub type_names: Vec<String>,
}

/// A field of `Variant`.
struct Choice<'a> {
    axis: &'a Axis,
    field: String,
    /// `None` for a `bool`.
    enumeration: Option<Export>,
    /// The Rust for each of the axis's values.
    values: Vec<String>,
}

/// `skinned_true_quality_low`, for each variant.
pub(super) fn module_names(shader: &Shader) -> Vec<String> {
    let name = |variant| {
        let words: Vec<_> = shader
            .choices(variant)
            .map(|(axis, value)| format!("{}_{}", axis.name, spell(value)))
            .collect();
        words.join("_")
    };
    names::distinct(
        &(0..shader.variants.len()).map(name).collect::<Vec<_>>(),
        Case::Snake,
        &["sm", "types"],
    )
}

pub(super) fn of_shader(shader: &Shader, definitions: &mut Definitions) -> Chooser {
    let choices = choices(shader.axes.iter().collect(), definitions);
    let method = format!(
        "/// The shader that was compiled with these values.\npub const fn shader(self) -> sm::Shader {{\n    {}\n}}\n",
        selection(shader, &choices, "self::")
    );
    chooser(&choices, &method)
}

/// `stages` has each shader with the name of its module, in pipeline order. `None` if none of them has variants.
pub(super) fn of_program(
    stages: &[(&Shader, &str)],
    definitions: &mut Definitions,
) -> Option<Chooser> {
    let mut axes: Vec<&Axis> = Vec::new();
    for axis in stages.iter().flat_map(|(shader, _)| &shader.axes) {
        if axes.iter().all(|known| axis.tie_to(known).is_none()) {
            axes.push(axis);
        }
    }
    if axes.is_empty() {
        return None;
    }
    let choices = choices(axes, definitions);
    let mut shaders = String::new();
    for (shader, module) in stages {
        match &shader.axes[..] {
            [] => put!(shaders, "        self::{module}::SHADER,"),
            _ => put!(
                shaders,
                "        {},",
                selection(shader, &choices, &format!("self::{module}::"))
            ),
        }
    }
    let method = format!(
        "/// The shaders that were compiled with these values, in pipeline order.\n\
         pub const fn shaders(self) -> [sm::Shader; {}] {{\n    [\n{shaders}    ]\n}}\n",
        stages.len()
    );
    Some(chooser(&choices, &method))
}

/// Keeps apart numbers that differ only in a sign or a point, which a change of case would drop.
fn spell(value: &str) -> String {
    let is_number = value.parse::<f64>().is_ok();
    if is_number { value.replace('-', "minus_").replace('.', "p") } else { value.to_owned() }
}

fn choices<'a>(axes: Vec<&'a Axis>, definitions: &mut Definitions) -> Vec<Choice<'a>> {
    let macros: Vec<&str> = axes.iter().map(|axis| axis.name.as_str()).collect();
    let fields = names::distinct(&macros, Case::Snake, &[]);
    let reserved = ["Variant", "Bindings", "Inputs", "Outputs", "SpecConstants", "Vertex"];
    let type_names = names::distinct(&macros, Case::Camel, &reserved);
    let choice = |((axis, field), name): ((&'a Axis, String), String)| {
        if axis.values == ["false", "true"] || axis.values == ["true", "false"] {
            return Choice { axis, field, enumeration: None, values: axis.values.clone() };
        }
        let cases = names::distinct(
            &axis.values.iter().map(|value| spell(value)).collect::<Vec<_>>(),
            Case::Camel,
            &[],
        );
        let values = cases.iter().map(|case| format!("{name}::{case}")).collect();
        Choice {
            axis,
            field,
            enumeration: Some(enumeration(axis, name, &cases, definitions)),
            values,
        }
    };
    axes.into_iter().zip(fields).zip(type_names).map(choice).collect()
}

fn enumeration(
    axis: &Axis,
    name: String,
    cases: &[String],
    definitions: &mut Definitions,
) -> Export {
    let mut body = String::new();
    for (case, value) in cases.iter().zip(&axis.values) {
        put!(body, "/// {}\n{case},", quoted(&format!("{} = {value}", axis.name)));
    }
    let derives = "#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]";
    let source = block(
        &format!("/// The values of the macro {}.\n{derives}\npub enum {name}", quoted(&axis.name)),
        &body,
    );
    Export { defined_as: name.clone(), name, id: shared::add(definitions, &source) }
}

/// A `match` from the choices that concern `shader` to the `SHADER` in the module of one of its variants.
fn selection(shader: &Shader, choices: &[Choice<'_>], prefix: &str) -> String {
    let tie = |axis: &Axis| {
        let tied = choices.iter().find_map(|choice| Some((choice, axis.tie_to(choice.axis)?)));
        tied.expect("there is a choice for every axis")
    };
    let ties: Vec<(&Choice<'_>, Vec<usize>)> = shader.axes.iter().map(tie).collect();
    let fields: Vec<_> = ties.iter().map(|(choice, _)| format!("self.{}", choice.field)).collect();
    let tuple = |parts: &[String]| {
        if parts.len() == 1 { parts[0].clone() } else { format!("({})", parts.join(", ")) }
    };
    let indent = if prefix == "self::" { "    " } else { "        " };
    let mut out = format!("match {} {{\n", tuple(&fields));
    for (variant, module) in module_names(shader).iter().enumerate() {
        let values = ties.iter().zip(shader.value_indices(variant));
        let patterns: Vec<String> =
            values.map(|((choice, indices), own)| choice.values[indices[own]].clone()).collect();
        put!(out, "{indent}    {} => {prefix}{module}::SHADER,", tuple(&patterns));
    }
    out + indent + "}"
}

fn chooser(choices: &[Choice<'_>], method: &str) -> Chooser {
    let count: u64 =
        choices.iter().map(|choice| choice.values.len() as u64).fold(1, u64::saturating_mul);
    let (mut fields, mut defaults, mut nth, mut step) =
        (String::new(), String::new(), String::new(), count);
    for Choice { axis, field, enumeration, values } in choices {
        step /= values.len() as u64;
        let ty = enumeration.as_ref().map_or("bool", |export| &export.name);
        put!(fields, "/// The macro {}.\npub {field}: {ty},", quoted(&axis.name));
        put!(defaults, "    {field}: {},", values[0]);
        put!(
            nth,
            "        {field}: [{}][(index / {step} % {}) as usize],",
            values.join(", "),
            values.len()
        );
    }
    let methods = format!(
        "/// The first value of each macro.\npub const DEFAULT: Self = Self {{\n{defaults}}};\n\n\
         /// Every combination.\npub fn all() -> impl sm::Iterator<Item = Self> {{\n    \
         (0..{count}_u64).map(|index| Self {{\n{nth}    }})\n}}\n\n{method}"
    );
    let head = "/// A value for each macro that the variants differ in.\n\
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]\npub struct Variant";
    let default =
        block("impl sm::Default for Variant", &block("fn default() -> Self", "Self::DEFAULT"));
    let enumerations = || choices.iter().filter_map(|choice| choice.enumeration.as_ref());
    let exports: String = enumerations().map(Export::reexport).collect();
    Chooser {
        source: exports
            + &[block(head, &fields), block("impl Variant", &methods), default].join("\n"),
        type_names: enumerations()
            .map(|export| export.name.clone())
            .chain(["Variant".to_owned()])
            .collect(),
    }
}

//! The struct `Variant`, by which Rust picks a variant of a shader or of a program.

use super::derives::Derives;
use super::names::{self, Case};
use super::shared::{self, Definitions, Export};
use super::text::{block, default_impl, put, quoted};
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

/// The name of each variant's module, such as `skinned_true_quality_low`.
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

pub(super) fn of_shader(
    shader: &Shader,
    derives: &Derives<'_>,
    definitions: &mut Definitions,
) -> Chooser {
    let choices = choices(shader.axes.iter().collect(), derives, definitions);
    let method = format!(
        "/// The shader that was compiled with these values.\n\
         pub const fn shader(self) -> sm::Shader {{\n    {}\n}}\n",
        selection(shader, &choices, "self", "    ")
    );
    chooser(&choices, &method, derives)
}

/// `modules` has the name of each shader's module, in pipeline order. `None` if no shader has
/// variants.
pub(super) fn of_program(
    shaders: &[&Shader],
    modules: &[&str],
    derives: &Derives<'_>,
    definitions: &mut Definitions,
) -> Option<Chooser> {
    let mut axes: Vec<&Axis> = Vec::new();
    for axis in shaders.iter().flat_map(|shader| &shader.axes) {
        if axes.iter().all(|known| axis.tie_to(known).is_none()) {
            axes.push(axis);
        }
    }
    if axes.is_empty() {
        return None;
    }
    let choices = choices(axes, derives, definitions);
    let indent = "        ";
    let mut list = String::new();
    for (shader, module) in shaders.iter().zip(modules) {
        let path = format!("self::{module}");
        if shader.axes.is_empty() {
            put!(list, "{indent}{path}::SHADER,");
        } else {
            put!(list, "{indent}{},", selection(shader, &choices, &path, indent));
        }
    }
    let method = format!(
        "/// The shaders that were compiled with these values, in pipeline order.\n\
         pub const fn shaders(self) -> [sm::Shader; {}] {{\n    [\n{list}    ]\n}}\n",
        shaders.len()
    );
    Some(chooser(&choices, &method, derives))
}

/// Keeps apart numbers that differ only in a sign or a point, which a change of case would drop.
fn spell(value: &str) -> String {
    let is_number = value.parse::<f64>().is_ok();
    if is_number { value.replace('-', "minus_").replace('.', "p") } else { value.to_owned() }
}

fn choices<'a>(
    axes: Vec<&'a Axis>,
    derives: &Derives<'_>,
    definitions: &mut Definitions,
) -> Vec<Choice<'a>> {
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
            enumeration: Some(enumeration(axis, name, &cases, derives, definitions)),
            values,
        }
    };
    axes.into_iter().zip(fields).zip(type_names).map(choice).collect()
}

fn enumeration(
    axis: &Axis,
    name: String,
    cases: &[String],
    derives: &Derives<'_>,
    definitions: &mut Definitions,
) -> Export {
    let mut body = String::new();
    for (case, value) in cases.iter().zip(&axis.values) {
        put!(body, "/// {}\n{case},", quoted(&format!("{} = {value}", axis.name)));
    }
    let derives = derives.of_choice();
    let source = block(
        &format!("/// The values of the macro {}.\n{derives}pub enum {name}", quoted(&axis.name)),
        &body,
    );
    Export { defined_as: name.clone(), name, id: shared::add(definitions, &source) }
}

/// A `match` from the choices that concern `shader` to the `SHADER` in the module of one of its
/// variants. `path` leads to the shader's module, and `indent` is that of the line where the
/// `match` starts.
fn selection(shader: &Shader, choices: &[Choice<'_>], path: &str, indent: &str) -> String {
    let tie = |axis: &Axis| {
        let tied = choices.iter().find_map(|choice| Some((choice, axis.tie_to(choice.axis)?)));
        tied.expect("there is a choice for every axis")
    };
    let ties: Vec<(&Choice<'_>, Vec<usize>)> = shader.axes.iter().map(tie).collect();
    let fields: Vec<_> = ties.iter().map(|(choice, _)| format!("self.{}", choice.field)).collect();
    let tuple = |parts: &[String]| {
        if parts.len() == 1 { parts[0].clone() } else { format!("({})", parts.join(", ")) }
    };
    let mut out = format!("match {} {{\n", tuple(&fields));
    for (variant, module) in module_names(shader).iter().enumerate() {
        let values = ties.iter().zip(shader.value_indices(variant));
        let patterns: Vec<String> =
            values.map(|((choice, indices), own)| choice.values[indices[own]].clone()).collect();
        put!(out, "{indent}    {} => {path}::{module}::SHADER,", tuple(&patterns));
    }
    out + indent + "}"
}

/// `method` is the one that picks the shader or shaders.
fn chooser(choices: &[Choice<'_>], method: &str, derives: &Derives<'_>) -> Chooser {
    let count =
        choices.iter().map(|choice| choice.values.len() as u64).fold(1, u64::saturating_mul);
    let mut fields = String::new();
    let mut defaults = String::new();
    // `all` takes the fields from the digits of an index, of which the last changes fastest.
    let mut digits = String::new();
    let mut step = count;
    for Choice { axis, field, enumeration, values } in choices {
        let ty = enumeration.as_ref().map_or("bool", |export| &export.name);
        put!(fields, "/// The macro {}.\npub {field}: {ty},", quoted(&axis.name));
        put!(defaults, "    {field}: {},", values[0]);
        step /= values.len() as u64;
        let digit = format!("(index / {step} % {}) as usize", values.len());
        put!(digits, "        {field}: [{}][{digit}],", values.join(", "));
    }
    let methods = format!(
        "/// The first value of each macro.\n\
         pub const DEFAULT: Self = Self {{\n{defaults}}};\n\n\
         /// Every combination.\n\
         pub fn all() -> impl sm::Iterator<Item = Self> {{\n    \
         (0..{count}_u64).map(|index| Self {{\n{digits}    }})\n}}\n\n{method}"
    );
    let head = format!(
        "/// A value for each macro that the variants differ in.\n{}pub struct Variant",
        derives.of_choice()
    );
    let items = [block(&head, &fields), block("impl Variant", &methods), default_impl("Variant")];
    let enumerations = || choices.iter().filter_map(|choice| choice.enumeration.as_ref());
    let exports: String = enumerations().map(Export::reexport).collect();
    let mut type_names: Vec<String> = enumerations().map(|export| export.name.clone()).collect();
    type_names.push("Variant".to_owned());
    Chooser { source: exports + &items.join("\n"), type_names }
}

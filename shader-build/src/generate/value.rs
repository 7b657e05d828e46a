//! The `Shader` expression of one compiled shader.

use super::descriptors::{self, Demands, StageSet};
use super::fields::default_length;
use crate::Compiled;
use crate::interface::reflect::{
    Constant, Packing, Reflection, Resource, ResourceKind, Scalar, SpecConstant, Type, Varying,
};
use std::fmt::Write;

/// A `static` named `name` with the words of the file `file`. rustc reads bytes far faster than it parses numbers.
pub(super) fn code(name: &str, file: &str, compiled: &Compiled) -> String {
    format!(
        "static {name}: sm::Code<{}> = sm::Code::new(*include_bytes!({file:?}));\n",
        4 * compiled.words.len()
    )
}

/// `code` is the path of what [`code`] declared, and `lists` has the bindings, inputs and outputs as expressions.
/// Whatever is as `Shader::new` has it is left out.
pub(super) fn shader(
    path: &str,
    reflection: &Reflection,
    code: &str,
    lists: [Vec<String>; 3],
) -> String {
    let Reflection { stage, spirv_version, capabilities, extensions, .. } = reflection;
    let mut out = format!(
        "sm::Shader::new({path:?}, sm::Stage::{stage:?}, {code}.words(), {spirv_version:?})"
    );
    let mut with = |what: &str, value: Option<String>| {
        if let Some(value) = value {
            let _ = write!(out, "\n    .with_{what}({value})");
        }
    };
    for (what, elements) in ["bindings", "inputs", "outputs"].into_iter().zip(lists) {
        with(what, list(elements));
    }
    with("push_constants", push_constant_range(reflection));
    with("spec_constants", list(reflection.spec_constants.iter().map(spec_constant).collect()));
    with(
        "workgroup_size",
        reflection.workgroup_size.map(|size| format!("{:?}", size.map(default_length))),
    );
    with("capabilities", (*capabilities != ["Shader"]).then(|| format!("&{capabilities:?}")));
    with("extensions", (!extensions.is_empty()).then(|| format!("&{extensions:?}")));
    let mut uniforms =
        reflection.resources.iter().filter(|resource| resource.kind == ResourceKind::UniformBuffer);
    let has_scalar = reflection.structs.iter().any(|block| block.packing == Some(Packing::Scalar));
    let has_std430 = uniforms.any(|it| {
        it.block.is_some_and(|at| reflection.structs[at].packing == Some(Packing::Std430))
    });
    with("scalar_blocks", has_scalar.then(|| "true".to_owned()));
    with("std430_uniforms", has_std430.then(|| "true".to_owned()));
    out
}

pub(super) fn push_constant_range(reflection: &Reflection) -> Option<String> {
    let block = reflection.push_constants.as_ref()?;
    Some(descriptors::push_constant_range(
        &StageSet::of(reflection.stage),
        block.offset,
        block.size,
    ))
}

fn list(elements: Vec<String>) -> Option<String> {
    (!elements.is_empty()).then(|| format!("&[\n        {},\n    ]", elements.join(",\n        ")))
}

pub(super) fn binding(reflection: &Reflection, resource: &Resource) -> String {
    let mut demands = Demands::default();
    demands.add(reflection, resource);
    demands.binding(resource)
}

pub(super) fn varying(varying: &Varying) -> String {
    let mut out = format!("sm::Varying::new({:?}, {})", varying.name, varying.location);
    if let Some((scalar, components)) = format(&varying.ty) {
        let _ = write!(out, ".with_format(sm::Scalar::{scalar:?}, {components})");
    }
    let Varying { locations, component, index, .. } = *varying;
    for (what, value, usual) in
        [("locations", locations, 1), ("component", component, 0), ("index", index, 0)]
    {
        if value != usual {
            let _ = write!(out, ".with_{what}({value})");
        }
    }
    if varying.used { out } else { out + ".with_used(false)" }
}

/// The scalar and the number of components of a type, or of one of its columns or elements.
pub(super) fn format(ty: &Type) -> Option<(Scalar, u32)> {
    match *ty {
        Type::Scalar(scalar) => Some((scalar, 1)),
        Type::Vector(scalar, components) | Type::Matrix { scalar, rows: components, .. } => {
            Some((scalar, components.into()))
        }
        Type::Array { ref element, .. } => format(element),
        Type::Struct(_) | Type::Reference(_) => None,
    }
}

fn spec_constant(constant: &SpecConstant) -> String {
    let Constant { name, scalar, bits, .. } = &constant.default;
    format!("sm::SpecConstant::new({name:?}, {}, sm::Scalar::{scalar:?}, {bits:#x})", constant.id)
}

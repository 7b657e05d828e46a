//! The `Shader` expression of one compiled shader.

use super::descriptors::{self, StageSet};
use super::fields::default_length;
use super::mirror;
use super::shared::{self, Definitions};
use super::text::Setters;
use crate::interface::link::Shader;
use crate::interface::reflect::{
    Constant, Packing, Reflection, ResourceKind, Scalar, SpecConstant, Type, Varying,
};

/// A `static` with a variant's words, from `file`. rustc reads bytes far faster than it parses
/// numbers.
pub(super) fn code(variant: usize, file: &str, words: &[u32]) -> String {
    let bytes = 4 * words.len();
    format!(
        "static __CODE_{variant}: sm::Code<{bytes}> = sm::Code::new(*include_bytes!({file:?}));\n"
    )
}

/// The same for an entry point of a SPIR-V file. All of those share one `static`.
pub(super) fn shared_code(file: &str, words: &[u32], definitions: &mut Definitions) -> String {
    let module =
        shared::module_name(shared::add(definitions, &format!("pub {}", code(0, file, words))));
    format!("use self::sm::{module}::__CODE_0;\n")
}

/// Tells a `Shader` how to be reloaded. Without that feature the macro drops both files unread.
pub(super) fn with_recipe(shader: String, path: &str, variant: usize) -> String {
    let own = super::recipe_file(path, variant);
    let files = format!("include_bytes!({:?}), include_bytes!({own:?})", super::PACKAGE_RECIPE);
    format!("{shader}\n    .with_recipe(sm::recipe!({files}))")
}

/// The elements of a `Shader`'s lists, as expressions.
pub(super) struct Lists {
    pub bindings: Vec<String>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

/// The words are those that [`code`] declared for the variant `embedded`.
pub(super) fn shader(shader: &Shader, variant: usize, embedded: usize, lists: Lists) -> String {
    let reflection = &shader.variants[variant].reflection;
    let path = shader.foreign.as_ref().map_or(&shader.path, |foreign| &foreign.file);
    let entry_point = shader.foreign.as_ref().map(|foreign| &foreign.entry_point);
    let entry_point = entry_point.filter(|&name| name != "main").map(|name| format!("{name}\0"));
    let Reflection { spirv_version: (major, minor), capabilities, extensions, .. } = reflection;
    let stage = mirror::stage(reflection.stage).variant;
    let start = format!(
        "sm::Shader::new({path:?}, sm::Stage::{stage}, __CODE_{embedded}.words(), \
         ({major}, {minor}))"
    );
    let has_scalar_block = reflection.structs.iter().any(|it| it.packing == Some(Packing::Scalar));
    let has_std430_uniform = reflection.resources.iter().any(|resource| {
        let packing = resource.block.and_then(|block| reflection.structs[block].packing);
        resource.kind == ResourceKind::UniformBuffer && packing == Some(Packing::Std430)
    });
    let workgroup_size = reflection.workgroup_size.map(|size| size.map(default_length));
    Setters::new(start, "\n    ")
        .with("entry_point", entry_point.map(|name| format!("{name:?}")))
        .with("bindings", list(lists.bindings))
        .with("inputs", list(lists.inputs))
        .with("outputs", list(lists.outputs))
        .with("push_constants", push_constant_range(reflection))
        .with("spec_constants", list(reflection.spec_constants.iter().map(spec_constant).collect()))
        .with("workgroup_size", workgroup_size.map(|[x, y, z]| format!("[{x}, {y}, {z}]")))
        .with("capabilities", (*capabilities != ["Shader"]).then(|| format!("&{capabilities:?}")))
        .with("extensions", (!extensions.is_empty()).then(|| format!("&{extensions:?}")))
        .with("scalar_blocks", has_scalar_block.then_some(true))
        .with("std430_uniforms", has_std430_uniform.then_some(true))
        .finish()
}

pub(super) fn push_constant_range(reflection: &Reflection) -> Option<String> {
    let block = reflection.push_constants.as_ref()?;
    let stages = StageSet::of(reflection.stage);
    Some(descriptors::push_constant_range(&stages, block.offset, block.size))
}

fn list(elements: Vec<String>) -> Option<String> {
    (!elements.is_empty()).then(|| format!("&[\n        {},\n    ]", elements.join(",\n        ")))
}

pub(super) fn varying(varying: &Varying) -> String {
    let Varying { ref name, location, locations, component, index, used, .. } = *varying;
    let start = match format(&varying.ty) {
        Some((scalar, components)) => {
            format!("sm::varying({name:?}, {location}, {}, {components})", mirror::scalar(scalar))
        }
        None => format!("sm::Varying::new({name:?}, {location})"),
    };
    Setters::new(start, "")
        .with("locations", (locations != 1).then_some(locations))
        .with("component", (component != 0).then_some(component))
        .with("index", (index != 0).then_some(index))
        .with("used", (!used).then_some(false))
        .finish()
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

fn spec_constant(SpecConstant { id, default }: &SpecConstant) -> String {
    let Constant { name, scalar, bits, .. } = default;
    format!("sm::SpecConstant::new({name:?}, {id}, {}, {bits:#x})", mirror::scalar(*scalar))
}

//! The struct `Vertex`: a vertex shader's inputs, interleaved in the order of their locations.

use super::fields::{self, Field, Representation, scalar_size};
use super::names::{self, Case};
use super::shared::Definitions;
use super::text::{block, put};
use super::{Style, comments, mirror, value};
use crate::interface::link::{glsl, location_count};
use crate::interface::reflect::{Reflection, Scalar, Type, Varying};
use crate::language::Stage;
use crate::source::Order;

struct Attribute<'a> {
    name: &'a str,
    location: u32,
    offset: u32,
    scalar: Scalar,
    components: u32,
}

/// `None` for other stages, and for inputs that no interleaved struct can feed.
pub(super) fn definition(
    reflection: &Reflection,
    style: &Style<'_>,
    definitions: &mut Definitions,
) -> Option<String> {
    if reflection.stage != Stage::Vertex || reflection.inputs.is_empty() {
        return None;
    }
    let glsl_names: Vec<&str> = reflection.inputs.iter().map(|input| input.name.as_str()).collect();
    let mut inputs: Vec<_> = names::distinct(&glsl_names, Case::Snake, &[])
        .into_iter()
        .zip(&reflection.inputs)
        .collect();
    inputs.order_by_key(|(_, input)| (input.location, input.component));
    let mut fields = Vec::new();
    let mut attributes = Vec::new();
    let mut end = 0;
    for (name, input) in inputs {
        let offset = place(reflection, input, end, &mut attributes)?;
        let stored = Representation::of_numbers(&input.ty, style.own_types);
        style.own_types.assert(&input.ty, definitions);
        end = offset + stored.size;
        let declaration = glsl::declaration(reflection, &input.ty, &input.name);
        fields.push(Field {
            name,
            doc: format!("`layout(location = {}) in {declaration}`", input.location),
            comment: comments::of(reflection, input.origin, &input.name),
            offset,
            stored,
        });
    }
    // The scalars decide, so that `types` changes no number.
    let widest = attributes.iter().map(|attribute| scalar_size(attribute.scalar)).max()?;
    let stride = end.next_multiple_of(widest);
    let mut list = String::new();
    for Attribute { name, location, offset, scalar, components } in attributes {
        let arguments =
            format!("{name:?}, {location}, {offset}, {}, {components}", mirror::scalar(scalar));
        put!(list, "    sm::VertexAttribute::new({arguments}),");
    }
    let constants = format!(
        "/// The distance between vertices.\npub const STRIDE: u32 = {stride};\n\n\
         /// The format and the offset for each location.\n\
         pub const ATTRIBUTES: &'static [sm::VertexAttribute] = sm::list![\n{list}];\n"
    );
    let definition = fields::definition(
        "/// The inputs of one vertex.\n",
        "Vertex",
        stride,
        fields,
        &style.derives,
    );
    Some(format!(
        "{definition}\n{}sm::adapt! {{ vertex Vertex }}\n",
        block("impl Vertex", &constants)
    ))
}

/// Adds an input's attributes after the byte `end`, and gives its offset.
///
/// Inputs that share a location by `component` share an attribute, which works only for scalars and
/// vectors.
fn place<'a>(
    reflection: &Reflection,
    input: &'a Varying,
    end: u32,
    attributes: &mut Vec<Attribute<'a>>,
) -> Option<u32> {
    let (scalar, components) = value::format(&input.ty)?;
    let size = scalar_size(scalar);
    // The scalars that come before the input in its location. A 64-bit one takes two components.
    let skipped = if size == 8 { input.component / 2 } else { input.component };
    // The locations that each column or element takes.
    let step = location_count(reflection, &Type::Vector(scalar, components as u8));
    if skipped > 0 && input.locations > step {
        return None;
    }
    if let Some(last) = attributes.last_mut().filter(|last| last.location >= input.location) {
        if last.location > input.location || last.scalar != scalar || last.components > skipped {
            return None;
        }
        last.components = skipped + components;
        return Some(last.offset + skipped * size);
    }
    let start = end.next_multiple_of(size);
    attributes.extend((0..input.locations / step).map(|index| Attribute {
        // vulkano finds an input by the name that it has in the module.
        name: input.spirv_name.as_ref().unwrap_or(&input.name),
        location: input.location + index * step,
        offset: start + index * components * size,
        scalar,
        components: skipped + components,
    }));
    Some(start + skipped * size)
}

//! Macros, and the constants that are vectors, matrices or arrays.
//!
//! Those of one file lie in one module among the shared types. So rustc compiles a header's once,
//! however many shaders include it.

use std::collections::BTreeMap;

use super::comments;
use super::constants::literal;
use super::fields::{Representation, default_length};
use super::names::{self, Case};
use super::own_types::OwnTypes;
use super::shared::{self, Definitions};
use super::text::fingerprint;
use crate::interface::link::glsl;
use crate::interface::reflect::{Reflection, Type};

/// One constant.
#[derive(Clone)]
pub(super) struct Value {
    /// An index into [`Reflection::files`].
    file: usize,
    pub source: String,
}

/// The constants get any names but `taken`.
pub(super) fn items(reflection: &Reflection, taken: &[&str]) -> Vec<Value> {
    let values = &reflection.annotations.values;
    if values.is_empty() {
        return Vec::new();
    }
    let glsl_names = Vec::from_iter(values.iter().map(|value| value.name.as_str()));
    let mut items = Vec::new();
    for (name, value) in names::distinct(&glsl_names, Case::Upper, taken).into_iter().zip(values) {
        let mut source = comments::attributes(value.comment.as_deref());
        let declaration = match value.is_macro {
            true => format!("#define {}", value.name),
            false => format!("const {}", glsl::declaration(reflection, &value.ty, &value.name)),
        };
        let ty = Representation::of_numbers(&value.ty, OwnTypes::NONE).value;
        source += &format!("/// `{declaration}`\npub const {name}: {ty} = ");
        write_value(&value.ty, &mut value.bits.iter(), &mut source);
        items.push(Value { file: value.file, source: source + ";\n" });
    }
    items
}

fn write_value(ty: &Type, bits: &mut std::slice::Iter<'_, u64>, out: &mut String) {
    let (part, count) = match *ty {
        Type::Scalar(scalar) => {
            return out.push_str(&literal(scalar, *bits.next().expect("each scalar has its bits")));
        }
        Type::Vector(scalar, count) => (&Type::Scalar(scalar), count.into()),
        Type::Matrix { scalar, columns, rows, .. } => (&Type::Vector(scalar, rows), columns.into()),
        Type::Array { ref element, length, .. } => (&**element, default_length(length)),
        Type::Struct(_) | Type::Reference(_) => unreachable!("a value has only numbers"),
    };
    out.push('[');
    for index in 0..count {
        out.push_str(if index == 0 { "" } else { ", " });
        write_value(part, bits, out);
    }
    out.push(']');
}

/// Defines the values, and gives the `use` items for them.
pub(super) fn reexports(values: &[Value], definitions: &mut Definitions) -> String {
    let mut files: BTreeMap<usize, String> = BTreeMap::new();
    for Value { file, source } in values {
        files.entry(*file).or_default().push_str(source);
    }
    let reexport = |source: String| {
        // Unlike types, equal constants need not be one item, so each keeps its own comment.
        let id = fingerprint(&source);
        shared::define(definitions, id, &|| source.clone());
        format!("pub use self::sm::{}::*;\n", shared::module_name(id))
    };
    files.into_values().map(reexport).collect()
}

//! Reflection spelled as GLSL again, for messages and for the documentation of generated items.

use std::fmt::Write;

use crate::interface::reflect::{Length, Reflection, Resource, ResourceKind, Type};

/// A declaration without qualifiers, such as `mat3 normals[4]`.
pub(crate) fn declaration(reflection: &Reflection, mut ty: &Type, name: &str) -> String {
    let mut sizes = String::new();
    let base = loop {
        match *ty {
            Type::Scalar(scalar) => break scalar.spelling().0.to_owned(),
            Type::Vector(scalar, count) => break format!("{}vec{count}", scalar.spelling().1),
            Type::Matrix { scalar, columns, rows, row_major, .. } => {
                let order = if row_major { "layout(row_major) " } else { "" };
                let rows = if rows == columns { String::new() } else { format!("x{rows}") };
                break format!("{order}{}mat{columns}{rows}", scalar.spelling().1);
            }
            Type::Struct(index) | Type::Reference(index) => {
                match reflection.structs[index].name.as_str() {
                    "" => break "struct { ... }".to_owned(),
                    name => break name.to_owned(),
                }
            }
            Type::Array { ref element, length, .. } => {
                push_size(&mut sizes, length);
                ty = element;
            }
        }
    };
    format!("{base} {name}{sizes}")
}

/// A declaration such as `readonly buffer Lights { ... } lights`, or `uniform sampler2D maps[4]`.
pub(crate) fn resource(resource: &Resource) -> String {
    let Resource { name, type_name, .. } = resource;
    let storage = if resource.kind == ResourceKind::StorageBuffer { "buffer" } else { "uniform" };
    let can_be_written = resource.kind.is_storage();
    let readonly = if can_be_written && !resource.writable { "readonly " } else { "" };
    let writeonly = if can_be_written && !resource.readable { "writeonly " } else { "" };
    let mut text = format!("{readonly}{writeonly}{storage} {type_name}");
    if resource.block.is_some() {
        text.push_str(" { ... }");
    }
    if name != type_name {
        let _ = write!(text, " {name}");
    }
    if let Some(count) = resource.count {
        push_size(&mut text, count);
    }
    text
}

fn push_size(text: &mut String, length: Length) {
    let _ = match length {
        Length::Fixed(length) => write!(text, "[{length}]"),
        Length::Specialized { default, .. } => write!(text, "[{default} by default]"),
        Length::Runtime => write!(text, "[]"),
    };
}

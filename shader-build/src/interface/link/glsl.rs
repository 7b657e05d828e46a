//! Reflection spelled as GLSL again, for messages and for the documentation of generated items.

use crate::interface::reflect::{Length, Reflection, Resource, ResourceKind, Scalar, Type};
use std::fmt::Write;

/// `mat3 normals[4]`
pub(crate) fn declaration(reflection: &Reflection, mut ty: &Type, name: &str) -> String {
    let mut sizes = String::new();
    let base = loop {
        match *ty {
            Type::Scalar(scalar) => break scalar_name(scalar).to_owned(),
            Type::Vector(scalar, count) => break format!("{}vec{count}", spellings(scalar).1),
            Type::Matrix { scalar, columns, rows, row_major, .. } => {
                let order = if row_major { "layout(row_major) " } else { "" };
                let rows = if rows == columns { String::new() } else { format!("x{rows}") };
                break format!("{order}{}mat{columns}{rows}", spellings(scalar).1);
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

/// `readonly buffer Lights { ... } lights`, or `uniform sampler2D maps[4]`.
pub(crate) fn resource(resource: &Resource) -> String {
    let Resource { name, type_name, .. } = resource;
    let storage = if resource.kind == ResourceKind::StorageBuffer { "buffer" } else { "uniform" };
    let can_be_written = matches!(
        resource.kind,
        ResourceKind::StorageBuffer | ResourceKind::StorageImage | ResourceKind::StorageTexelBuffer
    );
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

pub(crate) fn scalar_name(scalar: Scalar) -> &'static str {
    spellings(scalar).0
}

/// A scalar's name, and the prefix of its vectors and matrices.
fn spellings(scalar: Scalar) -> (&'static str, &'static str) {
    match scalar {
        Scalar::Bool => ("bool", "b"),
        Scalar::I8 => ("int8_t", "i8"),
        Scalar::U8 => ("uint8_t", "u8"),
        Scalar::I16 => ("int16_t", "i16"),
        Scalar::U16 => ("uint16_t", "u16"),
        Scalar::I32 => ("int", "i"),
        Scalar::U32 => ("uint", "u"),
        Scalar::I64 => ("int64_t", "i64"),
        Scalar::U64 => ("uint64_t", "u64"),
        Scalar::F16 => ("float16_t", "f16"),
        Scalar::F32 => ("float", ""),
        Scalar::F64 => ("double", "d"),
    }
}
